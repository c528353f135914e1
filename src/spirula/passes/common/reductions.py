"""The arithmetic of reductions and scans, by the opcode of the form for active lanes."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import float_bits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# For each of OpenCL's collectives, the same among the active lanes of a sub-group.
AMONG_ACTIVE: Final = {
    op.GroupAll: op.GroupNonUniformAll,
    op.GroupAny: op.GroupNonUniformAny,
    op.GroupBroadcast: op.GroupNonUniformShuffle,
    op.GroupIAdd: op.GroupNonUniformIAdd,
    op.GroupFAdd: op.GroupNonUniformFAdd,
    op.GroupIMulKHR: op.GroupNonUniformIMul,
    op.GroupFMulKHR: op.GroupNonUniformFMul,
    op.GroupSMin: op.GroupNonUniformSMin,
    op.GroupUMin: op.GroupNonUniformUMin,
    op.GroupFMin: op.GroupNonUniformFMin,
    op.GroupSMax: op.GroupNonUniformSMax,
    op.GroupUMax: op.GroupNonUniformUMax,
    op.GroupFMax: op.GroupNonUniformFMax,
    op.GroupBitwiseAndKHR: op.GroupNonUniformBitwiseAnd,
    op.GroupBitwiseOrKHR: op.GroupNonUniformBitwiseOr,
    op.GroupBitwiseXorKHR: op.GroupNonUniformBitwiseXor,
    op.GroupLogicalAndKHR: op.GroupNonUniformLogicalAnd,
    op.GroupLogicalOrKHR: op.GroupNonUniformLogicalOr,
    op.GroupLogicalXorKHR: op.GroupNonUniformLogicalXor,
}
# What combines two values. For a minimum or a maximum, it tells whether the first is the result.
COMBINERS: Final = {
    op.GroupNonUniformAll: op.LogicalAnd,
    op.GroupNonUniformAny: op.LogicalOr,
    op.GroupNonUniformIAdd: op.IAdd,
    op.GroupNonUniformFAdd: op.FAdd,
    op.GroupNonUniformIMul: op.IMul,
    op.GroupNonUniformFMul: op.FMul,
    op.GroupNonUniformSMin: op.SLessThan,
    op.GroupNonUniformUMin: op.ULessThan,
    op.GroupNonUniformFMin: op.FOrdLessThan,
    op.GroupNonUniformSMax: op.SGreaterThan,
    op.GroupNonUniformUMax: op.UGreaterThan,
    op.GroupNonUniformFMax: op.FOrdGreaterThan,
    op.GroupNonUniformBitwiseAnd: op.BitwiseAnd,
    op.GroupNonUniformBitwiseOr: op.BitwiseOr,
    op.GroupNonUniformBitwiseXor: op.BitwiseXor,
    op.GroupNonUniformLogicalAnd: op.LogicalAnd,
    op.GroupNonUniformLogicalOr: op.LogicalOr,
    op.GroupNonUniformLogicalXor: op.LogicalNotEqual,
}


def identity(opcode: int, width: int) -> int:
    """The bits of the value that leaves another as it is."""
    combiner = COMBINERS[opcode]
    if combiner == op.FMul:
        return float_bits(1.0, width)
    if combiner in (op.FOrdLessThan, op.FOrdGreaterThan):
        return float_bits(float("inf" if combiner == op.FOrdLessThan else "-inf"), width)
    if combiner in (op.SLessThan, op.SGreaterThan):
        return (1 << (width - 1)) - (combiner == op.SLessThan)
    if combiner in (op.ULessThan, op.BitwiseAnd):
        return -1
    return 1 if combiner in (op.IMul, op.LogicalAnd) else 0
