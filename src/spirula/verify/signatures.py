"""Checks the types of extended, group, pipe and vendor instructions against a table of signatures.

A signature gives the kind of the result, then of each operand; the last kind may repeat. A capital
letter stands for one type throughout, T, which other kinds refer to.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import GroupOperation
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.ir import opcodes
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.printer import opcode_name
from spirula.ir.types import is_vendor_composite
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_NAMES_BY_SIGNATURE: Final = {
    # OpenCL.std
    "F F": """acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign
        cos cosh cospi erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot lgamma
        log log2 log10 log1p logb mad maxmag minmag nextafter pow powr remainder rint round rsqrt
        sin sinh sinpi sqrt tan tanh tanpi tgamma trunc half_cos half_divide half_exp half_exp2
        half_exp10 half_log half_log2 half_log10 half_powr half_recip half_rsqrt half_sin half_sqrt
        half_tan native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2
        native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan fclamp
        degrees fmax_common fmin_common mix radians step smoothstep sign normalize fast_normalize
        Round RoundEven Trunc FAbs FSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan
        Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2 Sqrt InverseSqrt FMin FMax
        FClamp FMix Step SmoothStep Fma Normalize FaceForward Reflect NMin NMax NClamp
        FmaKHR ArithmeticFenceEXT""",
    "I I": """s_abs s_abs_diff s_add_sat u_add_sat s_hadd u_hadd s_rhadd u_rhadd s_clamp u_clamp clz
        ctz s_mad_hi u_mad_sat s_mad_sat s_max u_max s_min u_min s_mul_hi rotate s_sub_sat u_sub_sat
        popcount s_mad24 u_mad24 s_mul24 u_mul24 u_abs u_abs_diff u_mul_hi u_mad_hi SAbs SSign UMin
        SMin UMax SMax UClamp SClamp FindILsb FindSMsb FindUMsb""",
    "F F *T": "fract modf sincos Modf",
    "F F *ints": "frexp lgamma_r Frexp",
    "F F F *ints": "remquo",
    "F F ints": "ldexp pown rootn Ldexp",
    "ints F": "ilogb",
    "F ints": "nan",
    "C C": "cross Cross",
    "scalar F": "distance length fast_distance fast_length Distance Length",
    "I halves": "u_upsample s_upsample",
    "N int *scalar": "vloadn",
    "void N int *scalar": "vstoren",
    "float int *f16": "vload_half",
    "F int *f16": "vload_halfn vloada_halfn",
    "void float int *f16": "vstore_half vstore_half_r",
    "void F int *f16": "vstore_halfn vstore_halfn_r vstorea_halfn vstorea_halfn_r",
    "N kin ints": "shuffle",
    "N kin kin ints": "shuffle2",
    "N N": "bitselect",
    "N N N ints": "select",
    "int pointer value": "printf",
    "void pointer int": "prefetch",
    # GLSL.std.450
    "entry M": "Determinant",
    "M M": "MatrixInverse",
    "{T,T} F": "ModfStruct",
    "{T,ints} F": "FrexpStruct",
    "F F F float": "Refract",
    "i32 f32x4": "PackSnorm4x8 PackUnorm4x8",
    "i32 f32x2": "PackSnorm2x16 PackUnorm2x16 PackHalf2x16",
    "f64 i32x2": "PackDouble2x32",
    "f32x4 i32": "UnpackSnorm4x8 UnpackUnorm4x8",
    "f32x2 i32": "UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16",
    "i32x2 f64": "UnpackDouble2x32",
    "F *T": "InterpolateAtCentroid",
    "F *T i32": "InterpolateAtSample",
    "F *T float2": "InterpolateAtOffset",
    # Barriers, atomics and memory
    "void int": "ControlBarrier MemoryBarrier EmitStreamVertex EndStreamPrimitive",
    "bool pointer int": "AtomicFlagTestAndSet",
    "void pointer int int": "AtomicFlagClear",
    "F *T int int F": "AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT",
    "void pointer": "LifetimeStart LifetimeStop",
    "bool pointer": "PtrEqual PtrNotEqual",
    "int pointer pointer": "PtrDiff",
    # Groups
    "event int pointer pointer int int event": "GroupAsyncCopy",
    "void int int pointer": "GroupWaitEvents",
    "bool int bool": "GroupAll GroupAny GroupNonUniformAll GroupNonUniformAny",
    "V int V index": "GroupBroadcast",
    "I int I int": """GroupIAdd GroupUMin GroupSMin GroupUMax GroupSMax GroupIMulKHR
        GroupBitwiseAndKHR GroupBitwiseOrKHR GroupBitwiseXorKHR""",
    "F int F": "GroupFAdd GroupFMin GroupFMax GroupFMulKHR",
    "bool int": "GroupNonUniformElect",
    "bool int V": "GroupNonUniformAllEqual",
    "V int V int": """GroupNonUniformBroadcast GroupNonUniformBroadcastFirst GroupNonUniformShuffle
        GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown
        GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap GroupNonUniformRotateKHR""",
    "i32x4 int bool": "GroupNonUniformBallot",
    "bool int i32x4 int": "GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract",
    "int int i32x4": """GroupNonUniformBallotBitCount GroupNonUniformBallotFindLSB
        GroupNonUniformBallotFindMSB""",
    "I int I index": """GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMin
        GroupNonUniformUMin GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformBitwiseAnd
        GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor""",
    "F int F index": """GroupNonUniformFAdd GroupNonUniformFMul GroupNonUniformFMin
        GroupNonUniformFMax""",
    "B int B index": """GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor
        GroupLogicalAndKHR GroupLogicalOrKHR GroupLogicalXorKHR""",
    "i32x4 bool": "SubgroupBallotKHR",
    "bool bool": """SubgroupAllKHR SubgroupAnyKHR GroupNonUniformQuadAllKHR
        GroupNonUniformQuadAnyKHR""",
    "bool V": "SubgroupAllEqualKHR",
    "V V int": """SubgroupFirstInvocationKHR SubgroupReadInvocationKHR SubgroupShuffleINTEL
        SubgroupShuffleXorINTEL""",
    "V V V int": "SubgroupShuffleDownINTEL SubgroupShuffleUpINTEL",
    "N pointer": "SubgroupBlockReadINTEL",
    "void pointer N": "SubgroupBlockWriteINTEL",
    "N image index": "SubgroupImageBlockReadINTEL",
    "void image index N": "SubgroupImageBlockWriteINTEL",
    # Pipes and queues
    "int pipe pointer int": "ReadPipe WritePipe",
    "int pipe reservation int pointer int": "ReservedReadPipe ReservedWritePipe",
    "reservation pipe int": "ReserveReadPipePackets ReserveWritePipePackets",
    "void pipe reservation int": "CommitReadPipe CommitWritePipe",
    "reservation int pipe int": "GroupReserveReadPipePackets GroupReserveWritePipePackets",
    "void int pipe reservation int": "GroupCommitReadPipe GroupCommitWritePipe",
    "int pipe int": "GetNumPipePackets GetMaxPipePackets",
    "pipe value": "CreatePipeFromPipeStorage",
    "bool reservation": "IsValidReserveId",
    "int queue int pointer": "EnqueueMarker",
    "void device-event int": "RetainEvent ReleaseEvent SetUserEventStatus",
    "void device-event int pointer": "CaptureEventProfilingInfo",
    "bool device-event": "IsValidEvent",
    "device-event": "CreateUserEvent",
    "queue": "GetDefaultQueue",
    # Others
    "int I I int": "SDot UDot SUDot SDotAccSat UDotAccSat SUDotAccSat",
    "bool": "IsHelperInvocationEXT",
    "void bool": "AssumeTrueKHR",
    "V V": "ExpectKHR",
    "void pointer index": "UntypedPrefetchKHR",
    "V pointers bools fill": "MaskedGatherINTEL",
    "void V pointers bools": "MaskedScatterINTEL",
    "cooperative pointer value": "CooperativeMatrixLoadKHR",
    "void pointer cooperative value": "CooperativeMatrixStoreKHR",
}
_SIGNATURES: Final = {
    name: signature.split()
    for signature, names in _NAMES_BY_SIGNATURE.items()
    for name in names.split()
}
_LAYOUT_OPERANDS: Final = {op.CooperativeMatrixLoadKHR: 1, op.CooperativeMatrixStoreKHR: 2}
# The scalars that each letter takes, alone or in a vector.
_LETTERS: Final[dict[str, tuple[int, ...]]] = {
    "F": (op.TypeFloat,),
    "I": (op.TypeInt,),
    "B": (op.TypeBool,),
    "N": (op.TypeInt, op.TypeFloat),
    "V": (op.TypeInt, op.TypeFloat, op.TypeBool),
    "C": (op.TypeFloat,),
    "M": (op.TypeMatrix,),
}
# The opcode of a type's scalar, its width or 0 for any, and its lanes or 0 for any.
_FIXED: Final[dict[str, tuple[int, int, int]]] = {
    "void": (op.TypeVoid, 0, 1),
    "bool": (op.TypeBool, 0, 1),
    "int": (op.TypeInt, 0, 1),
    "index": (op.TypeInt, 0, 0),
    "float": (op.TypeFloat, 0, 1),
    "float2": (op.TypeFloat, 0, 2),
    "i32": (op.TypeInt, 32, 1),
    "i32x2": (op.TypeInt, 32, 2),
    "i32x4": (op.TypeInt, 32, 4),
    "f16": (op.TypeFloat, 16, 1),
    "f64": (op.TypeFloat, 64, 1),
    "f32x2": (op.TypeFloat, 32, 2),
    "f32x4": (op.TypeFloat, 32, 4),
    "image": (op.TypeImage, 0, 1),
    "event": (op.TypeEvent, 0, 1),
    "device-event": (op.TypeDeviceEvent, 0, 1),
    "queue": (op.TypeQueue, 0, 1),
    "pipe": (op.TypePipe, 0, 1),
    "reservation": (op.TypeReserveId, 0, 1),
}
_PHRASES: Final = {
    "F": "floating-point, and of one type with the others",
    "I": "integers, of one width and length with the others",
    "B": "bools, and of one type with the others",
    "N": "numbers, and of one type with the others",
    "V": "numbers or bools, and of one type with the others",
    "C": "a floating-point vector of 3 or 4 components, of one type with the others",
    "M": "a square matrix, and of one type with the others",
    "T": "the type of the others",
    "scalar": "one component of the others",
    "fill": "the type of the result, or one component of it",
    "entry": "one entry of the matrix",
    "ints": "an integer for each component",
    "pointers": "a pointer for each component",
    "bools": "a bool for each component",
    "cooperative": "a cooperative matrix",
    "halves": "an integer of half the width for each component",
    "kin": "a vector of the result's components",
    "index": "an integer, or a vector of them",
    "{T,T}": "a struct of two of the operand's type",
    "{T,ints}": "a struct of the operand's type and of integers",
}


def signature_fault(inst: Inst) -> str:
    """What it needs and lacks. Nothing, if it has no signature."""
    row = INSTRUCTIONS.get(inst.op)
    kinds = None if row is None else _SIGNATURES.get(row[0])
    if kinds is None:
        is_sampler = bool(inst.args) and inst.args[0].type.op == op.TypeSampler
        return "another first operand" if is_sampler and inst.op != op.ConvertSamplerToUNV else ""
    types = [inst.type]
    for arg in inst.args:
        if arg.op == TYPE_OPERAND or arg.op == op.Function:
            return "values as its operands"
        types.append(arg.type)
    anchor = inst.type
    for position in range(min(len(kinds), len(types))):
        if kinds[position] in _LETTERS:
            anchor = types[position]
            break
    for position in range(len(types)):
        kind = kinds[min(position, len(kinds) - 1)]
        if not _fits(kind, types[position], anchor):
            return f"{f'operand {position}' if position else 'its result'} to be {_phrase(kind)}"
    if inst.op in _LAYOUT_OPERANDS and not _is_layout(inst.args[_LAYOUT_OPERANDS[inst.op]]):
        return "a 32-bit integer constant as its layout"
    if _lacks_cluster_size(inst):
        return "an integer as the cluster size of ClusteredReduce"
    if _lacks_partition(inst):
        return "a ballot that says how the lanes are partitioned"
    is_masked = inst.op == op.MaskedGatherINTEL or inst.op == op.MaskedScatterINTEL
    if is_masked and inst.literals[0] & (inst.literals[0] - 1):
        return "0 or a power of two as its alignment"
    is_load = (
        opcodes.is_extended(inst.op) and len(inst.literals) == 1 and inst.type.op != op.TypeVoid
    )
    if is_load and inst.literals[0] != inst.type.lanes:
        return f"a result of {inst.literals[0]} components"
    return ""


def _lacks_cluster_size(inst: Inst) -> bool:
    if inst.literals != (GroupOperation.ClusteredReduce,):
        return False
    has_size = len(inst.args) == 3 and inst.args[2].type.op == op.TypeInt
    return not has_size and opcode_name(inst.op).startswith("Group")


def _lacks_partition(inst: Inst) -> bool:
    if len(inst.literals) != 1 or inst.literals[0] < GroupOperation.PartitionedReduceEXT:
        return False
    has_ballot = len(inst.args) == 3 and inst.args[2].type.lanes == 4
    return not has_ballot and opcode_name(inst.op).startswith("Group")


def _is_layout(value: Inst) -> bool:
    is_constant = value.op in (op.Constant, op.ConstantNull, op.SpecConstant, op.SpecConstantOp)
    return is_constant and value.type.op == op.TypeInt and value.type.width == 32


def _phrase(kind: str) -> str:
    if kind.startswith("*"):
        return f"a pointer to {_phrase(kind[1:])}"
    return _PHRASES.get(kind, f"of the type {kind}")


def _fits(kind: str, type: Type, anchor: Type) -> bool:
    scalar = type.scalar
    if kind in _LETTERS:
        if scalar.op not in _LETTERS[kind]:
            return is_vendor_composite(type) and type.element.op in _LETTERS[kind]
        if kind == "I":
            return scalar.width == anchor.scalar.width and type.lanes == anchor.lanes
        if kind == "M" and type.count != type.element.count:
            return False
        return type is anchor and (kind != "C" or 3 <= type.lanes <= 4)
    if kind in _FIXED:
        opcode, width, lanes = _FIXED[kind]
        return scalar.op == opcode and width in (0, scalar.width) and lanes in (0, type.lanes)
    if kind.startswith("*"):
        if type.op == op.TypePointer:
            return _fits(kind[1:], type.element, anchor)
        return type.is_pointer
    if kind.startswith("{"):
        if type.op != op.TypeStruct or len(type.members) != 2:
            return False
        return type.members[0] is anchor and _fits(kind[3:-1], type.members[1], anchor)
    return _is_related(kind, type, anchor)


def _is_related(kind: str, type: Type, anchor: Type) -> bool:
    if kind == "pointer":
        return type.is_pointer
    if kind == "cooperative":
        return is_vendor_composite(type)
    if kind == "pointers" or kind == "bools":
        is_right = type.scalar.is_pointer if kind == "pointers" else type.scalar.op == op.TypeBool
        return is_right and type.op == op.TypeVector and type.lanes == anchor.lanes
    if kind == "T":
        return type is anchor
    if kind == "scalar":
        return type is anchor.scalar
    if kind == "fill":
        return type is anchor or type is anchor.scalar
    if kind == "entry":
        return anchor.op == op.TypeMatrix and type is anchor.element.element
    if kind == "kin":
        return (
            type.op == op.TypeVector and anchor.op == op.TypeVector and type.scalar is anchor.scalar
        )
    if kind == "halves" and 2 * type.scalar.width != anchor.scalar.width:
        return False
    return kind == "value" or (type.scalar.op == op.TypeInt and type.lanes == anchor.lanes)
