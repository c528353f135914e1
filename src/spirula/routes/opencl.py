"""LLVM IR to Kernel SPIR-V, block for block."""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.common.block_order import order_blocks
from spirula.passes.common.constant_expressions import lower_constant_expressions
from spirula.passes.from_llvm.builtin_calls.lower import lower_calls
from spirula.passes.from_llvm.symbols import assign_linkage
from spirula.passes.from_llvm.variables import place_variables
from spirula.passes.numbers.legalize import legalize_types
from spirula.passes.to_opencl.loop_hints.declare import declare_hinted_loops
from spirula.passes.to_opencl.pointees.assign import type_pointers
from spirula.routes.lowered_calls import check_lowered, unchecked_calls
from spirula.spirv.write.writer import write_binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_CACHE_CONTROLS: Final = "SPV_INTEL_cache_controls"
_FUNCTION_POINTERS: Final = "SPV_INTEL_function_pointers"
_ALIASING: Final = "SPV_INTEL_memory_access_aliasing"


def translate(module: Module, options: Options) -> bytes:
    order_blocks(module, module.functions)
    positions = unchecked_calls(module)
    if _CACHE_CONTROLS in options.extensions or _ALIASING in options.extensions:
        _prepare_hints(module, options)
    lower_calls(module, options)
    check_lowered(module, positions)
    if _FUNCTION_POINTERS in options.extensions:
        from spirula.passes.to_opencl.code_space import refuse_builtins_on_code

        refuse_builtins_on_code(module)
    assign_linkage(module, options)
    lower_constant_expressions(module)
    place_variables(module)
    legalize_types(module, options.extensions)
    type_pointers(module, options)
    if _ALIASING in options.extensions:
        from spirula.passes.to_opencl.hints import place_alias_scopes

        place_alias_scopes(module)
    declare_hinted_loops(module, options)
    if module.debug is not None:
        from spirula.spirv.debug.write_bodies import write_debug

        write_debug(module.debug, options)
    if module.auxiliary:
        _place_auxiliary(module)
    return write_binary(module, options)


def _place_auxiliary(module: Module) -> None:
    """What was preserved of the symbols that are left. To ask for it is to allow its extension."""
    symbols: set[Inst] = {*module.globals, *module.functions}
    for inst in module.auxiliary:
        inst.args[1] = inst.args[1].resolved()
        if inst.args[1] in symbols:
            module.globals.append(inst)
    module.extensions.append("SPV_KHR_non_semantic_info")


def _prepare_hints(module: Module, options: Options) -> None:
    from spirula.passes.to_opencl import hints

    if _CACHE_CONTROLS in options.extensions:
        hints.place_cache_controls(module)
    if _ALIASING in options.extensions:
        hints.drop_repeated_scopes(module)
