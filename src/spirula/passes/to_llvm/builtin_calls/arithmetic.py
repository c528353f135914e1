"""OpenCL's math, common, geometric, integer and relational functions."""

from __future__ import annotations

from spirula.builtins.arithmetic import ARITHMETIC, RELATIONAL
from spirula.builtins.rows import UNSIGNED, Row
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import FunctionControl
from spirula.ir.values import Inst
from spirula.passes.to_llvm.builtin_calls.names import is_opencl_number
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ROWS: Final = {row.opcode: row for row in reversed(ARITHMETIC + RELATIONAL)}
# Where the operands do not all have the sign of the row.
_LETTERS: Final = {
    opencl_std.s_upsample: "su",
    opencl_std.nan: "u",
    opencl_std.shuffle: "u",
    opencl_std.shuffle2: "u",
}
# By opcode, from OpSDot on.
_DOT_SIGNS: Final = ("ss", "uu", "su")


def spell_arithmetic(b: Speller, inst: Inst) -> Inst | None:
    opcode, args = inst.op, inst.args
    if opcode in (op.Any, op.All):
        lanes = b.as_integer(args[0], b.types.u8, -1)
        return _relation(b, _ROWS[opcode], inst, [lanes])
    if not args or not is_opencl_number(args[0].type):
        return None
    if opcode == op.BitCount:
        count = b.call("popcount", args[0].type, args, "s", FunctionControl.Const)
        return b.resize(count, inst.type)
    row = _ROWS.get(opcode)
    if row is None:
        return None
    if inst.type.scalar.op == op.TypeBool:
        return _relation(b, row, inst, args)
    letters = _LETTERS.get(opcode, "u" if row.kind == UNSIGNED else "s")
    if not args[-1].type.is_pointer:
        return b.call(row.name, inst.type, args, letters, FunctionControl.Const)
    pointee = inst.type if row.shape.endswith("p") else b.types.shaped_like(inst.type, b.types.u32)
    return b.call(row.name, inst.type, args, letters, 0, pointee)


def _relation(b: Speller, row: Row, inst: Inst, args: list[Inst]) -> Inst | None:
    """The function gives an int, or lanes that are as wide as those of its argument."""
    type = b.types.u32
    if inst.type.op == op.TypeVector:
        type = b.types.vector(b.types.integer(args[0].type.scalar.width), inst.type.count)
    return b.is_true(b.call(row.name, type, args, "s", FunctionControl.Const))


def spell_product(b: Speller, inst: Inst) -> Inst | None:
    """A fused product and sum, or an integer dot product."""
    args = inst.args
    if inst.op == op.FmaKHR:
        is_known = is_opencl_number(inst.type)
        return b.call("fma", inst.type, args, "s", FunctionControl.Const) if is_known else None
    factor = args[0].type
    is_packed = factor.op != op.TypeVector
    if inst.type.width != 32 or not (is_packed or (factor.count, factor.element.width) == (4, 8)):
        return None
    signs = _DOT_SIGNS[(inst.op - op.SDot) % 3]
    total = "u" if signs == "uu" else "s"
    name = "dot_acc_sat" if len(args) > 2 else "dot"
    if is_packed:
        name += f"_4x8packed_{signs}_{'uint' if signs == 'uu' else 'int'}"
    letters = ("uu" if is_packed else signs) + total
    return b.call(name, inst.type, args, letters, FunctionControl.Const)
