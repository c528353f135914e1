"""The builtins of extensions that are not spelled as their instructions."""

from __future__ import annotations

from spirula.builtins.rows import by_name
from spirula.builtins.vendor import CLOCKS, UNSUPPORTED, VENDOR
from spirula.grammar import op, opencl_std
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_VENDOR: Final = by_name(VENDOR + CLOCKS)


def classify_vendor(callee: Callee) -> bool:
    if callee.name == "__spirv_FSigmoidINTEL":
        return callee.accept("T:T", _sigmoid) and callee.result.scalar.op == op.TypeFloat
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
        if part in name and name.startswith(("__spirv_", "intel_sub_group_avc_")):
            return extension
    return ""


def _refuse(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    raise b.lacking(f"'{callee.name}'", _missing_extension(callee.name))


def _sigmoid(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """In floats, since a half overflows while the result is still far from 0."""
    singles = b.types.shaped_like(callee.result, b.types.f32)
    is_narrow = callee.result.scalar.width < 32
    value = b.emit(op.FConvert, singles, args) if is_narrow else args[0]
    one = b.constants.real(value.type, 1.0)
    power = b.unary(opencl_std.exp, b.unary(op.FNegate, value))
    result = b.binary(op.FDiv, one, b.binary(op.FAdd, one, power))
    return b.emit(op.FConvert, callee.result, [result]) if is_narrow else result
