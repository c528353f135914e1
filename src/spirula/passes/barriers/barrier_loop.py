"""The barrier loop, for barriers that no structure shows all invocations to reach together.

OpenCL promises only that all come to the same barriers. One invocation may get there after more
iterations of a loop than another, or through an irreducible cycle. So the entry point becomes one
loop: each invocation runs up to its next barrier, all meet at one new barrier, and each resumes.
Each makes just the stores that the input has it make, however often the others wait.
"""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.analysis.dominators import Dominators
from spirula.analysis.order import DepthFirst, Flow
from spirula.analysis.subgroups import is_workgroup_barrier
from spirula.grammar import op
from spirula.grammar.enums import Scope, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, is_variable
from spirula.passes.barriers.workgroup import LOCAL_FENCE, barrier, local_index, read, variable_for
from spirula.passes.common.blocks import Splits, remove_unreachable
from spirula.passes.common.inline import inline_calls
from spirula.passes.structurize.strictness import find_meeting_points
from spirula.passes.structurize.variables import is_repeatable
from spirula.proof.prove import prove
from spirula.proof.snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_START: Final = 1
FINISHED: Final = 0


def inline_barriers(module: Module) -> None:
    """Bring every barrier into the blocks of an entry point. The merges will not survive that."""
    entries = [entry.function for entry in module.entry_points]
    meeting: set[Inst] = {each for each in find_meeting_points(module) if each not in entries}
    for function in module.functions:
        for block in function.blocks:
            block.merge = None
    module.functions = callees_first(module)
    inline_calls(module, meeting)


def build_barrier_loops(module: Module, entries: list[Function]) -> None:
    for entry in entries:
        module.explain(entry, "the barriers are gathered into one, so that all reach it together")
        remove_unreachable(entry)
        BarrierLoop(module, entry, []).run()


class BarrierLoop(Builder):
    """Its stops are the workgroup's barriers, and after those the `inner` ones, in their order.

    To hold an invocation at a stop for more than one meeting is up to `subgroups/rounds.py`.
    """

    def __init__(self, module: Module, kernel: Function, inner: list[Inst]) -> None:
        super().__init__(module)
        self.replacing(kernel)
        self._kernel = kernel
        outer = [inst for inst in kernel.instructions() if is_workgroup_barrier(inst)]
        self._numbers = {inst: _START + 1 + at for at, inst in enumerate(outer + inner)}
        self.first_inner = _START + 1 + len(outer)
        self._resumes = {_START: kernel.blocks[0]}
        self.head, self._meeting = self.new_block("iteration"), self.new_block("meeting")
        # What those that have work left run before the first barrier, and all between the two.
        self.report, self.wait = self.new_block(""), self.new_block("")
        self.iteration = Phi(self.types.u32, [self.u32(1)], [])
        # Where the invocation goes on: a number from `_START` on, or `FINISHED`. The meeting has
        # the first phi, whose last source is the head, and the head has the second.
        self.stopped_at = Phi(self.types.u32, [], [])
        self.resume_at = Phi(self.types.u32, [self.u32(_START), self.stopped_at], [])
        self._meeting.phis.append(self.stopped_at)
        self._scope = Scope.Workgroup
        self._semantics = LOCAL_FENCE

    def run(self) -> None:
        for block in self._kernel.blocks:
            if block.terminator.op == op.Unreachable:
                # WGSL would see a way on which some invocations miss the meeting.
                block.terminator.become(op.Return, [])
        before = Snapshot(self.module, self._kernel, "the barrier loop", set(self._numbers))
        self._open_endless_loops()
        self._build()
        _Carrier(self.module, self._kernel).run()
        prove(before, may_be_unordered=True)

    def _open_endless_loops(self) -> None:
        """Give each a way to the meeting, which is never taken.

        It would otherwise stand after the barrier loop, and whoever enters it leave that alone.
        """
        blocks = self._kernel.blocks
        flow, splits = Flow(blocks), Splits()
        meeting = [
            block.index
            for block in blocks
            if not block.targets or not self._numbers.keys().isdisjoint(block.body)
        ]
        can_meet = [False] * len(blocks)
        _flood(flow, meeting, can_meet)
        for latch in DepthFirst(flow.successors).postorder:
            if not can_meet[latch]:
                onward, end = splits.split(blocks[latch]), self.new_block("")
                end.terminator.become(op.Return, [])
                self.branch_if(blocks[latch], self.constants.zero(self.types.boolean), end, onward)
                blocks += [onward, end]
                _flood(flow, [latch], can_meet)
        splits.redirect_phis(self._kernel)

    def _build(self) -> None:
        kernel, head, number, resume = self._kernel, self.head, self.iteration, self.resume_at
        splits = Splits()
        for block in kernel.blocks:
            self._cut(block, splits)
        kernel.blocks += list(self._resumes.values())[1:]
        splits.redirect_phis(kernel)

        entry, first = self.new_block("entry"), self._resumes[_START]
        entry.body = [inst for inst in first.body if is_variable(inst)]
        first.body = [inst for inst in first.body if not is_variable(inst)]
        self.branch(entry, head)
        blocks = self._meet(number, head)
        number.sources, resume.sources = [entry, blocks[-2]], [entry, blocks[-2]]
        number.name, resume.name, self.stopped_at.name = "iteration", "resume_at", "stopped_at"
        head.phis = [number, resume]
        cases = tuple(sorted(self._resumes))
        head.terminator = self.make(op.Switch, self.types.void, [resume], cases)
        head.targets = [self._meeting, *[self._resumes[case] for case in cases]]
        self.stopped_at.args.append(self.u32(FINISHED))
        self.stopped_at.sources.append(head)
        kernel.blocks = [entry, head, *kernel.blocks, *blocks]

    def _cut(self, block: Block, splits: Splits) -> None:
        piece, body = block, block.body
        block.body = []
        for inst in body:
            number = self._numbers.get(inst)
            if number is None:
                piece.body.append(inst)
                continue
            self._scope = min(self._scope, known_bits(inst.args[1]) or Scope.Device)
            self._semantics |= known_bits(inst.args[2]) or 0
            self._resumes[number] = splits.split(block)
            self._stop(piece, number)
            piece = self._resumes[number]
        if piece.terminator.op == op.Return:
            self._stop(piece, FINISHED)

    def _stop(self, block: Block, following: int) -> None:
        self.branch(block, self._meeting)
        self.stopped_at.args.append(self.u32(following))
        self.stopped_at.sources.append(block)

    def _meet(self, number: Phi, head: Block) -> list[Block]:
        """The blocks from the meeting on. The loop goes on while any invocation has work left.

        Those that do write the iteration's number; the first then tells all whether any did.
        """
        void, u32 = self.types.void, self.types.u32
        busy, verdict = self._shared("busy_iteration"), self._shared("last_busy_iteration")
        relaxed = [busy, self.u32(Scope.Workgroup), self.u32(0)]
        blocks = [self._meeting, self.report, self.wait, *[self.new_block("") for _ in range(3)]]
        meeting, report, wait, judge, hear, end = blocks
        self.out = meeting.body
        self.branch_if(
            meeting, self.compare(op.INotEqual, self.stopped_at, self.u32(FINISHED)), report, wait
        )
        report.body.append(self.make(op.AtomicStore, void, [*relaxed, number]))
        self.branch(report, wait)
        self.out = wait.body
        barrier(self, Scope.Workgroup, self._scope, self._semantics)
        is_first = self.compare(op.IEqual, local_index(self, self._kernel), self.u32(0))
        self.branch_if(wait, is_first, judge, hear)
        self.out = judge.body
        self.store(verdict, self.emit(op.AtomicLoad, u32, relaxed))
        self.branch(judge, hear)
        self.out = hear.body
        barrier(self, Scope.Workgroup, Scope.Workgroup, LOCAL_FENCE)
        number.args.append(self.binary_by(op.IAdd, number, 1))
        self.branch_if(hear, self.compare(op.IEqual, read(self, verdict), number), head, end)
        end.terminator = self.make(op.Return, void, [])
        return blocks

    def _shared(self, name: str) -> Inst:
        return variable_for(self.module, StorageClass.Workgroup, self.types.u32, name, self._kernel)


def _flood(flow: Flow, pending: list[int], is_found: list[bool]) -> None:
    """Find those blocks, and all that lead to them."""
    while pending:
        block = pending.pop()
        if not is_found[block]:
            is_found[block] = True
            pending.extend(flow.predecessors[block])


class _Carrier(Builder):
    """Carries values to the next iteration in variables: their blocks no longer dominate."""

    def __init__(self, module: Module, kernel: Function) -> None:
        super().__init__(module)
        self._kernel = kernel
        flow = Flow(kernel.blocks)
        self._dominators = Dominators(flow.successors, flow.predecessors)
        self._homes = {
            inst: block for block in kernel.blocks for inst in [*block.phis, *block.body]
        }
        self._variables: dict[Inst, Inst] = {}
        # No variable of a shader holds a reference, so that is worked out again, from the operands
        # that it has now. Those that it gets may be in sight only in its own block.
        self._operands = {
            inst: inst.args
            for inst in self._homes
            if is_repeatable(inst) and not (inst.type.is_pointer and module.is_kernel)
        }
        self._copies: dict[tuple[Block, Inst], Inst] = {}

    def run(self) -> None:
        blocks = self._kernel.blocks
        for block in blocks:
            self.out = []
            for inst in [*block.body, block.terminator]:
                self.replacing(inst)
                inst.args = [self._seen_from(block, arg) for arg in inst.args]
                self.out.append(inst)
            block.body = self.out[:-1]
        for block in blocks:
            for phi in block.phis:
                for position, source in enumerate(phi.sources):
                    self.out = source.body
                    phi.args[position] = self._seen_from(source, phi.args[position])
        for block in blocks:
            self.out = []
            for inst in [*block.phis, *block.body]:
                if inst.op != op.Phi:
                    self.out.append(inst)
                if inst in self._variables:
                    self.replacing(inst)
                    self.store(self._variables[inst], inst)
            block.body = self.out
        blocks[0].body += self._variables.values()

    def _seen_from(self, block: Block, wanted: Inst) -> Inst:
        found = self._in_sight(block, wanted)
        if found is not None:
            return found
        pending = [wanted]
        while pending:
            value = pending.pop()
            operands = self._operands.get(value, [])
            missing = [arg for arg in operands if self._in_sight(block, arg) is None]
            if missing:
                pending += [value, *missing[::-1]]
            elif (block, value) not in self._copies:
                self._copies[block, value] = self._copy(block, value)
        return self._copies[block, wanted]

    def _in_sight(self, block: Block, value: Inst) -> Inst | None:
        """The value itself, or the copy that the block has."""
        home = self._homes.get(value)
        if home is None or self._dominators.dominates(home.index, block.index):
            return value
        return self._copies.get((block, value))

    def _copy(self, block: Block, value: Inst) -> Inst:
        if value in self._operands:
            args = [self._in_sight(block, arg) or arg for arg in self._operands[value]]
            return self.emit(value.op, value.type, args, value.literals)
        if value not in self._variables:
            space = StorageClass.Function
            self._variables[value] = variable_for(self.module, space, value.type, value.name, value)
        return read(self, self._variables[value])
