"""Rewrites an entry point, into which all that concerns sub-groups is inlined, to emulate them."""

from __future__ import annotations

from spirula.analysis.subgroups import (
    INPUTS,
    is_among_lanes,
    is_workgroup_barrier,
    read_input,
    sees_subgroup,
)
from spirula.analysis.uniformity.graphs import PER_LANE
from spirula.grammar import op
from spirula.grammar.enums import Scope
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.values import Inst, is_variable
from spirula.passes.barriers.workgroup import FULL_FENCE
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.blocks import remove_unreachable
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.formulas import Number
from spirula.passes.subgroups.counting import expand_counting_barriers
from spirula.passes.subgroups.derivatives import differentiate
from spirula.passes.subgroups.lanes import Lanes, Shape
from spirula.passes.subgroups.meetings import Meetings
from spirula.passes.subgroups.operations import emulate, input_value
from spirula.passes.subgroups.rounds import Rounds


def emulate_subgroups(module: Module, shape: Shape, adaptations: Adaptations) -> None:
    function = shape.function
    remove_unreachable(function)
    meetings = Meetings(module, shape)
    if any(sees_subgroup(inst) for inst in function.instructions()):
        adaptations.add("subgroups-emulated", {"size": shape.size})
        module.explain(function, f"sub-groups of {shape.size} are emulated in workgroup memory")
    parted = meetings.first_out_of_step()
    among_active: set[Inst] = set()
    if parted is None:
        lanes = Lanes(module, shape)
    else:
        adaptations.add("barrier-made-uniform", {})
        module.explain(parted, "not all invocations may come here together, so they run in rounds")
        keep_together = meetings.lanes_keep_together()
        lanes = Rounds(module, shape, keep_together)
        for inst, grade in meetings.grades.items():
            if grade == PER_LANE and not keep_together and _takes_who_is_there(module, inst):
                among_active.add(inst)
    loops = meetings.loops_around(among_active)
    if not module.target.runs_shaders:  # PoCL crashes on irreducible flow between barriers.
        loops.update(meetings.loops_entered_halfway())
    expand_counting_barriers(module, function)
    _Rewriter(lanes, among_active, loops).run()
    lanes.finish()
    remove_dead_code(function)


def _takes_who_is_there(module: Module, inst: Inst) -> bool:
    """The others wait for all of a sub-group, or for the lanes of a mask."""
    if is_workgroup_barrier(inst):
        return False
    if inst.op == op.ControlBarrier:
        return not module.is_kernel
    return not opcodes.is_uniform_collective(inst.op) and not opcodes.is_warp_operation(inst.op)


class _Rewriter:
    def __init__(self, lanes: Lanes, among_active: set[Inst], loops: dict[int, int]) -> None:
        """In rounds, each iteration of `loops` begins with a stop. They are as `loop_ends` has."""
        self._lanes = lanes
        self._among_active = among_active
        self._loops = loops
        self._inputs: dict[int, Inst] = {}
        self._variables: list[Inst] = []

    def run(self) -> None:
        lanes = self._lanes
        function = lanes.shape.function
        old = function.blocks
        blocks: list[Block] = []
        # By the position of its last block, the stops at the top of each loop, outermost first.
        ending: dict[int, list[Inst]] = {}
        last: dict[Block, Block] = {}
        for at, block in enumerate(old):
            body, terminator, targets = block.body, block.terminator, block.targets
            block.body, block.merge = [], None
            blocks.append(block)
            lanes.begin(blocks)
            if isinstance(lanes, Rounds) and at in self._loops:
                lanes.replacing(terminator)
                ending.setdefault(self._loops[at], []).append(lanes.begin_iteration())
            for inst in body:
                self._rewrite(inst)
            if isinstance(lanes, Rounds):
                for stop in reversed(ending.get(at, [])):
                    lanes.end_iteration(stop)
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

    def _rewrite(self, inst: Inst) -> None:
        lanes = self._lanes
        lanes.replacing(inst)
        if is_variable(inst):
            self._variables.append(inst)
        elif inst.op == op.Load and read_input(inst) in INPUTS:
            self._replace(inst, self._input(inst))
        elif is_among_lanes(inst) or opcodes.takes_derivatives(inst.op):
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
            lanes.is_whole = inst not in self._among_active
        if inst.op == opcodes.WARP_SYNC:
            lanes.synchronize(Scope.Workgroup, FULL_FENCE)
        elif inst.op == op.ControlBarrier:
            scope, semantics = [known_bits(arg) for arg in inst.args[1:]]
            is_near = scope in (Scope.Workgroup, Scope.Subgroup, Scope.Invocation)
            lanes.synchronize(
                Scope.Workgroup if is_near else Scope.Device,
                FULL_FENCE if semantics is None else semantics,
            )
        elif opcodes.takes_derivatives(inst.op):
            self._replace(inst, differentiate(lanes, inst).inst)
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
