"""Offsets in bytes, kept as a product and a sum so that an index needs no division."""

from __future__ import annotations

from math import gcd

from spirula.grammar import op
from spirula.ir.addresses import CHAINS
from spirula.ir.builder import Builder
from spirula.ir.module import Function
from spirula.ir.types import Types
from spirula.ir.values import Inst
from spirula.passes.common.chains import Step, is_address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The largest element that storage has.
MAX_UNIT: Final = 16


class Offset:
    """`index * scale + constant`, modulo 2**32. With no index, the scale is 0."""

    def __init__(self, index: Inst | None, scale: int, constant: int) -> None:
        self.index = index
        self.scale = scale
        self.constant = constant

    @property
    def unit(self) -> int:
        """The largest power of two, up to `MAX_UNIT`, that is known to divide it."""
        return gcd(gcd(self.scale, self.constant), MAX_UNIT)

    def moved(self, build: Builder, step: Step) -> Offset:
        index, scale = self.index, self.scale
        for term, factor in step.terms:
            count = build.resize(term, build.types.u32, signed=term.type.width < 32)
            common = gcd(scale, factor)
            count = build.binary_by(op.IMul, count, factor // common)
            if index is not None:
                count = build.binary(op.IAdd, _times(build, index, scale // common), count)
            index, scale = count, common
        return Offset(index, scale, self.constant + step.constant)

    def counted_in(self, build: Builder, unit: int) -> Inst:
        """Divided by a power of two, and rounded down."""
        if self.index is None:
            return build.u32(self.constant // unit)
        if self.scale % unit:
            shift = unit.bit_length() - 1
            return build.binary_by(op.ShiftRightLogical, self.counted_in(build, 1), shift)
        return plus(build, _times(build, self.index, self.scale // unit), self.constant // unit)


def _times(build: Builder, index: Inst, factor: int) -> Inst:
    return build.binary_by(op.IMul, index, factor)


def plus(build: Builder, value: Inst, constant: int) -> Inst:
    return build.binary_by(op.ISub if constant < 0 else op.IAdd, value, abs(constant))


class Alignments:
    """Of the pointers that a function computes.

    Real kernels read a word out of records of 22 bytes, which C forbids and GPUs do as meant. So
    an access is not believed to be more aligned than the records that lead to it.
    """

    def __init__(self, types: Types, function: Function) -> None:
        # For each pointer, a power of two that divides its offset.
        self.units: dict[Inst, int] = {}
        # The most that an access through it can promise, where that is less than a word.
        self.believed: dict[Inst, int] = {}
        self._users: dict[Inst, list[Inst]] = {}
        for inst in function.instructions():
            if not is_address(inst.type):
                continue
            unit = 1 if inst.op == op.ConvertUToPtr else MAX_UNIT
            if inst.op in CHAINS:
                step = Step(types, inst)
                unit = gcd(unit, step.constant, *[scale for _, scale in step.terms])
                if step.record_alignment < 4:
                    self.believed[inst] = step.record_alignment
            self.units[inst] = unit
            for arg in inst.args:
                self._users.setdefault(arg, []).append(inst)
        self._spread_least(self.units)
        self._spread_least(self.believed)

    def _spread_least(self, bounds: dict[Inst, int]) -> None:
        pending = list(bounds)
        while pending:
            pointer = pending.pop()
            for user in self._users.get(pointer, []):
                if bounds.get(user, MAX_UNIT) > bounds[pointer]:
                    bounds[user] = bounds[pointer]
                    pending.append(user)
