"""Finding a clang, and running it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from spirula.errors import Diagnostic, Unsupported

if TYPE_CHECKING:
    from collections.abc import Iterator

    from spirula.options import Options

HEADERS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "headers")
# The environment variable that names a clang.
VARIABLE = "SPIRULA_CLANG"
# The newest whose bitcode the reader is tested on. A later one is taken only if there is no other.
_NEWEST = 22
_INSTALL = "pip install 'spirula[clang]'"


class Clang(NamedTuple):
    command: tuple[str, ...]
    major: int
    # The first line of `--version`.
    banner: str
    # The triple for which it compiles unless told otherwise.
    host: str

    @property
    def is_zig(self) -> bool:
        return len(self.command) > 1


class Job(NamedTuple):
    """A source to compile."""

    name: str
    text: bytes
    target: str
    options: Options
    clang: Clang

    @property
    def folder(self) -> str:
        """Where clang runs, so that `#include "..."` looks beside the source and nowhere else."""
        return os.path.dirname(self.name)

    def run(self, flags: list[str]) -> subprocess.CompletedProcess[bytes]:
        """The source goes in through a pipe, so its name is never taken for a flag."""
        # A worker on another machine may lack the folder, and needs it only for headers.
        folder = self.folder if os.path.isdir(self.folder) else None
        command = [*self.clang.command, *flags, "-o", "-", "-"]
        return subprocess.run(command, input=self.text, capture_output=True, cwd=folder)


def find_clang(named: str | None, oldest: int, file: str, language: str) -> Clang:
    """The one that is named, else a suitable one on the path, else that of the extra `clang`."""
    need = f"{language} needs clang {oldest} or later"
    named = named or os.environ.get(VARIABLE)
    if named:
        clang = _probe(shutil.which(named))
        if clang is not None and clang.major >= oldest:
            return clang
        what = "is not a clang that can be run" if clang is None else f"is clang {clang.major}"
        help = f"name another with --clang or {VARIABLE}, or name none and {_INSTALL}"
        raise Unsupported(Diagnostic("error", f"{need}, and '{named}' {what}", help, file))
    others = []
    for clang in filter(None, map(_probe, _candidates(oldest))):
        if oldest <= clang.major <= _NEWEST:
            return clang
        others.append(clang)
    for clang in others:
        if clang.major > _NEWEST:
            return clang
    found = f"only clang {others[0].major}" if others else "none"
    help = f"{_INSTALL}; or put clang on the path, or name it with --clang or {VARIABLE}"
    raise Unsupported(Diagnostic("error", f"{need}, and {found} was found", help, file))


def _candidates(oldest: int) -> Iterator[str | None]:
    yield shutil.which("clang")
    for major in range(_NEWEST, oldest - 1, -1):
        yield shutil.which(f"clang-{major}")
    package = find_spec("ziglang")
    if package is not None and package.origin is not None:
        yield shutil.which("zig", path=os.path.dirname(package.origin))


def _probe(path: str | None) -> Clang | None:
    return None if path is None else _clang_at(os.path.abspath(path))


@cache
def _clang_at(path: str) -> Clang | None:
    is_zig = os.path.splitext(os.path.basename(path))[0] == "zig"
    command = (path, "clang") if is_zig else (path,)
    try:
        said = subprocess.run(
            [*command, "--version"], stdin=subprocess.DEVNULL, capture_output=True
        ).stdout
    except OSError:
        return None
    banner, _, rest = said.decode(errors="replace").partition("\n")
    host = re.search(r"Target: (\S+)", rest)
    version = re.search(r"clang version (\d+)", banner)
    # Apple's numbers are not LLVM's, and its bitcode is its own.
    if version is None or banner.startswith("Apple"):
        return None
    return Clang(command, int(version[1]), banner, host[1] if host else "")
