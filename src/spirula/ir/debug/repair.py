"""Makes what a reader has found fit for the writers, however malformed the input was.

Afterwards:
- Every entity but a unit has a `scope` and a `unit`, and no chain of scopes is a cycle.
- Blocks and local variables lie in a function's definition. Those that did not are gone from the
  program, and their `function` is None. Members lie in the composite that lists them.
- A `type` is a type and has its `size`. Every cycle of types passes through a composite's parts.
- Each other reference is to an entity of a fitting kind.
"""

from __future__ import annotations

from spirula.ir.debug import model
from spirula.ir.debug.model import Entity
from spirula.ir.debug.program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

MALFORMED: Final = "parts that are malformed"
_LOCAL_KINDS: Final = (model.BLOCK, model.FILE_BLOCK, model.LOCAL)
_FIELD_KINDS: Final = (model.MEMBER, model.BASE)
_LAST_PARAMETER: Final = 0xFFFF


def repair(program: Program) -> None:
    units = [entity for entity in program.entities if entity.kind == model.UNIT]
    first_unit = units[0] if units else program.add(model.UNIT)
    _repair_parts(program)
    _repair_scopes(program, first_unit)
    kept = [entity for entity in program.entities if entity.unit is not None]
    if len(kept) < len(program.entities):
        program.lose(MALFORMED)
    program.entities = kept
    for entity in kept:
        _repair_references(entity)
    _repair_types(program)
    for entity in kept:
        entity.plain_type = _plain(entity.type)
    _repair_parameters(kept)


def _repair_parts(program: Program) -> None:
    listed: set[Entity] = set()
    for entity in program.entities:
        if entity.kind == model.ENUMERATION:
            entity.parts = [part for part in entity.parts if part.kind == model.ENUMERATOR]
        elif entity.kind == model.COMPOSITE:
            parts = entity.parts
            entity.parts = []
            for part in parts:
                if part.kind in _FIELD_KINDS and part not in listed:
                    listed.add(part)
                    part.scope = entity
                    entity.parts.append(part)
    for entity in program.entities:
        owner = entity.scope
        is_stray = entity.kind in _FIELD_KINDS and entity not in listed
        if is_stray and owner is not None and owner.kind == model.COMPOSITE:
            owner.parts.append(entity)


def _repair_scopes(program: Program, first_unit: Entity) -> None:
    seen: set[Entity] = set()
    for start in program.entities:
        chain: dict[Entity, None] = {}
        entity: Entity | None = start
        while entity is not None and entity not in seen:
            seen.add(entity)
            chain[entity] = None
            if entity.scope is not None and entity.scope in chain:
                program.lose(MALFORMED)
                entity.scope = None
            entity = entity.scope
        for link in reversed(list(chain)):
            _repair_scope(link, first_unit)


def _repair_scope(entity: Entity, first_unit: Entity) -> None:
    """Its scope is repaired already. An entity that can stand nowhere is left with no unit."""
    scope = entity.scope
    if entity.kind == model.UNIT:
        entity.scope = None
        entity.unit = entity
        return
    if scope is None or not _can_hold(scope, entity):
        if entity.kind in _LOCAL_KINDS or entity.kind in _FIELD_KINDS:
            entity.unit = None
            return
        unit = entity.unit
        scope = unit if unit is not None and unit.kind == model.UNIT else first_unit
        scope.unit = scope
        entity.scope = scope
    entity.unit = scope.unit
    is_body = entity.kind == model.FUNCTION and entity.is_local_scope
    entity.function = entity if is_body else scope.function


def _can_hold(scope: Entity, entity: Entity) -> bool:
    if scope.unit is None:
        return False
    if entity.kind in _LOCAL_KINDS:
        return scope.is_local_scope
    if entity.kind in _FIELD_KINDS:
        return scope.kind == model.COMPOSITE
    if scope.kind == model.UNIT or scope.kind == model.NAMESPACE:
        return True
    if entity.kind == model.NAMESPACE:
        return False
    return scope.is_local_scope or (scope.kind == model.COMPOSITE and entity.kind != model.IMPORT)


def _repair_references(entity: Entity) -> None:
    type = entity.type
    wants_signature = entity.kind == model.FUNCTION
    is_object = entity.kind in (model.LOCAL, model.GLOBAL, model.MEMBER)
    if type is not None:
        is_signature = type.kind == model.SIGNATURE
        if not type.is_type or (
            not is_signature if wants_signature else is_signature and is_object
        ):
            entity.type = None
    if entity.kind == model.SIGNATURE:
        entity.parts = [part for part in entity.parts if part.is_type]
    elif entity.kind == model.COMPOSITE:  # A cycle of scopes may have been cut at a member.
        entity.parts = [part for part in entity.parts if part.unit is not None]
    entity.template_parameters = [
        one for one in entity.template_parameters if one.kind == model.TEMPLATE_PARAMETER
    ]
    if entity.declaration is not None and not _can_declare(entity.declaration, entity):
        entity.declaration = None
    if not entity.line:
        entity.column = 0
    if entity.flags & model.IS_LVALUE_REFERENCE:
        entity.flags &= ~model.IS_RVALUE_REFERENCE
    if entity.flags & model.IS_PASSED_BY_VALUE:
        entity.flags &= ~model.IS_PASSED_BY_REFERENCE


def _can_declare(declaration: Entity, entity: Entity) -> bool:
    if declaration.unit is None:
        return False
    if entity.kind == model.FUNCTION:
        is_prototype = declaration.kind == model.FUNCTION and not declaration.is_local_scope
        return is_prototype and entity.is_local_scope
    if entity.kind == model.GLOBAL:
        return declaration.kind == model.MEMBER
    if entity.kind == model.MEMBER_POINTER:
        return declaration.kind == model.COMPOSITE
    named = (model.NAMESPACE, model.FUNCTION, model.GLOBAL)
    return declaration.is_type or declaration.kind in named


def _ingredients(type: Entity) -> list[Entity]:
    found = list(type.parts) if type.kind == model.SIGNATURE else []
    if type.type is not None and type.kind != model.COMPOSITE:
        found.append(type.type)
    return found


def _repair_types(program: Program) -> None:
    is_done: dict[Entity, bool] = {}
    pending = [(entity, False) for entity in program.entities if entity.is_type]
    while pending:
        type, is_leaving = pending.pop()
        if is_leaving:
            is_done[type] = True
            type.size = _size(type, program.module.types.pointer_width)
            type.plain_type = _plain(type.type)
        elif type not in is_done:
            is_done[type] = False
            if not all(is_done.get(part, True) for part in _ingredients(type)):
                program.lose(MALFORMED)
                type.type = None
                type.parts = []
            pending.append((type, True))
            pending.extend([(part, False) for part in _ingredients(type)])


def _plain(type: Entity | None) -> Entity | None:
    aliases = (model.TYPEDEF, model.QUALIFIED, model.ENUMERATION)
    return type.plain_type if type is not None and type.kind in aliases else type


def _size(type: Entity, pointer_width: int) -> int:
    inner = 0 if type.type is None else type.type.size
    if type.kind == model.POINTER or type.kind == model.MEMBER_POINTER:
        return type.size or pointer_width
    if type.kind == model.QUALIFIED or type.kind == model.TYPEDEF:
        return inner
    if type.kind == model.ENUMERATION:
        return type.size or inner
    if type.kind != model.ARRAY and type.kind != model.VECTOR:
        return type.size
    for count in type.counts:
        inner *= 4 if type.kind == model.VECTOR and count == 3 else count
        if inner >> 63:
            return 0
    return inner


def _repair_parameters(entities: list[Entity]) -> None:
    """A function has only one parameter in each position."""
    taken: set[tuple[Entity | None, int]] = set()
    for entity in entities:
        if entity.kind == model.LOCAL and entity.number:
            key = (entity.function, entity.number)
            if key in taken or entity.number > _LAST_PARAMETER:
                entity.number = 0
            taken.add(key)
