"""`spirula-llvm-spirv`: the two kernel routes behind llvm-spirv's command line."""

from __future__ import annotations

import os
import sys

from spirula.cli.arguments import Arguments, UsageError
from spirula.cli.files import encoded, protect_input, read_input, write_outputs
from spirula.cli.llvm_spirv.flags import (
    FLAGS,
    FORWARD,
    REVERSE,
    comma_list,
    help_text,
    is_on,
    parse,
    spelled,
)
from spirula.cli.main import DONE, REFUSED, as_process, status_of
from spirula.errors import Diagnostic, Error
from spirula.input import formats
from spirula.options import Options, make_options
from spirula.routes import dispatch

_BUILTINS = {"CL1.2": "cl1.2", "CL2.0": "cl2.0", "SPV-IR": "spirv"}
# Each value of --spirv-debug-info-version, and the nearest one that is written.
_DEBUG_VERSIONS = {
    "ocl-100": "ocl-100",
    "legacy": "ocl-100",
    "nonsemantic-shader-100": "nonsemantic-shader-100",
    "nonsemantic-shader-200": "nonsemantic-shader-100",
}
# The way out of a refusal names `spirula translate`'s flags.
_OWN_FLAGS = {
    "--extension SPV_": "--spirv-ext=+SPV_",
    "--extension": "--spirv-ext",
    "--spirv-version 1": "--spirv-max-version=1",
    "--spirv-version": "--spirv-max-version",
}
_LLVM_VERSION = 19


def run() -> None:
    as_process(main)


def main(words: list[str]) -> int:
    try:
        return status_of(_run, words)
    except UsageError as error:
        program = _program()
        print(f"{program}: error: {error}\n  help: see '{program} --help'", file=sys.stderr)
        return REFUSED


def translate(words: list[str], data: bytes) -> bytes:
    """What the command writes for `data`, given flags only. Warnings are left out."""
    return _translate(parse(words), "<input>", data)[0]


def _run(words: list[str]) -> int:
    arguments = parse(words)
    if arguments.has("help") or arguments.has("version"):
        print(help_text(_program()) if arguments.has("help") else _version())
        return DONE
    path = arguments.only_input() if arguments.inputs else "-"
    asks = is_on(arguments, "spec-const-info") or is_on(arguments, "spirv-print-report")
    if asks and not is_on(arguments, "r"):
        from spirula.cli.llvm_spirv.declarations import describe

        print(describe(arguments, *read_input(path)))
        return DONE
    output_path = arguments.last("o") or _default_output(path, is_on(arguments, "r"))
    protect_input(path, output_path, "give -o another name, or check -r")
    for remark in _remarks(arguments):
        print(f"{_program()}: {remark}", file=sys.stderr)
    output, warnings = _translate(arguments, *read_input(path))
    for warning in warnings:
        print(warning, file=sys.stderr)
    write_outputs([(output_path, output)])
    return DONE


def _program() -> str:
    return os.path.basename(sys.argv[0]).removesuffix(".exe")


def _version() -> str:
    """Build systems look for their own LLVM's version here, so a link's name may choose it."""
    from spirula.cli.messages import version

    suffix = _program().rpartition("llvm-spirv-")[2].partition(".")[0]
    major = int(suffix) if suffix.isdecimal() else _LLVM_VERSION
    first_release = f"{major}.{int(major >= 18)}.0"
    lines = [f"LLVM version {first_release}", f"This is {version()} in llvm-spirv's place."]
    return "\n  ".join(["LLVM (http://llvm.org/):", *lines])


def _default_output(path: str, is_reverse: bool) -> str:
    if path == "-":
        return path
    return os.path.splitext(path)[0] + (".bc" if is_reverse else ".spv")


def _remarks(arguments: Arguments) -> list[str]:
    other = FORWARD if is_on(arguments, "r") else REVERSE
    remarks = [
        f"note: {spelled(name)} is ignored, since it applies only {other}"
        for name, (_, direction, _) in FLAGS.items()
        if direction == other and arguments.has(name)
    ]
    asked = arguments.last("spirv-debug-info-version")
    if asked and other == REVERSE and _DEBUG_VERSIONS[asked] != asked:
        remarks.append(f"warning: debug information is {_DEBUG_VERSIONS[asked]}, and not {asked}")
    return remarks


def _translate(arguments: Arguments, name: str, data: bytes) -> tuple[bytes, list[Diagnostic]]:
    """The output and the warnings."""
    is_reverse = is_on(arguments, "r")
    source, format = formats.identify(name, data)
    if is_reverse == (format in (formats.LLVM_TEXT, formats.LLVM_BITCODE)):
        kind, help = ("LLVM IR", "leave out -r") if is_reverse else ("SPIR-V", "give -r")
        raise source.invalid(0, f"this file is {kind} already", help)
    options = _reverse_options(arguments) if is_reverse else _forward_options(arguments)
    options.accept = set(arguments.every("accept"))
    options.kernel_arg_name_md = is_on(arguments, "spirv-gen-kernel-arg-name-md")
    options.kernel_arg_types_as_strings = is_on(
        arguments, "preserve-ocl-kernel-arg-type-metadata-through-string"
    )
    options.preserve_auxdata = is_on(arguments, "spirv-preserve-auxdata")
    prefixes = comma_list(arguments, "spirv-allow-unknown-intrinsics")
    options.allow_unknown_intrinsics = [prefix or "llvm." for prefix in prefixes]
    if is_reverse and any(map(arguments.has, ["spec-const", "spirv-ext", "spirv-max-version"])):
        from spirula.cli.llvm_spirv.declarations import admit

        data = admit(arguments, _extension_choices(arguments), name, data)
    try:
        output, diagnostics, _, _ = dispatch.run_route(
            name, data, "llvm" if is_reverse else "opencl", options
        )
    except Error as error:
        raise type(error)(*map(_with_own_flags, error.diagnostics)) from None
    warnings = [_with_own_flags(each) for each in diagnostics if each.severity == "warning"]
    return encoded(output), warnings


def _forward_options(arguments: Arguments) -> Options:
    debug_version = _DEBUG_VERSIONS[arguments.last("spirv-debug-info-version") or "ocl-100"]
    options = make_options(
        spirv_version=arguments.last("spirv-max-version"),
        extensions=_allowed_extensions(arguments),
        debug_format="opencl" if debug_version == "ocl-100" else "nonsemantic",
    )
    if is_on(arguments, "spirv-preserve-auxdata"):
        options.extensions.add("SPV_KHR_non_semantic_info")
    options.as_text = is_on(arguments, "spirv-tools-dis")
    options.allow_extra_diexpressions = is_on(arguments, "spirv-allow-extra-diexpressions")
    options.fp_contract = arguments.last("spirv-fp-contract") or "on"
    options.replace_fmuladd_with_mad = arguments.last("spirv-ext-inst") == "OpenCL.std" or is_on(
        arguments, "spirv-replace-fmuladd-with-ocl-mad", default=True
    )
    return options


def _reverse_options(arguments: Arguments) -> Options:
    if is_on(arguments, "spirv-emit-function-ptr-addr-space"):
        raise UsageError("the option '--spirv-emit-function-ptr-addr-space' does not go with -r")
    pairs = [pair.partition(":") for pair in comma_list(arguments, "spirv-addrspace-map") if pair]
    functions = arguments.last("spirv-function-program-addrspace") or "0"
    if functions != "0" or any(old != new for old, _, new in pairs):
        name = "spirv-addrspace-map" if functions == "0" else "spirv-function-program-addrspace"
        raise UsageError(f"{spelled(name)} cannot move an address space; -r writes SPIR's")
    options = make_options(builtins=_BUILTINS[arguments.last("spirv-target-env") or "CL1.2"])
    options.builtin_variables = arguments.last("spirv-builtin-format") == "global"
    return options


def _extension_choices(arguments: Arguments) -> list[tuple[str, bool]]:
    """Each name in `--spirv-ext`, or "all", and whether it is allowed. A later one wins."""
    if not arguments.has("spirv-ext"):
        return []
    from spirula.grammar.extensions import is_known

    choices = []
    for item in comma_list(arguments, "spirv-ext"):
        if not item.startswith(("+", "-")):
            raise UsageError(f"--spirv-ext takes +NAME or -NAME, between commas, not '{item}'")
        if item[1:] != "all" and not is_known(item[1:]):
            raise UsageError(f"--spirv-ext names the unknown extension '{item[1:]}'")
        choices.append((item[1:], item[0] == "+"))
    return choices


def _allowed_extensions(arguments: Arguments) -> set[str]:
    allowed: set[str] = set()
    for name, is_allowed in _extension_choices(arguments):
        if name != "all":
            (allowed.add if is_allowed else allowed.discard)(name)
        elif is_allowed:
            from spirula.grammar.extensions import all_extensions

            allowed.update(all_extensions())
        else:
            allowed.clear()
    return allowed


def _with_own_flags(diagnostic: Diagnostic) -> Diagnostic:
    for flag, own in _OWN_FLAGS.items():
        diagnostic.help = diagnostic.help.replace(flag, own)
    return diagnostic
