"""A function's body as a tree of nested constructs.

A *sequence* is a list of instructions, some of which are `If`, `Switch` and `Loop`. There are no
phis, and a value is used only later in its own sequence or inside what follows it there; a loop's
`continuing` may also use values of its `body` that no `CONTINUE` can skip. Function variables come
first in the outermost sequence.

A sequence ends in a construct's exit or in a terminator with no target (return, kill,
unreachable), or else it just ends: an arm or a case then leaves its construct, a loop's body goes
on to `continuing`, and `continuing` to the next iteration. An exit crosses only `If`s on its way to
the construct that it leaves; `CONTINUE` may also cross a `Switch`.

The structurizer nests constructs at most 60 deep whatever its input, so code may recurse on a tree.
"""

from __future__ import annotations

from spirula.ir.opcodes import (
    BREAK_IF,
    CONTINUE,
    IF,
    LOOP,
    SWITCH,
    is_construct,
    is_construct_exit,
    is_terminator,
)
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final


class If(Inst):
    def __init__(self, void: Type, condition: Inst) -> None:
        super().__init__(IF, void, [condition])
        self.then: list[Inst] = []
        self.otherwise: list[Inst] = []


class Case:
    def __init__(self, values: list[int], is_default: bool) -> None:
        self.values = values
        self.is_default = is_default
        self.body: list[Inst] = []


class Switch(Inst):
    """Exactly one case is the default, and none falls through."""

    def __init__(self, void: Type, selector: Inst) -> None:
        super().__init__(SWITCH, void, [selector])
        self.cases: list[Case] = []


class Loop(Inst):
    """`literals` are the loop control mask and its parameters, if it has any."""

    def __init__(self, void: Type) -> None:
        super().__init__(LOOP, void, [])
        self.body: list[Inst] = []
        self.continuing: list[Inst] = []


def children(inst: Inst) -> list[list[Inst]]:
    """The sequences directly inside an instruction."""
    if isinstance(inst, If):
        return [inst.then, inst.otherwise]
    if isinstance(inst, Loop):
        return [inst.body, inst.continuing]
    if isinstance(inst, Switch):
        return [case.body for case in inst.cases]
    return []


def all_sequences(root: list[Inst]) -> list[list[Inst]]:
    """Every sequence of the tree, each before those inside it."""
    found = [root]
    for sequence in found:
        for inst in sequence:
            if is_construct(inst.op):
                found.extend(children(inst))
    return found


def is_exit(inst: Inst) -> bool:
    """Whether control never goes on from it to the next instruction."""
    opcode = inst.op
    return (is_construct_exit(opcode) and opcode != BREAK_IF) or is_terminator(opcode)


# The ways in which a statement can end, which WGSL calls its behaviors.
GOES_ON: Final = 1
EXITS: Final = 2
CONTINUES: Final = 4
RETURNS: Final = 8


def behaviors(root: list[Inst]) -> dict[Inst, int]:
    """How each construct of the tree can end, judged by its shape alone."""
    found: dict[Inst, int] = {}
    for sequence in reversed(all_sequences(root)):
        for inst in sequence:
            if not is_construct(inst.op):
                continue
            ways = 0
            for child in children(inst):
                ways |= sequence_behavior(child, found)
            if inst.op == LOOP:
                ways &= EXITS | RETURNS
            if inst.op != IF and ways & EXITS:
                ways = ways & ~EXITS | GOES_ON
            found[inst] = ways
    return found


def sequence_behavior(sequence: list[Inst], constructs: dict[Inst, int]) -> int:
    ways = 0
    for inst in sequence:
        if is_construct(inst.op):
            ways |= constructs[inst] & ~GOES_ON
            if not constructs[inst] & GOES_ON:
                return ways
        elif inst.op == BREAK_IF:
            ways |= EXITS
        elif inst.op == CONTINUE:
            return ways | CONTINUES
        elif is_exit(inst):
            return ways | (EXITS if is_construct_exit(inst.op) else RETURNS)
    return ways | GOES_ON
