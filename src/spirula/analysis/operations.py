"""The operations that invocations carry out together."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes, tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_IMPLICIT_DERIVATIVES: Final = (
    op.ImageSampleImplicitLod, op.ImageSampleDrefImplicitLod, op.ImageSampleProjImplicitLod,
    op.ImageSampleProjDrefImplicitLod, op.ImageQueryLod,
)  # fmt: skip


def is_barrier(opcode: i64) -> bool:
    return opcode == op.ControlBarrier or opcode == tree.UNIFORM_LOAD


def is_subgroup_operation(opcode: i64) -> bool:
    return (
        opcodes.is_non_uniform_group(opcode)
        or op.SubgroupBallotKHR <= opcode <= op.SubgroupFirstInvocationKHR
        or op.SubgroupAllKHR <= opcode <= op.SubgroupReadInvocationKHR
    )


def takes_derivatives(opcode: i64) -> bool:
    return opcodes.is_derivative(opcode) or opcode in _IMPLICIT_DERIVATIVES
