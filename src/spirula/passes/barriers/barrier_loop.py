"""The barrier loop, for barriers that no structure shows all invocations to reach together.

OpenCL promises only that all come to the same barriers. One invocation may get there after more
iterations of a loop than another, or through an irreducible cycle. So the entry point becomes one
loop: each invocation runs up to its next barrier, all meet at one new barrier, and each resumes.
Each makes just the stores that the input has it make, however often the others wait.
"""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, MemorySemantics, Scope, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.form import STAGE_PARAMETERS
from spirula.ir.graph import Block, Phi
from spirula.ir.images import is_reference
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, decoration_value
from spirula.passes.barriers.broadcast import local_index
from spirula.passes.common.blocks import Splits
from spirula.passes.common.editing import new_variable, variables_in
from spirula.passes.common.inline import inline_calls
from spirula.passes.structurize.strictness import find_meeting_points

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_LOCAL_FENCE: Final = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory
_START: Final = 1
_FINISHED: Final = 0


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
        _BarrierLoop(module, entry).run()
        _Carrier(module, entry).run()


class _BarrierLoop(Builder):
    def __init__(self, module: Module, kernel: Function) -> None:
        super().__init__(module)
        self.replacing(kernel)
        self._kernel = kernel
        self._meeting = self.new_block("meeting")
        # Where the invocation goes on after the meeting: a number from `_START` on, or `_FINISHED`.
        self._next = Phi(self.types.u32, [], [])
        self._meeting.phis.append(self._next)
        self._resumes = [kernel.blocks[0]]
        self._scope = Scope.Workgroup
        self._semantics = _LOCAL_FENCE

    def run(self) -> None:
        kernel, u32 = self._kernel, self.types.u32
        splits = Splits()
        for block in kernel.blocks:
            self._cut(block, splits)
        kernel.blocks += self._resumes[1:]
        splits.redirect_phis(kernel)

        entry, head = self.new_block("entry"), self.new_block("iteration")
        first = self._resumes[0]
        entry.body = [inst for inst in first.body if inst.op == op.Variable]
        first.body = [inst for inst in first.body if inst.op != op.Variable]
        self.branch(entry, head)
        number = Phi(u32, [self.u32(1)], [entry])
        blocks = self._meet(number, head)
        number.sources.append(blocks[-2])
        resume = Phi(u32, [self.u32(_START), self._next], list(number.sources))
        number.name, resume.name, self._next.name = "iteration", "resume_at", "stopped_at"
        head.phis = [number, resume]
        cases = tuple(range(_START, _START + len(self._resumes)))
        head.terminator = self.make(op.Switch, self.types.void, [resume], cases)
        head.targets = [self._meeting, *self._resumes]
        self._next.args.append(self.u32(_FINISHED))
        self._next.sources.append(head)
        kernel.blocks = [entry, head, *kernel.blocks, *blocks]

    def _cut(self, block: Block, splits: Splits) -> None:
        piece, body = block, block.body
        block.body = []
        for inst in body:
            if inst.op != op.ControlBarrier or known_bits(inst.args[0]) != Scope.Workgroup:
                piece.body.append(inst)
                continue
            self._scope = min(self._scope, known_bits(inst.args[1]) or Scope.Device)
            self._semantics |= known_bits(inst.args[2]) or 0
            self._resumes.append(splits.split(block))
            self._stop(piece, _START + len(self._resumes) - 1)
            piece = self._resumes[-1]
        if piece.terminator.op == op.Return:
            self._stop(piece, _FINISHED)

    def _stop(self, block: Block, following: int) -> None:
        self.branch(block, self._meeting)
        self._next.args.append(self.u32(following))
        self._next.sources.append(block)

    def _meet(self, number: Phi, head: Block) -> list[Block]:
        """The blocks from the meeting on. The loop goes on while any invocation has work left.

        Those that do write the iteration's number; the first then tells all whether any did.
        """
        void, u32 = self.types.void, self.types.u32
        busy, verdict = self._shared("busy_iteration"), self._shared("last_busy_iteration")
        relaxed = [busy, self.u32(Scope.Workgroup), self.u32(0)]
        blocks = [self._meeting, *[self.new_block("") for _ in range(5)]]
        meeting, report, wait, judge, hear, end = blocks
        self.out = meeting.body
        self.branch_if(
            meeting, self.compare(op.INotEqual, self._next, self.u32(_FINISHED)), report, wait
        )
        report.body.append(self.make(op.AtomicStore, void, [*relaxed, number]))
        self.branch(report, wait)
        self.out = wait.body
        self._barrier(self._scope, self._semantics)
        is_first = self.compare(op.IEqual, self._local_index(), self.u32(0))
        self.branch_if(wait, is_first, judge, hear)
        self.out = judge.body
        self.store(verdict, self.emit(op.AtomicLoad, u32, relaxed))
        self.branch(judge, hear)
        self.out = hear.body
        self._barrier(Scope.Workgroup, _LOCAL_FENCE)
        number.args.append(self.binary_by(op.IAdd, number, 1))
        self.branch_if(hear, self.compare(op.IEqual, self.load(verdict), number), head, end)
        end.terminator = self.make(op.Return, void, [])
        return blocks

    def _barrier(self, scope: int, semantics: int) -> None:
        args = [self.u32(Scope.Workgroup), self.u32(scope), self.u32(semantics)]
        self.emit(op.ControlBarrier, self.types.void, args)

    def _shared(self, name: str) -> Inst:
        return self._global(StorageClass.Workgroup, name)

    def _global(self, space: int, name: str) -> Inst:
        self.module.globals.append(
            new_variable(self.module, space, self.types.u32, name, self._kernel)
        )
        return self.module.globals[-1]

    def _local_index(self) -> Inst:
        if self.module.form & STAGE_PARAMETERS:
            return local_index(self, self._kernel)
        wanted = BuiltIn.LocalInvocationIndex
        for variable in variables_in(self.module, StorageClass.Input):
            if decoration_value(variable.decorations, Decoration.BuiltIn) == wanted:
                return self.load(variable)
        variable = self._global(StorageClass.Input, "local_index")
        variable.decorate(Decoration.BuiltIn, (wanted,))
        return self.load(variable)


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

    def _seen_from(self, block: Block, value: Inst) -> Inst:
        home = self._homes.get(value)
        if home is None or self._dominators.dominates(home.index, block.index):
            return value
        if is_reference(value.type):  # No variable holds one, so it is worked out again.
            return self.emit(value.op, value.type, [self._seen_from(block, a) for a in value.args])
        if value not in self._variables:
            space = StorageClass.Function
            self._variables[value] = new_variable(self.module, space, value.type, value.name, value)
        return self.load(self._variables[value])
