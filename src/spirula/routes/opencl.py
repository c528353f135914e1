"""LLVM IR to Kernel SPIR-V, block for block."""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.options import Options
from spirula.passes.kernel.block_order import order_blocks
from spirula.passes.kernel.calls import lower_calls
from spirula.passes.kernel.constant_expressions import lower_constant_expressions
from spirula.passes.kernel.legalize import legalize_types
from spirula.passes.kernel.loop_hints import declare_hinted_loops
from spirula.passes.kernel.pointees import type_pointers
from spirula.passes.kernel.symbols import settle_symbols
from spirula.passes.kernel.variables import place_variables
from spirula.spirv.writer import write_binary


def translate(module: Module, options: Options) -> bytes:
    order_blocks(module, module.functions)
    lower_calls(module, options)
    settle_symbols(module, options)
    lower_constant_expressions(module)
    place_variables(module)
    legalize_types(module)
    type_pointers(module)
    declare_hinted_loops(module, options)
    return write_binary(module, options)
