"""Debug information in LLVM's bitcode. Its records are kept as they are until a body ends."""

from __future__ import annotations

from spirula.errors import Error
from spirula.ir.constants import sign_extended
from spirula.ir.debug.repair import MALFORMED
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.llvm import debug_schema as schema
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read.bitcode.metadata import TUPLES, MetadataRecord, MetadataTable
from spirula.llvm.read.bitcode.values import ValueTable, signed
from spirula.llvm.read.debug.fields import Decoder, Field, Fields
from spirula.llvm.read.debug.importer import DebugImporter, Note, Position
from spirula.llvm.read.metadata import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Records of a function's block. Each follows the instruction that it is about.
_SIMPLE_VALUE: Final = 64
_RECORD_KINDS: Final = {61: "value", 62: "declare", 63: "assign", 64: "value", 65: "label"}
_IS_UNSIGNED: Final = 2


class _Waiting(Note):
    """Has the numbers of its operands' metadata, and perhaps of a `value` in place of the first."""

    def __init__(self, block: Block, source_pos: int, kind: str, numbers: list[int]) -> None:
        super().__init__(block, source_pos, kind)
        self.numbers = numbers
        self.value = -1
        self.location = -1


class BitcodeDebug(Decoder):
    def __init__(self, module: Module, metadata: MetadataTable, values: ValueTable) -> None:
        self._metadata = metadata
        self._values = values
        self.importer = DebugImporter(module, self)
        self._last_location: list[int] = []
        self._locations: list[tuple[int, list[int]]] = []
        self._waiting: list[_Waiting] = []

    def read_record(self, code: i64, fields: list[int], block: Block, source_pos: int) -> None:
        if code == llvm.INST_LOCATION:
            self._last_location = fields
        if code in (llvm.INST_LOCATION, llvm.INST_SAME_LOCATION):
            if len(self._last_location) >= 4:
                self._locations.append((source_pos, self._last_location))
        elif code in _RECORD_KINDS and fields:
            record = _Waiting(block, source_pos, _RECORD_KINDS[code], fields[3:4] + fields[1:3])
            record.location = fields[0]
            if code == _SIMPLE_VALUE and len(fields) > 3:
                record.value = (len(self._values.values) - fields[3]) & 0xFFFFFFFF
            self._waiting.append(record)

    def read_call(self, name: str, operands: list[int], block: Block, source_pos: int) -> None:
        self._waiting.append(_Waiting(block, source_pos, name.removeprefix("llvm.dbg."), operands))

    def finish_body(self, function: Function) -> None:
        importer = self.importer
        positions: dict[int, Position] = {}
        for source_pos, fields in self._locations:
            scope, call = self._node(fields[2] - 1), self._node(fields[3] - 1)
            positions[source_pos] = (fields[0], fields[1], scope, call)
        notes: list[Note] = []
        for note in self._waiting:
            try:
                self._read_operands(note)
                notes.append(note)
            except Error:
                importer.program.lose(MALFORMED)
        importer.add_body(function, positions, notes)
        self.forget_body()

    def forget_body(self) -> None:
        self._locations = []
        self._waiting = []

    def _read_operands(self, note: _Waiting) -> None:
        if note.value >= 0:
            note.operands.append(self._values.get(note.value))
        note.operands.extend([self._get(index) for index in note.numbers[len(note.operands) :]])
        if note.location >= 0:
            note.position = self.importer.position(self._node(note.location))

    def _node(self, index: int) -> Node | None:
        entries = self._metadata.entries
        entry = entries[index] if 0 <= index < len(entries) else None
        return entry if isinstance(entry, Node) else None

    def _get(self, index: int) -> Field:
        """Unlike other metadata, this may be a value of the current function."""
        if index < 0:
            return None
        node = self._node(index)
        if (
            isinstance(node, MetadataRecord)
            and node.code == llvm.METADATA_VALUE
            and len(node.fields) == 2
        ):
            return self._values.get(node.fields[1])
        return self._metadata.get(index)

    def fields(self, node: Node) -> Fields:
        assert isinstance(node, MetadataRecord)
        record = node.fields
        kind = schema.CODES.get(node.code)
        fields = Fields("" if node.code in TUPLES else "?" if kind is None else kind.name)
        if node.code in TUPLES:
            fields.listed = [self._get(field - 1) for field in record]
        elif fields.kind == "DIArgList":
            fields.listed = [self._get(field) for field in record]
        elif fields.kind == "DIExpression":
            fields.listed.extend(record[1:])
        elif kind is not None and record:
            if kind.name == "DILocation" and len(record) > 3:  # Its scope cannot be null.
                record = [*record[:3], record[3] + 1, *record[4:]]
            for position, (label, form) in enumerate(kind.fields[: len(record) - 1], 1):
                if label:
                    fields.named[label] = self._field(kind, form, record, position)
        return fields

    def _field(self, kind: schema.Kind, form: str, record: list[int], position: int) -> Field:
        field = record[position]
        is_new_size = form == schema.SIZE and record[0] & kind.new_sizes != 0
        if form == schema.REFERENCE or form == schema.STRING or form == schema.BOUND or is_new_size:
            return self._get(field - 1)
        if form == schema.OPTIONAL:
            return field - 1 if field else None
        if form != schema.WIDE:
            return field
        width = min(max(record[1], 1), 64)
        bits = signed(field) & ((1 << width) - 1)
        return bits if record[0] & _IS_UNSIGNED else sign_extended(bits, width)
