"""A SPIR-V module as bytes and as words."""

from __future__ import annotations

import sys

from spirula.options import NEWEST_VERSION, OLDEST_VERSION, version_name
from spirula.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

MAGIC: Final = 0x07230203
HEADER_WORDS: Final = 5
MAX_INSTRUCTION_WORDS: Final = 0xFFFF
# The universal limit of the specification.
MAX_BOUND: Final = 0x3FFFFF


def to_words(source: Source) -> list[int]:
    """The words of a module in either byte order, once its header is found sound."""
    data = source.data
    if MAGIC not in (int.from_bytes(data[:4], "little"), int.from_bytes(data[:4], "big")):
        raise source.invalid(0, "this is not SPIR-V: it does not start with the magic number")
    if len(data) % 4 or len(data) < 4 * HEADER_WORDS:
        message = f"the module is cut short: {len(data)} bytes are not a header and whole words"
        raise source.invalid(0, message)
    if int.from_bytes(data[:4], sys.byteorder) != MAGIC:
        data = _swapped(data)
    words: list[int] = memoryview(data).cast("I").tolist()
    check_header(source, words)
    return words


def check_header(source: Source, words: list[int]) -> None:
    version = words[1]
    if version & 0xFF0000FF or version < OLDEST_VERSION:
        raise source.invalid(0, f"{version:#x} in the header is not a SPIR-V version")
    if version > NEWEST_VERSION:
        help = f"build it for SPIR-V {version_name(NEWEST_VERSION)} or older"
        raise source.unsupported(0, f"SPIR-V {version_name(version)} is not supported", help)
    if words[3] > MAX_BOUND:
        message = f"the id bound is {words[3]}, above the limit of {MAX_BOUND}"
        raise source.unsupported(0, message, "renumber the ids with `spirv-opt --compact-ids`")


def to_bytes(words: list[int]) -> bytes:
    """Little-endian, whatever the host."""
    import struct

    return struct.Struct(f"<{len(words)}I").pack(*words)


def _swapped(data: bytes) -> bytes:
    swapped = bytearray(len(data))
    for lane in range(4):
        swapped[lane::4] = data[3 - lane :: 4]
    return bytes(swapped)
