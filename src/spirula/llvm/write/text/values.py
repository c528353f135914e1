"""The text of names, strings, types, attributes and constants."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import float_value, sign_extended, widened_bits
from spirula.ir.opcodes import ADDRESS, ASSEMBLY, BINARY, CAST, EXPRESSION
from spirula.ir.values import Inst, Type, split_string
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.names import encoded
from spirula.llvm.write.program import Attribute, Program, Symbol
from spirula.llvm.write.types import LlvmType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WORDS: Final = {
    llvm.TYPE_VOID: "void",
    llvm.TYPE_HALF: "half",
    llvm.TYPE_BFLOAT: "bfloat",
    llvm.TYPE_FLOAT: "float",
    llvm.TYPE_DOUBLE: "double",
    llvm.TYPE_METADATA: "metadata",
}
_NAME_CHARACTERS: Final = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._$-"
# Text repeats a constant's parts at each use, which can make a small one exponentially long.
# All of them may take this many characters, and this many more for each byte of the input.
_BASE_TEXT: Final = 16 << 20
_TEXT_PER_BYTE: Final = 64


def quoted(text: str) -> str:
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return _quoted_bytes(encoded(text))


def _quoted_bytes(data: bytes) -> str:
    parts = [chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:02X}" for b in data]
    return f'"{"".join(parts)}"'


def identifier(name: str) -> str:
    """What follows `%` or `@`."""
    return quoted(name) if name.lstrip(_NAME_CHARACTERS) or name[0].isdigit() else name


def metadata_name(name: str) -> str:
    """What follows `!`, where there are no quotes."""
    parts = [chr(b) if chr(b) in _NAME_CHARACTERS else f"\\{b:02X}" for b in encoded(name)]
    if name[0].isdigit() and name[0].isascii():
        parts[0] = f"\\{ord(name[0]):02X}"
    return "".join(parts)


class Speller:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._table = program.types
        self._types: list[str] = []
        symbols: list[Symbol] = [*program.variables, *program.routines]
        self._first_local = program.value_count
        # The text of each value: the module's, then those of the function being written.
        self._values = [f"@{identifier(symbol.name)}" for symbol in symbols]
        self._limit = _BASE_TEXT + _TEXT_PER_BYTE * len(program.module.source.data)
        self._length = 0
        for constant in program.constants:
            self._values.append(self._constant(constant))

    def set_locals(self, names: list[str]) -> None:
        self._values[self._first_local :] = names

    def value(self, value: Inst) -> str:
        return self._values[value.mark + self._first_local]

    def typed(self, value: Inst) -> str:
        return f"{self.type(value.type)} {self.value(value)}"

    def all_typed(self, values: list[Inst]) -> str:
        return ", ".join([self.typed(value) for value in values])

    def type(self, type: Type) -> str:
        return self.llvm_type(self._table.of(type))

    def llvm_type(self, type: LlvmType) -> str:
        while len(self._types) <= type.index:
            self._types.append(self._spell(self._table.all[len(self._types)]))
        return self._types[type.index]

    def _spell(self, type: LlvmType) -> str:
        kind = type.kind
        if kind in _WORDS:
            return _WORDS[kind]
        if kind == llvm.TYPE_STRUCT or kind == llvm.TYPE_OPAQUE:
            return f"%{identifier(type.name)}"
        if kind == llvm.TYPE_LITERAL_STRUCT:
            return self.struct_body(type)
        members = [self._types[member.index] for member in type.members]
        if kind == llvm.TYPE_TARGET:
            numbers = [str(number) for number in type.numbers]
            return f"target({', '.join([quoted(type.name), *members, *numbers])})"
        number = type.numbers[0]
        if kind == llvm.TYPE_INTEGER:
            return f"i{number}"
        if kind == llvm.TYPE_POINTER:
            return f"ptr addrspace({number})" if number else "ptr"
        if kind == llvm.TYPE_FUNCTION:
            return f"{members[0]} ({', '.join(members[1:] + ['...'] * number)})"
        return (
            f"<{number} x {members[0]}>"
            if kind == llvm.TYPE_VECTOR
            else f"[{number} x {members[0]}]"
        )

    def struct_body(self, type: LlvmType) -> str:
        return _braced(", ".join([self.llvm_type(member) for member in type.members]), type)

    def attributes(self, attributes: list[Attribute]) -> str:
        """Each with a space before it."""
        parts = []
        for name, value in attributes:
            if value is None:
                parts.append(f" {name}")
            elif isinstance(value, str):
                parts.append(f" {quoted(name)}={quoted(value)}" if value else f" {quoted(name)}")
            elif isinstance(value, LlvmType):
                parts.append(f" {name}({self.llvm_type(value)})")
            else:
                parts.append(f" {name} {value}")
        return "".join(parts)

    def _constant(self, constant: Inst) -> str:
        opcode = constant.op
        type = self._table.of(constant.type)
        if opcode == op.Constant:
            return _number(type, constant.literals[0])
        if opcode == op.ConstantTrue or opcode == op.ConstantFalse:
            return "true" if opcode == op.ConstantTrue else "false"
        if opcode == op.ConstantNull:
            return "null" if type.kind == llvm.TYPE_POINTER else "zeroinitializer"
        if opcode == ASSEMBLY:
            code, rest = split_string(constant.literals)
            effects = "sideeffect " if constant.flags else ""
            return f"asm {effects}{quoted(code)}, {quoted(split_string(rest)[0])}"
        if opcode == op.Undef or opcode == op.PoisonKHR:
            return "undef" if opcode == op.Undef else "poison"
        self._check_length(constant)
        return self._expression(constant) if opcode == EXPRESSION else self._whole(constant, type)

    def _check_length(self, constant: Inst) -> None:
        parts = constant.args[1:] if constant.literals[:1] == (ADDRESS,) else constant.args
        self._length += sum([len(self.value(part)) for part in parts])
        if self._length > self._limit:
            message = f"the text of the constants passes the limit of {self._limit} characters"
            raise self._program.module.source.unsupported(
                constant.source_pos, message, "write bitcode"
            )

    def _whole(self, constant: Inst, type: LlvmType) -> str:
        parts = constant.args
        if type.kind == llvm.TYPE_VECTOR:
            return f"<{self.all_typed(parts)}>"
        if type.kind != llvm.TYPE_ARRAY:
            return _braced(self.all_typed(parts), type)
        if constant.type.element.width == 8 and all(part.op == op.Constant for part in parts):
            return "c" + _quoted_bytes(bytes([part.literals[0] for part in parts]))
        return f"[{self.all_typed(parts)}]"

    def _expression(self, constant: Inst) -> str:
        form, args = constant.literals[0], constant.args
        if form == ADDRESS:
            word = "getelementptr inbounds" if constant.literals[1] else "getelementptr"
            return f"{word} ({self.type(args[0].type)}, {self.all_typed(args[1:])})"
        if form >= CAST:
            return (
                f"{llvm.CASTS[form - CAST]} ({self.typed(args[0])} to {self.type(constant.type)})"
            )
        return f"{llvm.INTEGER_OPERATORS[form - BINARY]} ({self.all_typed(args)})"


def _braced(inside: str, struct: LlvmType) -> str:
    body = f"{{ {inside} }}" if inside else "{}"
    return f"<{body}>" if struct.numbers[0] else body


def _number(type: LlvmType, bits: int) -> str:
    if type.kind == llvm.TYPE_INTEGER:
        return str(sign_extended(bits, type.numbers[0]))
    if type.kind == llvm.TYPE_HALF or type.kind == llvm.TYPE_BFLOAT:
        return f"0x{'H' if type.kind == llvm.TYPE_HALF else 'R'}{bits:04X}"
    if type.kind == llvm.TYPE_FLOAT:  # It is written as the double of the same value, or payload.
        bits = widened_bits(bits, 32)
    if bits >> 52 & 0x7FF != 0x7FF:
        value = float_value(bits, 64)
        short = f"{value:.6e}"
        if float(short) == value:
            return short
    return f"0x{bits:016X}"
