"""OpenCL's integer functions, at any width. Each operand says whether it is signed."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.passes.common.formulas import Number


def minimum(x: Number, y: Number) -> Number:
    return x.min(y)


def maximum(x: Number, y: Number) -> Number:
    return x.max(y)


def clamp(x: Number, low: Number, high: Number) -> Number:
    return x.max(low).min(high)


def multiply(x: Number, y: Number) -> Number:
    return x * y


def mad(x: Number, y: Number, z: Number) -> Number:
    return x * y + z


def remainder(x: Number, y: Number) -> Number:
    return x % y


def modulo(x: Number, y: Number) -> Number:
    """With the sign of the divisor."""
    rest = x % y
    return (rest.differs(0) & ((rest ^ y) < 0)).pick(rest + y, rest)


def abs_diff(x: Number, y: Number) -> Number:
    return x.max(y) - x.min(y)


def hadd(x: Number, y: Number) -> Number:
    return (x & y) + ((x ^ y) >> 1)


def rhadd(x: Number, y: Number) -> Number:
    return (x | y) - ((x ^ y) >> 1)


def _limit(x: Number) -> Number:
    """The signed extreme that has the sign of `x`."""
    return (x >> x.width - 1) ^ (1 << x.width - 1) - 1


def add_sat(x: Number, y: Number) -> Number:
    if not x.signed:
        return x + y.min(~x)
    total = x + y
    return (((total ^ x) & (total ^ y)) < 0).pick(_limit(x), total)


def sub_sat(x: Number, y: Number) -> Number:
    if not x.signed:
        return x - y.min(x)
    difference = x - y
    return (((x ^ y) & (difference ^ x)) < 0).pick(_limit(x), difference)


def mul_hi(x: Number, y: Number) -> Number:
    width = x.width
    if width < 64:
        return (x.resize(2 * width) * y.resize(2 * width) >> width).resize(width)
    mask = 0xFFFFFFFF
    left, right = x.with_sign(False), y.with_sign(False)
    first = (left >> 32) * (right & mask) + ((left & mask) * (right & mask) >> 32)
    second = (left & mask) * (right >> 32) + (first & mask)
    high = (left >> 32) * (right >> 32) + (first >> 32) + (second >> 32)
    # A negative factor was read as 2**64 too large, which added the other to the upper half.
    return high.with_sign() - (x >> 63 & y) - (y >> 63 & x) if x.signed else high


def extended(opcode: int, x: Number, y: Number) -> list[Number]:
    """Both results of `op.IAddCarry`, `op.ISubBorrow`, or a product of twice the width."""
    if opcode == op.IAddCarry:
        return [x + y, (x > ~y).pick(x.like(1), 0)]
    if opcode == op.ISubBorrow:
        return [x - y, (x < y).pick(x.like(1), 0)]
    return [x * y, mul_hi(x, y)]


def mad_hi(x: Number, y: Number, z: Number) -> Number:
    return mul_hi(x, y) + z


def mad_sat(x: Number, y: Number, z: Number) -> Number:
    low = x * y + z
    high = mul_hi(x, y) + (low.with_sign(False) < z).pick(x.like(1), 0)
    if not x.signed:
        return high.equals(0).pick(low, -1)
    high = high + (z >> x.width - 1)
    return high.equals(low >> x.width - 1).pick(low, _limit(high))


def upsample(high: Number, low: Number) -> Number:
    width = high.width
    return high.resize(2 * width) << width | low.with_sign(False).resize(2 * width)


def rotate(x: Number, amount: Number) -> Number:
    return x << (amount & x.width - 1) | x >> (-amount & x.width - 1)


# Shaders count and reverse bits only in 32-bit integers.


def leading_zeros(x: Number) -> Number:
    length = x.bit_length()
    return (length.like(x.width) - length).resize(x.width)


def trailing_zeros(x: Number) -> Number:
    if x.width < 64:
        return x.resize(32).apply(glsl_std.FindILsb).min(x.width).resize(x.width)
    low = x.resize(32)
    beyond = trailing_zeros((x >> 32).resize(32)) + 32
    return low.equals(0).pick(beyond, trailing_zeros(low)).resize(64)


def count_ones(x: Number) -> Number:
    count = x.resize(32).apply(op.BitCount)
    if x.width == 64:
        count = count + (x >> 32).resize(32).apply(op.BitCount)
    return count.resize(x.width)


def reverse_bits(x: Number) -> Number:
    low = x.resize(32).apply(op.BitReverse)
    if x.width == 64:
        return upsample(low, (x >> 32).resize(32).apply(op.BitReverse))
    return (low >> 32 - x.width).resize(x.width)
