"""A SPIR-V binary as assembly that spirv-as reads back."""

from __future__ import annotations

from spirula.errors import InvalidInput
from spirula.grammar import op
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.input.source import Source
from spirula.ir.values import unpack_string
from spirula.options import version_name
from spirula.spirv.binary import HEADER_WORDS, ends_string, to_words
from spirula.spirv.shapes import Expected, number_words
from spirula.spirv.text.friendly_names import FriendlyNames
from spirula.spirv.text.notation import Notation, names_an_instruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The column at which opcodes start.
_INDENT: Final = 15


def disassemble(data: bytes) -> str:
    return _Disassembler(Source("", data, False)).text()


class _Line:
    """An instruction whose ids are still numbers, since their names may come later."""

    def __init__(self, opcode: i64) -> None:
        self.opcode = opcode
        self.result: int | None = None
        self.operands: list[int | str] = []


class _Disassembler:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._module = to_words(source)
        self._notation = Notation()
        self._names = FriendlyNames()
        # The current instruction: where it starts in the module, its words, and the next unread.
        self._start: i64 = HEADER_WORDS
        self._words: list[int] = []
        self._at: i64 = 0

    def text(self) -> str:
        module = self._module
        lines = []
        while self._start < len(module):
            count = module[self._start] >> 16
            if count == 0 or self._start + count > len(module):
                raise self._invalid("has a wrong word count")
            self._words = module[self._start : self._start + count]
            lines.append(self._instruction(module[self._start] & 0xFFFF))
            self._start += count
        out = ["; SPIR-V", f"; Version: {version_name(module[1])}", f"; Bound: {module[3]}"]
        for line in lines:
            if line.opcode == op.Function:
                out.append("")
            out.append(self._format(line))
        return "\n".join(out) + "\n"

    def _format(self, line: _Line) -> str:
        result = "" if line.result is None else f"%{self._names.of(line.result)} = "
        parts = [f"{result.rjust(_INDENT)}Op{INSTRUCTIONS[line.opcode][0]}"]
        for operand in line.operands:
            parts.append(operand if isinstance(operand, str) else "%" + self._names.of(operand))
        return " ".join(parts)

    def _invalid(self, fault: str) -> InvalidInput:
        return self._source.invalid(0, f"the instruction at byte {4 * self._start:#x} {fault}")

    def _word(self) -> int:
        if self._at == len(self._words):
            raise self._invalid("has too few operands")
        self._at += 1
        return self._words[self._at - 1]

    def _instruction(self, opcode: i64) -> _Line:
        if opcode not in INSTRUCTIONS:
            raise self._invalid(f"has the unknown opcode {opcode}")
        shape = self._notation.shape(opcode)
        line = _Line(opcode)
        self._at = 1
        if shape.has_type:
            line.operands.append(self._word())
        if shape.has_result:
            line.result = self._word()
        expected = Expected(shape.kinds)
        last = ""
        while self._at < len(self._words) or expected.missing():
            kind = expected.take()
            if not kind:
                raise self._invalid("has too many operands")
            if kind.startswith("Id"):
                line.operands.append(self._word())
            else:
                last = self._literal(opcode, kind, expected)
                line.operands.append(last)
        self._notation.record(opcode, self._words)
        self._names.see(opcode, self._words, last)
        return line

    def _literal(self, opcode: i64, kind: str, expected: Expected) -> str:
        if kind == "LiteralString":
            return self._string()
        if not kind.startswith("Literal") or names_an_instruction(kind):
            return self._enumerant(kind, expected)
        type = self._notation.literal_type(opcode, kind, self._words)
        if type is None:
            raise self._invalid("has a number of no known scalar type")
        bits = 0
        for position in range(int(number_words(type.width))):
            bits |= self._word() << 32 * position
        return type.format(bits)

    def _string(self) -> str:
        start = self._at
        while not ends_string(self._word()):
            pass
        text = unpack_string(tuple(self._words[start : self._at]))
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

    def _enumerant(self, kind: str, expected: Expected) -> str:
        value = self._word()
        vocabulary = self._notation.vocabulary(kind, self._words)
        rows = vocabulary.rows_of(value)
        if rows is None:
            if kind != "LiteralExtInstInteger":
                raise self._invalid(f"has the unknown {kind} {value}")
            return str(value)
        if names_an_instruction(kind):
            expected.replace(rows[0])
        else:
            expected.add_parameters(rows)
        if not rows:
            empty = vocabulary.row(0)
            return "None" if empty is None else empty[0]
        return "|".join([row[0] for row in rows])
