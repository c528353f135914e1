"""Choosing the route, which is imported only when it is taken."""

from __future__ import annotations

import os

from spirula.errors import Diagnostic, Unsupported
from spirula.input import formats
from spirula.input.source import Source
from spirula.ir.module import Module
from spirula.options import Options
from spirula.routes.option_table import KERNEL, LLVM, SHADER, report_idle_options
from spirula.routes.pipeline import Pipeline
from spirula.routes.reading import read_for_llvm, read_for_shader, read_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.frontend.compiler import Compiled
    from spirula.passes.to_compute.interface.kernels import Interface
    from spirula.reflection import schema
    from spirula.routes.watch import Watch

    # What a `Result` is made of: the output, its warnings and notes, its reflection, and the text
    # that `Options.with_text` asks for.
    Outcome = tuple[bytes | str, tuple[Diagnostic, ...], schema.Reflection | None, str | None]

# Set to 1, it does what `--verify-each` does, for the library and for every command.
VERIFY_EACH: Final = "SPIRULA_VERIFY_EACH"

# The targets of each kind of input; the first is its default.
_TARGETS: Final = {
    LLVM: ["opencl", "vulkan", "wgsl", "tree"],
    KERNEL: ["opencl", "vulkan", "wgsl", "llvm", "tree"],
    SHADER: ["vulkan", "wgsl", "tree"],
}


def run_route(
    name: str,
    data: bytes,
    target: str,
    options: Options,
    watch: Watch | None = None,
    compiled: Compiled | None = None,
) -> Outcome:
    """Translate to `target`, or to the input's default target if that is empty.

    `compiled` is what `compile_source` made of the input, if the caller has kept that.
    """
    if watch is None and os.environ.get(VERIFY_EACH) == "1":
        from spirula.routes.watch import Watch

        watch = Watch([], False, True)
    source, format = formats.recognize(name, data)
    if format == formats.OTHER and compiled is None:
        compiled = _compile(source, target, options)
    is_llvm = format in (formats.LLVM_TEXT, formats.LLVM_BITCODE)
    language = ""
    if compiled is not None:
        from spirula.routes.source import read_compiled

        module = read_compiled(name, compiled, target, options)
        language, is_llvm = compiled.language.title, target != "llvm"
        if not is_llvm:
            module = _as_kernel_spirv(Pipeline(module, watch), options)
    elif target == "llvm" and not is_llvm:
        module = read_for_llvm(source, format)
    elif is_llvm and target in ("vulkan", "wgsl"):
        module = read_for_shader(source, format)
    else:
        # The other targets have no use for debug information or for what extensions carry.
        module = read_module(source, format, options if target in ("", "opencl") else None, True)
    module.wants_notes = options.wants_notes
    kind = LLVM if is_llvm else KERNEL if module.is_kernel else SHADER
    # Vulkan's own rules apply only if it is named, so that OpenGL's shaders can be assembled.
    names_vulkan = target == "vulkan"
    target = target or _TARGETS[kind][0]
    if target not in _TARGETS[kind]:
        message = f"there is no route from {kind} to '{target}'"
        raise source.unsupported(0, message, f"{kind} goes to: {', '.join(_TARGETS[kind])}")
    report_idle_options(module, kind, target, options, language)
    pipeline = Pipeline(module, watch)
    reflection, text = None, None
    if target == "llvm":
        from spirula.routes import llvm

        output, text = llvm.translate(pipeline, options)
    else:
        output, reflection = _translate(pipeline, kind, target, options, names_vulkan)
    _refuse_losses(module, options)
    if isinstance(output, bytes) and target != "llvm":
        if options.check:
            _check_output(source, output)
        if options.as_text:
            from spirula.spirv.text.disassembler import disassemble

            output = disassemble(output)
    return output, tuple(module.diagnostics), reflection, text


def _compile(source: Source, target: str, options: Options) -> Compiled:
    from spirula.frontend.compiler import compile_source

    compiled = compile_source(source.name, source.data, target, options)
    if compiled is None:
        from spirula.input.wrong_format import refuse_wrong_format

        raise refuse_wrong_format(source)
    return compiled


def _as_kernel_spirv(pipeline: Pipeline, options: Options) -> Module:
    """A source goes to LLVM IR through SPIR-V, so that the writer's options apply to it."""
    from spirula.routes import opencl

    first = pipeline.module
    kernels = Source(first.source.name, opencl.translate(pipeline, options), False)
    module = read_for_llvm(kernels, formats.SPIRV_BINARY)
    module.diagnostics[:0] = first.diagnostics
    return module


def _refuse_losses(module: Module, options: Options) -> None:
    """One report has them all. Those that the caller accepts stay warnings."""
    refusals = [d for d in module.diagnostics if d.loss and d.loss not in options.accept]
    for refusal in refusals:
        refusal.severity = "error"
        refusal.help += f"; or pass --accept {refusal.loss}"
    if refusals:
        raise Unsupported(*refusals)


def _translate(
    pipeline: Pipeline, kind: str, target: str, options: Options, names_vulkan: bool
) -> tuple[bytes | str, schema.Reflection | None]:
    """The output and its reflection."""
    if target == "wgsl":
        from spirula.routes import wgsl

        pipeline.module.target = wgsl.make_target(options, kind)
        kernels = None if kind == SHADER else _to_compute_shader(pipeline, options)
        return wgsl.translate(pipeline, options, kernels)
    if target == "vulkan" and kind != SHADER:
        from spirula.routes import vulkan

        pipeline.module.target = vulkan.make_target(options)
        return vulkan.translate(pipeline, options, _to_compute_shader(pipeline, options))
    if target == "tree":
        from spirula.routes import tree

        return tree.translate(pipeline, options, kind == LLVM), None
    if kind == LLVM:
        from spirula.routes import opencl

        return opencl.translate(pipeline, options), None
    from spirula.routes import same_model

    return same_model.translate(pipeline, options, names_vulkan), None


def _to_compute_shader(pipeline: Pipeline, options: Options) -> Interface:
    from spirula.routes.kernels import to_compute_shader

    return to_compute_shader(pipeline, options)


def _check_output(source: Source, output: bytes) -> None:
    """Every route refuses an input whose faults it would pass on, so these are our own."""
    from spirula.routes.check import check

    faults = check(source.name, output, False)
    if faults:
        raise AssertionError(f"the output breaks a rule of control flow: {faults[0]}")
