"""Between the bits of doubles and floats or integers, and to whole numbers."""

from __future__ import annotations

from spirula.grammar.enums import FPRoundingMode
from spirula.passes.common.formulas import Number
from spirula.passes.doubles.arithmetic import INFINITE, QUIET_NAN, SIGN
from spirula.passes.math.floats import is_finite, is_nan, is_negative, is_zero
from spirula.passes.math.significands import (
    exponent_field,
    magnitude_bits,
    normalized,
    one_if,
    rounded,
    significand,
)
from spirula.passes.numbers.half_bits import rounds_away

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_FRACTION: Final = (1 << 52) - 1
_ONE: Final = 1023 << 52
_HALF: Final = 1022 << 52


def from_float(x: Number) -> Number:
    whole, exponent = normalized(x, 23)
    field = is_finite(x).pick(exponent + 1022, 2046)
    # The implicit bit adds the last one to the exponent.
    size = (field.resize(64) << 52) + (is_nan(x).pick(whole | 1 << 22, whole).resize(64) << 29)
    return whole.equals(0).pick(0, size) | (x.bits() >> 31).resize(64) << 63


def to_float(x: Number) -> Number:
    """A subnormal double is so far below any float that its top bit may as well be set."""
    top = (x >> 21).resize(32)
    value = top | 1 << 31 | (x.resize(32) << 11).min(1)
    special = is_nan(x).pick(top >> 8 | 0x7FC00000, 0x7F800000)
    size = is_finite(x).pick(rounded(value, exponent_field(x) - 1023), special)
    return (size | (x >> 63).resize(32) << 31).as_float()


def from_unsigned(x: Number) -> Number:
    length = x.bit_length().with_sign()
    if x.width == 64:
        size = rounded(x << (length.like(64) - length), length - 1)
    else:
        size = (length + 1021).resize(64) << 52
        size = size + (x.resize(64) << (length.like(53) - length))
    return x.equals(0).pick(0, size).with_sign(False)


def from_signed(x: Number) -> Number:
    size = from_unsigned(x.with_sign().abs().with_sign(False))
    return is_negative(x).pick(size | SIGN, size)


def to_integer(x: Number) -> Number:
    """Towards zero, in 64 bits, which serves every integer type that the result fits in."""
    field = exponent_field(x)
    size = significand(x) << 11 >> ((field.like(1086) - field) & 63)
    return (field < 1023).pick(0, is_negative(x).pick(-size, size))


def to_whole(x: Number, mode: int) -> Number:
    field = exponent_field(x)
    below = x.like(_FRACTION) >> (field - 1023).max(0).min(52)
    if mode == FPRoundingMode.RTE:
        nudge = (below >> 1) + one_if((x & below + 1).differs(0), x) & below
        reaches_one = magnitude_bits(x) > _HALF
    else:
        away = rounds_away(is_negative(x), mode)
        nudge, reaches_one = away.pick(below, 0), away & ~is_zero(x)
    small = x & SIGN | reaches_one.pick(x.like(_ONE), 0)
    whole = (field < 1023).pick(small, x + nudge & ~below)
    return (magnitude_bits(x) > INFINITE).pick(x | QUIET_NAN, whole)
