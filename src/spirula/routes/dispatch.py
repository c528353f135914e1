"""Choosing the reader and the route. Each is imported only when it is taken."""

from __future__ import annotations

from spirula.errors import Diagnostic, InvalidInput, Unsupported
from spirula.input import formats
from spirula.input.source import Source
from spirula.ir.module import Module
from spirula.options import Options
from spirula.routes.idle_options import KERNEL, LLVM, SHADER, report_idle_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The output, its warnings and notes, and its reflection: what a `Result` is made of.
Outcome = tuple[bytes | str, tuple[Diagnostic, ...], dict[str, object] | None]

# The targets of each kind of input; the first is its default.
_TARGETS: Final = {
    LLVM: ["opencl", "vulkan", "wgsl", "tree"],
    KERNEL: ["opencl", "vulkan", "wgsl", "llvm", "tree"],
    SHADER: ["vulkan", "wgsl", "tree"],
}


def run_route(name: str, data: bytes, target: str, options: Options) -> Outcome:
    """Translate to `target`, or to the input's default target if that is empty."""
    source, format = formats.identify(name, data)
    is_llvm = format in (formats.LLVM_TEXT, formats.LLVM_BITCODE)
    if target == "llvm" and not is_llvm:
        module = _read_for_llvm(source, format)
    else:
        # The other targets have no use for debug information or for what extensions carry.
        module = read_module(source, format, options if target in ("", "opencl") else None)
    module.wants_notes = options.wants_notes
    kind = LLVM if is_llvm else KERNEL if module.is_kernel else SHADER
    # Vulkan's own rules apply only if it is named, so that OpenGL's shaders can be assembled.
    names_vulkan = target == "vulkan"
    target = target or _TARGETS[kind][0]
    if target not in _TARGETS[kind]:
        message = f"there is no route from {kind} to '{target}'"
        raise source.unsupported(0, message, f"{kind} goes to: {', '.join(_TARGETS[kind])}")
    report_idle_options(module, kind, target, options)
    output, reflection = _translate(module, kind, target, options, names_vulkan)
    _refuse_losses(module, options)
    if isinstance(output, bytes) and target != "llvm":
        if options.check:
            _check_output(source, output)
        if options.as_text:
            from spirula.spirv.text.disassembler import disassemble

            output = disassemble(output)
    return output, tuple(module.diagnostics), reflection


def _refuse_losses(module: Module, options: Options) -> None:
    """One report has them all. Those that the caller accepts stay warnings."""
    refusals = [d for d in module.diagnostics if d.loss and d.loss not in options.accept]
    for refusal in refusals:
        refusal.severity = "error"
        refusal.help += f"; or pass --accept {refusal.loss}"
    if refusals:
        raise Unsupported(*refusals)


def _makes_kernel_a_shader(kind: str, target: str) -> bool:
    return kind != SHADER and (target in ("vulkan", "wgsl") or (kind, target) == (LLVM, "tree"))


def _translate(
    module: Module, kind: str, target: str, options: Options, names_vulkan: bool
) -> tuple[bytes | str, dict[str, object] | None]:
    """The output and its reflection."""
    if _makes_kernel_a_shader(kind, target):
        from spirula.routes import kernels

        return kernels.translate(module, target, options)
    if target == "wgsl":
        from spirula.routes import wgsl

        return wgsl.translate(module, options)
    if target == "tree":
        from spirula.routes import tree

        return tree.translate(module, options), None
    if target == "llvm":
        from spirula.routes import llvm

        return llvm.translate(module, options), None
    if kind == LLVM:
        from spirula.routes import opencl

        return opencl.translate(module, options), None
    from spirula.routes import same_model as same_flavour

    return same_flavour.translate(module, options, names_vulkan), None


def _check_output(source: Source, output: bytes) -> None:
    """Every route refuses an input whose faults it would pass on, so these are our own."""
    from spirula.routes.check import check

    faults = check(source.name, output, False)
    if faults:
        raise AssertionError(f"the output breaks a rule of control flow: {faults[0]}")


def _read_for_llvm(source: Source, format: int) -> Module:
    """llvm-spirv misplaces merge instructions, and reads them back. LLVM IR has no such rule."""
    from spirula.spirv.read.reader import Reader

    reader = Reader(source, format == formats.SPIRV_ASSEMBLY)
    module = reader.read()
    if reader.faults:
        reader.name_by_spelling()
        faults = [fault.diagnostic(module) for fault in reader.faults]
        if any(fault.rule != "merge-placement" for fault in faults):
            raise InvalidInput(*faults)
        for fault in faults:
            fault.severity = "warning"
        module.diagnostics += faults
    return module


def read_module(source: Source, format: int, options: Options | None = None) -> Module:
    if format == formats.LLVM_BITCODE:
        from spirula.llvm.read.bitcode.reader import read_bitcode

        return read_bitcode(source, options)
    if format == formats.LLVM_TEXT:
        from spirula.llvm.read.text.parser import read_text

        return read_text(source, options)
    from spirula.spirv.read.reader import read_assembly, read_binary

    return read_assembly(source) if format == formats.SPIRV_ASSEMBLY else read_binary(source)
