"""Splits SPIR-V assembly into its words."""

from __future__ import annotations

from spirula.input.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Tokens:
    """Each token and its offset. The text is Latin-1, so that a character is a byte."""

    def __init__(self, source: Source) -> None:
        self.texts: list[str] = []
        self.positions: list[int] = []
        self._source = source
        self._text = source.data.decode("latin-1")
        at: i64 = 0
        while at < len(self._text):
            at = self._split_line(at)

    def _split_line(self, start: i64) -> i64:
        """Take the tokens up to the end of the line or of a string, and return where that is."""
        text = self._text
        end = start
        while end < len(text):
            character = ord(text[end])
            if character == 10 or character == 34 or character == 59:  # Newline, quote, semicolon.
                break
            end += 1
        at = start
        for token in text[start:end].split():
            at = text.find(token, at)
            self.texts.append(token)
            self.positions.append(at + 1)
            at += len(token)
        if text.startswith('"', end):
            return self._take_string(end)
        line_end: i64 = text.find("\n", end)
        return len(text) if line_end < 0 else line_end + 1

    def _take_string(self, start: i64) -> i64:
        """The token is the opening quote and then the content, unescaped."""
        text = self._text
        pieces = []
        piece_start = start
        at = start + 1
        while at < len(text):
            character = ord(text[at])
            if character == 34:
                pieces.append(text[piece_start:at])
                self.texts.append("".join(pieces))
                self.positions.append(start + 1)
                return at + 1
            if character == 92:  # A backslash makes the next character plain.
                pieces.append(text[piece_start:at])
                at += 1
                piece_start = at
            at += 1
        raise self._source.invalid(start + 1, "this string has no closing quote")
