"""`fma` with its one rounding, which neither Vulkan nor WGSL promises."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Decoration, FPRoundingMode
from spirula.passes.common.formulas import FRACTION_BITS, Number
from spirula.passes.math.floats import is_finite, is_negative
from spirula.passes.math.significands import (
    magnitude_bits,
    normalized,
    one_if,
    rounded,
    wide_product,
)
from spirula.passes.numbers.half_bits import float_to_half, half_to_float

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The exponent of a zero: far below that of any product.
_LEAST_EXPONENT: Final = -(1 << 16)


def fma(x: Number, y: Number, z: Number) -> Number:
    """The device's own if that proves to be fused, and else by integers."""
    if x.width == 16:
        return _through_floats(x.resize(32), y.resize(32), z.resize(32))
    native, step = _precise(glsl_std.Fma, [x, y, z]), 2.0 ** -FRACTION_BITS[x.width]
    # The product is 1 - step**2, which rounds to 1.
    probe = _precise(glsl_std.Fma, [x.like(1 + step), x.like(1 - step), x.like(-1)])
    x.build.return_if(probe < 0, native)
    are_finite = is_finite(x) & is_finite(y)
    has_zero = magnitude_bits(x).equals(0) | magnitude_bits(y).equals(0)
    x.build.return_if(~are_finite | has_zero, native)
    return is_finite(z).pick(fma_by_integers(x, y, z).as_float(), z)


def _precise(opcode: int, operands: list[Number]) -> Number:
    result = operands[0].apply(opcode, operands[1:])
    result.inst.decorate(Decoration.NoContraction)
    return result


def _through_floats(x: Number, y: Number, z: Number) -> Number:
    """A product of halves is exact, and a sum that is rounded to odd can be rounded again."""
    product = _precise(op.FMul, [x, y])
    total = _precise(op.FAdd, [product, z])
    part = _precise(op.FSub, [total, product])
    lost = _precise(op.FSub, [product, _precise(op.FSub, [total, part])])
    lost = _precise(op.FAdd, [lost, _precise(op.FSub, [z, part])])
    bits = total.bits()
    is_inexact = is_finite(total) & magnitude_bits(lost).differs(0)
    toward_zero = (is_negative(lost) ^ is_negative(total)).pick(bits - 1, bits)
    odd = is_inexact.pick(toward_zero | 1, bits).as_float()
    return half_to_float(float_to_half(odd, FPRoundingMode.RTE)).resize(16)


class _Wide:
    """An unsigned integer of two limbs."""

    def __init__(self, high: Number, low: Number) -> None:
        self.high = high
        self.low = low

    def plus(self, other: _Wide) -> _Wide:
        low = self.low + other.low
        return _Wide(self.high + other.high + one_if(low < self.low, low), low)

    def negated(self) -> _Wide:
        return _Wide(~self.high + one_if(self.low.equals(0), self.low), -self.low)

    def unless(self, condition: Number, other: _Wide) -> _Wide:
        return _Wide(condition.pick(other.high, self.high), condition.pick(other.low, self.low))

    def bit_length(self) -> Number:
        high, low = self.high, self.low
        return high.equals(0).pick(low.bit_length(), high.bit_length() + high.width).with_sign()

    def shifted_left(self, count: Number) -> _Wide:
        width = self.low.width
        by = count.with_sign(False) & width - 1
        spilled = self.low >> 1 >> (by ^ width - 1)
        near = _Wide(self.high << by | spilled, self.low << by)
        return near.unless(count >= width, _Wide(near.low, self.low.like(0)))

    def shifted_right(self, count: Number) -> _Wide:
        """The lowest bit is set if any was lost, which is all that rounding asks of them."""
        width = self.low.width
        count = count.min(2 * width - 1)
        by = count.with_sign(False) & width - 1
        spilled, lost = [limb << 1 << (by ^ width - 1) for limb in (self.high, self.low)]
        near = _Wide(self.high >> by, self.low >> by | spilled | lost.min(1))
        far = _Wide(self.low.like(0), near.high | (spilled | self.low).min(1))
        return near.unless(count >= width, far)


def fma_by_integers(x: Number, y: Number, z: Number) -> Number:
    """The bits of the result. All are finite, and the product is not zero."""
    width = x.width
    left, left_exponent = normalized(x, width - 2)
    right, right_exponent = normalized(y, width - 2)
    addend, addend_exponent = normalized(z, width - 2)
    # In both, bit 2 * width - 4 stands for two to the exponent.
    product, product_exponent = _Wide(*wide_product(left, right)), left_exponent + right_exponent
    other = _Wide(addend >> 2, addend.like(0))
    other_exponent = addend.equals(0).pick(_LEAST_EXPONENT, addend_exponent)
    exponent = product_exponent.max(other_exponent)
    product = product.shifted_right(exponent - product_exponent)
    other = other.shifted_right(exponent - other_exponent)
    is_below = is_negative(x) ^ is_negative(y)
    total = product.plus(other.unless(is_below ^ is_negative(z), other.negated()))
    has_turned = total.high.with_sign() < 0
    total = total.unless(has_turned, total.negated())
    length = total.bit_length()
    total = total.shifted_left(length.like(2 * width) - length)
    bits = rounded(total.high | total.low.min(1), exponent + length + (3 - 2 * width))
    signed = (is_below ^ has_turned).pick(bits | 1 << width - 1, bits)
    return length.equals(0).pick(0, signed)
