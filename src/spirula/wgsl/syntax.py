"""The statements of a function, as they wait for `shapes` to lay them out."""

from __future__ import annotations

from spirula.wgsl.terms import Term

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Kinds of statement. The last two have no effect but on the local that they name.
OTHER: Final = 0
COMPOUND: Final = 1
DECLARATION: Final = 2
ASSIGNMENT: Final = 3


class Statement:
    """One line, or none if it has no text."""

    def __init__(self, text: str, kind: i64, name: str) -> None:
        self.text = text
        self.kind = kind
        # The local that it declares, or assigns as a whole.
        self.name = name
        # Of a variable's declaration: the position of its last use (see `values`).
        self.last_use: i64 = 0
        # The `let`s that have later turned out to be needed just after it.
        self.copies: list[Statement] | None = None


class Compound(Statement):
    """Statements in braces, after a head."""

    def __init__(self, head: str, inner: list[Statement]) -> None:
        super().__init__(head, COMPOUND, "")
        self.inner = inner


class Branch(Compound):
    def __init__(self, condition: Term, then: list[Statement], otherwise: list[Statement]) -> None:
        super().__init__("if", then)
        self.condition = condition
        self.otherwise = otherwise


class Repetition(Compound):
    def __init__(self, body: list[Statement], continuing: list[Statement], end: i64) -> None:
        super().__init__("loop", body)
        self.continuing = continuing
        self.end = end
        self.has_continue = False
        # The test before each iteration, and whether an `if` around the loop says just the same.
        self.condition: Term | None = None
        self.repeats_guard = False
