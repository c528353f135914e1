"""Whole numbers that depend on overrides, in a form that a host evaluates in a few lines.

A formula is a number, `["override", id]`, or an operator followed by formulas. Its arithmetic
never wraps, so a constant with the top bit set counts as the negative number that it acts as.
"""

from __future__ import annotations

from spirula.analysis.spec_values import is_override, is_required, is_specializable, spec_id
from spirula.grammar import op
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.fold import fold
from spirula.ir.module import Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Shared operands are written out at each use, which could otherwise double the length at each step.
_MAX_TERMS: Final = 400
_OPERATORS: Final = {
    op.IAdd: "+", op.ISub: "-", op.IMul: "*", op.UDiv: "/", op.SDiv: "/",
    op.UMod: "%", op.SRem: "%", op.SMod: "%",
    op.ShiftLeftLogical: "<<", op.ShiftRightLogical: ">>", op.ShiftRightArithmetic: ">>",
    op.BitwiseAnd: "&", op.LogicalAnd: "&", op.BitwiseOr: "|", op.LogicalOr: "|",
    op.BitwiseXor: "^", op.LogicalNotEqual: "^", op.IEqual: "==", op.LogicalEqual: "==",
    op.ULessThan: "<", op.SLessThan: "<", op.Select: "?",
}  # fmt: skip
# The comparisons that are another one, negated or with its operands swapped or both.
_COMPARISONS: Final = {
    op.INotEqual: ("==", True, False),
    op.UGreaterThan: ("<", False, True), op.SGreaterThan: ("<", False, True),
    op.UGreaterThanEqual: ("<", True, False), op.SGreaterThanEqual: ("<", True, False),
    op.ULessThanEqual: ("<", True, True), op.SLessThanEqual: ("<", True, True),
}  # fmt: skip
# The operations on one operand that are an operator with a constant on its left.
_UNARY: Final = {op.SNegate: ("-", 0), op.Not: ("-", -1), op.LogicalNot: ("-", 1)}
_CONVERSIONS: Final = (op.SConvert, op.UConvert, op.Bitcast)


class Formula:
    """`json` is None where there is no formula. `default` is the value if no override is set.

    An override that must be set then counts as 1, since what stands in for it means nothing.
    """

    def __init__(self, json: object, default: int, terms: int = 1) -> None:
        self.json = json if terms <= _MAX_TERMS else None
        self.default = default
        self.terms = min(terms, _MAX_TERMS + 1)

    @property
    def is_fixed(self) -> bool:
        return isinstance(self.json, int)

    def plus(self, other: Formula) -> Formula:
        return self._combined("+", other, self.default + other.default, 0)

    def times(self, other: Formula) -> Formula:
        return self._combined("*", other, self.default * other.default, 1)

    def rounded_up(self, unit: int) -> Formula:
        default = -(-self.default // unit) * unit
        return fixed(default) if self.is_fixed else _apply("roundUp", [self, fixed(unit)], default)

    def _combined(self, operator: str, other: Formula, default: int, neutral: int) -> Formula:
        if self.is_fixed and other.is_fixed:
            return fixed(default)
        if neutral in (self.json, other.json):
            return other if self.json == neutral else self
        return _apply(operator, [self, other], default)


def fixed(number: int) -> Formula:
    return Formula(number, number)


class Formulas:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._lanes: dict[Inst, list[Formula]] = {}
        self._defaults: dict[Inst, Inst] = {}

    def of(self, value: Inst) -> Formula:
        """For an integer constant, an override, or an expression over those."""
        stack = [value]
        while stack:
            top = stack[-1]
            parts = top.args if is_specializable(top) else []
            waiting = [part for part in parts if part not in self._lanes]
            stack += waiting
            if not waiting and stack.pop() not in self._lanes:
                self._define(top)
        found, default = self._lanes[value][0], known_bits(self._defaults[value]) or 0
        return fixed(default) if found.is_fixed else Formula(found.json, default, found.terms)

    def _define(self, value: Inst) -> None:
        constants = self.module.constants
        default, operands = value, []
        if is_required(value):
            default = constants.number(value.type, 1)
        elif is_specializable(value):
            operands = [self._lanes[arg] for arg in value.args]
            folded = fold(self.module, value, [self._defaults[arg] for arg in value.args])
            default = folded or constants.zero(value.type)
        self._defaults[value] = default
        is_fixed = spec_id(value) < 0 and all(lane.is_fixed for each in operands for lane in each)
        self._lanes[value] = _constant(default) if is_fixed else _lanes(value, operands)


def _apply(operator: str, operands: list[Formula], default: int = 0) -> Formula:
    parts = [operand.json for operand in operands]
    terms = 1 + sum([operand.terms for operand in operands])
    return Formula(None if None in parts else [operator, *parts], default, terms)


def _is_whole(value: Inst) -> bool:
    return value.type.scalar.op == op.TypeInt or value.type.scalar.op == op.TypeBool


def _constant(value: Inst) -> list[Formula]:
    type = value.type
    if not _is_whole(value):
        return [Formula(None, 0)] * type.lanes
    lanes = value.args or [value] * type.lanes
    bits = [known_bits(lane) or 0 for lane in lanes]
    return [fixed(sign_extended(each, max(type.scalar.width, 2))) for each in bits]


def _lanes(value: Inst, operands: list[list[Formula]]) -> list[Formula]:
    """One formula for each lane. There are none for floats, nor for parts of structs and arrays."""
    if is_override(value) and value.type.op != op.TypeFloat:
        return [Formula(["override", spec_id(value)], 0)]
    if not all(_is_whole(each) for each in [value, *value.args]):
        return [Formula(None, 0)] * value.type.lanes
    joined = [lane for operand in operands for lane in operand]
    if value.op == op.SpecConstantComposite:
        return joined
    opcode, path = value.literals[0], value.literals[1:]
    if opcode == op.CompositeExtract or opcode == op.VectorShuffle:
        return [joined[at if at < len(joined) else 0] for at in path]
    if opcode == op.CompositeInsert:
        return [joined[0] if at == path[0] else lane for at, lane in enumerate(operands[1])]
    return [
        _operation(opcode, [operand[at % len(operand)] for operand in operands])
        for at in range(value.type.lanes)
    ]


def _operation(opcode: int, operands: list[Formula]) -> Formula:
    if opcode in _OPERATORS:
        return _apply(_OPERATORS[opcode], operands)
    if opcode in _UNARY:
        return _apply(_UNARY[opcode][0], [fixed(_UNARY[opcode][1]), *operands])
    if opcode in _COMPARISONS:
        operator, is_negated, is_swapped = _COMPARISONS[opcode]
        truth = _apply(operator, operands[::-1] if is_swapped else operands)
        return _apply("-", [fixed(1), truth]) if is_negated else truth
    return operands[0] if opcode in _CONVERSIONS else Formula(None, 0)
