"""Offsets in bytes, kept as a product and a sum so that an index needs no division."""

from __future__ import annotations

from math import gcd

from spirula.analysis.trailing_zeros import TrailingZeros
from spirula.grammar import op
from spirula.ir.addresses import CHAINS
from spirula.ir.builder import Builder
from spirula.ir.types import Types
from spirula.ir.values import Inst
from spirula.passes.common.chains import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The largest element that storage has.
MAX_UNIT: Final = 16


def unit_of(bits: int) -> int:
    """The largest power of two, up to `MAX_UNIT`, that divides it. Several may be or-ed."""
    bits |= MAX_UNIT
    return bits & -bits


class Arithmetic:
    """Computes each index once in a block, or once in a function if its first block does."""

    def __init__(self, build: Builder) -> None:
        self.build = build
        # By their operands. The `mark` of each is the number of its block.
        self._made: dict[Inst, dict[Inst, Inst]] = {}
        self._block: i64 = -1

    def enter_block(self) -> None:
        self._block += 1

    def word(self, index: Inst) -> Inst:
        """An index of any width, in 32 bits."""
        u32 = self.build.types.u32
        if index.type is u32:
            return index
        is_signed = index.type.width < 32
        found = self._find(op.SConvert if is_signed else op.UConvert, index, index)
        return found or self._keep(self.build.resize(index, u32, is_signed), index, index)

    def binary(self, opcode: i64, left: Inst, right: Inst) -> Inst:
        found = self._find(opcode, left, right)
        return found or self._keep(self.build.binary(opcode, left, right), left, right)

    def binary_by(self, opcode: i64, left: Inst, right: int) -> Inst:
        return self.binary(opcode, left, self.build.u32(right))

    def times(self, value: Inst, factor: int) -> Inst:
        return value if factor == 1 else self.binary_by(op.IMul, value, factor)

    def plus(self, value: Inst, constant: int) -> Inst:
        if constant < 0:
            return self.binary_by(op.ISub, value, -constant)
        return self.binary_by(op.IAdd, value, constant) if constant else value

    def _find(self, opcode: i64, left: Inst, right: Inst) -> Inst | None:
        made = self._made.get(left)
        found = None if made is None else made.get(right)
        if found is None or found.op != opcode:
            return None
        return found if found.mark == 0 or found.mark == self._block else None

    def _keep(self, result: Inst, left: Inst, right: Inst) -> Inst:
        if result is not left and result is not right and result.op != op.Constant:
            result.mark = self._block
            self._made.setdefault(left, {})[right] = result
        return result


class Offset:
    """`index * scale + constant`, modulo 2**32. With no index, the scale is 0.

    `divisor` is a power of two that divides the product, for which the index may be the reason.
    """

    def __init__(self, index: Inst | None, scale: int, constant: int, divisor: int) -> None:
        self.index = index
        self.scale = scale
        self.constant = constant
        self.divisor = divisor

    @property
    def unit(self) -> int:
        """The largest power of two in which it can be counted with no division."""
        return unit_of(self.scale | self.constant)

    @property
    def alignment(self) -> int:
        """The largest that is known to divide it."""
        return unit_of(self.divisor | self.constant)

    @property
    def byte_in_word(self) -> int:
        """-1 if that is not known."""
        return self.constant & 3 if self.divisor >= 4 else -1

    def plus(self, constant: int) -> Offset:
        return Offset(self.index, self.scale, self.constant + constant, self.divisor)

    def moved(self, compute: Arithmetic, step: Step) -> Offset:
        index, scale = self.index, self.scale
        for term, factor in step.terms:
            count = compute.word(term)
            if index is None:
                index, scale = count, factor
                continue
            common = gcd(scale, factor)
            count = compute.times(count, factor // common)
            index = compute.binary(op.IAdd, compute.times(index, scale // common), count)
            scale = common
        divisor = unit_of(self.divisor | step.divisor)
        return Offset(index, scale, self.constant + step.constant, divisor)

    def counted_in(self, compute: Arithmetic, unit: int, more: int = 0) -> Inst:
        """With `more` bytes, divided by a power of two, and rounded down."""
        constant = self.constant + more
        if self.index is None:
            return compute.build.u32(constant // unit)
        exact = min(unit, unit_of(self.scale))
        count = compute.plus(compute.times(self.index, self.scale // exact), constant // exact)
        if exact == unit:
            return count
        return compute.binary_by(op.ShiftRightLogical, count, (unit // exact).bit_length() - 1)


START: Final = Offset(None, 0, 0, MAX_UNIT)


class Alignments:
    """What holds for each of a function's pointers, whichever way its phis and selects choose.

    Real kernels read a word out of records of 22 bytes, which C forbids and GPUs do as meant. So
    an access is not believed to be more aligned than the records that lead to it.
    """

    def __init__(self, types: Types, pointers: list[Inst], zeros: TrailingZeros) -> None:
        # The `unit` and the `alignment` of its offset.
        self.units: dict[Inst, int] = {}
        self.divisors: dict[Inst, int] = {}
        # The most that an access through it can promise, where that is less than a word.
        self.believed: dict[Inst, int] = {}
        self._users: dict[Inst, list[Inst]] = {}
        for inst in pointers:
            unit = divisor = 1 if inst.op == op.ConvertUToPtr else MAX_UNIT
            if inst.op in CHAINS:
                step = Step(types, inst, zeros)
                unit = unit_of(gcd(step.constant, *[scale for _, scale in step.terms]))
                divisor = unit_of(step.constant | step.divisor)
                if step.record_alignment < 4:
                    self.believed[inst] = step.record_alignment
            self.units[inst], self.divisors[inst] = unit, divisor
            for arg in inst.args:
                self._users.setdefault(arg, []).append(inst)
        for bounds in (self.units, self.divisors, self.believed):
            self._spread_least(bounds)

    def _spread_least(self, bounds: dict[Inst, int]) -> None:
        pending = list(bounds)
        while pending:
            pointer = pending.pop()
            for user in self._users.get(pointer, []):
                if bounds.get(user, MAX_UNIT) > bounds[pointer]:
                    bounds[user] = bounds[pointer]
                    pending.append(user)
