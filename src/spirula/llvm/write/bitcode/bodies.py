"""Writes a function's block of bitcode.

An operand is its distance back from the next value. Only a phi's can lie ahead, since a block
follows its dominator, so no operand needs its type beside it.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.opcodes import (
    ADDRESS,
    ALLOCA,
    CALL,
    CAST,
    COMPARE,
    EXTRACT_ELEMENT,
    FIRST_FORM,
    LOAD,
    NEGATE,
    SELECT,
    STORE,
)
from spirula.ir.values import Inst
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.bitcode.metadata import MetadataWriter
from spirula.llvm.write.bitcode.tables import AttributeTable
from spirula.llvm.write.bitstream import BitWriter
from spirula.llvm.write.metadata import Argument, DebugLocation
from spirula.llvm.write.names import encoded
from spirula.llvm.write.program import (
    ALIGNMENT,
    FAST_MATH,
    SIGNATURE_SHIFT,
    VOLATILE,
    Program,
    Routine,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64


# From extractelement on, in the order of the forms: each holds its operands, then its indices.
_PLAIN_CODES: Final[tuple[int, ...]] = (
    llvm.INST_EXTRACT_ELEMENT,
    llvm.INST_INSERT_ELEMENT,
    llvm.INST_SHUFFLE,
    llvm.INST_EXTRACT_VALUE,
    llvm.INST_INSERT_VALUE,
    llvm.INST_FREEZE,
)

_OPERATOR: Final = 15
_ALLOCA_STATES_TYPE: Final = 1 << 6
_CALL_STATES_TYPE: Final = 1 << 15


class BodyWriter:
    def __init__(
        self,
        stream: BitWriter,
        program: Program,
        attributes: AttributeTable,
        metadata: MetadataWriter,
    ) -> None:
        self._stream = stream
        self._program = program
        self._types = program.types
        self._metadata = metadata
        self._attached = program.attachments.attached
        self._locations = program.attachments.locations
        self._has_locations = bool(self._locations)
        # In most modules only symbols and branches have attachments, which saves looking.
        self._has_attached_bodies = any(holder.op >= FIRST_FORM for holder in self._attached)
        self._base: i64 = program.value_count
        # The attributes and the type of the calls with each signature.
        self._call_attributes: list[int] = []
        self._call_types: list[int] = []
        for each in program.signatures:
            self._call_attributes.append(attributes.number(each.call_attributes, each.attributes))
            type = program.types.function(each.result, each.parameters, each.is_variadic)
            self._call_types.append(type.index)
        # The mark of the next value, and how many instructions have been written.
        self._next: i64 = 0
        self._written: i64 = 0
        self._location: DebugLocation | None = None
        self._attachments: list[list[int]] = []

    def write(self, routine: Routine) -> None:
        stream, function = self._stream, routine.value
        assert isinstance(function, Function)
        start = stream.enter(llvm.FUNCTION_BLOCK)
        stream.record(llvm.INST_BLOCK_COUNT, [len(function.blocks)])
        self._metadata.write_local(routine)
        self._next = len(function.parameters)
        self._written = 0
        self._location = None
        own = self._metadata.attachments(function)
        self._attachments = [own] if own else []
        for block in function.blocks:
            for phi in block.phis:
                self._phi(phi)
                self._conclude(phi)
            for inst in block.body:
                self._instruction(inst)
                self._conclude(inst)
            self._terminator(block)
            self._conclude(block.terminator)
        self._write_names(routine, function.blocks)
        if self._attachments:
            inner = stream.enter(llvm.ATTACHMENTS_BLOCK)
            for fields in self._attachments:
                stream.record(llvm.METADATA_ATTACHMENT, fields)
            stream.leave(inner)
        stream.leave(start)

    def _conclude(self, inst: Inst) -> None:
        if inst.type.op != op.TypeVoid:
            self._next += 1
        if self._has_locations and inst in self._locations:
            self._write_location(self._locations[inst])
        if (self._has_attached_bodies or inst.op < FIRST_FORM) and inst in self._attached:
            self._attachments.append([self._written, *self._metadata.attachments(inst)])
        self._written += 1

    def _write_location(self, location: DebugLocation) -> None:
        if location is self._location:
            self._stream.start(llvm.INST_SAME_LOCATION, 0)
            return
        self._location = location
        scopes: list[int] = [0 if each is None else each.number + 1 for each in location.operands]
        self._stream.record(llvm.INST_LOCATION, [location.line, location.column, *scopes, 0])

    def _write_names(self, routine: Routine, blocks: list[Block]) -> None:
        stream = self._stream
        named = [block for block in blocks if len(block.name)]
        if not named and not routine.named:
            return
        start = stream.enter(llvm.NAMES_BLOCK)
        for value in routine.named:
            self._write_name(llvm.NAME_OF_VALUE, value.mark + self._base, encoded(value.name))
        for block in named:
            self._write_name(llvm.NAME_OF_BLOCK, block.index, encoded(block.name))
        stream.leave(start)

    def _write_name(self, code: i64, number: i64, name: bytes) -> None:
        stream = self._stream
        stream.start(code, len(name) + 1)
        stream.field(number)
        for position in range(len(name)):
            stream.field(name[position])

    def _operand(self, value: Inst) -> None:
        self._stream.field(self._next - value.mark)

    def _type(self, value: Inst) -> None:
        self._stream.field(self._types.of(value.type).index)

    def _phi(self, phi: Phi) -> None:
        stream = self._stream
        stream.start(llvm.INST_PHI, 1 + 2 * len(phi.args))
        self._type(phi)
        for position in range(len(phi.args)):
            distance = self._next - phi.args[position].mark
            stream.field(distance << 1 if distance >= 0 else -distance << 1 | 1)
            stream.field(phi.sources[position].index)

    def _instruction(self, inst: Inst) -> None:
        stream = self._stream
        form, args, flags = inst.op, inst.args, inst.flags
        if form < CAST:
            self._operator(llvm.INST_BINARY, inst, form & _OPERATOR)
        elif form < COMPARE:
            stream.start(llvm.INST_CAST, 3)
            self._operand(args[0])
            self._type(inst)
            stream.field(form - CAST)
        elif form < NEGATE:
            self._operator(llvm.INST_COMPARE, inst, form - COMPARE)
        elif form == ADDRESS:
            stream.start(llvm.INST_GEP, 1 + len(args))
            stream.field(flags)
            self._type(args[0])
            for position in range(1, len(args)):
                self._operand(args[position])
        elif form in (LOAD, STORE):
            self._access(inst)
        elif form == CALL:
            self._call(inst)
        elif form == SELECT:
            stream.start(llvm.INST_SELECT, 4 if flags else 3)
            self._operand(args[1])
            self._operand(args[2])
            self._operand(args[0])
            if flags:
                stream.field(flags)
        elif form == NEGATE:
            self._operator(llvm.INST_NEGATE, inst, 0)
        elif form == ALLOCA:
            stream.start(llvm.INST_ALLOCA, 4)
            self._type(args[0])
            self._type(args[1])
            stream.field(args[1].mark + self._base)
            stream.field(flags & 31 | _ALLOCA_STATES_TYPE | flags >> 5 << 8)
        else:
            self._plain(inst)

    def _operator(self, code: i64, inst: Inst, operator: i64) -> None:
        stream = self._stream
        stream.start(code, len(inst.args) + (2 if inst.flags else 1))
        for arg in inst.args:
            self._operand(arg)
        stream.field(operator)
        if inst.flags:
            stream.field(inst.flags)

    def _access(self, inst: Inst) -> None:
        stream = self._stream
        stream.start(llvm.INST_LOAD if inst.op == LOAD else llvm.INST_STORE, 4)
        self._operand(inst.args[0])
        if inst.op == LOAD:
            self._type(inst)
        else:
            self._operand(inst.args[1])
        stream.field(inst.flags & ALIGNMENT)
        stream.field(1 if inst.flags & VOLATILE else 0)

    def _plain(self, inst: Inst) -> None:
        stream = self._stream
        stream.start(_PLAIN_CODES[inst.op - EXTRACT_ELEMENT], len(inst.args) + len(inst.literals))
        for arg in inst.args:
            self._operand(arg)
        for index in inst.literals:
            stream.field(index)

    def _call(self, inst: Inst) -> None:
        stream = self._stream
        number, fast_math = inst.flags >> SIGNATURE_SHIFT, inst.flags & FAST_MATH
        convention: i64 = self._program.signatures[number].convention
        stream.start(llvm.INST_CALL, len(inst.args) + (4 if fast_math else 3))
        stream.field(self._call_attributes[number])
        stream.field(
            convention << 1 | _CALL_STATES_TYPE | (llvm.CALL_HAS_FLAGS if fast_math else 0)
        )
        if fast_math:
            stream.field(fast_math)
        stream.field(self._call_types[number])
        for arg in inst.args:
            if isinstance(arg, Argument):  # Its number is counted back from, as a value's is.
                stream.field(self._next + self._base - arg.metadata.number & 0xFFFFFFFF)
            else:
                self._operand(arg)

    def _terminator(self, block: Block) -> None:
        stream, inst, targets = self._stream, block.terminator, block.targets
        if inst.op == op.Switch:
            stream.start(llvm.INST_SWITCH, 1 + 2 * len(targets))
            self._type(inst.args[0])
            self._operand(inst.args[0])
            stream.field(targets[0].index)
            for position in range(1, len(targets)):
                stream.field(inst.args[position].mark + self._base)
                stream.field(targets[position].index)
            return
        leaving = llvm.INST_UNREACHABLE if inst.op == op.Unreachable else llvm.INST_RETURN
        stream.start(llvm.INST_BRANCH if targets else leaving, len(targets) + len(inst.args))
        for target in targets:
            stream.field(target.index)
        for arg in inst.args:
            self._operand(arg)
