"""Circular functions on 32-bit scalars, and the gamma function, which is reflected through them.

An angle is reduced in integers, which is exact at any size and beyond a driver's regrouping.
"""

from __future__ import annotations

from spirula.passes.logical.builtins.exponentials import SERIES, exp, log
from spirula.passes.logical.builtins.floats import (
    PI,
    are_unordered,
    copysign,
    exponent_field,
    floor,
    is_finite,
    is_infinite,
    is_nan,
    is_negative,
    is_zero,
    reciprocal,
    rint,
    sqrt,
)
from spirula.passes.logical.formulas import INFINITY, NAN, Number, polynomial, vector_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The binary digits of 2 / pi, with the point after the first word.
_TWO_OVER_PI: Final = (0, 0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041, 0)
_LOG_PI: Final = 1.1447298858494002
_HALF_LOG_TWO_PI: Final = 0.9189385332046728


def _rotated(angle: Number, quarters: Number) -> Number:
    """The sine and cosine of a small angle plus some quarter turns."""
    square = -angle * angle
    sine = angle + angle * square * polynomial(square, SERIES[3:10:2])
    cosine = polynomial(square, SERIES[0:11:2])
    is_odd = (quarters & 1).equals(1)
    first = is_odd.pick(cosine, sine).bits() ^ (quarters & 2) << 30
    second = is_odd.pick(sine, cosine).bits() ^ (quarters + 1 & 2) << 30
    return vector_of([first.as_float(), second.as_float()])


def _from_radians(x: Number) -> Number:
    """Payne and Hanek's reduction: only 96 digits of 2 / pi bear on the quadrant and the rest."""
    start = exponent_field(x).max(120).with_sign(False) - 120
    is_at = [(start >> 5).equals(index) for index in range(1, 5)]
    words: list[Number] = []
    for offset in range(4):
        word = start.like(_TWO_OVER_PI[offset])
        for index, is_here in enumerate(is_at, 1):
            word = is_here.pick(_TWO_OVER_PI[offset + index], word)
        words.append(word)
    shift = start & 31
    digits = [(words[at] << shift | words[at + 1] >> 1 >> (shift ^ 31)) for at in range(3)]
    significand = (x.bits() & 0x7FFFFF | 0x800000).resize(64)
    high, middle, low = [significand * digit.resize(64) for digit in digits]
    turns = (high << 32) + middle + (low >> 32)
    rest = (turns << 2).with_sign().to_float() * (PI * 2.0**-65)
    quarters = ((turns >> 32).resize(32) + (1 << 29)) >> 30
    is_small = x.abs() < PI / 4
    angle = is_small.pick(x, is_finite(x).pick(is_negative(x).pick(-rest, rest), NAN))
    return _rotated(angle, is_small.pick(0, is_negative(x).pick(-quarters, quarters)))


def _from_half_turns(x: Number) -> Number:
    limited = x.max(-(2.0**24)).min(2.0**24)
    quarters = rint(limited * 2)
    angle = is_finite(x).pick((limited - quarters * 0.5).min(1) * PI, NAN)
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
    angle = tangent + tangent * square * polynomial(square, [1 / n for n in range(3, 23, 2)])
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


def lgamma(x: Number) -> Number:
    """Stirling's series, on an argument that is first raised to at least four."""
    size = x.abs()
    is_raised = size < 4
    factors = is_raised.pick(size * (size + 1) * (size + 2) * (size + 3), 1)
    raised = is_raised.pick(size + 4, size)
    share = reciprocal(raised)
    series = share * polynomial(share * share, [1 / 12, -1 / 360, 1 / 1260])
    stirling = (raised - 0.5) * (_log(raised) - 1) + (_HALF_LOG_TWO_PI - 0.5) + series
    positive = stirling - _log(factors)
    sine = sinpi(size).abs()
    reflected = is_zero(sine).pick(INFINITY, -(_log(size) + _log(sine) + positive) + _LOG_PI)
    result = (size.equals(1) | size.equals(2)).pick(0, positive)
    return is_infinite(x).pick(INFINITY, is_negative(x).pick(reflected, result))


def _is_gamma_negative(x: Number) -> Number:
    return is_negative(x) & (is_zero(x) | floor(x * 0.5).differs(floor(x) * 0.5))


def gamma_sign(x: Number) -> Number:
    return (is_zero(x) | ((x < 0) & floor(x).equals(x))).pick(0, _is_gamma_negative(x).pick(-1, 1))


def tgamma(x: Number) -> Number:
    size = exp(x.build.call("lgamma", lgamma, [x]))
    is_undefined = is_nan(x) | ((x < 0) & floor(x).equals(x))
    return is_undefined.pick(NAN, _is_gamma_negative(x).pick(-size, size))
