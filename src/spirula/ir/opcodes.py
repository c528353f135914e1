"""What an instruction is, asked of its opcode.

The grammar numbers related instructions in runs, so most answers are two comparisons. A test holds
each against the grammar's names. Opcodes lie in these ranges:

    0x00000  core SPIR-V, and from `FIRST_VENDOR_OPCODE` on its extensions
    0x10000  OpenCL.std
    0x20000  GLSL.std.450
    0x30000  what only the IR has
    0x40000  `RAW`
    0x50000  LLVM's forms, in a module that has been exported
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op, opencl_std

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

FIRST_VENDOR_OPCODE: Final = 4096

# A type used as an argument.
TYPE_OPERAND: Final = 0x30000
# The constructs of a tree, and their exits.
IF: Final = 0x30001
SWITCH: Final = 0x30002
LOOP: Final = 0x30003
EXIT_SWITCH: Final = 0x30004
EXIT_LOOP: Final = 0x30005
CONTINUE: Final = 0x30006
# Stands only last in `continuing`, and leaves the loop if its argument is true.
BREAK_IF: Final = 0x30007
# WGSL's `workgroupUniformLoad` of its argument, a pointer: a barrier, a load and another barrier.
UNIFORM_LOAD: Final = 0x30008

# CUDA's operations on a warp. The first argument is a mask of lanes. Each waits until those lanes
# have returned, or have come to such an operation with the same mask, wherever that stands.
WARP_SYNC: Final = 0x30010
WARP_SHUFFLE: Final = 0x30011  # A value, and the lane to take it from.
WARP_BALLOT: Final = 0x30012  # A bool. It gives the lanes in which that is true.
WARP_MATCH: Final = 0x30013  # An integer. It gives the lanes that have the same one.
WARP_REDUCE: Final = 0x30014  # A value. The literal is an opcode such as `GroupNonUniformIAdd`.
# A workgroup barrier that counts the invocations whose argument is true.
BARRIER_COUNT: Final = 0x30015
# What the printers call them.
OWN_NAMES: Final = {
    UNIFORM_LOAD: "UniformLoad", WARP_SYNC: "WarpSync", WARP_SHUFFLE: "WarpShuffle",
    WARP_BALLOT: "WarpBallot", WARP_MATCH: "WarpMatch", WARP_REDUCE: "WarpReduce",
    BARRIER_COUNT: "BarrierCount",
}  # fmt: skip

# What the LLVM exporter makes (`llvm.write.program`): the type `metadata` and an argument of it,
TYPE_METADATA: Final = 0x30100
METADATA_ARGUMENT: Final = 0x30101
# and constants, beside SPIR-V's numbers, truth values, composites, nulls and undefined values.
EXPRESSION: Final = 0x30102  # Its literals are a form and flags.
ASSEMBLY: Final = 0x30103  # Its literals are two strings, and its flags 1 for side effects.

# Added to the opcode of an instruction that the grammar cannot follow. Its literals are its words
# after any type and result.
RAW: Final = 0x40000

# LLVM's forms of instruction. The first four are each followed by one for each of the operators in
# `llvm.vocabulary`.
BINARY: Final = 0x50000  # Flags: NUW and NSW.
FLOAT_BINARY: Final = 0x50010  # Flags: fast math.
CAST: Final = 0x50020
COMPARE: Final = 0x50040  # Flags: fast math.
NEGATE: Final = 0x50080  # Flags: fast math.
SELECT: Final = 0x50081  # Flags: fast math.
ADDRESS: Final = 0x50082  # A getelementptr, with its type as first argument; flags: INBOUNDS.
LOAD: Final = 0x50083  # Flags: alignment and VOLATILE.
STORE: Final = 0x50084  # The pointer comes first. Flags: alignment and VOLATILE.
ALLOCA: Final = 0x50085  # A type and a count; flags: alignment.
CALL: Final = 0x50086  # Flags: fast math, and above it the number of a signature.
EXTRACT_ELEMENT: Final = 0x50087  # From here to FREEZE, only those that say so have literals.
INSERT_ELEMENT: Final = 0x50088
SHUFFLE: Final = 0x50089
EXTRACT_VALUE: Final = 0x5008A  # Indices as literals.
INSERT_VALUE: Final = 0x5008B  # Indices as literals.
FREEZE: Final = 0x5008C
PHI: Final = 0x5008D  # An entry for each edge.
PARAMETER: Final = 0x5008E
FIRST_FORM: Final = BINARY
# Terminators keep their opcodes. A switch has its cases as further arguments.


# Instruction sets


def is_vendor(opcode: i64) -> bool:
    """From an extension of SPIR-V, which may also be one of Khronos's own."""
    return FIRST_VENDOR_OPCODE <= opcode < opencl_std.FIRST


def is_extended(opcode: i64) -> bool:
    return opencl_std.FIRST <= opcode < TYPE_OPERAND


def is_opencl_std(opcode: i64) -> bool:
    return opencl_std.FIRST <= opcode < glsl_std.FIRST


def is_glsl_std(opcode: i64) -> bool:
    return glsl_std.FIRST <= opcode < TYPE_OPERAND


# Types


def is_core_type(opcode: i64) -> bool:
    """One of the types of SPIR-V 1.0."""
    return op.TypeVoid <= opcode <= op.TypePipe


def is_image_or_sampler_type(opcode: i64) -> bool:
    """Or the two together."""
    return op.TypeImage <= opcode <= op.TypeSampledImage


def is_aggregate_type(opcode: i64) -> bool:
    return op.TypeArray <= opcode <= op.TypeStruct


# Values outside functions. Only core SPIR-V's count as constants here.


def is_constant(opcode: i64) -> bool:
    return op.ConstantTrue <= opcode <= op.SpecConstantOp


def is_fixed_constant(opcode: i64) -> bool:
    return op.ConstantTrue <= opcode <= op.ConstantNull


def is_spec_constant(opcode: i64) -> bool:
    return op.SpecConstantTrue <= opcode <= op.SpecConstantOp


def is_spec_scalar(opcode: i64) -> bool:
    """A specialization constant that can have a SpecId."""
    return op.SpecConstantTrue <= opcode <= op.SpecConstant


def is_unlisted(opcode: i64) -> bool:
    """Like a constant, it need stand in no list: a writer declares it where it first meets it."""
    return (
        opcode == op.String
        or opcode == op.ExtInstImport
        or op.AsmTargetINTEL <= opcode <= op.AsmINTEL
        or is_alias_declaration(opcode)
    )


def is_alias_declaration(opcode: i64) -> bool:
    return op.AliasDomainDeclINTEL <= opcode <= op.AliasScopeListDeclINTEL


# Pointers


def is_variable(opcode: i64) -> bool:
    return opcode == op.Variable or opcode == op.UntypedVariableKHR


def is_chain(opcode: i64) -> bool:
    return is_typed_chain(opcode) or is_untyped_chain(opcode)


def is_typed_chain(opcode: i64) -> bool:
    """Its base is its first argument."""
    return op.AccessChain <= opcode <= op.PtrAccessChain or opcode == op.InBoundsPtrAccessChain


def is_untyped_chain(opcode: i64) -> bool:
    """Its base is its second argument, after a type."""
    return (
        op.UntypedAccessChainKHR <= opcode <= op.UntypedInBoundsAccessChainKHR
        or op.UntypedPtrAccessChainKHR <= opcode <= op.UntypedInBoundsPtrAccessChainKHR
    )


def is_pointer_chain(opcode: i64) -> bool:
    """A chain whose first index steps over whole objects, as C's pointer arithmetic does."""
    return (
        opcode == op.PtrAccessChain
        or opcode == op.InBoundsPtrAccessChain
        or op.UntypedPtrAccessChainKHR <= opcode <= op.UntypedInBoundsPtrAccessChainKHR
    )


def is_generic_cast(opcode: i64) -> bool:
    return op.PtrCastToGeneric <= opcode <= op.GenericCastToPtrExplicit


# Operations on values


def is_composite_operation(opcode: i64) -> bool:
    """Builds, takes apart, rearranges or copies a value."""
    return op.VectorExtractDynamic <= opcode <= op.Transpose


def is_computation(opcode: i64) -> bool:
    """A conversion, or an arithmetic, relational or bit instruction."""
    return op.ConvertFToU <= opcode <= op.BitCount


def is_conversion(opcode: i64) -> bool:
    """Of numbers, of pointers or of bits."""
    return op.ConvertFToU <= opcode <= op.Bitcast


def is_numeric_conversion(opcode: i64) -> bool:
    return (
        op.ConvertFToU <= opcode <= op.FConvert or op.SatConvertSToU <= opcode <= op.SatConvertUToS
    )


def is_resize(opcode: i64) -> bool:
    """A conversion that changes only the width."""
    return op.UConvert <= opcode <= op.FConvert


def is_arithmetic(opcode: i64) -> bool:
    return op.SNegate <= opcode <= op.SMulExtended


def is_division(opcode: i64) -> bool:
    """A quotient or a remainder."""
    return op.UDiv <= opcode <= op.FMod


def is_matrix_product(opcode: i64) -> bool:
    """With a vector or a matrix."""
    return op.VectorTimesMatrix <= opcode <= op.MatrixTimesMatrix


def is_extended_arithmetic(opcode: i64) -> bool:
    """Gives a struct of the result and its carry, borrow or high half."""
    return op.IAddCarry <= opcode <= op.SMulExtended


def is_integer_dot(opcode: i64) -> bool:
    return op.SDot <= opcode <= op.SUDotAccSat


def is_relational(opcode: i64) -> bool:
    """A test, a comparison, a logical operation or a select."""
    return op.Any <= opcode <= op.FUnordGreaterThanEqual


def is_logical(opcode: i64) -> bool:
    return op.LogicalEqual <= opcode <= op.LogicalNot


def is_compare(opcode: i64) -> bool:
    """For equality or order, of two numbers."""
    return op.IEqual <= opcode <= op.FUnordGreaterThanEqual


def is_integer_compare(opcode: i64) -> bool:
    return op.IEqual <= opcode <= op.SLessThanEqual


def is_float_compare(opcode: i64) -> bool:
    return op.FOrdEqual <= opcode <= op.FUnordGreaterThanEqual


def is_shift(opcode: i64) -> bool:
    return op.ShiftRightLogical <= opcode <= op.ShiftLeftLogical


def is_bitwise(opcode: i64) -> bool:
    return op.BitwiseOr <= opcode <= op.Not


def is_bit_field(opcode: i64) -> bool:
    return op.BitFieldInsert <= opcode <= op.BitFieldUExtract


# Images, but for sparse ones


def is_image_access(opcode: i64) -> bool:
    """Reads or writes texels."""
    return op.ImageSampleImplicitLod <= opcode <= op.ImageWrite


def is_image_sample(opcode: i64) -> bool:
    return op.ImageSampleImplicitLod <= opcode <= op.ImageSampleProjDrefExplicitLod


def is_projective_sample(opcode: i64) -> bool:
    return op.ImageSampleProjImplicitLod <= opcode <= op.ImageSampleProjDrefExplicitLod


def is_image_query(opcode: i64) -> bool:
    return op.ImageQueryFormat <= opcode <= op.ImageQuerySamples


# Memory


def is_memory_access(opcode: i64) -> bool:
    """A load, a store or a copy that is not atomic."""
    return op.Load <= opcode <= op.CopyMemorySized


def is_atomic(opcode: i64) -> bool:
    """On a number or a pointer, which leaves out the two on OpenCL's flags."""
    return (
        op.AtomicLoad <= opcode <= op.AtomicXor
        or op.AtomicFMinEXT <= opcode <= op.AtomicFMaxEXT
        or opcode == op.AtomicFAddEXT
    )


def is_vector_transfer(opcode: i64) -> bool:
    """One of OpenCL's `vload` and `vstore` families."""
    return opencl_std.vloadn <= opcode <= opencl_std.vstorea_halfn_r


def is_pipe_transfer(opcode: i64) -> bool:
    return op.ReadPipe <= opcode <= op.ReservedWritePipe


# Invocations together


def is_barrier(opcode: i64) -> bool:
    """Waits for other invocations, which a memory barrier does not."""
    return opcode == op.ControlBarrier or opcode == UNIFORM_LOAD


def is_non_uniform_group(opcode: i64) -> bool:
    """One of core SPIR-V's `GroupNonUniform` instructions."""
    return op.GroupNonUniformElect <= opcode <= op.GroupNonUniformQuadSwap


def is_ballot(opcode: i64) -> bool:
    """Makes a ballot, or reads one."""
    return op.GroupNonUniformBallot <= opcode <= op.GroupNonUniformBallotFindMSB


def is_uniform_collective(opcode: i64) -> bool:
    """One of OpenCL's, which all of a sub-group or of a workgroup must come to."""
    return (
        op.GroupAll <= opcode <= op.GroupSMax or op.GroupIMulKHR <= opcode <= op.GroupLogicalXorKHR
    )


def is_non_uniform_arithmetic(opcode: i64) -> bool:
    """A reduction or a scan over the lanes that are active."""
    return op.GroupNonUniformIAdd <= opcode <= op.GroupNonUniformLogicalXor


def is_intel_subgroup(opcode: i64) -> bool:
    """A shuffle or a block access of SPV_INTEL_subgroups."""
    return op.SubgroupShuffleINTEL <= opcode <= op.SubgroupImageBlockWriteINTEL


def is_subgroup_operation(opcode: i64) -> bool:
    """Those and the ones of the KHR extensions."""
    return (
        is_non_uniform_group(opcode)
        or op.SubgroupBallotKHR <= opcode <= op.SubgroupFirstInvocationKHR
        or op.SubgroupAllKHR <= opcode <= op.SubgroupReadInvocationKHR
        or op.GroupNonUniformQuadAllKHR <= opcode <= op.GroupNonUniformQuadAnyKHR
    )


def is_warp_operation(opcode: i64) -> bool:
    return WARP_SYNC <= opcode <= WARP_REDUCE


def is_derivative(opcode: i64) -> bool:
    return op.DPdx <= opcode <= op.FwidthCoarse


def takes_derivatives(opcode: i64) -> bool:
    """A derivative, or an image instruction that finds its level of detail by them."""
    if is_image_sample(opcode):  # Implicit and explicit levels take turns.
        return (opcode - op.ImageSampleImplicitLod) & 1 == 0
    if op.ImageSparseSampleImplicitLod <= opcode <= op.ImageSparseSampleProjDrefExplicitLod:
        return (opcode - op.ImageSparseSampleImplicitLod) & 1 == 0
    return is_derivative(opcode) or opcode == op.ImageQueryLod


# Control flow


def is_terminator(opcode: i64) -> bool:
    """Ends a block."""
    if opcode < FIRST_VENDOR_OPCODE:
        return op.Branch <= opcode <= op.Unreachable
    return (
        opcode == op.TerminateInvocation
        or op.IgnoreIntersectionKHR <= opcode <= op.TerminateRayKHR
        or opcode == op.EmitMeshTasksEXT
        or opcode == op.AbortKHR
    )


def is_branch(opcode: i64) -> bool:
    """A terminator that has targets."""
    return op.Branch <= opcode <= op.Switch


def is_function_exit(opcode: i64) -> bool:
    """A return, a kill or `Unreachable`."""
    return op.Kill <= opcode <= op.Unreachable


def is_construct(opcode: i64) -> bool:
    """The `If`, `Switch` or `Loop` of a tree."""
    return IF <= opcode <= LOOP


def is_construct_exit(opcode: i64) -> bool:
    """What leaves a construct of a tree, or goes on to a loop's `continuing`."""
    return EXIT_SWITCH <= opcode <= BREAK_IF


def is_control(opcode: i64) -> bool:
    """A construct, an exit from one, or a terminator."""
    return IF <= opcode <= BREAK_IF or is_terminator(opcode)


# Effects. Each errs on the safe side: a call, or what is not known here, may do anything.


def is_pure(opcode: i64) -> bool:
    """Has no effect, and its result depends on its operands alone."""
    if opcode < FIRST_VENDOR_OPCODE:
        return (
            is_computation(opcode)
            or is_composite_operation(opcode)
            or is_typed_chain(opcode)
            or op.CopyLogical <= opcode <= op.PtrDiff
            or opcode == op.SampledImage
            or opcode == op.Image
        )
    if is_extended(opcode):
        return not _takes_pointer(opcode)
    return is_untyped_chain(opcode) or is_integer_dot(opcode) or opcode == op.FmaKHR


def reads_memory(opcode: i64) -> bool:
    """Images count as memory, and a barrier as reading and writing it."""
    return not (_leaves_memory_alone(opcode) or _only_writes(opcode))


def writes_memory(opcode: i64) -> bool:
    return not (_leaves_memory_alone(opcode) or _only_reads(opcode))


def is_convergent(opcode: i64) -> bool:
    """What it does depends on which invocations run it together."""
    if opcode < FIRST_VENDOR_OPCODE:
        return (
            opcode == op.ControlBarrier
            or opcode == op.FunctionCall
            or opcode == op.ExtInst
            or takes_derivatives(opcode)
            or is_non_uniform_group(opcode)
            or op.GroupAsyncCopy <= opcode <= op.GroupSMax
            or op.GroupReserveReadPipePackets <= opcode <= op.GroupCommitWritePipe
            or op.NamedBarrierInitialize <= opcode <= op.MemoryNamedBarrier
        )
    if is_vendor(opcode):
        is_known = is_pure(opcode) or is_atomic(opcode) or is_variable(opcode)
        return not (is_known or opcode == op.TerminateInvocation)
    return UNIFORM_LOAD <= opcode <= BARRIER_COUNT or opcode >= RAW


def _leaves_memory_alone(opcode: i64) -> bool:
    return (
        is_pure(opcode)
        or is_variable(opcode)
        or is_derivative(opcode)
        or is_image_query(opcode)
        or is_subgroup_operation(opcode)
        or is_construct_exit(opcode)
        or op.GroupAll <= opcode <= op.GroupSMax
        or op.Phi <= opcode <= op.Unreachable
        or opcode == op.TerminateInvocation
        or opcode == op.ArrayLength
    )


def _only_reads(opcode: i64) -> bool:
    return (
        opcode == op.Load
        or opcode == op.AtomicLoad
        or (is_image_access(opcode) and opcode != op.ImageWrite)
        or _is_vector_load(opcode)
        or _is_interpolation(opcode)
    )


def _only_writes(opcode: i64) -> bool:
    return (
        opcode == op.Store
        or opcode == op.AtomicStore
        or opcode == op.ImageWrite
        or (is_vector_transfer(opcode) and not _is_vector_load(opcode))
        or _has_output_pointer(opcode)
    )


def _takes_pointer(extended: i64) -> bool:
    return (
        is_vector_transfer(extended)
        or _has_output_pointer(extended)
        or _is_interpolation(extended)
        or opencl_std.printf <= extended <= opencl_std.prefetch
    )


def _has_output_pointer(opcode: i64) -> bool:
    return opcode in (
        opencl_std.fract, opencl_std.frexp, opencl_std.lgamma_r, opencl_std.modf,
        opencl_std.remquo, opencl_std.sincos, glsl_std.Modf, glsl_std.Frexp,
    )  # fmt: skip


def _is_vector_load(opcode: i64) -> bool:
    return opcode in (
        opencl_std.vloadn, opencl_std.vload_half, opencl_std.vload_halfn, opencl_std.vloada_halfn
    )  # fmt: skip


def _is_interpolation(opcode: i64) -> bool:
    return glsl_std.InterpolateAtCentroid <= opcode <= glsl_std.InterpolateAtOffset
