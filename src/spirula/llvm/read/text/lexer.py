"""Splits LLVM's text into tokens, one at a time and from any position."""

from __future__ import annotations

import sys

from spirula.errors import InvalidInput
from spirula.input.source import Source
from spirula.ir.values import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Kinds of token, and the field that holds the value of each.
END: Final = 0
WORD: Final = 1  # word
INTEGER: Final = 2  # number
REAL: Final = 3  # spelling()
STRING: Final = 4  # take_string()
LABEL: Final = 5  # key
METADATA_NAME: Final = 6  # key: !tbaa
METADATA_NUMBER: Final = 7  # key: !12
ELLIPSIS: Final = 8
# The kind of any other token is its first character. These five have a key.
LOCAL: Final = 37
GLOBAL: Final = 64
HASH: Final = 35
COMDAT: Final = 36
SUMMARY: Final = 94
BANG: Final = 33
OPEN_PAREN: Final = 40
CLOSE_PAREN: Final = 41
STAR: Final = 42
COMMA: Final = 44
LESS: Final = 60
EQUALS: Final = 61
GREATER: Final = 62
OPEN_BRACKET: Final = 91
CLOSE_BRACKET: Final = 93
OPEN_BRACE: Final = 123
CLOSE_BRACE: Final = 125

_TAB: Final = 9
_NEWLINE: Final = 10
_RETURN: Final = 13
_SPACE: Final = 32
_QUOTE: Final = 34
_PLUS: Final = 43
_MINUS: Final = 45
_SLASH: Final = 47
_ZERO: Final = 48
_NINE: Final = 57
_COLON: Final = 58
_SEMICOLON: Final = 59
_LOWER_A: Final = 97
_LOWER_Z: Final = 122

_NAME_CHARACTERS: Final = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.$-"
_IS_IN_NAME: Final = bytes([byte in _NAME_CHARACTERS for byte in range(256)])
_LONG_STRETCH: Final = 200
_LONGEST_PLAIN_VECTOR: Final = 20
# A word of up to nine characters, at seven bits each, fits an i64. The mask keeps the last eight.
_PACKED_LENGTH: Final = 9
_PACKED_MASK: Final = (1 << 56) - 1
_CACHE_SIZE: Final = 1021
_SHORT_DIGITS: Final = 18
_MAX_DIGITS: Final = 2000


class Word:
    """One object for each spelling. The parsers keep its meanings here, which saves lookups."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.packed: i64 = 0
        self.operation: i64 = 0
        self.flag: i64 = -1
        self.type: Type | None = None
        # None until it is first met where an attribute may stand.
        self.is_attribute: bool | None = None


class Lexer:
    def __init__(self, source: Source) -> None:
        self.source = source
        # A last newline stops every loop over a token's characters, so none tests for the end.
        self._data = source.data if source.data.endswith(b"\n") else source.data + b"\n"
        self._size: i64 = len(source.data)
        self._is_in_name = _IS_IN_NAME
        self._no_word = Word("")
        self._words: dict[bytes, Word] = {}
        # Finding a short word by its packed value saves making a string each time.
        self._cache = [self._no_word] * _CACHE_SIZE
        self.kind: i64 = END
        self.start: i64 = 0
        self.end: i64 = 0
        # It has no text and no meaning unless the token is a word.
        self.word = self._no_word
        self.number = 0
        self._name = ""
        # The number that stands in for a name, or -1.
        self.numbered: i64 = -1
        self._group_ends: dict[int, int] | None = None

    @property
    def text(self) -> str:
        return self.word.text

    @property
    def key(self) -> str | int:
        """A name, or the number that stands in for one."""
        return self._name if self.numbered < 0 else int(self.numbered)

    @property
    def source_pos(self) -> i64:
        return self.start + 1

    def word_for(self, spelling: bytes) -> Word:
        word = self._words.get(spelling)
        if word is None:
            word = self._words[spelling] = Word(sys.intern(spelling.decode()))
        return word

    def seek(self, position: i64) -> None:
        self.end = position
        self.advance()

    def advance(self) -> None:
        at = self.end
        byte: i64 = self._data[at] if at < self._size else _NEWLINE
        if byte == _SPACE:
            at += 1
            byte = self._data[at]
        if byte <= _SPACE or byte in (_SEMICOLON, _SLASH):
            at = self._skip_blanks(at)
            byte = self._data[at] if at < self._size else 0
        self.start = at
        if _LOWER_A <= byte <= _LOWER_Z:
            self._read_word(at)
            return
        if self.kind == WORD:
            self.word = self._no_word
        self.kind = byte
        self.end = at + 1
        if byte == LOCAL:
            self._read_key(at + 1)
        elif byte not in (COMMA, EQUALS, OPEN_PAREN, CLOSE_PAREN, OPEN_BRACKET, CLOSE_BRACKET):
            self._read_rarer(byte, at)

    def _read_rarer(self, byte: i64, at: i64) -> None:
        if byte in (GLOBAL, HASH, SUMMARY):
            self._read_key(at + 1)
        elif byte == COMDAT:
            name = self._read_name(at)
            if self._data[self.end] == _COLON:
                self._make_label(name)
            else:
                self._read_key(at + 1)
        elif self._is_in_name[byte] or byte == _PLUS:
            self._read_bare(byte, at)
        elif byte == BANG and self._is_in_name[self._data[at + 1]]:
            self._read_key(at + 1)
            self.kind = METADATA_NAME if self.numbered < 0 else METADATA_NUMBER
        elif byte == _QUOTE:
            self._read_quoted(at)
        elif at >= self._size:
            self.kind = END
            self.end = at
        elif byte < _SPACE or byte > CLOSE_BRACE:
            raise self.error(f"unexpected byte 0x{int(byte):02X}")

    def _skip_blanks(self, at: i64) -> i64:
        data = self._data
        size = self._size
        while at < size:
            byte: i64 = data[at]
            if byte == _SPACE or _TAB <= byte <= _RETURN:
                at += 1
            elif byte == _SEMICOLON or (byte == _SLASH and data[at + 1] == STAR):
                at = self._comment_end(at)
            else:
                break
        return at

    def _comment_end(self, at: i64) -> i64:
        data = self._data
        if data[at] == _SLASH:
            end: i64 = data.find(b"*/", at + 2)
            if end < 0:
                raise self.source.invalid(at + 1, "this comment is never closed")
            return end + 2
        byte: i64 = data[at]
        while byte not in (_NEWLINE, _RETURN):
            at += 1
            byte = data[at]
        return at

    def _string_end(self, at: i64) -> i64:
        end: i64 = self._data.find(b'"', at + 1)
        if end < 0:
            raise self.source.invalid(at + 1, "this string is never closed")
        return end + 1

    def _read_key(self, start: i64) -> None:
        self.numbered = self._read_digits(start)
        if self.numbered >= 0:
            return
        if self._data[start] == _QUOTE:
            self.end = self._string_end(start)
            self._name = self._quoted_name(start)
            return
        self._name = self._read_name(start)
        if not self._name:
            raise self.error("expected a name or a number after this sign")

    def _read_digits(self, start: i64) -> i64:
        """The short number that stands here alone, or else -1."""
        data = self._data
        at = start
        number: i64 = 0
        byte: i64 = data[at]
        while _ZERO <= byte <= _NINE and at - start < _SHORT_DIGITS:
            number = number * 10 + byte - _ZERO
            at += 1
            byte = data[at]
        self.end = at
        if at == start or self._is_in_name[byte]:
            return -1
        return number

    def _read_name(self, start: i64) -> str:
        data = self._data
        is_in_name = self._is_in_name
        at = start
        while is_in_name[data[at]]:
            at += 1
        self.end = at
        return data[start:at].decode()

    def _read_word(self, start: i64) -> None:
        """A word, or a label that is spelled like one."""
        data = self._data
        at = start
        packed: i64 = 0
        byte: i64 = data[at]
        while _LOWER_A <= byte <= _LOWER_Z or (byte != _SPACE and self._is_in_name[byte]):
            packed = (packed & _PACKED_MASK) << 7 | byte
            at += 1
            byte = data[at]
        self.end = at
        if byte == _COLON:
            self._make_label(data[start:at].decode())
            return
        self.kind = WORD
        if at - start > _PACKED_LENGTH:
            self.word = self.word_for(data[start:at])
            return
        slot = packed % _CACHE_SIZE
        word = self._cache[slot]
        if word.packed != packed:
            word = self._cache[slot] = self.word_for(data[start:at])
            word.packed = packed
        self.word = word

    def _make_label(self, name: str) -> None:
        self.kind = LABEL
        self.word = self._no_word
        self._name = name
        self.numbered = -1
        self.end += 1

    def _read_bare(self, first: i64, start: i64) -> None:
        """A number, a label, or a word that starts with no small letter."""
        is_numeric = _ZERO <= first <= _NINE or first in (_MINUS, _PLUS)
        if is_numeric and self._read_integer(start, first == _MINUS):
            return
        text = self._read_name(start + 1 if first == _PLUS else start)
        if self._data[self.end] == _COLON:
            self._make_label(text)
        elif is_numeric:
            if self._data[self.end] == _PLUS:  # The sign of an exponent.
                self._read_name(self.end + 1)
            self.kind = REAL
            if text.removeprefix("-").isdigit() and len(text) <= _MAX_DIGITS:
                self.kind = INTEGER
                self.number = int(text)
        elif text == "...":
            self.kind = ELLIPSIS
        else:
            self._read_word(start)

    def _read_integer(self, start: i64, is_negative: bool) -> bool:
        """Read a short integer or a numbered label, if that is what stands here."""
        number = self._read_digits(start + 1 if is_negative else start)
        if number < 0:
            return False
        if self._data[self.end] != _COLON:
            self.kind = INTEGER
            self.number = -number if is_negative else number
        elif is_negative:
            return False
        else:
            self.kind = LABEL
            self.numbered = number
            self.end += 1
        return True

    def _read_quoted(self, start: i64) -> None:
        self.kind = STRING
        self.end = self._string_end(start)
        if self._data[self.end] == _COLON:
            self._make_label(self._quoted_name(start))

    def _quoted_name(self, start: i64) -> str:
        name = _unescape(self._data[start + 1 : self.end - 1])
        if 0 in name:
            raise self.error("a name cannot hold a null byte")
        return name.decode("utf-8", "surrogateescape")

    def spelling(self) -> str:
        return self._data[self.start : self.end].decode("utf-8", "replace")

    def error(self, message: str) -> InvalidInput:
        return self.source.invalid(self.source_pos, message)

    def expected(self, what: str) -> InvalidInput:
        found = f"'{self.spelling()[:40]}'" if self.kind != END else "the end of the file"
        return self.error(f"expected {what}, but found {found}")

    def accept(self, kind: i64) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def accept_word(self, word: str) -> bool:
        if self.word.text != word:
            return False
        self.advance()
        return True

    def expect(self, punctuation: i64) -> None:
        if self.kind != punctuation:
            raise self.expected(f"'{chr(punctuation)}'")
        self.advance()

    def expect_word(self, word: str) -> None:
        if not self.accept_word(word):
            raise self.expected(f"'{word}'")

    def take_count(self) -> int:
        number = self.number
        if self.kind != INTEGER or number < 0:
            raise self.expected("a number that is not negative")
        self.advance()
        return number

    def take_bytes(self) -> bytes:
        if self.kind != STRING:
            raise self.expected("a string")
        data = _unescape(self._data[self.start + 1 : self.end - 1])
        self.advance()
        return data

    def take_string(self) -> str:
        return self.take_bytes().decode("utf-8", "surrogateescape")

    def take_plain_address_space(self) -> i64:
        """If ` addrspace(N)` follows this token just so, pass both and return N; otherwise -1."""
        digits = self.end + 11
        if self._data[self.end : digits] != b" addrspace(":
            return -1
        resume = self.end
        space = self._read_digits(digits)
        if space < 0 or self._data[self.end] != CLOSE_PAREN:
            self.end = resume
            return -1
        self.seek(self.end + 1)
        return space

    def plain_vector(self) -> bytes:
        """The text from this `<` to its `>`, if that holds only words and spaces.

        Such a text always parses the same way, so a caller may remember what it meant.
        """
        data = self._data
        at = self.end
        limit = at + _LONGEST_PLAIN_VECTOR
        while at < limit and (data[at] == _SPACE or self._is_in_name[data[at]]):
            at += 1
        return data[self.start : at + 1] if data[at] == GREATER else b""

    def remember_groups(self) -> None:
        """For a caller that goes back into the groups that it skips, however deep they nest."""
        self._group_ends = {}

    def skip_group(self) -> None:
        """Move past the bracket that closes the current token, without making tokens."""
        ends = self._group_ends
        if ends is not None and self.end in ends:
            self.seek(ends[self.end])
            return
        data = self._data
        opener = self.kind
        closer = opener + 1 if opener == OPEN_PAREN else opener + 2
        depth: i64 = 1
        inner_starts: list[int] = []
        at = self.end
        while depth:
            stop: i64 = data.find(closer, at)
            if stop < 0:
                raise self.error(f"this '{chr(opener)}' is never closed")
            if stop - at > _LONG_STRETCH:
                at = self._past_plain_lines(at, stop, opener)
            while at <= stop:
                byte: i64 = data[at]
                if byte == _QUOTE:
                    at = self._string_end(at)
                elif byte == _SEMICOLON or (byte == _SLASH and data[at + 1] == STAR):
                    at = self._comment_end(at)
                else:
                    at += 1
                    if byte == opener:
                        depth += 1
                        if ends is not None:
                            inner_starts.append(at)
                    elif byte == closer:
                        depth -= 1
                        if ends is not None and depth:
                            ends[inner_starts.pop()] = at
        self.seek(at)

    def _past_plain_lines(self, at: i64, stop: i64, opener: i64) -> i64:
        """Where the first line starts that may open a group, a string or a block comment.

        Searching for these is far quicker than looking at each byte.
        """
        data = self._data
        for mark in (opener, _QUOTE, _SLASH):
            found: i64 = data.find(mark, at, stop)
            if found >= 0:
                stop = found
        line: i64 = data.rfind(_NEWLINE, at, stop)
        return max(at, line)


def _unescape(text: bytes) -> bytes:
    if b"\\" not in text:
        return text
    result = bytearray()
    at = 0
    while at < len(text):
        byte = text[at]
        at += 1
        if byte == 92:
            digits = text[at : at + 2]
            if digits.startswith(b"\\"):
                at += 1
            elif len(digits) == 2 and not digits.strip(b"0123456789abcdefABCDEF"):
                byte = int(digits, 16)
                at += 2
        result.append(byte)
    return bytes(result)
