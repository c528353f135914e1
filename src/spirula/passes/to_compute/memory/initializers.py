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

# Of a variable that the host sets: the reflection spells it out.
_LARGEST_INITIALIZER: Final = 1 << 18


def initial_words(roots: Roots, root: Root, count: int) -> list[int]:
    variable = root.origin
    if len(variable.args) < 2:
        message = f"the variable '{variable.name}' is declared but not defined"
        raise roots.module.unsupported(variable, message, "link the module first, with llvm-link")
    data = bytearray(4 * count)
    _write(roots.module, roots.of, variable, variable.args[1], 0, data)
    return [int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)]


def describe_variable(module: Module, variable: Inst) -> dict[str, object]:
    """What the host must know to fill the buffer of a variable that it sets."""
    size = round_up(max(module.types.size(variable.args[0].type), 1), 4)
    details: dict[str, object] = {"name": variable.name, "size": size}
    if len(variable.args) > 1 and variable.args[1].op != op.ConstantNull:
        if size > _LARGEST_INITIALIZER:
            message = (
                f"the initializer of '{variable.name}' takes over {_LARGEST_INITIALIZER} bytes"
            )
            raise module.unsupported(variable, message, "pass it to the kernel as a buffer")
        data = bytearray(size)
        _write(module, {}, variable, variable.args[1], 0, data)
        details["initializer"] = data.hex()
    return details


def _write(
    module: Module,
    roots: dict[Inst, Root],
    variable: Inst,
    constant: Inst,
    at: int,
    data: bytearray,
) -> None:
    types = module.types
    if constant.op == op.ConstantComposite:
        for part, offset in zip(constant.args, part_offsets(types, constant.type), strict=True):
            _write(module, roots, variable, part, at + offset, data)
    elif constant.op != op.ConstantNull and constant.op != op.Undef:
        size = types.size(constant.type)
        bits = _bits(module, roots, variable, constant) & ((1 << 8 * size) - 1)
        data[at : at + size] = bits.to_bytes(size, "little")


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
