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
        immediate = _immediate_dominators(search, predecessors)
        size = [0] * count
        # Each subtree is one interval. Its start is first counted back from its parent's end.
        first = [-1] * count
        number: i64 = len(preorder) - 1
        while number > 0:
            node: i64 = preorder[number]
            above: i64 = immediate[node]
            own: i64 = size[node] + 1
            size[node] = own
            size[above] = size[above] + own
            first[node] = size[above]
            number -= 1
        size[root] = len(preorder)
        first[root] = 0
        for position in range(1, len(preorder)):
            node = preorder[position]
            above = immediate[node]
            first[node] = first[above] + size[above] - first[node]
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
    """Works in depth-first numbers, and answers by node."""
    preorder, numbers = search.preorder, search.number
    count: i64 = len(preorder)
    forest = _Forest(count)
    semi = forest.semi
    dominator = [0] * count
    # The nodes that wait on each semidominator, as linked lists; 0, the root, ends a list.
    waiting = [0] * count
    next_waiting = [0] * count
    node: i64 = count - 1
    while node > 0:
        parent: i64 = numbers[search.parent[preorder[node]]]
        least = parent
        for predecessor in predecessors[preorder[node]]:
            source: i64 = numbers[predecessor]
            if source > node:
                source = semi[forest.lowest(source)]
            if 0 <= source < least:
                least = source
        forest.link(node, parent, least)
        if least == parent:  # As for most nodes, which then need not wait.
            dominator[node] = parent
        else:
            next_waiting[node] = waiting[least]
            waiting[least] = node
        other: i64 = waiting[parent]
        if other:
            waiting[parent] = 0
        while other:
            lowest = forest.lowest(other)
            dominator[other] = lowest if semi[lowest] < semi[other] else parent
            other = next_waiting[other]
        node -= 1
    immediate = [-1] * len(numbers)
    for number in range(1, len(preorder)):
        if dominator[number] != semi[number]:
            dominator[number] = dominator[dominator[number]]
        immediate[preorder[number]] = preorder[dominator[number]]
    return immediate


class _Forest:
    """The part of the depth-first tree that has been processed."""

    def __init__(self, count: int) -> None:
        self.ancestor = [-1] * count
        self.semi = [0] * count
        self.best = [0] * count
        self.path: list[int] = []

    def link(self, node: i64, parent: i64, semi: i64) -> None:
        self.ancestor[node] = parent
        self.semi[node] = semi
        self.best[node] = node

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
