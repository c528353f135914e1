"""A module's instructions as they stand in its words, with what it declares about itself."""

from __future__ import annotations

from spirula.errors import InvalidInput
from spirula.grammar import op
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS
from spirula.ir.values import Inst
from spirula.spirv.read.decoder import Decoder
from spirula.spirv.shapes import implied_capabilities

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_UNLISTED_EXTENSIONS: Final = ("SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction")
_HELP: Final = "the output would be invalid too; fix the input, or the step that wrote it"


class Statement:
    """One instruction. `words` are those after its opcode."""

    def __init__(self, opcode: i64, words: list[int], source_pos: i64, start: i64) -> None:
        self.op = opcode
        self.words = words
        self.source_pos = source_pos
        self.start = start

    @property
    def name(self) -> str:
        row = INSTRUCTIONS.get(self.op)
        return f"opcode {self.op}" if row is None else f"Op{row[0]}"


class Listing:
    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder
        self.module = decoder.module
        self.statements: list[Statement] = []
        cursor = decoder.at_start()
        while cursor.advance():
            words = cursor.words(cursor.at, cursor.end)
            self.statements.append(Statement(cursor.opcode, words, cursor.source_pos, cursor.start))
        # The declared capabilities, and those that they imply.
        self.capabilities = implied_capabilities(self.module.capabilities)
        self._has_unknown_extension: bool | None = None

    def has(self, *capabilities: int) -> bool:
        return not self.capabilities.isdisjoint(capabilities)

    def has_unknown_extension(self) -> bool:
        """Such an extension may bring any instruction or enumerant."""
        if self._has_unknown_extension is None:
            unknown = set(self.module.extensions).difference(_UNLISTED_EXTENSIONS)
            for table in [INSTRUCTIONS, *ENUMERANTS.values()] if unknown else []:
                for row in table.values():
                    unknown.difference_update(row[4])
            self._has_unknown_extension = bool(unknown)
        return self._has_unknown_extension

    def statement_of(self, opcode: i64, position: int, id: int) -> Statement:
        """The first with this opcode that has `id` at `position`, which must exist."""
        for statement in self.statements:
            if statement.op == opcode and statement.words[position] == id:
                return statement
        raise AssertionError(f"no statement has the id {id}")

    def entry_statement(self, function: Inst) -> Statement:
        return self.statement_of(op.EntryPoint, 1, function.id)

    def invalid(self, statement: Statement, message: str) -> InvalidInput:
        diagnostic = self.module.source.diagnostic("error", statement.source_pos, message, _HELP)
        if not diagnostic.line:
            diagnostic.instruction = f"{statement.name} at byte {4 * statement.start:#x}"
        return InvalidInput(diagnostic)

    def invalid_at(self, inst: Inst, message: str) -> InvalidInput:
        return self.module.invalid(inst, message, _HELP)
