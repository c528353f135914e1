"""Debug metadata for output, spelled and encoded as the schema says."""

from __future__ import annotations

from spirula.ir.debug.expressions import CONVERT, OPERATIONS
from spirula.ir.debug.model import Expression
from spirula.llvm import debug_schema as schema
from spirula.llvm.write.bitstream import signed_field
from spirula.llvm.write.metadata import Attachments, Metadata, Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

Field = Metadata | str | int | None

_REFERENCES: Final = (schema.REFERENCE, schema.STRING, schema.BOUND)
# Text must have these even if they are empty, or takes another value for them if it does not.
# fmt: off
_ALWAYS_SPELLED: Final = {
    "DIFile": ("filename", "directory"), "DIDerivedType": ("baseType",), "DINamespace": ("scope",),
    "DIEnumerator": ("name", "value"), "DICompileUnit": ("splitDebugInlining",),
    "DISubprogram": ("spFlags",), "DILexicalBlockFile": ("discriminator",),
    "DIGlobalVariable": ("isDefinition",), "DITemplateValueParameter": ("value",),
    "DITemplateTypeParameter": ("type",),
}
# fmt: on
_IS_UNSIGNED: Final = 2


class DebugNode(Node):
    def __init__(self, kind: str, attachments: Attachments, is_distinct: bool) -> None:
        super().__init__([], is_distinct)
        self._kind = schema.KINDS[kind]
        self._attachments = attachments
        # For each field that is set: its number, or the position of its operand.
        self._numbers: dict[str, int] = {}
        self._positions: dict[str, int] = {}

    def fill(self, fields: dict[str, Field]) -> DebugNode:
        """Fields that its kind does not have are passed over."""
        for label, form in self._kind.fields:
            field = fields.get(label)
            if isinstance(field, int):
                self._numbers[label] = field
                field = self._attachments.integer(field, 64) if form == schema.BOUND else None
            elif isinstance(field, str):
                field = self._attachments.string(field) if field else None
            if field is not None:
                self._positions[label] = len(self.operands)
                self.operands.append(field)
        return self

    def text(self, operands: list[str]) -> str:
        always = _ALWAYS_SPELLED.get(self._kind.name, ())
        parts: list[str] = []
        for label, form in self._kind.fields:
            number = self._numbers.get(label)
            if label in self._positions and number is None:
                operand = operands[self._positions[label]]
                parts.append(f"{label}: {operand[1:] if form == schema.STRING else operand}")
            elif number or label in always or (number is not None and form == schema.OPTIONAL):
                parts.append(f"{label}: {_spelled(form, number or 0)}")
            if form == schema.WIDE and (number or 0) >> 63 > 0:
                parts.append("isUnsigned: true")
        return f"!{self._kind.name}({', '.join(parts)})"

    def code(self) -> int:
        return self._kind.code

    def record(self, operands: list[int]) -> list[int]:
        record = [self._kind.version + int(self.is_distinct)]
        for label, form in self._kind.fields:
            number = self._numbers.get(label)
            if form in _REFERENCES:
                record.append(operands[self._positions[label]] if label in self._positions else 0)
            elif form == schema.WIDE:
                record[0] += _IS_UNSIGNED if (number or 0) >> 63 > 0 else 0
                record[1] = 64
                record.append(signed_field(number or 0))
            else:
                record.append(0 if number is None else number + int(form == schema.OPTIONAL))
        return record


def _spelled(form: str, number: int) -> str:
    if form == schema.REFERENCE:
        return "null"
    if form == schema.STRING:
        return '""'
    if form == schema.TRUTH:
        return "true" if number else "false"
    if form not in schema.WORDS:
        return str(number)
    if not form.endswith("Flag"):
        return schema.spelled(form, schema.word_for(form, number))
    words: list[str] = []
    for word, bits in schema.WORDS[form].items():
        if number & bits == bits:
            words.append(form + word)
            number &= ~bits
    return " | ".join(words) or "0"


class ExpressionNode(Node):
    def __init__(self, expression: Expression) -> None:
        super().__init__([])
        self.is_inline = True
        self._expression = expression

    def text(self, operands: list[str]) -> str:
        words: list[str] = []
        for operation in self._expression:
            words.append("DW_OP_" + OPERATIONS[operation[0]][0])
            words.extend([str(number) for number in operation[1:]])
            if operation[0] == CONVERT and schema.word_for("DW_ATE_", operation[2]):
                words[-1] = "DW_ATE_" + schema.word_for("DW_ATE_", operation[2])
        return f"!DIExpression({', '.join(words)})"

    def code(self) -> int:
        return schema.KINDS["DIExpression"].code

    def record(self, operands: list[int]) -> list[int]:
        numbers = [number for operation in self._expression for number in operation]
        return [schema.KINDS["DIExpression"].version, *numbers]
