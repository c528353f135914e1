"""The verifier's rules for a body that is a tree, which `spirula.ir.tree` states."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import form, opcodes, tree
from spirula.ir.module import Function
from spirula.ir.tree import Loop, Switch
from spirula.ir.values import Inst
from spirula.verify.report import Report, operand_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Stands for every terminator that leaves the function, in a list of the exits that are allowed.
_LEAVE: Final = op.Return


class _Cursor:
    """A sequence that is being walked."""

    def __init__(self, sequence: list[Inst], exits: set[int], loop: _Cursor | None) -> None:
        self.sequence = sequence
        self.position: i64 = 0
        self.exits = exits
        # The body of the innermost loop around it.
        self.loop = loop
        # For a loop's body: what follows it, and how much of it no `CONTINUE` can skip.
        self.continuing: list[Inst] | None = None
        self.unskipped: i64 = len(sequence)
        # What goes out of sight when it ends, beside its own values.
        self.borrowed: list[Inst] = []


def check_tree(function: Function, root: list[Inst], report: Report) -> None:
    report.note(form.TREES, function)
    if not root or not tree.is_exit(root[-1]):
        report.add("tree", function, "its body does not end in a terminator")
    hidden = set(function.instructions())
    stack = [_Cursor(root, {_LEAVE}, None)]
    while stack:
        cursor = stack[-1]
        if cursor.position == len(cursor.sequence):
            stack.pop()
            if stack:
                hidden.update(cursor.sequence)
                hidden.update(cursor.borrowed)
            if cursor.continuing is not None:
                stack.append(_Cursor(cursor.continuing, {opcodes.BREAK_IF}, None))
                stack[-1].borrowed = cursor.sequence[: cursor.unskipped]
                hidden.difference_update(stack[-1].borrowed)
            continue
        inst = _advance(cursor, hidden, report)
        if opcodes.is_construct(inst.op):
            _check_construct(inst, report)
            stack.extend(_enter(inst, cursor))
        elif inst.op == op.Phi or opcodes.is_branch(inst.op):
            report.add("tree", inst, "it stands in a tree")
        elif _is_control(inst.op):
            _check_exit(inst, cursor, report)


def _advance(cursor: _Cursor, hidden: set[Inst], report: Report) -> Inst:
    """Go past the next instruction that has to do with control flow, or else the last."""
    sequence = cursor.sequence
    while True:
        inst = sequence[cursor.position]
        cursor.position += 1
        for arg in inst.args:
            if arg.op != op.Constant and arg in hidden:
                report.add("dominance", inst, f"{operand_name(arg)} is out of sight")
        hidden.discard(inst)
        if _is_control(inst.op) or cursor.position == len(sequence):
            return inst


def _is_control(opcode: i64) -> bool:
    return (
        opcodes.is_construct(opcode)
        or opcodes.is_construct_exit(opcode)
        or opcodes.is_terminator(opcode)
        or opcode == op.Phi
    )


def _enter(construct: Inst, outer: _Cursor) -> list[_Cursor]:
    """The sequences inside it, last first."""
    exits = outer.exits - {opcodes.BREAK_IF}
    if isinstance(construct, Loop):
        exits = (exits - {opcodes.EXIT_SWITCH}) | {opcodes.EXIT_LOOP, opcodes.CONTINUE}
        body = _Cursor(construct.body, exits, None)
        body.loop = body
        body.continuing = construct.continuing
        return [body]
    if construct.op == opcodes.SWITCH:
        exits = (exits - {opcodes.EXIT_LOOP}) | {opcodes.EXIT_SWITCH}
    return [_Cursor(arm, exits, outer.loop) for arm in reversed(tree.children(construct))]


def _check_construct(construct: Inst, report: Report) -> None:
    if isinstance(construct, Switch):
        if len([case for case in construct.cases if case.is_default]) != 1:
            report.add("tree", construct, "it needs exactly one default")
        values = [value for case in construct.cases for value in case.values]
        if len(set(values)) < len(values):
            report.add("tree", construct, "it has a case twice")


def _check_exit(exit: Inst, cursor: _Cursor, report: Report) -> None:
    if cursor.position < len(cursor.sequence):
        report.add("tree", exit, "it is not the last of its sequence")
    if (exit.op if opcodes.is_construct_exit(exit.op) else _LEAVE) not in cursor.exits:
        report.add("tree", exit, "it cannot leave from here")
    elif exit.op == opcodes.CONTINUE and cursor.loop is not None:
        cursor.loop.unskipped = min(cursor.loop.unskipped, cursor.loop.position)
