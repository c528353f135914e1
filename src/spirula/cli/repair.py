"""`spirula repair`."""

from __future__ import annotations

import sys

from spirula.cli.arguments import Arguments, Command, Flag
from spirula.cli.files import encoded, protect_input, read_input, wants_text, write_outputs
from spirula.result import Result


def _run(arguments: Arguments) -> int:
    from spirula.input.formats import SPIRV_ASSEMBLY, identify
    from spirula.routes.repair import repair

    output = arguments.last("--output") or "-"
    path = arguments.only_input()
    if output != path or path == "-":
        protect_input(path, output, "to repair a file in place, spell both names alike")
    name, data = read_input(path)
    result = Result(*repair(name, data, arguments.has("--lcssa")))
    for change in result.warnings:
        print(change, file=sys.stderr)
    keeps_text = (
        not result.warnings and wants_text(output) and identify(name, data)[1] == SPIRV_ASSEMBLY
    )
    if not keeps_text:
        data = encoded(result.text) if wants_text(output) else result.data
    write_outputs([(output, data)])
    return 0


COMMAND = Command(
    "repair",
    "INPUT [-o OUTPUT] [options]",
    "Repair the control flow of a SPIR-V module.",
    "It changes as little as it can and lists each change. A valid module comes out byte for byte.",
    [
        Flag("--output", "OUTPUT", "a binary, or assembly if it ends in .spvasm", short="-o"),
        Flag("--lcssa", "", "also close the loops"),
    ],
    _run,
)
