"""The reflection's `overrides`."""

from __future__ import annotations

from spirula.analysis.spec_values import is_required, spec_id
from spirula.grammar import op
from spirula.ir.constants import float_bits, float_value, sign_extended
from spirula.ir.values import Inst
from spirula.reflection.types import spelled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.reflection import schema


def describe_override(constant: Inst) -> schema.Override:
    type = constant.type
    default: bool | int | float | None = constant.op == op.SpecConstantTrue
    if type.op == op.TypeFloat:
        default = _shortest(constant.literals[0], type.width)
    elif type.op == op.TypeInt:
        bits = constant.literals[0]
        default = sign_extended(bits, type.width) if type.signed else bits
    description: schema.Override = {
        "id": spec_id(constant),
        "name": "",
        "type": spelled(type),
        "default": default,
        "source": {"name": constant.name},
    }
    if is_required(constant):
        description["required"] = True
    return description


def _shortest(bits: int, width: int) -> float | None:
    """The number with the fewest digits that rounds to these bits: 0.1, not 0.10000000149."""
    exact = float_value(bits, width)
    if exact * 0 != 0:
        return None  # JSON has no infinity and no NaN.
    for digits in range(1, 10):
        short = float(format(exact, f".{digits}g"))
        if float_bits(short, width) == bits:
            return short
    return exact
