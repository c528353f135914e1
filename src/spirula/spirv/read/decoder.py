"""A cursor over a module's instructions, which turns their words into operands of the IR."""

from __future__ import annotations

from spirula.errors import Diagnostic, InvalidInput, Unsupported
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.opcodes import RAW
from spirula.ir.values import Inst, Location, Type, unpack_string
from spirula.spirv.binary import HEADER_WORDS, ends_string, word_at
from spirula.spirv.shapes import (
    IDS_THEN_ACCESS,
    IDS_THEN_NUMBERS,
    ONLY_IDS,
    PLAIN_ACCESS,
    Expected,
    Shape,
    Shapes,
    enumerant_rows,
    is_for_shaders,
    number_words,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from spirula.grammar.table import Row

# The opcode of what stands in for a value until its definition is read.
_AHEAD: Final = -1


class Decoder:
    """The current instruction spans the words from `start` to `end`; `at` is the next unread."""

    def __init__(
        self, module: Module, data: bytes, positions: list[int], spellings: dict[int, str]
    ) -> None:
        self.module = module
        # The module, little-endian, and its length in words.
        self.data = data
        self.size: i64 = len(data) >> 2
        self.opcode: i64 = 0
        self.start: i64 = 0
        self.at: i64 = 0
        self.end: i64 = HEADER_WORDS
        self.source_pos: i64 = 0
        self.location: Location | None = None
        # The sets whose instructions have opcodes of their own: the first opcode, by id.
        self.inline_sets: dict[int, int] = {}
        # Whether what the grammar lacks is let through, and whether the last instruction had any.
        self.is_lenient = False
        self.met_unknown = False
        # Whether the module is known to lack the capability Shader, as a kernel does.
        self.is_kernel_only = False
        # Assembly has the source position of each instruction, and its own spelling of each id.
        self._positions = positions
        self.spellings = spellings
        self._count: i64 = 0
        self._bound: i64 = word_at(data, 3)
        self._shapes = Shapes()
        # What each id stands for: an `Inst`, a `Type` or a `Block`.
        self._meanings: list[object] = [None] * int(min(self._bound, self.size))
        self._starts: dict[int, int] | None = None
        self._texts: dict[Inst, str] = {}
        self._extended_rows: dict[tuple[Inst, int, int], Row | None] = {}
        self._looks_ahead = False
        self._incomplete: list[Inst] = []

    def at_start(self) -> Decoder:
        """Another cursor over the same words, which knows no ids."""
        cursor = Decoder(self.module, self.data, self._positions, self.spellings)
        cursor.is_lenient = self.is_lenient
        return cursor

    def advance(self) -> bool:
        """Move to the next instruction, if there is one."""
        if self.end == self.size:
            return False
        if not self._positions:
            self.source_pos = self.end
        elif self._count < len(self._positions):  # Raw words can make more instructions than lines.
            self.source_pos = self._positions[self._count]
            self._count += 1
        self.seek(self.end)
        return True

    def continues_with(self, opcode: i64) -> bool:
        """Move to the next instruction if it is `opcode`, which carries on a long composite."""
        is_next = self.end < self.size and word_at(self.data, self.end) & 0xFFFF == opcode
        return is_next and self.advance()

    def step_back(self) -> None:
        """Make `advance` come to the current instruction again."""
        self.end = self.start
        self._count -= 1

    def seek(self, start: i64) -> None:
        first = word_at(self.data, start)
        self.opcode = first & 0xFFFF
        self.start = start
        self.at = start + 1
        self.end = start + (first >> 16)
        if self.end == start:
            raise self.invalid("an instruction has a word count of 0")
        if self.end > self.size:
            raise self.invalid("the module ends inside an instruction")

    def definitions(self) -> dict[int, int]:
        """The start of the known instruction that defines each id, even one not yet reached."""
        if self._starts is None:
            self._starts = {}
            scout = self.at_start()
            while scout.advance():
                if scout.is_unknown():
                    continue
                shape = scout.shape(scout.opcode)
                if shape.has_type:
                    scout.word()
                if shape.has_result:
                    self._starts.setdefault(scout.word(), scout.start)
        return self._starts

    def find_definition(self, id: i64) -> i64:
        if id not in self.definitions():
            raise self.invalid(f"{self.spell(id)} is never defined")
        return self.definitions()[id]

    # Refusals

    def spell(self, id: i64) -> str:
        return "%" + self.spellings.get(id, str(id))

    def diagnostic(self, message: str, help: str = "") -> Diagnostic:
        diagnostic = self.module.source.diagnostic("error", self.source_pos, message, help)
        if not diagnostic.line:
            diagnostic.instruction = f"{self.name()} at byte {4 * self.start:#x}"
        return diagnostic

    def name(self) -> str:
        known = self.opcode in INSTRUCTIONS
        return f"Op{INSTRUCTIONS[self.opcode][0]}" if known else f"opcode {self.opcode}"

    def invalid(self, message: str) -> InvalidInput:
        return InvalidInput(self.diagnostic(message))

    def unsupported(self, message: str, help: str) -> Unsupported:
        return Unsupported(self.diagnostic(message, help))

    # Ids

    def id_limit(self) -> i64:
        """No id from this one on is defined."""
        return len(self._meanings)

    def meaning(self, id: i64) -> object:
        return self._meanings[id] if id < len(self._meanings) else None

    def define(self, id: i64, meaning: object) -> None:
        if id == 0 or id >= self._bound:
            raise self.invalid(f"the id {id} is not between 0 and the bound, {self._bound}")
        if id >= len(self._meanings):
            self._meanings.extend([None] * (id + 1 - len(self._meanings)))
        if self._meanings[id] is not None:
            raise self.invalid(f"{self.spell(id)} is defined twice")
        self._meanings[id] = meaning

    def type(self) -> Type:
        id = self.word()
        found = self.meaning(id)
        if isinstance(found, Type):
            return found
        raise self.invalid(f"{self.spell(id)} is not a type that is defined by this point")

    def value(self) -> Inst:
        """The next operand. If it is defined later, a stand-in: see `complete`."""
        id = self.word()
        found = self.meaning(id)
        if isinstance(found, Inst):
            return found
        if isinstance(found, Type):
            return self.module.types.operand(found)
        stand_in = Inst(_AHEAD, self.module.types.void, [])
        stand_in.id = id
        stand_in.source_pos = self.source_pos
        self._looks_ahead = True
        return stand_in

    def complete(self, inst: Inst) -> bool:
        """Whether the operands just read are all defined. If not, `resolve_all` patches `inst`."""
        if not self._looks_ahead:
            return True
        self._looks_ahead = False
        self._incomplete.append(inst)
        return False

    def resolve_all(self) -> None:
        for inst in self._incomplete:
            inst.args = [self._resolved(arg) if arg.op == _AHEAD else arg for arg in inst.args]

    def _resolved(self, stand_in: Inst) -> Inst:
        found = self.meaning(stand_in.id)
        if isinstance(found, Inst):
            return found
        if isinstance(found, Type):
            return self.module.types.operand(found)
        fault = "is a label, not a value" if isinstance(found, Block) else "is never defined"
        raise self.module.source.invalid(stand_in.source_pos, f"{self.spell(stand_in.id)} {fault}")

    # Operands

    def word(self) -> i64:
        at = self.at
        if at >= self.end:
            raise self.invalid(f"{self.name()} has too few operands")
        self.at = at + 1
        return word_at(self.data, at)

    def words(self, start: i64, end: i64) -> list[int]:
        found: list[int] = []
        while start < end:
            found.append(word_at(self.data, start))
            start += 1
        return found

    def peek(self) -> i64:
        """The next operand, which stays unread; 0 if there is none."""
        return word_at(self.data, self.at) if self.at < self.end else 0

    def finish(self) -> None:
        if self.at != self.end:
            raise self.invalid(f"{self.name()} has too many operands")

    def string_words(self) -> list[int]:
        start = self.at
        while not ends_string(self.word()):
            pass
        return self.words(start, self.at)

    def string(self) -> str:
        start = self.at
        while not ends_string(self.word()):
            pass
        padded = self.data[start << 2 : self.at << 2]
        return padded[: padded.index(0)].decode("utf-8", "surrogateescape")

    def text_of(self, string: Inst) -> str:
        """The text of an OpString or an OpExtInstImport, which many instructions may name."""
        if string not in self._texts:
            self._texts[string] = unpack_string(string.literals)
        return self._texts[string]

    def number(self, type: Type) -> int:
        """A literal as wide as `type`, without the bits that only extend its sign."""
        if type.op != op.TypeInt and type.op != op.TypeFloat:
            raise self.invalid(f"{self.name()} needs an integer or floating-point type")
        bits = 0
        for position in range(int(number_words(type.width))):
            word: int = self.word()
            bits |= word << 32 * position
        return bits & ((1 << type.width) - 1) if type.width & 31 else bits

    def shape(self, opcode: i64) -> Shape:
        shape = self._shapes.known(opcode)
        if shape is not None:
            return shape
        if opcode not in INSTRUCTIONS:
            raise self.invalid(f"{opcode & 0xFFFF} is not the number of a known instruction")
        if self.is_kernel_only and is_for_shaders(opcode):
            raise self.invalid(f"{self.name()} belongs in a shader, and this module is a kernel")
        return self._shapes.learn(opcode)

    def instruction(self) -> Inst:
        """The current instruction, whose id is not yet defined and which is not yet `complete`."""
        opcode = self.opcode
        self.met_unknown = False
        shape = self.shape(opcode)
        inst = Inst(opcode, self.type() if shape.has_type else self.module.types.void, [])
        inst.source_pos = self.source_pos
        inst.location = self.location
        if shape.has_result:
            inst.id = self.word()
            if inst.id == 0:
                raise self.invalid("0 is not an id")
        if opcode == op.ExtInst and self.peek() in self.inline_sets:
            first: i64 = self.inline_sets[self.word()]
            inst.op = first + min(self.word(), 0xFFFF)
            if self.is_lenient and inst.op not in INSTRUCTIONS:
                self.met_unknown = True
                return inst
            shape = self.shape(inst.op)
        count = self.end - self.at
        layout = shape.layout
        if layout == ONLY_IDS and shape.fewest <= count <= shape.most:
            while self.at < self.end:
                inst.args.append(self.value())
        elif opcode == op.Constant and count == 1 and inst.type.width == 32:
            bits: int = self.word()
            inst.literals = (bits,)
        elif opcode == op.Variable and count == 1 and self.peek() == StorageClass.Function:
            self.at += 1
            inst.literals = (StorageClass.Function,)
        elif (layout == IDS_THEN_NUMBERS and shape.fewest <= count <= shape.most) or (
            layout == IDS_THEN_ACCESS and self._has_plain_access(shape.leading_ids)
        ):
            ids_end = min(self.at + shape.leading_ids, self.end)
            while self.at < ids_end:
                inst.args.append(self.value())
            if self.at < self.end:
                inst.literals = tuple(self.words(self.at, self.end))
        else:
            self.operands(inst, shape.kinds)
        return inst

    def is_unknown(self) -> bool:
        """Whether the current opcode is one that the grammar lacks, and is to be let through."""
        return self.is_lenient and self.opcode not in INSTRUCTIONS

    def unknown_instruction(self) -> Inst:
        """It has a result if it starts with a type, and then an id that nothing known defines."""
        self.met_unknown = False
        operands = self.words(self.start + 1, self.end)
        inst = Inst(op.Nop, self.module.types.void, [])
        inst.source_pos = self.source_pos
        inst.location = self.location
        type = self.meaning(operands[0]) if len(operands) > 1 else None
        if isinstance(type, Type) and self.is_unclaimed(operands[1]):
            inst.type = type
            inst.id = operands[1]
        self.make_raw(inst)
        return inst

    def is_unclaimed(self, id: i64) -> bool:
        return 0 < id < self._bound and self.meaning(id) is None and id not in self.definitions()

    def make_raw(self, inst: Inst) -> None:
        first = self.start + (3 if inst.id else 1)
        inst.become(RAW + self.opcode, [], tuple(self.words(first, self.end)))

    def _has_plain_access(self, ids: i64) -> bool:
        at = self.at + ids
        if at >= self.end:
            return at == self.end
        mask = word_at(self.data, at)
        return mask <= PLAIN_ACCESS and self.end == at + 1 + (mask >> 1 & 1)

    def operands(self, inst: Inst, kinds: list[str]) -> None:
        """Read the rest of the instruction, which is of these kinds, into `inst`."""
        expected = Expected(kinds)
        literals: list[int] = []
        while self.at < self.end:
            kind = expected.take()
            if not kind:
                self.finish()
            elif kind.startswith("Id"):
                inst.args.append(self.value())
            elif kind == "Padding":
                self.at += 1
            elif kind == "LiteralString":
                literals.extend(self.string_words())
            elif kind == "LiteralContextDependentNumber":
                literals.append(self.number(inst.type))
            else:
                literals.append(self.word())
                if not self._follow(inst, expected, kind, literals[-1]):
                    self.met_unknown = True
                    inst.literals = tuple(literals + self.words(self.at, self.end))
                    self.at = self.end
                    return
        if expected.missing():
            raise self.invalid(f"{self.name()} lacks an operand of kind {expected.missing()}")
        inst.literals = tuple(literals)

    def _follow(self, inst: Inst, expected: Expected, kind: str, value: int) -> bool:
        """Expect the operands that the one-word operand `value` brings, if they are known."""
        if kind == "LiteralSpecConstantOpInteger":
            if not op.AccessChain <= value <= 0xFFFF or not self.shape(value).has_type:
                raise self.invalid(f"OpSpecConstantOp cannot wrap the opcode {value}")
            expected.replace(INSTRUCTIONS[value])
        elif kind == "LiteralExtInstInteger":
            row = self._extended_row(inst.args[0], value)
            if row is not None:
                expected.replace(row)
        elif not kind.startswith("Literal"):
            rows = enumerant_rows(kind, value)
            if rows is None:
                if self.is_lenient:  # It may bring operands, if any of its kind does.
                    return not any(row[1] for row in ENUMERANTS[kind].values())
                raise self.invalid(f"{value} is not a known {kind}")
            expected.add_parameters(rows)
        return True

    def _extended_row(self, imported: Inst, number: int) -> Row | None:
        key = (imported, number, int(self.end - self.at))
        if key not in self._extended_rows:
            if imported.op != op.ExtInstImport:
                raise self.invalid("the instruction set is not an OpExtInstImport")
            from spirula.spirv.extended_sets import operand_row

            self._extended_rows[key] = operand_row(self.text_of(imported), number, key[2])
        return self._extended_rows[key]
