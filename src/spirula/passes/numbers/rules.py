"""Which types SPIR-V has, and how its comparisons of integers relate."""

from __future__ import annotations

from spirula.grammar import glsl_std, op, opencl_std
from spirula.ir.values import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Each order as a "less than": whether it is signed, swaps its operands, and negates its result.
ORDERS: Final = {
    op.ULessThan: (False, False, False),
    op.UGreaterThan: (False, True, False),
    op.UGreaterThanEqual: (False, False, True),
    op.ULessThanEqual: (False, True, True),
    op.SLessThan: (True, False, False),
    op.SGreaterThan: (True, True, False),
    op.SGreaterThanEqual: (True, False, True),
    op.SLessThanEqual: (True, True, True),
}
# The order in which each of these takes the first of two.
EXTREMES: Final = {
    opencl_std.u_min: op.ULessThan,
    opencl_std.u_max: op.UGreaterThan,
    opencl_std.s_min: op.SLessThan,
    opencl_std.s_max: op.SGreaterThan,
    glsl_std.UMin: op.ULessThan,
    glsl_std.UMax: op.UGreaterThan,
    glsl_std.SMin: op.SLessThan,
    glsl_std.SMax: op.SGreaterThan,
}
# The dot product of narrow floats, plus a third operand.
MIXED_DOTS: Final = (op.FDot2MixAcc32VALVE, op.FDot2MixAcc16VALVE)


def container_width(width: int) -> int:
    """8, 16, 32, or a multiple of 64: also the room that LLVM gives the integer in an array."""
    return max(8, 1 << (width - 1).bit_length()) if width <= 64 else (width + 63) // 64 * 64


def is_double(type: Type) -> bool:
    """Whether it is a double, or a vector or matrix of them."""
    scalar = (type.element if type.op == op.TypeMatrix else type).scalar
    return scalar.op == op.TypeFloat and scalar.width == 64


def is_bfloat(type: Type) -> bool:
    return type.op == op.TypeFloat and type.width == 16 and len(type.literals) > 1


def is_odd_integer(type: Type) -> bool:
    return type.op == op.TypeInt and type.width != container_width(type.width)


def is_wide_integer(type: Type) -> bool:
    return type.op == op.TypeInt and type.width > 64


def is_odd_vector(type: Type) -> bool:
    """A vector of a length, or of lanes, that no step but `OddVectors` can deal with."""
    if type.op != op.TypeVector or type.element.op == op.TypePointer:
        return False  # Typed pointers are in a vector only where an extension wants them so.
    return type.count not in (2, 3, 4, 8, 16) or not is_vector_of_numbers(type)


def is_vector_of_numbers(vector: Type) -> bool:
    return 0 < vector.element.width <= 64
