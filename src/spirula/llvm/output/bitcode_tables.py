"""Bitcode's tables of types, attributes and constants."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import sign_extended
from spirula.ir.values import Inst, split_string
from spirula.llvm.output import types as kinds
from spirula.llvm.output.bitstream import BitWriter, signed_field
from spirula.llvm.output.names import encoded
from spirula.llvm.output.program import (
    ADDRESS,
    ASSEMBLY,
    ATTRIBUTE_CODES,
    BINARY,
    CAST,
    EXPRESSION,
    Attribute,
    Program,
)
from spirula.llvm.output.types import LlvmType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_LISTS_BLOCK: Final = 9
_GROUPS_BLOCK: Final = 10
_CONSTANTS_BLOCK: Final = 11
_TYPES_BLOCK: Final = 17

_TYPE_COUNT: Final = 1
_TYPE_NAME: Final = 19
_LIST: Final = 2
_GROUP: Final = 3
_FUNCTION_SLOT: Final = 0xFFFFFFFF

# Records of constants.
_SET_TYPE: Final = 1
_NULL: Final = 2
_UNDEFINED: Final = 3
_INTEGER: Final = 4
_WIDE_INTEGER: Final = 5
_FLOAT: Final = 6
_AGGREGATE: Final = 7
_BINARY: Final = 10
_CAST: Final = 11
_ADDRESS: Final = 12
_IN_BOUNDS_ADDRESS: Final = 20
_POISON: Final = 26
_ASSEMBLY: Final = 30


def write_types(stream: BitWriter, types: list[LlvmType]) -> None:
    block = stream.enter(_TYPES_BLOCK)
    stream.record(_TYPE_COUNT, [len(types)])
    for type in types:
        members: list[int] = [member.index for member in type.members]
        if type.name:
            stream.text_record(_TYPE_NAME, [], encoded(type.name))
        if type.kind == kinds.TARGET:
            stream.record(type.kind, [len(members), *members, *type.numbers])
        else:
            stream.record(type.kind, type.numbers + members)
    stream.leave(block)


class AttributeTable:
    def __init__(self) -> None:
        # Both are numbered from 1, by their fields.
        self._groups: dict[tuple[int, ...], int] = {}
        self._lists: dict[tuple[int, ...], int] = {}

    def number(self, whole: list[Attribute], slots: list[list[Attribute]]) -> int:
        """Of the list for a function, its result and its parameters; 0 if it is empty."""
        groups = [self._group(_FUNCTION_SLOT, whole)] if whole else []
        for slot, attributes in enumerate(slots):
            if attributes:
                groups.append(self._group(slot, attributes))
        return self._lists.setdefault(tuple(groups), len(self._lists) + 1) if groups else 0

    def _group(self, slot: int, attributes: list[Attribute]) -> int:
        fields = [slot]
        for name, value in attributes:
            if value is None:
                fields += [0, ATTRIBUTE_CODES[name]]
            elif isinstance(value, str):
                fields += [4, *encoded(name), 0, *encoded(value), 0]
            elif isinstance(value, LlvmType):
                fields += [6, ATTRIBUTE_CODES[name], value.index]
            else:
                fields += [1, ATTRIBUTE_CODES[name], value]
        return self._groups.setdefault(tuple(fields), len(self._groups) + 1)

    def write(self, stream: BitWriter) -> None:
        block = stream.enter(_GROUPS_BLOCK)
        for fields, number in self._groups.items():
            stream.record(_GROUP, [number, *fields])
        stream.leave(block)
        block = stream.enter(_LISTS_BLOCK)
        for groups in self._lists:
            stream.record(_LIST, list(groups))
        stream.leave(block)


def write_constants(stream: BitWriter, program: Program) -> None:
    """All of them stand in the module, so that a function needs no table of its own."""
    block = stream.enter(_CONSTANTS_BLOCK)
    base: i64 = program.value_count
    current: LlvmType | None = None
    for constant in program.constants:
        type = program.types.of(constant.type)
        if type is not current:
            current = type
            stream.start(_SET_TYPE, 1)
            stream.field(type.index)
        opcode = constant.op
        if opcode == op.Constant:
            _write_number(stream, type, constant.literals[0])
        elif opcode == op.ConstantComposite and constant.args:
            stream.start(_AGGREGATE, len(constant.args))
            for part in constant.args:
                stream.field(part.mark + base)
        elif opcode == op.ConstantTrue:
            _write_number(stream, type, 1)
        elif opcode == EXPRESSION:
            _write_expression(stream, program, constant)
        elif opcode == ASSEMBLY:
            _write_assembly(stream, program, constant)
        else:
            stream.start(
                _UNDEFINED if opcode == op.Undef else _POISON if opcode == op.PoisonKHR else _NULL,
                0,
            )
    stream.leave(block)


def _write_number(stream: BitWriter, type: LlvmType, bits: int) -> None:
    if type.kind != kinds.INTEGER:
        stream.start(_FLOAT, 1)
        stream.wide_field(bits)
    elif type.numbers[0] <= 64:
        stream.start(_INTEGER, 1)
        stream.wide_field(signed_field(sign_extended(bits, type.numbers[0])))
    else:
        words = [bits >> shift & (1 << 64) - 1 for shift in range(0, type.numbers[0], 64)]
        stream.record(_WIDE_INTEGER, [signed_field(word) for word in words])


def _write_expression(stream: BitWriter, program: Program, constant: Inst) -> None:
    form, args = constant.literals[0], constant.args
    base = program.value_count
    types: list[int] = [program.types.of(arg.type).index for arg in args]
    values: list[int] = [arg.mark + base for arg in args]
    if form == ADDRESS:
        fields = types[:1]
        for position in range(1, len(args)):
            fields += [types[position], values[position]]
        stream.record(_IN_BOUNDS_ADDRESS if constant.literals[1] else _ADDRESS, fields)
    elif form >= CAST:
        stream.record(_CAST, [form - CAST, types[0], values[0]])
    else:
        stream.record(_BINARY, [form - BINARY, *values])


def _write_assembly(stream: BitWriter, program: Program, constant: Inst) -> None:
    members = [program.types.of(member) for member in constant.type.members]
    type = program.types.function(members[0], members[1:], False)
    text, rest = split_string(constant.literals)
    code, constraints = encoded(text), encoded(split_string(rest)[0])
    fields = [type.index, constant.flags, len(code), *code, len(constraints), *constraints]
    stream.record(_ASSEMBLY, fields)
