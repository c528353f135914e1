"""OpenCL's functions on the parts and classes of floats, and its common functions.

Classes are read from the bits, since a driver may assume that no float is infinite or NaN.
A subnormal counts as zero, as OpenCL allows, unless it is a double.
"""

from __future__ import annotations

from spirula.grammar import glsl_std
from spirula.passes.common.formulas import FRACTION_BITS, INFINITY, NAN, Loop, Number, vector_of
from spirula.passes.math.significands import (
    bias,
    exponent_field,
    implicit_bit,
    infinity_bits,
    magnitude_bits,
    normalized,
    rounded,
    sign_bit,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

PI: Final = 3.141592653589793


def is_nan(x: Number) -> Number:
    return magnitude_bits(x) > infinity_bits(x)


def is_infinite(x: Number) -> Number:
    return magnitude_bits(x).equals(infinity_bits(x))


def is_finite(x: Number) -> Number:
    return magnitude_bits(x) < infinity_bits(x)


def is_normal(x: Number) -> Number:
    return magnitude_bits(x) - implicit_bit(x) < infinity_bits(x) - implicit_bit(x)


def is_zero(x: Number) -> Number:
    return magnitude_bits(x).equals(0) if x.width == 64 else magnitude_bits(x) < implicit_bit(x)


def is_regular(x: Number) -> Number:
    """Whether it is finite and not zero."""
    return is_finite(x) & ~is_zero(x) if x.width == 64 else is_normal(x)


def parts(x: Number) -> tuple[Number, Number]:
    """Of a regular float: a significand that has the implicit bit, and a biased exponent."""
    if x.width == 64:
        whole, exponent = normalized(x, FRACTION_BITS[64])
        return whole, exponent + bias(x)
    return magnitude_bits(x) & implicit_bit(x) - 1 | implicit_bit(x), exponent_field(x)


def is_negative(x: Number) -> Number:
    return x.bits().with_sign() < 0


def are_unordered(x: Number, y: Number) -> Number:
    return is_nan(x) if x.inst is y.inst or y.known == 0 else is_nan(x) | is_nan(y)


def are_ordered(x: Number, y: Number) -> Number:
    return ~are_unordered(x, y)


def less_or_greater(x: Number, y: Number) -> Number:
    return (x < y) | (x > y)


def differ(x: Number, y: Number) -> Number:
    return is_nan(x) if x.inst is y.inst else x.differs(y)


def copysign(x: Number, y: Number) -> Number:
    return (magnitude_bits(x) | y.bits() & sign_bit(x)).as_float()


def floor(x: Number) -> Number:
    return x.apply(glsl_std.Floor)


def trunc(x: Number) -> Number:
    return x.apply(glsl_std.Trunc)


def rint(x: Number) -> Number:
    return x.apply(glsl_std.RoundEven)


def sqrt(x: Number) -> Number:
    return x.apply(glsl_std.Sqrt)


def round_away(x: Number) -> Number:
    whole = trunc(x)
    return ((x - whole).abs() >= 0.5).pick(whole + copysign(x.like(1), x), whole)


def fract(x: Number) -> Number:
    below_one = (x - floor(x)).min(1 - 0.5 / implicit_bit(x))
    return is_finite(x).pick(below_one, is_nan(x).pick(x, 0))


def modf(x: Number) -> Number:
    return copysign(is_infinite(x).pick(0, x - trunc(x)), x)


def frexp(x: Number) -> Number:
    scaled = parts(x)[0] + (bias(x) - 2) * implicit_bit(x) | x.bits() & sign_bit(x)
    return is_regular(x).pick(scaled.as_float(), x)


def frexp_exponent(x: Number) -> Number:
    return is_regular(x).pick(parts(x)[1] - (bias(x) - 1), 0)


def ldexp(x: Number, power: Number) -> Number:
    power = power.with_sign().resize(max(power.width, 32)).max(-4096).min(4096).resize(32)
    if x.width == 64:
        whole, exponent = normalized(x, 63)
        scaled = rounded(whole, exponent + power) | x.bits() & sign_bit(x)
    else:
        field = exponent_field(x) + power
        bits = x.bits() + (power.resize(x.width) << FRACTION_BITS[x.width])
        beyond = (field > 0).pick(bits.like(infinity_bits(x)), 0) | x.bits() & sign_bit(x)
        scaled = ((field - 1).with_sign(False) < 2 * bias(x)).pick(bits, beyond)
    return is_regular(x).pick(scaled.as_float(), x)


def ilogb(x: Number) -> Number:
    special = is_zero(x).pick(-(1 << 31), (1 << 31) - 1)
    return is_regular(x).pick(parts(x)[1] - bias(x), special)


def logb(x: Number) -> Number:
    special = is_zero(x).pick(-INFINITY, x.abs())
    return is_regular(x).pick((parts(x)[1] - bias(x)).to_float(x.width), special)


def nan(code: Number) -> Number:
    return (
        code & implicit_bit(code) - 1 | infinity_bits(code) | implicit_bit(code) // 2
    ).as_float()


def nextafter(x: Number, y: Number) -> Number:
    bits = x.bits()
    grows = (magnitude_bits(y) > magnitude_bits(x)) & is_negative(x).equals(is_negative(y))
    from_zero = y.bits() & sign_bit(x) | magnitude_bits(y).min(1)
    moved = magnitude_bits(x).equals(0).pick(from_zero, grows.pick(bits + 1, bits - 1))
    return are_unordered(x, y).pick(NAN, bits.equals(y.bits()).pick(bits, moved).as_float())


def _long_division(x: Number, y: Number) -> Number:
    """The bits of what remains of |x| after dividing by |y|, and the quotient's lowest bits."""
    fraction_bits = FRACTION_BITS[x.width]
    (dividend, upper), (divisor, lower) = parts(x), parts(y)
    loop = Loop([dividend % divisor, dividend / divisor, upper - lower])
    rest, whole, left = loop.values
    loop.runs_while(left > 0)
    step = left.min(x.width - fraction_bits - 1)
    raised = rest << step
    loop.repeats_with([raised % divisor, (whole << step) + raised / divisor, left - step])
    scaled = ldexp(rest.to_float(x.width), lower - (bias(x) + fraction_bits))
    is_small = magnitude_bits(x) < magnitude_bits(y)
    result = (is_finite(x) & ~is_zero(y) & ~is_nan(y)).pick(is_small.pick(x.abs(), scaled), NAN)
    return vector_of([result.bits(), is_small.pick(0, whole)])


def fmod(x: Number, y: Number) -> Number:
    both = x.build.call("long_division", _long_division, [x, y])
    return copysign(both.lane(0).as_float(), x)


def _nearest_division(x: Number, y: Number) -> tuple[Number, Number]:
    both = x.build.call("long_division", _long_division, [x, y])
    rest, whole = both.lane(0).as_float(), both.lane(1).resize(32)
    twice, size = rest + rest, y.abs()
    is_over = (twice > size) | (twice.equals(size) & (whole & 1).equals(1))
    return is_over.pick(rest - size, rest), whole + is_over.pick(1, 0)


def remainder(x: Number, y: Number) -> Number:
    rest = _nearest_division(x, y)[0]
    return is_negative(x).pick(-rest, rest)


def quotient(x: Number, y: Number) -> Number:
    return x.build.call("quotient", _quotient, [x, y])


def _quotient(x: Number, y: Number) -> Number:
    rest, whole = _nearest_division(x, y)
    whole = is_nan(rest).pick(0, whole & 127)
    return (is_negative(x) ^ is_negative(y)).pick(-whole, whole)


def clamp(x: Number, low: Number, high: Number) -> Number:
    return x.apply(glsl_std.NMax, [low]).apply(glsl_std.NMin, [high])


def minmag(x: Number, y: Number) -> Number:
    tie = x.apply(glsl_std.NMin, [y])
    return (x.abs() < y.abs()).pick(x, (y.abs() < x.abs()).pick(y, tie))


def maxmag(x: Number, y: Number) -> Number:
    tie = x.apply(glsl_std.NMax, [y])
    return (x.abs() > y.abs()).pick(x, (y.abs() > x.abs()).pick(y, tie))


def fdim(x: Number, y: Number) -> Number:
    return are_unordered(x, y).pick(NAN, (x > y).pick(x - y, 0))


def sign(x: Number) -> Number:
    return is_nan(x).pick(0, x.equals(0).pick(x, copysign(x.like(1), x)))


def step(edge: Number, x: Number) -> Number:
    return (x < edge).pick(0, x.like(1))


def mix(x: Number, y: Number, share: Number) -> Number:
    return x + (y - x) * share


def smoothstep(low: Number, high: Number, x: Number) -> Number:
    share = ((x - low) / (high - low)).max(0).min(1)
    return share * share * (share * -2 + 3)


def reciprocal(x: Number) -> Number:
    return x.like(1) / x


def degrees(x: Number) -> Number:
    return x * (180 / PI)


def radians(x: Number) -> Number:
    return x * (PI / 180)
