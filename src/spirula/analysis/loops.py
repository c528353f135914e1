"""Natural loops: a header, and all that reaches one of its back edges without passing it.

An irreducible cycle has no header that dominates it, so it is no loop here. A loop is named by the
number of its header.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

NO_LOOP: Final = -1


class Loops:
    def __init__(self, predecessors: list[list[int]], dominators: Dominators) -> None:
        count = len(predecessors)
        # The innermost loop of each block, and the loop around each loop.
        self.innermost = [NO_LOOP] * count
        self.parent = [NO_LOOP] * count
        # Inner loops come before the loops around them.
        self.headers: list[int] = []
        self.latches: dict[int, list[int]] = {}
        self._first = [0] * count
        self._size = [0] * count
        # Union-find from each block to the outermost loop found so far that holds it.
        self._outermost = list(range(count))
        for node in reversed(dominators.search.preorder):
            latches = [
                source for source in predecessors[node] if dominators.dominates(node, source)
            ]
            if latches:
                self._collect(node, latches, predecessors, dominators)
        self._number_nest()

    def contains(self, loop: int, block: int) -> bool:
        inner = self.innermost[block]
        return inner != NO_LOOP and 0 <= self._first[inner] - self._first[loop] < self._size[loop]

    def share_out(self, loops: list[int], blocks: list[int]) -> list[tuple[int, list[int]]]:
        """Each of `loops`, which are disjoint, with those of `blocks` that it contains."""
        from bisect import bisect_right

        ordered = sorted([(self._first[loop], loop) for loop in loops])
        starts = [start for start, _ in ordered]
        shares: dict[int, list[int]] = {loop: [] for loop in loops}
        for block in blocks:
            loop = ordered[bisect_right(starts, self._first[self.innermost[block]]) - 1][1]
            if self.contains(loop, block):
                shares[loop].append(block)
        return list(shares.items())

    def _collect(
        self, header: int, latches: list[int], predecessors: list[list[int]], dominators: Dominators
    ) -> None:
        self.headers.append(header)
        self.latches[header] = latches
        self.innermost[header] = header
        pending = list(latches)
        while pending:
            node = find_root(self._outermost, pending.pop())
            if node == header or not dominators.is_reachable(node):
                continue
            self._outermost[node] = header
            if self.innermost[node] == node:
                self.parent[node] = header
            else:
                self.innermost[node] = header
            pending.extend(predecessors[node])

    def _number_nest(self) -> None:
        """Number the loops so that each one and those inside it form an interval."""
        for loop in self.headers:
            self._size[loop] += 1
            if self.parent[loop] != NO_LOOP:
                self._size[self.parent[loop]] += self._size[loop]
        unused = {NO_LOOP: 0}
        for loop in reversed(self.headers):
            self._first[loop] = unused[self.parent[loop]]
            unused[self.parent[loop]] += self._size[loop]
            unused[loop] = self._first[loop] + 1


def find_root(links: list[int], node: int) -> int:
    """The representative of `node` in a union-find, halving the path on the way."""
    while links[node] != node:
        links[node] = links[links[node]]
        node = links[node]
    return node
