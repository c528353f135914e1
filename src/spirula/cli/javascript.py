"""`spirula translate -o kernels.js`."""

from __future__ import annotations

import os
import sys
from typing import Any

from spirula.cli.arguments import Arguments, UsageError
from spirula.cli.files import encoded, protect_input, read_input, write_outputs
from spirula.launch.javascript.module import write_module
from spirula.launch.variants import Translator

# The extension of a module's declarations, by its own.
_DECLARATIONS = {".js": ".d.ts", ".mjs": ".d.mts"}
# The module has each kernel several times, with and without the device's features.
_FOR_ONE_TRANSLATION = (
    "--to",
    "--reflect",
    "--feature",
    "--explain",
    "--print-after",
    "--time-passes",
)


def run_javascript(arguments: Arguments, path: str, output: str, settings: dict[str, Any]) -> int:
    for flag in _FOR_ONE_TRANSLATION:
        if arguments.has(flag):
            raise UsageError(f"{flag} does not go with a JavaScript module")
    stem, extension = os.path.splitext(output)
    declarations = stem + _DECLARATIONS[extension.lower()]
    protect_input(path, output)
    protect_input(path, declarations)
    module = write_module(Translator(*read_input(path), settings))
    for warning in module.warnings:
        print(warning, file=sys.stderr)
    write_outputs([(output, encoded(module.script)), (declarations, encoded(module.declarations))])
    return 0
