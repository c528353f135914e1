"""What a driver can work out about a function's integers: which are equal, and which constant.

Floats inherit both, through the addresses that they are loaded from and through conversions.

Values are compared by hashes. A sum of multiples of values is worked out with a random number for
each value, so that equal sums have one result. What is equal by chance at most gets a guard.
"""

from __future__ import annotations

from spirula.analysis.usage import root_of
from spirula.grammar import glsl_std, op
from spirula.grammar.enums import BuiltIn, Decoration, StorageClass
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.values import Inst, decoration_value
from spirula.passes.floats.nodes import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Whether a value may be a constant once loops are unrolled and calls inlined.
UNKNOWN: Final = 0
IF_ARGUMENTS_ARE: Final = 1
FOLDABLE: Final = 2

# These are zero along an axis of one invocation, which the host may choose.
_LOCAL_IDS: Final = (BuiltIn.LocalInvocationId, BuiltIn.LocalInvocationIndex)
# A product may wrap before it is masked, which leaves the same bits.
_WORD: Final = 0xFFFFFFFF
_HASH_MASK: Final = (1 << 61) - 1
_HASH_FACTOR: Final = 0x0545F4914F6CDD1D


class Known:
    """What is known of one value. As an integer, it is `terms` + `offset`."""

    def __init__(self, inst: Inst, number: i64) -> None:
        self.inst = inst
        self.identity = _mixed(_HASH_FACTOR, number)
        self.terms: i64 = 0
        self.offset: i64 = 0
        self.grade: i64 = UNKNOWN
        # For `algebra`: a node for each lane, if it holds floats or becomes one.
        self.lanes: list[Node] | None = None

    def stand_alone(self) -> None:
        """Make it a term of its own."""
        self.terms = self.identity >> 16 & _WORD | 1

    def scale(self, other: Known, factor: i64) -> None:
        self.terms = other.terms * factor & _WORD
        self.offset = other.offset * factor & _WORD


class Integers:
    """Value numbering and constant propagation, fed each instruction after its operands."""

    def __init__(self, parameters: list[Inst]) -> None:
        # By `Inst.mark`.
        self._known: list[Known] = []
        self._firsts: dict[int, Inst] = {}
        for parameter in parameters:
            self.of(parameter).grade = IF_ARGUMENTS_ARE

    def of(self, value: Inst) -> Known:
        """A value that has not been noted is equal to no other."""
        if 0 <= value.mark < len(self._known):
            known = self._known[value.mark]
            if known.inst is value:
                return known
        known = self._enter(value)
        bits = known_bits(value)
        if bits is None:
            known.stand_alone()
        else:
            known.offset = bits & _WORD
        known.grade = FOLDABLE if is_constant(value) else UNKNOWN
        return known

    def first(self, value: Inst) -> Inst:
        """Of the values that may be equal to it, the first that this was asked of."""
        return self._firsts.setdefault(self.of(value).identity, value)

    def grade(self, value: Inst) -> i64:
        return self.of(value).grade

    def note(self, inst: Inst) -> None:
        type = inst.type
        if not inst.args or type.op == op.TypeVoid:
            return
        scalar = type.scalar
        shape: i64 = (type.count * 256 + scalar.width) * 2 + (1 if scalar.signed else 0)
        identity = _mixed(inst.op << 16 | scalar.op, shape << 36)
        least: i64 = FOLDABLE
        is_index = False
        for arg in inst.args:
            operand = self.of(arg)
            if is_index:
                identity = _mixed(_mixed(identity, operand.terms), operand.offset)
            else:
                identity = _mixed(identity, operand.identity)
            is_index = inst.op == op.AccessChain
            least = operand.grade if operand.grade < least else least
        for literal in inst.literals:
            identity = _mixed(identity, literal & _WORD)
        known = self._enter(inst)
        known.identity = identity
        if type.op != op.TypeInt or not self._add_up(inst, known):
            known.stand_alone()
        if scalar.op != op.TypeFloat and inst.op != op.FunctionCall:
            known.grade = FOLDABLE if known.terms == 0 else self._grade_of(inst, least)

    def _enter(self, value: Inst) -> Known:
        value.mark = len(self._known)
        known = Known(value, value.mark)
        self._known.append(known)
        return known

    def _grade_of(self, inst: Inst, least: i64) -> i64:
        """`least` is the lowest grade of its operands."""
        opcode, args = inst.op, inst.args
        if opcode == op.Load:
            return FOLDABLE if is_private(root_of(args[0])) or _is_local_id(inst) else UNKNOWN
        if opcode == op.Select:
            return max(self.grade(args[1]), self.grade(args[2]))
        absorbs = opcode in (op.IMul, op.BitwiseAnd, glsl_std.UMin, op.UDiv, op.UMod, op.ULessThan)
        if absorbs and (known_bits(args[0]) == 0 or known_bits(args[1]) == 0):
            return FOLDABLE
        if opcode in (op.ISub, op.BitwiseXor, op.UDiv, op.SDiv, op.UMod):
            left, right = self.of(args[0]), self.of(args[1])
            if left.terms == right.terms and left.offset == right.offset:
                return FOLDABLE
        return least

    def _add_up(self, inst: Inst, known: Known) -> bool:
        """Whether it is a sum of multiples of other values, which `known` then holds."""
        opcode, args = inst.op, inst.args
        if opcode == op.IAdd or opcode == op.ISub:
            left, right = self.of(args[0]), self.of(args[1])
            sign: i64 = 1 if opcode == op.IAdd else -1
            known.terms = left.terms + sign * right.terms & _WORD
            known.offset = left.offset + sign * right.offset & _WORD
            return True
        if opcode == op.IMul or opcode == op.ShiftLeftLogical:
            left, right = self.of(args[0]), self.of(args[1])
            if args[1].op == op.Constant:
                known.scale(left, right.offset if opcode == op.IMul else 1 << (right.offset & 31))
                return True
            if args[0].op == op.Constant and opcode == op.IMul:
                known.scale(right, left.offset)
                return True
        return _is_local_id(args[0] if opcode == op.CompositeExtract else inst)


def is_private(variable: Inst) -> bool:
    space = variable.type.space
    return space == StorageClass.Function or space == StorageClass.Private


def _mixed(hash: i64, value: i64) -> i64:
    product = (hash ^ value) * _HASH_FACTOR & _HASH_MASK
    return product ^ product >> 29


def _is_local_id(value: Inst) -> bool:
    if value.op != op.Load or value.args[0].decorations is None:
        return False
    return decoration_value(value.args[0].decorations, Decoration.BuiltIn) in _LOCAL_IDS
