"""Refuses a `__spirv_Name` call whose types do not suit its instruction."""

from __future__ import annotations

from spirula.builtins.operand_types import OPERAND_TYPES
from spirula.builtins.rows import HANDLES, fits, letters
from spirula.grammar import op
from spirula.grammar.enums import Dim
from spirula.ir.printer import type_name
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SHAPES: Final = {
    name: (shape, kind) for names, shape, kind in OPERAND_TYPES for name in names.split()
}
_ON_INTEGERS: Final = (
    "IAdd ISub IMul IIncrement IDecrement SMin UMin SMax UMax And Or Xor CompareExchange "
    "CompareExchangeWeak BitwiseAnd BitwiseOr BitwiseXor"
)
_COMBINED: Final = {
    **dict.fromkeys(_ON_INTEGERS.split(), (op.TypeInt, "integer type")),
    **dict.fromkeys(["FAdd", "FMul", "FMin", "FMax"], (op.TypeFloat, "floating-point type")),
}
_AXES: Final = {Dim.Dim1D: 1, Dim.Buffer: 1, Dim.Dim3D: 3}


def check_operands(b: Lowering, name: str, result: Type, operands: list[Inst]) -> None:
    types = [result, *[operand.type for operand in operands]]
    _check_combined(b, name, types)
    if not (_fits_shape(name, types) and _fits_image(name, types) and _fits_matrices(name, types)):
        given = ", ".join([type_name(type) for type in types[1:]]) or "nothing"
        message = f"Op{name} cannot take {given} and give {type_name(result)}"
        raise b.module.invalid(b.call, message, "declare it with the types that SPIR-V gives it")


def _check_combined(b: Lowering, name: str, types: list[Type]) -> None:
    """The name of an atomic or a group operation says what kind of values it combines."""
    if name.startswith(("GroupBroadcast", "GroupNonUniform")) and not types[0].scalar.width:
        raise b.module.invalid(b.call, f"Op{name} can give only numbers and bools")
    for family in ("GroupNonUniform", "Group", "Atomic"):
        operation = name.removeprefix(family).removesuffix("KHR")
        if name.startswith(family) and operation in _COMBINED:
            kind, noun = _COMBINED[operation]
            if types[0].scalar.op != kind or (family != "Atomic" and types[2] is not types[0]):
                raise b.module.invalid(b.call, f"Op{name} needs a value and a result of one {noun}")


def _fits_shape(name: str, types: list[Type]) -> bool:
    if name not in _SHAPES:
        return True
    shape, kind = _SHAPES[name]
    for letter, type in zip(letters(shape), types, strict=False):
        if letter in HANDLES and type.op != HANDLES[letter]:
            return False
    return fits(shape, kind, types)


def _fits_image(name: str, types: list[Type]) -> bool:
    """A coordinate has a lane for each axis and for the layer, and a texel is numbers."""
    is_query = name.startswith("ImageQuerySize")
    if not is_query and name not in ("ImageRead", "ImageWrite", "ImageSampleExplicitLod"):
        return True
    image = types[1].element if types[1].op == op.TypeSampledImage else types[1]
    if image.op != op.TypeImage:
        return False
    axes: int = _AXES.get(image.literals[0], 2) + image.literals[2]
    if is_query:
        return types[0].lanes == axes
    coordinate, texel = types[2], types[3 if name == "ImageWrite" else 0]
    is_whole = coordinate.scalar.op == op.TypeInt or name == "ImageSampleExplicitLod"
    are_numbers = coordinate.scalar.width == 32 and texel.scalar.width > 1
    return is_whole and are_numbers and coordinate.lanes >= axes


def _fits_matrices(name: str, types: list[Type]) -> bool:
    if name not in ("CooperativeMatrixMulAddKHR", "CooperativeMatrixLengthKHR"):
        return True
    matrices = types[1:] if name == "CooperativeMatrixLengthKHR" else types
    return all(type.op == op.TypeCooperativeMatrixKHR for type in matrices)
