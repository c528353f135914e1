"""Types as the reflection spells them."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.printer import type_name
from spirula.ir.values import Type


def spelled(type: Type) -> str:
    if type.op == op.TypeVector:
        return f"vec{type.count}<{spelled(type.element)}>"
    if type.op == op.TypeArray:
        return f"array<{spelled(type.element)}, {type.count}>"
    return "bool" if type.op == op.TypeBool else type_name(type)
