"""Block placement: gives each node its place in the text.

A node that one edge of its own scope leads to is an arm of that branch. Any other follows the
nearest common ancestor of its predecessors. So the tree is the dominator tree, as in Ramsey's
"Beyond Relooper" (2022), unless nodes have to be moved out to keep it shallow.
"""

from __future__ import annotations

from spirula.analysis.ancestry import Ancestry
from spirula.passes.structurize.nodes import FALL, INLINE, Graph, Node, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# How deep constructs may be nested, where loops do not force more. Tint takes 41 switches.
NESTING_BUDGET: Final = 30


def place(graph: Graph, spread: bool) -> None:
    """With `spread`, a node that might end up too deep follows the entry of its scope instead."""
    ancestry = Ancestry(len(graph.nodes))
    # The most constructs that each node can come to stand in, whichever nodes get guards.
    nesting = [0] * len(graph.nodes)
    for scope in graph.scopes:
        base: i64 = 0 if scope.outer is None else nesting[scope.node.index] + 1
        nesting[scope.entry.index] = base
        for node in scope.order:
            if node.followers:
                node.followers = []
            if node is scope.entry:
                continue
            parent = scope.entry if node is scope.end else _ancestor(graph, node, ancestry)
            is_arm = len(node.incoming) == 1 and node.incoming[0].source is parent
            is_arm = is_arm and node.incoming[0].real and node is not scope.end
            is_straight = is_arm and len(parent.edges) == 1 and parent.hints is None
            level: i64 = nesting[parent.index] + (0 if is_straight else 1)
            if spread and level > base + 1 and level + _room_needed(node) > NESTING_BUDGET:
                parent, is_arm, level = scope.entry, False, base + 1
            nesting[node.index] = level
            ancestry.attach(node.index, parent.index)
            _attach(node, parent, is_arm)
    _number(graph)


def _ancestor(graph: Graph, node: Node, ancestry: Ancestry) -> Node:
    found: i64 = -1
    for edge in node.incoming:
        source = edge.source
        while source.scope != node.scope:
            source = graph.scopes[source.scope].node
        found = source.index if found < 0 else ancestry.common(found, source.index)
    return graph.nodes[found]


def _room_needed(node: Node) -> i64:
    """A level for its branch; for a loop, also two for each of the nest: itself and a guard."""
    return 1 if node.inner is None else 1 + 2 * node.inner.height


def _attach(node: Node, parent: Node, is_arm: bool) -> None:
    node.parent = parent
    node.is_arm = is_arm
    for edge in node.incoming:
        edge.jump = INLINE if is_arm else FALL
    if not is_arm:
        parent.followers.append(node)


def _number(graph: Graph) -> None:
    """A node comes first, then its arms or its loop's body, then its followers."""
    text: list[Node] = []
    pending = [graph.root.entry]
    while pending:
        node = pending.pop()
        node.position = node.last = len(text)
        text.append(node)
        for follower in reversed(node.followers):
            pending.append(follower)
        for edge in reversed(node.edges):
            if edge.jump == INLINE:
                pending.append(edge.target)
        if node.inner is not None:
            node.inner.entry.parent = node
            pending.append(node.inner.entry)
    for node in reversed(text):
        if node.parent is not None and node.parent.last < node.last:
            node.parent.last = node.last
    graph.text = text


def outermost_loop(graph: Graph, node: Node) -> Scope | None:
    scope = graph.scopes[node.scope]
    while scope.outer is not None and scope.depth > 1:
        scope = scope.outer
    return None if scope.outer is None else scope
