"""What is known of the flags at one point: constant propagation, kept sparse.

A flag goes by the number of the run that tests it. It counts only until control has passed there,
since it is cleared before it is tested again. Of those that count nearly all are false, so a state
lists only the others, nearest first. States are interned and share their tails.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class State:
    """The flag tested at `guard` is true or, if not `is_sure`, may be. None is the empty state."""

    def __init__(self, guard: i64, is_sure: bool, rest: State | None) -> None:
        self.guard = guard
        self.is_sure = is_sure
        self.rest = rest


class States:
    def __init__(self) -> None:
        self._interned: dict[tuple[int, bool, State | None], State] = {}

    def with_set(self, state: State | None, guards: list[int]) -> State | None:
        front: dict[int, bool] = {}
        last: i64 = max(guards)
        while state is not None and state.guard <= last:
            front[state.guard] = state.is_sure
            state = state.rest
        for guard in guards:
            front[guard] = True
        return self._prepend(front, state)

    def join(self, first: State | None, second: State | None) -> State | None:
        """What holds if either may."""
        front: dict[int, bool] = {}
        while first is not second:
            if first is not None and second is not None and first.guard == second.guard:
                front[first.guard] = first.is_sure and second.is_sure
                first, second = first.rest, second.rest
            elif first is not None and (second is None or first.guard < second.guard):
                front[first.guard] = False
                first = first.rest
            else:
                first, second = second, first
        return self._prepend(front, first) if front else first

    def _prepend(self, front: dict[int, bool], state: State | None) -> State | None:
        for guard in sorted(front, reverse=True):
            key = (guard, front[guard], state)
            if key not in self._interned:
                self._interned[key] = State(guard, front[guard], state)
            state = self._interned[key]
        return state


def from_run(state: State | None, number: i64) -> State | None:
    """Without the flags that are tested before that run."""
    while state is not None and state.guard < number:
        state = state.rest
    return state
