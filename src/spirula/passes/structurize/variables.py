"""Out of SSA: turns phis, and values that are used where the tree hides them, into variables.

Pointers and handles cannot be kept in variables, so they are rematerialized.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Phi
from spirula.ir.images import is_reference
from spirula.ir.module import Function, Module
from spirula.ir.tree import If, Loop, Switch
from spirula.ir.values import Inst, Type, is_variable
from spirula.passes.structurize.nodes import Edge, Graph, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The mark of an instruction of the body is this plus the number of its region. It is too large to
# be what another pass left on a constant. Region 0 holds what the sweep has not yet come to.
_LOCAL: Final = 0x5EC << 40
# After the sweep, the mark of one that is to get others before or after it.
_HAS_NEIGHBOURS: Final = _LOCAL - 1

_REPEATABLE: Final = (
    op.AccessChain, op.InBoundsAccessChain, op.PtrAccessChain, op.InBoundsPtrAccessChain,
    op.ImageTexelPointer, op.CopyObject, op.Bitcast, op.Select, op.SampledImage, op.Image,
)  # fmt: skip


class _Region:
    """A stretch of a sequence whose values all go out of sight at once."""

    def __init__(self, number: i64, sequence: list[Inst], loop: Loop | None) -> None:
        self.mark = _LOCAL + number
        self.sequence = sequence
        self.is_open = True
        # Whether anything is to be inserted in it.
        self.grows = False
        # The next instruction to look at.
        self.position: i64 = 0
        # The loop whose body it is.
        self.loop = loop
        # The region that goes out of sight with it: for `continuing`, the start of the body.
        self.partner: _Region | None = None


class Variables(Builder):
    def __init__(self, module: Module, function: Function) -> None:
        super().__init__(module)
        self.declared: list[Inst] = []
        self._regions = [_Region(0, [], None)]
        self._regions[0].is_open = False
        # For each hidden value: its variable, and what stands in for it at present.
        self._homes: dict[Inst, Inst] = {}
        self._stand_ins: dict[Inst, Inst] = {}
        # What is to be inserted before and after instructions.
        self._before: dict[Inst, list[Inst]] = {}
        self._after: dict[Inst, Inst] = {}
        for block in function.blocks:
            self._gather(block)

    def declare(self, type: Type, name: str) -> Inst:
        pointer = self.types.pointer(StorageClass.Function, type)
        variable = self.make(op.Variable, pointer, [], (StorageClass.Function,))
        variable.name = name
        self.declared.append(variable)
        return variable

    def _gather(self, block: Block) -> None:
        """Mark the block's values as not yet seen, and take its variables out."""
        count = len(self.declared)
        for phi in block.phis:
            phi.mark = _LOCAL
        for inst in block.body:
            if is_variable(inst):
                inst.mark = 0
                self.declared.append(inst)
            else:
                inst.mark = _LOCAL
        if len(self.declared) > count:
            block.body = [inst for inst in block.body if not is_variable(inst)]

    def replace_phis(self, graph: Graph) -> None:
        """Each is stored on the edges and loaded where its block starts, so phis may swap."""
        for node in graph.nodes:
            block = node.block
            if block is None or not block.phis:
                continue
            edges = _edges_by_source(node)
            sources: list[Block] = []
            ways: list[Edge | None] = []
            self.out = []
            for phi in block.phis:
                if phi.sources != sources:
                    sources = phi.sources
                    ways = [edges.get(source) for source in sources]
                phi.forward = _only_value(phi, ways) or self._carry(phi, ways)
            block.body = self.out + block.body

    def _carry(self, phi: Phi, ways: list[Edge | None]) -> Inst:
        """`ways` has the edge of each argument, unless it is never taken. Returns the load."""
        self.replacing(phi)
        variable = self.declare(phi.type, phi.name)
        load = self.emit(op.Load, phi.type, [variable])
        load.id = phi.id
        load.decorations = phi.decorations
        load.mark = _LOCAL
        for n in range(len(ways)):
            edge, value = ways[n], phi.args[n]
            if edge is not None and value.op != op.Undef:
                if edge.copies is None:
                    edge.copies = []
                edge.copies.append(self.make(op.Store, self.types.void, [variable, value]))
        return load

    def finish(self, root: list[Inst]) -> list[Inst]:
        """The finished tree, in which every value is in sight of its uses."""
        self._sweep(root)
        for inst in self._before:
            inst.mark = _HAS_NEIGHBOURS
        for inst in self._after:
            inst.mark = _HAS_NEIGHBOURS
        for region in self._regions:
            if region.grows:
                self._insert(region.sequence)
        root[:0] = self.declared
        return root

    def _open(self, sequence: list[Inst], loop: Loop | None) -> _Region:
        region = _Region(len(self._regions), sequence, loop)
        self._regions.append(region)
        return region

    def _sweep(self, root: list[Inst]) -> None:
        stack = [self._open(root, None)]
        # For each loop around the sweep, where its body's region is on the stack.
        bodies: list[int] = []
        while stack:
            region = stack[-1]
            inst = self._advance(region)
            if inst is None:
                stack.pop()
                if region.loop is not None:
                    bodies.pop()
                    stack.append(self._open_continuing(region, region.loop))
                else:
                    region.is_open = False
                    if region.partner is not None:
                        region.partner.is_open = False
            elif isinstance(inst, Loop):
                bodies.append(len(stack))
                stack.append(self._open(inst.body, inst))
            elif inst.op == opcodes.CONTINUE:
                stack[bodies[-1]] = self._split(stack[bodies[-1]])
            elif isinstance(inst, If):
                if inst.otherwise:
                    stack.append(self._open(inst.otherwise, None))
                if inst.then:
                    stack.append(self._open(inst.then, None))
            elif isinstance(inst, Switch):
                for case in reversed(inst.cases):
                    if case.body:
                        stack.append(self._open(case.body, None))

    def _advance(self, region: _Region) -> Inst | None:
        """Go on to the next construct or `continue`, or to the end."""
        sequence, regions = region.sequence, self._regions
        position, mark = region.position, region.mark
        while position < len(sequence):
            inst = sequence[position]
            position += 1
            args = inst.args
            for n in range(len(args)):
                arg = args[n]
                if arg.forward is not None:
                    arg = args[n] = arg.resolved()
                if arg.mark != mark and arg.mark >= _LOCAL:  # noqa: SIM102
                    if not regions[arg.mark - _LOCAL].is_open:
                        args[n] = self._in_sight(arg) or self._reveal(arg, inst, region)
            inst.mark = mark
            if opcodes.is_construct(inst.op) or inst.op == opcodes.CONTINUE:
                region.position = position
                return inst
        return None

    def _split(self, body: _Region) -> _Region:
        """What a `continue` can skip is a region of its own, which `continuing` does not see."""
        if body.partner is not None:
            return body
        rest = self._open(body.sequence, body.loop)
        rest.position = body.position
        rest.partner = body
        return rest

    def _open_continuing(self, body: _Region, loop: Loop) -> _Region:
        continuing = self._open(loop.continuing, None)
        continuing.partner = body.partner or body
        body.is_open = body.partner is None
        return continuing

    def _in_sight(self, value: Inst) -> Inst | None:
        """The value itself or its stand-in, if either can be used here."""
        if value.mark < _LOCAL or self._regions[value.mark - _LOCAL].is_open:
            return value
        stand_in = self._stand_ins.get(value)
        if stand_in is not None and self._regions[stand_in.mark - _LOCAL].is_open:
            return stand_in
        return None

    def _reveal(self, hidden: Inst, user: Inst, region: _Region) -> Inst:
        """A stand-in for a value that is out of sight, made just before `user` if need be."""
        region.grows = True
        self.out = self._before.setdefault(user, [])
        pending = [hidden]
        while pending:
            value = pending.pop()
            if self._in_sight(value) is not None:
                continue
            if value.mark == _LOCAL:
                raise self.module.invalid(user, "a value is used where it may not yet be defined")
            self.replacing(value)
            if is_repeatable(value):
                missing = [arg for arg in value.args if self._in_sight(arg) is None]
                if missing:
                    pending += [value, *missing]
                    continue
                args = [self._in_sight(arg) or arg for arg in value.args]
                stand_in = self.emit(value.op, value.type, args, value.literals)
                stand_in.decorations = value.decorations
            else:
                stand_in = self.load(self._home(value))
            stand_in.mark = region.mark
            self._stand_ins[value] = stand_in
        return self._stand_ins[hidden]

    def _home(self, value: Inst) -> Inst:
        home = self._homes.get(value)
        if home is None:
            home = self._homes[value] = self.declare(value.type, value.name)
            self._after[value] = self.make(op.Store, self.types.void, [home, value])
            self._regions[value.mark - _LOCAL].grows = True
        return home

    def _insert(self, sequence: list[Inst]) -> None:
        merged: list[Inst] = []
        for inst in sequence:
            if inst.mark != _HAS_NEIGHBOURS:
                merged.append(inst)
                continue
            inst.mark = 0  # A loop's body may be two regions, and so come here twice.
            before, after = self._before.get(inst), self._after.get(inst)
            if before is not None:
                merged.extend(before)
            merged.append(inst)
            if after is not None:
                merged.append(after)
        sequence[:] = merged


def is_repeatable(value: Inst) -> bool:
    """Whether it is a pointer or a handle that can be worked out again from its operands."""
    if not is_reference(value.type):
        return False
    if value.op == op.Load:
        return value.args[0].type.space == StorageClass.UniformConstant
    return value.op in _REPEATABLE


def _only_value(phi: Phi, ways: list[Edge | None]) -> Inst | None:
    """What it takes from every edge, itself apart, if that is one value."""
    only: Inst | None = None
    for n in range(len(ways)):
        value = phi.args[n].resolved()
        if ways[n] is not None and value is not phi:
            if only is not None and value is not only:
                return None
            only = value
    return only


def _edges_by_source(node: Node) -> dict[Block, Edge]:
    return {edge.source.block: edge for edge in node.incoming if edge.source.block is not None}
