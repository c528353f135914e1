"""OpenCL's geometric functions, and its choices of lanes and bits."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.passes.common.formulas import FRACTION_BITS, INFINITY, NAN, Number, vector_of
from spirula.passes.math.floats import copysign, is_infinite, is_nan, sqrt
from spirula.passes.math.significands import bias, magnitude_bits


def dot(x: Number, y: Number) -> Number:
    if 1 < x.type.lanes <= 4:
        return x.sibling(x.build.emit(op.Dot, x.type.scalar, [x.inst, y.inst]))
    return sum_of_products(x, y)


def sum_of_products(x: Number, y: Number) -> Number:
    total, *products = (x * y).lanes()
    for product in products:
        total = total + product
    return total


def scale(x: Number, factor: Number) -> Number:
    return x * factor.spread(x)


def cross(x: Number, y: Number) -> Number:
    return x.build.call_whole("cross", _cross, [x, y])


def _cross(x: Number, y: Number) -> Number:
    left, right = x.lanes(), y.lanes()
    lanes = [left[i] * right[j] - left[j] * right[i] for i, j in ((1, 2), (2, 0), (0, 1))]
    return vector_of([*lanes, left[0].like(0)][: len(left)])


def _scaled(x: Number) -> tuple[Number, Number]:
    """The vector over a power of two, such that its squares stay in range, and that power."""
    unit = 1 << FRACTION_BITS[x.width]
    largest, *others = magnitude_bits(x).lanes()
    for other in others:
        largest = largest.max(other)
    power = (largest & -unit).max(unit).min((2 * bias(x) - 1) * unit)
    inverse = (power.like(2 * bias(x) * unit) - power).as_float()
    return scale(x, inverse), power.as_float()


def length(x: Number) -> Number:
    return x.abs() if x.type.lanes == 1 else x.build.call_whole("length", _length, [x])


def _length(x: Number) -> Number:
    scaled, power = _scaled(x)
    return fast_length(scaled) * power


def hypot(x: Number, y: Number) -> Number:
    return (is_infinite(x) | is_infinite(y)).pick(INFINITY, _length(vector_of([x, y])))


def distance(x: Number, y: Number) -> Number:
    return length(x - y)


def normalize(x: Number) -> Number:
    return x.build.call_whole("normalize", _normalize, [x])


def _normalize(x: Number) -> Number:
    infinite = is_infinite(x)
    direction = _any(infinite).pick(infinite.pick(copysign(x.like(1), x), 0), x)
    return _any(is_nan(x)).pick(NAN, fast_normalize(_scaled(direction)[0]))


def _any(truths: Number) -> Number:
    if truths.type.lanes == 1:
        return truths
    return truths.sibling(truths.build.emit(op.Any, truths.type.scalar, [truths.inst]))


def fast_length(x: Number) -> Number:
    return sqrt(dot(x, x))


def fast_distance(x: Number, y: Number) -> Number:
    return fast_length(x - y)


def fast_normalize(x: Number) -> Number:
    square = dot(x, x)
    return scale(x, square.equals(0).pick(1, square.apply(glsl_std.InverseSqrt)))


def select(if_false: Number, if_true: Number, chooser: Number) -> Number:
    """A scalar chooses by being zero or not, and a lane by its top bit."""
    is_set = chooser.differs(0) if chooser.type.lanes == 1 else chooser.with_sign() < 0
    return is_set.pick(if_true, if_false)


def bitselect(if_clear: Number, if_set: Number, mask: Number) -> Number:
    bits = if_clear.bits() ^ (if_clear.bits() ^ if_set.bits()) & mask.bits()
    return bits.as_float() if mask.is_float else bits


def _lane_at(x: Number, index: Number) -> Number:
    index = index.resize(32) & x.type.lanes - 1
    known = index.known
    if known is not None:
        return x.lane(known)
    return x.sibling(x.build.emit(op.VectorExtractDynamic, x.type.scalar, [x.inst, index.inst]))


def shuffle(x: Number, mask: Number) -> Number:
    return vector_of([_lane_at(x, index) for index in mask.lanes()])


def shuffle2(x: Number, y: Number, mask: Number) -> Number:
    lanes = [
        (index & x.type.lanes).equals(0).pick(_lane_at(x, index), _lane_at(y, index))
        for index in mask.lanes()
    ]
    return vector_of(lanes)
