"""IEEE 754's arithmetic on the bits of doubles, rounded to nearest.

No formula branches or loops, so the lanes of a GPU stay together. Each computes its result as if
the operands were finite and not zero, and then picks another where they are not.
"""

from __future__ import annotations

from spirula.grammar import glsl_std
from spirula.passes.common.formulas import Number
from spirula.passes.math.floats import are_unordered, floor, is_finite, is_nan, is_negative, is_zero
from spirula.passes.math.fused import fma_by_integers
from spirula.passes.math.significands import (
    exponent_field,
    magnitude_bits,
    normalized,
    one_if,
    rounded,
    shifted_right,
    significand,
    wide_product,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

SIGN: Final = 1 << 63
INFINITE: Final = 0x7FF << 52
QUIET_NAN: Final = 0xFFF << 51


def _nan_of(x: Number, y: Number) -> Number:
    """It has the payload of an operand that is a NaN. Zeros and infinities have none."""
    return magnitude_bits(x).max(magnitude_bits(y)) | QUIET_NAN


def _rounded_at(value: Number, exponent: Number) -> Number:
    """Of an integer that is not zero, whose lowest bit stands for two to the `exponent`."""
    length = value.bit_length().with_sign()
    return rounded(value << (length.like(64) - length), exponent + length - 1)


def add(x: Number, y: Number) -> Number:
    swaps = magnitude_bits(x) < magnitude_bits(y)
    large, small = swaps.pick(y, x), swaps.pick(x, y)
    field = exponent_field(large).max(1)
    first = significand(large) << 10
    second = shifted_right(significand(small) << 10, field - exponent_field(small).max(1))
    subtracts = is_negative(x ^ y)
    total = first + subtracts.pick(-second, second)
    finite = total.equals(0).pick(x & y & SIGN, _rounded_at(total, field - 1085) | large & SIGN)
    is_invalid = is_nan(large) | (subtracts & ~is_finite(small))
    return is_finite(large).pick(finite, is_invalid.pick(large | QUIET_NAN, large))


def multiply(x: Number, y: Number) -> Number:
    (left, left_exponent), (right, right_exponent) = normalized(x, 63), normalized(y, 63)
    high, low = wide_product(left, right)
    size = _rounded_at(high | one_if(low.differs(0), high), left_exponent + right_exponent - 62)
    has_zero, are_finite = is_zero(x) | is_zero(y), is_finite(x) & is_finite(y)
    size = are_finite.pick(has_zero.pick(0, size), INFINITE)
    is_invalid = are_unordered(x, y) | (has_zero & ~are_finite)
    return is_invalid.pick(_nan_of(x, y), size | (x ^ y) & SIGN)


def fma(x: Number, y: Number, z: Number) -> Number:
    has_zero, are_finite = is_zero(x) | is_zero(y), is_finite(x) & is_finite(y)
    sign = (x ^ y) & SIGN
    finite = has_zero.pick(is_zero(z).pick(z & sign, z), fma_by_integers(x, y, z))
    result = are_finite.pick(is_finite(z).pick(finite, z), sign | INFINITE)
    cancels = z.equals(sign ^ (SIGN | INFINITE))
    is_invalid = are_unordered(x, y) | is_nan(z) | (~are_finite & (has_zero | cancels))
    has_payload = are_unordered(x, y) | ~is_nan(z)
    return is_invalid.pick(has_payload.pick(_nan_of(x, y), z | QUIET_NAN), result)


def _reciprocal(divisor: Number) -> Number:
    """2**84 / `divisor`, which has 53 bits, less up to 4.01: a float's guess and Newton's step."""
    top = (divisor >> 21).resize(32)
    real = top.to_float()
    # The margin is several times what a device's division may be off by.
    guess = (real.like(2.0**63 - 2.0**43) / real).to_integer(False).resize(64)
    shortfall = (divisor.like(SIGN) - guess * top.resize(64) >> 31).resize(32).resize(64)
    return (guess + (guess * shortfall >> 32) - 2).resize(32).resize(64)


def divide(x: Number, y: Number) -> Number:
    """Long division, in two digits of 27 bits. Each may be one short, which the next makes up."""
    (rest, left_exponent), (divisor, right_exponent) = normalized(x, 52), normalized(y, 52)
    divisor = divisor | 1 << 52  # Not even a zero may bring an infinity into the guess.
    is_less = rest < divisor
    rest = is_less.pick(rest << 1, rest)
    reciprocal, quotient = _reciprocal(divisor), x.like(0)
    for _ in range(2):
        digit = (rest >> 22).resize(32).resize(64) * reciprocal >> 35
        quotient, rest = (quotient << 27) + digit, (rest << 27) - digit * divisor
    exponent = left_exponent - right_exponent - is_less.pick(1, 0)
    size = _settled(quotient, rest, divisor, exponent)
    overflows, vanishes = ~is_finite(x) | is_zero(y), is_zero(x) | ~is_finite(y)
    size = overflows.pick(INFINITE, vanishes.pick(0, size))
    is_invalid = are_unordered(x, y) | (overflows & vanishes)
    return is_invalid.pick(_nan_of(x, y), size | (x ^ y) & SIGN)


def sqrt(x: Number) -> Number:
    """Three digits of 18 bits, each guessed in floats from a remainder that is exact."""
    square, exponent = normalized(x, 52)
    square = (square | 1 << 52) << (exponent & 1)
    top = (square >> 22).resize(32).to_float()
    inverse = top.apply(glsl_std.InverseSqrt)
    root = (top * inverse * 8).to_integer(False).resize(64) << 18
    root = root + (_excess(square, root, 26) * inverse * 16).to_integer().resize(64)
    # This guess is off by less than a half, so the root is right or one short.
    digit = floor(_excess(square, root, 9) * inverse * 32 - 0.5)
    root = (root << 18) + digit.to_integer().resize(64)
    size = _settled(root, (square << 56) - root * root, root << 1 | 1, exponent >> 1)
    stays = is_zero(x) | x.equals(INFINITE)
    special = is_nan(x).pick(x | QUIET_NAN, QUIET_NAN)
    return stays.pick(x, (x < INFINITE).pick(size, special))


def _excess(square: Number, root: Number, dropped: int) -> Number:
    """What a root of 37 bits leaves. The products wrap around, but their difference is small."""
    return ((square << 20) - root * root >> dropped).resize(32).with_sign().to_float()


def _settled(guess: Number, rest: Number, step: Number, exponent: Number) -> Number:
    """Rounds a result of 55 bits, which is one more than `guess` if `rest` reaches `step`."""
    is_inexact = rest.differs(0) & rest.differs(step)
    return rounded(guess + one_if(rest >= step, guess) << 9 | one_if(is_inexact, guess), exponent)


def equal(x: Number, y: Number) -> Number:
    return (x.equals(y) & ~is_nan(x)) | is_zero(x | y)


def less(x: Number, y: Number) -> Number:
    return (_rank(x) < _rank(y)) & ~are_unordered(x, y)


def less_or_equal(x: Number, y: Number) -> Number:
    return (_rank(x) <= _rank(y)) & ~are_unordered(x, y)


def _rank(x: Number) -> Number:
    """An integer in the order of the doubles, which is the same for both zeros."""
    return is_negative(x).pick(-magnitude_bits(x), x).with_sign()


def minimum(x: Number, y: Number) -> Number:
    return (less(y, x) | is_nan(x)).pick(y, x)


def maximum(x: Number, y: Number) -> Number:
    return (less(x, y) | is_nan(x)).pick(y, x)
