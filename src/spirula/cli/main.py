"""The command's entry: it runs a subcommand and turns every outcome into an exit status."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`.
import gc
import os
import sys

from spirula.cli.arguments import Command, UsageError, parse
from spirula.errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

DONE = 0
REFUSED = 1
USAGE = 2

# Each is a module of this package, which has a `COMMAND` and is imported only to be run.
COMMANDS = ("translate", "check", "repair", "view")


def run() -> None:
    as_process(main)


def as_process(main: Callable[[list[str]], int]) -> None:
    """Run `main` on the command line, and end the process with its status."""
    # Compiled loops do not poll for signals, so Python's own handler would ignore Ctrl-C.
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    if hasattr(_signal, "SIGPIPE"):
        _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
    gc.disable()
    status = main(sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)  # Freeing a large module takes as long as building it.


def main(words: list[str]) -> int:
    try:
        return status_of(_dispatch, words)
    except UsageError as error:
        command = f"spirula {words[0]}" if words and words[0] in COMMANDS else "spirula"
        print(f"spirula: error: {error}\n  help: see '{command} --help'", file=sys.stderr)
        return USAGE


def status_of(action: Callable[[list[str]], int], words: list[str]) -> int:
    """Run `action`, and report any failure but a wrong command line."""
    try:
        status = action(words)
        if sys.stdout is not None:  # A build server may have closed it.
            sys.stdout.flush()
    except UsageError:
        raise
    except Exception as error:
        from spirula.cli.messages import OUR_FAULT, diagnose

        for diagnostic in diagnose(error, ""):
            print(diagnostic, file=sys.stderr)
        return REFUSED if isinstance(error, (Error, OSError, MemoryError)) else OUR_FAULT
    return status


def _dispatch(words: list[str]) -> int:
    if not words:
        raise UsageError("no command given")
    if words[0] in COMMANDS:
        command = _load(words[0])
        arguments = parse(command, words[1:])
        if not arguments.has("--help"):
            return command.run(arguments)
    from spirula.cli.messages import help_text, overview, version

    if words[0] in COMMANDS:
        print(help_text(command))
    elif words[0] == "--version":
        print(version())
    elif words[0] in ("-h", "--help"):
        print(overview([_load(name) for name in COMMANDS]))
    else:
        raise UsageError(f"unknown command '{words[0]}'; choose from {', '.join(COMMANDS)}")
    return DONE


def _load(name: str) -> Command:
    if name == "translate":  # Compiled code finds a module that it names without the disk.
        from spirula.cli.translate import COMMAND

        return COMMAND
    command: Command = __import__(f"spirula.cli.{name}", fromlist=["COMMAND"]).COMMAND
    return command
