"""`spirula view`."""

from __future__ import annotations

import os

from spirula.cli.arguments import Arguments, Command, Flag, UsageError
from spirula.cli.files import protect_input, read_input, write_outputs
from spirula.options import PICTURE_FORMATS, TARGETS


def _run(arguments: Arguments) -> int:
    from spirula.routes.view import view

    path = arguments.only_input()
    output = arguments.last("--output") or "-"
    extension = "html" if output == "-" else os.path.splitext(output)[1][1:].lower()
    form = arguments.choice("--format", PICTURE_FORMATS) or extension
    if form not in PICTURE_FORMATS:
        raise UsageError(f"'{output}' does not tell the format; use .html, .svg or .dot")
    target = arguments.choice("--to", TARGETS) or ""
    protect_input(path, output)
    name, data = read_input(path)
    picture = view(name, data, form, arguments.last("--function"), target, arguments.has("--lcssa"))
    write_outputs([(output, picture.encode("utf-8", "backslashreplace"))])
    return 0


COMMAND = Command(
    "view",
    "INPUT [-o OUTPUT] [options]",
    "Draw the control flow of each function.",
    "Loops and selections are nested regions, and the faults that 'check' finds are marked.",
    [
        Flag("--output", "OUTPUT", "an .html, .svg or .dot file", short="-o"),
        Flag("--format", "FORMAT", "html, svg or dot, whatever the output's name"),
        Flag("--function", "NAME", "draw only this function"),
        Flag("--to", "TARGET", "put the translation beside the input"),
        Flag("--lcssa", "", "also mark values that leave their loops unclosed"),
    ],
    _run,
)
