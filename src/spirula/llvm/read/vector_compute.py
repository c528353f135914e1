"""The attributes of Intel's explicit SIMD code, as SPV_INTEL_vector_compute says them."""

from __future__ import annotations

from spirula.grammar.enums import (
    Capability,
    Decoration,
    ExecutionMode,
    FPRoundingMode,
)
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Annotation, Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_FLAGS: Final = {
    "VCFunction": Decoration.VectorComputeFunctionINTEL,
    "VCStackCall": Decoration.StackCallINTEL,
    "VCGlobalVariable": Decoration.VectorComputeVariableINTEL,
    "VCVolatile": Decoration.Volatile,
    "VCMediaBlockIO": Decoration.MediaBlockIOINTEL,
    "VCSingleElementVector": Decoration.SingleElementVectorINTEL,
}
_NUMBERS: Final = {
    "VCSIMTCall": Decoration.SIMTCallINTEL,
    "VCArgumentIOKind": Decoration.FuncParamIOKindINTEL,
    "VCByteOffset": Decoration.GlobalVariableOffsetINTEL,
}
_MODES: Final = {
    "VCSLMSize": ExecutionMode.SharedLocalMemorySizeINTEL,
    "VCNamedBarrierCount": ExecutionMode.NamedBarrierCountINTEL,
}
# "VCFloatControl" is a register: bit 0 turns IEEE's infinities off, bits 4 and 5 choose among these
# roundings, and a bit for each width keeps subnormals.
_ROUNDINGS: Final = [
    (FPRoundingMode.RTE, ExecutionMode.RoundingModeRTE),
    (FPRoundingMode.RTP, ExecutionMode.RoundingModeRTPINTEL),
    (FPRoundingMode.RTN, ExecutionMode.RoundingModeRTNINTEL),
    (FPRoundingMode.RTZ, ExecutionMode.RoundingModeRTZ),
]
_KEEPS_SUBNORMALS: Final = {16: 1 << 10, 32: 1 << 7, 64: 1 << 6}


def apply_vector_compute(
    module: Module, target: Inst, strings: dict[str, str], kernel: EntryPoint | None
) -> None:
    """`strings` are the attributes of a symbol, a parameter or a function's result."""
    for name, text in strings.items():
        if name in _FLAGS:
            _check(module, target, name, text)
            target.decorate(_FLAGS[name])
            # Its vectors are registers of any length, and must stay as they are.
            module.require_capability(Capability.VectorAnyINTEL)
        elif name in _NUMBERS:
            target.decorate(_NUMBERS[name], (_number(module, target, name, text),))
        elif name in _MODES and kernel is not None:
            kernel.modes.append(Annotation(_MODES[name], (_number(module, target, name, text),)))
        elif name == "VCFloatControl" and isinstance(target, Function):
            _control_floats(target, kernel, _number(module, target, name, text))


def _check(module: Module, target: Inst, name: str, text: str) -> None:
    if name == "VCSingleElementVector" and text not in ("", "0"):
        message = f'"{name}"="{text}" is not supported: the grammar gives it no operand'
        raise module.unsupported(target, message, "point at the vector directly")


def _number(module: Module, target: Inst, name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise module.invalid(target, f'"{name}" must be a number')
    return int(text)


def _control_floats(function: Function, kernel: EntryPoint | None, bits: int) -> None:
    rounding, rounding_mode = _ROUNDINGS[bits >> 4 & 3]
    for width, keeps in _KEEPS_SUBNORMALS.items():
        if kernel is None:
            function.decorate(Decoration.FunctionRoundingModeINTEL, (width, rounding))
            function.decorate(Decoration.FunctionDenormModeINTEL, (width, 0 if bits & keeps else 1))
            function.decorate(Decoration.FunctionFloatingPointModeINTEL, (width, bits & 1))
        else:
            subnormals = (
                ExecutionMode.DenormPreserve if bits & keeps else ExecutionMode.DenormFlushToZero
            )
            infinities = (
                ExecutionMode.FloatingPointModeALTINTEL
                if bits & 1
                else ExecutionMode.FloatingPointModeIEEEINTEL
            )
            kernel.modes += [
                Annotation(mode, (width,)) for mode in (rounding_mode, subnormals, infinities)
            ]
