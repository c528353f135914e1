"""An input, and the way from a place in it to a diagnostic.

A *place* is one integer that grows through the input: a byte offset plus one in text, and any
position that a reader chooses in a binary. Place 0 is nowhere in particular.
"""

from __future__ import annotations

from spirula.errors import Diagnostic, InvalidInput, Unsupported


class Source:
    def __init__(self, name: str, data: bytes, is_text: bool) -> None:
        self.name = name
        self.data = data
        self.is_text = is_text
        self._function_places: list[int] = []
        self._function_names: list[str] = []
        self._line_places: list[int] = []

    def enter_function(self, place: int, name: str) -> None:
        """Record that places from here on lie in the function `name`, or in none if it is empty."""
        self._function_places.append(place)
        self._function_names.append(name)

    def invalid(self, place: int, message: str, help: str = "") -> InvalidInput:
        return InvalidInput(self.diagnostic("error", place, message, help))

    def unsupported(self, place: int, message: str, help: str) -> Unsupported:
        return Unsupported(self.diagnostic("error", place, message, help))

    def diagnostic(self, severity: str, place: int, message: str, help: str = "") -> Diagnostic:
        diagnostic = Diagnostic(severity, message, help, self.name)
        if place == 0:
            return diagnostic
        functions_before = _count_up_to(self._function_places, place)
        if functions_before:
            diagnostic.function = self._function_names[functions_before - 1]
        if self.is_text:
            starts = self._lines()
            line = _count_up_to(starts, place)
            start = starts[line - 1] - 1
            end = starts[line] - 1 if line < len(starts) else len(self.data)
            diagnostic.line = line
            diagnostic.column = len(self.data[start : place - 1].decode(errors="replace")) + 1
            diagnostic.excerpt = self.data[start:end].decode(errors="replace").rstrip()
        return diagnostic

    def _lines(self) -> list[int]:
        """The place at which each line starts."""
        if not self._line_places:
            place = 1
            for line in self.data.split(b"\n"):
                self._line_places.append(place)
                place += len(line) + 1
        return self._line_places


def _count_up_to(places: list[int], place: int) -> int:
    """`bisect.bisect_right`, whose import would cost a millisecond on the main route."""
    low, high = 0, len(places)
    while low < high:
        middle = (low + high) // 2
        if places[middle] <= place:
            low = middle + 1
        else:
            high = middle
    return low
