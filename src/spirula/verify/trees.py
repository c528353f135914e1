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

# The bits of a mask of the exits that are allowed. The first is for any that leaves the function.
_LEAVE: Final = 1
_EXIT_SWITCH: Final = 2
_EXIT_LOOP: Final = 4
_CONTINUE: Final = 8
_BREAK_IF: Final = 16
_BITS: Final = {
    opcodes.EXIT_SWITCH: _EXIT_SWITCH,
    opcodes.EXIT_LOOP: _EXIT_LOOP,
    opcodes.CONTINUE: _CONTINUE,
    opcodes.BREAK_IF: _BREAK_IF,
}
# The mark of a value that is out of sight.
_HIDDEN: Final = 0x41D << 32


class _Cursor:
    """A sequence that is being walked."""

    def __init__(self, sequence: list[Inst], exits: i64, loop: _Cursor | None) -> None:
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
    for sequence in tree.all_sequences(root):
        _mark(sequence, _HIDDEN)
    stack = [_Cursor(root, _LEAVE, None)]
    while stack:
        cursor = stack[-1]
        if cursor.position == len(cursor.sequence):
            stack.pop()
            if stack:
                _mark(cursor.sequence, _HIDDEN)
                _mark(cursor.borrowed, _HIDDEN)
            if cursor.continuing is not None:
                stack.append(_Cursor(cursor.continuing, _BREAK_IF, None))
                stack[-1].borrowed = cursor.sequence[: cursor.unskipped]
                _mark(stack[-1].borrowed, 0)
            continue
        inst = _advance(cursor, report)
        if opcodes.is_construct(inst.op):
            _check_construct(inst, report)
            stack.extend(_enter(inst, cursor))
        elif inst.op == op.Phi or opcodes.is_branch(inst.op):
            report.add("tree", inst, "it stands in a tree")
        elif opcodes.is_control(inst.op):
            _check_exit(inst, cursor, report)


def _advance(cursor: _Cursor, report: Report) -> Inst:
    """Go past the next instruction that has to do with control flow, or else the last."""
    sequence = cursor.sequence
    while True:
        inst = sequence[cursor.position]
        cursor.position += 1
        for arg in inst.args:
            if arg.mark == _HIDDEN:
                report.add("dominance", inst, f"{operand_name(arg)} is out of sight")
        inst.mark = 0
        if opcodes.is_control(inst.op) or inst.op == op.Phi or cursor.position == len(sequence):
            return inst


def _mark(values: list[Inst], mark: i64) -> None:
    for value in values:
        value.mark = mark


def _enter(construct: Inst, outer: _Cursor) -> list[_Cursor]:
    """The sequences inside it, last first."""
    exits = outer.exits & ~_BREAK_IF
    if isinstance(construct, Loop):
        exits = exits & ~_EXIT_SWITCH | _EXIT_LOOP | _CONTINUE
        body = _Cursor(construct.body, exits, None)
        body.loop = body
        body.continuing = construct.continuing
        return [body]
    if construct.op == opcodes.SWITCH:
        exits = exits & ~_EXIT_LOOP | _EXIT_SWITCH
    return [_Cursor(arm, exits, outer.loop) for arm in reversed(tree.children(construct)) if arm]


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
    if not _BITS.get(exit.op, _LEAVE) & cursor.exits:
        report.add("tree", exit, "it cannot leave from here")
    elif exit.op == opcodes.CONTINUE and cursor.loop is not None:
        cursor.loop.unskipped = min(cursor.loop.unskipped, cursor.loop.position)
