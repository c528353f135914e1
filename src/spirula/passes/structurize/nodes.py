"""The structurizer's working graph: the reachable blocks, and the nodes that loops add."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# How an edge is taken. `FALL` is no statement: control runs off the end of its arm.
FALL: Final = 0
INLINE: Final = 1
EXIT_LOOP: Final = 2
EXIT_SWITCH: Final = 3
CONTINUE: Final = 4

# What stands before a follower, to turn away those who are bound for somewhere else.
UNGUARDED: Final = 0
IF_FLAG: Final = 1  # if flag { node }
EXIT_UNLESS_FLAG: Final = 2  # if !flag { exit_loop } node
EXIT_ALWAYS: Final = 3  # Only `continue` leads to the node.


class Edge:
    """All the ways from one node to another. One that is not `real` only steers the placement."""

    def __init__(self, source: Node, target: Node, real: bool) -> None:
        self.source = source
        self.target = target
        self.real = real
        # The cases of a switch that take it.
        self.values: list[int] | None = None
        self.is_default = False
        # The stores that stand for the phis of the block that it first led to.
        self.copies: list[Inst] | None = None
        # Which entry it wants, if it leads to a loop that has several.
        self.chosen_in: Scope | None = None
        self.choice: i64 = 0
        self.jump: i64 = FALL
        # The nodes whose flags it sets.
        self.flags: list[Node] | None = None


class Node:
    """A block; a loop, as seen from outside; the choice of a loop's entry; or a scope's end."""

    def __init__(self, index: i64, block: Block | None) -> None:
        self.index = index
        self.block = block
        self.inner: Scope | None = None
        # The number of the innermost scope that holds it.
        self.scope: i64 = 0
        self.edges: list[Edge] = []
        # The edges that are not real: to the declared merge, then to the continue target.
        self.hints: list[Edge] | None = None
        self.incoming: list[Edge] = []
        self.is_switch = False

        # From `merges`: the header of the innermost declared loop that holds it, itself apart.
        self.tether: Node | None = None
        self.continue_edge: Edge | None = None

        # From `placement`. A node is an arm of its parent's branch, or follows that branch.
        self.parent: Node | None = None
        self.is_arm = False
        self.followers: list[Node] = []
        # Its place in the text, and that of the last node below it.
        self.position: i64 = 0
        self.last: i64 = 0

        # From `guards`: the innermost switch of its scope that it stands in.
        self.switch: Node | None = None
        self.may_exit_loop = True
        # Where those who fall out of it are bound: the furthest position in its scope, and
        # whether any want to leave the scope.
        self.reach: i64 = 0
        self.leaving = False
        self.guard: i64 = UNGUARDED
        # The edge whose arm follows the `if` and is not in it, because the other arm jumps away.
        self.lifted: Edge | None = None

    def link(self, target: Node) -> Edge:
        edge = Edge(self, target, True)
        self.edges.append(edge)
        target.incoming.append(edge)
        return edge

    def hint(self, target: Node) -> Edge:
        edge = Edge(self, target, False)
        if self.hints is None:
            self.hints = []
        self.hints.append(edge)
        target.incoming.append(edge)
        return edge


class Scope:
    """The body of a loop or of the function. Without the loops in it, it has no cycle."""

    def __init__(self, index: i64, outer: Scope | None, entry: Node, end: Node) -> None:
        self.index = index
        self.outer = outer
        self.depth: i64 = 0 if outer is None else outer.depth + 1
        # The most loops that are nested in it, itself included.
        self.height: i64 = 1
        self.entry = entry
        # Where back edges lead; in the function's scope, the one return.
        self.end = end
        # The node that stands for it in the outer scope.
        self.node = entry
        # Its own nodes, each after all that lead to it.
        self.order: list[Node] = []
        # Where `continue` leads: the first node of `continuing`, or else `end`.
        self.landing = end


class Graph:
    def __init__(self, module: Module, function: Function, meeting_points: list[Block]) -> None:
        self.module = module
        self.function = function
        self.meeting_points = meeting_points
        self.nodes: list[Node] = []
        blocks = function.blocks
        for position in range(len(blocks)):
            blocks[position].index = position
        # The node of each reachable block.
        self.node_of: list[Node | None] = [None] * len(blocks)
        entry = self._node(blocks[0])
        for node in self.nodes:
            self._add_edges(node)
        if entry.incoming:
            branch = self.terminator(entry.incoming[0].source)
            raise module.invalid(branch, "a branch to the first block of a function")
        self.root = Scope(0, None, entry, self.add(None))
        self.scopes = [self.root]
        self.has_absorbed_loops = False
        # From `merges`: the switches with one case, which are there only to be left early.
        self.wrappers: list[Node] = []
        # From `placement`: all nodes, in the order of the text.
        self.text: list[Node] = []
        # From `guards`: strict mode holds before this position.
        self.horizon: i64 = 0

    def add(self, block: Block | None) -> Node:
        node = Node(len(self.nodes), block)
        self.nodes.append(node)
        return node

    def terminator(self, node: Node) -> Inst:
        """The instruction to blame for a node."""
        return self.function if node.block is None else node.block.terminator

    def release(self) -> None:
        """Break the cycles. The collector is off, and the next function can use the memory."""
        for node in self.nodes:
            node.edges.clear()
            node.incoming.clear()
            node.followers.clear()
            node.hints = None
            node.inner = None
            node.continue_edge = node.lifted = None
            block = node.block
            if block is not None:
                block.targets.clear()
                block.merge = None
                block.phis.clear()
                block.body.clear()

    def _node(self, block: Block) -> Node:
        node = self.node_of[block.index]
        if node is None:
            node = self.node_of[block.index] = self.add(block)
        return node

    def _add_edges(self, node: Node) -> None:
        block = node.block
        assert block is not None
        targets = block.targets
        # A way that nobody takes must not count against the uniformity of the others.
        prune = len(self.meeting_points) > 0 and not all(_is_dead_end(to) for to in targets)
        is_switch = block.terminator.op == op.Switch
        for position in range(len(targets)):
            if prune and _is_dead_end(targets[position]):
                continue
            target = self._node(targets[position])
            if target.incoming and target.incoming[-1].source is node:
                edge = target.incoming[-1]
            else:
                edge = node.link(target)
            if is_switch and position > 0:
                if edge.values is None:
                    edge.values = []
                edge.values.append(block.terminator.literals[position - 1])
        if is_switch:
            node.is_switch = len(node.edges) > 1
            node.edges[0].is_default = True
            if node.edges[0].values is None:
                node.edges.append(node.edges.pop(0))


def _is_dead_end(block: Block) -> bool:
    return block.terminator.op == op.Unreachable and not block.body
