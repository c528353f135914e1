"""The table that makes and interns a module's constants, and ways to read them.

Constants stand in no list: a writer emits those that it meets. Specialization constants are not
interned, and stand in `Module.globals`.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_FLOAT_FORMATS: Final = {16: "<e", 32: "<f", 64: "<d"}
_FRACTION_BITS: Final = {16: 10, 32: 23, 64: 52}


class Constants:
    def __init__(self) -> None:
        self._interned: dict[tuple[object, ...], Inst] = {}

    def get(self, opcode: i64, type: Type, args: list[Inst], literals: tuple[int, ...]) -> Inst:
        """Any constant that is not a scalar number or truth value."""
        parts: list[object] = [opcode, type, literals]
        parts.extend(args)
        key = tuple(parts)
        found = self._interned.get(key)
        if found is None:
            found = self._interned[key] = Inst(opcode, type, args, literals)
        return found

    def number(self, type: Type, bits: int) -> Inst:
        """The bool, integer or float with these bits (wrapped to its width), in each lane."""
        if type.op == op.TypeVector:
            return self.composite(type, [self.number(type.element, bits)] * type.count)
        found = type.numbers.get(bits)
        if found is not None:
            return found
        width = type.width
        if bits < 0 or bits >> width:
            found = self.number(type, bits & ((1 << width) - 1))
        elif type.op == op.TypeBool:
            found = Inst(op.ConstantTrue if bits else op.ConstantFalse, type, [])
        else:
            found = Inst(op.Constant, type, [], (bits,))
        type.numbers[bits] = found
        return found

    def real(self, type: Type, value: float) -> Inst:
        """The float nearest to `value`, in each lane."""
        return self.number(type, float_bits(value, type.scalar.width))

    def composite(self, type: Type, parts: list[Inst]) -> Inst:
        return self.get(op.ConstantComposite, type, parts, ())

    def zero(self, type: Type) -> Inst:
        """Zero, false or null. Only a scalar is an `op.Constant`."""
        return self.number(type, 0) if type.width else self.get(op.ConstantNull, type, [], ())

    def undefined(self, type: Type) -> Inst:
        return self.get(op.Undef, type, [], ())

    def expression(
        self, opcode: i64, type: Type, args: list[Inst], literals: tuple[int, ...]
    ) -> Inst:
        """The operation `opcode` on constants and addresses, as an `op.SpecConstantOp`."""
        return self.get(op.SpecConstantOp, type, args, (opcode, *literals))

    def part(self, constant: Inst, index: int) -> Inst | None:
        """A member of a composite, null or undefined constant; None for any other value."""
        if constant.op == op.ConstantComposite:
            return constant.args[index]
        if constant.op == op.ConstantNull:
            return self.zero(constant.type.member(index))
        if constant.op == op.Undef:
            return self.undefined(constant.type.member(index))
        return None

    def all_interned(self) -> list[Inst]:
        """Every constant made so far but the scalars, each after those that it is made of."""
        return list(self._interned.values())


def is_constant(value: Inst) -> bool:
    """Whether it is a constant, a specialization constant or undefined."""
    return opcodes.is_constant(value.op) or value.op == op.Undef


def known_bits(value: Inst) -> int | None:
    """The bits of a scalar constant, or of a vector constant whose lanes are all alike."""
    if value.op == op.Constant:
        return value.literals[0]
    if value.op == op.ConstantTrue:
        return 1
    if value.op == op.ConstantFalse or (value.op == op.ConstantNull and value.type.scalar.width):
        return 0
    if value.op == op.ConstantComposite and value.type.op == op.TypeVector:
        first = value.args[0]
        if all(lane is first for lane in value.args):
            return known_bits(first)
    return None


def sign_extended(bits: int, width: int) -> int:
    return bits - (1 << width) if bits >> (width - 1) else bits


def float_bits(value: float, width: int) -> int:
    import struct

    try:
        packed = struct.pack(_FLOAT_FORMATS[width], value)
    except OverflowError:
        packed = struct.pack(_FLOAT_FORMATS[width], value * float("inf"))
    return int.from_bytes(packed, "little")


def float_value(bits: int, width: int) -> float:
    import struct

    return float(struct.unpack(_FLOAT_FORMATS[width], bits.to_bytes(width // 8, "little"))[0])


def widened_bits(bits: int, width: int) -> int:
    """The float of twice the width with the same value, or payload, which Python's would lose."""
    from math import isnan

    value = float_value(bits, width)
    if not isnan(value):
        return float_bits(value, 2 * width)
    narrow, wide = _FRACTION_BITS[width], _FRACTION_BITS[2 * width]
    infinity = float_bits(float("-inf" if bits >> width - 1 else "inf"), 2 * width)
    return infinity | (bits & (1 << narrow) - 1) << wide - narrow
