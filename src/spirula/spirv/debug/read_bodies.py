"""Lifts a module's debug instructions out of its code, into `Module.debug`."""

from __future__ import annotations

from spirula.ir.debug import expressions, model
from spirula.ir.debug.model import Entity, Expression
from spirula.ir.debug.program import Program, Record
from spirula.ir.debug.repair import MALFORMED, repair
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Location
from spirula.options import Options
from spirula.spirv.debug import layouts
from spirula.spirv.debug.read_entities import EntityReader, Operands, Sets


def read_debug(module: Module, options: Options) -> None:
    """It must come before any pass, so that none takes a variable's record for a use."""
    sets = Sets()
    described = [inst for inst in module.globals if sets.name(inst)]
    module.globals = [inst for inst in module.globals if not sets.name(inst)]
    if options.strip_debug:
        for function in module.functions:
            for block in function.blocks:
                block.body = [inst for inst in block.body if not sets.name(inst)]
        return
    program = Program(module)
    entities = EntityReader(program, sets)
    entities.read(described)
    program.has_only_lines = not program.entities
    bodies = _BodyReader(program, sets, entities)
    for function in module.functions:
        bodies.read(function)
    if program.entities:
        repair(program)
        entities.type_enumerators()
        module.debug = program


class _BodyReader:
    def __init__(self, program: Program, sets: Sets, entities: EntityReader) -> None:
        self._program = program
        self._sets = sets
        self._entities = entities
        self._kernels = {entry.function: entry.name for entry in program.module.entry_points}
        self._calls: dict[Inst, Location | None] = {}
        self._locations: dict[tuple[object, ...], Location] = {}
        self._opcodes = {row[2]: opcode for opcode, row in expressions.OPERATIONS.items()}
        self._expressions: dict[Inst | None, Expression | None] = {}
        # What the last DebugScope and DebugLine of the current block said.
        self._scope: Entity | None = None
        self._call: Location | None = None
        self._line: Location | None = None

    def read(self, function: Function) -> None:
        for block in function.blocks:
            self._read_block(block)
        self._adopt_lines(function)

    def _read_block(self, block: Block) -> None:
        self._scope = None
        self._call = None
        self._line = None
        body: list[Inst] = []
        for inst in block.body:
            if self._sets.name(inst):
                self._read_instruction(inst, self._sets.operands(inst), block)
            else:
                inst.location = self._here(inst)
                body.append(inst)
        block.body = body
        block.terminator.location = self._here(block.terminator)

    def _here(self, inst: Inst) -> Location | None:
        line = self._line or inst.location
        if self._scope is None:
            return line
        return self._location(line, self._scope, self._call)

    def _location(self, line: Location | None, scope: Entity, call: Location | None) -> Location:
        where = (scope.file, 0, 0) if line is None else (line.file, line.line, line.column)
        key = (where, scope, call)
        found = self._locations.get(key)
        if found is None:
            found = self._locations[key] = Location(where[0], where[1], where[2])
            found.scope = scope
            found.inlined_at = call
        return found

    def _read_instruction(self, inst: Inst, operands: Operands, block: Block) -> None:
        number = operands.number
        if number == layouts.SCOPE or number == layouts.NO_SCOPE:
            self._scope = self._entities.get(operands.named.get("scope"))
            self._call = self._inlined_call(operands.named.get("call"))
        elif number == layouts.LINE:
            line, column = operands.integer("line"), operands.integer("column")
            self._line = Location(self._sets.file(operands), line, column)
        elif number == layouts.NO_LINE:
            self._line = None
        elif number == layouts.DEFINITION:
            self._entities.link(self._entities.get(operands.named.get("target")), operands)
        elif number == layouts.DECLARE or number == layouts.VALUE:
            self._read_record(inst, operands, block)

    def _inlined_call(self, start: Inst | None) -> Location | None:
        chain: list[Inst] = []
        inst = start
        while inst is not None and inst not in self._calls:
            self._calls[inst] = None  # This also ends a cycle.
            if self._sets.operands(inst).number == layouts.INLINED_AT:
                chain.append(inst)
            inst = self._sets.operands(inst).named.get("call")
        outer = None if inst is None else self._calls[inst]
        for link in reversed(chain):
            operands = self._sets.operands(link)
            scope = self._entities.get(operands.named.get("scope"))
            file = "" if scope is None else scope.file
            call = Location(file, operands.integer("line"), operands.integer("column"))
            call.scope = scope
            call.inlined_at = outer
            outer = self._calls[link] = call
        return outer

    def _read_record(self, inst: Inst, operands: Operands, block: Block) -> None:
        variable = self._entities.get(operands.named.get("variable"))
        if variable is None or variable.kind != model.LOCAL or variable.scope is None:
            self._program.lose(MALFORMED)
            return
        if operands.rest:
            self._program.lose("values that are given by indexes into a variable")
            return
        value = operands.named.get("value")
        expression = self._expression(operands.named.get("expression"))
        if expression is None:
            self._program.lose("values whose expressions have operations that LLVM lacks")
            value = None
        line = self._line or inst.location
        location = self._location(line, self._scope or variable.scope, self._call)
        record = Record(variable, value, expression or (), location)
        record.is_address = operands.number == layouts.DECLARE
        record.source_pos = inst.source_pos
        self._program.records.setdefault(block, []).append(record)

    def _expression(self, inst: Inst | None) -> Expression | None:
        if inst not in self._expressions:
            numbers: list[int] = []
            for operation in self._sets.operands(inst).rest:
                row = self._sets.operands(operation).rest_numbers or [-1]
                numbers += [self._opcodes.get(row[0], -1), *row[1:]]
            is_wide = any(number >> 64 > 0 for number in numbers)
            self._expressions[inst] = None if is_wide else expressions.split(numbers)
        return self._expressions[inst]

    def _adopt_lines(self, function: Function) -> None:
        """Give a scope to what has only a line: that of another at the same position, if it can."""
        scoped: dict[tuple[Location, Block], None] = {}
        bare: list[tuple[Inst, Location, Block]] = []
        for block in function.blocks:
            insts: list[Inst] = [*block.phis, *block.body, block.terminator]
            for inst in insts:
                at = inst.location
                if at is not None and at.scope is None:
                    bare.append((inst, at, block))
                elif at is not None:
                    scoped[at, block] = None
        if function not in self._program.functions:
            self._find_entity(function, [at for at, _ in scoped], bare[0][1] if bare else None)
        if not bare:
            return
        others: dict[tuple[object, ...], Location] = {}
        for other, block in scoped:
            for key in _keys(other, block):
                others.setdefault(key, other)
        for inst, line, block in bare:
            near = [others[key] for key in _keys(line, block) if key in others]
            scope = near[0].scope if near else None
            call = near[0].inlined_at if near else None
            inst.location = self._location(line, scope or self._program.functions[function], call)

    def _find_entity(
        self, function: Function, scoped: list[Location], bare: Location | None
    ) -> None:
        """For a function that none names. If it has only lines, one is made up."""
        program = self._program
        for at in scoped:
            if at.inlined_at is None and at.scope is not None and at.scope.kind == model.FUNCTION:
                program.functions[function] = at.scope
                return
        if bare is not None:
            start = function.location or bare
            if not program.entities:
                program.add(model.UNIT).file = start.file
            entity = program.add(model.FUNCTION, function.name or self._kernels.get(function, ""))
            entity.file = start.file
            entity.line = entity.number = start.line
            entity.flags = model.IS_DEFINITION
            program.functions[function] = entity


def _keys(at: Location, block: Block) -> list[tuple[object, ...]]:
    """What it may share with another location, the most telling first."""
    position = (at.file, at.line, at.column)
    return [(position, block), (position,), (at.file, at.line, block), (at.file, at.line)]
