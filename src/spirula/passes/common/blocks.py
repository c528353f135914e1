"""Splitting blocks, and removing those that never run."""

from __future__ import annotations

from spirula.analysis.order import DepthFirst, Flow
from spirula.ir.graph import Block
from spirula.ir.module import Function


def remove_unreachable(function: Function) -> None:
    """A function that loses blocks loses its merges too, which may have named them."""
    number = DepthFirst(Flow(function.blocks).successors).number
    if min(number) >= 0:
        return
    function.blocks = [block for block in function.blocks if number[block.index] >= 0]
    for block in function.blocks:
        block.merge = None
        for phi in block.phis:
            kept = [at for at, source in enumerate(phi.sources) if number[source.index] >= 0]
            phi.args = [phi.args[at] for at in kept]
            phi.sources = [phi.sources[at] for at in kept]


class Splits:
    """Cuts blocks in pieces. Phis go on naming the first piece until `redirect_phis`."""

    def __init__(self) -> None:
        self._last: dict[Block, Block] = {}

    def last(self, block: Block) -> Block:
        return self._last.get(block, block)

    def split(self, block: Block) -> Block:
        """A new, empty last piece. The caller gives the one before it a new terminator."""
        before = self.last(block)
        after = self._last[block] = Block(block.name, before.terminator)
        after.targets = before.targets
        return after

    def redirect_phis(self, function: Function) -> None:
        if self._last:
            for block in function.blocks:
                for phi in block.phis:
                    phi.sources = [self.last(source) for source in phi.sources]
