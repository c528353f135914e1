"""C's pointers become access chains into variables.

A pointer is a *root* (an argument, a global or an alloca) and a 32-bit offset in bytes. Inlining
brings every pointer into the function of its root, data flow finds the roots, and each root becomes
an array of one element type. No attempt is made to recover structs from casts and offsets.
"""

from __future__ import annotations

from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.common.chains import accessed_type
from spirula.passes.common.dead_code import remove_dead_code, remove_trivial_phis
from spirula.passes.common.partial_stores import PartialStores
from spirula.passes.common.resources import Resource
from spirula.passes.to_compute.memory.accesses import lower_accesses
from spirula.passes.to_compute.memory.addresses import Access, resolve_addresses
from spirula.passes.to_compute.memory.escapes import Escapes
from spirula.passes.to_compute.memory.indices import narrow_indices
from spirula.passes.to_compute.memory.packing import pack_pointers
from spirula.passes.to_compute.memory.roots import Origins, Roots
from spirula.passes.to_compute.memory.storage import Storage
from spirula.passes.to_compute.memory.variables import place_variables_in_buffers


def lower_memory(
    module: Module, escapes: Escapes, options: Options, resources: dict[Inst, Resource]
) -> dict[Inst, Inst]:
    """Returns the variable of each pointer parameter of a kernel, none of which may be `byval`.

    So too for each global that the host sizes. Those that it binds are added to `resources`.
    """
    roots = Roots(module, escapes)
    accesses: dict[Inst, Access] = {}
    # The functions in which a step leaves forwards, and perhaps dead code. Most need no sweep.
    untidy: set[Function] = set()
    for function in module.functions:
        pack_pointers(module, function)
        remove_dead_code(function)
        roots.enter(function)
        if resolve_addresses(module, function, Origins(roots, function), accesses):
            untidy.add(function)
        if narrow_indices(module, function):
            untidy.add(function)
    if any(0 < accessed_type(inst).scalar.width < 32 for inst in accesses):
        from spirula.passes.to_compute.memory.merging import merge_narrow_accesses

        merge_narrow_accesses(module, accesses)
        untidy.update(module.functions)
    buffers = place_variables_in_buffers(roots, accesses, options.table_buffer)
    storage = Storage(module, roots, accesses)
    for origin, resource in buffers.items():
        resources[storage.arguments.pop(origin)] = resource
    partial = PartialStores(module)
    for function in module.functions:
        if lower_accesses(storage, partial, function, accesses) or function in untidy:
            remove_trivial_phis(function)
            remove_dead_code(function)
    module.functions[:0] = partial.functions.values()
    return storage.arguments
