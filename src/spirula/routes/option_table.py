"""The flag and the routes of each option. One that can have no effect on a route says so."""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.options import KERNEL_FEATURES, LOSSES, SHADER_FEATURES, WGSL_FEATURES, Options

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
# The flag of each of `Options.given`, whether it asks for a change, and its routes. On any other
# route, one that asks for a change is refused, and one that only forbids or allows gets a warning.
_OPTIONS: Final = {
    "array_lengths": ("--array-length", True, _SHADER_TO_WGSL),
    "builtins": ("--builtins", True, _TO_LLVM),
    "check": ("--check", False, _TO_SPIRV),
    "debug_format": ("--debug-format", True, _TO_OPENCL),
    "extensions": ("--extension", False, _TO_SPIRV + _KERNEL_TO_SHADER),
    "features": ("--feature", True, _KERNEL_TO_SHADER + _SHADER_TO_WGSL),
    "flip_y": ("--flip-y", True, _SHADER_TO_WGSL),
    "no_flip_y": ("--no-flip-y", False, _SHADER_TO_WGSL),
    "fragment": ("--fragment", True, _SHADER_TO_WGSL),
    "image_formats": ("--image-format", True, _KERNEL_TO_SHADER + _SHADER_TO_WGSL),
    "join_buffers": ("--join-buffers", True, _KERNEL_TO_SHADER),
    "launch_parameters": ("--launch-parameters", True, _KERNEL_TO_SHADER),
    "local_size": ("--local-size", True, _KERNEL_TO_SHADER),
    "spec": ("--spec", True, _KERNEL_TO_SHADER + _SHADER_TO_WGSL + _TO_LLVM),
    "spirv_version": ("--spirv-version", False, _TO_SPIRV),
    "strip_debug": ("--strip-debug", False, _TO_OPENCL + _SAME_MODEL + _TO_LLVM),
    "table_buffer": ("--table-buffer", True, _KERNEL_TO_SHADER),
    "sub_group_size": ("--sub-group-size", True, _KERNEL_TO_SHADER + _SHADER_TO_WGSL),
}
# These are for clang. A batch may mix sources with other inputs, so they only warn.
_SOURCE_OPTIONS: Final = {
    "clang_flags": "--clang-flag",
    "cuda_path": "--cuda-path",
    "defines": "-D",
    "include_dirs": "-I",
    "instances": "--instance",
    "language": "--language",
    "std": "--std",
}


def usable_features(kind: str, target: str) -> set[str]:
    if target != "wgsl":
        return set(KERNEL_FEATURES)
    return set(SHADER_FEATURES if kind == SHADER else WGSL_FEATURES)


def report_idle_options(
    module: Module, kind: str, target: str, options: Options, language: str = ""
) -> None:
    """`language` is that of the source from which we made the module, if we did."""
    route, where = (kind, target), f"{language or kind} that goes to {target}"
    idle: list[str] = []
    for name in options.given:
        if name in _SOURCE_OPTIONS:
            if not language:
                idle.append(_SOURCE_OPTIONS[name])
            continue
        flag, asks_for_change, routes = _OPTIONS[name]
        if route in routes:
            continue
        if asks_for_change:
            raise module.source.unsupported(0, f"{flag} does not apply to {where}", "leave it out")
        idle.append(flag)
    idle += [
        f"--feature {name}" for name in sorted(options.features - usable_features(kind, target))
    ]
    for loss in sorted(options.accept):
        if route in _SAME_MODEL or (target != "tree" and target not in LOSSES[loss]):
            idle.append(f"--accept {loss}")
    for flag in idle:
        module.warn_at(0, f"{flag} has no effect on {where}")
