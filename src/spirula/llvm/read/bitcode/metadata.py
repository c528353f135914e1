"""Bitcode's numbered metadata. Records are kept as they are until something asks for them."""

from __future__ import annotations

from spirula.input.source import Source
from spirula.ir.values import Inst
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read.bitcode.bitstream import END_OF_BLOCK, Bitstream
from spirula.llvm.read.bitcode.values import ValueTable
from spirula.llvm.read.metadata import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Any other record that is not read here is a specialized node.
TUPLES: Final = (llvm.METADATA_NODE, llvm.METADATA_DISTINCT_NODE)


class MetadataRecord(Node):
    def __init__(self, table: MetadataTable, code: i64, fields: list[int]) -> None:
        super().__init__()
        self._table = table
        self.code = code
        self.fields = fields

    def decode(self) -> list[Node | Inst | str | None]:
        if self.code not in TUPLES:
            return []
        return [self._table.get(field - 1) if field else None for field in self.fields]


class MetadataTable:
    def __init__(self, stream: Bitstream, values: ValueTable) -> None:
        self._stream = stream
        self._values = values
        self.entries: list[MetadataRecord | bytes] = []
        self.kinds: dict[int, str] = {}
        self.named: dict[str, list[int]] = {}
        # For a variable or a declaration, by its value's number: pairs of a kind and a node.
        self.symbol_attachments: dict[int, list[int]] = {}

    def read_block(self) -> None:
        stream = self._stream
        name = ""
        while (code := stream.next_record()) != END_OF_BLOCK:
            if code == llvm.METADATA_KIND:
                kind = stream.take()
                self.kinds[kind] = stream.take_text()
            elif code == llvm.METADATA_STRINGS:
                self._read_strings(stream.take(), stream.take())
            elif code == llvm.METADATA_NAME:
                name = stream.take_text()
            elif code == llvm.METADATA_NAMED_LIST:
                self.named[name] = stream.take_rest()
            elif code == llvm.METADATA_SYMBOL_ATTACHMENTS:
                symbol = stream.take()
                self.symbol_attachments[symbol] = stream.take_rest()
            elif code not in (llvm.METADATA_INDEX_OFFSET, llvm.METADATA_INDEX):
                self.entries.append(MetadataRecord(self, code, stream.take_rest()))

    def _read_strings(self, count: i64, offset: i64) -> None:
        """The blob holds a bitstream of lengths, and from `offset` on the characters."""
        blob = self._stream.blob
        if offset > len(blob) or count * 6 > offset * 8:
            raise self._stream.error("the table of strings is malformed")
        lengths = Bitstream(Source(self._stream.source.name, blob, False), 0, offset)
        start: int = offset
        for _ in range(count):
            end = start + lengths.read_variable(6)
            if end > len(blob):
                raise self._stream.error("a string runs past its table")
            self.entries.append(blob[start:end])
            start = end

    def _entry(self, index: int) -> MetadataRecord | bytes:
        if index >= len(self.entries):
            raise self._stream.error("a piece of metadata is not defined")
        return self.entries[index]

    def get(self, index: int) -> Node | Inst | str:
        entry = self._entry(index)
        if isinstance(entry, bytes):
            return entry.decode("utf-8", "surrogateescape")
        if entry.code == llvm.METADATA_VALUE and len(entry.fields) == 2:
            return self._values.constant(entry.fields[1])
        return entry

    def string(self, index: int) -> str:
        """The string with this number, or an empty one if it is anything else."""
        entry = self.entries[index] if index < len(self.entries) else None
        return entry.decode("utf-8", "surrogateescape") if isinstance(entry, bytes) else ""

    def node(self, index: int) -> Node:
        entry = self._entry(index)
        if isinstance(entry, bytes):
            raise self._stream.error("a string stands in the place of a node")
        return entry

    def attachments(self, pairs: list[int]) -> dict[str, Node]:
        positions = range(0, len(pairs) - 1, 2)
        return {self.kinds.get(pairs[at], ""): self.node(pairs[at + 1]) for at in positions}
