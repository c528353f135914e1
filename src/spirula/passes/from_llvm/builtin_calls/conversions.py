"""The families whose names spell types and roundings: `convert_*`, `vload*` and `vstore*`."""

from __future__ import annotations

from spirula.builtins.rows import ANY, FLOAT, INTEGER, SIGNED, is_kind
from spirula.builtins.suffixes import ROUNDINGS, SCALARS, VECTOR_ACCESSES, split_lanes
from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, first_argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A `variant` holds one more than the rounding mode, and these.
_ROUNDING: Final = 7
_SATURATES: Final = 8
_OF_HALVES: Final = 16

_ROUNDED_STORES: Final = [code for name, code in VECTOR_ACCESSES.items() if name.endswith("_r")]


def classify_conversion(callee: Callee) -> bool:
    words = callee.name.split("_")
    variant = ROUNDINGS.index(words.pop()) + 1 if words[-1] in ROUNDINGS else 0
    if words[0] != "convert":
        name, lanes = split_lanes("_".join(words))
        name += ("n" if lanes > 1 else "") + ("_r" if variant else "")
        is_fit = name in VECTOR_ACCESSES and classify_access(callee, name, variant)
        return is_fit and callee.types[0 if name.startswith("vload") else 1].lanes == lanes
    if words[-1] == "sat":
        variant |= _SATURATES
        words.pop()
    name, lanes = split_lanes(words[-1])
    if len(words) != 2 or name not in SCALARS or len(callee.types) != 2 or not callee.mangled:
        return False
    kind, width = SCALARS[name]
    result, source = callee.types
    if result.scalar.width != width or result.lanes != lanes or source.lanes != lanes:
        return False
    if not is_kind(source, FLOAT) and not is_kind(source, INTEGER):
        return False
    opcode = _conversion(callee, kind, variant & _SATURATES != 0)
    return callee.accept(
        "T:.", first_argument if opcode == op.Nop else _convert, kind, opcode, variant
    )


def _conversion(callee: Callee, kind: str, saturates: bool) -> int:
    """The opcode that converts to `kind`; `op.Nop` if no bit changes."""
    result, source = callee.types
    to_signed, from_signed = kind == SIGNED, callee.is_signed(0)
    if source.scalar.op == op.TypeFloat:
        if kind == FLOAT:
            return op.Nop if result is source else op.FConvert
        return op.ConvertFToS if to_signed else op.ConvertFToU
    if kind == FLOAT:
        return op.ConvertSToF if from_signed else op.ConvertUToF
    if saturates and to_signed != from_signed:
        return op.SatConvertSToU if from_signed else op.SatConvertUToS
    if result is source:
        return op.Nop
    return op.SConvert if from_signed else op.UConvert


def _convert(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    result = b.emit(callee.opcode, callee.result, args)
    target, source = callee.result.scalar, args[0].type.scalar
    if callee.variant & _ROUNDING and op.TypeFloat in (target.op, source.op):
        result.decorate(Decoration.FPRoundingMode, ((callee.variant & _ROUNDING) - 1,))
    narrows = callee.opcode in (op.SConvert, op.UConvert) and target.width < source.width
    if callee.variant & _SATURATES and (
        narrows or callee.opcode in (op.ConvertFToS, op.ConvertFToU)
    ):
        result.decorate(Decoration.SaturatedConversion)
    return result


def classify_access(callee: Callee, name: str, rounding: int, more: str = "") -> bool:
    """One of `VECTOR_ACCESSES`. Its `__spirv_` spelling has `more` parameters: the literals."""
    is_load = name.startswith("vload")
    shape = ("T:z*" if is_load else "v:Tz*") + more
    variant = rounding | (_OF_HALVES if "half" in name else 0)
    if not callee.accept(shape, _access, ANY, VECTOR_ACCESSES[name], variant):
        return False
    data = callee.types[0 if is_load else 1]
    if name.endswith("_r") and not rounding and len(callee.types) != 5:
        return False
    if "half" in name and not is_load and data.scalar.width < 32:
        return False
    is_number = is_kind(data, FLOAT) or ("half" not in name and is_kind(data, INTEGER))
    return is_number and (data.lanes > 1) == name.removesuffix("_r").endswith("n")


def _access(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    stored = args[:1] if callee.result.op == op.TypeVoid else []
    offset, pointer = args[len(stored)], args[len(stored) + 1]
    data = stored[0].type if stored else callee.result
    element = b.types.floating(16) if callee.variant & _OF_HALVES else data.scalar
    offset = b.resize(offset, b.types.size_t)
    pointer = b.written_at(pointer, element) if stored else b.pointing_at(pointer, element)
    operands = [*stored, offset, pointer]
    literals: tuple[int, ...] = ()
    if not stored and data.op == op.TypeVector:
        literals = (data.count,)
    elif callee.variant & _ROUNDING:
        literals = ((callee.variant & _ROUNDING) - 1,)
    elif callee.opcode in _ROUNDED_STORES:
        literals = (b.literal(args[3], "the rounding mode") & 3,)
    return b.emit(callee.opcode, callee.result, operands, literals)
