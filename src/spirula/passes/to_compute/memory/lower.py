"""C's pointers become access chains into variables.

A pointer is a *root* (an argument, a global or an alloca) and a 32-bit offset in bytes. Inlining
brings every pointer into the function of its root, data flow finds the roots, and each root becomes
an array of one element type. No attempt is made to recover structs from casts and offsets.
"""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.common.block_order import order_blocks
from spirula.passes.common.blocks import remove_unreachable
from spirula.passes.common.constant_expressions import lower_constant_expressions
from spirula.passes.common.dead_code import remove_dead_code, remove_trivial_phis
from spirula.passes.common.inline import inline_functions, keep_called_functions
from spirula.passes.common.mem2reg import promote_variables
from spirula.passes.from_llvm.builtin_calls.lower import lower_calls
from spirula.passes.from_llvm.symbols import assign_linkage
from spirula.passes.from_llvm.variables import hoist_variables
from spirula.passes.numbers.legalize import legalize_types
from spirula.passes.to_compute.memory.accesses import lower_accesses
from spirula.passes.to_compute.memory.addresses import Access, resolve_addresses
from spirula.passes.to_compute.memory.copies import expand_copies
from spirula.passes.to_compute.memory.packing import pack_pointers
from spirula.passes.to_compute.memory.partial_stores import PartialStores
from spirula.passes.to_compute.memory.roots import Origins, Roots
from spirula.passes.to_compute.memory.storage import Storage
from spirula.passes.to_compute.normalize import (
    drop_pointer_casts,
    normalize_kernel,
    simplify_pointer_operations,
)
from spirula.passes.to_compute.spec_constants import lower_spec_constants


def loosen(module: Module, options: Options) -> None:
    """Bring LLVM IR or Kernel SPIR-V to one form, with only the code that kernels can reach."""
    order_blocks(module, module.functions)
    normalize_kernel(module, options)
    lower_constant_expressions(module)
    lower_calls(module, options)
    lower_spec_constants(module, options)  # Those that `__spirv_SpecConstant` has made.
    assign_linkage(module, options)
    for function in module.functions:
        if function.blocks:
            remove_unreachable(function)
    keep_called_functions(module)
    for function in module.functions:
        function.decorations = None
        hoist_variables(module, function)
        simplify_pointer_operations(module, function)
    legalize_types(module)


def inline_and_promote(module: Module, also: set[Inst]) -> None:
    """Afterwards no pointer or handle crosses a call, and most private variables are values.

    The functions in `also` are inlined whatever they take.
    """
    keep_called_functions(module)
    for function in module.functions:
        simplify_pointer_operations(module, function)
        drop_pointer_casts(module, function)
    expand_copies(module)
    keep_called_functions(module)
    promote_variables(module, module.functions)
    promote_variables(module, inline_functions(module, also))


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
