"""The bytes that a program-scope variable starts with."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.addresses import CHAINS
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.types import round_up
from spirula.ir.values import Inst
from spirula.passes.common.chains import CASTS, Step
from spirula.passes.common.words import part_offsets
from spirula.passes.to_compute.memory.addresses import SHORT_TAG_SHIFT
from spirula.passes.to_compute.memory.roots import Root, Roots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Contents are spelled out up to their last byte that is not zero. All together they may take so
# many bytes, and so many more for each byte of the input.
_BASE_BYTES: Final = 1 << 22
_BYTES_PER_BYTE: Final = 16


def initial_words(roots: Roots, root: Root, count: int) -> list[int]:
    if len(root.origin.args) < 2:
        raise not_defined(roots.module, root.origin)
    contents = Contents(roots)
    contents.add(root.origin, 0)
    data = contents.padded(4 * count, root.origin)
    return [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]


def not_defined(module: Module, variable: Inst) -> Exception:
    message = f"the variable '{variable.name}' is declared but not defined"
    return module.unsupported(variable, message, "link the module first, with llvm-link")


class Contents:
    """Of one or more variables. `data` is whole words, and leaves out the zeros at the end."""

    def __init__(self, roots: Roots) -> None:
        self._roots = roots
        self._module = roots.module
        self._limit = _BASE_BYTES + _BYTES_PER_BYTE * len(roots.module.source.data)
        self.data = bytearray()

    def add(self, variable: Inst, at: int) -> None:
        if len(variable.args) > 1:
            self._write(variable, variable.args[1], at)

    def padded(self, size: int, variable: Inst) -> bytearray:
        self._grow(size, variable)
        return self.data

    def _write(self, variable: Inst, constant: Inst, at: int) -> None:
        types = self._module.types
        if constant.op == op.ConstantComposite:
            for part, offset in zip(constant.args, part_offsets(types, constant.type), strict=True):
                self._write(variable, part, at + offset)
        elif constant.op != op.ConstantNull and constant.op != op.Undef:
            size = types.size(constant.type)
            bits = _bits(self._module, self._roots.of, variable, constant) & ((1 << 8 * size) - 1)
            if at + size > self._limit or (bits and at + size > len(self.data)):
                self._grow(round_up(at + size, 4), variable)
            if bits:
                self.data[at : at + size] = bits.to_bytes(size, "little")

    def _grow(self, size: int, variable: Inst) -> None:
        self._roots.spelled_bytes += size - len(self.data)
        if self._roots.spelled_bytes > self._limit:
            message = f"the first contents of the program's variables take over {self._limit} bytes"
            raise self._module.unsupported(variable, message, "pass it to the kernel as a buffer")
        self.data.extend(bytes(size - len(self.data)))


def _bits(module: Module, roots: dict[Inst, Root], variable: Inst, constant: Inst) -> int:
    """A number, or an address as an integer."""
    offset = 0
    while constant.op == op.SpecConstantOp:
        opcode = constant.literals[0]
        step = Step(module.types, constant) if opcode in CHAINS else None
        if step is not None and not step.terms:
            offset += step.constant
            constant = constant.args[1]
        elif opcode in CASTS or opcode in (op.ConvertPtrToU, op.ConvertUToPtr):
            constant = constant.args[0]
        else:
            break
    if constant in roots:
        shift = 32 if module.types.pointer_width == 64 else SHORT_TAG_SHIFT
        return offset + (roots[constant].tag << shift)
    known = 0 if constant.op == op.ConstantNull else known_bits(constant)
    if known is None:
        message = f"the initializer of '{variable.name}' is more than numbers and addresses"
        raise module.unsupported(variable, message, "compute the value in the kernel")
    return offset + known
