"""An input, and the way from a position in it to a diagnostic.

A `source_pos` is one integer that grows through the input: a byte offset plus one in text, and any
position that a reader chooses in a binary. Position 0 is nowhere in particular.
"""

from __future__ import annotations

from spirula.errors import Diagnostic, InvalidInput, Unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

_STRIDE: Final = 4096


class Source:
    def __init__(self, name: str, data: bytes, is_text: bool) -> None:
        self.name = name
        self.data = data
        self.is_text = is_text
        # For a binary that we compiled: points a diagnostic at the line behind a position.
        self.locate: Callable[[Diagnostic, int], None] | None = None
        self._function_positions: list[int] = []
        self._function_names: list[str] = []
        # The number and the start of the line in which each stride of a text begins.
        self._strides = [(1, 0)]

    def enter_function(self, source_pos: int, name: str) -> None:
        """From here on, positions lie in the function `name`, or in none if it is empty."""
        self._function_positions.append(source_pos)
        self._function_names.append(name)

    def invalid(self, source_pos: int, message: str, help: str = "") -> InvalidInput:
        return InvalidInput(self.diagnostic("error", source_pos, message, help))

    def unsupported(self, source_pos: int, message: str, help: str) -> Unsupported:
        return Unsupported(self.diagnostic("error", source_pos, message, help))

    def diagnostic(
        self, severity: str, source_pos: int, message: str, help: str = ""
    ) -> Diagnostic:
        diagnostic = Diagnostic(severity, message, help, self.name)
        if source_pos == 0:
            return diagnostic
        functions_before = _count_up_to(self._function_positions, source_pos)
        if functions_before:
            diagnostic.function = self._function_names[functions_before - 1]
        if self.is_text:
            self._locate(diagnostic, min(source_pos - 1, len(self.data)))
        elif self.locate is not None:
            self.locate(diagnostic, source_pos)
        return diagnostic

    def _locate(self, diagnostic: Diagnostic, offset: int) -> None:
        """Only one stride of the text is searched, however long the text or its lines are."""
        data = self.data
        while len(self._strides) <= offset // _STRIDE:
            self._strides.append(
                self._line_at(len(self._strides) - 1, len(self._strides) * _STRIDE)
            )
        diagnostic.line, start = self._line_at(offset // _STRIDE, offset)
        end = data.find(b"\n", offset, offset + _STRIDE)
        diagnostic.column = offset - start + 1
        if offset - start <= _STRIDE:
            diagnostic.column = len(data[start:offset].decode(errors="replace")) + 1
            excerpt = data[start : offset + _STRIDE if end < 0 else end]
            diagnostic.excerpt = excerpt.decode(errors="replace").rstrip()

    def _line_at(self, stride: int, offset: int) -> tuple[int, int]:
        """The number and the start of the line at an offset in a stride, or at its end."""
        line, start = self._strides[stride]
        low = stride * _STRIDE
        last = self.data.rfind(b"\n", low, offset)
        part = self.data[low:offset]
        line += len(part) - len(part.replace(b"\n", b""))  # Several times as quick as `count`.
        return line, start if last < 0 else last + 1


def _count_up_to(positions: list[int], source_pos: int) -> int:
    """`bisect.bisect_right`, whose import would cost a millisecond on the main route."""
    low, high = 0, len(positions)
    while low < high:
        middle = (low + high) // 2
        if positions[middle] <= source_pos:
            low = middle + 1
        else:
            high = middle
    return low
