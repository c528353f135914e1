"""Barriers that no structure shows to be reached by all invocations together.

OpenCL promises only that all come to the same barriers. One invocation may get there after more
turns of a loop than another, or through an irreducible cycle. Such a kernel is run in *rounds*:
each invocation runs up to its next barrier, all meet at one new barrier, and each resumes.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.analysis.spec_values import fold
from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, MemorySemantics, Scope, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.images import is_reference
from spirula.ir.module import Function, Module
from spirula.ir.tree import If
from spirula.ir.values import Inst, decoration_value
from spirula.passes.barriers.broadcast import disputed_branches, local_index, shown_branch
from spirula.passes.common.blocks import Splits
from spirula.passes.common.editing import new_variable, variables_in
from spirula.passes.to_compute.interface.kernels import Interface, Kernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_LOCAL_FENCE: Final = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory
_START: Final = 1
_FINISHED: Final = 0
# How many invocations along x are tried on a condition, if the host chooses the size, and at most.
_LIKELY_SIZE: Final = 32
_LARGEST_SIZE: Final = 1024
_DEEPEST_CONDITION: Final = 6
_IDS: Final = (BuiltIn.LocalInvocationId, BuiltIn.GlobalInvocationId, BuiltIn.LocalInvocationIndex)


def find_kernels_for_barrier_loop(interface: Interface) -> list[int]:
    """Works on trees, and returns positions among the kernels.

    WGSL wants a proof for every branch. Vulkan needs only that nobody can overtake in a loop.
    """
    module = interface.module
    is_wgsl = interface.options.target == "wgsl"
    disputed = disputed_branches(module, only_overtaking=not is_wgsl)
    if not disputed:
        return []
    usage = Usage(module)
    found = []
    for position, kernel in enumerate(interface.kernels):
        for inst in kernel.entry.function.tree or []:
            if inst in disputed and isinstance(inst, If):
                _refuse_if_parting(module, kernel, inst)
        functions = usage.reached_functions(kernel.entry.function)
        if any(inst in disputed for each in functions for inst in each.instructions()):
            found.append(position)
    return found


def _refuse_if_parting(module: Module, kernel: Kernel, branch: Inst) -> None:
    count = min(known_bits(kernel.size[0]) or _LIKELY_SIZE, _LARGEST_SIZE)
    outcomes = {_evaluate(module, branch.args[0], x, _DEEPEST_CONDITION) for x in range(count)}
    if None not in outcomes and len(outcomes) > 1:
        message = "a barrier depends on this branch, on which the invocations differ"
        help = "let all invocations reach the barrier, and make only the work conditional"
        if known_bits(kernel.size[0]) is None:
            help += "; or pass a --local-size for which they agree"
        raise module.unsupported(shown_branch(branch), message, help)


def _evaluate(module: Module, value: Inst, x: int, depth: int) -> Inst | None:
    """The value in the first workgroup's invocation (x, 0, 0), if it depends on nothing else."""
    if decoration_value(value.decorations, Decoration.BuiltIn) in _IDS:
        lanes = [module.constants.number(module.types.u32, each) for each in (x, 0, 0)]
        return module.constants.composite(value.type, lanes) if value.type.members else lanes[0]
    if is_constant(value):
        return None if known_bits(value) is None else value
    if depth == 0 or not value.args or value.op in (op.Load, op.FunctionCall):
        return None
    known = [_evaluate(module, arg, x, depth - 1) for arg in value.args[:3]]
    operands = [each for each in known if each is not None]
    operation = Inst(op.SpecConstantOp, value.type, operands, (value.op, *value.literals))
    return fold(module, operation, operands) if len(operands) == len(value.args) else None


def run_in_barrier_loop(
    module: Module, kernel: Function, has_stage_parameters: bool = False
) -> None:
    """All of the kernel's barriers must be in its own blocks.

    With `has_stage_parameters`, its builtins are parameters already, and no longer variables.
    """
    module.explain(kernel, "the barriers are gathered into one, so that all reach it together")
    _Rounds(module, kernel, has_stage_parameters).run()
    _Carrier(module, kernel).run()


class _Rounds(Builder):
    def __init__(self, module: Module, kernel: Function, has_stage_parameters: bool) -> None:
        super().__init__(module)
        self.replacing(kernel)
        self._has_stage_parameters = has_stage_parameters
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

        entry, head = self.new_block("entry"), self.new_block("round")
        first = self._resumes[0]
        entry.body = [inst for inst in first.body if inst.op == op.Variable]
        first.body = [inst for inst in first.body if inst.op != op.Variable]
        self.branch(entry, head)
        number = Phi(u32, [self.u32(1)], [entry])
        blocks = self._meet(number, head)
        number.sources.append(blocks[-2])
        place = Phi(u32, [self.u32(_START), self._next], list(number.sources))
        number.name, place.name, self._next.name = "round", "resume_at", "stopped_at"
        head.phis = [number, place]
        cases = tuple(range(_START, _START + len(self._resumes)))
        head.terminator = self.make(op.Switch, self.types.void, [place], cases)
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
        """The blocks from the meeting on. Rounds go on while any invocation has work left.

        Those that do write the round's number; the first invocation then tells all whether any did.
        """
        void, u32 = self.types.void, self.types.u32
        busy, verdict = self._shared("busy_round"), self._shared("last_busy_round")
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
        if self._has_stage_parameters:
            return local_index(self, self._kernel)
        wanted = BuiltIn.LocalInvocationIndex
        for variable in variables_in(self.module, StorageClass.Input):
            if decoration_value(variable.decorations, Decoration.BuiltIn) == wanted:
                return self.load(variable)
        variable = self._global(StorageClass.Input, "local_index")
        variable.decorate(Decoration.BuiltIn, (wanted,))
        return self.load(variable)


class _Carrier(Builder):
    """Carries values from one round to the next in variables: their blocks no longer dominate."""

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
