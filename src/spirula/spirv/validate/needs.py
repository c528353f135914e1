"""Whether a module declares the capabilities, extensions and version that it needs."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Capability, Decoration
from spirula.grammar.extended import EXTENDED_SETS
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS, MASK_KINDS
from spirula.grammar.table import Table
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE
from spirula.ir.printer import enumerant_name
from spirula.ir.values import unpack_string
from spirula.options import version_name
from spirula.spirv.binary import ends_string
from spirula.spirv.extended_sets import is_known_set
from spirula.spirv.shapes import ONLY_IDS, Expected, Shape, enumerant_rows
from spirula.spirv.validate.listing import Listing, Statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.grammar.table import Row

# These may be declared with no capability, or else have rules of their own for it.
_FREE: Final = {
    "BuiltIn": (BuiltIn.PointSize, BuiltIn.ClipDistance, BuiltIn.CullDistance),
    "Decoration": (Decoration.FPRoundingMode,),
}
_FREE_KINDS: Final = ("Capability", "FPRoundingMode")
_FIRST_VENDOR_BIT: Final = 1 << 16
_CORE_LOOP_CONTROLS: Final = 0x1FF


def check_needs(listing: Listing) -> None:
    checker = _Checker(listing)
    for statement in listing.statements:
        checker.check(statement)
    if not listing.has(Capability.Shader, Capability.Kernel):
        checker.unknown(listing.statements[0], "a module that is neither Shader nor Kernel")


class _Checker:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._module = listing.module
        self._shapes: dict[int, Shape] = {}
        # The instructions of each imported set that is known in full.
        self._sets: dict[int, Table] = {}
        self._passed: set[tuple[str, int]] = set()

    def check(self, statement: Statement) -> None:
        opcode = statement.op
        shape = self._shapes.get(opcode)
        if shape is None:
            row = INSTRUCTIONS.get(opcode)
            if row is None:
                if opcode < FIRST_VENDOR_OPCODE:
                    self.unknown(statement, statement.name)
                return
            self._require_capability(statement, statement.name, row)
            if not row[3]:
                self._require_version(statement, statement.name, row)
            shape = self._shapes[opcode] = self._listing.decoder.shape(opcode)
        if opcode == op.ExtInstImport:
            self._check_set(statement)
        elif opcode == op.ExtInst:
            if not self._is_in_set(statement.words[2], statement.words[3]):
                self.unknown(statement, f"the extended instruction {statement.words[3]}")
        elif shape.layout != ONLY_IDS and opcode not in (op.Switch, op.SpecConstantOp):
            self._check_operands(statement, shape)

    def unknown(self, statement: Statement, what: str) -> None:
        if not self._listing.has_unknown_extension():
            raise self._listing.invalid(statement, f"{what} is not known to SPIR-V")

    def _check_set(self, statement: Statement) -> None:
        name = unpack_string(tuple(statement.words[1:]))
        if name.startswith("NonSemantic."):
            row = ("", "", 0x10600, (), ("SPV_KHR_non_semantic_info",))
            self._require_version(statement, f"the instruction set {name}", row)
        elif name in EXTENDED_SETS:
            self._sets[statement.words[0]] = EXTENDED_SETS[name]
        elif statement.words[0] not in self._listing.decoder.inline_sets and not is_known_set(name):
            self.unknown(statement, f"the instruction set '{name}'")

    def _is_in_set(self, id: int, number: int) -> bool:
        first = self._listing.decoder.inline_sets.get(id)
        if first is not None:
            return first + min(number, 0xFFFF) in INSTRUCTIONS
        table = self._sets.get(id)
        return table is None or number in table

    def _check_operands(self, statement: Statement, shape: Shape) -> None:
        words = statement.words
        at = int(shape.has_type) + int(shape.has_result)
        expected = Expected(shape.kinds)
        while at < len(words):
            kind = expected.take()
            if not kind and statement.op == op.LoopMerge and words[2] <= _CORE_LOOP_CONTROLS:
                raise self._listing.invalid(statement, "OpLoopMerge has too many operands")
            if kind == "LiteralString":
                while at < len(words) - 1 and not ends_string(words[at]):
                    at += 1
            elif kind in ENUMERANTS:
                rows = enumerant_rows(kind, words[at])
                if rows is None:
                    if kind not in MASK_KINDS or words[at] < _FIRST_VENDOR_BIT:
                        self.unknown(statement, f"the {kind} {words[at]}")
                    return
                self._check_enumerant(statement, kind, words[at], rows)
                expected.add_parameters(rows)
            at += 1

    def _check_enumerant(
        self, statement: Statement, kind: str, value: int, rows: list[Row]
    ) -> None:
        if (kind, value) in self._passed or value in _FREE.get(kind, ()):
            return
        self._passed.add((kind, value))
        if (kind, value) == (
            "Decoration",
            Decoration.BufferBlock,
        ) and self._module.version > 0x10300:
            raise self._listing.invalid(statement, "BufferBlock is gone from SPIR-V 1.4 on")
        for row in rows:
            is_amd = kind == "GroupOperation" and "SPV_AMD_shader_ballot" in self._module.extensions
            if kind not in _FREE_KINDS and not is_amd:
                self._require_capability(statement, f"the {kind} {row[0]}", row)
            self._require_version(statement, f"the {kind} {row[0]}", row)

    def _require_capability(self, statement: Statement, what: str, row: Row) -> None:
        if row[3] and self._listing.capabilities.isdisjoint(row[3]):
            if "SPV_AMD_shader_ballot" in row[4] and row[4][0] in self._module.extensions:
                return
            names = " or ".join([enumerant_name("Capability", each) for each in row[3][:3]])
            raise self._listing.invalid(statement, f"{what} needs the capability {names}")

    def _require_version(self, statement: Statement, what: str, row: Row) -> None:
        if 0 < row[2] <= self._module.version or not (row[2] or row[4]):
            return
        if not any(extension in self._module.extensions for extension in row[4]):
            ways = [f"SPIR-V {version_name(row[2])}"] if row[2] else []
            ways += [f"the extension {extension}" for extension in row[4][:1]]
            raise self._listing.invalid(statement, f"{what} needs {' or '.join(ways)}")
