"""Reads the block of bitcode that holds a function's body."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read import atomics, kernels
from spirula.llvm.read.bitcode.bitstream import BLOCK, END_OF_BLOCK, Bitstream
from spirula.llvm.read.bitcode.metadata import MetadataTable
from spirula.llvm.read.bitcode.types import AttributeTable, TypeTable
from spirula.llvm.read.bitcode.values import ValueTable, signed
from spirula.llvm.read.importer import Importer
from spirula.llvm.read.symbols import Attributes, Symbols, function_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from spirula.llvm.read.auxiliary import Auxiliary
    from spirula.llvm.read.bitcode.debug import BitcodeDebug


_NUMBER_MASK: Final = 0xFFFFFFFF


class BodyReader:
    def __init__(self, stream: Bitstream, symbols: Symbols) -> None:
        self._stream = stream
        self._symbols = symbols
        self._importer = Importer(symbols)
        # The module's tables. A function adds values and metadata while it is being read.
        self.types = TypeTable(stream, symbols.types)
        self.attributes = AttributeTable(stream, self.types)
        self.table = ValueTable(stream, symbols.types, self.types)
        self.metadata = MetadataTable(stream, self.table)
        self.scope_names: list[str] = []
        self.alloca_space = 0
        self.auxiliary: Auxiliary | None = None
        self.debug: BitcodeDebug | None = None
        self._values = self.table.values
        self._blocks: list[Block] = []
        # What each instruction gave, since attachments name them by position.
        self._results: list[Inst] = []
        self._awaited: dict[int, Inst] = {}
        # The numbers of values that stand for others, and so must not name them.
        self._borrowed: set[int] = set()
        # Whether one of the module's constants is refused, and so may not be an operand.
        self._checks_operands = False

    def read(self, function: Function) -> None:
        stream = self._stream
        value_count = len(self._values)
        metadata_count = len(self.metadata.entries)
        if self._symbols.is_refused(function):
            stream.skip()
            return
        self._checks_operands = self.table.has_refusals
        try:
            self._read_body(function, value_count)
        except Unsupported as refusal:
            self._symbols.refuse_body(function, refusal)
            stream.skip_out_of(llvm.FUNCTION_BLOCK)
            self._awaited = {}
            if self.debug is not None:
                self.debug.forget_body()
        stream.source.enter_function(stream.source_pos, "")
        self.table.truncate(value_count)
        del self.metadata.entries[metadata_count:]

    def _read_body(self, function: Function, value_count: int) -> None:
        stream = self._stream
        importer = self._importer
        importer.begin(function, stream.source_pos)
        self._blocks = []
        self._results = []
        self._borrowed = set()
        self._values.extend(function.parameters)
        while (code := stream.advance()) != END_OF_BLOCK:
            if code == BLOCK:
                self._read_inner_block(value_count)
            elif code == llvm.INST_BLOCK_COUNT:
                self._make_blocks(stream.take())
            elif not _is_annotation(code):
                self._read_instruction(code)
            elif self.debug is not None:
                self.debug.read_record(
                    code, stream.take_rest(), importer.block, importer.source_pos
                )
        if not self._blocks or self._blocks[-1].terminator is importer.nothing:
            raise stream.error("a function ends before its last block does")
        if self._awaited:
            raise stream.error("a value is used but never defined")
        importer.finish()
        if self.debug is not None:
            self.debug.finish_body(function)

    def describe(self, symbol: Inst, pairs: list[int]) -> None:
        """Apply the attachments of a function or a global variable."""
        attachments = self.metadata.attachments(pairs)
        kernels.describe(self._symbols, symbol, attachments)
        if self.auxiliary is not None:
            self.auxiliary.attach(symbol, attachments)
        if self.debug is not None:
            self.debug.importer.attach(symbol, attachments)

    def _make_blocks(self, count: i64) -> None:
        # The shortest terminator takes more than two bits.
        if self._blocks or not 0 < count <= self._stream.bytes_left * 4 + 16:
            raise self._stream.error("a function has an impossible number of blocks")
        self._blocks = [self._importer.add_block() for _ in range(count)]
        self._importer.enter(self._blocks[0])

    def _read_inner_block(self, first_local: int) -> None:
        stream = self._stream
        kind = stream.block_id
        if kind == llvm.CONSTANTS_BLOCK:
            self.table.read_block(True)
            self.table.resolve(True)
        elif kind == llvm.METADATA_BLOCK:
            self.metadata.read_block()
        elif kind == llvm.NAMES_BLOCK:
            self._read_names(first_local)
        elif kind == llvm.ATTACHMENTS_BLOCK:
            self._read_attachments()
        else:
            stream.skip()

    def _read_names(self, first_local: int) -> None:
        stream = self._stream
        while (code := stream.next_record()) != END_OF_BLOCK:
            if code == llvm.NAME_OF_BLOCK:
                block = self._block()
                block.name = stream.take_text()
            elif code == llvm.NAME_OF_VALUE:
                number: int = stream.take()
                value = self.table.get(number)
                if number >= first_local and value.source_pos and number not in self._borrowed:
                    value.name = stream.take_text()

    def _read_attachments(self) -> None:
        stream = self._stream
        importer = self._importer
        kinds = self.metadata.kinds
        ends = {block.terminator: block for block in self._blocks}
        while stream.next_record() != END_OF_BLOCK:
            if stream.fields_left % 2 == 0:
                self.describe(importer.function, stream.take_rest())
                continue
            position = stream.take()
            if position >= len(self._results):
                raise stream.error("metadata is attached to an instruction that does not exist")
            while stream.fields_left:
                kind = kinds.get(stream.take(), "")
                index = stream.take()
                if kind in importer.attachments.kinds:
                    inst = self._results[position]
                    block = ends.get(inst, importer.block)
                    importer.attachments.attach(kind, self.metadata.node(index), inst, block)

    # Operands

    def _number(self) -> i64:
        """An operand counts back from the next value, and wraps if it looks ahead."""
        count: i64 = len(self._values)
        return (count - self._stream.take()) & _NUMBER_MASK

    def _value(self) -> Inst:
        """An operand that is followed by its type if it is not yet defined."""
        number = self._number()
        if number < len(self._values):
            return self.table.get(number) if self._checks_operands else self._values[number]
        self._importer.looks_ahead = True
        return self._await(number, self.types.take())

    def _value_of(self, type: Type) -> Inst:
        number = self._number()
        if number < len(self._values):
            return self.table.get(number) if self._checks_operands else self._values[number]
        self._importer.looks_ahead = True
        return self._await(number, type)

    def _await(self, number: int, type: Type) -> Inst:
        placeholder = self._awaited.get(number)
        if placeholder is None:
            placeholder = self._awaited[number] = self._importer.placeholder(type)
        return placeholder

    def _block(self) -> Block:
        index = self._stream.take()
        if index >= len(self._blocks):
            raise self._stream.error("a block is not defined")
        return self._blocks[index]

    def _scope(self) -> str:
        index = self._stream.take()
        if index < len(self.scope_names):
            return self.scope_names[index]
        return "singlethread" if index == 0 else ""

    # Instructions

    def _read_instruction(self, code: i64) -> None:
        importer = self._importer
        if not self._blocks or importer.block.terminator is not importer.nothing:
            entered = len(importer.function.blocks)
            if entered == len(self._blocks):
                raise self._stream.error("an instruction stands outside any block")
            importer.enter(self._blocks[entered])
        importer.source_pos = self._stream.source_pos
        result = self._common_instruction(code)
        is_new = importer.is_new(result)
        self._results.append(result if is_new else importer.nothing)
        if result.type.op != op.TypeVoid:
            number = len(self._values)
            self._values.append(result)
            if not is_new:
                self._borrowed.add(number)
            if self._awaited and number in self._awaited:
                importer.resolve(self._awaited.pop(number), result)

    def _common_instruction(self, code: i64) -> Inst:
        stream = self._stream
        importer = self._importer
        if code == llvm.INST_BINARY:
            left = self._value()
            right = self._value_of(left.type)
            return importer.arithmetic(stream.take(), left, right, stream.take_optional())
        if code == llvm.INST_LOAD:
            pointer = self._value()
            type = self.types.take()
            return importer.read(type, pointer, alignment(stream.take()), stream.take() != 0)
        if code == llvm.INST_GEP:
            flags = stream.take()
            type = self.types.take()
            operands = [importer.types.operand(type)]
            while stream.fields_left:
                operands.append(self._value())
            return importer.address(type, operands, flags)
        if code == llvm.INST_CAST:
            value = self._value()
            type = self.types.take()
            return importer.convert(stream.take(), value, type)
        if code == llvm.INST_STORE:
            pointer = self._value()
            value = self._value()
            return importer.write(pointer, value, alignment(stream.take()), stream.take() != 0)
        if code == llvm.INST_COMPARE:
            left = self._value()
            right = self._value_of(left.type)
            return importer.comparison(stream.take(), left, right, stream.take_optional())
        if code == llvm.INST_BRANCH:
            return self._branch()
        if code == llvm.INST_PHI:
            return self._phi()
        if code == llvm.INST_CALL:
            return self._call()
        if code == llvm.INST_SELECT:
            if_true = self._value()
            if_false = self._value_of(if_true.type)
            return importer.choose(self._value(), if_true, if_false)
        return self._other_instruction(code)

    def _other_instruction(self, code: i64) -> Inst:
        stream = self._stream
        importer = self._importer
        if code == llvm.INST_ALLOCA:
            return self._alloca()
        if code == llvm.INST_RETURN:
            return importer.leave(self._value() if stream.fields_left else None)
        if code == llvm.INST_SWITCH:
            return self._switch()
        if code == llvm.INST_UNREACHABLE:
            return importer.unreachable()
        if code == llvm.INST_EXTRACT_ELEMENT:
            return importer.extract_element(self._value(), self._value())
        if code == llvm.INST_INSERT_ELEMENT:
            vector = self._value()
            lane = self._value_of(importer.lane_type(vector))
            return importer.insert_element(vector, lane, self._value())
        if code == llvm.INST_SHUFFLE:
            vector = self._value()
            return importer.shuffle(vector, self._value_of(vector.type), self._value())
        if code == llvm.INST_EXTRACT_VALUE:
            return importer.extract_value(self._value(), stream.take_rest())
        if code == llvm.INST_INSERT_VALUE:
            return importer.insert_value(self._value(), self._value(), stream.take_rest())
        if code == llvm.INST_NEGATE:
            value = self._value()
            stream.take()  # The operator: there is only one.
            return importer.negate(value, stream.take_optional())
        if code == llvm.INST_FREEZE:
            return importer.freeze(self._value())
        if code == llvm.INST_FENCE:
            ordering = stream.take()
            return atomics.fence(importer, self._scope(), ordering)
        if code in (
            llvm.INST_ATOMIC_LOAD,
            llvm.INST_ATOMIC_STORE,
            llvm.INST_ATOMIC_UPDATE,
            llvm.INST_COMPARE_EXCHANGE,
        ):
            return self._atomic_access(code)
        if code in llvm.REFUSED_INSTRUCTIONS:
            name, help = llvm.REFUSED_INSTRUCTIONS[code]
            raise importer.unsupported(f"the instruction '{name}'", help)
        what = f"an instruction with the record code {code}"
        raise importer.unsupported(what, "write the module with LLVM 14 to 23")

    def _branch(self) -> Inst:
        first = self._block()
        if not self._stream.fields_left:
            return self._importer.jump(first)
        second = self._block()
        return self._importer.jump_if(self._value_of(self._importer.types.boolean), first, second)

    def _switch(self) -> Inst:
        selector = self._value_of(self.types.take())
        targets = [self._block()]
        cases: list[Inst] = []
        while self._stream.fields_left:
            cases.append(self.table.get(self._stream.take()))
            targets.append(self._block())
        return self._importer.switch(selector, cases, targets)

    def _phi(self) -> Inst:
        stream = self._stream
        type = self.types.take()
        count = len(self._values)
        values: list[Inst] = []
        sources: list[Block] = []
        while stream.fields_left > 1:  # An odd field at the end holds flags.
            number = count - signed(stream.take())
            value = self.table.get(number) if 0 <= number < count else self._await(number, type)
            self._importer.expect(value, type)
            values.append(value)
            sources.append(self._block())
        return self._importer.phi(type, values, sources)

    def _call(self) -> Inst:
        stream = self._stream
        importer = self._importer
        attributes = stream.take()
        flags = stream.take() if stream.take() & llvm.CALL_HAS_FLAGS else 0
        signature = self.types.signature(stream.take()).members
        operands = [self._value()]
        callee = function_at(operands[0])
        name = "" if callee is None else callee.name
        if self.debug is not None and name.startswith("llvm.dbg."):
            numbers: list[int] = [self._number() for _ in signature[1:]]
            self.debug.read_call(name, numbers, importer.block, importer.source_pos)
            return importer.nothing
        for position in range(1, len(signature)):
            if signature[position] is self._symbols.types.metadata:
                operands.append(importer.metadata_argument(self.metadata.string(self._number())))
            else:
                operands.append(self._value_of(signature[position]))
        while stream.fields_left:
            operands.append(self._value())
        inst = importer.call(signature[0], operands, flags)
        if importer.reads_attributes(name):
            slots = self.attributes.get(attributes)
            none = Attributes()
            given = [slots.get(slot, none) for slot in range(1, len(operands))]
            importer.annotate_call(inst, slots.get(llvm.FUNCTION_SLOT, none), given)
        return inst

    def _alloca(self) -> Inst:
        stream = self._stream
        type = self.types.take()
        stream.take()  # The type of the count.
        number = stream.take()
        count = self._values[number] if number < len(self._values) else None
        if count is None:
            count = self._await(number, self._importer.types.u32)
        packed = stream.take()
        exponent = packed & 31 | packed >> 3 & 0xE0  # Three flags lie between its two parts.
        space = stream.take() if stream.fields_left else self.alloca_space
        return self._importer.allocate(type, count, alignment(exponent), space)

    def _atomic_access(self, code: i64) -> Inst:
        stream = self._stream
        importer = self._importer
        pointer = self._value()
        if code == llvm.INST_ATOMIC_LOAD:
            type = self.types.take()
            stream.take()  # The alignment.
            ordering = self._ordering()
            return atomics.load(importer, type, pointer, self._scope(), ordering)
        value = self._value()
        if code == llvm.INST_COMPARE_EXCHANGE:
            desired = self._value_of(value.type)
            success = self._ordering()
            scope = self._scope()
            failure = stream.take()
            return atomics.compare_exchange(
                importer, pointer, value, desired, scope, success, failure
            )
        operation = stream.take()  # Or, of a store, the alignment.
        ordering = self._ordering()
        if code == llvm.INST_ATOMIC_STORE:
            return atomics.store(importer, pointer, value, self._scope(), ordering)
        return atomics.update(importer, operation, pointer, value, self._scope(), ordering)

    def _ordering(self) -> int:
        self._stream.take()  # Whether it is volatile, which SPIR-V's atomics always are.
        return self._stream.take()


def alignment(field: i64) -> int:
    """Bitcode holds an alignment as one more than its logarithm, and none as 0."""
    exponent: int = min(field, 32)
    return 1 << exponent >> 1


def _is_annotation(code: i64) -> bool:
    """Whether the record only adds debug information, or an operand bundle, to an instruction."""
    return (
        code in (llvm.INST_LOCATION, llvm.INST_SAME_LOCATION, llvm.INST_OPERAND_BUNDLE)
        or llvm.INST_FIRST_DEBUG_RECORD <= code <= llvm.INST_LAST_DEBUG_RECORD
    )
