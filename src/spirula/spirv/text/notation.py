"""What the spelling of an operand depends on: earlier instructions, and the grammar's names."""

from __future__ import annotations

from spirula.grammar import glsl_std, op, opencl_std
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS, MASK_KINDS
from spirula.grammar.table import Table
from spirula.input.limits import MAX_INTEGER_WIDTH
from spirula.ir.values import unpack_string
from spirula.spirv.shapes import Shape, Shapes, rows_in
from spirula.spirv.text.numbers import NumberType, float_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from spirula.grammar.table import Row

_INLINE_SETS: Final = {opencl_std.SET_NAME: opencl_std.FIRST, glsl_std.SET_NAME: glsl_std.FIRST}


class Vocabulary:
    """The names of one kind of operand. With `first`, only those of one set of instructions."""

    def __init__(self, table: Table, is_mask: bool = False, first: int | None = None) -> None:
        self.is_mask = is_mask
        self._table = table
        self._first = first or 0
        self._end = 1 << 32 if first is None else first + 0x10000
        self._values: dict[str, int] = {}

    def value(self, name: str) -> int | None:
        if name not in self._values:
            number = self._table.number_of(name, self._first)
            if not self._first <= number < self._end:
                return None
            self._values[name] = number - self._first
        return self._values[name]

    def row(self, value: int) -> Row | None:
        return self._table.get(self._first + value) if self._first + value < self._end else None

    def rows_of(self, value: int) -> list[Row] | None:
        if self.is_mask:
            return rows_in(self._table, True, value)
        row = self.row(value)
        return None if row is None else [row]


class Notation:
    """Instructions are lists of words here, with the opcode in the low half of the first."""

    def __init__(self) -> None:
        self.opcodes = Vocabulary(INSTRUCTIONS, False, 0)
        self.plain = NumberType(32)
        self.single = NumberType(32, False, 8)
        # The id of each value's type, and what each id of a number type stands for.
        self.value_types: dict[int, int] = {}
        self.number_types: dict[int, NumberType] = {}
        self._shapes = Shapes()
        self._set_names: dict[int, str] = {}
        self._vocabularies: dict[str, Vocabulary] = {}

    def shape(self, opcode: i64) -> Shape:
        return self._shapes.known(opcode) or self._shapes.learn(opcode)

    def record(self, opcode: i64, words: list[int]) -> None:
        """Remember what later instructions need to know of this one."""
        if len(words) < 3:
            return
        if self.shape(opcode).has_type:
            self.value_types[words[2]] = words[1]
        elif opcode == op.ExtInstImport:
            self._set_names[words[1]] = unpack_string(tuple(words[2:]))
        elif opcode == op.TypeInt and len(words) > 3 and 0 < words[2] <= MAX_INTEGER_WIDTH:
            self.number_types[words[1]] = NumberType(words[2], words[3] != 0)
        elif opcode == op.TypeFloat:
            type = float_type(words[2], words[3] if len(words) > 3 else None)
            if type is not None:
                self.number_types[words[1]] = type

    def literal_type(self, opcode: i64, kind: str, words: list[int]) -> NumberType | None:
        """The type of a numeric operand of the instruction that starts with `words`."""
        if kind != "LiteralContextDependentNumber":
            return self.single if kind == "LiteralFloat" else self.plain
        type = self.value_types.get(words[1], 0) if opcode == op.Switch else words[1]
        return self.number_types.get(type)

    def vocabulary(self, kind: str, words: list[int]) -> Vocabulary:
        """The names for an operand of the instruction that starts with `words`."""
        if kind == "LiteralSpecConstantOpInteger":
            return self.opcodes
        set_name = "" if kind in ENUMERANTS else self._set_names.get(words[3], "")
        key = f"{set_name} {kind}" if set_name else kind
        if key not in self._vocabularies:
            self._vocabularies[key] = _vocabulary(kind, set_name)
        return self._vocabularies[key]


def _vocabulary(kind: str, set_name: str) -> Vocabulary:
    if kind in ENUMERANTS:
        return Vocabulary(ENUMERANTS[kind], kind in MASK_KINDS)
    if set_name in _INLINE_SETS:
        return Vocabulary(INSTRUCTIONS, False, _INLINE_SETS[set_name])
    from spirula.grammar.extended import EXTENDED_ENUMERANTS, EXTENDED_MASK_KINDS, EXTENDED_SETS

    if set_name.startswith("NonSemantic.ClspvReflection."):  # Its name ends in its revision.
        set_name = "NonSemantic.ClspvReflection"
    if kind == "LiteralExtInstInteger":
        return Vocabulary(EXTENDED_SETS.get(set_name) or Table("\n"))
    table = EXTENDED_ENUMERANTS.get((set_name, kind)) or Table("\n")
    return Vocabulary(table, kind in EXTENDED_MASK_KINDS)


def names_an_instruction(kind: str) -> bool:
    return kind == "LiteralExtInstInteger" or kind == "LiteralSpecConstantOpInteger"
