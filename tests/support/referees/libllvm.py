"""LLVM as a library, for what its tools do not give: the list of intrinsics, and LLVM 23 at all.

LLVM 23 comes with lavapipe. Two versions cannot share a process, so each has a worker.
"""

import functools

from referees import install
from referees.worker import Worker

PREFIXES = {19: "pocl", 22: "llvm22", 23: "vulkan"}


@functools.cache
def _worker(version):
    library = install.prefix(PREFIXES[version]) / "lib" / f"libLLVM-{version}.so"
    return Worker("referees.libllvm_driver", {"LIBLLVM": library})


def intrinsics(version):
    """The names of the intrinsics that belong to no target, without `llvm.`."""
    return _worker(version).call("intrinsics")


def rewrite(module, passes="", version=23):
    """Read text or bitcode, verify it, run `passes` as `opt` would, and give (text, bitcode)."""
    data = module.encode() if isinstance(module, str) else module
    return _worker(version).call("rewrite", data, passes)
