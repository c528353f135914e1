"""llvm-spirv's flags, and LLVM's way of writing a command line."""

from __future__ import annotations

import os

from spirula.cli.arguments import Arguments, UsageError
from spirula.options import LOSSES, SPIRV_VERSIONS

# The directions in which a flag has an effect.
FORWARD = "from LLVM IR to SPIR-V"
REVERSE = "from SPIR-V to LLVM IR"
BOTH = ""
# A switch takes `=true` or `=false`, and an optional list only a value that is joined by `=`.
SWITCH = ""
OPTIONAL_LIST = "[=PREFIX,...]"

# By name: a placeholder for the value or else its choices, the direction, and the help.
FLAGS: dict[str, tuple[str | tuple[str, ...], str, str]] = {
    "o": ("FILE", BOTH, "the output; by default the input's name with .spv, or .bc with -r"),
    "r": (SWITCH, BOTH, "translate SPIR-V to LLVM bitcode"),
    "spirv-max-version": (tuple(SPIRV_VERSIONS), BOTH, "the newest SPIR-V version"),
    "spirv-ext": ("+NAME,-NAME,...", BOTH, "allow or forbid extensions; 'all' is a name too"),
    "spirv-target-env": (("CL1.2", "CL2.0", "SPV-IR"), REVERSE, "how builtins are spelled"),
    "spirv-builtin-format": (("function", "global"), REVERSE, "SPV-IR's builtin variables"),
    "spirv-allow-unknown-intrinsics": (OPTIONAL_LIST, BOTH, "keep them as calls"),
    "spirv-debug-info-version": (
        ("ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200", "legacy"),
        FORWARD,
        "the instruction set of the debug information",
    ),
    "spirv-allow-extra-diexpressions": (SWITCH, BOTH, "allow more of DWARF's operations"),
    "spirv-fp-contract": (("on", "off", "fast"), BOTH, "whether operations may be contracted"),
    "spirv-replace-fmuladd-with-ocl-mad": (SWITCH, FORWARD, "write llvm.fmuladd as mad (default)"),
    "spirv-ext-inst": (("none", "OpenCL.std"), FORWARD, "OpenCL.std writes llvm.fmuladd as mad"),
    "spirv-gen-kernel-arg-name-md": (SWITCH, BOTH, "write kernel_arg_name metadata"),
    "preserve-ocl-kernel-arg-type-metadata-through-string": (
        SWITCH,
        BOTH,
        "carry the types of kernel arguments in OpString",
    ),
    "spirv-preserve-auxdata": (SWITCH, BOTH, "carry attributes and metadata"),
    "spirv-emit-function-ptr-addr-space": (SWITCH, BOTH, "always so in SPIR-V; refused with -r"),
    "spec-const": ("'ID:TYPE:VALUE ...'", BOTH, "set specialization constants (with -r)"),
    "spec-const-info": (SWITCH, BOTH, "list the specialization constants of a SPIR-V module"),
    "spirv-print-report": (SWITCH, BOTH, "list what a SPIR-V module declares"),
    "accept": (tuple(LOSSES), BOTH, "allow the loss that a refusal names; may be repeated"),
    "spirv-tools-dis": (SWITCH, BOTH, "write SPIR-V assembly"),
    "spirv-verify-regularize-passes": (SWITCH, BOTH, "has no effect"),
    "spirv-use-llvm-backend-target": (SWITCH, BOTH, "has no effect"),
    "spirv-error-handling": (("abort", "exit", "ignore"), BOTH, "has no effect"),
    "spirv-addrspace-map": ("FROM:TO,...", REVERSE, "taken if it changes no address space"),
    "spirv-function-program-addrspace": ("N", REVERSE, "taken if it is 0"),
    "color": (SWITCH, BOTH, "has no effect"),
    "version": (SWITCH, BOTH, "show the version"),
    "help": (SWITCH, BOTH, "show this help"),
}
_ALIASES = {"h": "help", "help-list": "help", "help-hidden": "help", "help-list-hidden": "help"}
_OWN_TEXT = "use SPIR-V assembly, which --spirv-tools-dis writes and -r reads"
# Switches that are taken only at the value which they have by default, and the way out.
_FIXED = {
    "s": (False, "translate to SPIR-V and back"),
    "spirv-text": (False, _OWN_TEXT),
    "to-text": (False, _OWN_TEXT),
    "to-binary": (False, _OWN_TEXT),
    "spirv-debug": (False, "leave it out"),
    "spirv-mem2reg": (False, "run `opt -passes=mem2reg` first"),
    "fnvar-spec-enable": (False, "specialize the module with llvm-spirv first"),
    "spirv-lower-const-expr": (True, "leave it out"),
    "spirv-erase-cl-md": (True, "leave it out"),
    "spirv-expand-step": (True, "leave it out"),
}
_TRUTHS = {
    "": True, "1": True, "true": True, "True": True, "TRUE": True,
    "0": False, "false": False, "False": False, "FALSE": False,
}  # fmt: skip
_MAX_RESPONSE_FILES = 1000


def spelled(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"


def is_on(arguments: Arguments, name: str, default: bool = False) -> bool:
    value = arguments.last(name)
    return default if value is None else _TRUTHS[value]


def comma_list(arguments: Arguments, name: str) -> list[str]:
    return [item for value in arguments.every(name) for item in value.split(",")]


def parse(words: list[str]) -> Arguments:
    """One dash is as good as two, and a value follows `=` or is the next word."""
    arguments = Arguments()
    remaining = iter(_with_response_files(words))
    for word in arguments.options(remaining):
        name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
        name = _ALIASES.get(name, name)
        takes = _takes(name)
        if takes not in (SWITCH, OPTIONAL_LIST) and not equals:
            following = next(remaining, None)
            if following is None:
                raise UsageError(f"{spelled(name)} needs a value")
            value = following
        _check_value(name, takes, value)
        arguments.add(name, value)
        if name in ("help", "version"):
            break
    return arguments


def _takes(name: str) -> str | tuple[str, ...]:
    if name in FLAGS:
        return FLAGS[name][0]
    if name in _FIXED:
        return SWITCH
    from spirula.cli.arguments import suggestion

    close = suggestion(spelled(name), [spelled(known) for known in FLAGS])
    raise UsageError(f"the option '{spelled(name)}' is not supported{close}")


def _check_value(name: str, takes: str | tuple[str, ...], value: str) -> None:
    if isinstance(takes, tuple) and value not in takes:
        raise UsageError(f"{spelled(name)} takes one of {', '.join(takes)}, not '{value}'")
    if takes == SWITCH and value not in _TRUTHS:
        raise UsageError(f"{spelled(name)} takes true or false, not '{value}'")
    if name in _FIXED and _TRUTHS[value] != _FIXED[name][0]:
        given = f"{spelled(name)}={value}" if value else spelled(name)
        raise UsageError(f"the option '{given}' is not supported; {_FIXED[name][1]}")


def _with_response_files(words: list[str]) -> list[str]:
    """`@FILE` stands for the words in that file, if there is one."""
    expanded = []
    waiting = words[::-1]
    files_read = 0
    while waiting:
        word = waiting.pop()
        if not word.startswith("@") or not os.path.exists(word[1:]):
            expanded.append(word)
            continue
        files_read += 1
        if files_read > _MAX_RESPONSE_FILES:
            raise UsageError(f"the response file '{word[1:]}' includes itself")
        waiting += _response_words(word[1:])[::-1]
    return expanded


def _response_words(path: str) -> list[str]:
    import shlex

    with open(path, "rb") as file:
        data = file.read()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    try:
        text = data.decode(encoding, "surrogateescape")
        # On Windows a backslash is part of a path.
        return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise UsageError(f"cannot read the response file '{path}': {error}") from None


def help_text(program: str) -> str:
    lines = [f"usage: {program} [options] [INPUT]", ""]
    lines += ["Translate LLVM IR to Kernel SPIR-V, or back, by llvm-spirv's command line.", ""]
    lines.append("options:")
    for name, (takes, _, help) in FLAGS.items():
        value = "|".join(takes) if isinstance(takes, tuple) else takes
        equals = "" if takes in (SWITCH, OPTIONAL_LIST) else "="
        lines += [f"  {spelled(name)}{equals}{value}", f"        {help}"]
    return "\n".join(lines)
