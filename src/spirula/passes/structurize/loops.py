"""Loop nesting forest: finds the loops, gives each one entry, and orders the nodes of each scope.

A loop is a strongly connected component. The edges into its entries are cut, and the search is
repeated inside (Steensgaard, "Sequentializing Program Dependence Graphs for Irreducible Programs",
1993). A component with several entries gets a new one, which switches on a selector.
"""

from __future__ import annotations

from spirula.passes.structurize.nodes import Edge, Graph, Node, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# A loop this deep absorbs all that are nested in it. A loop and its guard cost Tint 4 of its 127
# levels. The limit also bounds how often a node is searched.
MAX_LOOP_DEPTH: Final = 28

_UNSEEN: Final = 0
_ON_PATH: Final = 1
_WAITING: Final = 2  # Searched, and in a component that is not yet complete.
_DONE: Final = 3


class _Visit:
    """What the search knows of a node."""

    def __init__(self) -> None:
        self.state: i64 = _UNSEEN
        self.number: i64 = 0
        self.low: i64 = 0
        self.next_edge: i64 = 0
        self.has_back_edge = False
        self.is_entry = False


def find_loops(graph: Graph) -> None:
    finder = _Finder(graph)
    for scope in graph.scopes:  # The list grows meanwhile.
        finder.search(scope)
    for scope in reversed(graph.scopes):
        if scope.outer is not None:
            scope.outer.height = max(scope.outer.height, scope.height + 1)


class _Finder:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.visits = [_Visit() for _ in graph.nodes]
        # No loop can start there, whatever it declares, so nothing is tethered to it.
        self.visits[graph.root.entry.index].is_entry = True
        self.path: list[Node] = []
        self.waiting: list[Node] = []

    def search(self, scope: Scope) -> None:
        """Tarjan's algorithm, which completes components in reverse topological order."""
        visits, path = self.visits, self.path
        visits[scope.end.index].state = _DONE
        self._enter(scope.entry)
        while path:
            node = path[-1]
            visit = visits[node.index]
            edge = _edge_at(node, visit.next_edge)
            if edge is None:
                self._leave(scope, node, visit)
                continue
            visit.next_edge += 1
            if edge.target.scope != scope.index:
                continue
            other = visits[edge.target.index]
            if other.state == _UNSEEN:
                self._enter(edge.target)
            elif other.state != _DONE:
                visit.low = min(visit.low, other.number)
                if other.state == _ON_PATH:
                    other.has_back_edge = True
        scope.order.reverse()
        scope.order.append(scope.end)

    def _enter(self, node: Node) -> None:
        visit = self.visits[node.index]
        visit.state = _ON_PATH
        visit.number = visit.low = len(self.waiting)
        visit.next_edge = 0
        visit.has_back_edge = False
        self.path.append(node)
        self.waiting.append(node)

    def _leave(self, scope: Scope, node: Node, visit: _Visit) -> None:
        self.path.pop()
        if node.tether is not None and scope.depth < MAX_LOOP_DEPTH:
            header = self.visits[node.tether.index]
            if header.state == _ON_PATH and not header.is_entry:
                visit.low = min(visit.low, header.number)
        if visit.low < visit.number:
            visit.state = _WAITING
            above = self.visits[self.path[-1].index]
            above.low = min(above.low, visit.low)
        elif self.waiting[-1] is node and not visit.has_back_edge:
            visit.state = _DONE
            scope.order.append(self.waiting.pop())
        else:
            members = self.waiting[visit.number :]
            del self.waiting[visit.number :]
            scope.order.append(self._make_loop(scope, members))

    def _make_loop(self, outer: Scope, members: list[Node]) -> Node:
        """Returns the node that stands for the loop."""
        graph = self.graph
        scope = Scope(len(graph.scopes), outer, members[0], self._add(len(graph.scopes)))
        graph.scopes.append(scope)
        scope.node = self._add(outer.index)
        scope.node.inner = scope
        self.visits[scope.node.index].state = _DONE
        for member in members:
            member.scope = scope.index
            self.visits[member.index].state = _UNSEEN
        entries = [member for member in members if self._is_entry(scope, member)]
        if len(entries) > 1:
            scope.entry = self._add(scope.index)
            scope.entry.is_switch = True
        for choice, entry in enumerate(entries):
            self.visits[entry.index].is_entry = True
            _cut(scope, entry, choice)
        return scope.node

    def _is_entry(self, scope: Scope, member: Node) -> bool:
        for edge in member.incoming:
            if edge.source.scope != scope.index:
                return True
        if scope.depth == MAX_LOOP_DEPTH and self.visits[member.index].has_back_edge:
            if member is not scope.entry and not self.graph.has_absorbed_loops:
                self.graph.has_absorbed_loops = True
                message = f"loops nested more than {MAX_LOOP_DEPTH} deep are merged into one"
                help = "invocations may meet at other places in them; move some into a function"
                self.graph.module.warn(self.graph.terminator(member), message, help)
            return True
        return False

    def _add(self, scope: i64) -> Node:
        node = self.graph.add(None)
        node.scope = scope
        self.visits.append(_Visit())
        return node


def _edge_at(node: Node, number: i64) -> Edge | None:
    """The edges in the order of the search: what is searched first comes last in the text."""
    if node.hints is not None:
        if number < len(node.hints):
            return node.hints[number]
        number -= len(node.hints)
    count: i64 = len(node.edges)
    return node.edges[count - 1 - number] if number < count else None


def _cut(scope: Scope, entry: Node, choice: int) -> None:
    """Lead the edges into `entry` to the loop as a whole or, from inside it, to its end."""
    is_chosen = entry is not scope.entry
    for edge in entry.incoming:
        edge.target = scope.end if edge.source.scope == scope.index else scope.node
        edge.target.incoming.append(edge)
        if is_chosen:
            edge.chosen_in = scope
            edge.choice = choice
    entry.incoming = []
    if is_chosen:
        case = scope.entry.link(entry)
        case.is_default = choice == 0
        case.values = [choice]
