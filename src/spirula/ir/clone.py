"""A copy of a module that shares nothing with it that a pass or a writer could change.

That includes types and constants: passes rename structs and retype constants, and writers number
both. Only the `Source` is shared. This file knows every field of the IR, the private tables too,
and a test fails if it misses one.
"""

from __future__ import annotations

from spirula.errors import Diagnostic
from spirula.ir.graph import Block, Merge, Phi
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.target import Target
from spirula.ir.tree import Case, If, Loop, Switch
from spirula.ir.types import Types
from spirula.ir.values import Annotation, Inst, Location, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.ir.debug.model import Entity
    from spirula.ir.debug.program import Program, Record


def clone(module: Module) -> Module:
    return _Cloner().module(module)


def copy_details(inst: Inst, twin: Inst, keeps_ids: bool) -> None:
    """All that is said about an instruction beside what it computes."""
    twin.name = inst.name
    twin.decorations = None if inst.decorations is None else list(inst.decorations)
    twin.flags = inst.flags
    twin.source_pos = inst.source_pos
    twin.location = inst.location
    twin.id = inst.id if keeps_ids else 0


class _Cloner:
    """A twin is made empty when it is first asked for and filled later, so nothing recurses."""

    def __init__(self) -> None:
        self._values: dict[Inst, Inst] = {}
        self._types: dict[Type, Type] = {}
        self._blocks: dict[Block, Block] = {}
        self._locations: dict[Location, Location] = {}
        self._entities: dict[Entity, Entity] = {}
        self._unfilled: list[object] = []

    def module(self, old: Module) -> Module:
        new = Module(old.source)
        self._copy_types(old.types, new.types)
        new.constants._interned = {
            self._key(key): self._value(value) for key, value in old.constants._interned.items()
        }
        new.form = old.form
        target = old.target
        new.target = Target(target.kind, target.max_version, target.extensions, target.features)
        new.builtin_families = old.builtin_families
        new.has_warps = old.has_warps
        new.addressing = old.addressing
        new.memory_model = old.memory_model
        new.version = old.version
        new.capabilities = list(old.capabilities)
        new.extensions = list(old.extensions)
        new.bound = old.bound
        new.entry_points = [self._entry_point(entry) for entry in old.entry_points]
        new.source_notes = self._list(old.source_notes)
        new.globals = self._list(old.globals)
        new.functions = [self._function(function) for function in old.functions]
        new.auxiliary = self._list(old.auxiliary)
        new.retained = self._list(old.retained)
        new.refusals = {self._value(value): why for value, why in old.refusals.items()}
        new.debug = None if old.debug is None else self._program(old.debug, new)
        new.diagnostics = [_copy_diagnostic(diagnostic) for diagnostic in old.diagnostics]
        new._warned = set(old._warned)
        new.wants_notes = old.wants_notes
        while self._unfilled:
            self._fill(self._unfilled.pop())
        return new

    def _fill(self, old: object) -> None:
        if isinstance(old, Inst):
            self._fill_value(old, self._values[old])
        elif isinstance(old, Block):
            self._fill_block(old, self._blocks[old])
        elif isinstance(old, Type):
            self._fill_type(old, self._types[old])
        elif isinstance(old, Location):
            new = self._locations[old]
            new.scope = self._optional_entity(old.scope)
            new.inlined_at = None if old.inlined_at is None else self._location(old.inlined_at)
        else:
            from spirula.ir.debug.model import Entity

            assert isinstance(old, Entity)
            self._fill_entity(old, self._entities[old])

    def _entry_point(self, old: EntryPoint) -> EntryPoint:
        new = EntryPoint(old.model, self._function(old.function), old.name)
        new.interface = self._list(old.interface)
        new.modes = self._annotations(old.modes)
        new.bound = self._list(old.bound)
        return new

    # Values

    def _value(self, old: Inst) -> Inst:
        new = self._values.get(old)
        if new is None:
            new = self._values[old] = _empty_like(old)
            self._unfilled.append(old)
        return new

    def _function(self, old: Function) -> Function:
        new = self._value(old)
        assert isinstance(new, Function)
        return new

    def _phi(self, old: Phi) -> Phi:
        new = self._value(old)
        assert isinstance(new, Phi)
        return new

    def _optional_value(self, old: Inst | None) -> Inst | None:
        return None if old is None else self._value(old)

    def _list(self, values: list[Inst]) -> list[Inst]:
        return [self._value(value) for value in values]

    def _annotations(self, annotations: list[Annotation]) -> list[Annotation]:
        return [
            Annotation(each.kind, each.literals, tuple([self._value(arg) for arg in each.args]))
            for each in annotations
        ]

    def _fill_value(self, old: Inst, new: Inst) -> None:
        copy_details(old, new, True)
        new.become(old.op, self._list(old.args), old.literals)
        new.type = self._type(old.type)
        new.mark = old.mark
        new.forward = self._optional_value(old.forward)
        if old.decorations is not None:
            new.decorations = self._annotations(old.decorations)
        if old.location is not None:
            new.location = self._location(old.location)
        if isinstance(old, Phi) and isinstance(new, Phi):
            new.sources = [self._block(source) for source in old.sources]
        elif isinstance(old, If) and isinstance(new, If):
            new.then, new.otherwise = self._list(old.then), self._list(old.otherwise)
        elif isinstance(old, Loop) and isinstance(new, Loop):
            new.body, new.continuing = self._list(old.body), self._list(old.continuing)
        elif isinstance(old, Switch) and isinstance(new, Switch):
            for case in old.cases:
                new.cases.append(Case(list(case.values), case.is_default))
                new.cases[-1].body = self._list(case.body)
        elif isinstance(old, Function) and isinstance(new, Function):
            new.control = old.control
            new.parameters = self._list(old.parameters)
            new.blocks = [self._block(block) for block in old.blocks]
            new.tree = None if old.tree is None else self._list(old.tree)
            new.parameter_type_names = list(old.parameter_type_names)

    # Blocks

    def _block(self, old: Block) -> Block:
        if old not in self._blocks:
            self._blocks[old] = Block(old.name, self._value(old.terminator))
            self._unfilled.append(old)
        return self._blocks[old]

    def _fill_block(self, old: Block, new: Block) -> None:
        new.phis = [self._phi(phi) for phi in old.phis]
        new.body = self._list(old.body)
        new.targets = [self._block(target) for target in old.targets]
        merge = old.merge
        if merge is not None:
            again = None if merge.continue_target is None else self._block(merge.continue_target)
            new.merge = Merge(self._block(merge.block), again, merge.control)
        new.loop_hint = old.loop_hint
        new.index = old.index
        new.id = old.id

    # Types

    def _type(self, old: Type) -> Type:
        new = self._types.get(old)
        if new is None:
            new = self._types[old] = Type(old.op, [], [], old.literals)
            self._unfilled.append(old)
        return new

    def _fill_type(self, old: Type, new: Type) -> None:
        new.members = [self._type(member) for member in old.members]
        new.args = self._list(old.args)
        new.width, new.signed, new.count, new.space = old.width, old.signed, old.count, old.space
        new.name, new.id, new.depth = old.name, old.id, old.depth
        new.decorations = None if old.decorations is None else self._annotations(old.decorations)
        new.member_names = dict(old.member_names)
        for index, decorations in old.member_decorations.items():
            new.member_decorations[index] = self._annotations(decorations)
        new.numbers = {bits: self._value(number) for bits, number in old.numbers.items()}
        new.operand = self._optional_value(old.operand)

    def _copy_types(self, old: Types, new: Types) -> None:
        new._interned = {self._key(key): self._type(type) for key, type in old._interned.items()}
        new._integers = {width: self._type(type) for width, type in old._integers.items()}
        for space, known in old._pointers.items():
            new._pointers[space] = {self._type(to): self._type(type) for to, type in known.items()}
        for space, type in old._untyped_pointers.items():
            new._untyped_pointers[space] = self._type(type)
        new._layouts = {self._type(type): layout for type, layout in old._layouts.items()}
        new._offsets = {self._type(type): list(each) for type, each in old._offsets.items()}
        new.pointer_width = old.pointer_width
        new.void, new.boolean = self._type(old.void), self._type(old.boolean)
        new.u8, new.u32, new.u64 = self._type(old.u8), self._type(old.u32), self._type(old.u64)
        new.i32, new.f32 = self._type(old.i32), self._type(old.f32)

    def _key(self, key: tuple[object, ...]) -> tuple[object, ...]:
        """The key under which the twin of a type or constant is interned."""
        parts = list(key)
        for position, part in enumerate(key):
            if isinstance(part, Type):
                parts[position] = self._type(part)
            elif isinstance(part, Inst):
                parts[position] = self._value(part)
        return tuple(parts)

    # Debug information

    def _location(self, old: Location) -> Location:
        if old not in self._locations:
            self._locations[old] = Location(old.file, old.line, old.column)
            self._unfilled.append(old)
        return self._locations[old]

    def _entity(self, old: Entity) -> Entity:
        if old not in self._entities:
            from spirula.ir.debug.model import Entity

            self._entities[old] = Entity(old.kind, old.name)
            self._unfilled.append(old)
        return self._entities[old]

    def _optional_entity(self, old: Entity | None) -> Entity | None:
        return None if old is None else self._entity(old)

    def _fill_entity(self, old: Entity, new: Entity) -> None:
        new.linkage_name = old.linkage_name
        new.file, new.line, new.column = old.file, old.line, old.column
        new.size, new.offset, new.flags, new.number = old.size, old.offset, old.flags, old.number
        new.counts = list(old.counts)
        new.parts = [self._entity(part) for part in old.parts]
        new.template_parameters = [self._entity(each) for each in old.template_parameters]
        new.value = self._optional_value(old.value)
        new.scope = self._optional_entity(old.scope)
        new.type = self._optional_entity(old.type)
        new.declaration = self._optional_entity(old.declaration)
        new.function = self._optional_entity(old.function)
        new.unit = self._optional_entity(old.unit)
        new.plain_type = self._optional_entity(old.plain_type)

    def _program(self, old: Program, module: Module) -> Program:
        from spirula.ir.debug.program import Program

        new = Program(module)
        new.entities = [self._entity(entity) for entity in old.entities]
        for function, entity in old.functions.items():
            new.functions[self._function(function)] = self._entity(entity)
        for block, records in old.records.items():
            new.records[self._block(block)] = [self._record(record) for record in records]
        new.dwarf_version = old.dwarf_version
        new.has_only_lines = old.has_only_lines
        new._losses = set(old._losses)
        return new

    def _record(self, old: Record) -> Record:
        from spirula.ir.debug.program import Record

        variable, value = self._entity(old.variable), self._optional_value(old.value)
        new = Record(variable, value, old.expression, self._location(old.location))
        new.is_address = old.is_address
        new.source_pos = old.source_pos
        return new


def _empty_like(old: Inst) -> Inst:
    """An instruction of the same class, whose fields are all still to be set."""
    if isinstance(old, Phi):
        return Phi(old.type, [], [])
    if isinstance(old, Function):
        return Function(old.type, "")
    if isinstance(old, If):
        return If(old.type, old)
    if isinstance(old, Switch):
        return Switch(old.type, old)
    return Loop(old.type) if isinstance(old, Loop) else Inst(old.op, old.type, [])


def _copy_diagnostic(old: Diagnostic) -> Diagnostic:
    new = Diagnostic(old.severity, old.message)
    for field in Diagnostic.__slots__:
        setattr(new, field, getattr(old, field))
    return new
