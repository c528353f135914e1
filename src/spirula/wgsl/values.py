"""What the writer knows of the values, variables and sequences of a function.

Positions count backwards from the end of the function, so that a later instruction has a lower one.
"""

from __future__ import annotations

from spirula.ir.values import Inst
from spirula.wgsl.syntax import Statement
from spirula.wgsl.terms import Term

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

UNKNOWN: Final = -1


class Scope:
    """A sequence of the tree, which becomes one pair of braces."""

    def __init__(self, outer: Scope | None, is_loop: bool) -> None:
        self.outer = outer
        self.depth: i64 = 0 if outer is None else outer.depth + 1
        self.is_loop = is_loop
        # The position of its end, by which it is known.
        self.end: i64 = 0
        # The instructions that are to be written, and what has been.
        self.steps: list[Value] = []
        self.statements: list[Statement] = []
        # The stretch of `Usage.written` that it accounts for.
        self.first_write: i64 = 0
        self.last_write: i64 = 0


def common_scope(first: Scope, second: Scope) -> Scope:
    while first is not second:
        if first.depth > second.depth:
            first = first.outer or first
        else:
            second = second.outer or second
    return first


class Value:
    def __init__(self, inst: Inst) -> None:
        self.inst = inst
        # The same number for all that are known to be equal, such as a load and what was stored.
        self.identity: i64 = 0
        self.position: i64 = 0
        self.uses: i64 = 0
        self.subscripts: i64 = 0
        self.last_use: i64 = 0
        # The scope of all its uses, if there is one, and whether that also defines it.
        self.used_in: i64 = 0
        self.is_local = False
        self.term: Term | None = None
        # Whether `term` is an expression that awaits its uses, and what evaluating it touches.
        self.is_inline = False
        self.reads: i64 = 0
        self.writes: i64 = 0
        # Of a pointer: the region of what it points at (see `body`). Of a buffer: its members.
        self.region: i64 = 0
        self.members: list[Term] | None = None
        # The variable that it is loaded from.
        self.origin: Variable | None = None
        # Its first store in a variable, if that can be done as soon as the value is made.
        self.store: Store | None = None
        # The variable that stands for it, and where a `let` follows if that changes too early.
        self.home: Variable | None = None
        self.made_after: Statement | None = None

    def start_over(self, inst: Inst) -> None:
        """Become the value of another instruction, which costs a fraction of a new object."""
        self.inst = inst
        self.position = self.uses = self.subscripts = self.last_use = self.used_in = 0
        self.reads = self.writes = self.region = 0
        self.is_local = self.is_inline = False
        self.term = self.origin = self.store = self.home = self.made_after = None


class Variable(Value):
    """A function variable."""

    def __init__(self, inst: Inst, name: str) -> None:
        super().__init__(inst)
        self.name = name
        self.writers: i64 = 0
        # The innermost scope around its uses, and whether the first of them is a store in that.
        self.scope: Scope | None = None
        self.first_use: i64 = 0
        self.starts_with_store = False
        # Whether it is only loaded and stored, and as a whole.
        self.is_plain = True
        # Whether it is known to be stored on every way to a load.
        self.is_always_stored = False
        # While sweeping: the next instruction that uses it, or a value loaded from it.
        self.next_need: i64 = 0
        # The variable that it has been coalesced with, and which stands for both.
        self.merged: Variable | None = None
        # While coalescing: its number among those whose lives are looked for, or -1.
        self.life: i64 = -1
        # While writing: the identity of what it holds.
        self.content: i64 = UNKNOWN

    @property
    def is_immutable(self) -> bool:
        """Whether it merely names the value stored in it."""
        return self.writers == 1 and self.starts_with_store

    def lasting_scope(self) -> Scope:
        """Where it can be declared: outside all loops, if it may carry a value round them."""
        found = scope = self.scope or Scope(None, False)
        while scope.outer is not None and not self.is_always_stored:
            if scope.is_loop:
                found = scope.outer
            scope = scope.outer
        return found

    def resolved(self) -> Variable:
        variable = self
        while variable.merged is not None:
            variable = variable.merged
        return variable


class Store:
    def __init__(self, variable: Variable, position: i64, scope: i64) -> None:
        self.variable = variable
        self.position = position
        self.scope = scope


class Construct(Value):
    """An `if`, `switch`, loop or `ShortCircuit`. Its `last_use` is the position of its end."""

    def __init__(self, inst: Inst) -> None:
        super().__init__(inst)
        self.arms: list[Scope] = []


class _Change:
    def __init__(self, variable: Variable) -> None:
        self.variable = variable
        self.earlier: i64 = UNKNOWN


class Contents:
    """Changes what variables are known to hold, in a way that can be undone for the next arm."""

    def __init__(self) -> None:
        # Only the first `now` of them count.
        self._log: list[_Change] = []
        self.now: i64 = 0

    def set(self, variable: Variable, content: i64) -> None:
        if self.now == len(self._log):
            self._log.append(_Change(variable))
        change = self._log[self.now]
        self.now += 1
        change.variable, change.earlier = variable, variable.content
        variable.content = content

    def undo(self, moment: i64, changed: list[Variable] | None = None) -> None:
        """Go back to that moment, and add the variables that had changed since to `changed`."""
        while self.now > moment:
            self.now -= 1
            change = self._log[self.now]
            change.variable.content = change.earlier
            if changed is not None:
                changed.append(change.variable)

    def forget(self, variables: list[Variable]) -> None:
        for variable in variables:
            self.set(variable.resolved(), UNKNOWN)
