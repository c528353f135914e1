"""Circular functions on scalars, and the gamma function, which is reflected through them.

An angle is reduced in integers, which is exact at any size and beyond a driver's regrouping.
"""

from __future__ import annotations

from spirula.passes.common.formulas import (
    FRACTION_BITS,
    INFINITY,
    NAN,
    Number,
    polynomial,
    vector_of,
)
from spirula.passes.math.exponentials import SERIES, exp, log, powr, terms
from spirula.passes.math.floats import (
    PI,
    are_unordered,
    copysign,
    floor,
    is_finite,
    is_infinite,
    is_nan,
    is_negative,
    is_zero,
    reciprocal,
    rint,
    sqrt,
    trunc,
)
from spirula.passes.math.integers import mul_hi
from spirula.passes.math.significands import bias, exponent_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_PLACES: Final = 1216
# So many binary digits of 2 / pi.
_TWO_OVER_PI: Final = int(
    "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424d"
    "d2e006492eea09d1921cfe1deb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639"
    "835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b5a0a6d1f6d367ecf27cb09b74f46"
    "3f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b6bab",
    16,
)
_LOG_PI: Final = 1.1447298858494002
_HALF_LOG_TWO_PI: Final = 0.9189385332046728
# This close to zero the gamma function is 1 / x, and reflecting it would leave a double's range.
_NEAR_POLE: Final = 2.0**-60
# Stirling's series for the logarithm of the gamma function, in odd powers of 1 / x.
_STIRLING: Final = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156]


def _rotated(angle: Number, quarters: Number) -> Number:
    """The sine and cosine of a small angle plus some quarter turns."""
    square = -angle * angle
    sine = angle + angle * square * polynomial(square, SERIES[3 : terms(angle, 10, 18) : 2])
    cosine = polynomial(square, SERIES[0 : terms(angle, 11, 19) : 2])
    is_odd = (quarters & 1).equals(1)
    first, second = is_odd.pick(cosine, sine), is_odd.pick(-sine, cosine)
    both = vector_of([first, second])
    return (quarters & 2).equals(0).pick(both, -both)


def _digits(x: Number) -> list[Number]:
    """The three words of 2 / pi, as wide as x, that bear on its quadrant and on the rest."""
    width = x.width
    # With a word of zeros in front, the digit that makes two quarter turns of x's last bit.
    first = bias(x) + FRACTION_BITS[width] + 2 - width
    start = exponent_field(x).max(first).with_sign(False) - first
    is_at = [(start / width).equals(at) for at in range(1, (2 * bias(x) - first) // width + 1)]
    words: list[Number] = []
    for offset in range(4):
        word = x.bits().like(_TWO_OVER_PI >> _PLACES - width * offset)
        for at, is_here in enumerate(is_at, offset + 1):
            word = is_here.pick(_TWO_OVER_PI >> _PLACES - width * at, word)
        words.append(word)
    shift = start & width - 1
    return [words[at] << shift | words[at + 1] >> 1 >> (shift ^ width - 1) for at in range(3)]


def _from_radians(x: Number) -> Number:
    """Payne and Hanek's reduction. `high` and `low` hold the angle as a share of a whole turn."""
    width, unit = x.width, 1 << FRACTION_BITS[x.width]
    significand = x.bits() & unit - 1 | unit
    first, second, third = _digits(x)
    middle = significand * second
    low = middle + mul_hi(significand, third)
    high = significand * first + mul_hi(significand, second) + (low < middle).pick(low.like(1), 0)
    upper = (high << 2 | low >> width - 2).with_sign()
    # A negative rest is complemented, so that its two words do not cancel.
    flip = upper >> width - 1
    size = (upper ^ flip).to_float(width) + (low << 2 ^ flip).to_float(width) * 2.0**-width
    rest = ((upper < 0) ^ is_negative(x)).pick(-size, size) * (PI / 2 * 2.0**-width)
    quarters = ((high >> width - 3).resize(32) + 1) >> 1
    is_small = x.abs() < PI / 4
    angle = is_small.pick(x, is_finite(x).pick(rest, NAN))
    return _rotated(angle, is_small.pick(0, is_negative(x).pick(-quarters, quarters)))


def _from_half_turns(x: Number) -> Number:
    within = (x - trunc(x * 0.5) * 2).min(2)
    quarters = rint(within * 2)
    angle = is_finite(x).pick((within - quarters * 0.5).min(1) * PI, NAN)
    return _rotated(angle, quarters.to_integer())


def _circle(x: Number) -> Number:
    return x.build.call("circle", _from_radians, [x])


def _circle_pi(x: Number) -> Number:
    return x.build.call("circle_pi", _from_half_turns, [x])


def sin(x: Number) -> Number:
    return _circle(x).lane(0)


def cos(x: Number) -> Number:
    return _circle(x).lane(1)


def shared_cos(x: Number) -> Number:
    return x.build.call("cos", cos, [x])


def tan(x: Number) -> Number:
    both = _circle(x)
    return both.lane(0) / both.lane(1)


def sinpi(x: Number) -> Number:
    return _circle_pi(x).lane(0)


def cospi(x: Number) -> Number:
    return _circle_pi(x).lane(1)


def tanpi(x: Number) -> Number:
    sine, cosine = _circle_pi(x).lanes()
    return is_zero(cosine).pick(copysign(x.like(INFINITY), sine), sine / cosine)


def atan2(y: Number, x: Number) -> Number:
    small, large = y.abs().min(x.abs()), y.abs().max(x.abs())
    ratio = is_infinite(small).pick(1, is_zero(large).pick(0, small / large))
    is_turned = ratio > 0.5
    tangent = is_turned.pick((ratio - 1) / (ratio + 1), ratio)
    square = -tangent * tangent
    series = polynomial(square, [1 / n for n in range(3, terms(x, 23, 53), 2)])
    angle = tangent + tangent * square * series
    angle = is_turned.pick(angle + PI / 4, angle)
    angle = (y.abs() > x.abs()).pick(-angle + PI / 2, angle)
    return are_unordered(x, y).pick(NAN, copysign(is_negative(x).pick(-angle + PI, angle), y))


def _angle(y: Number, x: Number) -> Number:
    return x.build.call("atan2", atan2, [y, x])


def _other_side(x: Number) -> Number:
    size = x.abs()
    return (size > 1).pick(NAN, sqrt((-size + 1).min(2) * (size + 1)))


def atan(x: Number) -> Number:
    return _angle(x, x.like(1))


def asin(x: Number) -> Number:
    return _angle(x, _other_side(x))


def acos(x: Number) -> Number:
    return _angle(_other_side(x), x)


def asinpi(x: Number) -> Number:
    return asin(x) * (1 / PI)


def acospi(x: Number) -> Number:
    return acos(x) * (1 / PI)


def atanpi(x: Number) -> Number:
    return atan(x) * (1 / PI)


def atan2pi(y: Number, x: Number) -> Number:
    return _angle(y, x) * (1 / PI)


def _log(x: Number) -> Number:
    return x.build.call("log", log, [x])


def _raised(size: Number) -> tuple[Number, Number, Number]:
    """An argument that suits Stirling's series, the factors on the way to it, and that series."""
    steps, product = terms(size, 4, 10), size
    for step in range(1, steps):
        product = product * (size + step)
    raised = (size < steps).pick(size + steps, size)
    share = reciprocal(raised)
    series = share * polynomial(share * share, _STIRLING[: terms(size, 3, 7)])
    return raised, (size < steps).pick(product, 1), series


def lgamma(x: Number) -> Number:
    size = x.abs()
    raised, factors, series = _raised(size)
    stirling = (raised - 0.5) * (_log(raised) - 1) + (_HALF_LOG_TWO_PI - 0.5) + series
    positive = stirling - _log(factors)
    sine = sinpi(size).abs()
    reflected = is_zero(sine).pick(INFINITY, -(_log(size) + _log(sine) + positive) + _LOG_PI)
    result = (size.equals(1) | size.equals(2)).pick(0, positive)
    return is_infinite(x).pick(INFINITY, (x < -_NEAR_POLE).pick(reflected, result))


def _is_gamma_negative(x: Number) -> Number:
    return is_negative(x) & (is_zero(x) | floor(x * 0.5).differs(floor(x) * 0.5))


def gamma_sign(x: Number) -> Number:
    return (is_zero(x) | ((x < 0) & floor(x).equals(x))).pick(0, _is_gamma_negative(x).pick(-1, 1))


def _gamma_size(x: Number) -> Number:
    """Stirling's formula, with its power in two halves, since the whole overflows too soon."""
    size = x.abs().min(200)
    raised, factors, series = _raised(size)
    half = powr(raised, raised * 0.5 - 0.25)
    rest = half * x.build.call("exp", exp, [-raised]) * x.build.call("exp", exp, [series])
    rest = rest * (2 * PI) ** 0.5 / factors
    reflected = x.like(PI) / (size * rest) / sinpi(x).abs() / half
    return (x < -_NEAR_POLE).pick(reflected, rest * half)


def tgamma(x: Number) -> Number:
    """A double's logarithm is too large to keep the last digits."""
    size = _gamma_size(x) if x.width == 64 else exp(x.build.call("lgamma", lgamma, [x]))
    is_undefined = is_nan(x) | ((x < 0) & floor(x).equals(x))
    return is_undefined.pick(NAN, _is_gamma_negative(x).pick(-size, size))
