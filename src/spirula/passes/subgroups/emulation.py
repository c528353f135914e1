"""Rewrites an entry point, into which all that concerns sub-groups is inlined, to emulate them."""

from __future__ import annotations

from spirula.analysis.subgroups import (
    INPUTS,
    is_among_lanes,
    is_uniform_collective,
    is_workgroup_barrier,
    read_input,
    sees_subgroup,
)
from spirula.analysis.uniformity.facts import UNIFORM
from spirula.analysis.uniformity.graphs import PER_LANE, Divergence
from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.values import Inst, is_variable
from spirula.passes.barriers.barrier_loop import LOCAL_FENCE
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.blocks import remove_unreachable
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.formulas import Number
from spirula.passes.subgroups.lanes import Lanes, Shape
from spirula.passes.subgroups.operations import emulate, input_value, is_local
from spirula.passes.subgroups.order import loop_ends
from spirula.passes.subgroups.rounds import Rounds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

FULL_FENCE: Final = LOCAL_FENCE | MemorySemantics.CrossWorkgroupMemory


class Meetings:
    """The places at which an entry point's invocations meet, and who is sure to come to each."""

    def __init__(self, module: Module, shape: Shape) -> None:
        blocks = shape.function.blocks
        self.divergence = Divergence(module, shape.function, shape.is_single, shape.are_full)
        self.loop_ends = loop_ends(blocks)
        # The grade of the flow at each operation among lanes, and at each of CUDA's barriers.
        self.grades: dict[Inst, int] = {}
        # For each grade, the last block of the loops of that grade that have begun. A block from
        # which a shader breaks belongs to its loop, although all may come to it in the end.
        reach = [len(blocks), -1, -1]
        for at, block in enumerate(blocks):
            grade = self.divergence.of_flow(block)
            reach[grade] = max(reach[grade], self.loop_ends.get(at, at))
            grade = max([each for each, end in enumerate(reach) if end >= at])
            for inst in block.body:
                if opcodes.is_warp_operation(inst.op) and self._is_own(inst.args[0]):
                    self.grades[inst] = PER_LANE
                elif is_workgroup_barrier(inst):
                    if module.has_warps:
                        self.grades[inst] = grade
                elif is_among_lanes(inst) and not is_local(inst.op):
                    self.grades[inst] = grade

    def first_out_of_step(self) -> Inst | None:
        for inst, grade in self.grades.items():
            if grade != UNIFORM:
                return inst
        return None

    def _is_own(self, mask: Inst) -> bool:
        """If lanes name different masks, one may be waiting for another's next operation."""
        return self.divergence.of_value(mask) == PER_LANE


def emulate_subgroups(module: Module, shape: Shape, adaptations: Adaptations) -> None:
    remove_unreachable(shape.function)
    meetings = Meetings(module, shape)
    function, parted = shape.function, meetings.first_out_of_step()
    if any(sees_subgroup(inst) for inst in function.instructions()):
        adaptations.add("subgroups-emulated", {"size": shape.size})
        module.explain(function, f"sub-groups of {shape.size} are emulated in workgroup memory")
    if parted is not None:
        adaptations.add("barrier-made-uniform", {})
        module.explain(parted, "not all invocations may come here together, so they run in rounds")
    lanes = Lanes(module, shape) if parted is None else Rounds(module, shape)
    _Rewriter(lanes, meetings).run()
    lanes.finish()
    remove_dead_code(function)


class _Rewriter:
    def __init__(self, lanes: Lanes, meetings: Meetings) -> None:
        self._lanes = lanes
        self._meetings = meetings
        self._inputs: dict[int, Inst] = {}
        self._variables: list[Inst] = []
        self._counter: Inst | None = None

    def run(self) -> None:
        lanes = self._lanes
        function = lanes.shape.function
        old, blocks = function.blocks, list(function.blocks[:0])
        separated = self._loops_to_keep_apart(old)
        # By the position of its last block, the stops at the top of each loop, outermost first.
        ending: dict[int, list[Inst]] = {}
        last: dict[Block, Block] = {}
        for at, block in enumerate(old):
            body, terminator, targets = block.body, block.terminator, block.targets
            block.body, block.merge = [], None
            blocks.append(block)
            lanes.begin(blocks)
            if isinstance(lanes, Rounds) and at in separated:
                lanes.replacing(terminator)
                ending.setdefault(separated[at], []).append(lanes.begin_iteration())
            for inst in body:
                self._rewrite(inst)
            if isinstance(lanes, Rounds):
                for stop in reversed(ending.get(at, [])):
                    lanes.end_iteration(stop)
                if terminator.op == op.Unreachable:
                    # WGSL would see a way on which some invocations miss the meeting.
                    terminator.become(op.Return, [])
            last[block] = lanes.block
            lanes.block.terminator, lanes.block.targets = terminator, targets
            if lanes.block is not block:
                lanes.block.loop_hint, block.loop_hint = block.loop_hint, ()
        for block in old:
            for phi in block.phis:
                phi.sources = [last[source] for source in phi.sources]
        blocks[0].body[:0] = self._variables
        function.blocks = blocks
        function.follow_forwards()

    def _loops_to_keep_apart(self, blocks: list[Block]) -> dict[int, int]:
        """Those around an operation whose lanes could else be of different iterations."""
        before = [0]
        for block in blocks:
            before.append(before[-1] + any(self._is_among_active(inst) for inst in block.body))
        ends = self._meetings.loop_ends
        return {header: end for header, end in ends.items() if before[end + 1] > before[header]}

    def _is_among_active(self, inst: Inst) -> bool:
        """Whether the lanes that take part are just those that happen to be there."""
        if self._meetings.grades.get(inst) != PER_LANE or is_workgroup_barrier(inst):
            return False
        if inst.op == op.ControlBarrier:
            return not self._lanes.module.is_kernel
        return not is_uniform_collective(inst.op) and not opcodes.is_warp_operation(inst.op)

    def _rewrite(self, inst: Inst) -> None:
        lanes = self._lanes
        lanes.replacing(inst)
        if is_variable(inst):
            self._variables.append(inst)
        elif inst.op == op.Load and read_input(inst) in INPUTS:
            self._replace(inst, self._input(inst))
        elif inst.op == opcodes.BARRIER_COUNT:
            self._replace(inst, self._count(Number(lanes, inst.args[0].resolved())))
        elif is_among_lanes(inst):
            inst.args = [arg.resolved() for arg in inst.args]
            self._operation(inst)
        else:
            lanes.out.append(inst)

    def _replace(self, inst: Inst, value: Inst) -> None:
        inst.forward = self._lanes.resize(value, inst.type)

    def _operation(self, inst: Inst) -> None:
        lanes = self._lanes
        is_masked = opcodes.is_warp_operation(inst.op)
        lanes.mask = Number(lanes, inst.args[0]) if is_masked else None
        if isinstance(lanes, Rounds):
            lanes.is_whole = not self._is_among_active(inst)
        if inst.op == opcodes.WARP_SYNC:
            lanes.synchronize(Scope.Workgroup, FULL_FENCE)
        elif inst.op == op.ControlBarrier:
            scope, semantics = [known_bits(arg) for arg in inst.args[1:]]
            is_near = scope in (Scope.Workgroup, Scope.Subgroup, Scope.Invocation)
            lanes.synchronize(
                Scope.Workgroup if is_near else Scope.Device,
                FULL_FENCE if semantics is None else semantics,
            )
        else:
            self._replace(inst, emulate(lanes, inst).inst)

    def _input(self, load: Inst) -> Inst:
        lanes, builtin, pointer = self._lanes, read_input(load), load.args[0]
        if builtin not in self._inputs:
            out, lanes.out = lanes.out, lanes.prologue
            self._inputs[builtin] = input_value(lanes, builtin).inst
            lanes.out = out
        value = self._inputs[builtin]
        if len(pointer.args) > 1 and opcodes.is_typed_chain(pointer.op):
            index = pointer.args[1].resolved()
            value = lanes.emit(op.VectorExtractDynamic, value.type.scalar, [value, index])
        if value.type.lanes != load.type.lanes or load.type.scalar.op != op.TypeInt:
            raise lanes.module.invalid(load, "a built-in variable is read with the wrong type")
        return value

    def _count(self, vote: Number) -> Inst:
        """The counter only grows, so nobody has to reset it, and nobody who returns is missed."""
        lanes, u32 = self._lanes, self._lanes.types.u32
        if self._counter is None:
            self._counter = lanes.shared("votes", u32)
        relaxed = [self._counter, lanes.u32(Scope.Workgroup), lanes.u32(0)]
        before = lanes.emit(op.AtomicLoad, u32, relaxed)
        lanes.barrier(Scope.Workgroup, Scope.Workgroup, LOCAL_FENCE)
        lanes.emit(op.AtomicIAdd, u32, [*relaxed, vote.pick(1, 0).inst])
        lanes.barrier(Scope.Workgroup, Scope.Workgroup, FULL_FENCE)
        return lanes.binary(op.ISub, lanes.emit(op.AtomicLoad, u32, relaxed), before)
