"""Reading the command's input and writing its outputs. `-` is a standard stream."""

from __future__ import annotations

import os
import sys


def read_input(path: str) -> tuple[str, bytes]:
    """The name that diagnostics give the input, and its content."""
    if path == "-":
        return "<stdin>", sys.stdin.buffer.read()
    with open(path, "rb") as file:
        return path, file.read()


def wants_text(path: str) -> bool:
    return path.lower().endswith((".spvasm", ".ll")) or (path == "-" and sys.stdout.isatty())


def encoded(output: bytes | str) -> bytes:
    return output.encode("utf-8", "surrogateescape") if isinstance(output, str) else output


def write_outputs(outputs: list[tuple[str, bytes]]) -> None:
    """Write each file whole. None is put in place until all have been written."""
    staged: list[tuple[str, str]] = []
    try:
        for number, (path, data) in enumerate(outputs):
            if not _is_stream(path):
                final = os.path.realpath(path)
                staged.append((_beside(final, number), final))
                _write(staged[-1][0], data, shown_as=path)
        for path, data in outputs:
            if path == "-":
                sys.stdout.buffer.write(data)
            elif _is_stream(path):
                _write(path, data, shown_as=path)
        while staged:
            os.replace(*staged[-1])
            staged.pop()
    finally:
        for temporary, _ in staged:
            if os.path.exists(temporary):
                os.remove(temporary)


def _is_stream(path: str) -> bool:
    """A device or a pipe is written in place: renaming would replace it."""
    return path == "-" or (os.path.exists(path) and not os.path.isfile(path))


def _beside(path: str, number: int) -> str:
    return os.path.join(os.path.dirname(path), f".spirula-{os.urandom(6).hex()}-{number}.tmp")


def _write(path: str, data: bytes, shown_as: str) -> None:
    try:
        with open(path, "wb") as file:
            file.write(data)
    except OSError as error:
        error.filename = shown_as
        raise
