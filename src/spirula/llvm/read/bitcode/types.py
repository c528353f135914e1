"""Bitcode's tables of types and of attributes. An entry is decoded when it is first used."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.input.limits import MAX_NESTING
from spirula.ir.values import Type
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read.bitcode.bitstream import END_OF_BLOCK, Bitstream
from spirula.llvm.read.symbols import Attributes
from spirula.llvm.read.types import TypeMaker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# fmt: off
_PRIMITIVES: Final = {
    llvm.TYPE_VOID: "void", llvm.TYPE_FLOAT: "float", llvm.TYPE_DOUBLE: "double",
    llvm.TYPE_HALF: "half", llvm.TYPE_BFLOAT: "bfloat", llvm.TYPE_METADATA: "metadata", 5: "label",
    13: "x86_fp80", 14: "fp128", 15: "ppc_fp128", 17: "x86_mmx", 22: "token", 24: "x86_amx",
}
_LEAST_FIELDS: Final = {
    llvm.TYPE_INTEGER: 1, llvm.TYPE_TYPED_POINTER: 2, llvm.TYPE_ARRAY: 2, llvm.TYPE_VECTOR: 2,
    llvm.TYPE_LITERAL_STRUCT: 1, llvm.TYPE_STRUCT: 1, llvm.TYPE_FUNCTION: 2, llvm.TYPE_POINTER: 1,
    llvm.TYPE_TARGET: 1, llvm.TYPE_BYTE: 1,
}
# fmt: on
_ATTRIBUTE_NAMES: Final = {code: name for name, code in llvm.ATTRIBUTE_CODES.items()}
_ALIGN: Final = llvm.ATTRIBUTE_CODES["align"]
_MEMORY: Final = 86
_CAPTURES: Final = 102
# `memory` has two bits for each kind of memory, the upper for writing, under a byte of version.
_ANY_ACCESS: Final = (1 << 56) - 1
_ANY_WRITE: Final = 0xAAAAAAAAAAAAAA


class _Entry:
    def __init__(self, code: i64, fields: list[int], name: str) -> None:
        self.code = code
        self.fields = fields
        self.name = name
        self.type: Type | None = None
        self.is_unfinished = False
        self.refusal: Unsupported | None = None


class TypeTable:
    def __init__(self, stream: Bitstream, maker: TypeMaker) -> None:
        self._stream = stream
        self._maker = maker
        self._entries: list[_Entry] = []
        self._depth: i64 = 0

    def read_block(self) -> None:
        stream = self._stream
        name = ""
        while (code := stream.next_record()) != END_OF_BLOCK:
            if code == llvm.TYPE_NAME:
                name = stream.take_text()
            elif code != llvm.TYPE_COUNT:
                if stream.fields_left < _LEAST_FIELDS.get(code, 0):
                    raise stream.error("a type's record is too short")
                self._entries.append(_Entry(code, stream.take_rest(), name))
                name = ""

    def take(self) -> Type:
        """The type that the next field of the current record names."""
        return self.get(self._stream.take())

    def get(self, index: int) -> Type:
        entry = self._entry(index)
        type = entry.type
        if type is None:
            if entry.refusal is not None:
                raise entry.refusal
            if entry.is_unfinished:
                raise self._stream.error("a type contains itself")
            if self._depth >= MAX_NESTING:
                message = f"a type is nested more than {MAX_NESTING} deep"
                raise self._stream.source.unsupported(
                    self._stream.source_pos, message, "flatten it"
                )
            entry.is_unfinished = True
            self._maker.source_pos = self._stream.source_pos
            self._depth += 1
            try:
                type = entry.type = self._decode(entry)
            except Unsupported as refusal:
                entry.refusal = refusal
                raise
            finally:
                self._depth -= 1
        return type

    def signature(self, index: int) -> Type:
        type = self.get(index)
        if type.op != op.TypeFunction:
            raise self._stream.error("a function's type is not a signature")
        return type

    def is_variadic(self, signature_index: int) -> bool:
        return self._entry(signature_index).fields[0] != 0

    def _entry(self, index: int) -> _Entry:
        if index >= len(self._entries):
            raise self._stream.error("a type is not defined")
        return self._entries[index]

    def _decode(self, entry: _Entry) -> Type:
        maker = self._maker
        code = entry.code
        fields = entry.fields
        if code in _PRIMITIVES:
            return maker.primitive(_PRIMITIVES[code])
        if code == llvm.TYPE_INTEGER:
            return maker.integer(fields[0])
        if code == llvm.TYPE_BYTE:
            return maker.byte(fields[0])
        if code == llvm.TYPE_POINTER:
            return maker.pointer(fields[0])
        if code == llvm.TYPE_TYPED_POINTER:
            return maker.pointer_to_struct(self._entry(fields[0]).name, fields[1])
        if code == llvm.TYPE_ARRAY:
            return maker.array(self.get(fields[1]), fields[0])
        if code == llvm.TYPE_VECTOR:
            return maker.vector(self.get(fields[1]), fields[0], any(fields[2:]))
        if code == llvm.TYPE_OPAQUE:
            return maker.opaque(entry.name)
        if code == llvm.TYPE_TARGET:
            members = [self.get(index) for index in fields[1:][: min(fields[0], len(fields))]]
            return maker.target(entry.name, members, fields[1 + len(members) :])
        if code not in (llvm.TYPE_LITERAL_STRUCT, llvm.TYPE_STRUCT, llvm.TYPE_FUNCTION):
            raise self._stream.error(f"a type has the unknown code {code}")
        members = [self.get(index) for index in fields[1:]]
        if code == llvm.TYPE_FUNCTION:
            return maker.function(members[0], members[1:])
        if code == llvm.TYPE_STRUCT:
            return maker.named_struct(entry.name, members, fields[0] != 0)
        return maker.literal_struct(members, fields[0] != 0)


class _Group:
    """The attributes of one slot. The type table may come later, so a type waits as its index."""

    def __init__(self, slot: int) -> None:
        self.slot = slot
        self.attributes = Attributes()
        self.type_index = -1


class AttributeTable:
    def __init__(self, stream: Bitstream, types: TypeTable) -> None:
        self._stream = stream
        self._types = types
        self._groups: dict[int, _Group] = {}
        self._lists: list[list[int]] = [[]]
        self._decoded: dict[int, dict[int, Attributes]] = {}

    def read_lists(self) -> None:
        while self._stream.next_record() != END_OF_BLOCK:
            self._lists.append(self._stream.take_rest())

    def read_groups(self) -> None:
        stream = self._stream
        while stream.next_record() != END_OF_BLOCK:
            number = stream.take()
            group = self._groups[number] = _Group(stream.take())
            while stream.fields_left:
                self._read_attribute(group)

    def get(self, index: int) -> dict[int, Attributes]:
        """The attributes of a function or a call, by slot."""
        if index not in self._decoded:
            if index >= len(self._lists) or not all(n in self._groups for n in self._lists[index]):
                raise self._stream.error("a list of attributes is not defined")
            slots: dict[int, Attributes] = {}
            for number in self._lists[index]:
                group = self._groups[number]
                slots[group.slot] = group.attributes
                if group.type_index >= 0:
                    group.attributes.type = self._types.get(group.type_index)
            self._decoded[index] = slots
        return self._decoded[index]

    def _read_attribute(self, group: _Group) -> None:
        stream = self._stream
        form = stream.take()
        if form in (llvm.FORM_STRING, llvm.FORM_STRING_PAIR):
            key = self._read_string()
            group.attributes.strings[key] = (
                self._read_string() if form == llvm.FORM_STRING_PAIR else ""
            )
            return
        kind = stream.take()
        name = _ATTRIBUTE_NAMES.get(kind, "")
        if form == llvm.FORM_NUMBER:
            name = self._read_number(kind, group.attributes) or name
        elif form == llvm.FORM_TYPE:
            index = stream.take()
            group.type_index = index if name else group.type_index
        elif form in (llvm.FORM_RANGE, llvm.FORM_RANGE_LIST):
            count = 1 if form == llvm.FORM_RANGE else stream.take()
            width = stream.take()
            for _ in range(count):
                skip_range(stream, width)
        elif form not in (llvm.FORM_FLAG, llvm.FORM_NO_TYPE):
            stream.take_rest()  # A later LLVM's form: its length is unknown.
        group.attributes.names.add(name)

    def _read_string(self) -> str:
        data = bytearray()
        while byte := self._stream.take():
            data.append(byte & 0xFF)
        return data.decode("utf-8", "surrogateescape")

    def _read_number(self, kind: i64, attributes: Attributes) -> str:
        """Read an attribute's value, and give the older name of what it says, if it has one."""
        value = self._stream.take_wide()
        if kind == _ALIGN:
            if value & value - 1:
                raise self._stream.error("an alignment is not a power of two")
            attributes.alignment = value
        if kind == _MEMORY and not value & _ANY_WRITE:
            return "readonly" if value & _ANY_ACCESS else "readnone"
        return "nocapture" if kind == _CAPTURES and value == 0 else ""


def skip_range(stream: Bitstream, width: i64) -> None:
    """Pass over the bounds of a range of integers of this width."""
    words = 2
    if width > 64:
        counts = stream.take_wide()
        words = (counts & 0xFFFFFFFF) + (counts >> 32)
    while words:
        stream.take_wide()
        words -= 1
