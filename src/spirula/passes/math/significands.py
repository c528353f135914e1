"""Between the bits of a float and its significand and exponent, for arithmetic by integers.

An operand may be a float, or the integer of its width that has its bits.
"""

from __future__ import annotations

from spirula.passes.common.formulas import FRACTION_BITS, Number


def sign_bit(x: Number) -> int:
    return 1 << x.width - 1


def implicit_bit(x: Number) -> int:
    """The lowest bit of the exponent."""
    return 1 << FRACTION_BITS[x.width]


def infinity_bits(x: Number) -> int:
    return sign_bit(x) - implicit_bit(x)


def bias(x: Number) -> int:
    return infinity_bits(x) // implicit_bit(x) // 2


def magnitude_bits(x: Number) -> Number:
    return x.bits() & sign_bit(x) - 1


def exponent_field(x: Number) -> Number:
    return (magnitude_bits(x) >> FRACTION_BITS[x.width]).resize(32).with_sign()


def significand(x: Number) -> Number:
    """With the implicit bit, which a zero and a subnormal lack."""
    implicit = exponent_field(x).with_sign(False).min(1).resize(x.width) << FRACTION_BITS[x.width]
    return x.bits() & implicit_bit(x) - 1 | implicit


def normalized(x: Number, top: int) -> tuple[Number, Number]:
    """The significand with its highest bit at `top`, and that bit's exponent."""
    whole = significand(x)
    length = whole.bit_length().with_sign()
    exponent = exponent_field(x).max(1) + length - (bias(x) + FRACTION_BITS[x.width] + 1)
    return whole << (length.like(top + 1) - length), exponent


def shifted_right(value: Number, count: Number) -> Number:
    """The lowest bit is set if any was lost, which is all that rounding asks of them."""
    count = count.with_sign(False).min(value.width - 1)
    kept = value >> count
    return kept | one_if((kept << count).differs(value), value)


def one_if(condition: Number, like: Number) -> Number:
    return condition.pick(1, 0).resize(like.width)


def rounded(value: Number, exponent: Number) -> Number:
    """The magnitude bits of the nearest float of its width. Its top bit is set, at `exponent`."""
    if value.width == 64:  # Each operation on doubles ends so, and in words it is long.
        operands = [value.with_sign(False), exponent.with_sign()]
        return value.build.call("f64_round(value, exponent)", _rounded, operands)
    return _rounded(value, exponent)


def _rounded(value: Number, exponent: Number) -> Number:
    fraction_bits, field = FRACTION_BITS[value.width], exponent + bias(value)
    # One step to the right leaves room for the carry.
    value = shifted_right(value, (field.like(2) - field).max(1))
    extra = value.width - 2 - fraction_bits
    kept = value + ((value >> extra & 1) + ((1 << extra - 1) - 1)) >> extra
    base = (field.max(1) - 1).with_sign(False).resize(value.width) << fraction_bits
    return (field > 2 * bias(value)).pick(infinity_bits(value), base + kept)


def wide_product(x: Number, y: Number) -> tuple[Number, Number]:
    """The upper and the lower half. By half limbs, so that floats need no 64-bit integers."""
    half = x.width // 2
    mask = (1 << half) - 1
    lowest = (x & mask) * (y & mask)
    first = (x >> half) * (y & mask) + (lowest >> half)
    second = (x & mask) * (y >> half) + (first & mask)
    high = (x >> half) * (y >> half) + (first >> half) + (second >> half)
    return high, second << half | lowest & mask
