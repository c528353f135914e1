"""Numbers as WGSL literals. `i32` and `f32` need no suffix, being what a bare literal becomes."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import float_bits, float_value, sign_extended
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The shortest decimal of the largest float lies beyond the type's range, which compilers refuse.
_LARGEST: Final = 0x7F7FFFFF
_SIGN: Final = 1 << 31


def has_literal(type: Type, bits: int) -> bool:
    """Infinity and NaN have no literal, and Tint takes `-0.0` for `0.0`."""
    exponent = 0x7F800000 if type.width == 32 else 0x7C00
    return type.op != op.TypeFloat or (bits & exponent != exponent and bits != 1 << type.width - 1)


def literal(type: Type, bits: int) -> str:
    """A finite number of a type that WGSL has."""
    if type.op == op.TypeFloat:
        return _float(bits, type.width)
    if type.signed:
        return str(sign_extended(bits, 32))
    # A large number that is not round in decimal is most likely a mask or a hash constant.
    return f"{bits}u" if bits < 0xFFFF or bits % 100 == 0 else f"{hex(bits)}u"


def _float(bits: int, width: int) -> str:
    value = float_value(bits, width)
    if width == 16:  # Exactly, since Tint takes the neighbour that is nearer to zero.
        return _decimal(value) + "h"
    if bits & ~_SIGN == _LARGEST:
        return "-0x1.fffffep+127" if bits & _SIGN else "0x1.fffffep+127"
    rounded = value
    for precision in (".6g", ".7g", ".8g", ".9g"):
        rounded = float(format(value, precision))
        if float_bits(rounded, width) == bits:
            break
    return _decimal(rounded)


def _decimal(value: float) -> str:
    return repr(value).replace("e-0", "e-").replace("e+", "e")


def lane_values(constant: Inst | None) -> list[float]:
    """The number in each lane of a scalar or vector constant; nothing if that is not known."""
    if constant is None:
        return []
    type = constant.type.scalar
    values = []
    is_composite = constant.op == op.ConstantComposite
    for lane in constant.args if is_composite else [constant] * constant.type.lanes:
        if lane.op == op.ConstantNull or lane.op == op.Undef:
            values.append(0.0)
        elif lane.op != op.Constant:
            return []
        elif type.op == op.TypeFloat:
            values.append(float_value(lane.literals[0], type.width))
        else:
            bits = lane.literals[0]
            values.append(float(sign_extended(bits, type.width) if type.signed else bits))
    return values


def is_between(constant: Inst | None, low: float, high: float) -> bool:
    """Whether every lane is known to lie from `low` to `high`."""
    values = lane_values(constant)
    return len(values) > 0 and all(low <= value <= high for value in values)
