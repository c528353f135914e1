"""The accesses to memory that is shared and written, and the flags that each depends on.

Dependence is followed without regard to order or to the caller, so it errs towards too much.
"""

from __future__ import annotations

from spirula.analysis.usage import indices_of, is_chain, root_of
from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, Decoration, ImageOperands, Scope, StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.atomic import is_volatile
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.images import ACCESS
from spirula.ir.module import Function, Module
from spirula.ir.tree import Loop
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

PLAIN: Final = 0
VOLATILE: Final = 1
ATOMIC: Final = 2
ANY_INDEX: Final = -1
# Further places of one variable count as all of it, which keeps the masks short.
_MOST_PLACES: Final = 32
_VISIBLE_TEXEL: Final = (
    ImageOperands.MakeTexelAvailable | ImageOperands.MakeTexelVisible | ImageOperands.VolatileTexel
)


class Place:
    """A part of a variable, as one kind of access reaches it. A *flag* is one that is not plain."""

    def __init__(self, variable: Inst, path: tuple[int, ...], kind: int, number: int) -> None:
        self.variable = variable
        self.path = path
        self.kind = kind
        self.bit = 1 << number
        self.sites: list[Site] = []

    @property
    def is_in_workgroup(self) -> bool:
        return self.variable.type.space == StorageClass.Workgroup

    def overlaps(self, other: Place) -> bool:
        pairs = zip(self.path, other.path, strict=False)
        return all(a == b or ANY_INDEX in (a, b) for a, b in pairs)


class Node:
    """A value, or the fact that control comes to some point. Its masks are sets of flags."""

    def __init__(self) -> None:
        # What it is computed from, and what has any bearing on it.
        self.derived = 0
        self.influenced = 0
        self.ignored = 0
        self.users: list[Node] = []
        self.followers: list[Node] = []


class Site:
    def __init__(self, inst: Inst, place: Place, address: Node, guard: Node, loop: Node) -> None:
        self.inst = inst
        self.place = place
        self.address = address
        # What decides whether it is reached, and what decides when the loops around it end.
        self.guard = guard
        self.loop = loop
        self.writes = inst.op not in (op.Load, op.AtomicLoad, op.ImageRead)
        # Whether it gives a value that is used.
        self.reads = False


class Sites:
    def __init__(self, module: Module) -> None:
        self.of: dict[Inst, Site] = {}
        self.places: dict[Inst, dict[tuple[tuple[int, ...], int], Place]] = {}
        # The flags whose values are tested for equality.
        self.equated = 0
        self._place_count = 0
        self._nodes: dict[Inst, Node] = {}
        self._all: list[Node] = []
        self._used: set[Inst] = set()
        self._equalities: list[Inst] = []
        self._entries = {each: (self._join([]), self._join([])) for each in module.functions}
        # The ends of the loops around the present point, from the callers' inwards.
        self._loops: list[Node] = []
        for function in module.functions:
            self._function = function
            self._behaviors = tree.behaviors(function.tree or [])
            guard, loop = self._entries[function]
            self._loops = [loop]
            self._sequence(function.tree or [], guard)
        self._solve()

    def _solve(self) -> None:
        exchanged = 0
        for inst, site in self.of.items():
            site.reads = inst in self._used
            if site.reads and site.place.kind != PLAIN:
                self._node(inst).derived = site.place.bit
            if inst.op == op.AtomicCompareExchange or inst.op == op.AtomicCompareExchangeWeak:
                exchanged |= site.place.bit
        pending = [node for node in self._all if node.derived]
        while pending:
            node = pending.pop()
            for user in node.users:
                if node.derived & ~user.derived:
                    user.derived |= node.derived
                    pending.append(user)
        for inst in self._equalities:
            # A loop that retries until nobody else has changed the word waits for nothing.
            node, left, right = self._node(inst), self._node(inst.args[0]), self._node(inst.args[1])
            node.ignored = left.derived & right.derived & exchanged
            self.equated |= node.derived
        for inst, site in self.of.items():
            self._node(inst).influenced = self._node(inst).derived & site.place.bit
        pending = [node for node in self._all if node.influenced]
        while pending:
            node = pending.pop()
            for user in node.users + node.followers:
                news = node.influenced & ~user.influenced & ~user.ignored
                if news:
                    user.influenced |= news
                    pending.append(user)

    def _node(self, value: Inst) -> Node:
        """A variable's is that of what it holds, and a function's that of its result."""
        if value not in self._nodes:
            self._nodes[value] = self._join([])
        return self._nodes[value]

    def _join(self, sources: list[Node]) -> Node:
        node = Node()
        self._all.append(node)
        for source in sources:
            source.followers.append(node)
        return node

    def _flow(self, source: Inst, target: Inst) -> None:
        if not is_constant(source):
            self._node(source).users.append(self._node(target))

    def _sequence(self, sequence: list[Inst], guard: Node) -> Node:
        """Returns the guard at its end."""
        for inst in sequence:
            self._used.update(inst.args)
            if isinstance(inst, Loop):
                ends = self._join([self._loops[-1]])
                self._loops.append(ends)
                inside = self._join([guard, ends])
                self._sequence(inst.body, inside)
                self._sequence(inst.continuing, inside)
                self._loops.pop()
                guard = guard if self._behaviors[inst] == tree.GOES_ON else inside
            elif inst.op == opcodes.IF or inst.op == opcodes.SWITCH:
                inside = self._join([guard, self._node(inst.args[0])])
                arms = [self._sequence(arm, inside) for arm in tree.children(inst)]
                guard = guard if self._behaviors[inst] == tree.GOES_ON else self._join(arms)
            elif inst.op == opcodes.BREAK_IF:
                self._node(inst.args[0]).followers.append(self._loops[-1])
            elif inst.op == opcodes.EXIT_LOOP:
                guard.followers.append(self._loops[-1])
            elif inst.op == op.Return or inst.op == op.ReturnValue:
                guard.followers += [self._node(self._function), *self._loops[1:2]]
                for value in inst.args:
                    self._flow(value, self._function)
            else:
                self._operation(inst, guard)
        return guard

    def _operation(self, inst: Inst, guard: Node) -> None:
        opcode, args = inst.op, inst.args
        if opcode == op.FunctionCall:
            self._call(inst, guard)
        elif is_chain(inst):
            for arg in args if is_chain(args[0]) else args[1:]:
                self._flow(arg, inst)
        elif opcode == op.Load or opcode == op.Store or opcodes.is_atomic(opcode):
            self._access(inst, guard)
        elif opcode == op.ImageRead or opcode == op.ImageWrite:
            self._texel(inst, guard)
        else:
            if opcode == op.IEqual or opcode == op.INotEqual:
                self._equalities.append(inst)
            for arg in args:
                self._flow(arg, inst)

    def _call(self, call: Inst, guard: Node) -> None:
        callee = call.args[0]
        if not isinstance(callee, Function) or callee not in self._entries:
            return
        guard.followers.append(self._entries[callee][0])
        self._loops[-1].followers.append(self._entries[callee][1])
        self._flow(callee, call)
        for parameter, arg in zip(callee.parameters, call.args[1:], strict=False):
            self._flow(root_of(arg), parameter)
            if arg.type.is_pointer:
                self._flow(parameter, root_of(arg))

    def _access(self, inst: Inst, guard: Node) -> None:
        pointer = inst.args[0]
        variable = root_of(pointer)
        space = variable.type.space
        address = self._node(pointer) if pointer is not variable else self._join([])
        address.followers.append(self._node(inst))
        if space != StorageClass.StorageBuffer:
            if inst.op == op.Store or inst.op == op.AtomicStore:
                self._flow(inst.args[-1], variable)
                guard.followers.append(self._node(variable))
            else:
                self._flow(variable, inst)
        is_shared = space == StorageClass.StorageBuffer or space == StorageClass.Workgroup
        if is_shared and variable.decoration(Decoration.NonWritable) is None:
            kind = VOLATILE if is_volatile(inst) else PLAIN
            if opcodes.is_atomic(inst.op) and known_bits(inst.args[1]) != Scope.Invocation:
                kind = ATOMIC
            known = [known_bits(index) for index in indices_of(pointer)]
            path = tuple([ANY_INDEX if each is None else each for each in known])
            self._add(inst, self._place(variable, path, kind), address, guard)

    def _texel(self, inst: Inst, guard: Node) -> None:
        image, address = inst.args[0], self._node(inst.args[1])
        address.followers.append(self._node(inst))
        variable = root_of(image.args[0]) if image.op == op.Load else image
        if variable.op != op.Variable:
            return
        if variable.type.element.literals[ACCESS:] == (AccessQualifier.ReadWrite,):
            is_visible = (
                variable.decoration(Decoration.Coherent) is not None
                or variable.decoration(Decoration.Volatile) is not None
                or (len(inst.literals) > 0 and inst.literals[0] & _VISIBLE_TEXEL != 0)
            )
            place = self._place(variable, (), VOLATILE if is_visible else PLAIN)
            self._add(inst, place, address, guard)

    def _place(self, variable: Inst, path: tuple[int, ...], kind: int) -> Place:
        places = self.places.setdefault(variable, {})
        if (path, kind) not in places and len(places) >= _MOST_PLACES:
            path = ()
        if (path, kind) not in places:
            places[path, kind] = Place(variable, path, kind, self._place_count)
            self._place_count += 1
        return places[path, kind]

    def _add(self, inst: Inst, place: Place, address: Node, guard: Node) -> None:
        site = self.of[inst] = Site(inst, place, address, guard, self._loops[-1])
        place.sites.append(site)
