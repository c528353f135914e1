"""Choosing the reader and the route. Each is imported only when it is taken."""

from __future__ import annotations

from spirula import formats
from spirula.errors import Diagnostic, InvalidInput
from spirula.ir.module import Module
from spirula.options import Options
from spirula.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The output, its warnings and notes, and its reflection: what a `Result` is made of.
Outcome = tuple[bytes | str, tuple[Diagnostic, ...], dict[str, object] | None]

_LLVM: Final = "LLVM IR"
_KERNEL: Final = "Kernel SPIR-V"
_SHADER: Final = "Shader SPIR-V"
# The targets of each kind of input; the first is its default.
_TARGETS: Final = {
    _LLVM: ["opencl", "vulkan", "wgsl", "tree"],
    _KERNEL: ["opencl", "vulkan", "wgsl", "tree"],
    _SHADER: ["vulkan", "wgsl", "tree"],
}


def run_route(name: str, data: bytes, target: str, options: Options) -> Outcome:
    """Translate to `target`, or to the input's default target if that is empty."""
    source, format = formats.identify(name, data)
    module = read_module(source, format)
    is_llvm = format in (formats.LLVM_TEXT, formats.LLVM_BITCODE)
    kind = _LLVM if is_llvm else _KERNEL if module.is_kernel else _SHADER
    target = target or _TARGETS[kind][0]
    if target not in _TARGETS[kind]:
        message = f"there is no route from {kind} to '{target}'"
        raise source.unsupported(0, message, f"{kind} goes to: {', '.join(_TARGETS[kind])}")
    if kind != _SHADER and (target in ("vulkan", "wgsl") or (is_llvm and target == "tree")):
        return _kernel_to_shader(module, target, options)
    if options.features or options.local_size is not None or options.image_formats:
        message = "--feature, --local-size and --image-format apply only to kernels"
        raise source.unsupported(0, f"{message} that go to vulkan or wgsl", "leave them out")
    if target == "wgsl":
        from spirula.routes import wgsl

        text, reflection = wgsl.translate(module, options)
        return text, tuple(module.diagnostics), reflection
    if options.spec or options.flip_y:
        message = f"--spec and --flip-y do not apply to the target '{target}'"
        raise source.unsupported(0, message, "leave them out, or translate to wgsl")
    output: bytes | str
    if target == "tree":
        from spirula.routes import tree

        output = tree.translate(module, options)
    elif is_llvm:
        from spirula.routes import opencl

        output = opencl.translate(module, options)
    else:
        from spirula.routes import same_flavour

        output = same_flavour.translate(module, options)
    if options.check and target in ("opencl", "vulkan"):
        assert isinstance(output, bytes)
        _check_output(source, output, is_llvm)
    return output, tuple(module.diagnostics), None


def _kernel_to_shader(module: Module, target: str, options: Options) -> Outcome:
    from spirula.routes import kernels

    if options.flip_y:
        raise module.source.unsupported(0, "--flip-y does not apply to kernels", "leave it out")
    output, reflection = kernels.translate(module, target, options)
    if options.check and isinstance(output, bytes):
        _check_output(module.source, output, True)
    return output, tuple(module.diagnostics), reflection


def _check_output(source: Source, output: bytes, is_ours: bool) -> None:
    """`is_ours` says that we made the control flow, so that a fault in it is not the input's."""
    from spirula.routes.check import check

    faults = check(source.name, output, False)
    if faults and is_ours:
        raise AssertionError(f"the output breaks a rule of control flow: {faults[0]}")
    if faults:
        raise InvalidInput(*faults)


def read_module(source: Source, format: int) -> Module:
    if format == formats.LLVM_BITCODE:
        from spirula.llvm.bitcode import read_bitcode

        return read_bitcode(source)
    if format == formats.LLVM_TEXT:
        from spirula.llvm.parser import read_text

        return read_text(source)
    from spirula.spirv.reader import read_assembly, read_binary

    return read_assembly(source) if format == formats.SPIRV_ASSEMBLY else read_binary(source)
