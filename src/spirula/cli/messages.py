"""What the commands say when they are asked for help, or fail. A translation imports none of it."""

from __future__ import annotations

import os

from spirula import __version__, options
from spirula.cli.arguments import Command
from spirula.errors import Diagnostic, Error

# The exit status that goes with an internal error.
OUR_FAULT = 70
_JSON_FIELDS = (
    "rule", "message", "help", "function", "blocks", "line", "column", "instruction",
)  # fmt: skip


def version() -> str:
    is_interpreted = str(options.__file__).endswith((".py", ".pyc"))
    return f"spirula {__version__} ({'interpreted' if is_interpreted else 'compiled'})"


def overview(commands: list[Command]) -> str:
    lines = ["usage: spirula COMMAND ... | --version", ""]
    lines += ["Translate between LLVM IR, SPIR-V and WGSL.", "", "commands:"]
    lines += [f"  {command.name:<12}{command.summary}" for command in commands]
    return "\n".join([*lines, "", "'spirula COMMAND --help' lists a command's options."])


def help_text(command: Command) -> str:
    from textwrap import fill

    lines = [f"usage: spirula {command.name} {command.usage}", ""]
    lines += [fill(f"{command.summary} {command.details}", 80), "", "options:"]
    for flag in command.flags:
        names = f"{flag.short}, {flag.name}" if flag.short else flag.name
        head = f"  {names} {flag.placeholder}".ljust(26)
        lines.append(fill(flag.help, 80, initial_indent=head, subsequent_indent=" " * 26))
    return "\n".join(lines)


def diagnose(error: Exception, path: str) -> list[Diagnostic]:
    """What to say of any failure. `path` is the input, if it is known."""
    if isinstance(error, Error):
        return list(error.diagnostics)
    if isinstance(error, OSError):
        return [Diagnostic("error", str(error.strerror or error), file=error.filename or path)]
    if isinstance(error, MemoryError):
        return [Diagnostic("error", "out of memory", file=path)]
    if os.environ.get("SPIRULA_TRACEBACK"):
        import traceback

        traceback.print_exception(error)
    help = (
        "this is a fault of spirula's; please report it with the input "
        "(SPIRULA_TRACEBACK=1 shows where)"
    )
    return [Diagnostic("internal error", f"{type(error).__name__}: {error}", help, path)]


def as_json_data(diagnostic: Diagnostic) -> dict[str, object]:
    return {field: getattr(diagnostic, field) for field in _JSON_FIELDS}
