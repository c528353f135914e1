"""The clangs that a user may have."""

from importlib.util import find_spec
from pathlib import Path

import referees
from referees import tools


def clang_at(version):
    """The path of clang 14, 19 or 22, or for "zig" that of the extra `clang`."""
    if version != "zig":
        return tools.program(*tools.CLANGS[version])
    package = find_spec("ziglang")
    if package is None:
        raise referees.Missing("ziglang")
    return str(Path(package.origin).with_name("zig"))
