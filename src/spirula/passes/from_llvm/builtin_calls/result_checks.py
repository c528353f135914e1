"""Checking the types of the instructions that calls of builtins become.

LLVM checks a call only against its declaration, which may give a builtin any types at all. Most
builtins are checked as they are lowered; those named here go by SPIR-V's own rules.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Module


def unchecked_calls(module: Module) -> set[int]:
    """Before lowering: the source positions of `__spirv_Name` calls and of calls on images."""
    callees = {
        function
        for function in module.functions
        if function.is_declaration and _is_unchecked(function.name)
    }
    positions: set[int] = set()
    if callees:
        for function in module.functions:
            for inst in function.instructions():
                if inst.op == op.FunctionCall and inst.args[0] in callees:
                    positions.add(inst.source_pos)
    return positions


def _is_unchecked(name: str) -> bool:
    return ("__spirv_" in name and "__spirv_BuiltIn" not in name) or "_image" in name


def check_lowered(module: Module, positions: set[int]) -> None:
    if not positions:
        return
    from spirula.verify.types import check_types

    for function in module.functions:
        for block in function.blocks:
            for inst in block.body:
                if inst.source_pos in positions and inst.op != op.FunctionCall:
                    check_types(module, inst)
