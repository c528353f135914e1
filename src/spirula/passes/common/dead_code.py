"""Dead-code elimination: of values that nothing needs, and of phis that choose nothing."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess
from spirula.ir import opcodes
from spirula.ir.module import Function
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def remove_dead_code(function: Function) -> None:
    _keep_needed(function, [inst for inst in function.instructions() if _has_effect(inst)])


def remove_unused(function: Function, is_candidate: Callable[[Inst], bool]) -> None:
    """Only of the candidates, which have no effect: a pass's own leavings, and not its input's."""
    _keep_needed(function, [inst for inst in function.instructions() if not is_candidate(inst)])


def _keep_needed(function: Function, pending: list[Inst]) -> None:
    live = set(pending)
    while pending:
        for arg in pending.pop().args:
            if arg not in live:
                live.add(arg)
                pending.append(arg)
    for block in function.blocks:
        block.phis = [phi for phi in block.phis if phi in live]
        block.body = [inst for inst in block.body if inst in live]


def _has_effect(inst: Inst) -> bool:
    opcode = inst.op
    if opcode == op.Load:
        return len(inst.literals) > 0 and inst.literals[0] & MemoryAccess.Volatile != 0
    return not (opcodes.is_pure(opcode) or opcode == op.Phi or opcodes.is_variable(opcode))


def remove_trivial_phis(function: Function) -> None:
    """Also follows every forward in the function."""
    pending: list[Inst] = [phi for block in reversed(function.blocks) for phi in block.phis]
    users: dict[Inst, list[Inst]] = {}
    for phi in pending:
        for arg in phi.args:
            users.setdefault(arg.resolved(), []).append(phi)
    is_pending = set(pending)
    while pending:
        phi = pending.pop()
        is_pending.discard(phi)
        only = None if phi.forward is not None else _only_value(phi)
        if only is not None:
            phi.forward = only
            affected = [user for user in users.pop(phi, []) if user.forward is None]
            pending.extend([user for user in affected if user not in is_pending])
            is_pending.update(affected)
            users.setdefault(only, []).extend(affected)
    for block in function.blocks:
        block.phis = [phi for phi in block.phis if phi.forward is None]
    function.follow_forwards()


def _only_value(phi: Inst) -> Inst | None:
    only: Inst | None = None
    undefined: Inst | None = None
    for arg in phi.args:
        value = arg.resolved()
        if value.op == op.Undef:
            undefined = value
        elif value is not phi and value is not only:
            if only is not None:
                return None
            only = value
    if only is None or undefined is None:
        return only or undefined
    # Only what is defined everywhere can stand in for the undefined value too.
    return only if only.op in (op.FunctionParameter, op.ConstantSampler) else None
