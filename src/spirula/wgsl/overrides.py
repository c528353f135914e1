"""Specialization constants as overrides, and the expressions over them."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.values import Inst
from spirula.wgsl.body import Body
from spirula.wgsl.composites import insert_before_run_time
from spirula.wgsl.expressions import spell
from spirula.wgsl.terms import CONSTANT, OVERRIDE, RUNTIME, SIMPLE, Term
from spirula.wgsl.unit import Unit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Only scalars can be overrides. A vector expression is repeated at each use, up to this length.
_LONGEST_EXPRESSION: Final = 4000


def declare_override(unit: Unit, inst: Inst, name: str) -> None:
    bits = inst.literals[0] if inst.op == op.SpecConstant else int(inst.op == op.SpecConstantTrue)
    default = unit.number(inst.type, bits)
    if default.stage != CONSTANT and default.text != "refused":
        unit.refuse(inst, "an override that is infinite or NaN", "fix its value with --spec")
    given = inst.decoration(Decoration.SpecId)
    attribute = "" if given is None else f"@id({given.literals[0]}) "
    _declare(unit, inst, attribute, name, default)


def derive(unit: Unit, wanted: Inst) -> Term:
    """The term of an `op.SpecConstantOp`, after those that it is made of."""
    stack = [wanted]
    while stack:
        inst = stack[-1]
        missing = [
            arg
            for arg in inst.args
            if arg.op in (op.SpecConstantOp, op.SpecConstantComposite)
            and unit.usage.value(arg).term is None
        ]
        if missing:
            stack.extend(missing)
            continue
        stack.pop()
        if inst.op == op.SpecConstantComposite:
            unit.constant(inst)
        elif unit.usage.value(inst).term is None:
            _define(unit, inst)
    return unit.constant(wanted)


def _define(unit: Unit, inst: Inst) -> None:
    operation = Inst(inst.literals[0], inst.type, inst.args, inst.literals[1:])
    operation.place = inst.place
    body = Body(unit, False)
    if operation.op == op.CompositeInsert:
        new, whole = body.take(inst.args[0]), body.take(inst.args[1])
        term = insert_before_run_time(body, whole, operation.literals, new)
    else:
        term = spell(body, operation) or unit.refuse(inst, "this expression", "fix it with --spec")
    if len(term.text) > _LONGEST_EXPRESSION:
        term = unit.refuse(inst, "so long an expression over overrides", "fix them with --spec")
    if term.level == SIMPLE and term.stage != RUNTIME:
        unit.usage.value(inst).term = term
    elif inst.type.width and body.stage != RUNTIME:
        _declare(unit, inst, "", unit.names.in_module(inst.name, "derived"), term)
    else:
        term.stage = min(body.stage, OVERRIDE)
        unit.usage.value(inst).term = term


def _declare(unit: Unit, inst: Inst, attribute: str, name: str, value: Term) -> None:
    type = unit.types.name(inst.type)
    unit.constant_lines.append(f"{attribute}override {name}: {type} = {value.text};")
    term = unit.usage.value(inst).term = Term(name, SIMPLE, inst.type)
    term.stage = OVERRIDE
