"""The places at which an entry point's invocations meet, and who is sure to come to each."""

from __future__ import annotations

from spirula.analysis.order import DepthFirst, Flow
from spirula.analysis.subgroups import is_among_lanes, is_workgroup_barrier
from spirula.analysis.trial import value_at
from spirula.analysis.uniformity.facts import UNIFORM
from spirula.analysis.uniformity.graphs import PER_LANE, Divergence
from spirula.grammar.enums import BuiltIn
from spirula.ir import opcodes
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.subgroups.lanes import Shape
from spirula.passes.subgroups.operations import is_local
from spirula.passes.subgroups.order import loop_ends


def is_exchange(inst: Inst) -> bool:
    """Whether lanes wait for one another at it."""
    return (is_among_lanes(inst) and not is_local(inst.op)) or opcodes.takes_derivatives(inst.op)


class Meetings:
    """The blocks must be in the order of their constructs."""

    def __init__(self, module: Module, shape: Shape) -> None:
        self._module, self._shape = module, shape
        blocks = self._blocks = shape.function.blocks
        divergence = self._divergence(set())
        self._loop_ends = loop_ends(blocks)
        # The grade of the flow at each exchange, and at each of CUDA's barriers.
        self.grades: dict[Inst, int] = {}
        # For each grade, the last block of the loops of that grade that have begun. A block from
        # which a shader breaks belongs to its loop, although all may come to it in the end.
        reach = [len(blocks), -1, -1]
        for at, block in enumerate(blocks):
            grade = divergence.of_flow(block)
            reach[grade] = max(reach[grade], self._loop_ends.get(at, at))
            grade = max([each for each, end in enumerate(reach) if end >= at])
            for inst in block.body:
                if is_exchange(inst):
                    self.grades[inst] = grade if self._has_one_mask(divergence, inst) else PER_LANE
                elif module.has_warps and is_workgroup_barrier(inst):
                    self.grades[inst] = grade

    def first_out_of_step(self) -> Inst | None:
        for inst, grade in self.grades.items():
            if grade != UNIFORM:
                return inst
        return None

    def loops_around(self, insts: set[Inst]) -> dict[int, int]:
        """The positions of the first and the last block of each loop that holds one of them."""
        before = [0]
        for block in self._blocks:
            before.append(before[-1] + (0 if insts.isdisjoint(block.body) else 1))
        return {at: end for at, end in self._loop_ends.items() if before[end + 1] > before[at]}

    def loops_entered_halfway(self) -> dict[int, int]:
        """Those that hold a meeting and a way round it. Resuming there makes them irreducible."""
        blocks, stops = self._blocks, set(self.grades)
        # For each block, the first from which a forward path leads through it, with no meeting.
        earliest = [len(blocks)] * len(blocks)
        cycles: set[int] = set()
        for at, sources in enumerate(Flow(blocks).predecessors):
            if stops.isdisjoint(blocks[at].body):
                earliest[at] = min([at, *[earliest[source] for source in sources if source < at]])
            cycles.update([to.index for to in blocks[at].targets if earliest[at] <= to.index <= at])
        return {at: end for at, end in self.loops_around(stops).items() if at in cycles}

    def lanes_keep_together(self) -> bool:
        """Whether the lanes of a sub-group can never wait at two exchanges at once.

        A lane may still leave the others, for good or up to the next workgroup barrier.
        """
        blocks = self._blocks
        exchanges = {inst for inst in self.grades if is_exchange(inst)}
        if all(grade != PER_LANE for grade in self.grades.values()):
            return True
        exchanging = [block for block in blocks if not exchanges.isdisjoint(block.body)]
        waiting = [block for block in blocks if any(map(is_workgroup_barrier, block.body))]
        staying = self._leading_to(exchanging + waiting, set())
        divergence = self._divergence({block for block in blocks if block not in staying})
        if not all(self._has_one_mask(divergence, inst) for inst in exchanges):
            return False
        if any(divergence.of_flow(block) == PER_LANE for block in waiting):
            return False
        walls = {block for block in waiting if _begins_with_barrier(block)}
        near = self._leading_to([block for block in exchanging if block not in walls], walls)
        headers = [blocks[at] for at in self.loops_around(exchanges)]
        return all(
            divergence.of_value(block.terminator) != PER_LANE
            or len(near.intersection(block.targets)) <= 1
            for block in divergence.deciding(exchanging + headers)
        )

    def _divergence(self, ignored: set[Block]) -> Divergence:
        shape = self._shape
        return Divergence(self._module, shape.function, shape.is_single, shape.are_full, ignored)

    def _leading_to(self, ends: list[Block], walls: set[Block]) -> set[Block]:
        """Without passing one of `walls`."""
        blocks = self._blocks
        edges = [
            [node for node in sources if blocks[node] not in walls]
            for sources in Flow(blocks).predecessors
        ]
        search = DepthFirst([*edges, [block.index for block in ends]], len(blocks))
        return {blocks[node] for node in search.preorder[1:]}

    def _has_one_mask(self, divergence: Divergence, inst: Inst) -> bool:
        """Whether the lanes that a mask names have it too. Else one may await another's next."""
        if not opcodes.is_warp_operation(inst.op) or divergence.of_value(inst.args[0]) != PER_LANE:
            return True
        ids, lanes = (BuiltIn.SubgroupLocalInvocationId,), range(self._shape.size)
        masks = [value_at(self._module, inst.args[0], ids, lane) for lane in lanes]
        return all(
            mask is not None and mask == sum([1 << lane for lane in lanes if masks[lane] == mask])
            for mask in set(masks)
        )


def _begins_with_barrier(block: Block) -> bool:
    """As far as meetings go. It must have a barrier."""
    meetings = [inst for inst in block.body if is_exchange(inst) or is_workgroup_barrier(inst)]
    return is_workgroup_barrier(meetings[0])
