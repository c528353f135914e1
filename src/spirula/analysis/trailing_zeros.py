"""How many of an integer's lowest bits are always zero, which shows what it is a multiple of."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# These have as many as the operand with the fewest.
_LEAST: Final = (op.IAdd, op.ISub, op.SNegate, op.BitwiseOr, op.BitwiseXor, op.Phi, op.Select)
_RIGHT_SHIFTS: Final = (op.ShiftRightLogical, op.ShiftRightArithmetic)
_FOLLOWED: Final = (*_LEAST, *_RIGHT_SHIFTS, op.IMul, op.ShiftLeftLogical, op.BitwiseAnd)


class TrailingZeros:
    """Looks only at what it is asked about. Counts start at the width, and then fall."""

    def __init__(self) -> None:
        self._counts: dict[Inst, int] = {}

    def of(self, value: Inst) -> int:
        if value not in self._counts:
            self._solve(value)
        return self._counts[value]

    def _solve(self, value: Inst) -> None:
        counts = self._counts
        counts[value] = value.type.width
        pending = [value]
        users: dict[Inst, list[Inst]] = {}
        for inst in pending:
            for operand in _operands(inst):
                users.setdefault(operand, []).append(inst)
                if operand not in counts:
                    counts[operand] = operand.type.width
                    pending.append(operand)
        while pending:
            # An instruction stands once in a round, however many of its operands have fallen.
            fallen: dict[Inst, None] = {}
            for inst in reversed(pending):
                count = self._evaluate(inst)
                if count < counts[inst]:
                    counts[inst] = count
                    fallen.update(dict.fromkeys(users.get(inst, [])))
            pending = list(fallen)

    def _evaluate(self, inst: Inst) -> int:
        bits = known_bits(inst)
        if bits is not None:
            return (bits & -bits).bit_length() - 1 if bits else inst.type.width
        counts = [self._counts[operand] for operand in _operands(inst)]
        if not counts:
            return 0
        if inst.op in _LEAST or len(counts) == 1:
            return min(counts)
        if inst.op == op.IMul:
            return sum(counts)
        if inst.op == op.BitwiseAnd:
            return max(counts)
        shift = known_bits(inst.args[1])
        if shift is None or shift >= inst.type.width:
            return counts[0] if inst.op == op.ShiftLeftLogical else 0
        return counts[0] + shift if inst.op == op.ShiftLeftLogical else max(counts[0] - shift, 0)


def is_plain_resize(inst: Inst) -> bool:
    """Whether it only cuts or extends an integer. One that is decorated may saturate."""
    return (inst.op == op.UConvert or inst.op == op.SConvert) and inst.decorations is None


def _operands(inst: Inst) -> list[Inst]:
    if inst.op not in _FOLLOWED and not is_plain_resize(inst):
        return []
    return inst.args[1:] if inst.op == op.Select else inst.args
