"""A SPIR-V module as bytes and as words."""

from __future__ import annotations

import sys

from spirula.input.limits import MAX_BOUND
from spirula.input.source import Source
from spirula.options import NEWEST_VERSION, OLDEST_VERSION, version_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

MAGIC: Final = 0x07230203
HEADER_WORDS: Final = 5
MAX_INSTRUCTION_WORDS: Final = 0xFFFF


def to_words(source: Source) -> list[int]:
    """The words of a module in either byte order, once its header is found sound."""
    return unpack_words(little_endian(source))


def unpack_words(data: bytes) -> list[int]:
    words: list[int] = (
        memoryview(data if sys.byteorder == "little" else _swapped(data)).cast("I").tolist()
    )
    return words


def little_endian(source: Source) -> bytes:
    """A module in either byte order as little-endian words, once its header is found sound."""
    data = source.data
    if MAGIC not in (int.from_bytes(data[:4], "little"), int.from_bytes(data[:4], "big")):
        raise source.invalid(0, "this is not SPIR-V: it does not start with the magic number")
    if len(data) % 4 or len(data) < 4 * HEADER_WORDS:
        message = f"the module is cut short: {len(data)} bytes are not a header and whole words"
        raise source.invalid(0, message)
    if word_at(data, 0) != MAGIC:
        data = _swapped(data)
    check_header(source, data)
    return data


def word_at(data: bytes, position: i64) -> i64:
    """When compiled, this is quicker than making an object of every word."""
    at = position << 2
    first: i64 = data[at]
    second: i64 = data[at + 1]
    third: i64 = data[at + 2]
    fourth: i64 = data[at + 3]
    return first | second << 8 | third << 16 | fourth << 24


def check_header(source: Source, data: bytes) -> None:
    version, bound = word_at(data, 1), word_at(data, 3)
    if version & 0xFF0000FF or version < OLDEST_VERSION:
        raise source.invalid(0, f"{version:#x} in the header is not a SPIR-V version")
    if version > NEWEST_VERSION:
        help = f"build it for SPIR-V {version_name(NEWEST_VERSION)} or older"
        raise source.unsupported(0, f"SPIR-V {version_name(version)} is not supported", help)
    if bound > MAX_BOUND:
        message = f"the id bound is {bound}, above the limit of {MAX_BOUND}"
        raise source.unsupported(0, message, "renumber the ids with `spirv-opt --compact-ids`")


class Words:
    """A growing run of instructions, little-endian whatever the host."""

    def __init__(self) -> None:
        self._data = bytearray(256)
        self._room: i64 = 256
        self._size: i64 = 0
        self._start: i64 = 0

    def add(self, word: i64) -> None:
        at = self._size
        if at == self._room:
            self._data.extend(bytes(at))
            self._room = 2 * at
        data = self._data
        data[at] = word & 0xFF
        data[at + 1] = word >> 8 & 0xFF
        if word >> 16:  # The room is zero already.
            data[at + 2] = word >> 16 & 0xFF
            data[at + 3] = word >> 24
        self._size = at + 4

    def add_all(self, words: tuple[int, ...]) -> None:
        for word in words:
            self.add(word)

    def begin(self, opcode: i64) -> None:
        self._start = self._size
        self.add(opcode)

    def end(self) -> bool:
        """Set the word count of the instruction last begun. False if it is too long to have one."""
        count = (self._size - self._start) >> 2
        self._data[self._start + 2] = count & 0xFF
        if count > 0xFF:
            self._data[self._start + 3] = count >> 8 & 0xFF
        return count <= MAX_INSTRUCTION_WORDS

    def instruction(self, opcode: i64, operands: tuple[int, ...]) -> None:
        """Add a whole instruction that is known to be short enough."""
        self.add(opcode | (len(operands) + 1) << 16)
        self.add_all(operands)

    def to_bytes(self) -> bytes:
        return bytes(self._data[: self._size])


def to_bytes(words: list[int]) -> bytes:
    out = Words()
    for word in words:
        out.add(word)
    return out.to_bytes()


def literal_words(bits: int, width: int, signed: bool) -> tuple[int, ...]:
    """A number as an operand: low word first, with its sign extended to fill the last."""
    if signed and bits >> (width - 1):
        bits -= 1 << width
    if width <= 32:
        return (bits & 0xFFFFFFFF,)
    return tuple([bits >> shift & 0xFFFFFFFF for shift in range(0, width, 32)])


def ends_string(word: i64) -> bool:
    return not (word & 0xFF and word & 0xFF00 and word & 0xFF0000 and word >> 24)


def _swapped(data: bytes) -> bytes:
    swapped = bytearray(len(data))
    for lane in range(4):
        swapped[lane::4] = data[3 - lane :: 4]
    return bytes(swapped)
