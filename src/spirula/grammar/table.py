"""Rows of the grammar, kept as text: a translation needs a few dozen of the thousands."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# One instruction or enumerant: its name; its operand kinds, split by spaces, each perhaps followed
# by `?` or `*`; the first core version that has it (0 if none); the capabilities, any one of which
# enables it; the extensions, any one of which provides it.
Row = tuple[str, str, int, tuple[int, ...], tuple[str, ...]]


class Table:
    """A read-only mapping from numbers to rows, each decoded when it is first asked for.

    A line of the text is a number and the fields of its row, between bars, with the version in hex.
    The lines are sorted by number, and the text starts and ends with a line break.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._decoded: dict[int, Row] = {}

    def get(self, number: int) -> Row | None:
        if number in self._decoded:
            return self._decoded[number]
        line = self._line(number)
        if not line:
            return None
        fields = line.split("|")
        capabilities = tuple([int(capability) for capability in fields[4].split()])
        row = (fields[1], fields[2], int(fields[3], 16), capabilities, tuple(fields[5].split()))
        self._decoded[number] = row
        return row

    def _line(self, number: int) -> str:
        """Find a row by bisecting the text. `low` and `high` are always at line breaks."""
        text = self._text
        low, high = 0, len(text) - 1
        while low < high:
            start = text.rfind("\n", low, (low + high) // 2 + 1)
            end = text.find("\n", start + 1)
            found = int(text[start + 1 : text.find("|", start)])
            if found == number:
                return text[start + 1 : end]
            low, high = (end, high) if found < number else (low, start)
        return ""

    def __getitem__(self, number: int) -> Row:
        row = self.get(number)
        if row is None:
            raise KeyError(number)
        return row

    def __contains__(self, number: int) -> bool:
        return number in self._decoded or self.get(number) is not None

    def __iter__(self) -> Iterator[int]:
        return iter([number for number, _ in self.names()])

    def number_of(self, name: str, start: int = 0) -> int:
        """The first number from `start` on whose row has this name, or -1."""
        text = self._text
        at = -1 if "|" in name else text.find(f"|{name}|")
        while at >= 0:
            head = text[text.rfind("\n", 0, at) + 1 : at]
            if head.isdigit() and int(head) >= start:
                return int(head)
            at = text.find(f"|{name}|", at + 1)
        return -1

    def names(self) -> list[tuple[int, str]]:
        """Each number with its name, which is far cheaper than `items`."""
        heads = [line.split("|", 2) for line in self._text.split("\n") if line]
        return [(int(head[0]), head[1]) for head in heads]

    def items(self) -> list[tuple[int, Row]]:
        return [(number, self[number]) for number, _ in self.names()]

    def values(self) -> list[Row]:
        return [row for _, row in self.items()]
