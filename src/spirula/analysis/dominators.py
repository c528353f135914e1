"""The dominator tree of any graph given as lists of node numbers.

Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979), with path
compression only. Semi-NCA is a little simpler, but quadratic on ladders. For post-dominators, pass
the reversed edges and a node that every exit leads to.
"""

from __future__ import annotations

from spirula.analysis.order import DepthFirst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Dominators:
    def __init__(
        self, successors: list[list[int]], predecessors: list[list[int]], root: int = 0
    ) -> None:
        search = DepthFirst(successors, root)
        count = len(successors)
        preorder = search.preorder
        by_number = _immediate_dominators(search, predecessors)
        immediate = [-1] * count
        size = [0] * count
        for number in range(len(preorder) - 1, 0, -1):
            node = preorder[number]
            immediate[node] = preorder[by_number[number]]
            size[node] += 1
            size[immediate[node]] += size[node]
        size[root] += 1
        # Number the tree so that each subtree is one interval.
        first = [-1] * count
        unused = [1] * count
        first[root] = 0
        for node in preorder[1:]:
            first[node] = unused[immediate[node]]
            unused[immediate[node]] += size[node]
            unused[node] = first[node] + 1
        self.search = search
        # Each node's immediate dominator; -1 for the root and for unreachable nodes.
        self.immediate = immediate
        # Each node's position in a preorder of the tree, and the number of nodes that it dominates.
        self.first = first
        self.size = size

    def is_reachable(self, node: i64) -> bool:
        return self.first[node] >= 0

    def dominates(self, above: i64, below: i64) -> bool:
        """True also if they are one node; false if either is unreachable."""
        distance: i64 = self.first[below] - self.first[above]
        return 0 <= distance < self.size[above]


def _immediate_dominators(search: DepthFirst, predecessors: list[list[int]]) -> list[int]:
    """Works, and answers, in depth-first numbers."""
    count: i64 = len(search.preorder)
    forest = _Forest(count)
    semi = forest.semi
    dominator = [0] * count
    # The nodes that wait on each semidominator, as linked lists; 0, the root, ends a list.
    waiting = [0] * count
    next_waiting = [0] * count
    node: i64 = count - 1
    while node > 0:
        for predecessor in predecessors[search.preorder[node]]:
            source: i64 = search.number[predecessor]
            if source >= 0:
                semi[node] = min(semi[node], semi[forest.lowest(source)])
        next_waiting[node] = waiting[semi[node]]
        waiting[semi[node]] = node
        parent: i64 = search.number[search.parent[search.preorder[node]]]
        forest.ancestor[node] = parent
        other: i64 = waiting[parent]
        while other:
            lowest = forest.lowest(other)
            dominator[other] = lowest if semi[lowest] < semi[other] else parent
            other = next_waiting[other]
        waiting[parent] = 0
        node -= 1
    for number in range(1, count):
        if dominator[number] != semi[number]:
            dominator[number] = dominator[dominator[number]]
    return dominator


class _Forest:
    """The part of the depth-first tree that has been processed."""

    def __init__(self, count: int) -> None:
        self.ancestor = [-1] * count
        self.semi = list(range(count))
        self.best = list(range(count))
        self.path: list[int] = []

    def lowest(self, start: i64) -> i64:
        """The node with the lowest semidominator between `start` and its root."""
        ancestor, best, path = self.ancestor, self.best, self.path
        node = start
        while ancestor[node] >= 0 and ancestor[ancestor[node]] >= 0:
            path.append(node)
            node = ancestor[node]
        while path:
            node = path.pop()
            above: i64 = ancestor[node]
            if self.semi[best[above]] < self.semi[best[node]]:
                best[node] = best[above]
            ancestor[node] = ancestor[above]
        return best[start]
