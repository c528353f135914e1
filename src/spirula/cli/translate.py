"""`spirula translate`."""

from __future__ import annotations

import os
import sys

from spirula.api import FEATURES, SPIRV_VERSIONS, TARGETS, make_options, set_kernel_options
from spirula.cli.arguments import Arguments, Command, Flag, UsageError
from spirula.cli.files import output_form, read_input, write_outputs
from spirula.result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.options import Options

# The targets that can be written to each extension. An empty one stands for the input's default.
_TARGETS_BY_EXTENSION = {
    ".spv": ("", "opencl", "vulkan"),
    ".spvasm": ("", "opencl", "vulkan"),
    ".wgsl": ("wgsl",),
    ".ll": ("llvm",),
    ".bc": ("llvm",),
}


def _run(arguments: Arguments) -> int:
    path = arguments.only_input()
    output = arguments.last("--output") or "-"
    extension = os.path.splitext(output)[1].lower()
    target = _target(arguments.choice("--to", TARGETS), output, extension)
    reflection_path = arguments.last("--reflect")
    if reflection_path is not None and target not in ("wgsl", "vulkan"):
        raise UsageError("--reflect goes with the target wgsl, or with --to vulkan for a kernel")
    if reflection_path == output:
        raise UsageError("--reflect and --output name the same file")
    options = _options(arguments)
    name, data = read_input(path)
    from spirula.routes.dispatch import run_route

    result = Result(*run_route(name, data, target, options))
    for diagnostic in result.warnings + (result.notes if arguments.has("--explain") else ()):
        print(diagnostic, file=sys.stderr)
    outputs = [(output, output_form(result, output))]
    if reflection_path is not None:
        import json

        if result.reflection is None:
            raise UsageError("--reflect goes with --to vulkan only for a kernel")
        outputs.append((reflection_path, json.dumps(result.reflection, indent=2).encode() + b"\n"))
    write_outputs(outputs)
    return 0


def _target(asked: str | None, output: str, extension: str) -> str:
    fitting = _TARGETS_BY_EXTENSION.get(extension)
    if asked is not None:
        if fitting is not None and asked not in fitting:
            raise UsageError(f"the target {asked} cannot be written to a {extension} file")
        return asked
    if fitting is not None:
        return fitting[0]
    if output not in ("-", os.devnull):
        known = ", ".join(_TARGETS_BY_EXTENSION)
        raise UsageError(f"'{output}' does not tell the target; give --to, or use one of {known}")
    return ""


def _options(arguments: Arguments) -> Options:
    try:
        options = make_options(
            arguments.choice("--spirv-version", tuple(SPIRV_VERSIONS)),
            arguments.every("--extension"),
            arguments.last("--entry"),
            dict(map(_specialization, arguments.every("--spec"))),
            arguments.has("--flip-y"),
            arguments.has("--check"),
        )
        set_kernel_options(
            options,
            arguments.every("--feature"),
            _local_size(arguments.last("--local-size")),
            dict(map(_image_format, arguments.every("--image-format"))),
        )
    except ValueError as error:
        raise UsageError(str(error)) from None
    return options


def _local_size(word: str | None) -> list[int] | None:
    try:
        return None if word is None else [int(size) for size in word.split(",")]
    except ValueError:
        raise UsageError(f"--local-size takes X,Y,Z, such as 64 or 8,8, not '{word}'") from None


def _image_format(word: str) -> tuple[str | int, str]:
    argument, equals, format = word.partition("=")
    if not equals:
        raise UsageError(f"--image-format takes ARG=FORMAT, such as 1=rgba8unorm, not '{word}'")
    return argument, format


def _specialization(word: str) -> tuple[int, bool | int | float]:
    key, _, text = word.partition("=")
    try:
        if text in ("true", "false"):
            return int(key), text == "true"
        if "0x" in text:
            return int(key), int(text, 16)
        return int(key), int(text) if text.lstrip("+-").isdigit() else float(text)
    except ValueError:
        raise UsageError(f"--spec takes ID=VALUE, such as 0=64 or 1=true, not '{word}'") from None


TRANSLATE = Command(
    "translate",
    "INPUT [-o OUTPUT] [options]",
    "Translate LLVM IR or SPIR-V to another form.",
    "The input's format is told from its content. The output's extension (.spv, .spvasm, .wgsl) "
    "chooses its form and the default target. '-' is standard input or output.",
    [
        Flag("--output", "OUTPUT", "where to write (default: standard output)", short="-o"),
        Flag("--to", "TARGET", ", ".join(TARGETS)),
        Flag("--spirv-version", "1.N", "the newest SPIR-V version to write"),
        Flag("--extension", "NAME", "allow a SPIR-V extension; may be repeated"),
        Flag("--explain", "", "print each added or moved block with its reason"),
        Flag("--check", "", "run 'spirula check' on the SPIR-V that is written"),
        Flag("--entry", "NAME", "keep only this entry point"),
        Flag("--spec", "ID=VALUE", "fix a specialization constant; may be repeated"),
        Flag("--flip-y", "", "negate the y of a vertex shader's position (wgsl)"),
        Flag("--feature", "NAME", f"let a kernel use {', '.join(FEATURES)}; may be repeated"),
        Flag("--local-size", "X,Y,Z", "the workgroup size of kernels that require none"),
        Flag("--image-format", "ARG=FMT", "the format of an image that a kernel writes"),
        Flag("--reflect", "FILE", "write the entry points and bindings as JSON"),
    ],
    _run,
)
