"""WGSL's uniformity analysis, on the tree."""

from __future__ import annotations

from spirula.grammar import op

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def is_subgroup_operation(opcode: i64) -> bool:
    return op.GroupNonUniformElect <= opcode <= op.GroupNonUniformQuadSwap
