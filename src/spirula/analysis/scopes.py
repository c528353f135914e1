"""Where a value that one block computes can stand in for an equal one of another block."""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.loops import NO_LOOP, Loops
from spirula.analysis.order import Flow
from spirula.ir.graph import Block


class Scopes:
    def __init__(self, blocks: list[Block]) -> None:
        self.flow = Flow(blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        self._loops: Loops | None = None

    def loops(self) -> Loops:
        if self._loops is None:
            self._loops = Loops(self.flow.predecessors, self.dominators)
        return self._loops

    def preorder(self) -> list[Block]:
        """The blocks that can run, each followed by those that it dominates."""
        blocks, first = self.flow.blocks, self.dominators.first
        ordered = blocks[: self.dominators.size[0]]
        for block in blocks:
            if first[block.index] >= 0:
                ordered[first[block.index]] = block
        return ordered

    def reaches(self, home: Block, user: Block) -> bool:
        """Not out of a loop: that takes a variable, and invocations leave in different turns."""
        if home is user or home.index == 0:
            return True
        if not self.dominators.dominates(home.index, user.index):
            return False
        loops = self.loops()
        loop = loops.innermost[home.index]
        return loop == NO_LOOP or loops.contains(loop, user.index)
