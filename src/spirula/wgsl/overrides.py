"""Specialization constants as overrides, and the expressions over them."""

from __future__ import annotations

from spirula.analysis.spec_values import is_required
from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.builder import right_identity
from spirula.ir.constants import known_bits
from spirula.ir.fold import fold
from spirula.ir.values import CHECKS_DIVISOR, Inst, Type
from spirula.wgsl.body import Body
from spirula.wgsl.composites import insert_before_run_time
from spirula.wgsl.expressions import spell
from spirula.wgsl.terms import (
    CONSTANT,
    LANES,
    OVERRIDE,
    RUNTIME,
    SIMPLE,
    Binary,
    Construction,
    Term,
)
from spirula.wgsl.unit import Unit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ON_COMPOSITES: Final = (op.CompositeExtract, op.CompositeInsert)
# An expression that cannot be an override is repeated at each use, up to this length.
_LONGEST_EXPRESSION: Final = 4000


def declare_override(unit: Unit, inst: Inst, name: str) -> None:
    bits = inst.literals[0] if inst.op == op.SpecConstant else int(inst.op == op.SpecConstantTrue)
    default = unit.number(inst.type, bits)
    if default.stage != CONSTANT and default.text != "refused":
        unit.refuse(inst, "an override that is infinite, NaN or -0", "fix its value with --spec")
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
    known = [unit.constant(arg).constant for arg in inst.args]
    operands = [constant for constant in known if constant is not None]
    # Bare literals alone would be evaluated in WGSL's abstract types.
    folded = fold(unit.module, inst, operands) if len(operands) == len(known) else None
    if folded is not None:
        unit.usage.value(inst).term = unit.constant(folded)
        return
    if inst.type.op == op.TypeVector and inst.literals[0] not in _ON_COMPOSITES:
        _define_lanes(unit, inst)
        return
    operation = Inst(inst.literals[0], inst.type, inst.args, inst.literals[1:])
    operation.source_pos = inst.source_pos
    if _keeps_bits(operation):
        operation.become(op.Bitcast, inst.args[:1])
    body = Body(unit, False)
    if operation.op == op.CompositeInsert:
        if _count_repeated_parts(inst.type, operation.literals) > _LONGEST_EXPRESSION:
            unit.usage.value(inst).term = _refuse_length(unit, inst)
            return
        new, whole = body.take(inst.args[0]), body.take(inst.args[1])
        term = insert_before_run_time(body, whole, operation.literals, new)
    elif inst.flags & CHECKS_DIVISOR:
        term = Binary(body.take(inst.args[0]), "/", body.take(inst.args[1]), inst.type)
    else:
        term = spell(body, operation) or unit.refuse(inst, "this expression", "fix it with --spec")
    if len(term.text) > _LONGEST_EXPRESSION:
        term = _refuse_length(unit, inst)
    if (term.level == SIMPLE or term.constant is not None) and term.stage != RUNTIME:
        unit.usage.value(inst).term = term
    elif inst.type.width and body.stage != RUNTIME:
        _declare_derived(unit, inst, term)
    else:
        term.stage = min(body.stage, OVERRIDE)
        unit.usage.value(inst).term = term


def _keeps_bits(operation: Inst) -> bool:
    """As `x / 1` does, or the `x + 0` by which glslang changes the sign of a constant."""
    identity = right_identity(operation.op, operation.type.scalar.width)
    return identity >= 0 and known_bits(operation.args[1]) == identity


def _declare_derived(unit: Unit, inst: Inst, term: Term) -> None:
    """Equal expressions share an override, unless the source has a name for each."""
    key = f"{unit.types.name(inst.type)} = {term.text}"
    if inst.name or key not in unit.derived:
        name = unit.names.in_module(inst.name, "derived")
        unit.derived.setdefault(key, _declare(unit, inst, "", name, term))
    else:
        unit.usage.value(inst).term = unit.derived[key]


def _count_repeated_parts(type: Type, path: tuple[int, ...]) -> int:
    """An insertion spells out each composite on its path."""
    count = 0
    for index in path:
        count += type.part_count
        type = type.member(index)
    return count


def _refuse_length(unit: Unit, inst: Inst) -> Term:
    what = f"an expression over overrides of more than {_LONGEST_EXPRESSION} characters"
    return unit.refuse(inst, what, "fix them with --spec")


def _define_lanes(unit: Unit, inst: Inst) -> None:
    """Only scalars can be overrides, and naga evaluates only operations on scalars well."""
    scalar = inst.type.element
    lanes = []
    for index in range(inst.type.count):
        if inst.literals[0] == op.VectorShuffle:
            source = inst.literals[index + 1]
            count: int = inst.args[0].type.count
            source = 0 if source == 0xFFFFFFFF else source
            lane = (
                _lane(unit, inst.args[0], source)
                if source < count
                else _lane(unit, inst.args[1], source - count)
            )
        else:
            args = [_lane(unit, arg, index) for arg in inst.args]
            lane = Inst(op.SpecConstantOp, scalar, args, inst.literals)
            lane.name = inst.name and f"{inst.name}_{LANES[index]}"
            lane.source_pos = inst.source_pos
        lanes.append(unit.constant(lane))
    unit.usage.value(inst).term = Construction(unit.types.name(inst.type), lanes, inst.type)


def _lane(unit: Unit, value: Inst, index: int) -> Inst:
    if value.type.op != op.TypeVector:
        return value
    known = unit.module.constants.part(value, index)
    return known or Inst(
        op.SpecConstantOp, value.type.element, [value], (op.CompositeExtract, index)
    )


def _declare(unit: Unit, inst: Inst, attribute: str, name: str, value: Term) -> Term:
    unit.has_overrides = True
    type = unit.types.name(inst.type)
    initializer = "" if is_required(inst) else f" = {value.text}"
    unit.constant_lines.append(f"{attribute}override {name}: {type}{initializer};")
    term = unit.usage.value(inst).term = Term(name, SIMPLE, inst.type)
    term.stage = OVERRIDE
    return term
