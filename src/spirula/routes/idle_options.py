"""An option that can have no effect on a route says so."""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.options import LOSSES, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

LLVM: Final = "LLVM IR"
KERNEL: Final = "Kernel SPIR-V"
SHADER: Final = "Shader SPIR-V"

_TO_OPENCL: Final = [(LLVM, "opencl")]
_TO_LLVM: Final = [(KERNEL, "llvm")]
_SAME_MODEL: Final = [(KERNEL, "opencl"), (SHADER, "vulkan")]
_SHADER_TO_WGSL: Final = [(SHADER, "wgsl")]
_KERNEL_TO_VULKAN: Final = [(LLVM, "vulkan"), (KERNEL, "vulkan"), (LLVM, "tree")]
_KERNEL_TO_SHADER: Final = [*_KERNEL_TO_VULKAN, (LLVM, "wgsl"), (KERNEL, "wgsl")]
_TO_SPIRV: Final = _TO_OPENCL + _SAME_MODEL + _KERNEL_TO_VULKAN
# The routes of each option. One that asks for a change is refused on the others, and one that
# forbids or allows something gets a warning.
_CHANGES: Final = {
    "--builtins": _TO_LLVM,
    "--debug-format": _TO_OPENCL,
    "--feature": _KERNEL_TO_SHADER,
    "--flip-y": _SHADER_TO_WGSL,
    "--image-format": _KERNEL_TO_SHADER,
    "--local-size": _KERNEL_TO_SHADER,
    "--spec": _KERNEL_TO_SHADER + _SHADER_TO_WGSL + _TO_LLVM,
}
_CONDITIONS: Final = {
    "--check": _TO_SPIRV,
    "--extension": _TO_SPIRV + _KERNEL_TO_SHADER,
    "--feature float64": _KERNEL_TO_VULKAN,
    "--feature int8": _KERNEL_TO_VULKAN,
    "--feature int16": _KERNEL_TO_VULKAN,
    "--feature int64": _KERNEL_TO_VULKAN,
    "--no-flip-y": _SHADER_TO_WGSL,
    "--spirv-version": _TO_SPIRV,
    "--strip-debug": _TO_OPENCL + _SAME_MODEL + _TO_LLVM,
}


def report_idle_options(module: Module, kind: str, target: str, options: Options) -> None:
    route, where = (kind, target), f"{kind} that goes to {target}"
    for flag in options.given:
        if route not in _CHANGES.get(flag, [route]):
            raise module.source.unsupported(0, f"{flag} does not apply to {where}", "leave it out")
    given = options.given + [f"--feature {name}" for name in sorted(options.features)]
    idle = [flag for flag in given if route not in _CONDITIONS.get(flag, [route])]
    for loss in sorted(options.accept):
        if route in _SAME_MODEL or (target != "tree" and target not in LOSSES[loss]):
            idle.append(f"--accept {loss}")
    for flag in idle:
        module.warn_at(0, f"{flag} has no effect on {where}")
