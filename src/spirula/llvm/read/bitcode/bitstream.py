"""LLVM's bitstream container: nested blocks of records, which abbreviations make short."""

from __future__ import annotations

from spirula.errors import InvalidInput
from spirula.input.source import Source
from spirula.llvm import vocabulary as llvm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# What `Bitstream.advance` gives in place of a record's code.
END_OF_BLOCK: Final = -1
BLOCK: Final = -2

_BLOCK_INFO: Final = 0
_SET_BLOCK_ID: Final = 1

_CHARACTERS: Final = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
# An abbreviation is a list of steps. A step has its encoding in its low three bits, and above them
# its width or its value. LLVM's longest list has about 25. Without a limit, a record of a few bits
# could be of any length.
_MAX_STEPS: Final = 64
_UNABBREVIATED_STEP: Final = 6 << 3 | llvm.STEP_VARIABLE
_MAX_SMALL: Final = (1 << 48) - 1


class _Scope:
    def __init__(
        self, kind: i64, code_width: i64, end: i64, abbreviations: list[list[int]]
    ) -> None:
        self.kind = kind
        self.code_width = code_width
        self.end = end
        self.abbreviations = abbreviations


class Bitstream:
    """Reads `source.data` from byte `start` to `end`. The current record is read with `take`."""

    def __init__(self, source: Source, start: i64, end: i64) -> None:
        self.source = source
        self._data = source.data
        self._end = end
        # The next byte to load, and the bits loaded but not yet read: never more than 63.
        self._at = start
        self._bits: i64 = 0
        self._bit_count: i64 = 0
        self._scope = _Scope(-1, 2, end, [])
        self._outer_scopes: list[_Scope] = []
        self._shared_abbreviations: dict[int, list[list[int]]] = {}
        # Where the current record or block starts, in bits and from 1.
        self.source_pos: i64 = 0
        # One list serves every record. Its first field is the record's code.
        self._fields = [0] * 64
        self._field_count: i64 = 0
        self._next_field: i64 = 0
        self.blob = b""

    def error(self, problem: str) -> InvalidInput:
        message = f"the bitcode is damaged near byte {self.source_pos // 8}: {problem}"
        return self.source.invalid(self.source_pos, message, "build or copy the file again")

    # Blocks

    @property
    def block_id(self) -> i64:
        return self._scope.kind

    @property
    def bytes_left(self) -> i64:
        """In the current block."""
        return self._scope.end - self._at

    def advance(self) -> i64:
        """Read the next record and give its code. `BLOCK` means that one has been entered."""
        while True:
            self.source_pos = self._at * 8 - self._bit_count + 1
            selector = self._read(self._scope.code_width)
            if selector >= llvm.STREAM_UNABBREVIATED:
                self._read_record(selector)
                self._next_field = 0
                return self.take()
            if selector == llvm.STREAM_DEFINE_ABBREVIATION:
                self._scope.abbreviations.append(self._read_abbreviation())
            elif selector == llvm.STREAM_END_BLOCK:
                self._leave()
                return END_OF_BLOCK
            else:
                self._enter()
                if self.block_id != _BLOCK_INFO:
                    return BLOCK
                self._read_block_info()

    def next_record(self) -> i64:
        """`advance`, passing over any block inside this one."""
        code = self.advance()
        while code == BLOCK:
            self.skip()
            code = self.advance()
        return code

    def skip(self) -> None:
        """Leave the current block."""
        self._at = self._scope.end
        self._leave()

    def skip_out_of(self, kind: i64) -> None:
        """Leave the block of this kind that is being read, from anywhere in it."""
        while self._outer_scopes:
            is_last = self.block_id == kind
            self.skip()
            if is_last:
                return

    def _enter(self) -> None:
        kind = self._read_small(8)
        code_width = self._read_small(4)
        self._align()
        words = self._read(32)
        end = self._at + words * 4
        if not 0 < code_width <= 32:
            raise self.error("a block's codes have an impossible width")
        if end > self._scope.end:
            raise self.error("a block runs past the end of the file or of its parent")
        self._outer_scopes.append(self._scope)
        shared = self._shared_abbreviations.get(kind) or []
        self._scope = _Scope(kind, code_width, end, shared.copy())

    def _leave(self) -> None:
        self._align()
        if not self._outer_scopes or self._at != self._scope.end:
            raise self.error("a block does not end where it says")
        self._scope = self._outer_scopes.pop()

    def _read_block_info(self) -> None:
        """Read the abbreviations that blocks of each kind start with."""
        abbreviations: list[list[int]] = []
        while True:
            selector = self._read(self._scope.code_width)
            if selector == llvm.STREAM_END_BLOCK:
                self._leave()
                return
            if selector == llvm.STREAM_ENTER_BLOCK or len(abbreviations) > _MAX_STEPS:
                raise self.error("the table of abbreviations is malformed")
            if selector == llvm.STREAM_DEFINE_ABBREVIATION:
                abbreviations.append(self._read_abbreviation())
            else:
                self._read_record(selector)
                self._next_field = 0
                if self.take() == _SET_BLOCK_ID:
                    abbreviations = self._shared_abbreviations.setdefault(self.take(), [])

    # Fields of the current record

    @property
    def fields_left(self) -> i64:
        return self._field_count - self._next_field

    def take_wide(self) -> int:
        position = self._next_field
        if position >= self._field_count:
            raise self.error("a record is too short")
        self._next_field = position + 1
        return self._fields[position]

    def take(self) -> i64:
        """The next field, which is not one of the few that may need all 64 bits."""
        field = self.take_wide()
        if field > _MAX_SMALL:
            raise self.error("a field is out of range")
        return field

    def take_optional(self) -> i64:
        return self.take() if self._next_field < self._field_count else 0

    def take_rest(self) -> list[int]:
        rest = self._fields[self._next_field : self._field_count]
        self._next_field = self._field_count
        return rest

    def take_text(self) -> str:
        try:
            return self.decode(bytes(self.take_rest()))
        except ValueError:
            raise self.error("a character is out of range") from None

    def decode(self, name: bytes) -> str:
        if b"\0" in name:
            raise self.error("a name holds a null byte")
        return name.decode("utf-8", "surrogateescape")

    # Records

    def _read_abbreviation(self) -> list[int]:
        count = self._read_small(5)
        if not 0 < count <= _MAX_STEPS:
            raise self.error("an abbreviation has an impossible length")
        steps: list[int] = []
        for _ in range(count):
            steps.append(self._read_small(8) << 3 if self._read(1) else self._read_encoding())
        kinds = [step & 7 for step in steps]
        if llvm.STEP_ARRAY in kinds and (
            kinds.index(llvm.STEP_ARRAY) != count - 2
            or kinds[-1] not in (llvm.STEP_FIXED, llvm.STEP_VARIABLE, llvm.STEP_CHARACTER)
        ):
            raise self.error("an abbreviation has a misplaced array")
        return steps

    def _read_encoding(self) -> i64:
        kind = self._read(3)
        if kind in (llvm.STEP_ARRAY, llvm.STEP_CHARACTER, llvm.STEP_BLOB):
            return kind
        width = self._read_small(5)
        if (
            kind not in (llvm.STEP_FIXED, llvm.STEP_VARIABLE)
            or width > 32
            or (kind == llvm.STEP_VARIABLE and width == 1)
        ):
            raise self.error("an abbreviation has an unknown encoding")
        return width << 3 | kind if width else llvm.STEP_LITERAL

    def _read_record(self, selector: i64) -> None:
        fields = self._fields
        if selector == llvm.STREAM_UNABBREVIATED:
            fields[0] = self.read_variable(6)
            self._read_array(1, _UNABBREVIATED_STEP)
            return
        abbreviations = self._scope.abbreviations
        if selector - 4 >= len(abbreviations):
            raise self.error("a record uses an abbreviation that is not defined")
        steps = abbreviations[selector - 4]
        step_count: i64 = len(steps)
        count: i64 = 0
        while count < step_count:
            step: i64 = steps[count]
            kind = step & 7
            if kind == llvm.STEP_ARRAY:
                self._read_array(count, steps[count + 1])
                return
            if kind == llvm.STEP_BLOB:
                self._read_blob()
                break
            fields[count] = self._read_scalar(step)
            count += 1
        self._field_count = count

    def _read_scalar(self, step: i64) -> int:
        kind = step & 7
        if kind == llvm.STEP_VARIABLE:
            return self.read_variable(step >> 3)
        if kind == llvm.STEP_FIXED:
            return self._read(step >> 3)
        return step >> 3 if kind == llvm.STEP_LITERAL else _CHARACTERS[self._read(6)]

    def _read_array(self, position: i64, step: i64) -> None:
        length = self._read_small(6)
        if length > self.bytes_left * 8 + self._bit_count:
            raise self.error("a record runs past the end of its block")
        end = self._field_count = position + length
        fields = self._fields
        if end > len(fields):
            fields.extend([0] * (end - len(fields)))
        while position < end:
            # Most fields of all are one chunk of six bits, which is loaded already.
            bits = self._bits
            if step == _UNABBREVIATED_STEP and self._bit_count >= 6 and bits & 32 == 0:
                self._bits = bits >> 6
                self._bit_count -= 6
                fields[position] = bits & 31
            else:
                fields[position] = self._read_scalar(step)
            position += 1

    def _read_blob(self) -> None:
        length = self._read_small(6)
        self._align()
        if length > self.bytes_left:
            raise self.error("a record runs past the end of its block")
        self.blob = self._data[self._at : self._at + length]
        self._at += (length + 3) & ~3

    # Bits

    def _read(self, width: i64) -> i64:
        """At most 32 bits."""
        if self._bit_count < width:
            self._load()
        bits = self._bits
        self._bits = bits >> width
        self._bit_count -= width
        return bits & ((1 << width) - 1)

    def _load(self) -> None:
        data = self._data
        at = self._at
        if at + 4 > self._end:
            raise self.error("the file ends too soon")
        first: i64 = data[at]
        second: i64 = data[at + 1]
        third: i64 = data[at + 2]
        fourth: i64 = data[at + 3]
        self._bits |= (first | second << 8 | third << 16 | fourth << 24) << self._bit_count
        self._bit_count += 32
        self._at = at + 4

    def _align(self) -> None:
        """Move to the next multiple of 32 bits. What is left over is always less than a word."""
        self._bits = 0
        self._bit_count = 0

    def read_variable(self, width: i64) -> int:
        """A number in chunks of `width` bits, whose top bits say whether another follows."""
        more = 1 << (width - 1)
        chunk = self._read(width)
        if chunk < more:
            return chunk
        value: int = chunk - more
        shift: int = width - 1
        while chunk >= more:
            if shift >= 64:
                raise self.error("a number has more than 64 bits")
            chunk = self._read(width)
            payload: int = chunk & (more - 1)
            value |= payload << shift
            shift += int(width - 1)
        return value

    def _read_small(self, width: i64) -> i64:
        value = self.read_variable(width)
        if value > _MAX_SMALL:
            raise self.error("a length is out of range")
        return value
