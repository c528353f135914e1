"""Convergence points: the blocks at which invocations must meet. Code before one is strict."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.opcodes import is_subgroup_operation
from spirula.ir.values import Inst


def find_meeting_points(module: Module) -> dict[Function, list[Block]]:
    """For each function that has any, its blocks with a barrier or with a call that leads to one.

    Subgroup operations count too, unless declared merges already say where invocations meet.
    """
    found: dict[Function, list[Block]] = {}
    calls: dict[Inst, list[tuple[Function, Block]]] = {}
    is_declared = any(block.merge is not None for each in module.functions for block in each.blocks)
    for function in module.functions:
        for block in function.blocks:
            for inst in block.body:
                if inst.op == op.FunctionCall:
                    calls.setdefault(inst.args[0], []).append((function, block))
                elif inst.op == op.ControlBarrier or (
                    not is_declared and is_subgroup_operation(inst.op)
                ):
                    found.setdefault(function, []).append(block)
    pending = list(found)
    while pending:
        for caller, block in calls.get(pending.pop(), []):
            if caller not in found:
                pending.append(caller)
            found.setdefault(caller, []).append(block)
    return found
