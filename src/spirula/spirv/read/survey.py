"""What a binary declares, read from its words alone: it need not be one that we can translate."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.input.source import Source
from spirula.ir import opcodes
from spirula.ir.values import unpack_string
from spirula.spirv.binary import HEADER_WORDS, to_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The fewest words of the instructions that are looked into.
_LEAST_WORDS: Final = {
    op.Capability: 2, op.ExtInstImport: 3, op.MemoryModel: 3, op.Decorate: 3, op.TypeBool: 2,
    op.TypeInt: 4, op.TypeFloat: 3, op.SpecConstantTrue: 3, op.SpecConstantFalse: 3,
    op.SpecConstant: 4,
}  # fmt: skip


class SpecConstant:
    """A scalar that a host may set. Its instruction starts at the word `start`."""

    def __init__(self, id: int, is_float: bool, width: int, start: int) -> None:
        self.id = id
        self.is_float = is_float
        self.width = width
        self.start = start


class Survey:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.words = to_words(source)
        self.version = self.words[1]
        self.addressing = 0
        self.memory_model = 0
        self.capabilities: list[int] = []
        self.extensions: list[str] = []
        self.instruction_sets: list[str] = []
        self.spec_constants: list[SpecConstant] = []
        self._spec_ids: dict[int, int] = {}
        self._scalars: dict[int, tuple[bool, int]] = {}
        start = HEADER_WORDS
        while start < len(self.words) and self.words[start] & 0xFFFF != op.Function:
            opcode, count = self.words[start] & 0xFFFF, self.words[start] >> 16
            if count < _LEAST_WORDS.get(opcode, 1) or start + count > len(self.words):
                raise source.invalid(0, f"the instruction at word {start} has a wrong word count")
            self._read(opcode, tuple(self.words[start + 1 : start + count]), start)
            start += count

    def _read(self, opcode: int, operands: tuple[int, ...], start: int) -> None:
        if opcode == op.Capability:
            self.capabilities.append(operands[0])
        elif opcode == op.Extension:
            self.extensions.append(unpack_string(operands))
        elif opcode == op.ExtInstImport:
            self.instruction_sets.append(unpack_string(operands[1:]))
        elif opcode == op.MemoryModel:
            self.addressing, self.memory_model = operands[0], operands[1]
        elif opcode == op.Decorate and operands[1] == Decoration.SpecId:
            self._spec_ids[operands[0]] = operands[-1]
        elif opcode == op.TypeBool:
            self._scalars[operands[0]] = (False, 1)
        elif opcode in (op.TypeInt, op.TypeFloat):
            self._scalars[operands[0]] = (opcode == op.TypeFloat, operands[1])
        elif opcodes.is_spec_scalar(opcode) and operands[1] in self._spec_ids:
            is_float, width = self._scalars.get(operands[0], (False, 0))
            if width == 0 or len(operands) != (2 if width == 1 else 2 + (width + 31) // 32):
                message = f"the specialization constant at word {start} does not fit its type"
                raise self.source.invalid(0, message)
            id = self._spec_ids[operands[1]]
            self.spec_constants.append(SpecConstant(id, is_float, width, start))

    def set_default(self, constant: SpecConstant, bits: int) -> None:
        """Change the constant's value in `words`."""
        if constant.width == 1:
            opcode = op.SpecConstantTrue if bits else op.SpecConstantFalse
            self.words[constant.start] = 3 << 16 | opcode
            return
        for shift in range(0, constant.width, 32):
            self.words[constant.start + 3 + shift // 32] = bits >> shift & 0xFFFFFFFF
