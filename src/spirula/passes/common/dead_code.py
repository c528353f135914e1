"""Dead-code elimination: of values and variables that nothing needs, and of trivial phis."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess
from spirula.ir import opcodes
from spirula.ir.module import Function, follow_forwards
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

# The mark of what nothing has been found to need.
_UNNEEDED: Final = -0xDEAD


def remove_dead_code(function: Function) -> None:
    needed: list[Inst] = []
    count = 0
    for block in function.blocks:
        for phi in block.phis:
            phi.mark = _UNNEEDED
        for inst in block.body:
            if _has_effect(inst):
                inst.mark = 0
                needed.append(inst)
            else:
                inst.mark = _UNNEEDED
        needed.append(block.terminator)
        count += len(block.phis) + len(block.body) + 1
    _keep_needed(function, needed, count)


def remove_unused(function: Function, is_candidate: Callable[[Inst], bool]) -> None:
    """Only of the candidates, which have no effect: a pass's own leavings, and not its input's."""
    needed: list[Inst] = []
    insts = function.instructions()
    for inst in insts:
        if is_candidate(inst):
            inst.mark = _UNNEEDED
        else:
            inst.mark = 0
            needed.append(inst)
    _keep_needed(function, needed, len(insts))


def _keep_needed(function: Function, needed: list[Inst], count: int) -> None:
    """`count` is the number of all the function's instructions."""
    position = 0
    while position < len(needed):
        for arg in needed[position].args:
            if arg.mark == _UNNEEDED:
                arg.mark = 0
                needed.append(arg)
        position += 1
    if len(needed) != count:
        for block in function.blocks:
            if block.phis:
                block.phis = [phi for phi in block.phis if phi.mark != _UNNEEDED]
            block.body = [inst for inst in block.body if inst.mark != _UNNEEDED]


def remove_unread_variables(function: Function) -> bool:
    """Drop the stores to variables that are only stored to, and return whether there were any."""
    # The variable that each pointer leads into. Chains in unordered blocks just count as reads.
    roots: dict[Inst, Inst] = {}
    written: dict[Inst, Inst] = {}
    insts = function.instructions()
    for inst in insts:
        if inst.op == op.Variable:
            roots[inst] = inst
        elif opcodes.is_typed_chain(inst.op) and inst.args[0] in roots:
            roots[inst] = roots[inst.args[0]]
    read: set[Inst] = set()
    for inst in insts:
        position = 0
        for arg in inst.args:
            if arg.type.is_pointer and arg in roots:
                if position == 0 and inst.op == op.Store:
                    written[inst] = roots[arg]
                elif inst not in roots:
                    read.add(roots[arg])
            position += 1
    dead = {store for store, variable in written.items() if variable not in read}
    for block in function.blocks if dead else []:
        block.body = [inst for inst in block.body if inst not in dead]
    return bool(dead)


def _has_effect(inst: Inst) -> bool:
    opcode = inst.op
    if opcode == op.Load:
        return len(inst.literals) > 0 and inst.literals[0] & MemoryAccess.Volatile != 0
    return not (opcodes.is_pure(opcode) or opcode == op.Phi or opcodes.is_variable(opcode))


def remove_trivial_phis(function: Function, follows_all: bool = True) -> None:
    """Also follows every forward in the function. Without `follows_all`, only phis have any."""
    has_trivial = False
    for block in function.blocks:
        for phi in block.phis:
            follow_forwards(phi)
            has_trivial = has_trivial or phi.forward is not None or _only_value(phi) is not None
    if has_trivial:
        _forward_trivial_phis(function)
    if has_trivial or follows_all:
        function.follow_forwards()


def _forward_trivial_phis(function: Function) -> None:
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
