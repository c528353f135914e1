"""Trying an expression: its value in one invocation, if it depends only on that one's ids."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.fold import fold
from spirula.ir.module import Module
from spirula.ir.values import Inst, decoration_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DEEPEST: Final = 6


def value_at(module: Module, value: Inst, ids: tuple[int, ...], x: int) -> int | None:
    """Its bits where each of the built-in inputs `ids` is `x`, or (x, 0, 0)."""
    found = _evaluate(module, value, ids, x, _DEEPEST)
    return None if found is None else known_bits(found)


def _evaluate(module: Module, value: Inst, ids: tuple[int, ...], x: int, depth: int) -> Inst | None:
    origin = value.args[0] if value.op == op.Load else value
    if decoration_value(origin.decorations, Decoration.BuiltIn) in ids:
        lanes = [module.constants.number(value.type.scalar, each) for each in (x, 0, 0)]
        return module.constants.composite(value.type, lanes) if value.type.members else lanes[0]
    if is_constant(value):
        return None if known_bits(value) is None else value
    if depth == 0 or not value.args or value.op in (op.Load, op.FunctionCall, op.Phi):
        return None
    known = [_evaluate(module, arg, ids, x, depth - 1) for arg in value.args[:3]]
    operands = [each for each in known if each is not None]
    operation = Inst(op.SpecConstantOp, value.type, operands, (value.op, *value.literals))
    return fold(module, operation, operands) if len(operands) == len(value.args) else None
