"""The intrinsics that ask about the compiler or the machine."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import ExecutionMode, Scope
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# As C's FLT_ROUNDS counts.
_TO_NEAREST: Final = 1
_DIRECTED_MODES: Final = (
    ExecutionMode.RoundingModeRTZ,
    ExecutionMode.RoundingModeRTPINTEL,
    ExecutionMode.RoundingModeRTNINTEL,
)


def classify_query(callee: Callee) -> bool:
    name = callee.name
    if name == "is.constant":
        return callee.accept("b:.", _is_constant)
    if name == "objectsize":
        return callee.accept("z:*b+", _unknown_size)
    if name in ("readcyclecounter", "readsteadycounter"):
        return callee.accept("z:", _clock)
    if name in ("get.rounding", "flt.rounds"):
        return callee.accept("z:", _rounding)
    if name == "set.rounding":
        return callee.accept("v:z", _set_rounding)
    if name.startswith("allow.sanitize."):
        return callee.accept("b:", nothing)
    if name.startswith(("allow.", "experimental.")):  # Either answer is right; this one checks.
        return callee.accept("b:+", _true)
    # LLVM gives null for a frame that it cannot find.
    return callee.accept("*:z" if name.endswith("address") else "z:", nothing)


def _true(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.constants.number(callee.result, 1)


def _has_directed_mode(module: Module) -> bool:
    return any(mode.kind in _DIRECTED_MODES for each in module.entry_points for mode in each.modes)


def _rounding(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if _has_directed_mode(b.module):
        message = f"'llvm.{callee.name}' depends on the execution mode of the kernel that calls it"
        raise b.refuse(message, "pass the mode as an argument")
    return b.constants.number(callee.result, _TO_NEAREST)


def _set_rounding(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if known_bits(args[0]) != _TO_NEAREST or _has_directed_mode(b.module):
        message = "'llvm.set.rounding' changes the mode, but a kernel keeps the one it starts with"
        b.module.lose(b.call, "rounding-mode", message, "round by conversions such as convert_rtz")
    return None


def _is_constant(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.constants.number(callee.result, 0 if known_bits(args[0]) is None else 1)


def _unknown_size(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    wants_minimum = known_bits(args[1]) == 1
    return b.constants.number(callee.result, 0 if wants_minimum else -1)


def _clock(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if b.kernel_allows("SPV_KHR_shader_clock"):
        scope = Scope.Subgroup if callee.name == "readcyclecounter" else Scope.Device
        return b.resize(b.emit(op.ReadClockKHR, b.types.u64, [b.u32(scope)]), callee.result)
    is_shader = b.module.target.runs_shaders
    help = "time it from the host" if is_shader else "pass --extension SPV_KHR_shader_clock"
    b.lose("cycle-counter", f"'llvm.{callee.name}' has no counter, and gives 0", help)
    return b.unary(op.CopyObject, b.constants.zero(callee.result))
