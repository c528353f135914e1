"""What an invocation may do before or after what."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes, tree
from spirula.ir.module import Module
from spirula.ir.tree import Loop
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

BEFORE: Final = 0
AFTER: Final = 1


class _Point:
    def __init__(self, inst: Inst | None, previous: list[_Point]) -> None:
        self.inst = inst
        self.neighbors: list[list[_Point]] = [[], []]
        # Of a call: the callee's end and start, at which a walk `BEFORE` and `AFTER` goes in.
        self.callee: list[_Point] = []
        # Of a function's start and end.
        self.calls: list[_Point] = []
        self.follow(previous)

    def follow(self, previous: list[_Point]) -> None:
        self.neighbors[BEFORE] += previous
        for point in previous:
            point.neighbors[AFTER].append(self)


class Flow:
    """The graph of some `events`. No path leads through one of the `cuts`."""

    def __init__(self, module: Module, events: set[Inst], cuts: set[Inst]) -> None:
        self._events = events
        self._cuts = cuts
        self._points: dict[Inst, _Point] = {}
        self._ends: dict[Inst, list[_Point]] = {
            function: [_Point(None, []), _Point(None, [])] for function in module.functions
        }
        for function in module.functions:
            end, start = self._ends[function]
            self._end = end
            end.follow(self._sequence(function.tree or [], [start], end, end))

    def reach(self, origins: list[Inst], direction: int) -> set[Inst]:
        """The events that may come `BEFORE` or `AFTER` one of the origins."""
        found: set[Inst] = set()
        # A walk that has gone into a call does not come out, since it also steps over the call.
        pending = [(self._points[origin], True) for origin in origins]
        seen: set[tuple[_Point, bool]] = set()
        while pending:
            point, may_leave = pending.pop()
            steps = [(each, may_leave) for each in point.neighbors[direction]]
            for call in point.calls if may_leave else []:
                steps += [(each, True) for each in call.neighbors[direction]]
            for step in steps:
                if step not in seen:
                    seen.add(step)
                    pending.append(step)
                    if step[0].callee:
                        pending.append((step[0].callee[direction], False))
                    inst = step[0].inst
                    if inst is not None:
                        found.add(inst)
        return found

    def phases(self) -> list[list[Inst]]:
        """The events in groups, such that a cut lies between any two of different groups."""
        phases: list[list[Inst]] = []
        seen: set[_Point] = set()
        for first in self._points.values():
            if first in seen:
                continue
            seen.add(first)
            group = [first]
            for point in group:
                before, after = point.neighbors
                for other in before + after + point.callee + point.calls:
                    if other not in seen:
                        seen.add(other)
                        group.append(other)
            phases.append([point.inst for point in group if point.inst is not None])
        return phases

    def _sequence(
        self, sequence: list[Inst], last: list[_Point], exit: _Point, again: _Point
    ) -> list[_Point]:
        for inst in sequence:
            if inst in self._cuts:
                last = [_Point(None, [])]
            elif inst in self._events:
                self._points[inst] = _Point(inst, last)
                last = [self._points[inst]]
            elif inst.op == op.FunctionCall:
                last = [_Point(None, last)]
                last[0].callee = self._ends[inst.args[0]]
                for end in last[0].callee:
                    end.calls += last
            elif opcodes.is_construct(inst.op):
                last = [self._construct(inst, last, exit, again)]
            elif inst.op == opcodes.BREAK_IF:
                exit.follow(last)
            elif tree.is_exit(inst):
                is_break = inst.op == opcodes.EXIT_LOOP or inst.op == opcodes.EXIT_SWITCH
                (exit if is_break else again if inst.op == opcodes.CONTINUE else self._end).follow(
                    last
                )
                return []
        return last

    def _construct(self, inst: Inst, last: list[_Point], exit: _Point, again: _Point) -> _Point:
        merge = _Point(None, [])
        if isinstance(inst, Loop):
            head, latch = _Point(None, last), _Point(None, [])
            latch.follow(self._sequence(inst.body, [head], merge, latch))
            head.follow(self._sequence(inst.continuing, [latch], merge, latch))
        else:
            for arm in tree.children(inst):
                merge.follow(
                    self._sequence(arm, last, exit if inst.op == opcodes.IF else merge, again)
                )
        return merge
