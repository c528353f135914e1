"""Goto elimination: decides how each edge is taken, and which nodes need a guard.

An edge that no statement can take directly falls out of its arm, and on through the text until it
comes to its target. A node that such an edge passes needs a guard. Structured code has none.

Before the *horizon*, the last place where invocations must meet, the rules are strict. WGSL counts
all that a jump skips as depending on every condition around that jump, so only those jumps are made
directly for which this is true anyway.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.passes.structurize.nodes import (
    CONTINUE,
    EXIT_ALWAYS,
    EXIT_LOOP,
    EXIT_SWITCH,
    EXIT_UNLESS_FLAG,
    FALL,
    IF_FLAG,
    INLINE,
    UNGUARDED,
    Edge,
    Graph,
    Node,
    Scope,
)
from spirula.passes.structurize.placement import outermost_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_FEW_EXITS: Final = 4


def plan_guards(graph: Graph) -> i64:
    """Returns how deep the tree will be."""
    _plan(graph)
    if graph.wrappers and _keep_useful_wrappers(graph):
        _plan(graph)
    return _depth(graph)


def _keep_useful_wrappers(graph: Graph) -> bool:
    """A switch with one case is left out, unless its exits save flags or a tower of `else`s."""
    guards_before = [0]
    for node in graph.text:
        guards_before.append(guards_before[-1] + (1 if node.guard == IF_FLAG else 0))
    is_changed = False
    for node in graph.wrappers:
        if node.position < graph.horizon or node.is_switch or not node.followers:
            continue
        merge = node.followers[0]
        has_guards = guards_before[merge.position] > guards_before[node.position + 1]
        if has_guards or len(merge.incoming) > _FEW_EXITS:
            node.is_switch = is_changed = True
    return is_changed


def _plan(graph: Graph) -> None:
    _set_horizon(graph)
    for scope in graph.scopes:
        scope.landing = _find_landing(graph, scope)
    repeats = _find_repeating(graph)
    for node in graph.text:
        _inherit(graph, node, repeats)
    for node in reversed(graph.text):
        for edge in node.edges:
            _choose_jump(graph, edge, repeats)
        node.lifted = _choose_lifted(graph, node)
        for follower in node.followers:
            _choose_guard(node, follower)


def _set_horizon(graph: Graph) -> None:
    """Also leads the returns before it to the end of the function."""
    horizon: i64 = 0
    for block in graph.meeting_points:
        node = graph.node_of[block.index]
        if node is not None:
            loop = outermost_loop(graph, node)
            horizon = max(horizon, node.position if loop is None else loop.end.position + 1)
    graph.horizon = horizon
    for node in graph.text[:horizon]:
        if not node.edges and node.block is not None:
            opcode = node.block.terminator.op
            if opcode in (op.Return, op.ReturnValue, op.Unreachable):
                node.link(graph.root.end)


def _find_landing(graph: Graph, scope: Scope) -> Node:
    """The declared continue target, if what it leads to obeys the rules of `continuing`."""
    header, end = scope.entry, scope.end
    if header.continue_edge is None or scope.outer is None or len(end.incoming) != 1:
        return end
    first = header.continue_edge.target
    if first.parent is not header or first is end or first.last + 1 != end.position:
        return end
    latch = end.incoming[0].source
    if latch.position != first.last or latch.scope != scope.index or latch.is_switch:
        return end
    for node in graph.text[first.position : first.last]:
        if node.block is not None and not node.edges:
            return end
        if any(edge.target.position > first.last for edge in node.edges):
            return end
    while latch is not first:
        parent = latch.parent
        assert parent is not None
        if latch.is_arm and _is_branch(parent):
            return end
        latch = parent
    return first


def _is_branch(node: Node) -> bool:
    return node.is_switch or len(node.edges) > 1


def _find_repeating(graph: Graph) -> list[bool]:
    """For each position before the horizon, whether its loop can repeat from there."""
    repeats = [False] * graph.horizon
    for position in range(graph.horizon - 1, -1, -1):
        node = graph.text[position]
        if node is graph.scopes[node.scope].end:
            repeats[position] = True
        if repeats[position]:
            for edge in node.incoming:
                source = edge.source
                while source.scope != node.scope:
                    source = graph.scopes[source.scope].node
                if edge.real:
                    repeats[source.position] = True
    return repeats


def _inherit(graph: Graph, node: Node, repeats: list[bool]) -> None:
    node.reach = 0
    node.leaving = False
    node.guard = UNGUARDED
    parent = node.parent
    if parent is None or parent.scope != node.scope:
        return
    node.switch = parent if node.is_arm and parent.is_switch else parent.switch
    if node.is_arm:
        node.may_exit_loop = _arms_may_exit_loop(graph, parent, repeats)
    else:
        is_harmless = node.position >= graph.horizon or repeats[node.position]
        node.may_exit_loop = parent.may_exit_loop and is_harmless


def _arms_may_exit_loop(graph: Graph, node: Node, repeats: list[bool]) -> bool:
    """In strict mode, only a branch on which the next iteration depends may hold an exit."""
    if node.is_switch or not node.may_exit_loop:
        return False
    return node.position >= graph.horizon or len(node.edges) == 1 or repeats[node.position]


def _choose_jump(graph: Graph, edge: Edge, repeats: list[bool]) -> None:
    node, target = edge.source, edge.target
    if edge.jump == INLINE:
        node.reach = max(node.reach, target.reach)
        node.leaving = node.leaving or target.leaving
        return
    scope = graph.scopes[node.scope]
    is_exit = target.scope != node.scope
    is_strict = node.position < graph.horizon
    if is_exit:
        _note_exit(scope, target)
        if _arms_may_exit_loop(graph, node, repeats):
            edge.jump = EXIT_LOOP
            return
    elif target is scope.landing and scope.outer is not None and not is_strict:
        edge.jump = CONTINUE
        return
    edge.jump = FALL
    switch = node.switch
    if switch is not None and not node.is_switch and not is_strict and _is_past(switch, target):
        edge.jump = EXIT_SWITCH
        node = switch
    if is_exit:
        node.leaving = True
    else:
        node.reach = max(node.reach, target.position)


def _is_past(switch: Node, target: Node) -> bool:
    return target.position >= (
        switch.followers[0].position if switch.followers else switch.last + 1
    )


def _note_exit(scope: Scope, target: Node) -> None:
    """After each loop that an edge leaves, it is still on its way."""
    while scope.node.scope != target.scope:
        scope.node.leaving = True
        assert scope.outer is not None
        scope = scope.outer
    scope.node.reach = max(scope.node.reach, target.position)


def _choose_lifted(graph: Graph, node: Node) -> Edge | None:
    """A declared selection keeps its shape. Elsewhere the shorter arm that jumps away stays in."""
    if node.is_switch or len(node.edges) != 2:
        return None
    first, second = node.edges[0], node.edges[1]
    may_lift_second = _jumps_away(first)
    may_lift_first = _jumps_away(second)
    if second.jump == INLINE and node.position < graph.horizon <= second.target.last:
        may_lift_first = False  # It would come to stand behind jumps that are not strict.
    merge = None if node.block is None else node.block.merge
    if merge is not None and merge.continue_target is None:
        may_lift_first = may_lift_first and first.target.block is merge.block
        may_lift_second = may_lift_second and second.target.block is merge.block
    if may_lift_first and (not may_lift_second or _length(second) < _length(first)):
        return first
    return second if may_lift_second else None


def _jumps_away(edge: Edge) -> bool:
    if edge.jump == INLINE:
        return edge.target.reach <= edge.target.last and not edge.target.leaving
    return edge.jump != FALL


def _length(edge: Edge) -> i64:
    """A `continue` counts for more than an exit, since it may need no statement once lifted."""
    if edge.jump == INLINE:
        return 2 + edge.target.last - edge.target.position
    return 1 if edge.jump == CONTINUE else 0


def _choose_guard(node: Node, follower: Node) -> None:
    """`node.reach` and `node.leaving` tell of all that stands before the follower."""
    if node.reach > follower.position or (node.leaving and not follower.may_exit_loop):
        follower.guard = IF_FLAG
    elif node.leaving:
        is_skipped = all(edge.jump == CONTINUE or not edge.real for edge in follower.incoming)
        follower.guard = EXIT_ALWAYS if is_skipped else EXIT_UNLESS_FLAG
        node.leaving = False
    node.reach = max(node.reach, follower.reach)
    node.leaving = node.leaving or follower.leaving


def _depth(graph: Graph) -> i64:
    nesting = [0] * len(graph.text)
    deepest: i64 = 0
    for node in graph.text:
        parent = node.parent
        if parent is None:
            continue
        level: i64 = nesting[parent.position]
        if node.is_arm:
            if _is_branch(parent) and parent.lifted is not node.incoming[0]:
                level += 1
        elif parent.scope != node.scope or node.guard == IF_FLAG:
            level += 1
        nesting[node.position] = level
        deepest = max(deepest, level)
    return deepest + 1
