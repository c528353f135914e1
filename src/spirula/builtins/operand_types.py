"""The types that instructions want, where `verify.types` does not know them.

A shape is as in `rows`, over the result and the operands that are ids.
"""

from __future__ import annotations

from spirula.builtins.rows import ANY, FLOAT, INTEGER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The names of some instructions, their shape, and the kind of its T.
# fmt: off
OPERAND_TYPES: Final = [
    ("ReadPipe WritePipe", "i:P*ii", ANY),
    ("ReservedReadPipe ReservedWritePipe", "i:PRi*ii", ANY),
    ("ReserveReadPipePackets ReserveWritePipePackets", "R:Piii", ANY),
    ("CommitReadPipe CommitWritePipe", "v:PRii", ANY),
    ("GroupReserveReadPipePackets GroupReserveWritePipePackets", "R:iPiii", ANY),
    ("GroupCommitReadPipe GroupCommitWritePipe", "v:iPRii", ANY),
    ("GetNumPipePackets GetMaxPipePackets", "i:Pii", ANY),
    ("CreatePipeFromPipeStorage", "P:.", ANY),
    ("IsValidReserveId", "b:R", ANY),
    ("RetainEvent ReleaseEvent", "v:D", ANY),
    ("CreateUserEvent", "D:", ANY),
    ("IsValidEvent", "b:D", ANY),
    ("SetUserEventStatus", "v:Di", ANY),
    ("GetDefaultQueue", "Q:", ANY),
    ("GroupAsyncCopy", "E:i**zzE", ANY),
    ("GroupWaitEvents", "v:ii*", ANY),
    ("ImageQueryFormat ImageQueryOrder ImageQueryLevels ImageQuerySamples", "z:M", ANY),
    ("ImageQuerySize", "T:M", INTEGER),
    ("ImageQuerySizeLod", "T:Mz", INTEGER),
    ("GroupAll GroupAny GroupNonUniformAll GroupNonUniformAny", "b:ib", ANY),
    ("GroupBroadcast", "T:iT.", ANY),
    ("GroupNonUniformElect", "b:i", ANY),
    ("GroupNonUniformAllEqual", "b:i.", ANY),
    ("GroupNonUniformBroadcastFirst", "T:iT", ANY),
    ("GroupNonUniformBroadcast GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap", "T:iTz", ANY),
    ("GroupNonUniformShuffle GroupNonUniformShuffleXor", "T:iTz", ANY),
    ("GroupNonUniformShuffleUp GroupNonUniformShuffleDown", "T:iTz", ANY),
    ("GroupNonUniformRotateKHR", "T:iTz+", ANY),
    ("GroupNonUniformBallot", "4:ib", ANY),
    ("GroupNonUniformInverseBallot", "b:i4", ANY),
    ("GroupNonUniformBallotBitExtract", "b:i4z", ANY),
    ("GroupNonUniformBallotBitCount", "z:i4", ANY),
    ("GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB", "z:i4", ANY),
    ("GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor", "B:iB+", ANY),
    ("GroupLogicalAndKHR GroupLogicalOrKHR GroupLogicalXorKHR", "B:iB", ANY),
    ("SDot UDot SUDot", "z:TT", INTEGER),
    ("SDotAccSat UDotAccSat SUDotAccSat", "T:..T", INTEGER),
    ("AssumeTrueKHR", "v:b", ANY),
    ("ExpectKHR", "T:TT", ANY),
    ("ReadClockKHR", "T:i", INTEGER),
    ("FmaKHR", "T:TTT", FLOAT),
    ("ArithmeticFenceEXT RoundFToTF32INTEL", "T:T", ANY),
    ("SubgroupShuffleINTEL SubgroupShuffleXorINTEL", "T:Ti", ANY),
    ("SubgroupShuffleDownINTEL SubgroupShuffleUpINTEL", "T:TTi", ANY),
    ("SubgroupBlockReadINTEL", "T:*", INTEGER),
    ("SubgroupBlockWriteINTEL", "v:*T", INTEGER),
    ("SubgroupImageBlockReadINTEL", "T:M.", INTEGER),
    ("SubgroupImageBlockWriteINTEL", "v:M.T", INTEGER),
    ("SubgroupImageMediaBlockReadINTEL", "T:M.ii", INTEGER),
    ("SubgroupImageMediaBlockWriteINTEL", "v:M.iiT", INTEGER),
    ("SubgroupBlockPrefetchINTEL", "v:*i", ANY),
    ("Subgroup2DBlockLoadINTEL Subgroup2DBlockLoadTransformINTEL", "v:iiii*zzz.*", ANY),
    ("Subgroup2DBlockLoadTransposeINTEL", "v:iiii*zzz.*", ANY),
    ("Subgroup2DBlockPrefetchINTEL", "v:iiii*zzz.", ANY),
    ("Subgroup2DBlockStoreINTEL", "v:iiii**zzz.", ANY),
    ("SubgroupMatrixMultiplyAccumulateINTEL", "T:i..T", ANY),
    ("PredicatedLoadINTEL", "T:*bT", ANY),
    ("PredicatedStoreINTEL", "v:*Tb", ANY),
    ("BitwiseFunctionINTEL", "T:TTTi", INTEGER),
    ("ConvertHandleToImageINTEL", "M:z", ANY),
    ("ConvertHandleToSamplerINTEL", "S:z", ANY),
]
# fmt: on
