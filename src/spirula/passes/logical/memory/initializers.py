"""The bytes that a program-scope variable starts with."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst
from spirula.passes.logical.memory.addresses import SHORT_TAG_SHIFT
from spirula.passes.logical.memory.chains import CASTS, CHAINS, Step
from spirula.passes.logical.memory.roots import Root, Roots
from spirula.passes.logical.memory.words import part_offsets


def initial_words(roots: Roots, root: Root, count: int) -> list[int]:
    variable = root.origin
    if len(variable.args) < 2:
        message = f"the variable '{variable.name}' is declared but not defined"
        raise roots.module.unsupported(variable, message, "link the module first, with llvm-link")
    data = bytearray(4 * count)
    _write(roots, variable, variable.args[1], 0, data)
    return [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]


def _write(roots: Roots, variable: Inst, constant: Inst, at: int, data: bytearray) -> None:
    types = roots.module.types
    if constant.op == op.ConstantComposite:
        for part, offset in zip(constant.args, part_offsets(types, constant.type), strict=True):
            _write(roots, variable, part, at + offset, data)
    elif constant.op != op.ConstantNull and constant.op != op.Undef:
        size = types.size(constant.type)
        bits = _bits(roots, variable, constant) & ((1 << 8 * size) - 1)
        data[at : at + size] = bits.to_bytes(size, "little")


def _bits(roots: Roots, variable: Inst, constant: Inst) -> int:
    """A number, or an address as an integer."""
    module = roots.module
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
    if constant in roots.of:
        shift = 32 if module.types.pointer_width == 64 else SHORT_TAG_SHIFT
        return offset + (roots.of[constant].tag << shift)
    known = 0 if constant.op == op.ConstantNull else known_bits(constant)
    if known is None:
        message = f"the initializer of '{variable.name}' is more than numbers and addresses"
        raise module.unsupported(variable, message, "compute the value in the kernel")
    return offset + known
