"""The command's entry: it runs a subcommand and turns every outcome into an exit status."""

from __future__ import annotations

import gc
import os
import sys

from spirula import __version__
from spirula.cli.arguments import UsageError, help_text, parse
from spirula.cli.check import CHECK
from spirula.cli.repair import REPAIR
from spirula.cli.translate import TRANSLATE
from spirula.cli.view import VIEW
from spirula.errors import Error

DONE = 0
REFUSED = 1
USAGE = 2
OUR_FAULT = 70

COMMANDS = {command.name: command for command in [TRANSLATE, CHECK, REPAIR, VIEW]}


def run() -> None:
    """Run `main` as a whole process."""
    import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`.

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
        status = _dispatch(words)
        sys.stdout.flush()
    except UsageError as error:
        command = f"spirula {words[0]}" if words and words[0] in COMMANDS else "spirula"
        print(f"spirula: error: {error}\n  help: see '{command} --help'", file=sys.stderr)
        return USAGE
    except Error as error:
        print(error, file=sys.stderr)
        return REFUSED
    except OSError as error:
        print(f"{error.filename or 'spirula'}: error: {error.strerror}", file=sys.stderr)
        return REFUSED
    except Exception as error:
        _report_fault(error)
        return OUR_FAULT
    return status


def _dispatch(words: list[str]) -> int:
    if not words:
        raise UsageError("no command given")
    if words[0] == "--version":
        print(f"spirula {__version__} ({_build()})")
    elif words[0] in ("-h", "--help"):
        print(_overview())
    elif words[0] not in COMMANDS:
        raise UsageError(f"unknown command '{words[0]}'; choose from {', '.join(COMMANDS)}")
    else:
        command = COMMANDS[words[0]]
        arguments = parse(command, words[1:])
        if not arguments.has("--help"):
            return command.run(arguments)
        print(help_text(command))
    return DONE


def _build() -> str:
    from spirula import options

    return "interpreted" if str(options.__file__).endswith((".py", ".pyc")) else "compiled"


def _overview() -> str:
    lines = ["usage: spirula COMMAND ... | --version", ""]
    lines += ["Translate between LLVM IR, SPIR-V and WGSL.", "", "commands:"]
    lines += [f"  {name:<12}{command.summary}" for name, command in COMMANDS.items()]
    return "\n".join([*lines, "", "'spirula COMMAND --help' lists a command's options."])


def _report_fault(error: Exception) -> None:
    if os.environ.get("SPIRULA_TRACEBACK"):
        import traceback

        traceback.print_exception(error)
    print(
        f"spirula: internal error: {type(error).__name__}: {error}\n"
        "  help: this is a fault of spirula's; please report it with the input "
        "(SPIRULA_TRACEBACK=1 shows where)",
        file=sys.stderr,
    )
