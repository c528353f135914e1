"""A kernel's execution modes, of which a compute shader has only the workgroup size."""

from __future__ import annotations

from spirula.ir.printer import enumerant_name
from spirula.passes.to_compute.interface.kernels import Interface

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_HARMLESS: Final = frozenset([
    # Other passes honour these.
    "LocalSize", "LocalSizeId", "ContractionOff", "DenormPreserve", "DenormFlushToZero",
    "SignedZeroInfNanPreserve", "RoundingModeRTE", "RoundingModeRTZ", "RoundingModeRTPINTEL",
    "RoundingModeRTNINTEL", "FloatingPointModeIEEEINTEL", "FPFastMathDefault",
    "SubgroupSize", "SubgroupsPerWorkgroup", "SubgroupsPerWorkgroupId",
    # Hints, permissions, and promises about the launch.
    "LocalSizeHint", "LocalSizeHintId", "VecTypeHint", "ArithmeticPoisonKHR",
    "MaxWorkgroupSizeINTEL", "MaxWorkDimINTEL", "NoGlobalOffsetINTEL", "NumSIMDWorkitemsINTEL",
    "SchedulerTargetFmaxMhzINTEL", "StreamingInterfaceINTEL", "RegisterMapInterfaceINTEL",
    "NamedBarrierCountINTEL", "MaximumRegistersINTEL", "MaximumRegistersIdINTEL",
    "NamedMaximumRegistersINTEL",
    # It runs when no kernel is left to see what it does.
    "Finalizer",
])  # fmt: skip


def check_modes(interface: Interface) -> None:
    module = interface.module
    for kernel in interface.kernels:
        for mode in kernel.entry.modes:
            name = enumerant_name("ExecutionMode", mode.kind)
            if name not in _HARMLESS:
                message = f"'{kernel.entry.name}' has the execution mode {name}, which shaders lack"
                help = "do without it, or translate to opencl"
                raise module.unsupported(kernel.entry.function, message, help)
