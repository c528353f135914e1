"""Known bits: which bits of an integer may be set, as far as its nearest operations show."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_DEPTH: Final = 6


def possible_bits(value: Inst) -> int:
    """Of any of its lanes. It is also the greatest that the value can be, read as unsigned."""
    return _possible(value, (1 << value.type.scalar.width) - 1, _DEPTH)


def _possible(value: Inst, every: int, depth: i64) -> int:
    known = known_bits(value)
    if known is not None:
        return known
    if depth == 0 or len(value.args) < 2:
        return every
    opcode, left, right = value.op, value.args[-2], value.args[-1]
    depth -= 1
    if opcode == op.BitwiseAnd:
        return _possible(left, every, depth) & _possible(right, every, depth)
    if opcode in (op.BitwiseOr, op.BitwiseXor, op.Select):
        first = _possible(left, every, depth)
        return every if first == every else first | _possible(right, every, depth)
    if opcode == glsl_std.UMin:
        return _up_to(min(_possible(left, every, depth), _possible(right, every, depth)), every)
    if opcode in (op.IAdd, op.IMul, glsl_std.UMax):
        first = _possible(left, every, depth)
        if first == every:
            return every
        second = _possible(right, every, depth)
        if opcode == glsl_std.UMax:
            return first | second
        return _up_to(first + second if opcode == op.IAdd else first * second, every)
    if opcode == op.ISub:
        minuend = known_bits(left)
        if minuend is not None and _possible(right, every, depth) <= minuend:
            return _up_to(minuend, every)
    elif opcode == op.ShiftLeftLogical or opcode == op.ShiftRightLogical:
        amount = known_bits(right)
        if amount is not None and amount < value.type.scalar.width:
            first = _possible(left, every, depth)
            return first << amount & every if opcode == op.ShiftLeftLogical else first >> amount
    return every


def _up_to(greatest: int, every: int) -> int:
    """The bits of the numbers from 0 to `greatest`."""
    return every if greatest >= every else (1 << greatest.bit_length()) - 1
