"""Emission: writes out the tree that the earlier steps have planned, in one sweep over the text."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes, tree
from spirula.ir.builder import Builder
from spirula.ir.tree import Case, If, Loop, Switch
from spirula.ir.values import Inst
from spirula.passes.structurize.nodes import (
    CONTINUE,
    EXIT_ALWAYS,
    EXIT_LOOP,
    EXIT_SWITCH,
    EXIT_UNLESS_FLAG,
    IF_FLAG,
    INLINE,
    UNGUARDED,
    Edge,
    Graph,
    Node,
    Scope,
)
from spirula.passes.structurize.variables import Variables


def emit(graph: Graph, variables: Variables) -> list[Inst]:
    emitter = _Emitter(graph, variables)
    root = emitter.sequences[0]
    for node in graph.text:
        emitter.emit_node(node)
    if not root or not tree.is_exit(root[-1]):
        emitter.out = root
        emitter.emit(op.Unreachable, emitter.types.void, [])
    return root


class _Emitter(Builder):
    def __init__(self, graph: Graph, variables: Variables) -> None:
        super().__init__(graph.module)
        self.graph = graph
        self.variables = variables
        # By position: the sequence that a node goes in, and the node that comes right after all
        # that is below it (or the switch that ends there), which it needs no jump to reach.
        self.sequences: list[list[Inst]] = [self.out] * len(graph.text)
        self.next: list[Node | None] = [None] * len(graph.text)
        self.loops: dict[Scope, Loop] = {}
        self.flags: dict[Node, Inst] = {}
        self.selectors: dict[Scope, Inst] = {}
        self.result: Inst | None = None

    def emit_node(self, node: Node) -> None:
        scope = self.graph.scopes[node.scope]
        self.out = self.sequences[node.position]
        if node.guard != UNGUARDED:
            self._guard(node)
        if node is scope.landing and scope.outer is not None:
            self.out = self.loops[scope].continuing
        after = self.next[node.position]
        for follower in reversed(node.followers):
            self.sequences[follower.position] = self.out
            self.next[follower.position] = after
            after = follower
        if node.block is not None:
            self.out.extend(node.block.body)
            self.replacing(node.block.terminator)
            self._terminator(node, node.block.terminator, after)
        elif node.inner is not None:
            self._loop(node.inner)
        elif node.is_switch:
            self._switch(node, self.load(self._selector(scope)))
        elif scope.outer is None and node.incoming:
            self._shared_return()

    def _guard(self, node: Node) -> None:
        if node.guard == IF_FLAG:
            self.out = self._if(self.load(self._flag(node))).then
            return
        out = self.out
        if node.guard == EXIT_UNLESS_FLAG:
            self.out = self._if(self._not(self.load(self._flag(node)))).then
        self.emit(opcodes.EXIT_LOOP, self.types.void, [])
        self.out = out

    def _loop(self, scope: Scope) -> None:
        loop = self.loops[scope] = Loop(self.types.void)
        self.replacing(self.graph.terminator(scope.entry))
        loop.literals = _loop_control(scope)
        self._append(loop)
        self.out = self.sequences[scope.entry.position] = loop.body
        for node in scope.order:
            if node.guard != UNGUARDED and node.guard != EXIT_ALWAYS:
                self.store(self._flag(node), self.constants.zero(self.types.boolean))

    def _terminator(self, node: Node, terminator: Inst, after: Node | None) -> None:
        if not node.edges:
            self.out.append(terminator)
        elif node.is_switch:
            self._switch(node, terminator.args[0])
        else:
            # A phi's variable is read only on entering its block, and the edge that leads there
            # stores last. So storing for both ways does no harm, and often saves an `else`.
            for edge in node.edges:
                self._copy(edge)
            if len(node.edges) == 2:
                self._branch(node, terminator.args[0], after)
                return
            if terminator.op == op.ReturnValue:
                self.store(self._result(), terminator.args[0])
            self._take(node.edges[0], after)

    def _branch(self, node: Node, condition: Inst, after: Node | None) -> None:
        first, second = node.edges[0], node.edges[1]
        scope = self.graph.scopes[node.scope]
        out = self.out
        if scope.landing is not scope.end and node is scope.end.incoming[0].source:
            self._break_if(first if second.target is scope.end else second, condition)
            return
        if node.lifted is first or (node.lifted is None and self._is_empty(first, after)):
            first, second = second, first
            if node.lifted is None and self._is_empty(first, after):
                return
            condition = self._not(condition)
        construct = self._if(condition)
        construct.literals = _selection_control(node)
        self.out = construct.then
        self._take(first, after if node.lifted is None else None)
        self.out = construct.otherwise if node.lifted is None else out
        self._take(second, after)

    def _break_if(self, exit: Edge, condition: Inst) -> None:
        if exit is not exit.source.edges[0]:
            condition = self._not(condition)
        out = self.out
        if exit.flags is not None or exit.chosen_in is not None:
            self.out = self._if(condition).then
            self._announce(exit)
        self.out = out
        self.emit(opcodes.BREAK_IF, self.types.void, [condition])

    def _switch(self, node: Node, selector: Inst) -> None:
        construct = Switch(self.types.void, selector)
        construct.literals = _selection_control(node)
        self._append(construct)
        for edge in node.edges:
            case = Case(edge.values or [], edge.is_default)
            construct.cases.append(case)
            self.out = case.body
            self._copy(edge)
            self._take(edge, node)

    def _take(self, edge: Edge, after: Node | None) -> None:
        self._announce(edge)
        if edge.jump == INLINE:
            self.sequences[edge.target.position] = self.out
            self.next[edge.target.position] = after
            return
        opcode = _statement(edge, after)
        if opcode:
            self.emit(opcode, self.types.void, [])

    def _is_empty(self, edge: Edge, after: Node | None) -> bool:
        is_silent = edge.flags is None and edge.chosen_in is None
        return is_silent and edge.jump != INLINE and not _statement(edge, after)

    def _copy(self, edge: Edge) -> None:
        if edge.copies is not None:
            self.out.extend(edge.copies)

    def _announce(self, edge: Edge) -> None:
        """Set the variables that tell where the edge is bound."""
        if edge.chosen_in is not None:
            self.store(self._selector(edge.chosen_in), self.u32(edge.choice))
        if edge.flags is not None:
            for node in edge.flags:
                self.store(self._flag(node), self.constants.number(self.types.boolean, 1))

    def _shared_return(self) -> None:
        if self.graph.function.result_type is self.types.void:
            self.emit(op.Return, self.types.void, [])
        else:
            self.emit(op.ReturnValue, self.types.void, [self.load(self._result())])

    def _append(self, construct: Inst) -> None:
        construct.source_pos = self.source_pos
        construct.location = self.location
        self.out.append(construct)

    def _if(self, condition: Inst) -> If:
        construct = If(self.types.void, condition)
        self._append(construct)
        return construct

    def _not(self, condition: Inst) -> Inst:
        return self.emit(op.LogicalNot, self.types.boolean, [condition])

    def _flag(self, node: Node) -> Inst:
        flag = self.flags.get(node)
        if flag is None:
            flag = self.flags[node] = self.variables.declare(self.types.boolean, _flag_name(node))
            flag.args = [self.constants.zero(self.types.boolean)]
        return flag

    def _selector(self, scope: Scope) -> Inst:
        if scope not in self.selectors:
            self.selectors[scope] = self.variables.declare(self.types.u32, "entry")
        return self.selectors[scope]

    def _result(self) -> Inst:
        if self.result is None:
            self.result = self.variables.declare(self.graph.function.result_type, "result")
        return self.result


def _statement(edge: Edge, after: Node | None) -> int:
    """The opcode that takes the edge, or 0 if running off the end of the sequence does."""
    if edge.jump == EXIT_LOOP:
        return opcodes.EXIT_LOOP
    if edge.jump == EXIT_SWITCH and after is not edge.source.switch:
        return opcodes.EXIT_SWITCH
    if edge.jump == CONTINUE and (after is not edge.target or edge.target.guard != UNGUARDED):
        return opcodes.CONTINUE
    return 0


def _flag_name(node: Node) -> str:
    block = (node if node.inner is None else node.inner.entry).block
    if block is None:
        return "go_round" if node.inner is None else "to_loop"
    return f"to_{block.name or f'block_{block.id or block.index}'}"


def _selection_control(node: Node) -> tuple[int, ...]:
    merge = None if node.block is None else node.block.merge
    if merge is None or merge.continue_target is not None or not any(merge.control):
        return ()
    return merge.control


def _loop_control(scope: Scope) -> tuple[int, ...]:
    header = scope.entry.block
    if header is not None and header.merge is not None and header.merge.continue_target is not None:
        return header.merge.control if any(header.merge.control) else ()
    for edge in scope.end.incoming:
        if edge.source.block is not None and edge.source.block.loop_hint:
            return edge.source.block.loop_hint
    return ()
