"""Predication: decides which edges set the flag of each guarded node.

The plain choice is the edges that lead to it. In strict mode it is those on which the node is
control dependent, so that WGSL finds the flag exactly as uniform as the node is.
"""

from __future__ import annotations

from spirula.analysis.ancestry import Ancestry
from spirula.passes.structurize.nodes import (
    CONTINUE,
    EXIT_UNLESS_FLAG,
    IF_FLAG,
    Edge,
    Graph,
    Node,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Control dependence can be quadratic, as on a long chain of cases that fall through. Past this many
# stores, and as many again for each node, the plain choice keeps the output linear.
_FREE_STORES: Final = 20000
_STORES_PER_NODE: Final = 8


def has_flag(node: Node) -> bool:
    return node.guard == IF_FLAG or node.guard == EXIT_UNLESS_FLAG


def assign_flags(graph: Graph) -> None:
    flagged = [node for node in graph.text if has_flag(node)]
    exact_until: i64 = -1
    if flagged and graph.horizon and _assign_by_dependence(graph):
        exact_until = graph.horizon
    for node in flagged:
        if node.position > exact_until:
            for edge in node.incoming:
                if edge.real and edge.jump != CONTINUE:
                    _set_on(edge, node)


def _set_on(edge: Edge, node: Node) -> None:
    if edge.flags is None:
        edge.flags = []
    edge.flags.append(node)


def _assign_by_dependence(graph: Graph) -> bool:
    """Deals with the nodes up to the horizon, or else with none."""
    text = graph.text
    after = _post_dominators(graph)
    # The first flagged node among each node and its post-dominators.
    next_flagged = list(range(len(text)))
    for position in range(len(text) - 2, -1, -1):
        if not has_flag(text[position]):
            next_flagged[position] = next_flagged[after[position]]
    found: list[tuple[Edge, Node]] = []
    for node in text[: graph.horizon]:
        stop: i64 = min(after[node.position], graph.horizon + 1)
        for edge in node.edges:
            at: i64 = next_flagged[edge.target.position]
            while at < stop:
                found.append((edge, text[at]))
                at = next_flagged[after[at]]
            if len(found) > _FREE_STORES + _STORES_PER_NODE * len(text):
                return False
    for edge, node in found:
        _set_on(edge, node)
    return True


def _post_dominators(graph: Graph) -> list[int]:
    """By position. The end of a loop leads to the loop's exits, so there is no cycle."""
    text = graph.text
    exits: list[list[int]] = [[] for _ in graph.scopes]
    for node in text:
        for edge in node.edges:
            scope = graph.scopes[node.scope]
            while scope.index != edge.target.scope:
                exits[scope.index].append(edge.target.position)
                scope = graph.scopes[scope.node.scope]
    ancestry = Ancestry(len(text))
    for position in range(len(text) - 2, -1, -1):
        node = text[position]
        if node.inner is not None:
            successors = [position + 1]
        elif node is graph.scopes[node.scope].end:
            successors = exits[node.scope]
        else:
            successors = [edge.target.position for edge in node.edges]
        common: i64 = successors[0] if successors else len(text) - 1
        for successor in successors:
            common = ancestry.common(common, successor)
        ancestry.attach(position, common)
    return ancestry.parent
