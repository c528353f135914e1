"""Which indices no two invocations have in common.

An index is an invocation's *own* if it is its id, or a ticket from a counter that only goes up,
times and plus what is the same for all. A dispatch is taken to extend only along the axes that the
module asks about or fixes a size for, `y * width + x` to stay in its row, and no index to wrap.
"""

from __future__ import annotations

from math import gcd

from spirula.analysis.calls import callees_first
from spirula.analysis.usage import indices_of, root_of
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionMode, StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.constants import is_constant, known_bits, sign_extended
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Inst, decoration_value, find_annotation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    # `(term, scale, offset)` is `term * scale + offset`. A constant has the term and the scale 0.
    Index = tuple[int, int, int]

UNKNOWN: Final = (-1, 0, 0)

# What a term tells apart: a bit for each axis within a workgroup, and one for each in the dispatch.
_X_IN_GROUP: Final = 0o01
_IN_GROUP: Final = 0o07
_X: Final = 0o11
_ALL: Final = 0o77
_IDS: Final = {BuiltIn.GlobalInvocationId: _X, BuiltIn.LocalInvocationId: _X_IN_GROUP}
_BY_AXIS: Final = (BuiltIn.GlobalInvocationId, BuiltIn.LocalInvocationId, BuiltIn.WorkgroupId)
_READ_ONLY: Final = (StorageClass.Uniform, StorageClass.PushConstant)
_PRIVATE: Final = (StorageClass.Function, StorageClass.Private)
_ROUNDS: Final = 4


class Indices:
    def __init__(self, module: Module, tickets: dict[Inst, tuple[Inst, int]]) -> None:
        """`tickets` has the first draw from the counter, and its least step, for each draw."""
        self._tickets = tickets
        # These lie a step apart, but need not be multiples of it.
        self._has_wide_tickets = any(step > 1 for _, step in tickets.values())
        self._terms: dict[str, int] = {"": 0}
        # For each term. One that tells nothing apart is the same for all invocations.
        self._axes = [0]
        # The terms that are not negative.
        self._natural: set[int] = set()
        self._byte_offsets: set[int] = set()
        self._numbers: dict[Inst, int] = {}
        # The built-in that each vector is, and the axes that the dispatch may extend along.
        self._vectors: dict[Index, int] = {}
        self._asked = _X
        self._values: dict[Inst, Index] = {}
        # A variable or a parameter is taken to keep its first index, until it is seen not to.
        self._varying: set[Inst] = set()
        entry = module.entry_points[0]
        self._strides = self._find_strides(entry)
        insts = [inst for each in reversed(callees_first(module)) for inst in _in_order(each)]
        for _ in range(_ROUNDS):
            count, self._values = len(self._varying), {}
            for parameter in entry.function.parameters:
                built_in = decoration_value(parameter.decorations, Decoration.BuiltIn)
                self._values[parameter] = self._built_in(built_in) if built_in >= 0 else UNKNOWN
            for inst in module.globals + insts:
                self._visit(inst)
            if len(self._varying) == count:
                return
        self._values = {}

    def of(self, value: Inst, is_partial: bool = False) -> Index:
        """For an access to part of a word, `offset >> 2` is as much its own as the offset."""
        if not is_constant(value):
            index = self._values.get(value, UNKNOWN)
            return UNKNOWN if index[0] in self._byte_offsets and not is_partial else index
        bits = known_bits(value)
        if bits is not None:
            return (0, 0, sign_extended(bits, value.type.scalar.width or 32))
        return UNKNOWN if value.op == op.Undef else self._term(self._name(value), 0)

    def slot(self, table: Inst) -> Index:
        """The index of an entry of the table that only this invocation has won."""
        axes = _IN_GROUP if table.type.space == StorageClass.Workgroup else _ALL
        return self._term(f"slot {self._name(table)}", axes)

    def are_apart(self, first: Index, second: Index, is_in_group: bool) -> bool:
        """Whether they differ whenever two invocations, perhaps of one workgroup, compute them."""
        (low, scale, start), (high, other_scale, end) = sorted([first, second])
        if low < 0:
            return False
        if low == 0 and high != 0:
            return high in self._natural and other_scale > 0 and start < end
        if low != high or scale != other_scale:
            return False
        if self._axes[low] == 0:
            return start != end
        needed = self._asked & _IN_GROUP if is_in_group else self._asked
        return self._axes[low] & needed == needed and end - start < abs(scale)

    def _find_strides(self, entry: EntryPoint) -> dict[Index, Index]:
        """A loop that steps an id by the number of ids stays among the invocation's own indices."""
        given = find_annotation(entry.modes, ExecutionMode.LocalSizeId)
        fixed = find_annotation(entry.modes, ExecutionMode.LocalSize)
        if given is not None:
            sizes = [self.of(size) for size in given.args]
        elif fixed is not None:
            sizes = [(0, 0, size) for size in fixed.literals]
        else:
            return {}
        for axis, size in enumerate(sizes):
            if size[0] == 0 and size[2] > 1:
                self._asked |= _X << axis
        width = sizes[0]
        return {
            self._id(BuiltIn.LocalInvocationId, 0): width,
            self._id(BuiltIn.GlobalInvocationId, 0): self._product(self._groups(0), width),
        }

    def _id(self, built_in: int, axis: int) -> Index:
        return self._term(f"id {built_in} {axis}", _IDS[built_in] << axis, True)

    def _groups(self, axis: int) -> Index:
        return self._term(f"groups {axis}", 0)

    def _name(self, value: Inst) -> str:
        return f"%{self._numbers.setdefault(value, len(self._numbers))}"

    def _term(self, name: str, axes: int, is_natural: bool = False) -> Index:
        term = self._terms.setdefault(name, len(self._terms))
        if term == len(self._axes):
            self._axes.append(axes)
        if is_natural:
            self._natural.add(term)
        return (term, 1, 0)

    def _visit(self, inst: Inst) -> None:
        opcode, args = inst.op, inst.args
        callee = args[0] if opcode == op.FunctionCall else None
        if opcode == op.Store and args[0].op == op.Variable:
            self._assign(args[0], self.of(args[1]))
            return
        if opcode == op.Variable:
            for initializer in args:
                self._assign(inst, self.of(initializer))
            return
        if opcode != op.Load and not opcodes.is_typed_chain(opcode):
            self._varying.update([root_of(arg) for arg in args if arg.type.space in _PRIVATE])
        if isinstance(callee, Function):
            for parameter, argument in zip(callee.parameters, args[1:], strict=True):
                self._assign(parameter, self.of(argument, True))
            return
        for arg in args if opcode != op.CompositeExtract else []:
            self._lose_sight(self._values.get(arg, UNKNOWN) if not arg.type.is_pointer else UNKNOWN)
        self._values[inst] = self._evaluate(inst)

    def _assign(self, holder: Inst, index: Index) -> None:
        is_followed = holder.type.space in _PRIVATE or not holder.type.is_pointer
        kept = index if is_followed and holder not in self._varying else UNKNOWN
        first = self._values.setdefault(holder, kept)
        if first != index:
            self._lose_sight(index)
            if first != UNKNOWN:
                self._varying.add(holder)

    def _lose_sight(self, index: Index) -> None:
        """Any axis of a vector of ids may be asked about where it is not followed."""
        if self._vectors.get(index) in _BY_AXIS:
            self._asked = _ALL

    def _built_in(self, built_in: int) -> Index:
        if built_in == BuiltIn.LocalInvocationIndex:
            return self._term("index", _IN_GROUP, True)
        vector = self._term(f"vector {built_in}", 0)
        self._vectors[vector] = built_in
        return vector

    def _lane(self, vector: Index, axis: int | None) -> Index:
        built_in = self._vectors.get(vector, -1)
        if axis is None or axis > 2:
            self._lose_sight(vector)
            return UNKNOWN
        if built_in in _BY_AXIS:
            self._asked |= _X << axis
        if built_in == BuiltIn.NumWorkgroups:
            return self._groups(axis)
        return self._id(built_in, axis) if built_in in _IDS else UNKNOWN

    def _evaluate(self, inst: Inst) -> Index:
        opcode, args = inst.op, inst.args
        if inst in self._tickets:
            first, step = self._tickets[inst]
            axes = _IN_GROUP if args[0].type.space == StorageClass.Workgroup else _ALL
            return (self._term(self._name(first), axes, True)[0], step, 0)
        if opcode == op.Load:
            return self._load(args[0])
        if opcode == op.CompositeExtract and self.of(args[0]) in self._vectors:
            return self._lane(self.of(args[0]), inst.literals[0])
        if opcode == op.CompositeExtract and is_constant(args[0]):
            is_listed = args[0].op == op.SpecConstantComposite and len(inst.literals) == 1
            return self.of(args[0].args[inst.literals[0]]) if is_listed else UNKNOWN
        if inst.type.op != op.TypeInt or not args or self.of(args[0]) == UNKNOWN:
            return UNKNOWN
        left, right = self.of(args[0]), self.of(args[-1])
        if opcode == op.CopyObject or (opcode == op.Bitcast and args[0].type.op == op.TypeInt):
            return left
        if right == UNKNOWN:
            return UNKNOWN
        if opcode == op.IAdd:
            return self._sum(left, right)
        if opcode == op.BitwiseOr and right[0] == 0:
            step = gcd(left[1], left[2])
            is_sum = 0 <= right[2] < step & -step and not self._has_wide_tickets
            return self._sum(left, right) if is_sum else UNKNOWN
        if opcode == op.ISub:
            return self._sum(left, (right[0], -right[1], -right[2]))
        if opcode == op.ShiftRightLogical and right == (0, 0, 2) and self._axes[left[0]]:
            if left[1] % 4 == 0 and not self._has_wide_tickets:
                return (left[0], left[1] // 4, left[2] >> 2)
            term = self._term(f"bytes {left[0]}", self._axes[left[0]])[0]
            self._byte_offsets.add(term)
            return (term, left[1], left[2])
        if opcode == op.ShiftLeftLogical and right[0] == 0:
            return self._product(left, (0, 0, 1 << (right[2] & 31)))
        return self._product(left, right) if opcode == op.IMul else UNKNOWN

    def _load(self, pointer: Inst) -> Index:
        variable, indices = root_of(pointer), indices_of(pointer)
        if variable.type.space in _PRIVATE:
            held = self._values.get(variable, UNKNOWN)
            return self._lane(held, known_bits(indices[0])) if indices else held
        path = [known_bits(index) for index in indices]
        is_fixed = variable.type.space in _READ_ONLY and None not in path
        return self._term(f"{self._name(variable)} {path}", 0) if is_fixed else UNKNOWN

    def _sum(self, left: Index, right: Index) -> Index:
        for own, stride in ((left, right), (right, left)):
            if self._strides.get(own) == stride:
                return own
        (low, low_scale, _), (high, high_scale, _) = sorted([left, right])
        offset = left[2] + right[2]
        if low == 0:
            return (high, high_scale, offset)
        axes, others = self._axes[low], self._axes[high]
        is_plain = [low in self._natural, high in self._natural]
        is_diagonal = all(is_plain) and abs(low_scale) == abs(high_scale)
        if axes & others or (axes and others and is_diagonal):
            return UNKNOWN
        scale = gcd(low_scale, high_scale)
        name = f"{low} * {low_scale // scale} + {high} * {high_scale // scale}"
        return (self._term(name, axes | others)[0], scale, offset)

    def _product(self, left: Index, right: Index) -> Index:
        left, right = min(left, right), max(left, right)
        if left[0] == 0:
            scale, offset = right[1] * left[2], right[2] * left[2]
            is_exact = abs(scale) < 1 << 16 and abs(offset) < 1 << 31
            return (right[0] if scale else 0, scale, offset) if is_exact else UNKNOWN
        axes, others = self._axes[left[0]], self._axes[right[0]]
        return UNKNOWN if axes and others else self._term(f"{left} * {right}", axes | others)


def _in_order(function: Function) -> list[Inst]:
    found: list[Inst] = []
    pending = (function.tree or [])[::-1]
    while pending:
        found.append(pending.pop())
        for child in reversed(tree.children(found[-1])):
            pending += reversed(child)
    return found
