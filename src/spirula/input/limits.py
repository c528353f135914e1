"""The limits on an input, and reading a file within them. docs/limits.md states each.

They keep the time and memory that an input can cost in proportion to its size, and bound the few
places that recurse. What a target cannot express is that target's own matter.
"""

from __future__ import annotations

import os

from spirula.errors import Diagnostic, Unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Final

MAX_FILE_BYTES: Final = 256 << 20
# The universal limit of the SPIR-V specification.
MAX_BOUND: Final = 0x3FFFFF
MAX_INTEGER_WIDTH: Final = 4096
MAX_VECTOR_LENGTH: Final = 4096
MAX_PARAMETERS: Final = 1024
# Code may recurse over a type's members, though not through pointers, because of this limit.
MAX_TYPE_DEPTH: Final = 256
# The LLVM readers recurse over what is written inside one type, or one constant, to these depths.
MAX_NESTING: Final = 128
MAX_CONSTANT_NESTING: Final = 64
# Inlining may make this many instructions, and this many more for each one of the input.
INLINING_BUDGET: Final = 200_000
INLINING_GROWTH: Final = 16
# Taking apart wide integers or long vectors may make this many instructions, and this many more for
# each byte of the input.
SPLITTING_BUDGET: Final = 200_000
SPLITTING_GROWTH: Final = 16
# Decoration groups may hand out this many decorations in all.
MAX_GROUP_DECORATIONS: Final = 1_000_000
# No universal limit of SPIR-V on operands, members or nesting is passed by this many or fewer.
ALWAYS_FITS: Final = 254
# The universal limits on a whole module's variables. `spirv.universal_limits` has the others.
MAX_GLOBAL_VARIABLES: Final = 65535
MAX_LOCAL_VARIABLES: Final = 524287

_CHUNK: Final = 1 << 20


def check_file_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        message = f"the input is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
        help = "split the module, or leave out its debug information"
        raise Unsupported(Diagnostic("error", message, help, name))


def read_file(path: str) -> bytes:
    """A file that is too large is not read at all."""
    with open(path, "rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        check_file_size(path, size)
        return read_stream(path, file, size)


def read_stream(name: str, stream: IO[bytes], expected: int = 0) -> bytes:
    """A pipe or a device has no size, so it is read only until it passes the limit."""
    chunks = [stream.read(expected or _CHUNK)]
    size = len(chunks[0])
    while True:
        chunk = stream.read(_CHUNK)
        if not chunk:
            return b"".join(chunks)
        chunks.append(chunk)
        size += len(chunk)
        check_file_size(name, size)
