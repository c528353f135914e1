"""Reading the command's input and writing its outputs. `-` is a standard stream."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import stat
import sys

from spirula.cli.arguments import UsageError
from spirula.input.limits import read_file, read_stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For what only some systems have: the type checker would refuse to compile it on the others.
_os: Any = os
# The signals by which a user or a build system stops a command.
STOP_SIGNALS = [
    getattr(_signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(_signal, name)
]
# Where Linux keeps a file's access control list.
_ACL = "system.posix_acl_access"


def read_input(path: str) -> tuple[str, bytes]:
    """The name that diagnostics give the input, and its content."""
    if path == "-":
        return "<stdin>", read_stream("<stdin>", sys.stdin.buffer)
    return path, read_file(path)


def wants_text(path: str) -> bool:
    return path.lower().endswith((".spvasm", ".ll")) or (path == "-" and sys.stdout.isatty())


def encoded(output: bytes | str) -> bytes:
    return output.encode("utf-8", "surrogateescape") if isinstance(output, str) else output


def identity(file: str | int) -> int:
    """A number that all names and descriptors of a regular file share; 0 for anything else."""
    try:
        status = os.stat(file)
    except OSError:
        return 0
    has_number = stat.S_ISREG(status.st_mode) and status.st_ino != 0
    return status.st_ino << 64 | status.st_dev if has_number else 0


def protect_input(path: str, output: str, help: str = "give another name") -> None:
    """Refuse an output that is the input's file, under whatever name."""
    file = identity(0 if path == "-" else path)
    if file and file == _output_identity(output):
        written = "standard output" if output == "-" else f"'{output}'"
        read = "the file on standard input" if path == "-" else f"the input '{path}'"
        raise UsageError(f"{written} would replace {read}; {help}")


def is_same_output(first: str, second: str) -> bool:
    file = _output_identity(first)
    if file or "-" in (first, second):
        return first == second or (file != 0 and file == _output_identity(second))
    if os.path.exists(first):  # Two names of one terminal or pipe lose nothing.
        return first == second
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))


def _output_identity(path: str) -> int:
    return identity(1 if path == "-" else path)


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
            _write(path, path, data)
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
            _write(staged[-1][0], path, data)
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


def _write(path: str, destination: str, data: bytes) -> None:
    """Write `destination` itself, or the temporary file that will take its place."""
    try:
        inherits = path != destination and os.name == "posix" and os.path.exists(destination)
        # Whoever opened it before it had its permissions could read it afterwards.
        mode = os.stat(destination).st_mode & 0o600 if inherits else 0o666
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if inherits:
                _copy_permissions(destination, file.fileno())
            file.write(data)
    except OSError as error:
        error.filename = destination
        raise


def _copy_permissions(path: str, descriptor: int) -> None:
    """A step that the system does not allow leaves the new file less open, never more."""
    old = os.stat(path)
    mode = old.st_mode & 0o777
    try:
        if os.fstat(descriptor).st_gid != old.st_gid:
            _os.fchown(descriptor, -1, old.st_gid)
        _copy_acl(path, descriptor)
    except OSError:
        # The group's bits would now be for other people.
        shared = mode >> 3 & mode & 0o7
        mode = mode & 0o700 | shared << 3 | shared
    try:
        _os.fchmod(descriptor, mode)
        _os.fchown(descriptor, old.st_uid, -1)
    except OSError:
        pass  # Only root can give a file away, and some file systems have no modes.


def _copy_acl(path: str, descriptor: int) -> None:
    if _has_acl(path):
        _os.setxattr(descriptor, _ACL, _os.getxattr(path, _ACL))
    elif _has_acl(descriptor):  # It came from the folder.
        _os.removexattr(descriptor, _ACL)


def _has_acl(file: str | int) -> bool:
    try:
        return hasattr(os, "listxattr") and _ACL in _os.listxattr(file)
    except OSError:
        return False
