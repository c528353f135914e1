"""The collective functions of work-groups and sub-groups."""

from __future__ import annotations

from spirula.builtins.groups import (
    COLLECTIVES,
    GIVE_BOOLS,
    NO_OPERATION,
    SUB_GROUP_ONLY,
    TAKE_BOOLS,
)
from spirula.builtins.rows import by_name
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Scope
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.work_items import load_built_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WORK_GROUP: Final = by_name(COLLECTIVES)
_SUB_GROUP: Final = by_name(COLLECTIVES + SUB_GROUP_ONLY)


def classify_group(callee: Callee) -> bool:
    if not all(type.scalar.width for type in callee.types):
        return False  # Groups share only numbers.
    rows = _WORK_GROUP if callee.name.startswith("work") else _SUB_GROUP
    return callee.accept_row(rows.get(callee.name.partition("_group_")[2]), _collective)


def _collective(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    opcode = callee.opcode
    if "clustered" in callee.name:
        b.literal(args[-1], "the cluster size")
    if opcode in TAKE_BOOLS:
        args[0] = b.is_true(args[0])
    elif opcode == op.GroupBroadcast and len(args) > 2:
        ids = [b.resize(value, b.types.size_t) for value in args[1:]]
        args = [args[0], b.construct(b.types.vector(b.types.size_t, len(ids)), ids)]
    elif opcode == op.GroupNonUniformBroadcast and known_bits(args[1]) is None:
        opcode = op.GroupNonUniformShuffle  # A broadcast needs a constant before SPIR-V 1.5.
    elif opcode == op.GroupNonUniformRotateKHR and not b.allows("SPV_KHR_subgroup_rotate"):
        opcode, args = op.GroupNonUniformShuffle, [args[0], _rotated_id(b, args)]
    scope = b.u32(Scope.Workgroup if callee.name.startswith("work") else Scope.Subgroup)
    literals: tuple[int, ...] = () if callee.variant == NO_OPERATION else (callee.variant,)
    if opcode in GIVE_BOOLS:
        truth = b.emit(opcode, b.types.boolean, [scope, *args], literals)
        return b.as_integer(truth, callee.result)
    return b.emit(opcode, callee.result, [scope, *args], literals)


def _rotated_id(b: Lowering, args: list[Inst]) -> Inst:
    size = args[2] if len(args) > 2 else load_built_in(b, BuiltIn.SubgroupMaxSize)
    within = b.binary_by(op.ISub, size, 1)
    own = load_built_in(b, BuiltIn.SubgroupLocalInvocationId)
    moved = b.binary(op.BitwiseAnd, b.binary(op.IAdd, own, args[1]), within)
    cluster = b.binary(op.BitwiseAnd, own, b.binary_by(op.BitwiseXor, within, -1))
    return b.binary(op.BitwiseOr, cluster, moved)
