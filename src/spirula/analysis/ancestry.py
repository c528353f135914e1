"""A forest that grows at its leaves, and finds ancestors in logarithmic time.

Myers, "An Applicative Random-Access Stack" (1983): one extra link for each node.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Ancestry:
    def __init__(self, count: int) -> None:
        self.parent = list(range(count))
        # A further ancestor, so spaced that a search can take it whenever it does not overshoot.
        self.skip = list(range(count))
        self.depth = [0] * count

    def attach(self, node: i64, parent: i64) -> None:
        depth, skip = self.depth, self.skip
        above: i64 = skip[parent]
        is_even = depth[parent] - depth[above] == depth[above] - depth[skip[above]]
        skip[node] = skip[above] if is_even else parent
        depth[node] = depth[parent] + 1
        self.parent[node] = parent

    def at_depth(self, node: i64, level: i64) -> i64:
        """Its ancestor there, or itself if it is no deeper."""
        depth, skip, parent = self.depth, self.skip, self.parent
        while depth[node] > level:
            node = skip[node] if depth[skip[node]] >= level else parent[node]
        return node

    def common(self, first: i64, second: i64) -> i64:
        skip, parent = self.skip, self.parent
        first = self.at_depth(first, self.depth[second])
        second = self.at_depth(second, self.depth[first])
        while first != second:
            if skip[first] == skip[second]:
                first, second = parent[first], parent[second]
            else:
                first, second = skip[first], skip[second]
        return first
