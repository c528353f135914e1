"""Finds the private variables that are only ever read and written at constant offsets.

Their fields can become SSA values. Where accesses overlap, as they do in a union or after a copy,
they are first taken apart into words, each of which is then a field.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.addresses import add_bytes
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.types import Types
from spirula.ir.values import Inst, Type
from spirula.passes.common.chains import CASTS, CHAINS, Step, accessed_type, is_plain_data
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


def _fields_by_variable(types: Types, blocks: list[Block]) -> list[list[Field]]:
    places: dict[Inst, tuple[Inst, int]] = {}
    variables: dict[Inst, dict[int, Field]] = {}
    for block in blocks:
        for inst in block.body:
            if inst.op == op.UntypedVariableKHR:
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
