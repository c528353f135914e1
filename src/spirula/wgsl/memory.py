"""References, loads and stores.

The type of a reference comes from its root variable, whatever its access chains declare. That is
how the atomic parts of a variable are known, to which a plain access becomes an atomic one, and the
vectors that are held as arrays.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.atomic import is_atomic, is_lanes
from spirula.ir.constants import known_bits
from spirula.ir.types import nested_types
from spirula.ir.values import Inst, Type
from spirula.wgsl.body import ORDER, SHARED, Body
from spirula.wgsl.composites import part, subscript
from spirula.wgsl.terms import (
    BITWISE,
    COMPARISON,
    PRIMARY,
    SIMPLE,
    SUM,
    UNARY,
    Binary,
    Term,
    address,
    call,
    element,
)
from spirula.wgsl.usage import is_transparent
from spirula.wgsl.values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def root(body: Body, pointer: Inst) -> Value:
    while is_transparent(pointer):
        pointer = pointer.args[0]
    return body.usage.value(pointer)


def reference(body: Body, pointer: Inst) -> Term:
    if not is_transparent(pointer):
        return body.take(pointer)
    if not is_transparent(pointer.args[0]):
        return _follow(body, body.take(pointer.args[0]), pointer)
    chains = []
    while is_transparent(pointer):
        chains.append(pointer)
        pointer = pointer.args[0]
    term = body.take(pointer)
    for chain in reversed(chains):
        term = _follow(body, term, chain)
    return term


def _follow(body: Body, term: Term, chain: Inst) -> Term:
    args = chain.args
    for position in range(1, len(args)):
        if term.type.op == op.TypeStruct:
            index = known_bits(args[position]) or 0
            is_first = position == 1 and args[0].op == op.Variable
            members = body.usage.value(args[0]).members if is_first else None
            term = part(body.unit, term, index) if members is None else members[index]
        elif len(term.type.members) > 0:
            term = subscript(body, term, body.take(args[position]))
    return term


def spell_load(body: Body, pointer: Inst, type: Type) -> Term:
    source = reference(body, pointer)
    region = root(body, pointer).region
    if region == 0:
        return source
    body.touch(region, 0)
    if region != SHARED or source.type is type or not _is_retyped(source.type):
        return source
    if is_atomic(source.type):
        body.touch(0, ORDER)  # A later load must not see an earlier value.
        return _load_scalar(body, source, type)
    if is_lanes(source.type):
        return body.let(_load_lanes(body, pinned(body, source), type))
    copy = body.var(body.construct(type, []))
    _copy_parts(body, pinned(body, source), copy, True)
    return copy


def assign(body: Body, pointer: Inst, term: Term) -> None:
    target = reference(body, pointer)
    variable = root(body, pointer)
    region = variable.region
    body.touch(0, region)
    body.note_change(variable)
    if region != SHARED or target.type is term.type or not _is_retyped(target.type):
        body.line(assignment(target, term))
    elif is_atomic(target.type):
        _store_scalar(body, target, term)
    else:
        _copy_parts(body, pinned(body, target), body.let(term), False)


def assignment(target: Term, term: Term) -> str:
    if isinstance(term, Binary) and term.level <= BITWISE and term.level != COMPARISON:
        operator = term.operator
        step = ""
        if term.left.text == target.text:
            step = term.right.text
        elif term.right.text == target.text and term.commutes():
            step = term.left.text
        is_counter = target.level <= PRIMARY and target.type.op == op.TypeInt
        if term.level == SUM and (step == "1" or step == "1u") and is_counter:
            return f"{target.text}{operator}{operator};"
        if step:
            return f"{target.text} {operator}= {step};"
    return f"{target.text} = {term.text};"


def spell_array_length(body: Body, inst: Inst) -> Term:
    array = reference(body, inst.args[0])
    if array.type.op == op.TypeStruct:
        array = part(body.unit, array, inst.literals[0])
    return body.reinterpret(call("arrayLength", [address(array)], body.types.u32), inst.type)


def spell_uniform_load(body: Body, inst: Inst) -> Term:
    source = reference(body, inst.args[0])
    body.touch(SHARED, SHARED | ORDER)
    if is_atomic(source.type):
        return _from_word(body, atomic_call(body, "workgroupUniformLoad", source, []), inst.type)
    return call("workgroupUniformLoad", [address(source)], inst.type)


def atomic_call(body: Body, name: str, target: Term, operands: list[Term]) -> Term:
    """A call of an atomic builtin, with operands and result in the integer type of the memory."""
    type = body.types.integer(32, target.type.signed)
    return call(name, [address(target), *[body.reinterpret(term, type) for term in operands]], type)


def pinned(body: Body, target: Term) -> Term:
    """A reference whose indices are evaluated once."""
    if target.level == SIMPLE:
        return target
    return Term("*" + body.let(address(target)).text, UNARY, target.type)


def _is_retyped(type: Type) -> bool:
    return any(is_atomic(part) or is_lanes(part) for part in nested_types(type))


def _from_word(body: Body, word: Term, type: Type) -> Term:
    return body.construct(type, [word]) if type.op == op.TypeBool else body.reinterpret(word, type)


def _load_scalar(body: Body, target: Term, type: Type) -> Term:
    if not is_atomic(target.type):
        return target
    return _from_word(body, atomic_call(body, "atomicLoad", target, []), type)


def _store_scalar(body: Body, target: Term, value: Term) -> None:
    if not is_atomic(target.type):
        body.line(f"{target.text} = {value.text};")
        return
    if value.type.op == op.TypeBool:
        value = body.construct(body.types.u32, [value])
    body.line(atomic_call(body, "atomicStore", target, [value]).text + ";")


def _load_lanes(body: Body, target: Term, vector: Type) -> Term:
    lanes = [part(body.unit, target, index) for index in range(vector.count)]
    return body.construct(vector, [_load_scalar(body, lane, vector.element) for lane in lanes])


def _copy_parts(body: Body, target: Term, plain: Term, is_load: bool) -> None:
    """Copy between memory that was retyped and a plain value, a part at a time."""
    type = plain.type
    if is_atomic(target.type) or not _is_retyped(target.type):
        if is_load:
            body.line(f"{plain.text} = {_load_scalar(body, target, type).text};")
        else:
            _store_scalar(body, target, plain)
    elif is_lanes(target.type) and is_load:
        body.line(f"{plain.text} = {_load_lanes(body, target, type).text};")
    elif type.op == op.TypeStruct or type.op == op.TypeVector:
        for index in range(type.part_count):
            _copy_parts(
                body, part(body.unit, target, index), part(body.unit, plain, index), is_load
            )
    else:
        counter = body.unit.names.in_function("i")
        count: i64 = type.count
        outer = body.open()
        inner = element(target, counter, False, target.type.element)
        _copy_parts(body, inner, element(plain, counter, False, type.element), is_load)
        body.close(f"for (var {counter} = 0; {counter} < {count}; {counter}++)", outer)
