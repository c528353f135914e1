"""The graph on which uniformity is worked out, and how variables flow through it."""

from __future__ import annotations

from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# How far invocations may differ on something. WGSL proves only the first grade uniform.
UNIFORM: Final = 0
# Alike in any program without data races, such as a load that all make from one shared address.
AGREED: Final = 1
UNKNOWN: Final = 2


class Fact:
    """A value, or which invocations are at some point. It varies as much as its `sources` do."""

    def __init__(self, sources: list[Fact], floor: i64 = UNIFORM) -> None:
        self.sources = sources
        self.floor = floor
        self.grade = floor
        # For the flow in a branch's arms: the branch, and its condition, which is one more source
        # unless the branch is `trusted`.
        self.branch: Inst | None = None
        self.condition: Fact | None = None
        self.trusted = False
        # For a load from workgroup memory: the load.
        self.load: Inst | None = None
        # Whether it belongs to the module, and is the same for every call of a function.
        self.is_shared = False
        # The value whose sources are yet to be found.
        self.unexplored: Inst | None = None
        # Its position among the facts being graded.
        self.number: i64 = 0

    def all_sources(self) -> list[Fact]:
        if self.condition is None or self.trusted:
            return self.sources
        return [*self.sources, self.condition]


def grade_all(facts: list[Fact]) -> None:
    """Each source must be among the facts."""
    users: list[list[Fact]] = []
    for fact in facts:
        fact.grade = fact.floor
        fact.number = len(users)
        users.append([])
    for fact in facts:
        for source in fact.all_sources():
            users[source.number].append(fact)
    pending = [fact for fact in facts if fact.grade]
    while pending:
        fact = pending.pop()
        for user in users[fact.number]:
            if fact.grade > user.grade:
                user.grade = fact.grade
                pending.append(user)


class Contents:
    """What each function variable holds at the present point, and a log of how that came about.

    The log lets a join look only at what has changed, however many variables there are.
    """

    def __init__(self) -> None:
        self.current: dict[Inst, Fact] = {}
        self.log: list[tuple[Inst, Fact]] = []

    def assign(self, variable: Inst, fact: Fact) -> None:
        old = self.current[variable]
        if old is not fact:
            self.log.append((variable, old))
            self.current[variable] = fact

    def restore(self, moment: int) -> None:
        """Go back to the state when the log had this length."""
        if moment == len(self.log):
            return
        first: dict[Inst, Fact] = {}
        for variable, old in self.log[moment:]:
            first.setdefault(variable, old)
        for variable, old in first.items():
            self.assign(variable, old)


class Join:
    """A point where several paths meet."""

    def __init__(self, contents: Contents, facts: list[Fact]) -> None:
        self._contents = contents
        self._facts = facts
        self._start = self._seen = len(contents.log)
        self.is_reached = False
        self._merged: dict[Inst, Fact] = {}

    def arrive(self) -> None:
        contents = self._contents
        for variable, old in contents.log[self._seen :]:
            merged = self._merged.get(variable)
            if merged is None:
                merged = self._merged[variable] = Fact([old] if self.is_reached else [])
                self._facts.append(merged)
            if not merged.sources or merged.sources[-1] is not contents.current[variable]:
                merged.sources.append(contents.current[variable])
        self._seen = len(contents.log)
        self.is_reached = True

    def go_on(self) -> None:
        """Make the state that of the paths that have arrived."""
        self._contents.restore(self._start)
        for variable, merged in self._merged.items():
            self._contents.assign(variable, merged)
