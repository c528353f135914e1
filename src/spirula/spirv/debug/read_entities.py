"""From the debug instructions outside functions to the model's entities."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.debug import model
from spirula.ir.debug.model import Entity
from spirula.ir.debug.program import Program
from spirula.ir.module import Function
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import Inst, unpack_string
from spirula.spirv.debug import layouts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# fmt: off
_KINDS: Final = {
    layouts.UNIT: model.UNIT, layouts.BASIC: model.BASIC, layouts.POINTER: model.POINTER,
    layouts.QUALIFIER: model.QUALIFIED, layouts.ARRAY: model.ARRAY, layouts.VECTOR: model.VECTOR,
    layouts.TYPEDEF: model.TYPEDEF, layouts.SIGNATURE: model.SIGNATURE,
    layouts.ENUMERATION: model.ENUMERATION, layouts.COMPOSITE: model.COMPOSITE,
    layouts.MEMBER: model.MEMBER, layouts.INHERITANCE: model.BASE,
    layouts.MEMBER_POINTER: model.MEMBER_POINTER, layouts.GLOBAL: model.GLOBAL,
    layouts.TEMPLATE_PARAMETER: model.TEMPLATE_PARAMETER, layouts.DECLARATION: model.FUNCTION,
    layouts.FUNCTION: model.FUNCTION, layouts.BLOCK: model.BLOCK, layouts.LOCAL: model.LOCAL,
    layouts.DISCRIMINATOR: model.FILE_BLOCK, layouts.IMPORT: model.IMPORT,
    layouts.MODULE: model.NAMESPACE, layouts.MATRIX: model.ARRAY,
}
# These describe no entity, or are read where they are used. The rest are about the build.
_OTHERS: Final = (
    layouts.NONE, layouts.TEMPLATE, layouts.INLINED_AT, layouts.OPERATION, layouts.EXPRESSION,
    layouts.SOURCE, layouts.DEFINITION, layouts.LINE, layouts.NO_LINE, layouts.SUBRANGE,
    102, 105, 106, 107,
)
# fmt: on
_WORD_MASK: Final = 0xFFFFFFFF


class Operands:
    """Those of a debug instruction by name. One that is missing or unfit reads as empty."""

    def __init__(self, number: int) -> None:
        # Which instruction it is; -1 for anything that is not a debug instruction.
        self.number = number
        self.named: dict[str, Inst] = {}
        self.numbers: dict[str, int] = {}
        self.rest: list[Inst] = []
        self.rest_numbers: list[int] = []

    def integer(self, name: str) -> int:
        return self.numbers[name] if name in self.numbers else _integer(self.named.get(name))

    def string(self, name: str) -> str:
        return _string(self.named.get(name))


def _integer(constant: Inst | None) -> int:
    is_integer = constant is not None and constant.type.op == op.TypeInt
    return known_bits(constant) or 0 if constant is not None and is_integer else 0


def _string(string: Inst | None) -> str:
    return unpack_string(string.literals) if string is not None and string.op == op.String else ""


class Sets:
    """Tells debug instructions from others, and takes them apart."""

    def __init__(self) -> None:
        self._names: dict[Inst, str] = {}
        self._fields: dict[tuple[int, str], list[str]] = {}
        self._operands: dict[Inst | None, Operands] = {None: Operands(-1)}

    def name(self, inst: Inst) -> str:
        """That of its set, if it is a debug instruction."""
        if inst.op != op.ExtInst and inst.op != op.ExtInstWithForwardRefsKHR:
            return ""
        imported = inst.args[0]
        if imported not in self._names:
            name = unpack_string(imported.literals)
            known = (layouts.OPENCL_SET, "SPIRV.debug", "NonSemantic.Shader.DebugInfo.")
            self._names[imported] = name if name.startswith(known) else ""
        return self._names[imported]

    def operands(self, inst: Inst | None) -> Operands:
        found = self._operands.get(inst)
        if found is None:
            assert inst is not None
            name = self.name(inst)
            found = self._operands[inst] = self._split(inst, name) if name else Operands(-1)
        return found

    def _split(self, inst: Inst, set_name: str) -> Operands:
        operands = Operands(inst.literals[0])
        has_literals = not set_name.startswith("NonSemantic.")
        key = (operands.number, set_name)
        if key not in self._fields:
            fields = self._fields[key] = layouts.fields_of(operands.number, not has_literals)
            if operands.number == layouts.INLINED_AT and set_name.endswith(".200"):
                fields.insert(1, "#column")
        next_arg = 1
        next_literal = 1
        for field in self._fields[key]:
            if field[0] == "#" and has_literals:
                if next_literal < len(inst.literals):
                    operands.numbers[field[1:]] = inst.literals[next_literal]
                next_literal += 1
            elif next_arg < len(inst.args):
                if field[0] == "#":
                    operands.numbers[field[1:]] = _integer(inst.args[next_arg]) & _WORD_MASK
                operands.named[field.lstrip("#")] = inst.args[next_arg]
                next_arg += 1
        operands.rest = inst.args[next_arg:]
        operands.rest_numbers = list(inst.literals[next_literal:])
        if operands.number == layouts.OPERATION and not has_literals:
            operands.rest_numbers = [_integer(arg) for arg in operands.rest]
        return operands

    def file(self, operands: Operands) -> str:
        """llvm-spirv 19 gives DebugLine a string for its source."""
        source = operands.named.get("source")
        return _string(source) or self.operands(source).string("name")


class EntityReader:
    def __init__(self, program: Program, sets: Sets) -> None:
        self._program = program
        self._sets = sets
        self._entities: dict[Inst, Entity] = {}
        self._void: Entity | None = None
        # Enumerators, with their constants: the sign is known only once the types are.
        self.enumerators: list[tuple[Entity, Entity, Inst]] = []

    def get(self, inst: Inst | None) -> Entity | None:
        return None if inst is None else self._entities.get(inst)

    def read(self, insts: list[Inst]) -> None:
        described = [(inst, self._sets.operands(inst)) for inst in insts]
        made = self._make_entities(described)
        for inst, operands in described:
            target = self.get(operands.named.get("target"))
            if target is not None and operands.number == layouts.TEMPLATE:
                self._entities[inst] = target
                target.template_parameters = self._all(operands.rest)
            elif target is not None:
                self.link(target, operands)
        for entity, operands in made:
            self._fill(entity, operands)
        _repair_positions([pair for pair in made if pair[0].kind == model.LOCAL])
        for entity, _ in made:
            scope = entity.scope
            is_elsewhere = scope is not None and scope.file != entity.file
            if (
                entity.kind == model.BLOCK
                and is_elsewhere
                and entity.line <= 1
                and not entity.column
            ):
                entity.kind = model.FILE_BLOCK

    def link(self, entity: Entity | None, operands: Operands) -> None:
        function = operands.named.get("function")
        if entity is not None and isinstance(function, Function):
            self._program.functions[function] = entity

    def _make_entities(
        self, described: list[tuple[Inst, Operands]]
    ) -> list[tuple[Entity, Operands]]:
        """A composite that is only declared stands for its definition, if it has just one."""
        made: list[tuple[Entity, Operands]] = []
        definitions: dict[tuple[object, ...], list[Entity]] = {}
        ordered = [pair for pair in described if not _is_declared_only(pair[1])]
        for inst, operands in ordered + [pair for pair in described if _is_declared_only(pair[1])]:
            if operands.number not in _KINDS:
                if operands.number not in _OTHERS:
                    self._program.lose("macros, and instructions that LLVM output does not take")
                continue
            same: list[Entity] = []
            if operands.number == layouts.COMPOSITE:
                same = definitions.setdefault(self._identity(operands), [])
            if _is_declared_only(operands) and len(same) == 1:
                self._entities[inst] = same[0]
                continue
            entity = self._program.add(_KINDS[operands.number], operands.string("name"))
            self._entities[inst] = entity
            made.append((entity, operands))
            if not _is_declared_only(operands):
                same.append(entity)
            if entity.kind == model.BASIC and entity.name == model.VOID:
                self._void = entity
        return made

    def _identity(self, composite: Operands) -> tuple[object, ...]:
        names = (composite.string("name"), composite.string("linkage"), self._sets.file(composite))
        return (*names, composite.integer("line"), composite.integer("size"))

    def _all(self, insts: list[Inst]) -> list[Entity]:
        return [self._entities[inst] for inst in insts if inst in self._entities]

    def _type(self, inst: Inst | None) -> Entity | None:
        """A template's parameter may stand for its type."""
        operands = self._sets.operands(inst)
        is_parameter = operands.number == layouts.TEMPLATE_PARAMETER
        type = self.get(operands.named.get("type") if is_parameter else inst)
        return None if type is self._void else type

    def _fill(self, entity: Entity, operands: Operands) -> None:
        entity.linkage_name = operands.string("linkage")
        entity.file = self._sets.file(operands)
        entity.line = operands.integer("line")
        entity.column = operands.integer("column")
        entity.size = operands.integer("size") & (1 << 63) - 1
        entity.offset = operands.integer("offset") & (1 << 63) - 1
        entity.flags = operands.integer("flags")
        entity.number = operands.integer("number")
        entity.scope = self.get(operands.named.get("scope"))
        entity.type = self._type(operands.named.get("type"))
        entity.declaration = self.get(operands.named.get("declaration"))
        value = operands.named.get("value")
        entity.value = None if self._sets.operands(value).number >= 0 else value
        number = operands.number
        if number == layouts.UNIT:
            self._program.dwarf_version = operands.integer("dwarf")
        elif number == layouts.FUNCTION:
            entity.flags |= model.IS_DEFINITION
            self.link(entity, operands)
        elif number == layouts.DECLARATION:
            entity.flags &= ~model.IS_DEFINITION
        elif number == layouts.BLOCK and "name" in operands.named:
            entity.kind = model.NAMESPACE
        elif entity.is_type:
            self._fill_type(entity, operands)

    def _fill_type(self, type: Entity, operands: Operands) -> None:
        rest = operands.rest
        if "count" in operands.numbers:
            type.counts = [operands.integer("count")]
        elif type.kind == model.ARRAY or type.kind == model.VECTOR:
            counts = [self._count(inst) for inst in rest] or [0]
            half = len(counts) // 2
            has_lower_bounds = len(counts) % 2 == 0 and not any(counts[half:])  # From llvm-spirv.
            type.counts = counts[:half] if has_lower_bounds else counts
        elif type.kind == model.SIGNATURE:
            type.parts = [self._type(inst) or self._unspecified() for inst in rest]
        elif type.kind == model.COMPOSITE:
            type.parts = self._all(rest)
        elif type.kind == model.ENUMERATION:
            for at in range(0, len(rest) - 1, 2):
                enumerator = self._program.add(model.ENUMERATOR, _string(rest[at + 1]))
                type.parts.append(enumerator)
                self.enumerators.append((type, enumerator, rest[at]))

    def _unspecified(self) -> Entity:
        if self._void is None:
            self._void = self._program.add(model.BASIC, model.VOID)
        return self._void

    def _count(self, inst: Inst) -> int:
        subrange = self._sets.operands(inst)
        count = subrange.named.get("count") if subrange.number == layouts.SUBRANGE else inst
        bits = _integer(count)
        return max(sign_extended(bits, 64), 0) if bits < 1 << 64 else 0

    def type_enumerators(self) -> None:
        for type, enumerator, constant in self.enumerators:
            bits = _integer(constant) & (1 << 64) - 1
            is_signed = bits != 0 and (type.is_signed or type.type is None)
            enumerator.number = (
                sign_extended(bits, min(constant.type.width, 64)) if is_signed else bits
            )


def _repair_positions(variables: list[tuple[Entity, Operands]]) -> None:
    """llvm-spirv 19 writes a parameter's position in place of the id of a constant."""
    given = [(one, found.named["number"]) for one, found in variables if "number" in found.named]
    if any(operand.op == op.ExtInstImport for _, operand in given):
        for variable, operand in given:
            variable.number = operand.type.id if operand.op == TYPE_OPERAND else operand.id


def _is_declared_only(operands: Operands) -> bool:
    is_composite = operands.number == layouts.COMPOSITE
    return (
        is_composite
        and not operands.rest
        and operands.integer("flags") & model.IS_DECLARED_ONLY != 0
    )
