"""A kernel's execution modes, of which a compute shader has only the workgroup size."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, Scope
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.printer import enumerant_name
from spirula.ir.values import Inst, decoration_value
from spirula.passes.to_compute.interface.kernels import Interface, Kernel
from spirula.passes.to_compute.interface.work_items import is_sub_group_operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_HARMLESS: Final = frozenset([
    # Other passes honour these.
    "LocalSize", "LocalSizeId", "ContractionOff", "DenormPreserve", "DenormFlushToZero",
    "SignedZeroInfNanPreserve", "RoundingModeRTE", "RoundingModeRTZ", "RoundingModeRTPINTEL",
    "RoundingModeRTNINTEL", "FloatingPointModeIEEEINTEL", "FPFastMathDefault",
    # Hints, permissions, and promises about the launch.
    "LocalSizeHint", "LocalSizeHintId", "VecTypeHint", "ArithmeticPoisonKHR",
    "MaxWorkgroupSizeINTEL", "MaxWorkDimINTEL", "NoGlobalOffsetINTEL", "NumSIMDWorkitemsINTEL",
    "SchedulerTargetFmaxMhzINTEL", "StreamingInterfaceINTEL", "RegisterMapInterfaceINTEL",
    "NamedBarrierCountINTEL", "MaximumRegistersINTEL", "MaximumRegistersIdINTEL",
    "NamedMaximumRegistersINTEL",
    # It runs when no kernel is left to see what it does.
    "Finalizer",
])  # fmt: skip
# These matter only to a kernel that uses sub-groups.
_SUB_GROUP_SIZES: Final = ("SubgroupSize", "SubgroupsPerWorkgroup", "SubgroupsPerWorkgroupId")


def check_modes(interface: Interface) -> None:
    """Runs once sub-group functions have the form that shaders have."""
    module = interface.module
    sized: list[Kernel] = []
    for kernel in interface.kernels:
        for mode in kernel.entry.modes:
            name = enumerant_name("ExecutionMode", mode.kind)
            if name in _SUB_GROUP_SIZES:
                sized.append(kernel)
            elif name not in _HARMLESS:
                message = f"'{kernel.entry.name}' has the execution mode {name}, which shaders lack"
                help = "do without it, or translate to opencl"
                raise module.unsupported(kernel.entry.function, message, help)
    if sized:
        users = Usage(module).with_callers(
            [each for each in module.functions if any(map(_sees_sub_group, each.instructions()))]
        )
        for kernel in sized:
            if kernel.entry.function in users:
                _lose_sub_group_size(module, kernel)


def _sees_sub_group(inst: Inst) -> bool:
    if inst.op == op.Load:
        builtin = decoration_value(inst.args[0].decorations, Decoration.BuiltIn)
        return builtin >= 0 and "Subgroup" in enumerant_name("BuiltIn", builtin)
    if inst.op == op.ControlBarrier or inst.op == op.MemoryBarrier:
        return any(known_bits(scope) == Scope.Subgroup for scope in inst.args[:-1])
    if opcodes.is_atomic(inst.op):
        return known_bits(inst.args[1]) == Scope.Subgroup
    return is_sub_group_operation(inst)


def _lose_sub_group_size(module: Module, kernel: Kernel) -> None:
    """Only a host can ask for a size, and nothing fails if it does not."""
    what = "a number of sub-groups"
    for mode in kernel.entry.modes:
        if mode.kind == ExecutionMode.SubgroupSize:
            kernel.sub_group_size = mode.literals[0]
            what = f"sub-groups of {kernel.sub_group_size}"
    message = (
        f"'{kernel.entry.name}' requires {what}, and a shader gets the device's sub-group size"
    )
    help = "write the kernel for any size, and remove the attribute"
    module.lose(kernel.entry.function, "sub-group-size", message, help)
