"""OpenCL's functions on the parts and classes of floats, and its common functions.

Classes are read from the bits, since a driver may assume that no float is infinite or NaN.
"""

from __future__ import annotations

from spirula.grammar import glsl_std
from spirula.passes.common.formulas import FRACTION_BITS, INFINITY, NAN, Loop, Number, vector_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

PI: Final = 3.141592653589793


def _sign_bit(x: Number) -> int:
    return 1 << x.width - 1


def _unit(x: Number) -> int:
    """The lowest bit of the exponent."""
    return 1 << FRACTION_BITS[x.width]


def _infinity(x: Number) -> int:
    return _sign_bit(x) - _unit(x)


def bias(x: Number) -> int:
    return _infinity(x) // _unit(x) // 2


def magnitude_bits(x: Number) -> Number:
    return x.bits() & _sign_bit(x) - 1


def exponent_field(x: Number) -> Number:
    return (magnitude_bits(x) >> FRACTION_BITS[x.width]).resize(32).with_sign()


def is_nan(x: Number) -> Number:
    return magnitude_bits(x) > _infinity(x)


def is_infinite(x: Number) -> Number:
    return magnitude_bits(x).equals(_infinity(x))


def is_finite(x: Number) -> Number:
    return magnitude_bits(x) < _infinity(x)


def is_normal(x: Number) -> Number:
    return magnitude_bits(x) - _unit(x) < _infinity(x) - _unit(x)


def is_zero(x: Number) -> Number:
    """Subnormals count as zero."""
    return magnitude_bits(x) < _unit(x)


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
    return (magnitude_bits(x) | y.bits() & _sign_bit(x)).as_float()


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
    below_one = (x - floor(x)).min(1 - 0.5 / _unit(x))
    return is_finite(x).pick(below_one, is_nan(x).pick(x, 0))


def modf(x: Number) -> Number:
    return copysign(is_infinite(x).pick(0, x - trunc(x)), x)


def frexp(x: Number) -> Number:
    scaled = (x.bits() & ~_infinity(x) | (bias(x) - 1) * _unit(x)).as_float()
    return is_normal(x).pick(scaled, x)


def frexp_exponent(x: Number) -> Number:
    return is_normal(x).pick(exponent_field(x) - (bias(x) - 1), 0)


def ldexp(x: Number, power: Number) -> Number:
    power = power.with_sign().max(-4096).min(4096)
    field = exponent_field(x) + power
    bits = x.bits() + (power.resize(x.width) << FRACTION_BITS[x.width])
    beyond = (field > 0).pick(bits.like(_infinity(x)), 0) | x.bits() & _sign_bit(x)
    scaled = ((field - 1).with_sign(False) < 2 * bias(x)).pick(bits, beyond)
    return is_normal(x).pick(scaled.as_float(), x)


def ilogb(x: Number) -> Number:
    special = is_zero(x).pick(-(1 << 31), (1 << 31) - 1)
    return is_normal(x).pick(exponent_field(x) - bias(x), special)


def logb(x: Number) -> Number:
    special = is_zero(x).pick(-INFINITY, x.abs())
    return is_normal(x).pick((exponent_field(x) - bias(x)).to_float(x.width), special)


def nan(code: Number) -> Number:
    return (code & _unit(code) - 1 | _infinity(code) | _unit(code) // 2).as_float()


def nextafter(x: Number, y: Number) -> Number:
    bits = x.bits()
    grows = (magnitude_bits(y) > magnitude_bits(x)) & is_negative(x).equals(is_negative(y))
    from_zero = y.bits() & _sign_bit(x) | magnitude_bits(y).min(1)
    moved = magnitude_bits(x).equals(0).pick(from_zero, grows.pick(bits + 1, bits - 1))
    return are_unordered(x, y).pick(NAN, bits.equals(y.bits()).pick(bits, moved).as_float())


def _long_division(x: Number, y: Number) -> Number:
    """The bits of what remains of |x| after dividing by |y|, and the quotient's lowest bits."""
    fraction_bits = FRACTION_BITS[x.width]
    dividend, divisor = [magnitude_bits(value) & _unit(x) - 1 | _unit(x) for value in (x, y)]
    gap = exponent_field(x) - exponent_field(y)
    loop = Loop([dividend % divisor, dividend / divisor, gap])
    rest, whole, left = loop.values
    loop.runs_while(left > 0)
    step = left.min(x.width - fraction_bits - 1)
    raised = rest << step
    loop.repeats_with([raised % divisor, (whole << step) + raised / divisor, left - step])
    scaled = ldexp(rest.to_float(x.width), exponent_field(y) - (bias(x) + fraction_bits))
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
