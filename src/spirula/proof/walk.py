"""The simulation: each edge of the old graph is followed through the glue of the new function.

From a block's marker, with one outcome of its branch and what is known of the flags there, each
test on the way must be decided. The next code must be that of the edge's target, with each phi
given its value. By induction over the edges taken, both then run the same code on the same values.
"""

from __future__ import annotations

from heapq import heappop, heappush

from spirula.analysis.ancestry import Ancestry
from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.printer import describe
from spirula.ir.values import Inst
from spirula.proof.flags import State, States, from_run
from spirula.proof.glue import Glue, replacement
from spirula.proof.layout import Layout, Run
from spirula.proof.snapshot import Marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The outcome of a switch whose selector is none of its cases. Any other is the operand's bits.
_DEFAULT: Final = -1


class Walker:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._before = layout.before
        self._glue = Glue(layout)
        self._states = States()
        count = len(self._before.markers)
        # By marker: whether an edge has come to it, and what all that did know of the flags.
        self._is_reached = [False] * count
        self._known: list[State | None] = [None] * count
        # A heap of the runs whose blocks' edges are yet to be taken. In the order of the text, all
        # forward edges into a block come before those out of it, so few are taken twice.
        self._pending: list[int] = []
        self._is_pending = [False] * count
        self._shortcuts = _shortcuts(layout.runs) if self._glue.has_flags else None
        # The edge in hand. The function's start has no source, and a return no target.
        self._source: Marker | None = None
        self._target: Marker | None = None
        self._outcome = 0
        # What it has done so far. A value here is as it was when the edge was entered.
        self._state: State | None = None
        self._values: dict[Inst, Inst] = {}
        self._waits: i64 = 0
        self._switches: list[Run] = []

    def run(self) -> None:
        self._take(None, self._before.markers[0], 0)
        while self._pending:
            marker = self._layout.runs[heappop(self._pending)].marker
            assert marker is not None
            self._is_pending[marker.number] = False
            if marker.exit == op.Switch:
                self._take_cases(marker)
            elif marker.exit == op.BranchConditional:
                self._take(marker, marker.targets[0], 1)
                self._take(marker, marker.targets[1], 0)
            elif marker.exit != op.Unreachable:
                self._take(marker, marker.targets[0] if marker.targets else None, 0)

    def _take_cases(self, source: Marker) -> None:
        """A case that is switched the same way as an earlier one to its target needs no walk."""
        self._take(source, source.targets[0], _DEFAULT)
        walked: dict[Marker, tuple[int, list[Run]]] = {}
        for position, value in enumerate(source.cases):
            target = source.targets[position + 1]
            if target in walked:
                earlier, switches = walked[target]
                if all(_case(run, value) is _case(run, earlier) for run in switches):
                    continue
            self._switches = []
            self._take(source, target, value)
            walked[target] = (value, self._switches)
        self._switches = []

    def _take(self, source: Marker | None, target: Marker | None, outcome: int) -> None:
        if target is not None and target.is_dead_end:
            return
        self._source, self._target, self._outcome = source, target, outcome
        self._waits = 0
        if self._values:
            self._values = {}
        if source is None:
            end = self._follow(self._layout.runs[0])
        else:
            self._state = self._known[source.number]
            start = self._layout.run_of[source.number]
            assert start is not None
            end = self._follow(start.targets[0])
        if end.marker is not target:
            raise self._fault(f"leads to {end.marker.label}" if end.marker else "leads to an end")
        if self._waits != (1 if source is not None and source.waits else 0):
            raise self._fault(f"passes {self._waits} barriers")
        if target is not None:
            self._arrive(target, end)
        elif source is not None:
            self._check_exit(source, end.exit)

    def _fault(self, what: str) -> AssertionError:
        source = "the start" if self._source is None else self._source.label
        target = "the end" if self._target is None else self._target.label
        return self._before.fault(f"the edge from {source} to {target} {what}")

    # Through the glue

    def _follow(self, run: Run) -> Run:
        """Returns the first run that has a block or leaves the function."""
        patience: i64 = 2 * len(self._layout.runs)
        while patience > 0:
            patience -= 1
            if run.steps is not None:
                self._carry_out(run.steps)
            if run.sets is not None:
                self._state = self._states.with_set(self._state, run.sets)
            if run.marker is not None:
                return run
            if run.code:
                raise self._fault(f"runs '{describe(run.code[0])}'")
            if not run.targets:
                return run
            following = run.targets[0] if run.exit is None else self._decide(run, run.exit)
            if following.phis is not None:
                self._enter(following, run)
            if self._shortcuts is not None:
                self._state = from_run(self._state, max(run.number + 1, following.number))
                following = self._pass_false_guards(following, self._shortcuts)
            run = following
        raise self._fault("never arrives")

    def _carry_out(self, steps: list[Inst]) -> None:
        values = self._values
        for step in steps:
            if step.op == op.Store:
                values[step.args[0]] = self._value(step.args[1])
            elif step.op == op.Load:  # The variable itself stands for contents that are unknown.
                values[step] = self._value(step.args[0])
            else:
                self._waits += 1

    def _enter(self, run: Run, source: Run) -> None:
        assert run.phis is not None and source.block is not None
        taken = [self._value(incoming[source.block]) for incoming in run.phis.values()]
        for position, phi in enumerate(run.phis):
            self._values[phi] = taken[position]

    def _value(self, value: Inst) -> Inst:
        return self._values.get(value, value)

    def _decide(self, run: Run, branch: Inst) -> Run:
        """By a flag, by the outcome of the old branch, or by a constant that the edge stored."""
        if run.if_false >= 0:
            state = self._state
            if state is None or state.guard != run.number:
                return run.targets[run.if_false]
            if not state.is_sure:
                raise self._fault("comes to a flag that may have either value")
            return run.targets[1 - run.if_false]
        operand, is_negated = self._glue.without_negation(branch.args[0])
        source = self._source
        bits: int | None = self._outcome
        if source is None or not self._is_old_branch(source, run, operand):
            bits = known_bits(self._value(operand))
        if bits is None:
            raise self._fault(f"comes to a test of '{describe(operand)}', which it does not decide")
        if run.cases is not None:
            return _case(run, bits)
        return run.targets[0 if (bits != 0) != is_negated else 1]

    def _is_old_branch(self, source: Marker, run: Run, operand: Inst) -> bool:
        if source.exit != (op.BranchConditional if run.cases is None else op.Switch):
            return False
        if not self._glue.is_same(operand, source.exit_args[0]):
            return False
        if run.cases is not None:
            self._switches.append(run)
            if self._outcome == _DEFAULT and not set(source.cases).issuperset(run.cases):
                raise self._fault("comes to a case that was not there")
        return True

    def _holds(self, found: Inst, old: Inst) -> bool:
        """Whether `found`, which this edge may have loaded, is what `old` was as it set out."""
        return self._glue.is_same(self._value(found), old)

    def _pass_false_guards(self, run: Run, shortcuts: Ancestry) -> Run:
        """As far as the first flag that may be true. Step by step, this would be quadratic."""
        limit: i64 = len(self._layout.runs) if self._state is None else self._state.guard
        number = run.number
        while 0 <= number < limit and shortcuts.parent[number] != number:
            far: i64 = shortcuts.skip[number]
            number = far if far <= limit else shortcuts.parent[number]
        if number == run.number:
            return run
        self._state = from_run(self._state, number)
        return self._layout.runs[number]

    # At the other end

    def _arrive(self, target: Marker, run: Run) -> None:
        if target.phis is not None:
            self._check_phis(target, run)
        number = target.number
        if not self._is_reached[number]:
            self._is_reached[number] = True
            self._check_code(target, run)
        elif self._state is self._known[number]:
            return
        else:
            self._state = self._states.join(self._known[number], self._state)
            if self._state is self._known[number]:
                return
        self._known[number] = self._state
        if not self._is_pending[number]:
            self._is_pending[number] = True
            heappush(self._pending, run.number)

    def _check_phis(self, target: Marker, run: Run) -> None:
        """What stands for a phi is defined with its block, or else is all that the phi can take."""
        assert target.phis is not None
        block = None if self._source is None else self._source.block
        for phi, incoming in target.phis.items():
            if block is None or block not in incoming:
                raise self._fault("has no value for a phi")
            value, wanted = replacement(phi), incoming[block]
            if value in self._values and self._layout.glue.get(value) is run:
                is_right = wanted.op == op.Undef or self._holds(value, wanted)
            else:
                is_right = replacement(wanted) is value
            if not is_right or value.type is not phi.type:
                raise self._fault(f"gives another value to '{describe(phi)}'")

    def _check_code(self, marker: Marker, run: Run) -> None:
        if run.code != marker.code:
            raise self._fault(f"finds other code in {marker.label}")
        operands = marker.operands
        position: i64 = 0
        for inst in marker.code:
            if position + len(inst.args) > len(operands):
                raise self._fault(f"finds more operands in '{describe(inst)}'")
            for arg in inst.args:
                old = operands[position]
                position += 1
                if (arg is not old or old.forward is not None) and not self._glue.is_same(arg, old):
                    raise self._fault(f"finds another operand in '{describe(inst)}'")
        if position < len(operands):
            raise self._fault(f"finds fewer operands in {marker.label}")

    def _check_exit(self, source: Marker, exit: Inst | None) -> None:
        if exit is None or exit.op != source.exit or len(exit.args) != len(source.exit_args):
            raise self._fault("leaves the function in another way")
        for position, arg in enumerate(exit.args):
            if not self._holds(arg, source.exit_args[position]):
                raise self._fault("returns another value")


def _case(switch: Run, bits: int) -> Run:
    assert switch.cases is not None
    return switch.cases.get(bits, switch.targets[0])


def _shortcuts(runs: list[Run]) -> Ancestry:
    """A forest, in which a run that does nothing hangs below where it leads if no flag is true."""
    shortcuts = Ancestry(len(runs))
    for run in reversed(runs):
        does_nothing = run.marker is None and not (run.code or run.steps or run.sets)
        if does_nothing and run.targets and (run.exit is None or run.if_false >= 0):
            following = run.targets[max(run.if_false, 0)]
            if following.number > run.number:
                shortcuts.attach(run.number, following.number)
    return shortcuts
