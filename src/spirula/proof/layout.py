"""A function as it is after a pass, as one graph of straight runs. `shapes` fills it in.

A run has at most one marker, and nothing after that but its way out. So it holds the code of at
most one block. All else is *glue*, which the pass has added.

Reading a run is the proof's only sweep over the new instructions. It compares the code and its
operands with the snapshot, checks that each operand is in sight, and marks where each value stands.
"""

from __future__ import annotations

from itertools import count

from spirula.grammar import op
from spirula.ir.graph import Block
from spirula.ir.printer import describe
from spirula.ir.values import Inst
from spirula.proof.snapshot import Marker, Phis, Snapshot, replacement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Each layout has a range of marks that no other has used, so none needs clearing, and none that a
# pass has left can mislead it. They are negative, which no pass's own are.
_LAYOUTS: Final = count()
_RANGES: Final = 1 << 29
_REACH: Final = 1 << 31


class Run:
    def __init__(self) -> None:
        # Its position. In a tree, only the end of a loop leads to a run that is not later.
        self.number: i64 = -1
        # In a tree: the first run of the innermost loop that holds it, and whether the reading has
        # left the scope of its values.
        self.loop: Run | None = None
        self.is_hidden = False
        self.phis: Phis | None = None
        self.marker: Marker | None = None
        # Whether it has just the code of that block, and each operand that is new, then the old.
        self.is_intact = True
        self.changes: list[Inst] | None = None
        # The glue from this number on stands after some of the code.
        self.amid_code: i64 = _REACH
        # How it ends: the instruction, unless it just goes on, and what phis call it.
        self.exit: Inst | None = None
        self.block: Block | None = None
        # Where it leads: plainly, if true or by default; if false; and in each case.
        self.next: Run | None = None
        self.otherwise: Run | None = None
        self.cases: dict[int, Run] | None = None
        # From `glue`: the loads, stores and barriers that a walk has to carry out, the flags that
        # it sets and, if it branches on a flag, where it leads if that is false.
        self.steps: list[Inst] | None = None
        self.sets: list[int] | None = None
        self.if_false: Run | None = None
        # From `walk`: whether an edge has come to its marker, and the block's own are to be taken.
        self.is_reached = False
        self.is_pending = False

    def successors(self) -> list[Run]:
        found = [run for run in (self.next, self.otherwise) if run is not None]
        return found if self.cases is None else [*found, *self.cases.values()]


class Layout:
    def __init__(self, before: Snapshot) -> None:
        self.before = before
        self.is_tree = before.function.tree is not None
        self.runs: list[Run] = []
        # The run of each marker, by its number.
        self.run_of: list[Run | None] = [None] * len(before.markers)
        # The first run of each block of a graph.
        self.start_of: dict[Block, Run] = {}
        # All phis, variables and glue, in the order of the text, and the run of each.
        self.glue: list[Inst] = []
        self.glue_runs: list[Run] = []
        # Glue is marked with this plus its number, and code with this less one and that of its run.
        self._base: i64 = -(next(_LAYOUTS) % _RANGES + 1) * 2 * _REACH
        # The operands that the sweep had not passed.
        self._unseen: list[Inst] = []

    def glue_number(self, value: Inst) -> i64:
        """-1 for what is no glue."""
        number: i64 = value.mark - self._base
        return number if 0 <= number < len(self.glue) else -1

    def definition(self, value: Inst) -> Run | None:
        """None for what the body does not define."""
        number: i64 = value.mark - self._base
        if number < 0:
            return self.runs[-1 - number] if -number <= len(self.runs) else None
        return self.glue_runs[number] if number < len(self.glue_runs) else None

    def is_code(self, value: Inst) -> bool:
        return 0 < self._base - value.mark <= len(self.runs)

    def start(self, run: Run, loop: Run | None) -> Run:
        run.number = len(self.runs)
        run.loop = loop
        self.runs.append(run)
        return run

    def read(self, insts: list[Inst], start: i64, end: i64, marker: Marker | None, run: Run) -> Run:
        """Add that range of the instructions, and the marker after it. Returns their run."""
        if marker is None and start == end:
            return run
        if run.marker is not None:
            following = self.start(Run(), run.loop)
            run.next = following
            run = following
        if marker is None:
            while start < end:
                self.add_glue(insts[start], run)
                start += 1
            return run
        if self.run_of[marker.number] is not None:
            raise self.before.fault(f"{marker.label} stands twice")
        self.run_of[marker.number] = run
        run.marker = marker
        self._read_block(insts, start, end, marker, run)
        return run

    def _read_block(
        self, insts: list[Inst], position: i64, end: i64, marker: Marker, run: Run
    ) -> None:
        code, operands = marker.code, self.before.operands
        base: i64 = self._base
        mark: i64 = base - 1 - run.number
        matched: i64 = 0
        operand: i64 = marker.code_operands
        while position < end:
            inst = insts[position]
            position += 1
            if matched == len(code) or inst is not code[matched]:
                self.add_glue(inst, run)
                continue
            if matched == 0:
                run.amid_code = len(self.glue)
            matched += 1
            if -_REACH < inst.mark - base < _REACH:
                raise self._twice(inst)
            for arg in inst.args:
                if arg.mark != mark:
                    self.use(arg)
                if operand < marker.exit_operands and arg is not operands[operand]:
                    _note_change(run, arg, operands[operand])
                operand += 1
            inst.mark = mark
        run.is_intact = matched == len(code) and operand == marker.exit_operands

    def add_glue(self, inst: Inst, run: Run) -> None:
        if self.definition(inst) is not None:
            raise self._twice(inst)
        for arg in inst.args:
            self.use(arg)
        inst.mark = self._base + len(self.glue)
        self.glue.append(inst)
        self.glue_runs.append(run)

    def use(self, value: Inst) -> None:
        if value.op == op.Constant:
            return
        run = self.definition(value)
        if run is None:
            self._unseen.append(value)
        elif run.is_hidden:
            raise self._out_of_sight(value)

    def finish(self) -> None:
        """In a tree, what was used unseen must come from outside. No phi does."""
        for value in self._unseen:
            is_defined = self.definition(value) is not None
            if (is_defined and self.is_tree) or (not is_defined and value.op == op.Phi):
                raise self._out_of_sight(value)

    def release(self) -> None:
        """Break the cycles. The collector is off, and the next function can use the memory."""
        for run in self.runs:
            run.next = run.otherwise = run.if_false = run.loop = None
            run.cases = None
        for marker in self.before.markers:
            marker.targets.clear()

    def _twice(self, inst: Inst) -> AssertionError:
        return self.before.fault(f"'{describe(inst)}' stands twice")

    def _out_of_sight(self, value: Inst) -> AssertionError:
        return self.before.fault(f"'{describe(value)}' is used out of sight")


def _note_change(run: Run, found: Inst, old: Inst) -> None:
    if found is not replacement(old):
        if run.changes is None:
            run.changes = []
        run.changes.append(found)
        run.changes.append(old)
