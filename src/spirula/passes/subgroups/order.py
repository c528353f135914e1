"""The order of blocks in which lanes that have parted come together again.

If the lanes that are furthest behind always run first, they meet the others at the first place that
they share. For that, all of a construct must stand before whatever follows it.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.loops import NO_LOOP, Loops
from spirula.analysis.order import DepthFirst, Flow
from spirula.ir.graph import Block
from spirula.ir.module import Function


def order_by_constructs(function: Function) -> None:
    """By its merges if it has any, and else by its natural loops. Inlining keeps the order."""
    blocks = function.blocks
    flow = Flow(blocks)
    if any(block.merge is not None for block in blocks):
        ends = [_declared_ends(block) for block in blocks]
    else:
        ends = _loop_exits(flow)
    # What the search visits first comes last.
    edges = [ends[node] + flow.successors[node][::-1] for node in range(len(blocks))]
    search = DepthFirst(edges)
    unreached = [block for block in blocks if search.number[block.index] < 0]
    function.blocks = [blocks[node] for node in reversed(search.postorder)] + unreached


def loop_ends(blocks: list[Block]) -> dict[int, int]:
    """For the position of each block that a branch leads back to, that of the last such branch."""
    successors = Flow(blocks).successors
    return {
        target: node
        for node, targets in enumerate(successors)
        for target in targets
        if target <= node
    }


def _declared_ends(block: Block) -> list[int]:
    merge = block.merge
    if merge is None:
        return []
    return [each.index for each in (merge.block, merge.continue_target) if each is not None]


def _loop_exits(flow: Flow) -> list[list[int]]:
    """For each header, the blocks at which its loop is the outermost that an edge has left."""
    loops = Loops(flow.predecessors, Dominators(flow.successors, flow.predecessors))
    exits: list[list[int]] = [[] for _ in flow.blocks]
    for node, targets in enumerate(flow.successors):
        for target in targets:
            left, loop = NO_LOOP, loops.innermost[node]
            while loop != NO_LOOP and not loops.contains(loop, target):
                left, loop = loop, loops.parent[loop]
            if left != NO_LOOP:
                exits[left].append(target)
    return exits
