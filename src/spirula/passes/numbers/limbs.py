"""Arithmetic on wide integers, given as lists of 64-bit limbs with the lowest first."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type


class Limbs:
    def __init__(self, build: Builder) -> None:
        self.build = build
        self.u64 = build.types.u64
        self.zero = build.constants.zero(build.types.u64)

    def constant(self, bits: int, count: int) -> list[Inst]:
        return [self.build.like(self.zero, bits >> 64 * at) for at in range(count)]

    def extended(self, value: list[Inst], count: int, signed: bool) -> list[Inst]:
        if count <= len(value):
            return value[:count]
        return value + [self._fill(value, signed)] * (count - len(value))

    def each(self, opcode: int, left: list[Inst], right: list[Inst]) -> list[Inst]:
        return [self.build.binary(opcode, left[at], right[at]) for at in range(len(left))]

    def select(self, condition: Inst, left: list[Inst], right: list[Inst]) -> list[Inst]:
        return [self.build.select(condition, left[at], right[at]) for at in range(len(left))]

    def add(self, left: list[Inst], right: list[Inst], opcode: int = op.IAdd) -> list[Inst]:
        """The sum, or with `op.ISub` the difference."""
        result = []
        carry = self.zero
        for at in range(len(left)):
            is_top = at == len(left) - 1
            partial, first = self._with_carry(opcode, left[at], right[at], is_top)
            limb, second = self._with_carry(opcode, partial, carry, is_top)
            carry = self.build.binary(op.BitwiseOr, first, second)
            result.append(limb)
        return result

    def negate_if(self, condition: Inst, value: list[Inst]) -> list[Inst]:
        return self.select(condition, self.add([self.zero] * len(value), value, op.ISub), value)

    def multiply(self, left: list[Inst], right: list[Inst]) -> list[Inst]:
        count = len(left)
        total = [self.zero] * count
        for at, factor in enumerate(right):
            lows = [self._product(op.IMul, limb, factor) for limb in left[: count - at]]
            highs = [self._product(opencl_std.u_mul_hi, x, factor) for x in left[: count - at - 1]]
            total = self.add(total, [self.zero] * at + lows)
            total = self.add(total, [self.zero] * (at + 1) + highs)
        return total

    def shift(self, opcode: int, value: list[Inst], amount: Inst) -> list[Inst]:
        """Shift by whole limbs, one bit of the amount at a time, and then within them."""
        build = self.build
        to_left = opcode == op.ShiftLeftLogical
        fill = self._fill(value, opcode == op.ShiftRightArithmetic)
        # Each limb takes its new bits from the one after it.
        limbs = value[::-1] if to_left else value
        known = known_bits(amount)
        step = 1
        while step < len(limbs):
            moved = limbs[step:] + [fill] * step
            if known is None:
                bit = build.binary_by(op.BitwiseAnd, amount, 64 * step)
                limbs = self.select(build.compare(op.INotEqual, bit, self.zero), moved, limbs)
            elif known & 64 * step:
                limbs = moved
            step *= 2
        bits = build.binary_by(op.BitwiseAnd, amount, 63)
        if known is None or known % 64:
            following = [*limbs[1:], fill]
            limbs = [self._funnel(to_left, x, following[at], bits) for at, x in enumerate(limbs)]
        return limbs[::-1] if to_left else limbs

    def is_negative(self, value: list[Inst]) -> Inst:
        return self.build.compare(op.SLessThan, value[-1], self.zero)

    def equal(self, opcode: int, left: list[Inst], right: list[Inst]) -> Inst:
        """`op.IEqual` or `op.INotEqual`."""
        differences = self._fold(op.BitwiseOr, self.each(op.BitwiseXor, left, right))
        return self.build.compare(opcode, differences, self.zero)

    def less(self, left: list[Inst], right: list[Inst], signed: bool) -> Inst:
        build = self.build
        result = build.compare(op.ULessThan, left[0], right[0])
        for at in range(1, len(left)):
            order = op.SLessThan if signed and at == len(left) - 1 else op.ULessThan
            same = build.compare(op.IEqual, left[at], right[at])
            result = build.select(same, result, build.compare(order, left[at], right[at]))
        return result

    def count_ones(self, value: list[Inst]) -> Inst:
        return self._fold(op.IAdd, [self.build.unary(opencl_std.popcount, limb) for limb in value])

    def count_zeros(self, opcode: int, value: list[Inst]) -> Inst:
        """`opencl_std.clz` or `opencl_std.ctz`."""
        build = self.build
        farthest, *nearer = value if opcode == opencl_std.clz else value[::-1]
        count = build.unary(opcode, farthest)
        for limb in nearer:
            is_empty = build.compare(op.IEqual, limb, self.zero)
            beyond = build.binary_by(op.IAdd, count, 64)
            count = build.select(is_empty, beyond, build.unary(opcode, limb))
        return count

    def to_float(self, value: list[Inst], type: Type) -> Inst:
        """Round once: convert the top 64 bits, with a sticky bit for all that lie below."""
        build = self.build
        zeros = self.count_zeros(opencl_std.clz, value)
        *rest, top = self.shift(op.ShiftLeftLogical, value, zeros)
        sticky = self._bit(self.equal(op.INotEqual, rest, [self.zero] * len(rest)))
        rounded = build.emit(op.ConvertUToF, type, [build.binary(op.BitwiseOr, top, sticky)])
        exponent = build.binary(op.ISub, build.like(zeros, 64 * len(rest)), zeros)
        return build.binary(opencl_std.ldexp, rounded, build.resize(exponent, build.types.u32))

    def from_float(self, magnitude: Inst, count: int) -> list[Inst]:
        """Take off one limb at a time from the top; every step is exact."""
        build = self.build
        limbs = []
        for at in range(count - 1, 0, -1):
            scaled = build.binary(opencl_std.ldexp, magnitude, build.u32(-64 * at))
            whole = build.unary(opencl_std.trunc, scaled)
            limbs.append(build.emit(op.ConvertFToU, self.u64, [whole]))
            taken = build.binary(opencl_std.ldexp, whole, build.u32(64 * at))
            magnitude = build.binary(op.FSub, magnitude, taken)
        return [build.emit(op.ConvertFToU, self.u64, [magnitude]), *reversed(limbs)]

    def _fill(self, value: list[Inst], signed: bool) -> Inst:
        return self.build.binary_by(op.ShiftRightArithmetic, value[-1], 63) if signed else self.zero

    def _bit(self, condition: Inst) -> Inst:
        return self.build.select(condition, self.build.like(self.zero, 1), self.zero)

    def _fold(self, opcode: int, values: list[Inst]) -> Inst:
        result = values[0]
        for value in values[1:]:
            result = self.build.binary(opcode, result, value)
        return result

    def _with_carry(self, opcode: int, left: Inst, right: Inst, is_top: bool) -> tuple[Inst, Inst]:
        # OpIAddCarry is valid, but common drivers do not build it.
        result = self.build.binary(opcode, left, right)
        if is_top or right is self.zero or (left is self.zero and opcode == op.IAdd):
            return result, self.zero
        smaller = result if opcode == op.IAdd else left
        return result, self._bit(self.build.compare(op.ULessThan, smaller, right))

    def _product(self, opcode: int, left: Inst, right: Inst) -> Inst:
        if left is self.zero or right is self.zero:
            return self.zero
        return self.build.binary(opcode, left, right)

    def _funnel(self, to_left: bool, limb: Inst, following: Inst, bits: Inst) -> Inst:
        build = self.build
        forth = op.ShiftLeftLogical if to_left else op.ShiftRightLogical
        back = op.ShiftRightLogical if to_left else op.ShiftLeftLogical
        kept = build.binary(forth, limb, bits)
        if following is self.zero:
            return kept
        # In two steps, since a shift by 64 is undefined.
        remainder = build.binary_by(op.BitwiseXor, bits, 63)
        gained = build.binary(back, build.binary_by(back, following, 1), remainder)
        return build.binary(op.BitwiseOr, kept, gained)
