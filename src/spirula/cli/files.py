"""Reading the command's input and writing its outputs. `-` is a standard stream."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import sys

from spirula.limits import read_file, read_stream

# The signals by which a user or a build system stops a command.
STOP_SIGNALS = [
    getattr(_signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(_signal, name)
]


def read_input(path: str) -> tuple[str, bytes]:
    """The name that diagnostics give the input, and its content."""
    if path == "-":
        return "<stdin>", read_stream("<stdin>", sys.stdin.buffer)
    return path, read_file(path)


def wants_text(path: str) -> bool:
    return path.lower().endswith((".spvasm", ".ll")) or (path == "-" and sys.stdout.isatty())


def encoded(output: bytes | str) -> bytes:
    return output.encode("utf-8", "surrogateescape") if isinstance(output, str) else output


def write_outputs(outputs: list[tuple[str, bytes]], token: str = "") -> None:
    """Write each file whole. None is put in place until all have been written.

    A `token` lets another process name the temporary files, to remove them if this one dies.
    """
    files = []
    for path, data in outputs:
        if path == "-":
            sys.stdout.buffer.write(data)
            sys.stdout.flush()
        elif _is_written_in_place(path):
            _write(path, data, shown_as=path)
        else:
            files.append((path, data))
    can_hold = hasattr(_signal, "pthread_sigmask")
    mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, STOP_SIGNALS) if can_hold else None
    try:
        _replace_files(files, token or new_token())
    finally:
        if can_hold:
            _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)


def new_token() -> str:
    return os.urandom(6).hex()


def remove_temporary(path: str, token: str) -> None:
    """Remove what an unfinished `write_outputs` of the one file `path` may have left."""
    _remove(_beside(_final(path), token, 0))


def _is_written_in_place(path: str) -> bool:
    """Renaming would replace a device or a pipe, and miss a file that the caller holds open."""
    is_descriptor = path.startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"))
    return os.path.exists(path) and (is_descriptor or not os.path.isfile(path))


def _replace_files(files: list[tuple[str, bytes]], token: str) -> None:
    staged: list[tuple[str, str]] = []
    try:
        for number, (path, data) in enumerate(files):
            final = _final(path)
            staged.append((_beside(final, token, number), final))
            _write(staged[-1][0], data, shown_as=path)
        while staged:
            os.replace(*staged[-1])
            staged.pop()
    finally:
        for temporary, _ in staged:
            _remove(temporary)


def _final(path: str) -> str:
    return os.path.realpath(path) if os.path.islink(path) else path


def _beside(path: str, token: str, number: int) -> str:
    return os.path.join(os.path.dirname(path), f".spirula-{token}-{number}.tmp")


def _remove(path: str) -> None:
    if os.path.exists(path):
        os.remove(path)


def _write(path: str, data: bytes, shown_as: str) -> None:
    try:
        with open(path, "wb") as file:
            file.write(data)
    except OSError as error:
        error.filename = shown_as
        raise
