"""The OpenCL C functions of extensions: bit fields, bfloat16, clocks, and Intel's sub-groups."""

from __future__ import annotations

from spirula.builtins.vendor import CLOCKS, VENDOR
from spirula.grammar import op
from spirula.grammar.enums import FunctionControl
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst
from spirula.passes.to_llvm.builtin_calls.names import is_opencl_number
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ROWS: Final = {row.opcode: row for row in reversed(VENDOR)}
_BLOCK_LETTERS: Final = {
    op.SubgroupBlockReadINTEL: "k",
    op.SubgroupBlockWriteINTEL: "u",
    op.SubgroupImageBlockReadINTEL: "s",
    op.SubgroupImageBlockWriteINTEL: "ssu",
}
_BLOCK_SUFFIXES: Final = {8: "_uc", 16: "_us", 32: "", 64: "_ul"}


def spell_vendor(b: Speller, inst: Inst) -> Inst | None:
    if inst.op == op.ReadClockKHR:
        return _clock(b, inst)
    row = _ROWS.get(inst.op)
    if row is None:
        return None
    data = inst.args[-1].type if inst.type.op == op.TypeVoid else inst.type
    if not is_opencl_number(data):
        return None
    lanes = str(data.lanes) if data.lanes > 1 else ""
    if inst.op in _BLOCK_LETTERS:
        name = row.name + _BLOCK_SUFFIXES[data.scalar.width] + lanes
        return b.call(name, inst.type, inst.args, _BLOCK_LETTERS[inst.op], 0, data.scalar)
    if "bfloat16" in row.name:
        name = row.name.replace("bfloat16", f"bfloat16{lanes}") + lanes
        return b.call(name, inst.type, inst.args, "u", FunctionControl.Const)
    count = row.shape.count("T") - 1
    operands = inst.args[:count] + [b.resize(value, b.types.u32) for value in inst.args[count:]]
    control = FunctionControl.Const if row.name.startswith("bit") else 0
    return b.call(row.name, inst.type, operands, "s" * count + "u", control)


def _clock(b: Speller, inst: Inst) -> Inst | None:
    for row in CLOCKS:
        has_halves = "hilo" in row.name
        if row.variant == known_bits(inst.args[0]) and has_halves == (inst.type.lanes == 2):
            return b.call(row.name, inst.type, [])
    return None
