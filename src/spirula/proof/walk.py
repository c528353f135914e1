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
from spirula.ir.graph import Block
from spirula.ir.printer import describe
from spirula.ir.values import Inst
from spirula.proof.flags import State, States, from_run
from spirula.proof.glue import Glue
from spirula.proof.layout import Layout, Run
from spirula.proof.snapshot import Marker, Phis, replacement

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
        # By marker: what all the edges that have come to it knew of the flags.
        self._known: list[State | None] = [None] * len(self._before.markers)
        # The runs whose blocks' edges are yet to be taken. With flags it is a heap: in the order of
        # the text, all forward edges into a block come before those out of it, so few are retaken.
        self._pending: list[int] = []
        self._shortcuts = _shortcuts(layout.runs) if self._glue.has_flags else None
        # The edge in hand. The function's start has no source, and a return no target.
        self._edge: i64 = 0
        self._source: Marker | None = None
        self._target: Marker | None = None
        self._outcome = 0
        # What it has done so far.
        self._state: State | None = None
        self._waits: i64 = 0
        self._switches: list[Run] = []
        self._exit: Inst | None = None
        # By glue number: the last edge that gave it a value, and that value as the edge set out.
        self._writers = [0] * len(layout.glue)
        self._values = layout.glue.copy()

    def run(self) -> None:
        self._take(None, self._before.markers[0], 0)
        pending = self._pending
        while pending:
            number: int = heappop(pending) if self._glue.has_flags else pending.pop()
            run = self._layout.runs[number]
            run.is_pending = False
            marker = run.marker
            assert marker is not None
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
        self._edge += 1
        self._source = source
        self._target = target
        self._outcome = outcome
        self._waits = 0
        if source is None:
            start = Run()
            start.next = self._layout.runs[0]
        else:
            self._state = self._known[source.number]
            run = self._layout.run_of[source.number]
            assert run is not None
            start = run
        end = self._follow(start)
        found = None if end is None else end.marker
        if found is not target:
            raise self._fault("leads to an end" if found is None else f"leads to {found.label}")
        if self._waits != (1 if source is not None and source.waits else 0):
            raise self._fault(f"passes {self._waits} barriers")
        if target is not None and end is not None:
            self._arrive(target, end)
        elif source is not None:
            self._check_exit(source, self._exit)

    def _fault(self, what: str) -> AssertionError:
        source = "the start" if self._source is None else self._source.label
        target = "the end" if self._target is None else self._target.label
        return self._before.fault(f"the edge from {source} to {target} {what}")

    # Through the glue

    def _follow(self, run: Run) -> Run | None:
        """From the end of a run to the first that has a block, or None if the function ends."""
        patience: i64 = 2 * len(self._layout.runs)
        while patience > 0:
            patience -= 1
            following = run.next
            if following is not None and run.exit is not None:
                following = self._decide(run, run.exit)
            if following is None:
                self._exit = run.exit
                return None
            if following.phis is not None:
                self._enter(following.phis, run)
            if self._shortcuts is not None:
                self._state = from_run(self._state, max(run.number + 1, following.number))
                following = self._pass_false_guards(following, self._shortcuts)
            run = following
            if run.steps is not None:
                self._carry_out(run.steps)
            if run.sets is not None:
                self._state = self._states.with_set(self._state, run.sets)
            if run.marker is not None:
                return run
        raise self._fault("never arrives")

    def _carry_out(self, steps: list[Inst]) -> None:
        for step in steps:
            if step.op == op.Store:
                self._assign(step.args[0], self._value(step.args[1]))
            elif step.op == op.Load:  # The variable itself stands for contents that are unknown.
                self._assign(step, self._value(step.args[0]))
            else:
                self._waits += 1

    def _enter(self, phis: Phis, source: Run) -> None:
        taken = [self._value(value) for value in self._incoming(phis, source.block)]
        for position, phi in enumerate(phis.phis):
            self._assign(phi, taken[position])

    def _incoming(self, phis: Phis, source: Block | None) -> list[Inst]:
        values = phis.values_from(source)
        if values is None:
            raise self._fault("has no value for a phi")
        return values

    def _assign(self, glue: Inst, value: Inst) -> None:
        number = self._layout.glue_number(glue)
        self._writers[number] = self._edge
        self._values[number] = value

    def _value(self, value: Inst) -> Inst:
        number = self._layout.glue_number(value)
        return self._values[number] if self._is_assigned(number) else value

    def _is_assigned(self, number: i64) -> bool:
        return number >= 0 and self._writers[number] == self._edge

    def _decide(self, run: Run, branch: Inst) -> Run | None:
        """By a flag, by the outcome of the old branch, or by a constant that the edge stored."""
        if run.if_false is not None:
            state = self._state
            if state is None or state.guard != run.number:
                return run.if_false
            if not state.is_sure:
                raise self._fault("comes to a flag that may have either value")
            return run.otherwise if run.if_false is run.next else run.next
        operand = branch.args[0]
        is_negated = self._glue.is_negation(operand)
        if is_negated:
            operand = operand.args[0]
        source = self._source
        bits: int | None = self._outcome
        if source is None or not self._is_old_branch(source, run, operand):
            bits = known_bits(self._value(operand))
        if bits is None:
            raise self._fault(f"comes to a test of '{describe(operand)}', which it does not decide")
        if run.cases is not None:
            return _case(run, bits)
        return run.next if (bits != 0) != is_negated else run.otherwise

    def _is_old_branch(self, source: Marker, run: Run, operand: Inst) -> bool:
        if source.exit != (op.BranchConditional if run.cases is None else op.Switch):
            return False
        if not self._glue.is_same(operand, self._before.operands[source.exit_operands]):
            return False
        if run.cases is not None:
            self._switches.append(run)
            if self._outcome == _DEFAULT and not set(source.cases).issuperset(run.cases):
                raise self._fault("comes to a case that was not there")
        return True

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
            self._check_phis(target.phis, run)
        number = target.number
        if not run.is_reached:
            run.is_reached = True
            self._check_code(target, run)
        elif self._state is self._known[number]:
            return
        else:
            self._state = self._states.join(self._known[number], self._state)
            if self._state is self._known[number]:
                return
        self._known[number] = self._state
        if not run.is_pending:
            run.is_pending = True
            if self._glue.has_flags:
                heappush(self._pending, run.number)
            else:
                self._pending.append(run.number)

    def _check_phis(self, phis: Phis, run: Run) -> None:
        """What stands for a phi is defined with its block, or else is all that the phi can take."""
        layout = self._layout
        incoming = self._incoming(phis, None if self._source is None else self._source.block)
        position: i64 = 0
        for phi in phis.phis:
            value, wanted = replacement(phi), incoming[position]
            position += 1
            number = layout.glue_number(value)
            if self._is_assigned(number) and layout.glue_runs[number] is run:
                is_right = wanted.op == op.Undef or self._glue.is_same(self._values[number], wanted)
            else:
                is_right = replacement(wanted) is value
            if not is_right or value.type is not phi.type:
                raise self._fault(f"gives another value to '{describe(phi)}'")

    def _check_code(self, marker: Marker, run: Run) -> None:
        if not run.is_intact:
            raise self._fault(f"finds other code in {marker.label}")
        changes = run.changes
        if changes is not None:
            for position in range(0, len(changes), 2):
                old = changes[position + 1]
                if not self._glue.is_same(changes[position], old):
                    raise self._fault(f"finds another operand in place of '{describe(old)}'")

    def _check_exit(self, source: Marker, exit: Inst | None) -> None:
        old = self._before.operands[source.exit_operands : source.end_of_operands]
        if exit is None or exit.op != source.exit or len(exit.args) != len(old):
            raise self._fault("leaves the function in another way")
        for position, arg in enumerate(exit.args):
            if not self._glue.is_same(self._value(arg), old[position]):
                raise self._fault("returns another value")


def _case(switch: Run, bits: int) -> Run | None:
    assert switch.cases is not None
    return switch.cases.get(bits, switch.next)


def _shortcuts(runs: list[Run]) -> Ancestry:
    """A forest, in which a run that does nothing hangs below where it leads if no flag is true."""
    shortcuts = Ancestry(len(runs))
    for run in reversed(runs):
        if run.marker is None and run.steps is None and run.sets is None:
            following = run.next if run.exit is None else run.if_false
            if following is not None and following.number > run.number:
                shortcuts.attach(run.number, following.number)
    return shortcuts
