"""The families whose names spell types and roundings: `convert_*`, `vload*` and `vstore*`."""

from __future__ import annotations

from spirula.builtins.suffixes import FLOAT_FORMATS, ROUNDINGS, VECTOR_ACCESSES
from spirula.grammar import op
from spirula.grammar.enums import Decoration, FunctionControl
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.names import is_opencl_number, source_name
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ACCESSES: Final = {code: name for name, code in reversed(VECTOR_ACCESSES.items())}
_FORMATS: Final = {literals: name for name, literals in FLOAT_FORMATS.items()}
TO_UNSIGNED: Final = (op.ConvertFToU, op.UConvert, op.SatConvertSToU)
_FROM_UNSIGNED: Final = (op.ConvertUToF, op.UConvert, op.SatConvertUToS)


def spell_conversion(b: Speller, inst: Inst) -> Inst | None:
    is_known = is_opencl_number(inst.type) and is_opencl_number(inst.args[0].type)
    if not is_known:
        return None
    name = "convert_" + source_name(inst.type, inst.op not in TO_UNSIGNED)
    if inst.op in (op.SatConvertSToU, op.SatConvertUToS):
        inst.undecorate(Decoration.SaturatedConversion)
        name += "_sat"
    sign = "u" if inst.op in _FROM_UNSIGNED else "s"
    return b.call(name + take_suffixes(inst), inst.type, inst.args, sign, FunctionControl.Const)


def spell_float8(b: Speller, inst: Inst) -> Inst | None:
    """LLVM holds a small float as an integer, so the name of the conversion says its format."""
    source, target = _number(inst.args[0].type), _number(inst.type)
    formats = [_FORMATS.get(type.literals, "") for type in (source, target)]
    is_rounded = inst.decoration(Decoration.FPRoundingMode) is not None
    if source.width == target.width or not all(formats) or is_rounded:
        return None
    clamping = Decoration.SaturatedToLargestFloat8NormalConversionEXT
    name = f"Convert{formats[0]}To{formats[1]}"
    name = f"{name}EXT" if inst.decoration(clamping) is None else f"Clamp{name}INTEL"
    inst.undecorate(clamping)
    operands = [b.bitcast(inst.args[0], _as_stored(b, inst.args[0].type))]
    call = b.call(f"__builtin_spirv_{name}", _as_stored(b, inst.type), operands)
    return b.bitcast(call, inst.type)


def _as_stored(b: Speller, type: Type) -> Type:
    if _number(type).width > 8:
        return type
    if type.scalar.width == 4 and type.lanes in (2, 4, 8, 16):
        return b.types.integer(4 * type.lanes)
    code = b.types.integer(_number(type).width)
    return b.types.with_members(type, [code]) if type.members else code


def _number(type: Type) -> Type:
    """A scalar, or what a vector or a cooperative matrix is made of."""
    return type.element if type.members else type


def take_suffixes(conversion: Inst) -> str:
    """`_sat_rte`, in place of the decorations that say so."""
    suffixes = "" if conversion.decoration(Decoration.SaturatedConversion) is None else "_sat"
    rounding = conversion.decoration(Decoration.FPRoundingMode)
    conversion.undecorate(Decoration.SaturatedConversion)
    conversion.undecorate(Decoration.FPRoundingMode)
    return suffixes if rounding is None else f"{suffixes}_{ROUNDINGS[rounding.literals[0]]}"


def spell_access(b: Speller, inst: Inst) -> Inst | None:
    data = _data(inst)
    if not is_opencl_number(data):
        return None
    pattern = _ACCESSES[inst.op]
    name = pattern.removesuffix("_r")
    if name.endswith("n"):
        name = name[:-1] + (str(data.count) if data.op == op.TypeVector else "")
    if pattern.endswith("_r"):
        name += f"_{ROUNDINGS[inst.literals[0]]}"
    letters = "uK" if name.startswith("vload") else "sus"
    return b.call(name, inst.type, inst.args, letters, 0, accessed_type(b, inst))


def accessed_type(b: Speller, access: Inst) -> Type:
    """What the pointer of a `vload` or a `vstore` points at."""
    return b.types.floating(16) if "half" in _ACCESSES[access.op] else _data(access).scalar


def _data(access: Inst) -> Type:
    return access.args[0].type if access.type.op == op.TypeVoid else access.type
