"""Writes a `Program` as bitcode, using only records that LLVM has had since opaque pointers."""

from __future__ import annotations

from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.bitcode.bodies import BodyWriter
from spirula.llvm.write.bitcode.metadata import MetadataWriter
from spirula.llvm.write.bitcode.tables import AttributeTable, write_constants, write_types
from spirula.llvm.write.bitstream import BitWriter
from spirula.llvm.write.names import encoded
from spirula.llvm.write.program import Program, Routine, Symbol, Variable, encode_alignment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final


_PRODUCER: Final = 1
_EPOCH: Final = 2
_STRINGS: Final = 1


_VARIABLE_STATES_TYPE: Final = 2


def write_bitcode(program: Program) -> bytes:
    contents = _Contents(program)
    contents.write()
    stream = BitWriter()
    stream.append(llvm.BITCODE_MAGIC)
    block = stream.enter(llvm.IDENTIFICATION_BLOCK, True)
    stream.text_record(_PRODUCER, [], b"spirula")
    stream.record(_EPOCH, [0])
    stream.leave(block)
    block = stream.enter(llvm.MODULE_BLOCK, True)
    stream.record(llvm.MODULE_VERSION, [2])
    write_types(stream, program.types.all)
    contents.attributes.write(stream)
    stream.append(contents.stream.to_bytes())  # Each ends with a block, so with a whole word.
    stream.leave(block)
    block = stream.enter(llvm.STRINGS_BLOCK, True)
    stream.blob_record(_STRINGS, [], bytes(contents.names))
    stream.leave(block)
    return stream.to_bytes()


class _Contents:
    """All that follows the types and attributes, which are known only once this is written."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.stream = BitWriter()
        self.attributes = AttributeTable()
        self.names = bytearray()

    def write(self) -> None:
        stream, program = self.stream, self._program
        stream.text_record(llvm.MODULE_TRIPLE, [], encoded(program.triple))
        stream.text_record(llvm.MODULE_DATA_LAYOUT, [], encoded(program.layout))
        for variable in program.variables:
            stream.record(llvm.MODULE_VARIABLE, self._name(variable) + self._variable(variable))
        for routine in program.routines:
            stream.record(llvm.MODULE_FUNCTION, self._name(routine) + self._function(routine))
        write_constants(stream, program)
        metadata = MetadataWriter(stream, program)
        metadata.write_module()
        bodies = BodyWriter(stream, program, self.attributes, metadata)
        for routine in program.routines:
            if routine.is_defined:
                bodies.write(routine)

    def _name(self, symbol: Symbol) -> list[int]:
        start = len(self.names)
        self.names += encoded(symbol.name)
        return [start, len(self.names) - start]

    def _variable(self, variable: Variable) -> list[int]:
        initializer = variable.initializer
        fields: list[int] = [
            variable.type.index,
            variable.space << 2 | _VARIABLE_STATES_TYPE | int(variable.is_constant),
            0 if initializer is None else initializer.mark + self._program.value_count + 1,
            llvm.LINKAGE_CODES[variable.linkage],
            encode_alignment(variable.alignment) if variable.alignment else 0,
        ]
        # The section, the visibility and five more stand before the attributes.
        return [*fields, 0, 0, 0, 0, 0, 0, 0, self.attributes.number(variable.attributes, [])]

    def _function(self, routine: Routine) -> list[int]:
        signature = routine.signature
        table = self._program.types
        fields: list[int] = [
            table.function(signature.result, signature.parameters, signature.is_variadic).index,
            signature.convention,
            int(not routine.is_defined),
            llvm.LINKAGE_CODES[routine.linkage],
            self.attributes.number(routine.attributes, signature.attributes),
        ]
        # It has no alignment, section or visibility.
        return [*fields, 0, 0, 0]
