"""`spirula check`."""

from __future__ import annotations

import sys

from spirula.cli.arguments import Arguments, Command, Flag, UsageError
from spirula.cli.files import read_input
from spirula.cli.messages import as_json_data, diagnose
from spirula.errors import Diagnostic, Error

_JSON_VERSION = 1


def _run(arguments: Arguments) -> int:
    as_json = arguments.choice("--format", ("text", "json")) == "json"
    if not arguments.inputs:
        raise UsageError("expected at least one file")
    reports = [(path, _faults(path, arguments.has("--lcssa"))) for path in arguments.inputs]
    if as_json:
        import json

        files = [
            {"file": path, "faults": list(map(as_json_data, faults))} for path, faults in reports
        ]
        print(json.dumps({"version": _JSON_VERSION, "files": files}, indent=2))
    else:
        for _, faults in reports:
            for fault in faults:
                print(fault, file=sys.stderr)
    return int(any(faults for _, faults in reports))


def _faults(path: str, lcssa: bool) -> list[Diagnostic]:
    """A file that cannot be checked must not hide the faults of the others."""
    from spirula.routes.check import check

    try:
        return check(*read_input(path), lcssa)
    except (Error, OSError) as error:
        return diagnose(error, path)


COMMAND = Command(
    "check",
    "FILE... [options]",
    "Report every fault of control flow.",
    "It applies SPIR-V's rules for block order, dominance, phis and merges, and in Shader modules "
    "the structured rules. It is not a whole spirv-val: what passes may break other rules.",
    [
        Flag("--lcssa", "", "also list each value that leaves its loop unclosed (LLVM IR too)"),
        Flag("--format", "FORMAT", "text (default), or json on standard output"),
    ],
    _run,
)
