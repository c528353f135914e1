"""A function's edges as lists of block numbers, and depth-first order over such lists."""

from __future__ import annotations

from spirula.ir.graph import Block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Flow:
    """The distinct successors and predecessors of each block. Making one sets `Block.index`."""

    def __init__(self, blocks: list[Block]) -> None:
        successors: list[list[int]] = []
        predecessors: list[list[int]] = []
        for block in blocks:
            block.index = len(predecessors)
            predecessors.append([])
        for block in blocks:
            distinct: list[int] = []
            for target in block.targets:
                sources = predecessors[target.index]
                if not sources or sources[-1] != block.index:
                    sources.append(block.index)
                    distinct.append(target.index)
            successors.append(distinct)
        self.blocks = blocks
        self.successors = successors
        self.predecessors = predecessors


class DepthFirst:
    """A depth-first search from `root`. Nodes that it does not reach have `number` -1."""

    def __init__(self, successors: list[list[int]], root: int = 0) -> None:
        count = len(successors)
        number = [-1] * count
        parent = [-1] * count
        preorder = [root]
        postorder: list[int] = []
        next_edge = [0] * count
        number[root] = 0
        node: i64 = root
        while node >= 0:
            edges = successors[node]
            position: i64 = next_edge[node]
            if position == len(edges):
                postorder.append(node)
                node = parent[node]
                continue
            next_edge[node] = position + 1
            target: i64 = edges[position]
            if number[target] < 0:
                number[target] = len(preorder)
                preorder.append(target)
                parent[target] = node
                node = target
        # Each node's position in `preorder`, and the node from which the search reached it.
        self.number = number
        self.parent = parent
        self.preorder = preorder
        self.postorder = postorder


def reversed_edges(successors: list[list[int]]) -> list[list[int]]:
    predecessors: list[list[int]] = [[] for _ in successors]
    for node, targets in enumerate(successors):
        for target in targets:
            predecessors[target].append(node)
    return predecessors
