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


def find_units(types: Types, function: Function) -> dict[Inst, int]:
    """For each pointer that is computed, a power of two that divides its offset."""
    units: dict[Inst, int] = {}
    users: dict[Inst, list[Inst]] = {}
    for inst in function.instructions():
        if not is_address(inst.type):
            continue
        unit = 1 if inst.op == op.ConvertUToPtr else MAX_UNIT
        if inst.op in CHAINS:
            step = Step(types, inst)
            unit = gcd(unit, step.constant, *[scale for _, scale in step.terms])
        units[inst] = unit
        for arg in inst.args:
            users.setdefault(arg, []).append(inst)
    pending = list(units)
    while pending:
        pointer = pending.pop()
        for user in users.get(pointer, []):
            if units[user] > units[pointer]:
                units[user] = units[pointer]
                pending.append(user)
    return units
