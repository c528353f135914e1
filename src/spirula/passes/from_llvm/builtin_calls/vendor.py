"""The builtins of extensions that are not spelled as their instructions."""

from __future__ import annotations

from spirula.builtins.rows import by_name
from spirula.builtins.suffixes import FLOAT_FORMATS
from spirula.builtins.vendor import CLOCKS, UNSUPPORTED, VENDOR
from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_VENDOR: Final = by_name(VENDOR + CLOCKS)


def classify_vendor(callee: Callee) -> bool:
    if _formats(callee.name):
        return callee.accept(".:.", _convert)
    if callee.accept_row(_VENDOR.get(callee.name), _lower):
        return True
    return bool(_missing_extension(callee.name)) and callee.accept(".:+", _refuse)


def _lower(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if callee.opcode == op.ReadClockKHR:
        if (callee.result.lanes, callee.result.scalar.width) not in ((1, 64), (2, 32)):
            raise b.refuse(f"'{callee.name}' has the wrong type", "declare it as ulong or uint2")
        args = [b.u32(callee.variant)]
    elif callee.opcode == op.SubgroupBlockReadINTEL:
        args[0] = b.pointing_at(args[0], callee.result.scalar)
    elif callee.opcode == op.SubgroupBlockWriteINTEL:
        args[0] = b.written_at(args[0], args[1].type.scalar)
    return b.emit(callee.opcode, callee.result, args)


def _missing_extension(name: str) -> str:
    for part, extension in UNSUPPORTED.items():
        if part in name:
            return extension
    return ""


def _refuse(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    raise b.lacking(f"'{callee.name}'", _missing_extension(callee.name))


def _formats(name: str) -> list[str]:
    """What a conversion of 8-bit floats is from and to; nothing for any other name."""
    stem = name.removeprefix("__builtin_spirv_").removeprefix("Clamp")
    names = stem.removeprefix("Convert").removesuffix("EXT").removesuffix("INTEL").split("To")
    is_known = len(names) == 2 and names[0] in FLOAT_FORMATS and names[1] in FLOAT_FORMATS
    return names if is_known and names[0] != names[1] and stem.startswith("Convert") else []


def _convert(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """LLVM has no such floats, so they travel as bytes."""
    source, target = _formats(callee.name)
    value, result = args[0], callee.result
    if _outline(value.type) != _outline(result):
        raise b.module.invalid(b.call, f"'{callee.name}' must give as many numbers as it takes")
    value = b.bitcast(value, _made_of(b, value.type, source))
    converted = b.emit(op.FConvert, _made_of(b, result, target), [value])
    if "Clamp" in callee.name and FLOAT_FORMATS[target][0] == 8:
        converted.decorate(Decoration.SaturatedToLargestFloat8NormalConversionEXT)
    return b.bitcast(converted, result)


def _outline(type: Type) -> tuple[int, list[Inst]]:
    return type.lanes, type.args


def _made_of(b: Lowering, type: Type, format: str) -> Type:
    """A scalar, vector or cooperative matrix like `type`, of the floats of a format."""
    number = b.types.get(op.TypeFloat, [], FLOAT_FORMATS[format])
    is_matrix = type.op == op.TypeCooperativeMatrixKHR
    if (type.element if is_matrix else type.scalar).width != number.width:
        raise b.module.invalid(b.call, f"a number in {format} has {number.width} bits")
    return b.types.with_members(type, [number]) if type.members else number
