"""Gathers a module's debug information as a reader meets it, into `Module.debug`."""

from __future__ import annotations

from spirula.ir.constants import known_bits
from spirula.ir.debug import expressions, model
from spirula.ir.debug.model import Entity, Expression
from spirula.ir.debug.program import Program, Record
from spirula.ir.debug.repair import MALFORMED, repair
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Location
from spirula.llvm.debug_schema import METADATA_VERSION
from spirula.llvm.read.debug.entities import Entities
from spirula.llvm.read.debug.fields import Decoder, Field
from spirula.llvm.read.metadata import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WORD_MASK: Final = 0xFFFFFFFF
_LOST_EXPRESSIONS: Final = "values that are made of several, or by operations that SPIR-V lacks"


# The line, column, scope and inlined call of a `!DILocation`.
Position = tuple[int, int, Node | None, Node | None]


class Note:
    """A record, or a call of an intrinsic. `kind` is "value", "declare", "label" or the like."""

    def __init__(self, block: Block, source_pos: int, kind: str) -> None:
        self.block = block
        self.source_pos = source_pos
        self.kind = kind
        self.operands: list[Field] = []
        # A call has none here, but one among those of the instructions.
        self.position: Position | None = None


class DebugImporter:
    """A reader calls `attach` for each symbol, `add_body` for each body, and at last `finish`."""

    def __init__(self, module: Module, decoder: Decoder) -> None:
        self._module = module
        self.program = Program(module)
        self._entities = Entities(self.program, decoder)
        # The `!dbg` of each function and global variable.
        self._attached: dict[Inst, Node] = {}
        self._locations: dict[Position, Location] = {}
        self._calls: dict[Node, Location | None] = {}
        self._expressions: dict[Node | None, Expression | None] = {}

    def attach(self, symbol: Inst, attachments: dict[str, Node]) -> None:
        if "dbg" in attachments:
            self._attached[symbol] = attachments["dbg"]

    def position(self, node: Node | None) -> Position:
        fields = self._entities.fields(node)
        line, column = fields.number("line"), fields.number("column")
        return line, column, fields.node("scope"), fields.node("inlinedAt")

    def add_body(
        self, function: Function, positions: dict[int, Position], notes: list[Note]
    ) -> None:
        """`positions` are those of the instructions, by `source_pos`."""
        entity = self._entities.get(self._attached.get(function))
        if entity is not None:
            self.program.functions[function] = entity
            for inst in function.instructions():
                inst.location = self._location(positions.get(inst.source_pos))
            for note in notes:
                self._add_record(
                    note, self._location(note.position or positions.get(note.source_pos))
                )
        # Bitcode forgets the nodes that only one function has.
        self._entities.finish()

    def _location(self, position: Position | None) -> Location | None:
        if position is None:
            return None
        found = self._locations.get(position)
        if found is None:
            found = self._locations[position] = self._make_location(position)
            found.inlined_at = self._inlined_call(position[3])
        return found

    def _make_location(self, position: Position) -> Location:
        line, column, scope, _ = position
        location = Location(self._entities.file_of(scope), line & _WORD_MASK, column & _WORD_MASK)
        location.scope = self._entities.get(scope)
        return location

    def _inlined_call(self, start: Node | None) -> Location | None:
        chain: list[Node] = []
        node = start
        while node is not None and node not in self._calls:
            self._calls[node] = None  # This also ends a cycle.
            chain.append(node)
            node = self._entities.fields(node).node("inlinedAt")
        outer = None if node is None else self._calls[node]
        for link in reversed(chain):
            call = self._calls[link] = self._make_location(self.position(link))
            call.inlined_at = outer
            outer = call
        return outer

    def _add_record(self, note: Note, location: Location | None) -> None:
        kind, operands = note.kind, note.operands
        if kind == "label":
            self.program.lose("labels")
            return
        if kind == "value" and len(operands) == 4:  # An old form has an offset in second place.
            del operands[1]
        nodes = [one if isinstance(one, Node) else None for one in operands[1:3]]
        variable = self._entities.get(nodes[0]) if len(nodes) == 2 else None
        if variable is None or variable.kind != model.LOCAL or location is None:
            self.program.lose(MALFORMED)
            return
        value = operands[0]
        if isinstance(value, Node):  # A list of arguments, or an empty tuple.
            listed = self._entities.fields(value).listed
            value = listed[0] if listed else None
        expression = self._expression(nodes[1])
        if expression is None:
            self.program.lose(_LOST_EXPRESSIONS)
            value = None
            expression = expressions.fragment(expressions.split(self._numbers(nodes[1])[-3:]) or ())
        record = Record(variable, value if isinstance(value, Inst) else None, expression, location)
        record.is_address = kind == "declare" or kind == "addr"
        record.source_pos = note.source_pos
        self.program.records.setdefault(note.block, []).append(record)

    def _numbers(self, expression: Node | None) -> list[int]:
        listed = self._entities.fields(expression).listed
        return [number if isinstance(number, int) else -1 for number in listed]

    def _expression(self, node: Node | None) -> Expression | None:
        if node not in self._expressions:
            self._expressions[node] = expressions.split(self._numbers(node))
        return self._expressions[node]

    def finish(self, named: dict[str, list[Node]]) -> None:
        program = self.program
        units = named["llvm.dbg.cu"]
        settings = self._settings(named.get("llvm.module.flags", []))
        if settings.get("Debug Info Version") != METADATA_VERSION:
            program.lose("everything", "as LLVM does without the flag 'Debug Info Version' 3")
        elif units:
            program.dwarf_version = settings.get("Dwarf Version") or program.dwarf_version
            for unit in units:
                self._read_unit(unit)
            for variable in self._module.globals:
                if variable in self._attached:
                    self._read_global(self._attached[variable], variable)
            self._entities.finish()
            repair(program)
            self._module.debug = program
            return
        for function in program.functions:
            for inst in function.instructions():
                inst.location = None

    def _settings(self, flags: list[Node]) -> dict[str, int]:
        settings: dict[str, int] = {}
        for flag in flags:
            listed = self._entities.fields(flag).listed
            if len(listed) == 3:
                name, value = listed[1], listed[2]
                if isinstance(name, str) and isinstance(value, Inst):
                    settings[name] = (known_bits(value) or 0) & _WORD_MASK
        return settings

    def _read_unit(self, node: Node) -> None:
        entities = self._entities
        unit = entities.get(node)
        fields = entities.fields(node)
        owned: list[Entity | None] = []
        for name in ("enums", "retainedTypes", "imports"):
            owned.extend(entities.all(fields.node(name)))
        owned.extend(
            [self._read_global(one, None) for one in entities.nodes(fields.node("globals"))]
        )
        for entity in owned:
            if entity is not None and entity.unit is None:
                entity.unit = unit

    def _read_global(self, node: Node, variable: Inst | None) -> Entity | None:
        fields = self._entities.fields(node)
        entity = self._entities.get(fields.node("var"))
        if entity is None or entity.kind != model.GLOBAL:
            return None
        expression = self._expression(fields.node("expr"))
        opcodes = None if expression is None else [operation[0] for operation in expression]
        in_space = [expressions.CONSTANT, expressions.SWAP, expressions.DEREFERENCE_IN_SPACE]
        if expression and opcodes == [expressions.CONSTANT, expressions.STACK_VALUE]:
            entity.value = self._module.constants.number(self._module.types.u64, expression[0][1])
        elif opcodes != [] and opcodes != in_space:  # The variable itself tells its space.
            self.program.lose("the addresses of global variables that are split or merged")
        elif variable is not None:
            entity.value = variable
        return entity
