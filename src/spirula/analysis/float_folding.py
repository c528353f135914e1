"""Arithmetic and conversions on constant floats, rounded to nearest."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import float_bits, float_value, sign_extended
from spirula.ir.values import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SMALLEST_NORMAL_HALF: Final = 2.0**-14


def fold_float(opcode: int, source: Type, result: Type, first: int, second: int) -> int:
    """The bits of the result. Doubles are exact enough to round a narrower result once more."""
    import math

    if opcode in (op.ConvertSToF, op.ConvertUToF):
        whole = sign_extended(first, source.width) if opcode == op.ConvertSToF else first
        return float_bits(_roundable(whole, result.width), result.width)
    if opcode == op.FNegate:
        return first ^ 1 << source.width - 1
    left, right = float_value(first, source.width), float_value(second, source.width)
    if opcode == op.QuantizeToF16:
        half = float_value(float_bits(left, 16), 16)
        left = half * 0 if abs(half) < _SMALLEST_NORMAL_HALF else half
        return float_bits(left, result.width)
    if opcode in (op.ConvertFToS, op.ConvertFToU):
        return int(left) if math.isfinite(left) else 0
    if opcode == op.FDiv:
        left = left / right if right else left * math.copysign(math.inf, right)
    elif opcode in (op.FRem, op.FMod):
        if not right or math.isinf(left):
            left = math.nan
        else:
            left = math.fmod(left, right) if opcode == op.FRem else left % right
    elif opcode != op.FConvert:
        left = {op.FAdd: left + right, op.FSub: left - right, op.FMul: left * right}[opcode]
    return float_bits(left, result.width)


def _roundable(whole: int, width: int) -> float:
    """A double that rounds to `width` bits as `whole` does: what it loses sets its last bit."""
    size = abs(whole)
    lost = max(size.bit_length() - 53, 0)
    if lost and width < 64:
        size = (size >> lost | int(size & (1 << lost) - 1 != 0)) << lost
    return (float(size) if size < 1 << 1023 else float("inf")) * (-1 if whole < 0 else 1)
