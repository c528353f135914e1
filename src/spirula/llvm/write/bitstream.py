"""Writes LLVM's bitstream container. Only a record that holds a blob is abbreviated."""

from __future__ import annotations

from spirula.llvm import vocabulary as llvm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The width of those codes outside every block, and inside any.
_OUTER_WIDTH: Final = 2
_WIDTH: Final = 3


class BitWriter:
    def __init__(self) -> None:
        # Whole words, and room for more.
        self._data = bytearray(256)
        self.size: i64 = 0
        # Fewer than 32 bits that are not yet in a word.
        self._pending: i64 = 0
        self._count: i64 = 0

    def bits(self, value: i64, width: i64) -> None:
        """At most 32 of them."""
        pending = self._pending | value << self._count
        count = self._count + width
        if count >= 32:
            if self.size == len(self._data):
                self._data.extend(bytes(self.size))
            self._put(self.size, pending)
            self.size += 4
            pending >>= 32
            count -= 32
        self._pending = pending
        self._count = count

    def _put(self, at: i64, word: i64) -> None:
        data = self._data
        data[at] = word & 0xFF
        data[at + 1] = word >> 8 & 0xFF
        data[at + 2] = word >> 16 & 0xFF
        data[at + 3] = word >> 24 & 0xFF

    def field(self, value: i64) -> None:
        """A number that is not negative, five bits at a time."""
        while value >= 32:
            self.bits(value & 31 | 32, 6)
            value >>= 5
        self.bits(value, 6)

    def wide_field(self, value: int) -> None:
        """One that may need all of 64 bits."""
        if value >> 60:
            self.bits(value & 31 | 32, 6)
            value >>= 5
        self.field(value)

    def start(self, code: i64, count: i64) -> None:
        """Begin a record, whose `count` fields are to follow."""
        self.bits(llvm.STREAM_UNABBREVIATED, _WIDTH)
        self.field(code)
        self.field(count)

    def record(self, code: i64, fields: list[int]) -> None:
        self.start(code, len(fields))
        for field in fields:
            self.wide_field(field)

    def text_record(self, code: i64, fields: list[int], text: bytes) -> None:
        self.record(code, [*fields, *text])

    def blob_record(self, code: i64, fields: list[int], blob: bytes) -> None:
        """A block may have only one, since each defines its own abbreviation."""
        self.bits(llvm.STREAM_DEFINE_ABBREVIATION, _WIDTH)
        self.bits(len(fields) + 2, 5)
        self.bits(1 | code << 1, 9)
        for _ in fields:
            self.bits(llvm.STEP_VARIABLE << 1 | 6 << 4, 9)
        self.bits(llvm.STEP_BLOB << 1, 4)
        self.bits(llvm.STREAM_FIRST_ABBREVIATION, _WIDTH)
        for field in fields:
            self.field(field)
        self.field(len(blob))
        self.align()
        self.append(blob + bytes(-len(blob) % 4))

    def append(self, words: bytes) -> None:
        """Only where the stream is aligned."""
        end = self.size + len(words)
        self._data[self.size : end] = words
        self.size = end

    def align(self) -> None:
        self.bits(0, -self._count & 31)

    def enter(self, block: i64, is_outermost: bool = False) -> i64:
        """Begin a block, and return what `leave` needs."""
        self.bits(llvm.STREAM_ENTER_BLOCK, _OUTER_WIDTH if is_outermost else _WIDTH)
        self.bits(block, 8)
        self.bits(_WIDTH, 4)
        self.align()
        self.bits(0, 32)  # Its length.
        return self.size

    def leave(self, start: i64) -> None:
        self.bits(llvm.STREAM_END_BLOCK, _WIDTH)
        self.align()
        self._put(start - 4, (self.size - start) >> 2)

    def to_bytes(self) -> bytes:
        self.align()
        return bytes(self._data[: self.size])


def signed_field(number: int) -> int:
    """Its 64 bits taken as signed, with the sign in the lowest. The least is minus zero."""
    if number >> 63 > 0:
        number -= 1 << 64
    return number << 1 if number >= 0 else (-number << 1 | 1) & (1 << 64) - 1
