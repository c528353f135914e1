"""A work-item that ends at a trap misses the barriers after it, and OpenCL leaves that undefined.

PoCL, for one, then takes every work-item along the path of the first.
"""

from __future__ import annotations

from spirula.analysis.order import DepthFirst, Flow
from spirula.grammar import op
from spirula.ir.module import Function
from spirula.ir.values import Inst


def waits_for_group(inst: Inst) -> bool:
    return inst.op == op.ControlBarrier or op.GroupAsyncCopy <= inst.op <= op.GroupSMax


def misses_barrier(
    function: Function, traps: set[Inst], trapping: set[Inst], waiting: set[Inst]
) -> bool:
    """Whether some work-items may wait in this function for one that has trapped.

    A call of one of `traps` traps, of `trapping` may trap, and of `waiting` may wait.
    """
    flow = Flow(function.blocks)
    waits: list[int] = []
    may_trap: list[int] = []
    returns: list[int] = []
    for block in function.blocks:
        has_trapped = is_fatal = False
        for inst in block.body:
            callee = inst.args[0] if inst.op == op.FunctionCall else inst
            if waits_for_group(inst) or callee in waiting:
                if has_trapped:
                    return True
                waits.append(block.index)
            is_fatal = is_fatal or callee in traps
            has_trapped = has_trapped or is_fatal or callee in trapping
        if has_trapped:
            may_trap.append(block.index)
        if not is_fatal and block.terminator.op in (op.Return, op.ReturnValue):
            returns.append(block.index)
    to_wait, to_trap = _leading_to(flow, waits), _leading_to(flow, may_trap)
    to_return, has_trap = _leading_to(flow, returns), set(may_trap)
    for index, successors in enumerate(flow.successors):
        parts = index in has_trap or any(n in to_trap and n not in to_return for n in successors)
        if parts and any(n in to_wait for n in successors):
            return True
    return False


def _leading_to(flow: Flow, ends: list[int]) -> set[int]:
    start = len(flow.predecessors)
    return set(DepthFirst([*flow.predecessors, ends], start).postorder)
