"""From a place as clang names it to a diagnostic with the line of the source."""

from __future__ import annotations

import os

from spirula.errors import Diagnostic, Error
from spirula.frontend.clang import HEADERS
from spirula.input.limits import read_file

# What clang calls the source, since it comes through a pipe.
_MAIN_FILE = ("<stdin>", "-")


def is_ours(file: str) -> bool:
    """Whether a file is one of spirula's headers, whose lines would tell a user nothing."""
    return file.startswith(HEADERS + os.sep)


class Places:
    """For the source `name` and its headers, each of which is read at most once."""

    def __init__(self, name: str, text: bytes) -> None:
        self._name = name
        self._lines = {name: text.splitlines()}

    def point(self, diagnostic: Diagnostic, file: str, line: int, column: int) -> None:
        """clang's `column` counts bytes, and is 0 for a whole line."""
        path = self._path(file)
        diagnostic.file, diagnostic.line, diagnostic.column = path, line, column or 1
        diagnostic.excerpt = ""
        lines = self._lines_of(path)
        if 0 < line <= len(lines):
            text = lines[line - 1]
            before = text[: column - 1] if column else text[: len(text) - len(text.lstrip())]
            diagnostic.column = len(before.decode(errors="replace")) + 1
            diagnostic.excerpt = text.decode(errors="replace").rstrip()

    def _path(self, file: str) -> str:
        while file.startswith(("./", "." + os.sep)):
            file = file[2:]
        if file in _MAIN_FILE:
            return self._name
        return os.path.join(os.path.dirname(self._name), file)

    def _lines_of(self, path: str) -> list[bytes]:
        if path not in self._lines:
            try:
                # `#line` may name anything, and reading a pipe would wait.
                self._lines[path] = read_file(path).splitlines() if os.path.isfile(path) else []
            except (OSError, Error):
                self._lines[path] = []
        return self._lines[path]
