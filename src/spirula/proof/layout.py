"""A function as it is after a pass, in either shape, as one graph of straight runs.

A run ends at each marker, so it holds the code of at most one block. All else in it is *glue*,
which the pass has added. Reading the function takes the markers out of it.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.graph import Block, Phi
from spirula.ir.tree import If, Loop, Switch
from spirula.ir.values import Inst
from spirula.proof.snapshot import Marker, Snapshot, incoming_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The mark of a block's code is this less the number of its marker.
_CODE: Final = -1
# What `spirula.ir.tree` promises.
_MAX_DEPTH: Final = 60


class Run:
    def __init__(self) -> None:
        # Its position. In a tree, only the end of a loop leads to a run that is not later.
        self.number: i64 = -1
        # The first run of the innermost loop of a tree that holds it.
        self.loop: Run | None = None
        self.phis: dict[Phi, dict[Block, Inst]] | None = None
        self.code: list[Inst] = []
        self.marker: Marker | None = None
        # How it ends: the instruction, unless it just goes on; what phis call it; where it leads.
        self.exit: Inst | None = None
        self.block: Block | None = None
        self.targets: list[Run] = []
        self.cases: dict[int, Run] | None = None
        # From `glue`: the loads, stores and barriers that a walk has to carry out, the flags that
        # it sets and, if it branches on a flag, which target it takes when that is false.
        self.steps: list[Inst] | None = None
        self.sets: list[int] | None = None
        self.if_false: i64 = -1


class Layout:
    """`stand_ins` are read in place of the blocks that they stand for."""

    def __init__(self, before: Snapshot, stand_ins: dict[Block, Block]) -> None:
        self.before = before
        self.runs: list[Run] = []
        # The run of each marker, by its number.
        self.run_of: list[Run | None] = [None] * len(before.markers)
        # The first run of each block of a graph.
        self.start_of: dict[Block, Run] = {}
        # The run of each phi and of all glue, in the order of the text.
        self.glue: dict[Inst, Run] = {}
        # The glue that stands after some of its run's code.
        self.amid_code: set[Inst] = set()
        self._loop: Run | None = None
        self._depth: i64 = 0
        for marker in before.markers:
            mark: i64 = _CODE - marker.number
            for inst in marker.code:
                inst.mark = mark
        function = before.function
        if function.tree is None:
            self._graph(function.blocks, stand_ins)
        else:
            nowhere = Run()
            self._sequence(function.tree, Run(), nowhere, nowhere, nowhere)

    def marker_of(self, value: Inst) -> Marker | None:
        """The block whose code it was."""
        number: i64 = _CODE - value.mark
        return self.before.markers[number] if 0 <= number < len(self.run_of) else None

    def definition(self, value: Inst) -> Run | None:
        """None for what the body does not define."""
        marker = self.marker_of(value)
        return self.glue.get(value) if marker is None else self.run_of[marker.number]

    def _start(self, run: Run) -> Run:
        run.number = len(self.runs)
        run.loop = self._loop
        self.runs.append(run)
        return run

    def _add(self, inst: Inst, run: Run) -> None:
        if inst.mark <= _CODE and not opcodes.is_variable(inst.op):
            run.code.append(inst)
            return
        if inst in self.glue:
            raise self.before.fault("an instruction stands twice")
        self.glue[inst] = run
        if run.code:
            self.amid_code.add(inst)

    def _cut(self, marker: Marker, run: Run) -> Run:
        if self.run_of[marker.number] is not None:
            raise self.before.fault(f"{marker.label} stands twice")
        self.run_of[marker.number] = run
        run.marker = marker
        run.targets.append(self._start(Run()))
        return run.targets[0]

    def _graph(self, blocks: list[Block], stand_ins: dict[Block, Block]) -> None:
        starts = self.start_of = {block: Run() for block in blocks}
        for block, start in starts.items():
            read = stand_ins.get(block, block)
            run = self._start(start)
            if read.phis:
                run.phis = {phi: incoming_values(phi) for phi in read.phis}
                for phi in read.phis:
                    self.glue[phi] = run
            body: list[Inst] = []
            for inst in read.body:
                if isinstance(inst, Marker):
                    run = self._cut(inst, run)
                else:
                    self._add(inst, run)
                    body.append(inst)
            read.body = body
            run.exit = None if read.terminator.op == op.Branch else read.terminator
            run.block = block
            for target in read.targets:
                run.targets.append(starts.get(target) or Run())
            if read.terminator.op == op.Switch:
                run.cases = dict(zip(read.terminator.literals, run.targets[1:], strict=False))

    def _sequence(self, sequence: list[Inst], run: Run, after: Run, exit: Run, again: Run) -> None:
        """It starts `run`. Its end, an exit and a `continue` lead to the other three.

        That each exit is last, and may stand where it does, is for the rules of trees to say.
        """
        self._start(run)
        insts = sequence.copy()
        sequence.clear()
        has_ended = False
        for inst in insts:
            if isinstance(inst, Marker):
                run = self._cut(inst, run)
                continue
            sequence.append(inst)
            if opcodes.is_construct(inst.op):
                run = self._start(self._construct(inst, run, exit, again))
            elif opcodes.is_construct_exit(inst.op) or opcodes.is_terminator(inst.op):
                _jump(inst, run, after, exit, again)
                has_ended = True
            else:
                self._add(inst, run)
        if not has_ended:
            run.targets.append(after)

    def _construct(self, inst: Inst, header: Run, exit: Run, again: Run) -> Run:
        """Returns the run that comes after it."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise self.before.fault(f"constructs are nested more than {_MAX_DEPTH} deep")
        merge = Run()
        if isinstance(inst, If):
            header.exit = inst
            header.targets.append(self._arm(inst.then, merge, exit, again))
            header.targets.append(self._arm(inst.otherwise, merge, exit, again))
        elif isinstance(inst, Switch):
            header.exit = inst
            header.targets.append(merge)
            header.cases = {}
            for case in inst.cases:
                start = self._arm(case.body, merge, merge, again)
                header.targets.append(start)
                for value in case.values:
                    header.cases[value] = start
                if case.is_default:
                    header.targets[0] = start
        elif isinstance(inst, Loop):
            outer, body, continuing = self._loop, Run(), Run()
            self._loop = body
            header.targets.append(body)
            self._sequence(inst.body, body, continuing, merge, continuing)
            self._sequence(inst.continuing, continuing, body, merge, continuing)
            self._loop = outer
        self._depth -= 1
        return merge

    def _arm(self, sequence: list[Inst], merge: Run, exit: Run, again: Run) -> Run:
        if not sequence:
            return merge
        start = Run()
        self._sequence(sequence, start, merge, exit, again)
        return start


def _jump(inst: Inst, run: Run, after: Run, exit: Run, again: Run) -> None:
    if inst.op == opcodes.BREAK_IF:
        run.exit = inst
        run.targets = [exit, after]
    elif opcodes.is_construct_exit(inst.op):
        run.targets.append(again if inst.op == opcodes.CONTINUE else exit)
    else:
        run.exit = inst
