"""The OpenCL C functions of extensions, and the calls whose extension spirula lacks."""

from __future__ import annotations

from spirula.builtins.rows import ANY, FLOAT, INTEGER, Row
from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_BLOCK_FORMS: Final = [
    element + lanes
    for element in ("", "_uc", "_us", "_ui", "_ul")
    for lanes in ("", "2", "4", "8", "16")
]
_LANES: Final = ("", "2", "3", "4", "8", "16")

# Each argument is an operand, in order.
VENDOR: Final = [
    Row("bitfield_insert", INTEGER, "T:TTii", op.BitFieldInsert),
    Row("bitfield_extract_signed", INTEGER, "T:Tii", op.BitFieldSExtract),
    Row("bitfield_extract_unsigned", INTEGER, "T:Tii", op.BitFieldUExtract),
    Row("bit_reverse", INTEGER, "T:T", op.BitReverse),
    Row("intel_sub_group_shuffle", ANY, "T:Ti", op.SubgroupShuffleINTEL),
    Row("intel_sub_group_shuffle_down", ANY, "T:TTi", op.SubgroupShuffleDownINTEL),
    Row("intel_sub_group_shuffle_up", ANY, "T:TTi", op.SubgroupShuffleUpINTEL),
    Row("intel_sub_group_shuffle_xor", ANY, "T:Ti", op.SubgroupShuffleXorINTEL),
    *[
        Row(f"intel_sub_group_block_{access}{form}", INTEGER, shape, opcode)
        for form in _BLOCK_FORMS
        for access, shape, opcode in (
            ("read", "T:*", op.SubgroupBlockReadINTEL),
            ("read", "T:M.", op.SubgroupImageBlockReadINTEL),
            ("write", "v:*T", op.SubgroupBlockWriteINTEL),
            ("write", "v:M.T", op.SubgroupImageBlockWriteINTEL),
        )
    ],
    *[
        Row(f"intel_convert_bfloat16{lanes}_as_ushort{lanes}", FLOAT, "N:T", op.ConvertFToBF16INTEL)
        for lanes in _LANES
    ],
    *[
        Row(f"intel_convert_as_bfloat16{lanes}_float{lanes}", FLOAT, "T:N", op.ConvertBF16ToFINTEL)
        for lanes in _LANES
    ],
]

# `variant` is the memory order.
SPLIT_BARRIERS: Final = [
    Row(f"intel_work_group_barrier_{name}", ANY, shape, opcode, order)
    for name, opcode, order in (
        ("arrive", op.ControlBarrierArriveINTEL, MemorySemantics.Release),
        ("wait", op.ControlBarrierWaitINTEL, MemorySemantics.Acquire),
    )
    for shape in ("v:ii", "v:i")
]

# `variant` is the scope.
CLOCKS: Final = [
    Row(f"clock_read_{halves}{name}", INTEGER, "T:", op.ReadClockKHR, scope)
    for halves in ("", "hilo_")
    for name, scope in (
        ("device", Scope.Device),
        ("work_group", Scope.Workgroup),
        ("sub_group", Scope.Subgroup),
    )
]

# A part of a builtin's name, and the extension that it gives away.
UNSUPPORTED: Final = {
    "StochasticRound": "SPV_INTEL_fp_conversions",
    "ScaledMatrixMultiplyAccumulateINTEL": "SPV_INTEL_subgroup_scaled_matrix_multiply_accumulate",
    "JointMatrix": "SPV_INTEL_joint_matrix",
    "CooperativeMatrixApplyFunctionINTEL": "SPV_INTEL_joint_matrix",
    "CooperativeMatrixPrefetchINTEL": "SPV_INTEL_joint_matrix",
    "OffsetINTEL": "SPV_INTEL_joint_matrix",
    "CheckedINTEL": "SPV_INTEL_joint_matrix",
    "ComplexF": "SPV_INTEL_complex_float_mul_div",
    "intel_sub_group_avc_": "SPV_INTEL_device_side_avc_motion_estimation",
}
