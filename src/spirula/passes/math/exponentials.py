"""Exponentials, logarithms, powers and what is made of them, on scalars.

A shader's own are far less exact than OpenCL's, and undefined at the edges, so these are series on
a reduced argument. Where a sum must be taken in the order written, a `min` that never changes its
operand stands between the steps: a driver may regroup sums, but not across that.
"""

from __future__ import annotations

from math import factorial

from spirula.grammar import glsl_std
from spirula.passes.common.formulas import FRACTION_BITS, INFINITY, NAN, Number, polynomial
from spirula.passes.math.floats import (
    PI,
    are_unordered,
    copysign,
    is_finite,
    is_infinite,
    is_nan,
    is_negative,
    is_regular,
    is_zero,
    ldexp,
    parts,
    reciprocal,
    rint,
    sqrt,
    trunc,
)
from spirula.passes.math.significands import bias, implicit_bit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_LN_2: Final = 0.6931471805599453
_LN_10: Final = 2.302585092994046
# The logarithm of 2 in each base, to 40 places, and the natural logarithm of the base.
_BASE_E: Final = (6931471805599453094172321214581765680755, 1.0)
_BASE_2: Final = (10**40, _LN_2)
_BASE_10: Final = (3010299956639811952137388947244930267682, _LN_10)
# Beside the square of this, 1 is nothing.
_LARGE: Final = 2.0**28
# One over the factorials from 0 on.
SERIES: Final = [1 / factorial(n) for n in range(20)]
# Fits of erfc(x) exp(x^2) (x + 2) in powers of (x - 2) / (x + 2), up to where erfc underflows.
_ERFC_END: Final = {32: 10, 64: 28}
_ERFC: Final = {
    32: [
        1.02158272, -0.687160826, 0.279471037, -0.0364378067, -0.0214975764, 0.00644576912,
        0.0030259514, -0.000750240478, -0.000512475843, -2.70475058e-05,
    ],
    64: [
        1.021582705242023, -0.6871606844138096, 0.27947209255604355, -0.03644223150702475,
        -0.021510661888622218, 0.006479185074270172, 0.0030906120321563422, -0.0008372961929811179,
        -0.0006630730563799208, 3.4372815671302876e-05, 0.00014446630641637003,
        3.4140659238635905e-05, -2.1668680451233614e-05, -1.6093636252004936e-05,
        -1.2337107355816101e-06, 3.603054797280296e-06, 2.264656312966104e-06,
        -1.3179790411683475e-08, -9.389665594672962e-07, -1.9334420887070164e-07,
        2.477213970635304e-07, -1.7981782654451005e-08,
    ],
}  # fmt: skip


def terms(x: Number, for_float: int, for_double: int) -> int:
    """How far a series must go."""
    return for_float if x.width == 32 else for_double


def _scaled_exp(small: Number, doublings: Number) -> Number:
    series = polynomial(small, SERIES[: terms(small, 8, 14)])
    return small.build.call("ldexp", ldexp, [series, doublings])


def _upper_bits(x: Number, dropped: int = 12) -> Number:
    """All but the last bits, so that a product with as many is exact."""
    return (x.bits() & -1 << dropped).as_float()


def _exponential(x: Number, base: tuple[int, float], doublings: int = 0) -> Number:
    digits, log_of_base = base
    step, reach = digits / 10**40, 1.5 * bias(x)
    scale = 1 << FRACTION_BITS[x.width] - 11
    coarse = round(step * scale)
    fine_step = (digits * scale - coarse * 10**40) / (scale * 10**40)
    limited = x.max(-reach * step).min(reach * step)
    count = rint(limited * (1 / step))
    rest = (limited - count * (coarse / scale)).min(1) - count * fine_step
    return is_nan(x).pick(x, _scaled_exp(rest * log_of_base, count.to_integer() + doublings))


def exp(x: Number) -> Number:
    return _exponential(x, _BASE_E)


def exp2(x: Number) -> Number:
    return _exponential(x, _BASE_2)


def exp10(x: Number) -> Number:
    return _exponential(x, _BASE_10)


def expm1(x: Number) -> Number:
    near_zero = x + x * x * polynomial(x, SERIES[2 : terms(x, 12, 20)])
    return (x.abs() < 1).pick(near_zero, exp(x) - 1)


def native_exp10(x: Number) -> Number:
    return (x * (_LN_10 / _LN_2)).apply(glsl_std.Exp2)


def native_log10(x: Number) -> Number:
    return x.apply(glsl_std.Log2) * (_LN_2 / _LN_10)


def _log_near_one(excess: Number) -> Number:
    """The logarithm of 1 + `excess`, from the series of atanh."""
    ratio = excess / (excess + 2)
    square = ratio * ratio
    series = polynomial(square, [2 / n for n in range(3, terms(excess, 11, 23), 2)])
    return excess - ratio * (excess - square * series)


def _log_parts(x: Number) -> tuple[Number, Number]:
    """The power of two that is nearest to a positive float, and the logarithm of their ratio."""
    whole, field = parts(x)
    is_high = whole >= int(2**0.5 * implicit_bit(x))
    one = x.like(1).bits()
    ratio = whole - implicit_bit(x) + is_high.pick(one - implicit_bit(x), one)
    return field - bias(x) + is_high.pick(1, 0), _log_near_one(ratio.as_float() - 1)


def _logarithm(x: Number, log_of_base: float) -> Number:
    exponent, rest = _log_parts(x)
    result = exponent.to_float(x.width) * (_LN_2 / log_of_base) + rest * (1 / log_of_base)
    return is_zero(x).pick(-INFINITY, is_negative(x).pick(NAN, is_finite(x).pick(result, x)))


def log(x: Number) -> Number:
    return _logarithm(x, 1.0)


def log2(x: Number) -> Number:
    return _logarithm(x, _LN_2)


def log10(x: Number) -> Number:
    return _logarithm(x, _LN_10)


def log1p(x: Number) -> Number:
    return ((x > -0.29) & (x < 0.42)).pick(_log_near_one(x), log(x + 1))


def _power_of_magnitude(x: Number, y: Number) -> Number:
    exponent, rest = _log_parts(x.abs())
    limited = y.max(-(2.0**70)).min(2.0**70)
    upper = _upper_bits(limited)
    exact = upper * exponent.to_float(x.width)
    inexact = (limited - upper) * exponent.to_float(x.width) + limited * (rest * (1 / _LN_2))
    count = rint((exact + inexact).max(-1200).min(1200))
    fraction = ((exact - count).min(4096) + inexact).max(-1).min(1)
    result = _scaled_exp(fraction * _LN_2, count.to_integer())
    extreme = is_zero(x).equals(is_negative(y)).pick(x.like(INFINITY), 0)
    return are_unordered(x, y).pick(NAN, is_regular(x).pick(result, extreme))


def power(x: Number, y: Number) -> Number:
    size = _power_of_magnitude(x, y)
    is_whole = trunc(y).equals(y)
    is_odd = is_whole & trunc(y * 0.5).differs(y * 0.5)
    signed = (is_negative(x) & is_regular(x) & ~is_whole).pick(
        NAN, is_odd.pick(copysign(size, x), size)
    )
    return (is_zero(y) | x.equals(1)).pick(1, signed)


def pown(x: Number, n: Number) -> Number:
    size = _power_of_magnitude(x, n.with_sign().to_float(x.width))
    return n.equals(0).pick(1, (n & 1).equals(1).pick(copysign(size, x), size))


def powr(x: Number, y: Number) -> Number:
    is_open = (is_zero(y) & ~is_regular(x)) | (x.equals(1) & is_infinite(y))
    return (is_open | (x < 0)).pick(NAN, _power_of_magnitude(x, y))


def rootn(x: Number, n: Number) -> Number:
    n = n.with_sign()
    exponent, rest = _log_parts(x.abs())
    whole = exponent / n.equals(0).pick(1, n)
    left = (exponent - whole * n).to_float(x.width)
    fraction = (left + rest * (1 / _LN_2)) / n.to_float(x.width)
    count = rint(fraction)
    result = _scaled_exp((fraction - count) * _LN_2, whole + count.to_integer())
    size = is_regular(x).pick(result, is_zero(x).equals(n < 0).pick(x.like(INFINITY), 0))
    is_odd = (n & 1).equals(1)
    is_undefined = is_nan(x) | n.equals(0) | (~is_odd & (x < 0))
    return is_undefined.pick(NAN, is_odd.pick(copysign(size, x), size))


def cbrt(x: Number) -> Number:
    guess = rootn(x, x.sibling(x.build.u32(3)))
    return is_regular(x).pick(guess + (x / (guess * guess) - guess).min(guess.abs()) * (1 / 3), x)


def sinh(x: Number) -> Number:
    half = _exponential(x.abs(), _BASE_E, -1)
    near_zero = x + x * (x * x) * polynomial(x * x, SERIES[3 : terms(x, 12, 20) : 2])
    return (x.abs() < 1).pick(near_zero, copysign(half - x.like(0.25) / half, x))


def cosh(x: Number) -> Number:
    half = _exponential(x.abs(), _BASE_E, -1)
    return half + x.like(0.25) / half


def tanh(x: Number) -> Number:
    grown = expm1(x.abs().min(20) * 2)
    return is_nan(x).pick(x, copysign(grown / (grown + 2), x))


def _log_of_twice(x: Number, excess: Number) -> Number:
    """The logarithm of 1 + `excess`, which for a large x is twice x and may have overflowed."""
    is_large = x > _LARGE
    return log1p(is_large.pick(x - 1, excess)) + is_large.pick(x.like(_LN_2), 0)


def asinh(x: Number) -> Number:
    return copysign(_log_of_twice(x.abs(), x.abs() + x * x / (sqrt(x * x + 1) + 1)), x)


def acosh(x: Number) -> Number:
    excess = (x - 1).min(_LARGE)
    result = _log_of_twice(x, excess + sqrt(excess * (excess + 2)))
    return ((x < 1) | is_nan(x)).pick(NAN, result)


def atanh(x: Number) -> Number:
    size = x.abs()
    result = log1p(size * 2 / (-size + 1)) * 0.5
    return copysign((size < 1).pick(result, size.equals(1).pick(x.like(INFINITY), NAN)), x)


def _erf_near_zero(x: Number) -> Number:
    count = terms(x, 7, 13)
    series = [2 / PI**0.5 * (-1 if n % 2 else 1) * SERIES[n] / (2 * n + 1) for n in range(count)]
    return x * polynomial(x * x, series)


def _erfc_of_magnitude(x: Number) -> Number:
    size = x.abs().min(_ERFC_END[x.width])
    upper = _upper_bits(size, FRACTION_BITS[x.width] // 2 + 1)
    bell = exp(-upper * upper) * polynomial((upper - size) * (upper + size), SERIES[:5])
    share = reciprocal(size + 2)
    return is_nan(x).pick(x, bell * share * polynomial((size - 2) * share, _ERFC[x.width]))


def erf(x: Number) -> Number:
    return (x.abs() < 0.5).pick(_erf_near_zero(x), copysign(-_erfc_of_magnitude(x) + 1, x))


def erfc(x: Number) -> Number:
    tail = _erfc_of_magnitude(x)
    return (x.abs() < 0.5).pick(-_erf_near_zero(x) + 1, is_negative(x).pick(-tail + 2, tail))
