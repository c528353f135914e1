"""Scalar replacement of aggregates: finds the variables that are accessed only at constant offsets.

Their fields can become SSA values. Where accesses overlap, as they do in a union or after a copy,
they are first taken apart into words, each of which is then a field. A typed variable has no bytes
to speak of, so it is one field, whose parts are extracted and inserted.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.addresses import CHAINS, add_bytes
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.types import Types
from spirula.ir.values import Inst, Type, insert_after_variables
from spirula.passes.common.chains import CASTS, Step, accessed_type, is_plain_data
from spirula.passes.common.words import WHOLE_WORD, count_parts, covered_bits, from_words, to_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MAX_PARTS: Final = 64


class Field:
    """The bytes at one offset of a variable."""

    def __init__(self, variable: Inst, offset: int, type: Type) -> None:
        self.variable = variable
        self.offset = offset
        self.type = type
        # In the order of the blocks that were searched, each with the index of its block.
        self.accesses: list[tuple[Inst, int]] = []
        # The values that it takes on the way down the dominator tree, each with its block.
        self.values: list[tuple[Inst, int]] = []


def find_fields(build: Builder, blocks: list[Block]) -> list[Field]:
    """Fields that share no bytes, and whose variables are used in no other way."""
    types = build.types
    _access_whole_variables(build, blocks)
    variables = _fields_by_variable(types, blocks)
    tangled: dict[Inst, Field] = {}
    for fields in variables:
        if not _are_apart(types, fields):
            accesses = {access: field for field in fields for access, _ in field.accesses}
            if all(_has_few_words(accessed_type(access)) for access in accesses):
                tangled.update(accesses)
    if tangled:
        for block in blocks:
            _split_into_words(build, block, tangled)
        variables = _fields_by_variable(types, blocks)
    return [field for fields in variables if _are_apart(types, fields) for field in fields]


def _typed_paths(blocks: list[Block]) -> dict[Inst, tuple[Inst, tuple[int, ...]]]:
    """The variable and indices of each pointer into a small typed variable, if all are known."""
    paths: dict[Inst, tuple[Inst, tuple[int, ...]]] = {
        inst: (inst, ())
        for inst in blocks[0].body
        if inst.op == op.Variable and count_parts(inst.type.element, _MAX_PARTS) <= _MAX_PARTS
    }
    escaped: set[Inst] = set()
    for block in blocks if paths else []:
        for inst in block.body:
            for position, arg in enumerate(inst.args):
                if arg in paths and (position or inst.op not in (op.Load, op.Store)):
                    variable, path = paths[arg]
                    indices = _fixed_indices(inst)
                    if indices is None:
                        escaped.add(variable)
                    else:
                        paths[inst] = (variable, (*path, *indices))
    for block in blocks if paths else []:
        for user in [*block.phis, block.terminator]:
            escaped.update([paths[arg][0] for arg in user.args if arg in paths])
    return {pointer: place for pointer, place in paths.items() if place[0] not in escaped}


def _fixed_indices(chain: Inst) -> list[int] | None:
    """None unless it is a chain of constants that stay in bounds."""
    if not opcodes.is_typed_chain(chain.op) or opcodes.is_pointer_chain(chain.op):
        return None
    indices: list[int] = []
    type = chain.args[0].type.element
    for index in chain.args[1:]:
        known = known_bits(index)
        if known is None or known >= type.part_count:
            return None
        indices.append(known)
        type = type.member(known)
    return indices


def _access_whole_variables(build: Builder, blocks: list[Block]) -> None:
    """Leave those variables with no initializer and no chain."""
    paths = _typed_paths(blocks)
    initialized = [each for each in paths if each.op == op.Variable and each.args]
    for block in blocks if paths else []:
        build.out = []
        for inst in block.body:
            build.replacing(inst)
            place = paths.get(inst.args[0]) if inst.args else None
            if inst in paths and inst.op != op.Variable:
                continue
            if place is not None and place[1]:
                variable, path = place
                whole = build.load(variable)
                if inst.op == op.Load:
                    inst.become(op.CompositeExtract, [whole], path)
                else:
                    whole = build.emit(op.CompositeInsert, whole.type, [inst.args[1], whole], path)
                    inst.args = [variable, whole]
            build.out.append(inst)
        block.body = build.out
    build.out = []
    for variable in initialized:
        build.replacing(variable)
        build.store(variable, variable.args.pop())
    insert_after_variables(blocks[0].body, build.out)


def _fields_by_variable(types: Types, blocks: list[Block]) -> list[list[Field]]:
    places: dict[Inst, tuple[Inst, int]] = {}
    variables: dict[Inst, dict[int, Field]] = {}
    for block in blocks:
        for inst in block.body:
            if inst.op == op.UntypedVariableKHR or (inst.op == op.Variable and not inst.args):
                places[inst] = (inst, 0)
                variables[inst] = {}
            for position, arg in enumerate(inst.args):
                if arg not in places or places[arg][0] not in variables:
                    continue
                variable, offset = places[arg]
                step = Step(types, inst) if inst.op in CHAINS else None
                if step is not None and not step.terms:
                    places[inst] = (variable, offset + step.constant)
                elif inst.op in CASTS:
                    places[inst] = (variable, offset)
                elif position == 0 and (inst.op == op.Load or inst.op == op.Store):
                    fields = variables[variable]
                    if offset not in fields:
                        fields[offset] = Field(variable, offset, accessed_type(inst))
                    fields[offset].accesses.append((inst, block.index))
                else:
                    del variables[variable]
    for block in blocks:
        for user in [*block.phis, block.terminator]:
            for arg in user.args:
                if arg in places:
                    variables.pop(places[arg][0], None)
    return [[fields[offset] for offset in sorted(fields)] for fields in variables.values()]


def _are_apart(types: Types, fields: list[Field]) -> bool:
    for position, field in enumerate(fields):
        before = fields[position - 1]
        if position and before.offset + types.size(before.type) > field.offset:
            return False
        for access, _ in field.accesses:
            if not _is_convertible(types, accessed_type(access), field.type):
                return False
    return True


def _is_convertible(types: Types, first: Type, second: Type) -> bool:
    if first is second:
        return True
    if first.is_pointer or second.is_pointer:
        return all(type.is_pointer or type is types.size_t for type in (first, second))
    widths = (first.scalar.width, second.scalar.width)
    return min(widths) >= 8 and widths[0] * first.lanes == widths[1] * second.lanes


def _has_few_words(type: Type) -> bool:
    return type.is_pointer or (is_plain_data(type) and count_parts(type, _MAX_PARTS) <= _MAX_PARTS)


def _split_into_words(build: Builder, block: Block, tangled: dict[Inst, Field]) -> None:
    build.out = []
    for inst in block.body:
        field = tangled.get(inst)
        build.replacing(inst)
        if field is None:
            build.out.append(inst)
        elif inst.op == op.Load:
            _load_words(build, inst, field)
        else:
            _store_words(build, inst.args[1], field)
    block.body = build.out


def _word_at(build: Builder, field: Field, word: int) -> Inst:
    return add_bytes(build, field.variable, build.u32((field.offset & -4) + 4 * word))


def _load_words(build: Builder, load: Inst, field: Field) -> None:
    types = build.types
    type = types.size_t if load.type.is_pointer else load.type
    unit = types.f32 if type.scalar is types.f32 and field.offset % 4 == 0 else types.u32
    words = {
        word: build.emit(op.Load, unit, [_word_at(build, field, word)])
        for word in covered_bits(types, type, field.offset & 3)
    }
    value = from_words(build, type, field.offset & 3, words)
    load.forward = value if type is load.type else build.emit(op.ConvertUToPtr, load.type, [value])


def _store_words(build: Builder, value: Inst, field: Field) -> None:
    if value.type.is_pointer:
        value = build.emit(op.ConvertPtrToU, build.types.size_t, [value])
    words: dict[int, Inst] = {}
    to_words(build, value, field.offset & 3, words)
    for word, mask in covered_bits(build.types, value.type, field.offset & 3).items():
        pointer, bits = _word_at(build, field, word), words[word]
        if mask != WHOLE_WORD:
            old = build.emit(op.Load, build.types.u32, [pointer])
            bits = build.binary(op.BitwiseOr, build.binary_by(op.BitwiseAnd, old, ~mask), bits)
        build.store(pointer, bits)
