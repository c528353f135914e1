"""From the model's entities to instructions, each after those that it names.

A cycle is cut with a *sketch*: a second form of an entity, in which every composite is only
declared. The OpenCL set seldom needs one, since it lets a composite name its members ahead.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.debug import model
from spirula.ir.debug.model import Entity
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.spirv.debug import layouts
from spirula.spirv.debug.maker import Maker, Operand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_OPENCL_VERSION: Final = 0x10000
_NON_SEMANTIC_VERSION: Final = 100
_MOST_LANES: Final = 4
# These are written with the entity that they are part of.
_PARTS: Final = (model.ENUMERATOR, model.TEMPLATE_PARAMETER, model.MEMBER, model.BASE)


class _Missing(Exception):
    """What is being written names things that are not written yet."""


class EntityWriter:
    def __init__(self, maker: Maker, functions: dict[Function, Entity]) -> None:
        self._maker = maker
        self._program = maker.program
        self._functions = {entity: function for function, entity in functions.items()}
        self._globals = set(maker.program.module.globals)
        self._has_generic = any(type.space == StorageClass.Generic for type in maker.used_types)
        self._void = maker.program.module.types.operand(maker.program.module.types.void)
        self.written: dict[Entity, Inst] = {}
        self._sketches: dict[Entity, Inst] = {}
        # What waits for others to be written, and what the current attempt has found missing.
        self._open: set[Entity] = set()
        self._missing: list[tuple[Entity, bool]] = []
        self._is_sketch = False
        self._typedef_names: dict[Entity, str] = {}

    def write_all(self) -> None:
        entities = self._program.entities
        for entity in entities:
            if entity.kind == model.TYPEDEF and entity.type is not None and not entity.type.name:
                self._typedef_names.setdefault(entity.type, entity.name)
        for entity in entities:
            if entity.kind == model.UNIT:
                self._write(entity)
        for entity in entities:
            if entity.kind == model.IMPORT and not self._can_import(entity):
                self._program.lose("using-declarations and using-directives")
            elif entity.kind not in _PARTS:
                self._write(entity)
        for entity in entities:
            if entity.kind == model.COMPOSITE and not self._maker.is_non_semantic:
                members: list[Operand] = [self._write(part) for part in entity.parts]
                for member in self._maker.fitting(members):
                    assert isinstance(member, Inst)
                    self.written[entity].args.append(member)
            if entity.template_parameters and entity.kind in (model.COMPOSITE, model.FUNCTION):
                self._write_template(entity)

    def _can_import(self, entity: Entity) -> bool:
        """Drivers built on llvm-spirv crash on DebugImportedEntity as the OpenCL set has it."""
        return self._maker.is_non_semantic and entity.declaration is not None

    def _write_template(self, target: Entity) -> None:
        if target.kind == model.FUNCTION and not target.is_local_scope:
            return  # Its definition has them.
        parameters: list[Operand] = [self._write(one) for one in target.template_parameters]
        self._maker.add(layouts.TEMPLATE, [self.written[target], *parameters])

    def _write(self, root: Entity) -> Inst:
        """Each entity takes at most two attempts: one that finds what is missing, and one after."""
        pending = [(root, False)]
        while pending:
            entity, self._is_sketch = pending[-1]
            table = self._sketches if self._is_sketch else self.written
            if entity not in table:
                if not self._is_sketch:
                    self._open.add(entity)
                self._missing = []
                try:
                    table[entity] = self._attempt(entity)
                except _Missing:
                    pending.extend(reversed(self._missing))
                    continue
                if not self._is_sketch:
                    self._open.remove(entity)
            pending.pop()
        return self.written[root]

    # References

    def _refer(self, entity: Entity) -> Inst:
        """The entity if it can be written first, or else its sketch."""
        found = self.written.get(entity)
        if found is not None:
            return found
        wants_sketch = self._is_sketch or entity in self._open
        if entity.is_local_scope and (wants_sketch or entity.function in self._open):
            assert entity.unit is not None
            return self.written[entity.unit]
        wants_sketch = wants_sketch and entity.kind != model.NAMESPACE
        found = self._sketches.get(entity) if wants_sketch else None
        if found is None:
            self._missing.append((entity, wants_sketch))
        return found or self._void

    def _whole(self, entity: Entity | None) -> list[Operand]:
        """As an optional operand, for which a sketch would not do."""
        return [] if entity is None or entity in self._open else [self._refer(entity)]

    def _ready(self) -> None:
        if self._missing:
            raise _Missing

    def _type(self, type: Entity | None) -> Inst:
        return self._basic(model.VOID, 0, model.UNSPECIFIED) if type is None else self._refer(type)

    def _placed(self, entity: Entity) -> list[Operand]:
        """Its source, line, column and scope."""
        scope = entity.scope
        assert scope is not None
        source = self._maker.source(entity.file or scope.file)
        return [source, entity.line, entity.column, self._refer(scope)]

    def _add(self, number: int, operands: list[Operand]) -> Inst:
        self._ready()
        return self._maker.add(number, operands)

    def _share(self, number: int, operands: list[Operand]) -> Inst:
        self._ready()
        return self._maker.shared(number, operands)

    # Scopes and variables

    def _attempt(self, entity: Entity) -> Inst:
        maker = self._maker
        kind = entity.kind
        if entity.is_type:
            return self._attempt_type(entity)
        if kind == model.UNIT:
            version = _NON_SEMANTIC_VERSION if maker.is_non_semantic else _OPENCL_VERSION
            dwarf = self._program.dwarf_version
            return self._add(
                layouts.UNIT, [version, dwarf, maker.source(entity.file), entity.number]
            )
        if kind == model.BLOCK:
            return self._add(layouts.BLOCK, self._block_operands(entity))
        if kind == model.FILE_BLOCK:
            return self._file_block(entity)
        if kind == model.FUNCTION:
            return self._function(entity)
        if kind == model.MEMBER or kind == model.BASE:
            return self._member(entity)
        if kind == model.GLOBAL:
            return self._global(entity)
        name = maker.string(entity.name)
        placed = self._placed(entity)
        if kind == model.NAMESPACE:
            return self._share(layouts.BLOCK, [*placed, name])
        if kind == model.IMPORT:
            target = self._whole(entity.declaration)
            return self._share(
                layouts.IMPORT, [name, entity.number, placed[0], *target, *placed[1:]]
            )
        type = self._type(entity.type)
        if kind == model.LOCAL:
            position = [entity.number] if entity.number else []
            return self._add(layouts.LOCAL, [name, type, *placed, entity.flags, *position])
        value = maker.scalar(entity.value, entity.is_signed)
        if value is None and entity.value is not None:
            self._program.lose("template arguments that are addresses")
        operands: list[Operand] = [name, type, value or maker.none(), *placed[:3]]
        return self._share(layouts.TEMPLATE_PARAMETER, operands)

    def _block_operands(self, block: Entity) -> list[Operand]:
        operands = self._placed(block)
        operands[1] = block.line or 1  # llvm-spirv cannot read line 0 in the non-semantic set.
        return operands

    def _file_block(self, block: Entity) -> Inst:
        """spirv-val does not take DebugLexicalBlockDiscriminator for a scope."""
        placed = self._block_operands(block)
        self._ready()
        assert block.scope is not None
        if block.file == block.scope.file:
            return self.written[block.scope]
        return self._share(layouts.BLOCK, placed)

    def _function(self, entity: Entity) -> Inst:
        maker = self._maker
        type = entity.type
        signature = self._refer(type) if type else maker.shared(layouts.SIGNATURE, [0, self._void])
        operands: list[Operand] = [maker.string(entity.name), signature, *self._placed(entity)]
        operands += [maker.string(entity.linkage_name), entity.flags]
        if not entity.is_local_scope:
            return self._share(layouts.DECLARATION, operands)
        operands.append(entity.number)
        if not maker.is_non_semantic:
            operands.append(self._functions.get(entity) or maker.none())
        return self._add(layouts.FUNCTION, operands + self._whole(entity.declaration))

    def _global(self, entity: Entity) -> Inst:
        maker = self._maker
        value = None if entity.value is None else entity.value.resolved()
        if value is None or value.op != op.Variable or value not in self._globals:
            value = maker.scalar(value, entity.is_signed)
            if value is None and entity.value is not None:
                self._program.lose("the addresses of global variables that are not OpVariable")
        operands: list[Operand] = [maker.string(entity.name), self._type(entity.type)]
        operands += [*self._placed(entity), maker.string(entity.linkage_name)]
        operands += [value or maker.none(), entity.flags]
        member = entity.declaration
        if member is not None:  # A member is never written ahead of its composite's attempt.
            operands += self._whole(member if member.scope in self.written else member.scope)
        return self._add(layouts.GLOBAL, operands)

    def _member(self, member: Entity) -> Inst:
        maker = self._maker
        owner = member.scope
        assert owner is not None
        scope = [] if maker.is_non_semantic else self._whole(owner)
        type = self._type(member.type)
        self._ready()
        size = member.size or (member.type.size if member.type and member.kind == model.BASE else 0)
        layout: list[Operand] = [maker.size(member.offset), maker.size(size), member.flags]
        if member.kind == model.BASE:
            if scope and _is_class(owner) and _is_class(member.plain_type):
                assert member.plain_type is not None
                base = self._refer(member.plain_type)
                return self._add(layouts.INHERITANCE, [*scope, base, *layout])
            self._program.lose("inheritance: a base becomes a member with no name")
        source = maker.source(member.file or owner.file)
        operands: list[Operand] = [maker.string(member.name), type, source, member.line]
        value = maker.scalar(member.value, member.is_signed)
        values: list[Operand] = [value] if value else []
        return self._add(layouts.MEMBER, [*operands, member.column, *scope, *layout, *values])

    # Types

    def _attempt_type(self, type: Entity) -> Inst:
        kind = type.kind
        if kind == model.BASIC:
            return self._basic(type.name, type.size, type.number)
        if kind == model.COMPOSITE:
            return self._composite(type)
        if kind == model.ENUMERATION:
            return self._enumeration(type)
        if kind == model.TYPEDEF:
            return self._typedef(type)
        if kind == model.SIGNATURE:
            result = self._refer(type.type) if type.type else self._void
            parameters = [self._refer(parameter) for parameter in type.parts]
            return self._share(layouts.SIGNATURE, [type.flags, result, *parameters])
        if kind == model.ARRAY or kind == model.VECTOR:
            return self._array(type)
        inner = self._type(type.type)
        if kind == model.QUALIFIED:
            return self._share(layouts.QUALIFIER, [inner, type.number])
        if kind == model.MEMBER_POINTER:
            return self._share(layouts.MEMBER_POINTER, [inner, self._type(type.declaration)])
        return self._share(layouts.POINTER, [inner, self._space(type.number), type.flags])

    def _space(self, space: int) -> int:
        if space == StorageClass.Generic and not (self._has_generic or self._maker.is_non_semantic):
            self._program.lose("that pointers are generic, where the code has no such pointer")
            return StorageClass.Function
        return StorageClass.Function if space == model.NO_SPACE else space

    def _basic(self, name: str, size: int, encoding: int) -> Inst:
        maker = self._maker
        flags = [0] if maker.is_non_semantic else []
        return maker.shared(layouts.BASIC, [maker.string(name), maker.size(size), encoding, *flags])

    def _typedef(self, type: Entity) -> Inst:
        plain = type.plain_type
        is_enumeration = type.type is not None and type.type.kind == model.ENUMERATION
        is_qualified = type.type is not None and type.type.kind == model.QUALIFIED
        if is_enumeration or is_qualified or (plain is not None and plain.kind != model.BASIC):
            self._program.note_loss("typedefs of types that are not basic, which spirv-val refuses")
            inner = self._type(type.type)
            self._ready()
            return inner
        name = self._maker.string(type.name)
        return self._share(layouts.TYPEDEF, [name, self._type(plain), *self._placed(type)])

    def _array(self, type: Entity) -> Inst:
        maker = self._maker
        plain = type.plain_type
        counts = type.counts
        if type.kind == model.VECTOR:
            if plain is not None and plain.kind == model.BASIC and 0 < counts[0] <= _MOST_LANES:
                return self._share(layouts.VECTOR, [self._refer(plain), counts[0]])
            self._program.note_loss("that types of over four lanes are vectors: they become arrays")
        inner = self._type(type.type)
        self._ready()
        for count in reversed(counts):  # llvm-spirv takes a second count for a lower bound.
            size = maker.size(count)
            is_unstated = size is maker.word(0) and not maker.is_non_semantic
            inner = maker.shared(layouts.ARRAY, [inner] if is_unstated else [inner, size])
        return inner

    def _name(self, type: Entity) -> Inst:
        """A type with no name takes that of the typedef which is left out."""
        return self._maker.string(type.name or self._typedef_names.get(type, ""))

    def _enumeration(self, type: Entity) -> Inst:
        maker = self._maker
        underlying = self._refer(type.type) if type.type else maker.none()
        size = maker.word(type.size if 0 < type.size <= 128 else 32)
        operands: list[Operand] = [self._name(type), underlying, *self._placed(type)]
        operands += [size, type.flags]
        for enumerator in type.parts:
            value = maker.integer(enumerator.number, type.is_signed or type.type is None)
            if value is not None:
                operands += [value, maker.string(enumerator.name)]
        return self._share(layouts.ENUMERATION, operands)

    def _composite(self, type: Entity) -> Inst:
        maker = self._maker
        flags = type.flags | (model.IS_DECLARED_ONLY if self._is_sketch else 0)
        operands: list[Operand] = [self._name(type), type.number, *self._placed(type)]
        operands += [maker.string(type.linkage_name), maker.size(type.size), flags]
        if maker.is_non_semantic and not self._is_sketch:
            operands += [self._refer(part) for part in type.parts]
        return self._add(layouts.COMPOSITE, operands)


def _is_class(type: Entity | None) -> bool:
    return type is not None and type.kind == model.COMPOSITE and type.number != model.UNION
