"""What a driver can work out about a function's integers: which are equal, and which constant.

Floats inherit both, through the addresses that they are loaded from and through conversions.
"""

from __future__ import annotations

from spirula.analysis.usage import root_of
from spirula.grammar import glsl_std, op
from spirula.grammar.enums import BuiltIn, Decoration, StorageClass
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.values import Inst, decoration_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Whether a value may be a constant once loops are unrolled and calls inlined.
UNKNOWN: Final = 0
IF_ARGUMENTS_ARE: Final = 1
FOLDABLE: Final = 2

PRIVATE: Final = (StorageClass.Function, StorageClass.Private)
# These are zero along an axis of one invocation, which the host may choose.
_LOCAL_IDS: Final = (BuiltIn.LocalInvocationId, BuiltIn.LocalInvocationIndex)
_ABSORBING: Final = (op.IMul, op.BitwiseAnd, glsl_std.UMin, op.UDiv, op.UMod, op.ULessThan)
_CANCELLING: Final = (op.ISub, op.BitwiseXor, op.UDiv, op.SDiv, op.UMod)
_MAX_TERMS: Final = 8
_WORD: Final = 0xFFFFFFFF

# A sum of multiples of values; None stands for 1.
Linear = dict[Inst | None, int]


class Integers:
    """Value numbering and constant propagation, fed each instruction after its operands."""

    def __init__(self, parameters: list[Inst]) -> None:
        self._firsts: dict[Inst, Inst] = {}
        self._operations: dict[tuple[object, ...], Inst] = {}
        self._sums: dict[Inst, Linear] = {}
        self.grades = dict.fromkeys(parameters, IF_ARGUMENTS_ARE)

    def first(self, value: Inst) -> Inst:
        """The first instruction that may have the same value."""
        return self._firsts.get(value, value)

    def grade(self, value: Inst) -> int:
        return FOLDABLE if is_constant(value) else self.grades.get(value, UNKNOWN)

    def note(self, inst: Inst) -> None:
        if not inst.args:
            return
        key: list[object] = [inst.op, inst.type, inst.literals]
        if inst.type.op == op.TypeInt:
            linear = self._linear(inst)
            if linear is not None:
                self._sums[inst] = linear
        if inst.op == op.AccessChain:
            key.append(inst.args[0])
            key.extend([frozenset(self._sum(index).items()) for index in inst.args[1:]])
        else:
            key.extend([self.first(arg) for arg in inst.args])
        self._firsts[inst] = self._operations.setdefault(tuple(key), inst)
        if inst.type.scalar.op != op.TypeFloat and inst.op != op.FunctionCall:
            self.grades[inst] = self._grade_of(inst)

    def _grade_of(self, inst: Inst) -> int:
        args = inst.args
        if inst.op == op.Load:
            is_seen = root_of(args[0]).type.space in PRIVATE or _is_local_id(inst)
            return FOLDABLE if is_seen else UNKNOWN
        if inst.op == op.Select:
            return max(self.grade(args[1]), self.grade(args[2]))
        if inst.op in _ABSORBING and any(known_bits(arg) == 0 for arg in args):
            return FOLDABLE
        if inst.op in _CANCELLING and self._sum(args[0]) == self._sum(args[1]):
            return FOLDABLE
        if inst in self._sums and all(term is None for term in self._sums[inst]):
            return FOLDABLE
        return min([self.grade(arg) for arg in args])

    def _sum(self, value: Inst) -> Linear:
        bits = known_bits(value)
        if bits is not None:
            return {None: bits} if bits else {}
        return self._sums.get(value, {self.first(value): 1})

    def _linear(self, inst: Inst) -> Linear | None:
        opcode, args = inst.op, inst.args
        if _is_local_id(args[0] if opcode == op.CompositeExtract else inst):
            return {}
        if opcode == op.IAdd or opcode == op.ISub:
            total = dict(self._sum(args[0]))
            for term, factor in self._sum(args[1]).items():
                total[term] = total.get(term, 0) + (factor if opcode == op.IAdd else -factor)
            return _scaled(total, 1) if len(total) <= _MAX_TERMS else None
        if opcode == op.IMul or opcode == op.ShiftLeftLogical:
            first, second = known_bits(args[0]), known_bits(args[1])
            if second is not None:
                return _scaled(
                    self._sum(args[0]), second if opcode == op.IMul else 1 << second % 32
                )
            if first is not None and opcode == op.IMul:
                return _scaled(self._sum(args[1]), first)
        return None


def _scaled(linear: Linear, by: int) -> Linear:
    return {term: factor * by & _WORD for term, factor in linear.items() if factor * by & _WORD}


def _is_local_id(value: Inst) -> bool:
    if value.op != op.Load:
        return False
    return decoration_value(value.args[0].decorations, Decoration.BuiltIn) in _LOCAL_IDS
