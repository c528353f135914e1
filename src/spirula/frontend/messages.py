"""clang's messages, as diagnostics."""

from __future__ import annotations

import os
import re

from spirula.errors import Diagnostic
from spirula.frontend.places import Places, is_ours

# With these, each message is one line.
FLAGS = ["-fno-caret-diagnostics", "-fno-color-diagnostics", "-fno-diagnostics-fixit-info"]
FLAGS += ["-fmessage-length=0", "-fno-crash-diagnostics", "-ferror-limit=10"]

_MESSAGE = re.compile(r"(?:(.*?)(?::(\d+):(\d+))?: )??(?:fatal )?(error|warning|note): (.*)")
# An overloaded builtin has a note for each of its dozens of forms.
_MOST_NOTES = 4
_NO_LAUNCH = "a launch from the device is not supported; launch each kernel from the host"
# What to do about an error, by a part of the message.
_HELP = {
    "file not found": "give its folder with -I",
    "kernel launch from __device__": _NO_LAUNCH,
    "reference to __global__ function": _NO_LAUNCH,
    "unknown argument": "check --clang-flag",
}


def parse(said: bytes, name: str, text: bytes) -> list[Diagnostic]:
    """Errors come with their notes. Without errors, the warnings are given."""
    places = Places(name, text)
    errors: list[Diagnostic] = []
    warnings: list[Diagnostic] = []
    notes_left = 0
    for match in filter(None, map(_MESSAGE.fullmatch, os.fsdecode(said).splitlines())):
        file, line, column, severity, message = match.groups()
        diagnostic = Diagnostic(severity, message, "", name)
        is_placed = line is not None and file not in ("<command line>", "<built-in>")
        if is_placed:
            places.point(diagnostic, file, int(line), int(column))
        if severity == "error":
            diagnostic.help = next((help for part, help in _HELP.items() if part in message), "")
            errors.append(diagnostic)
            notes_left = _MOST_NOTES
        elif severity == "warning":
            warnings.append(diagnostic)
            notes_left = 0
        elif notes_left and is_placed and not is_ours(file) and not _repeats(diagnostic, errors):
            errors.append(diagnostic)
            notes_left -= 1
    return errors or warnings


def _repeats(note: Diagnostic, earlier: list[Diagnostic]) -> bool:
    """A builtin has no declaration, so clang lists its forms at the call."""
    last = earlier[-1]
    is_same_place = (note.file, note.line, note.column) == (last.file, last.line, last.column)
    return is_same_place and note.message.startswith("candidate")
