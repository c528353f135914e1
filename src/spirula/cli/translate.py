"""`spirula translate`."""

from __future__ import annotations

import os
import sys

import spirula.routes  # noqa: F401  # See the comment there.
from spirula.cli.arguments import Arguments, Command, Flag, UsageError
from spirula.cli.files import (
    encoded,
    is_same_output,
    protect_input,
    read_input,
    wants_text,
    write_outputs,
)
from spirula.options import (
    BUILTIN_SPELLINGS,
    DEBUG_FORMATS,
    FEATURES,
    LANGUAGES,
    SPIRV_VERSIONS,
    SUB_GROUP_SIZES,
    TARGETS,
    Options,
    make_options,
)
from spirula.routes import dispatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from spirula.routes.dispatch import Outcome

# The targets that can be written to each extension. An empty one stands for the input's default.
_TARGETS_BY_EXTENSION = {
    ".spv": ("", "opencl", "vulkan"),
    ".spvasm": ("", "opencl", "vulkan"),
    ".wgsl": ("wgsl",),
    ".ll": ("llvm",),
    ".bc": ("llvm",),
}
_JAVASCRIPT = (".js", ".mjs")
# The flags that change a SPIR-V module which keeps its execution model.
_EDITS = ("--entry", "--spirv-version", "--strip-debug")


def _run(arguments: Arguments) -> int:
    settings = _settings(arguments)
    try:
        options = make_options(**settings)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if arguments.has("--verify-each"):
        os.environ[dispatch.VERIFY_EACH] = "1"  # The workers of a batch inherit it.
    watching = [flag for flag in ("--print-after", "--time-passes") if arguments.has(flag)]
    if arguments.has("--out-dir"):
        if watching:
            raise UsageError(f"{watching[0]} goes with one input, and not with --out-dir")
        from spirula.cli.batch.run import run_batch

        return run_batch(arguments, arguments.choice("--to", TARGETS) or "", settings)
    path = _only_file(arguments)
    output = arguments.last("--output") or "-"
    extension = os.path.splitext(output)[1].lower()
    if extension in _JAVASCRIPT:
        from spirula.cli.javascript import run_javascript

        return run_javascript(arguments, path, output, settings)
    target = _target(arguments.choice("--to", TARGETS), output, extension)
    reflection_path = arguments.last("--reflect")
    if reflection_path is not None and target not in ("wgsl", "vulkan"):
        raise UsageError("--reflect goes with the target wgsl, or with --to vulkan for a kernel")
    if reflection_path is not None:
        if is_same_output(reflection_path, output):
            raise UsageError("--reflect and --output name the same file")
        protect_input(path, reflection_path)
    edits_in_place = output == path != "-" and not target and any(map(arguments.has, _EDITS))
    if not edits_in_place:
        protect_input(path, output)
    options.as_text = wants_text(output)
    options.wants_notes = arguments.has("--explain")
    name, data = read_input(path)
    if watching:
        outcome = _watched(arguments, name, data, target, options)
    else:
        outcome = dispatch.run_route(name, data, target, options)
    translation, diagnostics, reflection, _ = outcome
    for diagnostic in diagnostics:
        if diagnostic.severity == "warning" or arguments.has("--explain"):
            print(diagnostic, file=sys.stderr)
    outputs = [(output, encoded(translation))]
    if reflection_path is not None:
        import json

        if reflection is None:
            raise UsageError("--reflect goes with --to vulkan only for a kernel")
        outputs.append((reflection_path, json.dumps(reflection, indent=2).encode() + b"\n"))
    write_outputs(outputs)
    return 0


def _watched(
    arguments: Arguments, name: str, data: bytes, target: str, options: Options
) -> Outcome:
    from spirula.routes.watch import Watch

    verifies_each = os.environ.get(dispatch.VERIFY_EACH) == "1"
    watch = Watch(arguments.every("--print-after"), arguments.has("--time-passes"), verifies_each)
    try:
        outcome = dispatch.run_route(name, data, target, options, watch)
    finally:
        watch.finish()
    if watch.unknown_name():  # Only the input tells the route, and so its passes.
        raise UsageError(watch.unknown_name())
    return outcome


def _only_file(arguments: Arguments) -> str:
    for flag in ("--jobs", "--update", "--format"):
        if arguments.has(flag):
            raise UsageError(f"{flag} goes with --out-dir")
    if len(arguments.inputs) > 1:
        raise UsageError(f"expected one input, and got {len(arguments.inputs)}; give --out-dir")
    path = arguments.only_input()
    if path != "-" and os.path.isdir(path):
        raise UsageError(f"'{path}' is a folder; give --out-dir")
    return path


def _target(asked: str | None, output: str, extension: str) -> str:
    fitting = _TARGETS_BY_EXTENSION.get(extension)
    if asked is not None:
        if fitting is not None and asked not in fitting:
            raise UsageError(f"the target {asked} cannot be written to a {extension} file")
        return asked
    if fitting is not None:
        return fitting[0]
    if output not in ("-", os.devnull):
        known = ", ".join([*_TARGETS_BY_EXTENSION, *_JAVASCRIPT])
        raise UsageError(f"'{output}' does not tell the target; give --to, or use one of {known}")
    return ""


def _settings(arguments: Arguments) -> dict[str, Any]:
    """The keyword arguments of `spirula.translate`."""
    return {
        "spirv_version": arguments.choice("--spirv-version", tuple(SPIRV_VERSIONS)),
        "extensions": arguments.every("--extension"),
        "entry": arguments.last("--entry"),
        "spec": dict(map(_specialization, arguments.every("--spec"))),
        "flip_y": _flip_y(arguments),
        "accept": arguments.every("--accept"),
        "features": arguments.every("--feature"),
        "local_size": _local_size(arguments.last("--local-size")),
        "sub_group_size": _sub_group_size(arguments),
        "image_formats": dict(map(_image_format, arguments.every("--image-format"))),
        "array_lengths": dict(map(_array_length, arguments.every("--array-length"))),
        "fragment": _fragment(arguments),
        "launch_parameters": arguments.has("--launch-parameters") or None,
        "join_buffers": [word.split(",") for word in arguments.every("--join-buffers")],
        "table_buffer": _table_buffer(arguments.last("--table-buffer")),
        "check": arguments.has("--check"),
        "builtins": arguments.choice("--builtins", BUILTIN_SPELLINGS),
        "debug_format": arguments.choice("--debug-format", DEBUG_FORMATS),
        "strip_debug": arguments.has("--strip-debug"),
        "defines": arguments.every("--define"),
        "include_dirs": arguments.every("--include-dir"),
        "std": arguments.last("--std"),
        "language": arguments.choice("--language", LANGUAGES),
        "clang": arguments.last("--clang"),
        "clang_flags": arguments.every("--clang-flag"),
        "instances": arguments.every("--instance"),
        "cuda_path": arguments.last("--cuda-path"),
    }


def _flip_y(arguments: Arguments) -> bool | None:
    asked = [flag == "--flip-y" for flag in ("--flip-y", "--no-flip-y") if arguments.has(flag)]
    if len(asked) > 1:
        raise UsageError("give --flip-y or --no-flip-y, not both")
    return asked[0] if asked else None


def _local_size(word: str | None) -> list[int] | None:
    try:
        return None if word is None else [int(size) for size in word.split(",")]
    except ValueError:
        raise UsageError(f"--local-size takes X,Y,Z, such as 64 or 8,8, not '{word}'") from None


def _table_buffer(word: str | None) -> int | None:
    if word is not None and not (word.isascii() and word.isdigit()):
        raise UsageError(f"--table-buffer takes a number of bytes, such as 1024, not '{word}'")
    return None if word is None else int(word)


def _sub_group_size(arguments: Arguments) -> int | None:
    word = arguments.choice("--sub-group-size", tuple(map(str, SUB_GROUP_SIZES)))
    return None if word is None else int(word)


def _image_format(word: str) -> tuple[str | int, str]:
    argument, equals, format = word.partition("=")
    if not equals:
        raise UsageError(f"--image-format takes ARG=FORMAT, such as 1=rgba8unorm, not '{word}'")
    return argument, format


def _array_length(word: str) -> tuple[str | int, int]:
    name, _, length = word.partition("=")
    if not length.isdecimal():
        raise UsageError(f"--array-length takes NAME=N, such as maps=16, not '{word}'")
    return name, int(length)


def _fragment(arguments: Arguments) -> tuple[str, bytes] | None:
    path = arguments.last("--fragment")
    if path is None:
        return None
    if arguments.has("--out-dir"):
        raise UsageError("--fragment goes with one input, and not with --out-dir")
    for output in arguments.every("--output") + arguments.every("--reflect"):
        protect_input(path, output)
    return read_input(path)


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


COMMAND = Command(
    "translate",
    "INPUT [-o OUTPUT] [options]\n       spirula translate INPUT... --out-dir DIR [options]",
    "Translate a kernel's source, LLVM IR or SPIR-V to another form.",
    "The input's format is told from its content. The output's extension (.spv, .spvasm, "
    ".wgsl, .js, .ll, .bc) chooses its form and the default target. "
    "'-' is standard input or output.",
    [
        Flag("--output", "OUTPUT", "where to write (default: standard output)", short="-o"),
        Flag("--to", "TARGET", ", ".join(TARGETS)),
        Flag("--define", "NAME=VALUE", "define a macro for a source; may be repeated", short="-D"),
        Flag("--include-dir", "DIR", "look for headers here; may be repeated", short="-I"),
        Flag("--std", "VERSION", "the version of the source's language, such as CL2.0"),
        Flag("--language", "NAME", f"{', '.join(LANGUAGES)}, where the suffix does not tell"),
        Flag("--clang", "PATH", "the clang that compiles a source"),
        Flag("--clang-flag", "FLAG", "pass a flag to it; may be repeated"),
        Flag("--instance", "NAME", "compile a CUDA template, as in 'sum<float>'; may be repeated"),
        Flag("--cuda-path", "DIR", "read the headers of this CUDA toolkit, and not spirula's"),
        Flag("--spirv-version", "1.N", "the newest SPIR-V version to write"),
        Flag("--extension", "NAME", "allow a SPIR-V extension; may be repeated"),
        Flag("--explain", "", "print each added or moved block with its reason"),
        Flag("--check", "", "run 'spirula check' on the SPIR-V that is written"),
        Flag("--entry", "NAME", "keep only this entry point"),
        Flag("--spec", "ID=VALUE", "fix a specialization constant; may be repeated"),
        Flag("--builtins", "SPELLING", "cl1.2 (default), cl2.0 or spirv (llvm)"),
        Flag("--debug-format", "FORMAT", "opencl (default) or nonsemantic (opencl)"),
        Flag("--strip-debug", "", "leave out the debug information"),
        Flag("--flip-y", "", "negate the y of a vertex shader's position (wgsl; the default)"),
        Flag("--no-flip-y", "", "leave it, for a Vulkan viewport of negative height"),
        Flag("--accept", "LOSS", "allow a loss of meaning that a refusal names; may be repeated"),
        Flag("--feature", "NAME", f"use {', '.join(FEATURES)} natively; may be repeated"),
        Flag("--local-size", "X,Y,Z", "the workgroup size of kernels that require none"),
        Flag("--sub-group-size", "N", "the size of emulated sub-groups, or of the device's"),
        Flag("--image-format", "ARG=FMT", "the format of an image; may be repeated"),
        Flag("--array-length", "NAME=N", "the length of an unsized array of descriptors"),
        Flag("--fragment", "FILE", "make a vertex shader link with this fragment shader (wgsl)"),
        Flag("--launch-parameters", "", "let the host give an offset, null buffers and any range"),
        Flag("--join-buffers", "ARG,ARG", "bind these buffers, or '*', as one; may be repeated"),
        Flag("--table-buffer", "BYTES", "put constant tables of this size or more in a buffer"),
        Flag("--reflect", "FILE", "write the entry points and bindings as JSON"),
        Flag("--print-after", "NAME", "print the IR after this pass, or 'all'; may be repeated"),
        Flag("--time-passes", "", "print the time that each pass takes"),
        Flag("--verify-each", "", "check the IR after each pass"),
        Flag("--out-dir", "DIR", "translate files and whole folders into DIR"),
        Flag("--jobs", "N", "with --out-dir: how many processes (default: all cores)", short="-j"),
        Flag("--update", "", "with --out-dir: skip the files that are up to date"),
        Flag("--format", "FORMAT", "with --out-dir: text (default), or json on standard output"),
    ],
    _run,
)
