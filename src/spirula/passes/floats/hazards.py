"""Find the operands that a driver must not see through, if its results are to be IEEE's.

A rewrite needs something to work on: a value that arrives by two ways, as in `(x + c) - x`; a
constant to combine or to fold away; or two operations that undo each other. A sum of distinct terms
has none, and gets no guard.

Sets of nodes are masks of bits, which are dealt out in a circle. That keeps the work linear, and
two nodes with one bit only get a guard that they did not need.
"""

from __future__ import annotations

from spirula.analysis.calls import in_order_of_calls
from spirula.grammar import op
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.floats.algebra import Algebra, is_float
from spirula.passes.floats.guards import Guards
from spirula.passes.floats.nodes import (
    ANY_CONSTANT,
    CALL,
    CHOICE,
    COMPARISON,
    CONSTANT,
    CONVERSION,
    FOLLOWER,
    LEAF,
    LOAD,
    LOOP,
    NEGATION,
    NOT_FINITE,
    PRODUCT,
    QUOTIENT,
    STORE,
    SUM,
    UNTRACKED,
    ZERO,
    Edge,
    Node,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_BITS: Final = 2048

# More facts, beside those of `algebra`. The node is, or may be:
_ADDED: Final = 1 << 4
_MULTIPLIED: Final = 1 << 5
_DIVIDED: Final = 1 << 6
_CONVERTED: Final = 1 << 7
_OFFSET: Final = 1 << 8  # a sum with a constant;
_SCALED: Final = 1 << 9  # a product with a constant;
_HAS_SCALED: Final = 1 << 10  # a sum of such a product and more;
_EXACT: Final = 1 << 11  # the result of a cancellation, which no later sum may take apart;
_SEED: Final = 1 << 12  # the zero that a sum starts from, in a loop that cannot be unrolled.

_SPECIAL: Final = ZERO | NOT_FINITE | UNTRACKED | _SEED
_COMPUTED: Final = _ADDED | _MULTIPLIED | _DIVIDED | _CONVERTED
# What must not reach code that is analysed apart from it.
_TELLING: Final = CONSTANT | _SPECIAL | _OFFSET | _EXACT | _MULTIPLIED | _DIVIDED | _CONVERTED
# For each kind of node, the facts for which an operand gets a guard; and further ones for which it
# does if another operand is a constant.
_HAZARDS: Final = {
    NEGATION: (_ADDED, 0),  # -(a + b) is not -a - b, where that is zero.
    FOLLOWER: (NOT_FINITE | UNTRACKED, _OFFSET | _SCALED),
    SUM: (_SPECIAL | _EXACT | _OFFSET, _ADDED),
    PRODUCT: (_SPECIAL | _EXACT | _MULTIPLIED | _DIVIDED, _OFFSET | _HAS_SCALED),
    QUOTIENT: (_SPECIAL | _EXACT | _MULTIPLIED | _DIVIDED, _OFFSET),
    CONVERSION: (_CONVERTED, 0),
    COMPARISON: (NOT_FINITE | UNTRACKED | _EXACT, _OFFSET | _SCALED),
}


def guard_hazards(module: Module, guards: Guards) -> None:
    """A function is guarded after its callers. Nothing calls a kernel, so its nodes go at once."""
    if not any(map(_has_floats, module.functions)):
        return
    entries = {entry.function for entry in module.entry_points}
    kernels = [function for function in module.functions if function in entries]
    called = in_order_of_calls([each for each in module.functions if each not in entries])
    algebras: dict[Inst, Algebra] = {}
    analyses: dict[Inst, _Hazards] = {}
    for function in called:
        algebras[function] = Algebra(function, False, algebras)
        analyses[function] = _Hazards(algebras[function], guards, analyses)
        analyses[function].find()
    for function in kernels:
        hazards = _Hazards(Algebra(function, True, algebras), guards, analyses)
        hazards.find()
        hazards.finish()
    for function in reversed(called):
        analyses[function].finish()


def _has_floats(function: Function) -> bool:
    for inst in function.instructions():
        if is_float(inst.type) or (inst.args and is_float(inst.args[0].type)):
            return True
    return False


class _Hazards:
    def __init__(self, algebra: Algebra, guards: Guards, callees: dict[Inst, _Hazards]) -> None:
        self._algebra = algebra
        self._guards = guards
        self._callees = callees
        self._dealt: i64 = 0
        self._cancelled: set[int] = set()
        # For the first node of each block, the number of bits that were dealt before it.
        self._earlier: dict[int, int] = {}
        # What callers are to know: facts of the result, and the parameters that it is made of.
        self.result_facts: i64 = 0
        self.result_parameters: set[int] = set()

    def find(self) -> None:
        algebra = self._algebra
        for node in algebra.nodes:
            if node.order == node.block_start:
                self._earlier[node.order] = self._dealt
            if (node.is_shared and node.facts != ZERO) or node.kind == LOOP:
                node.bit = node.terms = 1 << int(self._dealt % _BITS)
                self._dealt += 1
            self._visit(node)
        self._guard_back_edges()
        reached = 0
        for node in algebra.results:
            self.result_facts |= node.facts & ~_SEED
            reached |= _reached(node)
        self.result_parameters = {
            at for node, at in algebra.parameters.items() if node.bit & reached
        }

    def finish(self) -> None:
        self._keep_order()
        self._guards.isolate_precise(self._algebra.function)
        self._guards.insert(self._algebra.function, self._algebra.scopes)
        self._algebra.release()

    def _visit(self, node: Node) -> None:
        kind = node.kind
        if kind == LEAF:
            return
        if kind == LOAD:
            place = node.inputs[0].node
            node.facts = place.facts
            node.factors = place.bit
            for edge in node.inputs[1:]:
                node.terms |= edge.node.terms
                node.facts |= edge.node.facts
        elif kind == CALL:
            self._call(node)
        elif kind == LOOP:
            self._enter_loop(node)
        elif kind == STORE:
            self._store(node)
        else:
            self._operation(node)

    def _store(self, node: Node) -> None:
        value = node.inputs[0]
        if not node.is_relaxed:
            self._guard_if(node, value, _TELLING)
        if node.carried and value.node.terms:
            self._guard(node, value, _own_variant(0))
        for edge in node.inputs:
            node.terms |= edge.node.terms
            node.facts |= edge.node.facts & (CONSTANT | _ADDED)

    def _operation(self, node: Node) -> None:
        kind, inputs = node.kind, node.inputs
        if kind != CHOICE and not node.is_relaxed:
            self._guard_operands(node)
        some: i64 = 0
        every = True
        for edge in inputs:
            source = edge.node
            facts = source.facts
            # A hidden constant is still the same for all invocations, by which drivers sort terms.
            if facts & ~CONSTANT and self._guards.has(node.inst, edge.position):
                facts &= CONSTANT
            some |= facts
            every = every and facts & ANY_CONSTANT != 0
            if kind != PRODUCT and kind != QUOTIENT:
                node.terms = _union(node.terms, source.terms)
                node.factors = _union(node.factors, source.factors)
            elif source.facts & (_MULTIPLIED | _DIVIDED):
                node.factors = _union(node.factors, _reached(source))
            else:
                node.factors = _union(node.factors, source.terms)
        node.facts |= _facts_of(kind, some, every)

    def _guard_operands(self, node: Node) -> None:
        inputs = node.inputs
        row = _HAZARDS[node.kind]
        always: i64 = row[0]
        beside_constant: i64 = row[1]
        for edge in inputs:
            others: i64 = 0
            for other in inputs:
                if other is not edge:
                    others |= other.node.facts
            hazards = always | (beside_constant if others & CONSTANT else 0)
            if node.kind == COMPARISON and others & ZERO:
                hazards |= _COMPUTED & ~_CONVERTED  # a - b >= 0 is not a >= b, for infinities.
            elif node.kind == QUOTIENT and edge.position == 1:
                hazards |= CONSTANT  # x / c is not x * (1 / c).
            elif edge.node.facts & _SEED and self._starts_plain_sum(node, edge.node):
                hazards &= ~_SEED
            self._guard_if(node, edge, hazards)
        if node.kind == PRODUCT and not (inputs[0].node.facts | inputs[1].node.facts) & _DIVIDED:
            return
        is_dot = node.inst.op == op.Dot
        shared = _shared_by(inputs, by_lanes=is_dot)
        if shared and is_dot:
            self._guards.add(node.inst, 0, 0)
            self._guards.add(node.inst, 1, 1)
        elif shared:
            node.facts |= _EXACT
            node.cancelled = shared
            for edge in inputs:
                self._guard_if(node, edge, _COMPUTED | CONSTANT)
            # Equal operands with equal guards would cancel as before.
            self._guards.add(node.inst, inputs[-1].position, 1)

    def _starts_plain_sum(self, node: Node, seed: Node) -> bool:
        """A driver folds the first addition out of a loop only if the other term is known there."""
        return node.kind == SUM and all(edge.node.order >= seed.order for edge in node.inputs)

    def _guard_if(self, node: Node, edge: Edge, facts: i64) -> None:
        if node.kind >= LOOP and edge.node.is_relaxed:
            return
        if edge.node.facts & facts & ~_SEED:
            self._guard(node, edge, 0)
        elif edge.node.facts & facts:
            edge.node.shows_seed = True

    def _guard(self, node: Node, edge: Edge, variant: i64) -> None:
        if edge.position >= 0:
            self._guards.add(node.inst, edge.position, variant)
        else:  # The product inside a multiply-add has nothing in sight once its factors are hidden.
            for factor in edge.node.inputs:
                self._guard_if(edge.node, factor, _COMPUTED | CONSTANT)

    def _call(self, node: Node) -> None:
        callee = self._callees[node.inst.args[0]]
        shared = _shared_by(node.inputs)
        for edge in node.inputs:
            reached = _reached(edge.node)
            if reached & shared:
                edge.node.cancelled |= reached & shared
                self._guard(node, edge, _own_variant(edge.position))
            else:
                self._guard_if(node, edge, _TELLING)
            if edge.node.facts & CONSTANT:
                callee.cancel_parameters({edge.position - 1})
                node.facts |= _EXACT | CONSTANT
            if edge.position - 1 in callee.result_parameters:
                node.terms |= reached
        node.facts |= callee.result_facts | _ADDED

    def _enter_loop(self, node: Node) -> None:
        node.facts = _ADDED
        is_counted = self._algebra.headers[node.inst] in self._algebra.counted
        for edge in node.inputs:
            facts = edge.node.facts
            node.terms |= edge.node.terms
            if facts & ANY_CONSTANT and not is_counted:
                node.facts |= _SEED if facts & _SPECIAL else 0
            elif facts & _SEED:
                node.facts |= _SEED
            elif node.is_read:
                self._guard_if(node, edge, _TELLING)
                node.facts |= facts & CONSTANT

    def _guard_back_edges(self) -> None:
        """One turn of a loop is analysed, so it must leave nothing for the next to work on."""
        headers: dict[int, list[Node]] = {}
        for node in self._algebra.nodes:
            if node.kind == LOOP:
                headers.setdefault(node.block_start, []).append(node)
        for start, phis in headers.items():
            outside = (1 << min(self._earlier[start], _BITS)) - 1
            # What two phis both receive would cancel in the next turn.
            once = twice = 0
            for phi in phis:
                received = 0
                for edge in phi.carried:
                    received |= edge.node.terms
                twice |= once & received & ~outside
                once |= received
            for number, phi in enumerate(phis):
                for edge in phi.carried:
                    self._guard_back_edge(phi, edge, outside, twice, _own_variant(number))

    def _guard_back_edge(
        self, phi: Node, edge: Edge, outside: int, twice: int, variant: int
    ) -> None:
        source = edge.node
        if source is phi or source.is_relaxed:
            return
        shared = source.terms & twice
        if source.terms & phi.bit and source.terms & outside & ~phi.terms:
            shared |= phi.bit  # The same term is added in each turn.
        if shared:
            source.cancelled |= shared
            self._guard(phi, edge, variant)
        else:
            self._guard_if(phi, edge, _TELLING & ~_SEED)

    def _keep_order(self) -> None:
        """Guard each step from a shared node to where it cancels, since its rounding will show.

        A seed that shows is hidden once, before its loop.
        """
        bits = 0
        for parameter, position in self._algebra.parameters.items():
            bits |= parameter.bit if position in self._cancelled else 0
        for node in self._algebra.results:
            node.cancelled |= bits
        for node in reversed(self._algebra.nodes):
            if node.shows_seed:
                for edge in node.inputs:
                    self._guard_if(node, edge, _SPECIAL if node.kind == LOOP else _SEED)
            cancelled = node.cancelled
            if not cancelled or node.is_relaxed:
                continue
            if node.kind == CALL:
                self._callees[node.inst.args[0]].cancel_parameters(
                    {e.position - 1 for e in node.inputs if e.node.terms & cancelled}
                )
            for edge in node.inputs + node.carried if node.carried else node.inputs:
                source = edge.node
                if SUM <= node.kind <= QUOTIENT or node.kind == CALL or node.kind == LOOP:
                    self._guard_if(node, edge, _COMPUTED)
                if not source.bit & cancelled:
                    source.cancelled = _union(source.cancelled, _reached(source) & cancelled)

    def cancel_parameters(self, positions: set[int]) -> None:
        """Keep the order of all that lies between these parameters and the result."""
        self._cancelled |= positions


def _shared_by(edges: list[Edge], by_lanes: bool = False) -> int:
    """The bits that more than one operand, or more than one lane, leads back to."""
    before = here = shared = 0
    position: i64 = -1
    for edge in edges:  # The lanes of one operand are neighbours.
        if by_lanes or edge.position != position:
            before, here, position = _union(before, here), 0, edge.position
        reached = _reached(edge.node)
        here = _union(here, reached)
        if before and reached:
            shared = _union(shared, before & reached)
    return shared


def _reached(node: Node) -> int:
    return _union(node.terms, node.factors)


def _union(first: int, second: int) -> int:
    """Most sets are empty, and `|` would copy the other."""
    return first | second if first and second else first or second


def _own_variant(number: int) -> int:
    """For a guard whose result flows on: one that its neighbours and no operation has."""
    return 3 + number % 29


def _facts_of(kind: i64, some: i64, every: bool) -> i64:
    """From the facts that some operand has, and whether every one may be a constant."""
    if kind in (CHOICE, NEGATION):
        return some
    if kind == COMPARISON:
        return 0
    folded = ANY_CONSTANT if every else 0
    if kind == FOLLOWER:
        return folded | some & ~(ANY_CONSTANT | _SPECIAL)
    if kind == CONVERSION:
        return folded | _CONVERTED
    if kind == SUM:
        has_scaled = _HAS_SCALED if some & (_SCALED | _HAS_SCALED) else 0
        return folded | _ADDED | has_scaled | (_OFFSET if some & CONSTANT else 0)
    if kind == PRODUCT:
        return folded | _MULTIPLIED | (_SCALED if some & CONSTANT else 0)
    return folded | _DIVIDED
