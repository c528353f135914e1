"""Making composites, taking them apart, and copying between types of one shape."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.wgsl.body import SHARED, Body
from spirula.wgsl.literals import is_between, lane_values
from spirula.wgsl.needs import ELEMENTS
from spirula.wgsl.terms import (
    CONSTANT,
    LANES,
    OVERRIDE,
    RUNTIME,
    SIMPLE,
    Column,
    Construction,
    Swizzle,
    Term,
    call,
    element,
    member,
    transposed,
)
from spirula.wgsl.unit import Unit
from spirula.wgsl.usage import is_splat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_LARGEST_INDEX: Final = 0x7FFFFFFF


def spell_composite(body: Body, inst: Inst) -> Term:
    opcode = inst.op
    args = inst.args
    if opcode == op.CompositeExtract:
        term = body.take(args[0])
        for index in inst.literals:
            term = extract(body, term, index)
        return term
    if opcode == op.CompositeConstruct:
        if is_splat(inst):
            bits = known_bits(args[0])
            if bits is not None:  # glslang makes the bounds of `clamp(v, 0.0, 1.0)` so.
                return body.take(body.unit.module.constants.number(inst.type, bits))
            return body.construct(inst.type, [body.take(args[0])])
        parts = [body.take(arg) for arg in args]
        if inst.type.op == op.TypeVector:
            return _row(body, inst.type, parts) or _vector(body, inst.type, parts)
        if inst.type.op == op.TypeArray:
            body.unit.needs.note(inst, ELEMENTS, len(parts))
        return body.construct(inst.type, parts)
    if opcode == op.VectorShuffle:
        return _shuffle(body, inst)
    if opcode == op.VectorExtractDynamic:
        vector = body.take(args[0])
        return subscript(body, vector, body.take(args[1]))
    if opcode == op.CopyObject:
        return body.take_whole(args[0])
    return transposed(body.hide(body.take(args[0])), inst.type)


def write_insert(body: Body, inst: Inst) -> None:
    """An insertion changes a copy. A run of them, each the only use of the last, share one."""
    is_dynamic = inst.op == op.VectorInsertDynamic
    base = inst.args[0 if is_dynamic else 1]
    before = body.usage.value(base)
    is_insert = base.op == op.CompositeInsert or base.op == op.VectorInsertDynamic
    copy = body.take_whole(base)
    if not (is_insert and before.uses == 1 and before.is_local):
        copy = body.var(copy, body.name_of(body.usage.value(inst)))
    target = copy
    if is_dynamic:
        target = subscript(body, copy, body.take(inst.args[2]))
    for index in inst.literals:
        target = part(body.unit, target, index)
    body.line(f"{target.text} = {body.take_whole(inst.args[1 if is_dynamic else 0]).text};")
    body.usage.value(inst).term = copy


def part(unit: Unit, whole: Term, index: int) -> Term:
    """A member, lane or element of a value or a reference."""
    type = whole.type
    if type.op == op.TypeStruct:
        return member(whole, unit.types.members(type)[index], type.members[index])
    if type.op == op.TypeVector:
        return Swizzle(whole, LANES[index], type.element)
    if type.op == op.TypeMatrix:
        return Column(whole, index)
    return element(whole, str(index), True, type.element)


def extract(body: Body, whole: Term, index: int) -> Term:
    if whole.constant is not None and whole.stage == CONSTANT:
        known = body.unit.module.constants.part(whole.constant, index)
        if known is not None:
            return body.unit.constant(known)
    if isinstance(whole, Construction) and is_separable(body, whole, index, 1):
        return whole.run(index, 1)[0]
    return part(body.unit, whole, index)


def subscript(body: Body, whole: Term, index: Term) -> Term:
    """An index out of range is an error when the compiler can tell, even in dead code."""
    type = whole.type
    last: int = _LARGEST_INDEX if type.count == 0 or type.args else type.count - 1
    if index.constant is not None:
        is_inside = is_between(index.constant, 0.0, float(last))
        if index.stage == CONSTANT or not is_inside:
            fixed = int(lane_values(index.constant)[0]) if is_inside else 0
            if not type.args or fixed == 0:
                return part(body.unit, whole, fixed)
    if index.stage != RUNTIME:
        index = body.with_sign(body.hide(index), False)
        index = call("min", [index, body.unit.number(index.type, last)], index.type)
    return element(whole, index.text, False, type.element)


def _row(body: Body, type: Type, parts: list[Term]) -> Term | None:
    """One lane of each column of a matrix, unless others may be writing the rest of that."""
    first = parts[0]
    if not isinstance(first, Swizzle) or not isinstance(first.vector, Column):
        return None
    matrix = first.vector.matrix
    if len(parts) != matrix.type.count or len(parts) != type.count or matrix.stage != RUNTIME:
        return None
    if body.reads & SHARED != 0 or body.writes != 0:
        return None
    for index, each in enumerate(parts):
        if each.text != f"{Column(matrix, index).text}.{first.lanes}":
            return None
    rows = transposed(matrix, body.types.matrix(type, matrix.type.element.count))
    return Column(rows, LANES.index(first.lanes))


def _vector(body: Body, type: Type, parts: list[Term]) -> Term:
    """A vector of `parts`, with neighbouring lanes of one source joined into a swizzle."""
    joined: list[Term] = []
    for term in parts:
        if joined and isinstance(term, Swizzle) and term.level == SIMPLE:
            last = joined[-1]
            if isinstance(last, Swizzle) and last.vector.text == term.vector.text:
                joined[-1] = swizzle(body, term.vector, last.lanes + term.lanes)
                continue
        joined.append(term)
    return joined[0] if len(joined) == 1 else body.construct(type, joined)


def swizzle(body: Body, vector: Term, lanes: str) -> Term:
    if vector.type.op != op.TypeVector:
        return vector
    scalar = vector.type.element
    if len(lanes) == 1:
        return extract(body, vector, LANES.index(lanes))
    if len(lanes) == vector.type.count and LANES.startswith(lanes):
        return vector
    type = body.types.vector(scalar, len(lanes))
    if lanes in LANES and isinstance(vector, Construction):
        first = LANES.index(lanes)
        if is_separable(body, vector, first, len(lanes)):
            return _vector(body, type, vector.run(first, len(lanes)))
    return Swizzle(vector, lanes, type)


def is_separable(body: Body, vector: Term, first: int, count: int) -> bool:
    """Whether some lanes can be had from the parts that the vector is being made of."""
    return (
        isinstance(vector, Construction)
        and vector.type.op == op.TypeVector
        and body.writes == 0
        and len(vector.run(first, count)) > 0
    )


def _shuffle(body: Body, inst: Inst) -> Term:
    first = body.take(inst.args[0])
    second = first if is_splat(inst) else body.take(inst.args[1])
    count: int = first.type.count
    # Runs of lanes from one source. An undefined lane (all ones) extends whichever run it is in.
    sources: list[Term] = []
    runs: list[str] = []
    for index in inst.literals:
        if index == 0xFFFFFFFF:
            source, lane = sources[-1] if sources else first, "x"
        else:
            source, lane = (
                (first, LANES[index]) if index < count else (second, LANES[index - count])
            )
        if sources and sources[-1] is source:
            runs[-1] += lane
        else:
            sources.append(source)
            runs.append(lane)
    for operand in [first] if first is second else [first, second]:
        uses = len([source for source in sources if source is operand])
        if uses > 1 or (uses == 0 and body.writes != 0):
            shared = body.share(operand)
            sources = [shared if source is operand else source for source in sources]
    return _vector(body, inst.type, [swizzle(body, sources[n], runs[n]) for n in range(len(runs))])


def insert_before_run_time(body: Body, whole: Term, path: tuple[int, ...], new: Term) -> Term:
    """An insertion as one expression, for an override's initializer."""
    if not path:
        return new
    type = whole.type
    parts = [extract(body, whole, index) for index in range(type.part_count)]
    parts[path[0]] = insert_before_run_time(body, parts[path[0]], path[1:], new)
    body.stage = min(body.stage, OVERRIDE)
    return body.construct(type, parts)


def copy_logical(unit: Unit, term: Term, type: Type) -> Term:
    """`term` as a value of `type`, which differs at most in layout and names."""
    if unit.types.name(type) == unit.types.name(term.type):
        return Term(term.text, term.level, type)
    if (term.type, type) not in unit.copiers:
        unit.copiers[term.type, type] = _declare_copier(unit, term.type, type)
    return call(unit.copiers[term.type, type], [term], type)


def _declare_copier(unit: Unit, source: Type, type: Type) -> str:
    name = unit.types.name(type)
    whole = Term("source", SIMPLE, source)
    if type.op == op.TypeStruct:
        parts = [
            copy_logical(unit, part(unit, whole, index), wanted)
            for index, wanted in enumerate(type.members)
        ]
        lines = f"  return {call(name, parts, type).text};"
    else:
        converted = copy_logical(unit, element(whole, "i", False, source.element), type.element)
        lines = (
            f"  var result: {name};\n  for (var i = 0; i < {type.count}; i++) {{\n"
            f"    result[i] = {converted.text};\n  }}\n  return result;"
        )
    template = f"(source: {unit.types.name(source)}) -> $T {{\n{lines}\n}}"
    return unit.helper("to", type, template)
