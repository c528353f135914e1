"""Writes a function's block of bitcode.

An operand is its distance back from the next value. Only a phi's can lie ahead, since a block
follows its dominator, so no operand needs its type beside it.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.llvm.output.bitcode_metadata import MetadataWriter
from spirula.llvm.output.bitcode_tables import AttributeTable
from spirula.llvm.output.bitstream import BitWriter
from spirula.llvm.output.metadata import Argument, DebugLocation
from spirula.llvm.output.names import encoded
from spirula.llvm.output.program import (
    ADDRESS,
    ALIGNMENT,
    ALLOCA,
    CALL,
    CAST,
    COMPARE,
    EXTRACT_ELEMENT,
    FAST_MATH,
    FIRST_FORM,
    LOAD,
    NEGATE,
    SELECT,
    SIGNATURE_SHIFT,
    STORE,
    VOLATILE,
    Program,
    Routine,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_FUNCTION_BLOCK: Final = 12
_NAMES_BLOCK: Final = 14
_ATTACHMENTS_BLOCK: Final = 16

_VALUE_NAME: Final = 1
_BLOCK_NAME: Final = 2
_ATTACHMENT: Final = 11

_BLOCK_COUNT: Final = 1
_BINARY: Final = 2
_CAST: Final = 3
_RETURN: Final = 10
_BRANCH: Final = 11
_SWITCH: Final = 12
_UNREACHABLE: Final = 15
_PHI: Final = 16
_ALLOCA: Final = 19
_LOAD: Final = 20
_COMPARE: Final = 28
_SELECT: Final = 29
_SAME_LOCATION: Final = 33
_CALL: Final = 34
_LOCATION: Final = 35
_ADDRESS: Final = 43
_STORE: Final = 44
_UNARY: Final = 56
# From extractelement on, in the order of the forms: each holds its operands, then its indices.
_PLAIN_CODES: Final[tuple[int, ...]] = (6, 7, 8, 26, 27, 58)

_OPERATOR: Final = 15
_ALLOCA_STATES_TYPE: Final = 1 << 6
_CALL_STATES_TYPE: Final = 1 << 15
_CALL_HAS_FAST_MATH: Final = 1 << 17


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
        start = stream.enter(_FUNCTION_BLOCK)
        stream.record(_BLOCK_COUNT, [len(function.blocks)])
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
            inner = stream.enter(_ATTACHMENTS_BLOCK)
            for fields in self._attachments:
                stream.record(_ATTACHMENT, fields)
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
            self._stream.start(_SAME_LOCATION, 0)
            return
        self._location = location
        scopes: list[int] = [0 if each is None else each.number + 1 for each in location.operands]
        self._stream.record(_LOCATION, [location.line, location.column, *scopes, 0])

    def _write_names(self, routine: Routine, blocks: list[Block]) -> None:
        stream = self._stream
        named = [block for block in blocks if len(block.name)]
        if not named and not routine.named:
            return
        start = stream.enter(_NAMES_BLOCK)
        for value in routine.named:
            self._write_name(_VALUE_NAME, value.mark + self._base, encoded(value.name))
        for block in named:
            self._write_name(_BLOCK_NAME, block.index, encoded(block.name))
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
        stream.start(_PHI, 1 + 2 * len(phi.args))
        self._type(phi)
        for position in range(len(phi.args)):
            distance = self._next - phi.args[position].mark
            stream.field(distance << 1 if distance >= 0 else -distance << 1 | 1)
            stream.field(phi.sources[position].index)

    def _instruction(self, inst: Inst) -> None:
        stream = self._stream
        form, args, flags = inst.op, inst.args, inst.flags
        if form < CAST:
            self._operator(_BINARY, inst, form & _OPERATOR)
        elif form < COMPARE:
            stream.start(_CAST, 3)
            self._operand(args[0])
            self._type(inst)
            stream.field(form - CAST)
        elif form < NEGATE:
            self._operator(_COMPARE, inst, form - COMPARE)
        elif form == ADDRESS:
            stream.start(_ADDRESS, 1 + len(args))
            stream.field(flags)
            self._type(args[0])
            for position in range(1, len(args)):
                self._operand(args[position])
        elif form in (LOAD, STORE):
            self._access(inst)
        elif form == CALL:
            self._call(inst)
        elif form == SELECT:
            stream.start(_SELECT, 4 if flags else 3)
            self._operand(args[1])
            self._operand(args[2])
            self._operand(args[0])
            if flags:
                stream.field(flags)
        elif form == NEGATE:
            self._operator(_UNARY, inst, 0)
        elif form == ALLOCA:
            stream.start(_ALLOCA, 4)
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
        stream.start(_LOAD if inst.op == LOAD else _STORE, 4)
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
        stream.start(_CALL, len(inst.args) + (4 if fast_math else 3))
        stream.field(self._call_attributes[number])
        stream.field(
            convention << 1 | _CALL_STATES_TYPE | (_CALL_HAS_FAST_MATH if fast_math else 0)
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
            stream.start(_SWITCH, 1 + 2 * len(targets))
            self._type(inst.args[0])
            self._operand(inst.args[0])
            stream.field(targets[0].index)
            for position in range(1, len(targets)):
                stream.field(inst.args[position].mark + self._base)
                stream.field(targets[position].index)
            return
        code = _BRANCH if targets else _UNREACHABLE if inst.op == op.Unreachable else _RETURN
        stream.start(code, len(targets) + len(inst.args))
        for target in targets:
            stream.field(target.index)
        for arg in inst.args:
            self._operand(arg)
