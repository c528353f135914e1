"""Bitcode's tables of types and of attributes. An entry is decoded when it is first used."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.values import Type
from spirula.limits import MAX_NESTING
from spirula.llvm.bitstream import END_OF_BLOCK, Bitstream
from spirula.llvm.symbols import Attributes
from spirula.llvm.types import TypeMaker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Records of the type table.
_COUNT: Final = 1
_OPAQUE: Final = 6
_INTEGER: Final = 7
_TYPED_POINTER: Final = 8
_ARRAY: Final = 11
_VECTOR: Final = 12
_LITERAL_STRUCT: Final = 18
_NAME: Final = 19
_NAMED_STRUCT: Final = 20
_FUNCTION: Final = 21
_POINTER: Final = 25
_TARGET: Final = 26
# fmt: off
_PRIMITIVES: Final = {
    2: "void", 3: "float", 4: "double", 5: "label", 10: "half", 13: "x86_fp80", 14: "fp128",
    15: "ppc_fp128", 16: "metadata", 17: "x86_mmx", 22: "token", 23: "bfloat", 24: "x86_amx",
}
_LEAST_FIELDS: Final = {
    _INTEGER: 1, _TYPED_POINTER: 2, _ARRAY: 2, _VECTOR: 2, _LITERAL_STRUCT: 1, _NAMED_STRUCT: 1,
    _FUNCTION: 2, _POINTER: 1, _TARGET: 1,
}

FUNCTION_ATTRIBUTES: Final = {
    2: "alwaysinline", 4: "inlinehint", 6: "minsize", 10: "nobuiltin", 12: "noduplicate",
    14: "noinline", 17: "noreturn", 18: "nounwind", 19: "optsize", 20: "readnone", 21: "readonly",
    36: "cold", 37: "optnone", 43: "convergent", 48: "norecurse", 53: "speculatable",
    54: "strictfp", 61: "willreturn", 62: "nofree", 63: "nosync", 66: "nomerge",
    70: "mustprogress", 71: "nocallback", 72: "hot",
}
_ATTRIBUTE_NAMES: Final = {
    **FUNCTION_ATTRIBUTES, 3: "byval", 9: "noalias", 11: "nocapture", 24: "signext", 29: "sret",
    34: "zeroext",
}
# fmt: on
_ALIGN: Final = 1
_MEMORY: Final = 86
_CAPTURES: Final = 102
# `memory` has two bits for each kind of memory, the upper for writing, under a byte of version.
_ANY_ACCESS: Final = (1 << 56) - 1
_ANY_WRITE: Final = 0xAAAAAAAAAAAAAA
# The forms that an attribute takes.
_FLAG: Final = 0
_NUMBER: Final = 1
_STRING: Final = 3
_STRING_PAIR: Final = 4
_NO_TYPE: Final = 5
_TYPE: Final = 6
_RANGE: Final = 7
_RANGE_LIST: Final = 8
# The slot of a function's own attributes. The result has slot 0, and the parameters follow.
FUNCTION_SLOT: Final = 0xFFFFFFFF


class _Entry:
    def __init__(self, code: i64, fields: list[int], name: str) -> None:
        self.code = code
        self.fields = fields
        self.name = name
        self.type: Type | None = None
        self.is_unfinished = False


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
            if code == _NAME:
                name = stream.take_text()
            elif code != _COUNT:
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
            if entry.is_unfinished:
                raise self._stream.error("a type contains itself")
            self._depth += 1
            if self._depth > MAX_NESTING:
                message = f"a type is nested more than {MAX_NESTING} deep"
                raise self._stream.source.unsupported(self._stream.place, message, "flatten it")
            entry.is_unfinished = True
            self._maker.place = self._stream.place
            type = entry.type = self._decode(entry)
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
        if code == _INTEGER:
            return maker.integer(fields[0])
        if code == _POINTER:
            return maker.pointer(fields[0])
        if code == _TYPED_POINTER:
            return maker.pointer_to_struct(self._entry(fields[0]).name, fields[1])
        if code == _ARRAY:
            return maker.array(self.get(fields[1]), fields[0])
        if code == _VECTOR:
            return maker.vector(self.get(fields[1]), fields[0], any(fields[2:]))
        if code == _OPAQUE:
            return maker.opaque(entry.name)
        if code == _TARGET:
            members = [self.get(index) for index in fields[1:][: min(fields[0], len(fields))]]
            return maker.target(entry.name, members, fields[1 + len(members) :])
        if code not in (_LITERAL_STRUCT, _NAMED_STRUCT, _FUNCTION):
            raise self._stream.error(f"a type has the unknown code {code}")
        members = [self.get(index) for index in fields[1:]]
        if code == _FUNCTION:
            return maker.function(members[0], members[1:])
        if code == _NAMED_STRUCT:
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
            slots = self._decoded[index] = {}
            for number in self._lists[index]:
                group = self._groups[number]
                slots[group.slot] = group.attributes
                if group.type_index >= 0:
                    group.attributes.type = self._types.get(group.type_index)
        return self._decoded[index]

    def _read_attribute(self, group: _Group) -> None:
        stream = self._stream
        form = stream.take()
        if form in (_STRING, _STRING_PAIR):
            key = self._read_string()
            group.attributes.strings[key] = self._read_string() if form == _STRING_PAIR else ""
            return
        kind = stream.take()
        name = _ATTRIBUTE_NAMES.get(kind, "")
        if form == _NUMBER:
            name = self._read_number(kind, group.attributes) or name
        elif form == _TYPE:
            index = stream.take()
            group.type_index = index if name else group.type_index
        elif form in (_RANGE, _RANGE_LIST):
            count = 1 if form == _RANGE else stream.take()
            width = stream.take()
            for _ in range(count):
                skip_range(stream, width)
        elif form not in (_FLAG, _NO_TYPE):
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
