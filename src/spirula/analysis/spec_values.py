"""The values of specialization constants, and of expressions over them, at their defaults."""

from __future__ import annotations

from spirula.grammar.enums import Decoration
from spirula.ir import opcodes
from spirula.ir.fold import fold
from spirula.ir.module import Module
from spirula.ir.values import SET_BY_HOST, Inst, decoration_value


def is_specializable(value: Inst) -> bool:
    return opcodes.is_spec_constant(value.op)


def is_override(value: Inst) -> bool:
    """Whether it is a scalar that a host can set, and not an expression."""
    return opcodes.is_spec_scalar(value.op)


def is_required(constant: Inst) -> bool:
    """Whether it is an override that the host must set. Its default is only a placeholder."""
    return is_override(constant) and constant.flags & SET_BY_HOST != 0


def spec_id(constant: Inst | None) -> int:
    """-1 if it has none, which is also so once it has been fixed at a value."""
    return -1 if constant is None else decoration_value(constant.decorations, Decoration.SpecId)


def dependencies(value: Inst) -> list[Inst]:
    """The specializable values that `value` is made of, itself included, each after its parts.

    Those with a `forward` have been fixed, and are left out.
    """
    found: list[Inst] = []
    entered: set[Inst] = set()
    stack = [(value, False)]
    while stack:
        top, is_done = stack.pop()
        if is_done:
            found.append(top)
        elif is_specializable(top) and top.forward is None and top not in entered:
            entered.add(top)
            stack.append((top, True))
            stack.extend([(arg, False) for arg in reversed(top.args)])
    return found


def default_value(module: Module, value: Inst) -> Inst | None:
    """The constant that `value` is if nothing is specialized; None if it cannot be computed."""
    known: dict[Inst, Inst] = {}
    for part in dependencies(value):
        folded = fold(module, part, [known.get(arg, arg.resolved()) for arg in part.args])
        if folded is None:
            return None
        known[part] = folded
    return known.get(value, value)
