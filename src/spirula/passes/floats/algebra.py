"""A function's floats as a driver's optimizer sees them: a graph with a node for each scalar.

Moves between vectors and bit casts make no node, and leaves that value numbering would merge are
one. A node knows the operand by which each of its inputs arrives, which is where a guard can go.
"""

from __future__ import annotations

from spirula.analysis.order import DepthFirst
from spirula.analysis.scopes import Scopes
from spirula.analysis.usage import root_of
from spirula.grammar import glsl_std, op
from spirula.ir import opcodes
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.floats.fast_math import RELAXED, permits
from spirula.passes.floats.integers import (
    FOLDABLE,
    IF_ARGUMENTS_ARE,
    UNKNOWN,
    Integers,
    is_private,
)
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
    NO_EDGES,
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

_KINDS: Final = {
    op.FAdd: SUM, op.FSub: SUM, op.FMul: PRODUCT, op.FDiv: QUOTIENT, op.FNegate: NEGATION,
    glsl_std.Sqrt: QUOTIENT, glsl_std.InverseSqrt: QUOTIENT,
    **dict.fromkeys([
        glsl_std.FAbs, glsl_std.Floor, glsl_std.Ceil, glsl_std.Trunc, glsl_std.RoundEven,
        glsl_std.FMin, glsl_std.FMax, glsl_std.NMin, glsl_std.NMax,
    ], FOLLOWER),
    **dict.fromkeys(
        [op.FConvert, op.ConvertSToF, op.ConvertUToF, op.ConvertFToS, op.ConvertFToU], CONVERSION
    ),
    **dict.fromkeys(range(op.FOrdEqual, op.FUnordGreaterThanEqual + 1), COMPARISON),
}  # fmt: skip
# The positions of the operands of those.
_ONE: Final = [0]
_TWO: Final = [0, 1]
_EXPONENTS: Final = {16: 0x7C00, 32: 0x7F800000, 64: 0x7FF << 52}


class Algebra:
    """`nodes` has each after its inputs. `results` are the ones that the function returns."""

    def __init__(self, function: Function, is_entry: bool, callees: dict[Inst, Algebra]) -> None:
        self.function = function
        self.scopes = Scopes(function.blocks)
        self.nodes: list[Node] = []
        self.loop_nodes: list[Node] = []
        self.parameters: dict[Node, int] = {}
        self.results: list[Node] = []
        # The headers of the loops whose trip count a driver may know, and so unroll them.
        self.counted: set[Block] = set()
        self.headers: dict[Inst, Block] = {}
        self._block_start: i64 = 0
        self._is_in_loop = False
        self._callees = callees
        self._integers = Integers([] if is_entry else function.parameters)
        # What callers are to know: whether integer arguments become floats here, and the grade of
        # an integer result.
        self.converts_arguments = False
        self.result_grade: i64 = UNKNOWN
        # The last store to each place, and a node for each place that is loaded from.
        self._stored: dict[Inst, list[Node]] = {}
        self._loaded: dict[Inst, Node] = {}
        # The stores since the last barrier to shared places that nothing has loaded from.
        self._unread_shared: dict[Inst, list[Node]] = {}
        for position, parameter in enumerate(function.parameters):
            for node in self._of(parameter) if is_float(parameter.type) else []:
                node.is_shared = True
                self.parameters[node] = position
        self._build(function)

    def _build(self, function: Function) -> None:
        is_seen = [False] * len(function.blocks)
        loops: list[tuple[Phi, list[int]]] = []
        innermost = self.scopes.loops().innermost
        for index in _in_order(self.scopes):
            block = function.blocks[index]
            self._is_in_loop = innermost[index] >= 0
            self._block_start = len(self.nodes)
            for phi in block.phis:
                later = self._phi(phi, block, is_seen)
                if later and is_float(phi.type):
                    loops.append((phi, later))
            for inst in block.body:
                self._instruction(inst)
            if block.terminator.args and is_float(block.terminator.args[0].type):
                self.results += self._lanewise(CHOICE, block.terminator, [0])
            elif block.terminator.op == op.ReturnValue:
                grade = self._integers.grade(block.terminator.args[0])
                self.result_grade = max(self.result_grade, grade)
            is_seen[index] = True
        for phi, later in loops:
            for lane, node in enumerate(self._of(phi)):
                node.carried = [self._edge(phi, at, lane) for at in later]
                self.loop_nodes.append(node)

    def release(self) -> None:
        """Cut its cycles, since the collector is paused while a module is translated."""
        for node in self.loop_nodes:
            node.carried = NO_EDGES

    def _phi(self, phi: Phi, block: Block, is_seen: list[bool]) -> list[int]:
        """Returns the positions of the operands that come by back edges."""
        earlier: list[int] = []
        later: list[int] = []
        known = self._integers.of(phi)
        for at, source in enumerate(phi.sources):
            if is_seen[source.index]:
                earlier.append(at)
                known.grade = max(known.grade, self._integers.grade(phi.args[at]))
            else:
                later.append(at)
        if later:
            self.headers[phi] = block
        if is_float(phi.type) or self._holds_floats(phi, earlier):
            known.lanes = self._lanewise(LOOP if later else CHOICE, phi, earlier)
        return later

    def _instruction(self, inst: Inst) -> None:
        opcode, args = inst.op, inst.args
        self._integers.note(inst)
        lanes: list[Node] | None = None
        has_floats = is_float(inst.type) or (len(args) > 0 and is_float(args[0].type))
        kind = _KINDS.get(opcode) if has_floats else None
        if kind is not None:
            lanes = self._lanewise(kind, inst, _ONE if len(args) == 1 else _TWO)
        elif opcode == glsl_std.Fma or opcode == op.Dot:
            lanes = self._sums_of_products(inst)
        elif opcode == op.FunctionCall:
            lanes = self._call(inst)
        elif opcode == op.Store:
            self._store(inst)
        elif opcode == op.ControlBarrier:
            self._unread_shared = {}
        elif opcode == op.Load:
            lanes = self._load(inst)
        elif opcode == op.Select and (is_float(inst.type) or self._holds_floats(inst, [1, 2])):
            lanes = self._lanewise(CHOICE, inst, [1, 2])
        elif opcode == op.Bitcast or op.VectorExtractDynamic <= opcode <= op.CopyObject:
            lanes = self._move(inst)
        elif opcodes.is_integer_compare(opcode):
            self._note_count(args[0], args[1])
            self._note_count(args[1], args[0])
        if lanes is not None:
            self._integers.of(inst).lanes = lanes
        elif is_float(inst.type):
            self._of(inst)

    def _note_count(self, counter: Inst, limit: Inst) -> None:
        if counter.op == op.IAdd or counter.op == op.ISub:
            counter = counter.args[0]
        if (
            counter in self.headers
            and self._integers.grade(counter)
            and self._integers.grade(limit)
        ):
            last = counter.args[-1].args + counter.args[0].args
            if counter in last and any(is_constant(step) for step in last):
                self.counted.add(self.headers[counter])

    def _holds_floats(self, inst: Inst, positions: list[int]) -> bool:
        """Whether integers that it chooses from are the bits of floats."""
        return inst.type.scalar.width > 1 and any(self._has_nodes(inst.args[n]) for n in positions)

    def _has_nodes(self, value: Inst) -> bool:
        return self._integers.of(value).lanes is not None

    def _add(self, kind: i64, inst: Inst, inputs: list[Edge]) -> Node:
        node = Node(kind, inst, len(self.nodes), inputs)
        node.block_start = self._block_start
        node.is_relaxed = SUM <= kind <= COMPARISON and permits(inst, RELAXED)
        self.nodes.append(node)
        return node

    def _read(self, node: Node, position: i64) -> Edge:
        node.is_shared = node.is_shared or node.is_read or node.order < self._block_start
        node.is_read = True
        return Edge(node, position)

    def _edge(self, inst: Inst, position: i64, lane: i64) -> Edge:
        return self._read(self._of(inst.args[position])[lane], position)

    def _lanewise(self, kind: i64, inst: Inst, positions: list[int]) -> list[Node]:
        return [
            self._add(kind, inst, [self._edge(inst, at, lane) for at in positions])
            for lane in range(inst.args[positions[0]].type.lanes)
        ]

    def _of(self, value: Inst) -> list[Node]:
        """The node of each lane. A value that has none yet is a leaf."""
        lanes = self._integers.of(value).lanes
        if lanes is None:
            if value.op == op.Undef:  # It need not be the same at each use.
                return [self._add(LEAF, value, NO_EDGES) for _ in range(value.type.lanes)]
            first = self._integers.first(value)
            known = self._integers.of(first)
            lanes = known.lanes
            if lanes is None:
                lanes = [self._leaf(first, lane) for lane in range(first.type.lanes)]
                known.lanes = lanes
        return lanes

    def _leaf(self, value: Inst, lane: int) -> Node:
        if value.op == op.ConstantComposite and value.type.op == op.TypeVector:
            return self._of(value.args[lane])[0]
        node = self._add(LEAF, value, NO_EDGES)
        if is_constant(value):
            node.facts = _constant_facts(value)
        elif not is_float(value.type):
            grade = self._integers.grade(value)
            node.facts = ANY_CONSTANT if grade == FOLDABLE else 0
            self.converts_arguments = self.converts_arguments or grade == IF_ARGUMENTS_ARE
        return node

    def _sums_of_products(self, inst: Inst) -> list[Node]:
        products = [Edge(node, -1) for node in self._lanewise(PRODUCT, inst, _TWO)]
        if inst.op == op.Dot:
            return [self._add(SUM, inst, products)]
        return [
            self._add(SUM, inst, [product, self._edge(inst, 2, lane)])
            for lane, product in enumerate(products)
        ]

    def _call(self, inst: Inst) -> list[Node] | None:
        callee, integers = self._callees[inst.args[0]], self._integers
        grade = callee.result_grade
        if grade == IF_ARGUMENTS_ARE:
            grade = max([integers.grade(arg) for arg in inst.args])
        integers.of(inst).grade = grade
        inputs = [
            self._edge(inst, at, lane)
            for at, arg in enumerate(inst.args)
            if is_float(arg.type) or (callee.converts_arguments and arg.type.scalar.width > 1)
            for lane in range(arg.type.lanes)
        ]
        if not inputs and not is_float(inst.type):
            return None
        call = self._add(CALL, inst, inputs)
        if not is_float(inst.type):
            return None
        call.is_shared = inst.type.lanes > 1
        return [call] * inst.type.lanes

    def _place(self, pointer: Inst) -> Inst:
        """Any two elements of a private array may be one, once a driver has unrolled its loop."""
        root = root_of(pointer)
        return root if is_private(root) else self._integers.first(pointer)

    def _store(self, inst: Inst) -> None:
        value = inst.args[1]
        if is_float(value.type) or (value.type.scalar.width and self._has_nodes(value)):
            place = self._place(inst.args[0])
            stores = self._lanewise(STORE, inst, [1])
            if place.op == op.Variable:
                for store, earlier in zip(stores, self._stored.get(place, []), strict=False):
                    store.inputs.append(Edge(earlier, -1))
                for store in stores if place in self._loaded else []:
                    store.carried = [Edge(self._loaded[place], -1)]
            elif not (self._is_in_loop and place in self._loaded):
                self._unread_shared.setdefault(place, []).extend(stores)
                for store in stores:
                    store.is_relaxed = True
            self._stored[place] = stores

    def _load(self, inst: Inst) -> list[Node] | None:
        place = self._place(inst.args[0])
        stored = self._stored.get(place)
        if not (is_float(inst.type) or stored is not None) or not inst.type.scalar.width:
            return None
        is_variable = place.op == op.Variable
        whole = self._loaded.get(place)
        if whole is None:
            whole = self._loaded[place] = self._add(LEAF, place, NO_EDGES)
            whole.is_shared = is_variable
            whole.facts = _constant_facts(place.args[0]) if is_variable and place.args else 0
        if stored is None and not is_variable:
            return None
        for store in self._unread_shared.pop(place, []):
            store.is_relaxed = False
        lanes = []
        for lane, node in enumerate(self._of(self._integers.first(inst))):
            sources = [whole, node, *(stored or [])[lane : lane + 1]]
            lanes.append(self._add(LOAD, inst, [self._read(source, -1) for source in sources]))
        return lanes

    def _move(self, inst: Inst) -> list[Node] | None:
        opcode, args = inst.op, inst.args
        if not inst.type.scalar.width:
            for at, arg in enumerate(args):
                if is_float(arg.type):
                    self._lanewise(STORE, inst, [at])
            return None
        has_floats = any(is_float(arg.type) or self._has_nodes(arg) for arg in args)
        if not has_floats and not is_float(inst.type):
            return None
        if not args[0].type.scalar.width:
            lanes = [self._add(LEAF, inst, []) for _ in range(inst.type.lanes)]
            for node in lanes:
                node.facts = ANY_CONSTANT | UNTRACKED
            return lanes
        first = self._of(args[0])
        if opcode == op.CompositeExtract:
            return [first[inst.literals[0]]]
        if opcode == op.CompositeInsert:
            lanes = list(self._of(args[1]))
            lanes[inst.literals[0]] = first[0]
            return lanes
        if opcode == op.CompositeConstruct:
            return [node for arg in args for node in self._of(arg)]
        if opcode == op.VectorShuffle:
            both = first + self._of(args[1])
            return [
                both[at] if at < len(both) else self._add(LEAF, inst, []) for at in inst.literals
            ]
        if opcode == op.VectorExtractDynamic:
            return [self._add(CHOICE, inst, [self._read(node, 0) for node in first])]
        if opcode == op.VectorInsertDynamic:
            return [
                self._add(CHOICE, inst, [self._read(node, 0), self._edge(inst, 1, 0)])
                for node in first
            ]
        if len(first) == inst.type.lanes:
            return first
        # A double and its two words, or a float and its halves.
        whole = self._add(CHOICE, inst, [self._read(node, 0) for node in first])
        whole.is_shared = True
        return [whole] * inst.type.lanes


def _in_order(scopes: Scopes) -> list[int]:
    """A reverse postorder that has the body of each loop before what follows the loop."""
    loops = scopes.loops()
    successors = []
    for index, targets in enumerate(scopes.flow.successors):
        if len(targets) > 1:
            loop = loops.innermost[index]
            inside = [each for each in targets if loop >= 0 and loops.contains(loop, each)]
            outside = [each for each in targets if loop < 0 or not loops.contains(loop, each)]
            outside.sort()
            targets = outside + inside
        successors.append(targets)
    return DepthFirst(successors, 0).postorder[::-1]


def is_float(type: Type) -> bool:
    return type.scalar.op == op.TypeFloat


def _constant_facts(constant: Inst) -> i64:
    """Of any of its scalars. An integer may become a float by its bits or by its value."""
    facts: i64 = 0
    pending = [constant]
    while pending:
        part = pending.pop()
        bits, width = known_bits(part), part.type.scalar.width
        if bits is None and part.op == op.ConstantComposite:
            pending.extend(part.args)
        elif bits is None or width not in _EXPONENTS:
            facts |= ANY_CONSTANT
        elif bits & ~(1 << width - 1) == 0:
            facts |= ZERO
        elif bits & _EXPONENTS[width] == _EXPONENTS[width]:
            facts |= NOT_FINITE
        else:
            facts |= CONSTANT
    return facts
