"""Bitcode's numbered values, and the blocks of constants that add to them."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.input.limits import MAX_CONSTANT_NESTING
from spirula.ir.constants import is_constant
from spirula.ir.values import Inst, Type
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read.bitcode.bitstream import END_OF_BLOCK, Bitstream
from spirula.llvm.read.bitcode.types import TypeTable, skip_range
from spirula.llvm.read.constants import ConstantMaker
from spirula.llvm.read.types import TypeMaker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Not a record: a value that is another.
_ALIAS: Final = 0

_REFUSED: Final = {
    21: "blockaddress",
    27: "dso_local_equivalent",
    29: "no_cfi",
    33: "ptrauth",
    34: "ptrauth",
}
# A letter for each field of an expression: its operator, a value, or one that is not needed.
_SHAPES: Final = {
    llvm.CONSTANT_BINARY: "ovv",
    llvm.CONSTANT_CAST: "o-v",
    llvm.CONSTANT_SELECT: "vvv",
    llvm.CONSTANT_EXTRACT_ELEMENT: "-v-v",
    llvm.CONSTANT_INSERT_ELEMENT: "vv-v",
    llvm.CONSTANT_SHUFFLE: "vvv",
    llvm.CONSTANT_COMPARE: "-vvo",
    llvm.CONSTANT_RESIZING_SHUFFLE: "-vvv",
    llvm.CONSTANT_NEGATE: "ov",
}


class _Waiting:
    """A constant made of others, which may come after it."""

    def __init__(self, code: i64, type: Type) -> None:
        self.code = code
        self.type = type
        # An operator, or the flags of a getelementptr.
        self.operator: i64 = 0
        self.source_type = type
        self.operands: list[int] = []


class ValueTable:
    def __init__(self, stream: Bitstream, maker: TypeMaker, types: TypeTable) -> None:
        self._stream = stream
        self._types = types
        self._constants = ConstantMaker(maker)
        self.values: list[Inst] = []
        self._symbols: set[Inst] = set()
        # Those in `_waiting` hold `_unknown` in `values` until `resolve`.
        self._waiting: dict[int, _Waiting] = {}
        self._unknown = Inst(op.Nop, maker.module.types.void, [])
        # The same holds for those that SPIR-V cannot have. Whatever uses one is refused.
        self._refused: dict[int, Unsupported] = {}

    def get(self, index: int) -> Inst:
        if index >= len(self.values) or self.values[index] is self._unknown:
            if index in self._refused:
                raise self._refused[index]
            raise self._stream.error("a value is not defined")
        return self.values[index]

    @property
    def has_refusals(self) -> bool:
        return len(self._refused) > 0

    def constant(self, index: int) -> Inst:
        value = self.get(index)
        if not is_constant(value) and value not in self._symbols:
            raise self._stream.error("a constant is made of a value that is not constant")
        return value

    def symbol(self, index: int) -> Inst:
        address = self.get(index)
        if address not in self._symbols:
            raise self._stream.error("a value is not a function or a global variable")
        return address

    def add_symbol(self, address: Inst) -> None:
        self.values.append(address)
        self._symbols.add(address)

    def add_alias(self, aliasee: int) -> None:
        alias = _Waiting(_ALIAS, self._unknown.type)
        alias.operands.append(aliasee)
        self._waiting[len(self.values)] = alias
        self.values.append(self._unknown)

    def read_block(self, is_local: bool) -> None:
        stream = self._stream
        type_index = -1
        while (code := stream.next_record()) != END_OF_BLOCK:
            if code == llvm.CONSTANT_SET_TYPE:
                type_index = stream.take()
                continue
            self._constants.source_pos = stream.source_pos
            try:
                type = self._constants.types.u32 if type_index < 0 else self._types.get(type_index)
                self.values.append(self._read_constant(code, type))
            except Unsupported as refusal:
                if is_local:
                    raise
                self._refused[len(self.values)] = refusal
                self.values.append(self._unknown)

    def resolve(self, is_local: bool) -> None:
        """Make the constants that were waiting for others."""
        for index in list(self._waiting):
            try:
                self._resolved(index, 0)
            except Unsupported:
                if is_local:
                    raise
        self._waiting = {}  # An emptied dict takes as long to walk as it did when full.

    def truncate(self, count: int) -> None:
        """Forget a function's values."""
        if self._refused:
            for index in range(count, len(self.values)):
                self._refused.pop(index, None)
        del self.values[count:]
        self._waiting = {}

    def _read_constant(self, code: i64, type: Type) -> Inst:
        stream = self._stream
        constants = self._constants
        if code == llvm.CONSTANT_INTEGER or code == llvm.CONSTANT_BYTE:
            return constants.integer(type, signed(stream.take_wide()))
        if code == llvm.CONSTANT_NULL:
            return constants.zero(type)
        if code == llvm.CONSTANT_FLOAT:
            return constants.real(type, stream.take_wide())
        if code in (llvm.CONSTANT_UNDEF, llvm.CONSTANT_POISON):
            return constants.undefined(type)
        if code in (llvm.CONSTANT_DATA, llvm.CONSTANT_STRING, llvm.CONSTANT_C_STRING):
            return constants.numbers(
                type, stream.take_rest() + [0] * (code == llvm.CONSTANT_C_STRING)
            )
        if code == llvm.CONSTANT_WIDE_INTEGER or code == llvm.CONSTANT_WIDE_BYTE:
            words = stream.take_rest()[: type.scalar.width // 64 + 1]
            parts = [signed(word) % (1 << 64) << 64 * n for n, word in enumerate(words)]
            return constants.integer(type, sum(parts))
        if code in (llvm.CONSTANT_ASSEMBLY, llvm.CONSTANT_OLD_ASSEMBLY):
            if code == llvm.CONSTANT_ASSEMBLY:
                stream.take()  # Its signature, which the call has too.
            has_side_effects = stream.take() & 1 != 0
            return constants.assembly(type, self._read_text(), self._read_text(), has_side_effects)
        self._waiting[len(self.values)] = self._read_compound(code, type)
        return self._unknown

    def _read_text(self) -> str:
        data = bytearray()
        for _ in range(self._stream.take()):
            data.append(self._stream.take() & 0xFF)
        return data.decode("utf-8", "surrogateescape")

    def _read_compound(self, code: i64, type: Type) -> _Waiting:
        stream = self._stream
        constant = _Waiting(code, type)
        if code == llvm.CONSTANT_AGGREGATE:
            constant.operands = stream.take_rest()
        elif code in _SHAPES:
            for letter in _SHAPES[code]:
                field = stream.take()
                if letter == "v":
                    constant.operands.append(field)
                elif letter == "o":
                    constant.operator = field
        elif code in (
            llvm.CONSTANT_GEP,
            llvm.CONSTANT_INRANGE_GEP,
            llvm.CONSTANT_OLD_GEP,
            llvm.CONSTANT_OLD_INBOUNDS_GEP,
            llvm.CONSTANT_OLD_INRANGE_GEP,
        ):
            constant.code = llvm.CONSTANT_GEP
            constant.source_type = self._types.take()
            if code == llvm.CONSTANT_OLD_INBOUNDS_GEP:
                constant.operator = llvm.INBOUNDS
            elif code != llvm.CONSTANT_OLD_GEP:
                constant.operator = stream.take()
            if code == llvm.CONSTANT_INRANGE_GEP:
                skip_range(stream, stream.take())
            constant.operands = stream.take_rest()[1::2]
        elif code in _REFUSED:
            what, help = llvm.REFUSED_CONSTANTS[_REFUSED[code]]
            raise self._constants.unsupported(what, help)
        else:
            help = "write the module with LLVM 14 to 23"
            raise self._constants.unsupported(f"a constant with the record code {code}", help)
        return constant

    def _resolved(self, index: int, depth: i64) -> Inst:
        # It leaves `_waiting` first, so a constant that contains itself is found undefined.
        constant = self._waiting.pop(index, None)
        if constant is not None:
            try:
                if depth >= MAX_CONSTANT_NESTING:
                    what = f"a constant nested more than {MAX_CONSTANT_NESTING} deep"
                    raise self._constants.unsupported(what, "simplify it")
                operands = [self._resolved(operand, depth + 1) for operand in constant.operands]
                self.values[index] = self._make(constant, operands)
            except Unsupported as refusal:
                self._refused[index] = refusal
                raise
        return self.constant(index)

    def _make(self, constant: _Waiting, operands: list[Inst]) -> Inst:
        maker = self._constants
        code = constant.code
        if code == _ALIAS:
            return operands[0]
        if code == llvm.CONSTANT_AGGREGATE:
            return maker.aggregate(constant.type, operands)
        if code == llvm.CONSTANT_GEP:
            source = constant.source_type
            return maker.address(
                source, [maker.types.operand(source), *operands], constant.operator
            )
        if code == llvm.CONSTANT_CAST:
            return maker.convert(constant.operator, operands[0], constant.type)
        if code == llvm.CONSTANT_BINARY:
            return maker.arithmetic(constant.operator, operands[0], operands[1], 0)
        if code == llvm.CONSTANT_COMPARE:
            return maker.comparison(constant.operator, operands[0], operands[1], 0)
        if code == llvm.CONSTANT_NEGATE:
            return maker.negate(operands[0], 0)
        if code == llvm.CONSTANT_EXTRACT_ELEMENT:
            return maker.extract_element(operands[0], operands[1])
        if code == llvm.CONSTANT_SELECT:
            return maker.choose(operands[0], operands[1], operands[2])
        if code == llvm.CONSTANT_INSERT_ELEMENT:
            return maker.insert_element(operands[0], operands[1], operands[2])
        return maker.shuffle(operands[0], operands[1], operands[2])


def signed(field: int) -> int:
    """Bitcode puts a number's sign in its lowest bit, and writes the least of all as minus zero."""
    if not field & 1:
        return field >> 1
    return -(field >> 1) if field != 1 else -(1 << 63)
