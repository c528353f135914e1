"""Reads a graph or a tree into a `Layout`, and takes the markers out of it.

A tree is held to the rules that `spirula.ir.tree` states as it is read, since those say where an
exit leads and what is in sight. A graph has been held to its own by the verifier.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.graph import Block
from spirula.ir.printer import describe
from spirula.ir.tree import If, Loop, Switch, is_exit
from spirula.ir.values import Inst
from spirula.proof.layout import Layout, Run
from spirula.proof.snapshot import Marker, Phis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_MAX_DEPTH: Final = 60


def read_graph(layout: Layout, blocks: list[Block], stand_ins: dict[Block, Block]) -> None:
    """`stand_ins` are read in place of the blocks that they stand for."""
    starts = layout.start_of = {block: Run() for block in blocks}
    for block, first in starts.items():
        read = stand_ins.get(block, block)
        run = layout.start(first, None)
        if read.phis:
            run.phis = Phis(read.phis)
        for phi in read.phis:
            if phi.forward is not None:
                raise layout.before.fault(f"'{describe(phi)}' was replaced, and still stands")
            layout.add_glue(phi, run)
        body: list[Inst] = []
        start: i64 = 0
        for inst in read.body:
            if isinstance(inst, Marker):
                run = layout.read(body, start, len(body), inst, run)
                start = len(body)
            else:
                body.append(inst)
        run = layout.read(body, start, len(body), None, run)
        read.body = body
        run.block = block
        for arg in read.terminator.args:
            layout.use(arg)
        _end_block(run, read.terminator, [starts[target] for target in read.targets])
    layout.finish()


def _end_block(run: Run, terminator: Inst, targets: list[Run]) -> None:
    run.exit = None if terminator.op == op.Branch else terminator
    run.next = targets[0] if targets else None
    if terminator.op == op.BranchConditional:
        run.otherwise = targets[1]
    elif terminator.op == op.Switch:
        run.cases = dict(zip(terminator.literals, targets[1:], strict=True))


def read_tree(layout: Layout, root: list[Inst]) -> None:
    if not root or not is_exit(root[-1]):
        raise layout.before.fault("its body does not end in a terminator")
    _TreeReader(layout).sequence(root, Run(), Run(), _Jumps(0, None, None, True))
    layout.finish()


class _Repeat:
    """A loop that is being read."""

    def __init__(self) -> None:
        self.body = Run()
        self.continuing = Run()
        # How many runs there were at its first `continue`, which may skip all later ones.
        self.unskipped: i64 = -1


class _Jumps:
    """Those that may be made from a sequence: one kind of exit, a `continue`, a return."""

    def __init__(
        self, exit_op: i64, exit: Run | None, repeat: _Repeat | None, may_return: bool
    ) -> None:
        self.exit_op = exit_op
        self.exit = exit
        self.repeat = repeat
        self.may_return = may_return


class _TreeReader:
    """It recurses on the tree, and bounds its depth."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._loop: Run | None = None
        self._depth: i64 = 0
        # The runs whose values are in sight.
        self._open: list[Run] = []

    def sequence(self, sequence: list[Inst], run: Run, after: Run, jumps: _Jumps) -> None:
        """It starts `run`, and its end leads to `after`. Its values stay in sight."""
        layout = self._layout
        self._open.append(layout.start(run, self._loop))
        # What is kept closes up over the markers. That from `start` on is yet to be read.
        start: i64 = 0
        kept: i64 = 0
        remaining: i64 = len(sequence)
        has_jumped = False
        for inst in sequence:
            remaining -= 1
            if inst.op == op.Nop and isinstance(inst, Marker):
                run = self._read(sequence, start, kept, inst, run)
                start = kept
                continue
            sequence[kept] = inst
            kept += 1
            if not opcodes.is_control(inst.op):
                continue
            run = self._read(sequence, start, kept - 1, None, run)
            start = kept
            for arg in inst.args:
                layout.use(arg)
            if opcodes.is_construct(inst.op):
                run = layout.start(self._construct(inst, run, jumps), self._loop)
                self._open.append(run)
            elif remaining:
                raise self._fault(inst, "is not the last of its sequence")
            else:
                self._jump(inst, run, after, jumps)
                has_jumped = True
        if not has_jumped:
            self._read(sequence, start, kept, None, run).next = after
        while len(sequence) > kept:
            sequence.pop()

    def _read(
        self, insts: list[Inst], start: i64, end: i64, marker: Marker | None, run: Run
    ) -> Run:
        last = self._layout.read(insts, start, end, marker, run)
        if last is not run:
            self._open.append(last)
        return last

    def _hide(self, first: i64) -> None:
        """The values of the runs from that number on go out of sight."""
        while self._open[-1].number >= first:
            self._open.pop().is_hidden = True

    def _jump(self, inst: Inst, run: Run, after: Run, jumps: _Jumps) -> None:
        if inst.op == opcodes.BREAK_IF:
            if jumps.exit_op != opcodes.BREAK_IF or after is not self._loop:
                raise self._fault(inst, "cannot leave from here")
            run.exit, run.next, run.otherwise = inst, jumps.exit, after
        elif inst.op == jumps.exit_op:
            run.next = jumps.exit
        elif inst.op == opcodes.CONTINUE and jumps.repeat is not None:
            run.next = jumps.repeat.continuing
            if jumps.repeat.unskipped < 0:
                jumps.repeat.unskipped = len(self._layout.runs)
        elif jumps.may_return and opcodes.is_terminator(inst.op) and not opcodes.is_branch(inst.op):
            run.exit = inst
        else:
            raise self._fault(inst, "cannot leave from here")

    def _construct(self, inst: Inst, header: Run, jumps: _Jumps) -> Run:
        """Returns the run that comes after it."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise self._layout.before.fault(f"constructs are nested more than {_MAX_DEPTH} deep")
        merge = Run()
        if isinstance(inst, If):
            header.exit = inst
            header.next = self._arm(inst.then, merge, jumps)
            header.otherwise = self._arm(inst.otherwise, merge, jumps)
        elif isinstance(inst, Switch):
            inside = _Jumps(opcodes.EXIT_SWITCH, merge, jumps.repeat, jumps.may_return)
            self._switch(inst, header, merge, inside)
        elif isinstance(inst, Loop):
            header.next = self._repeat(inst, merge, jumps.may_return)
        else:
            raise self._fault(inst, "is no construct")
        self._depth -= 1
        return merge

    def _switch(self, switch: Switch, header: Run, merge: Run, jumps: _Jumps) -> None:
        cases: dict[int, Run] = {}
        header.exit, header.cases = switch, cases
        defaults: i64 = 0
        for case in switch.cases:
            start = self._arm(case.body, merge, jumps)
            for value in case.values:
                if value in cases:
                    raise self._fault(switch, "has a case twice")
                cases[value] = start
            if case.is_default:
                header.next = start
                defaults += 1
        if defaults != 1:
            raise self._fault(switch, "needs exactly one default")

    def _repeat(self, loop: Loop, merge: Run, may_return: bool) -> Run:
        """Returns its first run."""
        outer, repeat = self._loop, _Repeat()
        body = self._loop = repeat.body
        jumps = _Jumps(opcodes.EXIT_LOOP, merge, repeat, may_return)
        self.sequence(loop.body, body, repeat.continuing, jumps)
        if repeat.unskipped >= 0:
            self._hide(repeat.unskipped)
        jumps = _Jumps(opcodes.BREAK_IF, merge, None, False)
        self.sequence(loop.continuing, repeat.continuing, body, jumps)
        self._hide(body.number)
        self._loop = outer
        return body

    def _arm(self, sequence: list[Inst], merge: Run, jumps: _Jumps) -> Run:
        if not sequence:
            return merge
        start = Run()
        self.sequence(sequence, start, merge, jumps)
        self._hide(start.number)
        return start

    def _fault(self, inst: Inst, what: str) -> AssertionError:
        return self._layout.before.fault(f"'{describe(inst)}' {what}")
