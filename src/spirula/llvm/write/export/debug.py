"""Turns `Module.debug` into metadata, and into calls of the `llvm.dbg` intrinsics."""

from __future__ import annotations

from spirula.analysis.debug_places import Places, described_functions
from spirula.grammar import op
from spirula.grammar.enums import LinkageType, StorageClass
from spirula.ir.debug import expressions, model
from spirula.ir.debug.model import Entity, Expression
from spirula.ir.debug.program import Program, Record
from spirula.ir.module import Function, set_linkage
from spirula.ir.values import Inst, Location, is_variable
from spirula.llvm.debug_schema import METADATA_VERSION
from spirula.llvm.write.export.debug_entities import EntityNodes
from spirula.llvm.write.metadata import Attachments, DebugLocation, Node, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# How LLVM's linker is to merge a flag of the module.
_WARN_IF_DIFFERENT: Final = 2
_TAKE_THE_GREATER: Final = 7


def describe(program: Program, attachments: Attachments) -> None:
    """It must come after the last pass."""
    entities = EntityNodes(program, attachments)
    entities.fill_all()
    for entity in program.entities:
        if entity.kind == model.UNIT:
            attachments.add_named("llvm.dbg.cu", entities.nodes[entity])
    dwarf = program.dwarf_version if 2 <= program.dwarf_version <= 5 else 4
    _add_flag(attachments, _TAKE_THE_GREATER, "Dwarf Version", dwarf)
    _add_flag(attachments, _WARN_IF_DIFFERENT, "Debug Info Version", METADATA_VERSION)
    bodies = _Bodies(program, attachments, entities)
    for function, entity in described_functions(program).items():
        attachments.attach(function, "dbg", entities.nodes[entity])
        bodies.describe(function, entity)


def _add_flag(attachments: Attachments, merging: int, name: str, number: int) -> None:
    parts = [attachments.integer(merging), attachments.string(name), attachments.integer(number)]
    attachments.add_named("llvm.module.flags", Node([*parts]))


class _Bodies:
    def __init__(self, program: Program, attachments: Attachments, entities: EntityNodes) -> None:
        self._module = program.module
        self._attachments = attachments
        self._entities = entities
        self._globals = set(program.module.globals)
        self._program = program
        self._locations: dict[Location, DebugLocation] = {}
        self._calls: dict[Location | None, Node | None] = {None: None}
        self._file_blocks: dict[tuple[Entity, str], Node] = {}
        self._intrinsics: dict[str, Function] = {}

    def describe(self, function: Function, entity: Entity) -> None:
        places = Places(self._program, function, entity)
        # LLVM insists on a location for a call that it might inline.
        nowhere = DebugLocation(0, 0, self._entities.nodes[entity], None)
        for inst in function.instructions():
            location = places.location(inst)
            if location is not None:
                self._attachments.locations[inst] = self._location(location)
            elif inst.op == op.FunctionCall and inst.args[0] in self._program.functions:
                self._attachments.locations[inst] = nowhere
        for block in function.blocks:
            records = places.records(block)
            if records:
                body: list[Inst] = []
                for position, inst in enumerate([*block.body, block.terminator]):
                    for record in records.get(position, []):
                        self._add_call(record, body)
                    body.append(inst)
                block.body = body[:-1]

    def _location(self, location: Location) -> DebugLocation:
        found = self._locations.get(location)
        if found is None:
            for link in location.calls_outside(self._calls):
                self._calls[link] = self._make_location(link, True)
            found = self._locations[location] = self._make_location(location, False)
        return found

    def _make_location(self, location: Location, is_distinct: bool) -> DebugLocation:
        assert location.scope is not None
        scope: Node = self._entities.nodes[location.scope]
        if location.file != location.scope.file:  # LLVM takes a line's file from its scope.
            key = (location.scope, location.file)
            if key not in self._file_blocks:
                file = self._entities.file(location.file)
                block = self._entities.new("DILexicalBlockFile", {"scope": scope, "file": file})
                self._file_blocks[key] = block
            scope = self._file_blocks[key]
        call = self._calls[location.inlined_at]
        return DebugLocation(location.line, location.column, scope, call, is_distinct)

    def _add_call(self, record: Record, body: list[Inst]) -> None:
        module, attachments = self._module, self._attachments
        expression = _fitted(record.expression, record.variable)
        if expression is None:
            return
        value = record.value
        if value is not None and not self._is_written(value):
            value = None
        is_declare = record.is_address and value is not None and value.type.is_pointer
        if value is None or (record.is_address and not is_declare):
            value = module.constants.undefined(module.types.u32)
        parts = [Value(value), self._entities.nodes[record.variable]]
        args = [attachments.argument(part) for part in parts]
        args.append(attachments.argument(self._entities.expression(expression)))
        callee = self._intrinsic("llvm.dbg.declare" if is_declare else "llvm.dbg.value")
        call = Inst(op.FunctionCall, module.types.void, [callee, *args])
        attachments.locations[call] = self._location(record.location)
        body.append(call)

    def _is_written(self, value: Inst) -> bool:
        """A pass may have removed a global variable, such as a builtin."""
        is_global = is_variable(value) and value.type.space != StorageClass.Function
        return not is_global or value in self._globals

    def _intrinsic(self, name: str) -> Function:
        if name not in self._intrinsics:
            types = self._module.types
            signature = types.function(types.void, [self._attachments.metadata_type()] * 3)
            function = self._intrinsics[name] = Function(signature, name)
            set_linkage(function, LinkageType.Import)
            self._module.functions.append(function)
        return self._intrinsics[name]


def _fitted(expression: Expression, variable: Entity) -> Expression | None:
    """LLVM wants a fragment to lie within its variable, and to be smaller."""
    part = expressions.fragment(expression)
    size = 0 if variable.type is None else variable.type.size
    if not part or not size:
        return expression
    if part[0][1] + part[0][2] > size:
        return None
    return expression[:-1] if part[0][2] == size else expression
