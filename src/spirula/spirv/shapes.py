"""The operands that the grammar gives an instruction, in forms that are quick to follow."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Capability
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS, MASK_KINDS
from spirula.grammar.table import Table
from spirula.ir import opcodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from spirula.grammar.table import Row

# How the operands after the result are laid out.
ONLY_IDS: Final = 0
IDS_THEN_NUMBERS: Final = 1
# Ids, then a memory access mask, whose common bits bring no more ids.
IDS_THEN_ACCESS: Final = 2
# Anything else: follow it with `Expected`.
MIXED: Final = 3

# Volatile, Aligned and Nontemporal.
PLAIN_ACCESS: Final = 7

_DENSE_OPCODES: Final = 512
_PAIRS: Final = {
    "PairIdRefIdRef": ("IdRef", "IdRef"),
    "PairIdRefLiteralInteger": ("IdRef", "LiteralInteger"),
    # Only OpSwitch has this, and its numbers are as wide as its selector.
    "PairLiteralIntegerIdRef": ("LiteralContextDependentNumber", "IdRef"),
}


class Shape:
    """An instruction's row of the grammar, decoded."""

    def __init__(self, opcode: i64, row: Row) -> None:
        kinds = row[1].split()
        # The rows of OpenCL.std and GLSL.std.450 leave out what OpExtInst itself has.
        self.is_extended = opcodes.is_extended(opcode)
        self.has_type = self.is_extended or "IdResultType" in kinds
        self.has_result = self.is_extended or "IdResult" in kinds
        self.kinds = [kind for kind in kinds if not kind.startswith("IdResult")]
        ids = 0
        while ids < len(self.kinds) and self.kinds[ids].startswith("Id"):
            ids += 1
        self.leading_ids: i64 = ids
        self.layout: i64 = _layout(self.kinds[ids:])
        # The fewest and the most operands, for the first two layouts.
        self.fewest: i64 = len([kind for kind in self.kinds if kind[-1] not in "?*"])
        self.most: i64 = 0xFFFF if row[1].endswith("*") else len(self.kinds)


def _layout(after_ids: list[str]) -> i64:
    if not after_ids:
        return ONLY_IDS
    if after_ids == ["MemoryAccess?"]:
        return IDS_THEN_ACCESS
    for kind in after_ids:
        if not kind.startswith("LiteralInteger"):
            return MIXED
    return IDS_THEN_NUMBERS


_DECODED: Final[dict[int, Shape]] = {}


class Shapes:
    """The shapes of the opcodes met so far in one module."""

    def __init__(self) -> None:
        self._dense: list[Shape | None] = [None] * _DENSE_OPCODES
        self._sparse: dict[int, Shape] = {}

    def known(self, opcode: i64) -> Shape | None:
        return self._dense[opcode] if opcode < _DENSE_OPCODES else self._sparse.get(opcode)

    def learn(self, opcode: i64) -> Shape:
        """The shape of an opcode that the grammar has."""
        shape = _DECODED.get(opcode)
        if shape is None:
            shape = _DECODED[opcode] = Shape(opcode, INSTRUCTIONS[opcode])
        if opcode < _DENSE_OPCODES:
            self._dense[opcode] = shape
        else:
            self._sparse[opcode] = shape
        return shape


class Expected:
    """The operand kinds still to come in one instruction. An enumerant may bring more."""

    def __init__(self, kinds: list[str]) -> None:
        self._stack = kinds[::-1]

    def take(self) -> str:
        """The kind of the next operand, or nothing if there can be no more."""
        if not self._stack:
            return ""
        kind = self._stack[-1]
        if not kind.endswith("*"):
            self._stack.pop()
        kind = kind.rstrip("?*")
        if kind in _PAIRS:
            kind, second = _PAIRS[kind]
            self._stack.append(second)
        return kind

    def missing(self) -> str:
        """The kind of an operand that must still come, or nothing."""
        return "" if not self._stack or self._stack[-1][-1] in "?*" else self._stack[-1]

    def add_parameters(self, rows: list[Row]) -> None:
        for row in reversed(rows):
            if row[1]:
                self._stack.extend(row[1].split()[::-1])

    def replace(self, row: Row) -> None:
        """Go on with the operands of the instruction that this one wraps."""
        self._stack = [kind for kind in row[1].split()[::-1] if not kind.startswith("IdResult")]


def enumerant_rows(kind: str, value: int) -> list[Row] | None:
    """The row of a value, or of each bit of a mask. None if the grammar lacks one."""
    return rows_in(ENUMERANTS[kind], kind in MASK_KINDS, value)


def rows_in(table: Table, is_mask: bool, value: int) -> list[Row] | None:
    if not is_mask:
        row = table.get(value)
        return None if row is None else [row]
    rows = []
    while value:
        bit = value & -value
        if bit not in table:
            return None
        rows.append(table[bit])
        value ^= bit
    return rows


def implied_capabilities(declared: list[int]) -> set[int]:
    """These, as far as the grammar has them, and all that declaring them declares too."""
    found: set[int] = set()
    pending = list(declared)
    while pending:
        capability = pending.pop()
        row = ENUMERANTS["Capability"].get(capability)
        if capability not in found and row is not None:
            found.add(capability)
            pending.extend(row[3])
    return found


def is_for_shaders(opcode: i64) -> bool:
    """Whether each capability that enables an instruction implies Shader."""
    enabling = INSTRUCTIONS[opcode][3]
    for capability in enabling:
        if Capability.Shader not in implied_capabilities([capability]):
            return False
    return bool(enabling)


def number_words(width: i64) -> i64:
    """The words that a literal of this many bits takes."""
    return (width + 31) >> 5


def is_type_declaration(opcode: i64) -> bool:
    if opcode < op.TypePipeStorage:
        return opcodes.is_core_type(opcode)
    return opcode in INSTRUCTIONS and INSTRUCTIONS[opcode][0].startswith("Type")


def stands_outside_functions(opcode: i64) -> bool:
    """Whether it makes a value that only the module as a whole can declare."""
    if opcode < op.Function:
        return opcode >= op.ConstantTrue or opcode in (op.Undef, op.String, op.ExtInstImport)
    if not opcodes.is_vendor(opcode):
        return opcode == op.ConstantPipeStorage
    if opcode in (op.AsmTargetINTEL, op.AsmINTEL):
        return True
    if opcodes.is_alias_declaration(opcode):
        return True
    return INSTRUCTIONS[opcode][0].startswith(("Constant", "SpecConstant"))
