"""Turns `Module.debug` into instructions. It is the last step before the module is written."""

from __future__ import annotations

from spirula.analysis.debug_places import Places, described_functions
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.debug import expressions
from spirula.ir.debug.model import Entity, Expression
from spirula.ir.debug.program import Program, Record
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.values import Inst, Location, is_variable
from spirula.options import Options
from spirula.spirv.debug import layouts
from spirula.spirv.debug.maker import Maker, Operand
from spirula.spirv.debug.write_entities import EntityWriter


def write_debug(program: Program, options: Options) -> None:
    module = program.module
    maker = Maker(program, options.debug_format == "nonsemantic")
    if maker.is_non_semantic:
        # To ask for the format is to allow its extension. Version 1.6 would shut out more drivers.
        module.extensions.append(layouts.NON_SEMANTIC_EXTENSION)
    functions = described_functions(program)
    entities = EntityWriter(maker, functions)
    entities.write_all()
    bodies = _BodyWriter(maker, entities.written, options.allow_extra_diexpressions)
    for function in module.functions:
        if function in functions:
            bodies.write(function, functions[function])
        else:
            for inst in function.instructions():
                inst.location = None
    module.debug = None


class _BodyWriter:
    def __init__(self, maker: Maker, written: dict[Entity, Inst], allows_extra: bool) -> None:
        self._maker = maker
        self._program = maker.program
        self._written = written
        # The grammar of the OpenCL set has no room for more operations.
        self._allows_extra = allows_extra and maker.is_non_semantic
        self._calls: dict[Location, Inst] = {}
        self._expressions: dict[Expression, Inst | None] = {}
        # What the current function's code uses, and the state of the block being written.
        self._used: set[Inst] = set()
        self._out: list[Inst] = []
        self._location: Location | None = None
        self._scope: list[Operand] = []
        self._line: list[Operand] = []

    def write(self, function: Function, entity: Entity) -> None:
        maker = self._maker
        places = Places(self._program, function, entity)
        self._used = set()
        for inst in function.instructions():
            self._used.update(inst.args)
            inst.location = places.location(inst)
        for block in function.blocks:
            records = places.records(block)
            start = 0
            while start < len(block.body) and is_variable(block.body[start]):
                start += 1
            # Nothing but an OpLine may come before a variable or a phi.
            self._out = block.body[:start]
            if maker.is_non_semantic and block is function.blocks[0]:
                self._out.append(maker.make(layouts.DEFINITION, [self._written[entity], function]))
            self._write_block(block, start, records)

    def _write_block(self, block: Block, start: int, records: dict[int, list[Record]]) -> None:
        self._location = None
        self._scope = []
        self._line = []
        insts = [*block.body, block.terminator]
        for position in range(start, len(insts)):
            if position in records:
                for record in records[position]:
                    self._write_record(record)
            self._put(insts[position], insts[position].location)
        block.body = self._out[:-1]

    def _put(self, inst: Inst, location: Location | None) -> None:
        if location is not self._location:
            self._move_to(location)
        inst.location = None if self._maker.is_non_semantic else location
        self._out.append(inst)

    def _move_to(self, location: Location | None) -> None:
        maker = self._maker
        self._location = location
        scope: list[Operand] = []
        line: list[Operand] = []
        if location is not None:
            scope = self._scope_of(location)
            if maker.is_non_semantic and location.line:
                source = maker.source(location.file)
                line = [source, location.line, location.line, location.column, location.column]
        if scope != self._scope:
            self._scope = scope
            self._out.append(maker.make(layouts.SCOPE if scope else layouts.NO_SCOPE, scope))
            self._out[-1].location = None if maker.is_non_semantic else location
        if line != self._line:
            self._line = line
            self._out.append(maker.make(layouts.LINE if line else layouts.NO_LINE, line))

    def _scope_of(self, location: Location) -> list[Operand]:
        for call in location.calls_outside(self._calls):
            operands = [call.line, *self._known_scope(call)]
            self._calls[call] = self._maker.add(layouts.INLINED_AT, operands)
        return self._known_scope(location)

    def _known_scope(self, location: Location) -> list[Operand]:
        assert location.scope is not None
        scope = self._written[location.scope]
        return [scope] if location.inlined_at is None else [scope, self._calls[location.inlined_at]]

    def _write_record(self, record: Record) -> None:
        maker = self._maker
        value = self._value(record)
        steps = expressions.without_truncation(record.expression)
        number = layouts.VALUE
        if record.is_address and value is not None:
            if value.op == op.Variable or value.op == op.FunctionParameter:
                number = layouts.DECLARE
            else:
                steps = expressions.dereferenced(steps)
        expression = None if value is None else self._expression(steps)
        if value is None or expression is None:
            module = self._program.module
            number = layouts.VALUE
            value = module.constants.undefined(module.types.u32)
            expression = self._expression(expressions.fragment(steps))
        if expression is not None:
            operands: list[Operand] = [self._written[record.variable], value, expression]
            self._put(maker.make(number, operands), record.location)

    def _value(self, record: Record) -> Inst | None:
        """Only what the module has anyway, or what adds nothing to its needs and interfaces."""
        value = record.value
        if value is None or value.op == op.SampledImage:
            return None
        is_global = is_variable(value) and value not in self._used and not _is_local(value)
        is_constant = opcodes.is_constant(value.op)
        if not is_global and (not is_constant or value in self._used):
            return value
        is_vector = value.type.op == op.TypeVector and value.type in self._maker.used_types
        if is_vector and all(lane.op == op.Constant for lane in value.args):
            return value
        scalar = self._maker.scalar(value, record.variable.is_signed)
        if scalar is None:
            self._program.lose("values that are constants or addresses which the code does not use")
        return scalar

    def _expression(self, steps: Expression) -> Inst | None:
        if steps not in self._expressions:
            rows = [(expressions.OPERATIONS[step[0]][2], *step[1:]) for step in steps]
            self._expressions[steps] = self._make_expression(rows)
        return self._expressions[steps]

    def _make_expression(self, rows: list[tuple[int, ...]]) -> Inst | None:
        if any(max(row) >> 32 for row in rows):
            self._program.lose("values whose expressions have operands of over 32 bits")
            return None
        if not self._allows_extra and any(
            row[0] > expressions.LAST_STANDARD_NUMBER for row in rows
        ):
            help = (
                "llvm-spirv's --spirv-allow-extra-diexpressions keeps them in the non-semantic set"
            )
            self._program.lose("values whose expressions have operations that SPIR-V lacks", help)
            return None
        operations: list[Operand] = [self._maker.shared(layouts.OPERATION, [*row]) for row in rows]
        return self._maker.add(layouts.EXPRESSION, operations)


def _is_local(variable: Inst) -> bool:
    return variable.type.space == StorageClass.Function
