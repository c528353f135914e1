"""Structural edges: turns declared merges into hints for the later steps.

An edge from a header to its merge puts the merge right after the header's construct, and likewise
for a continue target. A tether from each block to its loop's header keeps it in that loop, even if
it only leads out.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.errors import InvalidInput
from spirula.grammar import op
from spirula.ir.graph import Block, Merge
from spirula.ir.printer import block_name
from spirula.passes.structurize.nodes import Graph, Node


def declare_merges(graph: Graph) -> None:
    headers: dict[Block, Block] = {}
    for node in graph.nodes:
        block = node.block
        if block is None or block.merge is None:
            continue
        merge = block.merge
        if merge.block in headers:
            other = block_name(headers[merge.block])
            raise _invalid(graph, block, f"has the same merge block as {other}")
        if merge.block is block or merge.block is merge.continue_target:
            raise _invalid(graph, block, "needs a merge block outside its own construct")
        headers[merge.block] = block
        _add_hints(graph, node, merge)
    if headers:
        dominators = _structural_dominators(graph)
        for number in dominators.search.preorder:
            _check_and_tether(graph, graph.nodes[number], dominators)


def _add_hints(graph: Graph, header: Node, merge: Merge) -> None:
    """Those to unreachable blocks are left out, as the blocks are."""
    after = graph.node_of[merge.block.index]
    if after is not None and not _is_other_arm(header, merge, after):
        header.hint(after)
        if graph.terminator(header).op == op.Switch and not header.is_switch:
            graph.wrappers.append(header)
    if merge.continue_target is not None:
        again = graph.node_of[merge.continue_target.index]
        if again is not None and again is not header:
            header.continue_edge = header.hint(again)


def _is_other_arm(header: Node, merge: Merge, after: Node) -> bool:
    """As in `if (c) return;`, where nothing meets. As an `else`, the merge never needs a flag."""
    is_if = merge.continue_target is None and not header.is_switch
    return is_if and len(after.incoming) == 1 and after.incoming[0].source is header


def _structural_dominators(graph: Graph) -> Dominators:
    successors: list[list[int]] = [[] for _ in graph.nodes]
    predecessors: list[list[int]] = []
    for node in graph.nodes:
        sources: list[int] = []
        for edge in node.incoming:
            sources.append(edge.source.index)
            successors[edge.source.index].append(node.index)
        predecessors.append(sources)
    return Dominators(successors, predecessors)


def _check_and_tether(graph: Graph, node: Node, dominators: Dominators) -> None:
    block = node.block
    assert block is not None
    if node.hints is not None:
        for hint in node.hints:
            if not dominators.dominates(node.index, hint.target.index):
                role = "continue target" if hint is node.continue_edge else "merge block"
                assert hint.target.block is not None
                fault = f"does not dominate its {role} {block_name(hint.target.block)}"
                raise _invalid(graph, block, fault)
    if node.index == 0:
        return
    above = graph.nodes[dominators.immediate[node.index]]
    merge = None if above.block is None else above.block.merge
    is_inside = merge is not None and merge.continue_target is not None and merge.block is not block
    node.tether = above if is_inside else above.tether


def _invalid(graph: Graph, header: Block, fault: str) -> InvalidInput:
    message = f"the header {block_name(header)} {fault}"
    help = "correct its merge instruction, or remove it: merges are inferred where there are none"
    return graph.module.invalid(header.terminator, message, help)
