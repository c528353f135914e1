"""C's pointers become access chains into variables.

A pointer is a *root* (an argument, a global or an alloca) and a 32-bit offset in bytes. Inlining
brings every pointer into the function of its root, data flow finds the roots, and each root becomes
an array of one element type. No attempt is made to recover structs from casts and offsets.
"""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.common.dead_code import remove_dead_code, remove_trivial_phis
from spirula.passes.common.partial_stores import PartialStores
from spirula.passes.to_compute.memory.accesses import lower_accesses
from spirula.passes.to_compute.memory.addresses import Access, resolve_addresses
from spirula.passes.to_compute.memory.packing import pack_pointers
from spirula.passes.to_compute.memory.roots import Origins, Roots
from spirula.passes.to_compute.memory.storage import Storage


def lower_memory(module: Module) -> dict[Inst, Inst]:
    """Returns the variable of each pointer parameter of a kernel, none of which may be `byval`.

    So too for each global that the host binds or sizes.
    """
    roots = Roots(module)
    accesses: dict[Inst, Access] = {}
    for function in module.functions:
        pack_pointers(module, function)
        remove_dead_code(function)
        roots.enter(function)
        resolve_addresses(module, function, Origins(roots, function), accesses)
    storage = Storage(module, roots, accesses)
    partial = PartialStores(module)
    for function in module.functions:
        lower_accesses(storage, partial, function, accesses)
        remove_trivial_phis(function)
        remove_dead_code(function)
    module.functions[:0] = partial.functions.values()
    return storage.arguments
