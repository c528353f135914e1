"""Splits LLVM's text into tokens, one at a time and from any position."""

from __future__ import annotations

import sys

from spirula.errors import InvalidInput
from spirula.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Kinds of token, and the field that holds the value of each.
END: Final = 0
WORD: Final = 1  # text
INTEGER: Final = 2  # number
REAL: Final = 3  # spelling()
STRING: Final = 4  # string()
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

_NEWLINE: Final = 10
_SPACE: Final = 32
_QUOTE: Final = 34
_PLUS: Final = 43
_MINUS: Final = 45
_SLASH: Final = 47
_COLON: Final = 58
_SEMICOLON: Final = 59
_LOWER_A: Final = 97
_LOWER_Z: Final = 122

_NAME_CHARACTERS: Final = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.$-"
# For each byte: 1 to 10 for a digit, up to 66 for the rest of a name, and otherwise 0.
_CODES: Final = bytes([_NAME_CHARACTERS.find(byte) + 1 for byte in range(256)])
_LAST_DIGIT: Final = 10
_LONG_STRETCH: Final = 200
_LONGEST_PLAIN_GROUP: Final = 20
# A word of up to nine characters, read as a number in base 67, fits under this mask.
_PACKED_LENGTH: Final = 9
_PACKED_MASK: Final = (1 << 56) - 1
_CACHE_SIZE: Final = 1021
_MAX_DIGITS: Final = 2000


class Lexer:
    def __init__(self, source: Source) -> None:
        self.source = source
        # The last byte stops every loop over characters, so none needs to test for the end.
        self._data = source.data + b"\0"
        self._size: i64 = len(source.data)
        self._codes = _CODES
        # Looking a word up by its packed value saves making a string each time.
        self._cached_values = [0] * _CACHE_SIZE
        self._cached_words = [""] * _CACHE_SIZE
        self.kind: i64 = END
        self.start: i64 = 0
        self.end: i64 = 0
        # Empty unless the token is a word.
        self.text = ""
        self.number = 0
        # A name, or the number that stands in for one.
        self.key: str | int = ""

    @property
    def place(self) -> i64:
        return self.start + 1

    def seek(self, position: i64) -> None:
        self.end = position
        self.advance()

    def advance(self) -> None:
        data = self._data
        at = self.end
        byte: i64 = data[at]
        while byte == _SPACE:
            at += 1
            byte = data[at]
        if byte < _SPACE or byte in (_SEMICOLON, _SLASH):
            at = self._skip_blanks(at)
            byte = data[at]
        self.start = at
        if _LOWER_A <= byte <= _LOWER_Z:
            word = self._read_word(at)
            if data[self.end] != _COLON:
                self.kind = WORD
                self.text = word
                return
        if self.kind == WORD:
            self.text = ""
        if byte in (COMMA, EQUALS, OPEN_PAREN, CLOSE_PAREN):
            self.kind = byte
            self.end = at + 1
        elif byte in (LOCAL, GLOBAL, HASH, COMDAT, SUMMARY):
            self.kind = byte
            self._read_key(at + 1)
        elif self._codes[byte] or byte == _PLUS:
            self._read_bare(at)
        elif byte == BANG and self._codes[data[at + 1]]:
            self._read_key(at + 1)
            self.kind = METADATA_NUMBER if isinstance(self.key, int) else METADATA_NAME
        elif byte == _QUOTE:
            self._read_quoted(at)
        elif at >= self._size:
            self.kind = END
            self.end = at
        elif byte < _SPACE or byte > CLOSE_BRACE:
            raise self.error(f"unexpected byte 0x{int(byte):02X}")
        else:
            self.kind = byte
            self.end = at + 1

    def _skip_blanks(self, at: i64) -> i64:
        data = self._data
        while True:
            byte: i64 = data[at]
            if byte == _SPACE or 9 <= byte <= 13:
                at += 1
            elif byte == _SEMICOLON or (byte == _SLASH and data[at + 1] == STAR):
                at = self._comment_end(at)
            else:
                return at

    def _comment_end(self, at: i64) -> i64:
        data = self._data
        if data[at] == _SLASH:
            end: i64 = data.find(b"*/", at + 2)
            if end < 0:
                raise self.source.invalid(at + 1, "this comment is never closed")
            return end + 2
        size = self._size
        while at < size and data[at] != _NEWLINE and data[at] != 13:
            at += 1
        return at

    def _string_end(self, at: i64) -> i64:
        end: i64 = self._data.find(b'"', at + 1)
        if end < 0:
            raise self.source.invalid(at + 1, "this string is never closed")
        return end + 1

    def _read_key(self, start: i64) -> None:
        data = self._data
        if data[start] == _QUOTE:
            self.end = self._string_end(start)
            self.key = self._quoted_name(start)
            return
        codes = self._codes
        at = start
        number: i64 = 0
        code: i64 = codes[data[at]]
        while 0 < code <= _LAST_DIGIT and at - start < 18:
            number = number * 10 + code - 1
            at += 1
            code = codes[data[at]]
        if code:
            self.key = self._read_word(start)
        elif at == start:
            raise self.error("expected a name or a number after this sign")
        else:
            self.key = number
            self.end = at

    def _read_word(self, start: i64) -> str:
        data = self._data
        codes = self._codes
        at = start
        packed: i64 = 0
        code: i64 = codes[data[at]]
        while code:
            packed = (packed * 67 + code) & _PACKED_MASK
            at += 1
            code = codes[data[at]]
        self.end = at
        if at - start > _PACKED_LENGTH:
            return data[start:at].decode()
        slot = packed % _CACHE_SIZE
        if self._cached_values[slot] != packed:
            self._cached_values[slot] = packed
            self._cached_words[slot] = sys.intern(data[start:at].decode())
        return self._cached_words[slot]

    def _read_bare(self, start: i64) -> None:
        """A word, a label or a number."""
        first: i64 = self._data[start]
        is_numeric = self._codes[first] <= _LAST_DIGIT or first == _MINUS
        if is_numeric and self._read_integer(start):
            return
        word = self._read_word(start + 1 if first == _PLUS else start)
        if self._data[self.end] == _COLON:
            self.kind = LABEL
            self.key = word
            self.end += 1
        elif is_numeric:
            if self._data[self.end] == _PLUS:  # The sign of an exponent.
                self._read_word(self.end + 1)
            self.kind = REAL
            if word.removeprefix("-").isdigit() and len(word) <= _MAX_DIGITS:
                self.kind = INTEGER
                self.number = int(word)
        elif word == "...":
            self.kind = ELLIPSIS
        else:
            self.kind = WORD
            self.text = word

    def _read_integer(self, start: i64) -> bool:
        """Read a short integer or a numbered label, if that is what stands here."""
        data = self._data
        codes = self._codes
        digits = start + 1 if data[start] == _MINUS else start
        at = digits
        number: i64 = 0
        code: i64 = codes[data[at]]
        while 0 < code <= _LAST_DIGIT and at - digits < 18:
            number = number * 10 + code - 1
            at += 1
            code = codes[data[at]]
        if code or at == digits:
            return False
        if data[at] == _COLON:
            self.kind = LABEL
            self.key = number
            self.end = at + 1
        else:
            self.kind = INTEGER
            self.number = number if digits == start else -number
            self.end = at
        return True

    def _read_quoted(self, start: i64) -> None:
        self.kind = STRING
        self.end = self._string_end(start)
        if self._data[self.end] == _COLON:
            self.kind = LABEL
            self.key = self._quoted_name(start)
            self.end += 1

    def _quoted_name(self, start: i64) -> str:
        name = _unescape(self._data[start + 1 : self.end - 1])
        if 0 in name:
            raise self.error("a name cannot hold a null byte")
        return name.decode("utf-8", "surrogateescape")

    def spelling(self) -> str:
        return self._data[self.start : self.end].decode("utf-8", "replace")

    def error(self, message: str) -> InvalidInput:
        return self.source.invalid(self.place, message)

    def expected(self, what: str) -> InvalidInput:
        found = f"'{self.spelling()[:40]}'" if self.kind != END else "the end of the file"
        return self.error(f"expected {what}, but found {found}")

    def accept(self, kind: i64) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def accept_word(self, word: str) -> bool:
        if self.kind != WORD or self.text != word:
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

    def plain_group(self, opener: i64, closer: i64) -> bytes:
        """The text from here to `closer`, if it holds only words, spaces and one `opener`.

        Such a text always parses the same way, so a caller may remember what it meant.
        """
        data = self._data
        codes = self._codes
        at = self.start
        limit = at + _LONGEST_PLAIN_GROUP
        while at < limit:
            byte: i64 = data[at]
            at += 1
            if byte == opener:
                opener = -1
            elif byte == closer:
                return data[self.start : at]
            elif byte != _SPACE and not codes[byte]:
                break
        return b""

    def skip_group(self) -> None:
        """Move past the bracket that closes the current token, without making tokens."""
        data = self._data
        opener = self.kind
        closer = opener + 1 if opener == OPEN_PAREN else opener + 2
        depth: i64 = 1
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
                    depth += 1 if byte == opener else -1 if byte == closer else 0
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
