"""The collective functions of work-groups and sub-groups, with Intel's."""

from __future__ import annotations

from spirula.builtins.groups import (
    COLLECTIVES,
    GIVE_BOOLS,
    NO_OPERATION,
    SUB_GROUP_ONLY,
    TAKE_BOOLS,
)
from spirula.builtins.rows import UNSIGNED, Row
from spirula.grammar import op
from spirula.grammar.enums import Scope
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst
from spirula.passes.to_llvm.builtin_calls.names import is_opencl_number
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_BROADCASTS: Final = (
    op.GroupBroadcast, op.GroupNonUniformBroadcast, op.GroupNonUniformBroadcastFirst,
)  # fmt: skip


def spell_group(b: Speller, inst: Inst) -> Inst | None:
    scope = known_bits(inst.args[0]) if inst.args else None
    if scope not in (Scope.Workgroup, Scope.Subgroup):
        return None
    operation = inst.literals[0] if inst.literals else NO_OPERATION
    for row in COLLECTIVES + SUB_GROUP_ONLY if scope == Scope.Subgroup else COLLECTIVES:
        has_shape = len(row.shape) - 2 == len(inst.args) - 1
        if row.opcode == inst.op and row.variant == operation and has_shape:
            return _collective(b, inst, row, scope == Scope.Subgroup)
    return None


def _collective(b: Speller, inst: Inst, row: Row, is_sub_group: bool) -> Inst | None:
    values, numbers = inst.args[1:2], inst.args[2:]
    if inst.op in TAKE_BOOLS:
        values = [b.as_integer(values[0], b.types.u32)]
    elif values and not is_opencl_number(values[0].type):
        return None
    if numbers and numbers[0].type.op == op.TypeVector:
        numbers = [b.extract(numbers[0], lane) for lane in range(numbers[0].type.count)]
    numbers = [b.resize(one, b.types.u32 if is_sub_group else b.types.size_t) for one in numbers]
    is_unsigned = row.kind == UNSIGNED or row.shape[2:3] == "4" or inst.op in _BROADCASTS
    letters = "ssu" if inst.op == op.GroupNonUniformRotateKHR else "u" if is_unsigned else "su"
    name = f"{'sub' if is_sub_group else 'work'}_group_{row.name}"
    if inst.op in GIVE_BOOLS:
        type = b.types.shaped_like(inst.type, b.types.u32)
        return b.is_true(b.call(name, type, values + numbers, letters))
    if row.shape[0] == "i":
        return b.resize(b.call(name, b.types.u32, values, letters), inst.type)
    return b.call(name, inst.type, values + numbers, letters)
