"""Bitcode's blocks of metadata: the module's, a function's own, and attachments."""

from __future__ import annotations

from spirula.ir.values import Inst
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.bitstream import BitWriter
from spirula.llvm.write.export.numbering import is_local
from spirula.llvm.write.metadata import Metadata, Node, Value
from spirula.llvm.write.names import encoded
from spirula.llvm.write.program import Program, Routine


class MetadataWriter:
    def __init__(self, stream: BitWriter, program: Program) -> None:
        self._stream = stream
        self._program = program
        self._kinds: dict[str, int] = {}
        for pairs in program.attachments.attached.values():
            for kind, _ in pairs:
                self._kinds.setdefault(kind, len(self._kinds))

    def attachments(self, holder: Inst) -> list[int]:
        """The kind and the node of each, in turn."""
        fields: list[int] = []
        for kind, node in self._program.attachments.attached.get(holder, []):
            fields += [self._kinds[kind], node.number]
        return fields

    def write_module(self) -> None:
        stream, program = self._stream, self._program
        block = stream.enter(llvm.METADATA_KINDS_BLOCK)
        for kind, number in self._kinds.items():
            stream.text_record(llvm.METADATA_KIND, [number], encoded(kind))
        stream.leave(block)
        block = stream.enter(llvm.METADATA_BLOCK)
        if program.strings:
            self._write_strings([encoded(string.text) for string in program.strings])
        for value in program.values:
            self._write(value)
        for node in program.nodes:
            self._write(node)
        for name, nodes in program.attachments.named.items():
            stream.text_record(llvm.METADATA_NAME, [], encoded(name))
            stream.record(llvm.METADATA_NAMED_LIST, [node.number for node in nodes])
        bodiless = [variable.value for variable in program.variables]
        bodiless += [routine.value for routine in program.routines if not routine.is_defined]
        for symbol in bodiless:
            fields = self.attachments(symbol)
            if fields:
                stream.record(
                    llvm.METADATA_SYMBOL_ATTACHMENTS, [symbol.mark + program.value_count, *fields]
                )
        stream.leave(block)

    def _write_strings(self, strings: list[bytes]) -> None:
        lengths = BitWriter()
        for string in strings:
            lengths.field(len(string))
        table = lengths.to_bytes()
        self._stream.blob_record(
            llvm.METADATA_STRINGS, [len(strings), len(table)], b"".join([table, *strings])
        )

    def _write(self, metadata: Metadata) -> None:
        if isinstance(metadata, Value):
            type = self._program.types.of(metadata.value.type)
            number = metadata.value.mark + self._program.value_count
            self._stream.record(llvm.METADATA_VALUE, [type.index, number])
        elif isinstance(metadata, Node):
            operands: list[int] = [
                0 if each is None else each.number + 1 for each in metadata.operands
            ]
            self._stream.record(metadata.code(), metadata.record(operands))

    def write_local(self, routine: Routine) -> None:
        """Number and write what only this function's calls refer to."""
        program = self._program
        local: list[Metadata] = []
        for argument in routine.metadata_arguments:
            metadata = argument.metadata
            if is_local(metadata):
                if isinstance(metadata, Node):
                    local += [each for each in metadata.operands if each and is_local(each)]
                local.append(metadata)
        if not local:
            return
        first = len(program.strings) + len(program.values) + len(program.nodes)
        block = self._stream.enter(llvm.METADATA_BLOCK)
        for position, metadata in enumerate(local):
            metadata.number = first + position
            self._write(metadata)
        self._stream.leave(block)
