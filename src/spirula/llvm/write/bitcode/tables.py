"""Bitcode's tables of types, attributes and constants."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import sign_extended
from spirula.ir.opcodes import ADDRESS, ASSEMBLY, BINARY, CAST, EXPRESSION
from spirula.ir.values import Inst, split_string
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.bitstream import BitWriter, signed_field
from spirula.llvm.write.names import encoded
from spirula.llvm.write.program import Attribute, Program
from spirula.llvm.write.types import LlvmType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64


_LIST: Final = 2
_GROUP: Final = 3


def write_types(stream: BitWriter, types: list[LlvmType]) -> None:
    block = stream.enter(llvm.TYPES_BLOCK)
    stream.record(llvm.TYPE_COUNT, [len(types)])
    for type in types:
        members: list[int] = [member.index for member in type.members]
        if type.name:
            stream.text_record(llvm.TYPE_NAME, [], encoded(type.name))
        if type.kind == llvm.TYPE_TARGET:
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
        groups = [self._group(llvm.FUNCTION_SLOT, whole)] if whole else []
        for slot, attributes in enumerate(slots):
            if attributes:
                groups.append(self._group(slot, attributes))
        return self._lists.setdefault(tuple(groups), len(self._lists) + 1) if groups else 0

    def _group(self, slot: int, attributes: list[Attribute]) -> int:
        fields = [slot]
        for name, value in attributes:
            if value is None:
                fields += [llvm.FORM_FLAG, llvm.ATTRIBUTE_CODES[name]]
            elif isinstance(value, str):
                fields += [llvm.FORM_STRING_PAIR, *encoded(name), 0, *encoded(value), 0]
            elif isinstance(value, LlvmType):
                fields += [llvm.FORM_TYPE, llvm.ATTRIBUTE_CODES[name], value.index]
            else:
                fields += [llvm.FORM_NUMBER, llvm.ATTRIBUTE_CODES[name], value]
        return self._groups.setdefault(tuple(fields), len(self._groups) + 1)

    def write(self, stream: BitWriter) -> None:
        block = stream.enter(llvm.ATTRIBUTE_GROUPS_BLOCK)
        for fields, number in self._groups.items():
            stream.record(_GROUP, [number, *fields])
        stream.leave(block)
        block = stream.enter(llvm.ATTRIBUTE_LISTS_BLOCK)
        for groups in self._lists:
            stream.record(_LIST, list(groups))
        stream.leave(block)


def write_constants(stream: BitWriter, program: Program) -> None:
    """All of them stand in the module, so that a function needs no table of its own."""
    block = stream.enter(llvm.CONSTANTS_BLOCK)
    base: i64 = program.value_count
    current: LlvmType | None = None
    for constant in program.constants:
        type = program.types.of(constant.type)
        if type is not current:
            current = type
            stream.start(llvm.CONSTANT_SET_TYPE, 1)
            stream.field(type.index)
        opcode = constant.op
        if opcode == op.Constant:
            _write_number(stream, type, constant.literals[0])
        elif opcode == op.ConstantComposite and constant.args:
            stream.start(llvm.CONSTANT_AGGREGATE, len(constant.args))
            for part in constant.args:
                stream.field(part.mark + base)
        elif opcode == op.ConstantTrue:
            _write_number(stream, type, 1)
        elif opcode == EXPRESSION:
            _write_expression(stream, program, constant)
        elif opcode == ASSEMBLY:
            _write_assembly(stream, program, constant)
        elif opcode == op.Undef:
            stream.start(llvm.CONSTANT_UNDEF, 0)
        else:
            stream.start(llvm.CONSTANT_POISON if opcode == op.PoisonKHR else llvm.CONSTANT_NULL, 0)
    stream.leave(block)


def _write_number(stream: BitWriter, type: LlvmType, bits: int) -> None:
    if type.kind != llvm.TYPE_INTEGER:
        stream.start(llvm.CONSTANT_FLOAT, 1)
        stream.wide_field(bits)
    elif type.numbers[0] <= 64:
        stream.start(llvm.CONSTANT_INTEGER, 1)
        stream.wide_field(signed_field(sign_extended(bits, type.numbers[0])))
    else:
        words = [bits >> shift & (1 << 64) - 1 for shift in range(0, type.numbers[0], 64)]
        stream.record(llvm.CONSTANT_WIDE_INTEGER, [signed_field(word) for word in words])


def _write_expression(stream: BitWriter, program: Program, constant: Inst) -> None:
    form, args = constant.literals[0], constant.args
    base = program.value_count
    types: list[int] = [program.types.of(arg.type).index for arg in args]
    values: list[int] = [arg.mark + base for arg in args]
    if form == ADDRESS:
        fields = types[:1]
        for position in range(1, len(args)):
            fields += [types[position], values[position]]
        stream.record(
            llvm.CONSTANT_OLD_INBOUNDS_GEP if constant.literals[1] else llvm.CONSTANT_OLD_GEP,
            fields,
        )
    elif form >= CAST:
        stream.record(llvm.CONSTANT_CAST, [form - CAST, types[0], values[0]])
    else:
        stream.record(llvm.CONSTANT_BINARY, [form - BINARY, *values])


def _write_assembly(stream: BitWriter, program: Program, constant: Inst) -> None:
    members = [program.types.of(member) for member in constant.type.members]
    type = program.types.function(members[0], members[1:], False)
    text, rest = split_string(constant.literals)
    code, constraints = encoded(text), encoded(split_string(rest)[0])
    fields = [type.index, constant.flags, len(code), *code, len(constraints), *constraints]
    stream.record(llvm.CONSTANT_ASSEMBLY, fields)
