"""OpenCL's collective functions, without their `work_group_` or `sub_group_`.

`variant` is the `GroupOperation`, or `NO_OPERATION`.
"""

from __future__ import annotations

from spirula.builtins.rows import ANY, FLOAT, INTEGER, SIGNED, UNSIGNED, Row
from spirula.grammar import op
from spirula.grammar.enums import GroupOperation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

NO_OPERATION: Final = -1

# The instruction when all take part, and when only some may.
_COMBINERS: Final = [
    ("add", INTEGER, op.GroupIAdd, op.GroupNonUniformIAdd),
    ("add", FLOAT, op.GroupFAdd, op.GroupNonUniformFAdd),
    ("mul", INTEGER, op.GroupIMulKHR, op.GroupNonUniformIMul),
    ("mul", FLOAT, op.GroupFMulKHR, op.GroupNonUniformFMul),
    ("min", SIGNED, op.GroupSMin, op.GroupNonUniformSMin),
    ("min", UNSIGNED, op.GroupUMin, op.GroupNonUniformUMin),
    ("min", FLOAT, op.GroupFMin, op.GroupNonUniformFMin),
    ("max", SIGNED, op.GroupSMax, op.GroupNonUniformSMax),
    ("max", UNSIGNED, op.GroupUMax, op.GroupNonUniformUMax),
    ("max", FLOAT, op.GroupFMax, op.GroupNonUniformFMax),
    ("and", INTEGER, op.GroupBitwiseAndKHR, op.GroupNonUniformBitwiseAnd),
    ("or", INTEGER, op.GroupBitwiseOrKHR, op.GroupNonUniformBitwiseOr),
    ("xor", INTEGER, op.GroupBitwiseXorKHR, op.GroupNonUniformBitwiseXor),
    ("logical_and", INTEGER, op.GroupLogicalAndKHR, op.GroupNonUniformLogicalAnd),
    ("logical_or", INTEGER, op.GroupLogicalOrKHR, op.GroupNonUniformLogicalOr),
    ("logical_xor", INTEGER, op.GroupLogicalXorKHR, op.GroupNonUniformLogicalXor),
]
_OPERATIONS: Final = [
    ("reduce", GroupOperation.Reduce),
    ("scan_inclusive", GroupOperation.InclusiveScan),
    ("scan_exclusive", GroupOperation.ExclusiveScan),
]

# For work-groups and sub-groups alike.
COLLECTIVES: Final = [
    Row("all", ANY, "z:z", op.GroupAll, NO_OPERATION),
    Row("any", ANY, "z:z", op.GroupAny, NO_OPERATION),
    Row("broadcast", ANY, "T:Tz", op.GroupBroadcast, NO_OPERATION),
    Row("broadcast", ANY, "T:Tzz", op.GroupBroadcast, NO_OPERATION),
    Row("broadcast", ANY, "T:Tzzz", op.GroupBroadcast, NO_OPERATION),
    *[
        Row(f"{prefix}_{name}", kind, "T:T", opcode, operation)
        for prefix, operation in _OPERATIONS
        for name, kind, opcode, _ in _COMBINERS
    ],
]

SUB_GROUP_ONLY: Final = [
    Row("elect", ANY, "z:", op.GroupNonUniformElect, NO_OPERATION),
    Row("non_uniform_all", ANY, "z:z", op.GroupNonUniformAll, NO_OPERATION),
    Row("non_uniform_any", ANY, "z:z", op.GroupNonUniformAny, NO_OPERATION),
    Row("non_uniform_all_equal", ANY, "z:T", op.GroupNonUniformAllEqual, NO_OPERATION),
    Row("non_uniform_broadcast", ANY, "T:Ti", op.GroupNonUniformBroadcast, NO_OPERATION),
    Row("broadcast_first", ANY, "T:T", op.GroupNonUniformBroadcastFirst, NO_OPERATION),
    Row("ballot", ANY, "4:z", op.GroupNonUniformBallot, NO_OPERATION),
    Row("inverse_ballot", ANY, "z:4", op.GroupNonUniformInverseBallot, NO_OPERATION),
    Row("ballot_bit_extract", ANY, "z:4i", op.GroupNonUniformBallotBitExtract, NO_OPERATION),
    Row("ballot_find_lsb", ANY, "i:4", op.GroupNonUniformBallotFindLSB, NO_OPERATION),
    Row("ballot_find_msb", ANY, "i:4", op.GroupNonUniformBallotFindMSB, NO_OPERATION),
    *[
        Row(f"ballot_{name}", ANY, "i:4", op.GroupNonUniformBallotBitCount, operation)
        for name, operation in (
            ("bit_count", GroupOperation.Reduce),
            ("inclusive_scan", GroupOperation.InclusiveScan),
            ("exclusive_scan", GroupOperation.ExclusiveScan),
        )
    ],
    Row("shuffle", ANY, "T:Ti", op.GroupNonUniformShuffle, NO_OPERATION),
    Row("shuffle_xor", ANY, "T:Ti", op.GroupNonUniformShuffleXor, NO_OPERATION),
    Row("shuffle_up", ANY, "T:Ti", op.GroupNonUniformShuffleUp, NO_OPERATION),
    Row("shuffle_down", ANY, "T:Ti", op.GroupNonUniformShuffleDown, NO_OPERATION),
    Row("rotate", ANY, "T:Ti", op.GroupNonUniformRotateKHR, NO_OPERATION),
    Row("clustered_rotate", ANY, "T:Tii", op.GroupNonUniformRotateKHR, NO_OPERATION),
    *[
        Row(f"non_uniform_{prefix}_{name}", kind, "T:T", opcode, operation)
        for prefix, operation in _OPERATIONS
        for name, kind, _, opcode in _COMBINERS
    ],
    *[
        Row(f"clustered_reduce_{name}", kind, "T:Ti", opcode, GroupOperation.ClusteredReduce)
        for name, kind, _, opcode in _COMBINERS
    ],
]

# Where OpenCL has an int, these instructions take a bool, or give one.
_ON_BOOLS: Final = [
    op.GroupAll,
    op.GroupAny,
    op.GroupNonUniformAll,
    op.GroupNonUniformAny,
    *[row[2] for row in _COMBINERS if row[0].startswith("logical")],
    *[row[3] for row in _COMBINERS if row[0].startswith("logical")],
]
TAKE_BOOLS: Final = [*_ON_BOOLS, op.GroupNonUniformBallot]
GIVE_BOOLS: Final = [
    *_ON_BOOLS,
    op.GroupNonUniformElect,
    op.GroupNonUniformAllEqual,
    op.GroupNonUniformInverseBallot,
    op.GroupNonUniformBallotBitExtract,
]
