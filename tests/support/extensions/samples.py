"""For each extension: a small module that uses it, what must be written, and what must be back."""

# ruff: noqa: E501
from dataclasses import dataclass

from extensions import kernel


@dataclass(frozen=True)
class Sample:
    ir: str
    written: str
    returned: str
    # Whether it is refused when the extension is not allowed.
    is_needed: bool = True


def call(result, name, *arguments, rest=""):
    """A kernel that calls a function on values from memory and constants, and stores the result."""
    lines, passed, types = [], [], []
    for position, argument in enumerate(arguments):
        type, _, value = argument.partition("=")
        if not value:
            value = f"%a{position}"
            lines.append(f"{value} = load {type}, ptr addrspace(1) %p")
        passed.append(f"{type} {value}")
        types.append(type)
    lines.append(f"{'' if result == 'void' else '%r = '}call {result} @{name}({', '.join(passed)})")
    if result != "void":
        lines.append(f"store {result} %r, ptr addrspace(1) %p")
    rest += f"\ndeclare {result} @{name}({', '.join(types)})"
    return kernel("\n".join(lines), rest, f"ptr addrspace(1) %p, {IMAGE} %image")


def update(type, operation):
    body = f"%v = load {type}, ptr addrspace(1) %p\n%r = {operation}\n"
    return kernel(f"{body}store {type} %r, ptr addrspace(1) %p")


def mode(*numbers):
    operands = ", ".join(f"i32 {number}" for number in numbers)
    return kernel("", f"!spirv.ExecutionMode = !{{!0}}\n!0 = !{{ptr @main_kernel, {operands}}}")


def atomic(operation, type):
    return update(type, f"atomicrmw {operation} ptr addrspace(1) %p, {type} %v monotonic")


IMAGE = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)'
MATRIX = 'target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2)'
P = "ptr addrspace(1)=%p"
OPTNONE = kernel("", "define void @f() noinline optnone { ret void }")

POINTERS = kernel(
    """%local = alloca { i32, ptr addrspace(1) }
    call void @llvm.lifetime.start.p0(ptr %local)
    %next = getelementptr ptr addrspace(1), ptr addrspace(1) %p, i64 1
    %field = getelementptr { i32, ptr addrspace(1) }, ptr %local, i64 0, i32 1
    %held = load ptr addrspace(1), ptr addrspace(1) @table
    store ptr addrspace(1) %held, ptr %field
    call void @f(ptr byval({ i32, ptr addrspace(1) }) %local)
    %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
    %id = call i64 @_Z13get_global_idj(i32 0)
    %whole = call float @_Z5fractfPU3AS1f(float 1.5, ptr addrspace(1) %p)""",
    """@data = addrspace(1) global [2 x i32] [i32 1, i32 2]
    @table = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @data,
        ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @data, i64 4)]
    define void @f(ptr byval({ i32, ptr addrspace(1) }) %s) {
      %copy = alloca i32
      store i32 0, ptr %s
      ret void
    }
    declare i64 @_Z13get_global_idj(i32)
    declare float @_Z5fractfPU3AS1f(float, ptr addrspace(1))""",
)
MATRICES = kernel(
    f"""%m = alloca {MATRIX}
    %a = call {MATRIX} @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1iil(ptr addrspace(1) %p, i32 0, i64 8)
    store {MATRIX} %a, ptr %m
    %at = call ptr @__spirv_AccessChain(ptr %m, i64 1)
    store i32 7, ptr %at
    %b = load {MATRIX}, ptr %m
    call void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %p, {MATRIX} %b, i32 0, i64 8)""",
    f"""declare {MATRIX} @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1iil(ptr addrspace(1), i32, i64)
    declare ptr @__spirv_AccessChain(ptr, i64)
    declare void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1), {MATRIX}, i32, i64)""",
)
FUNCTION_POINTERS = kernel(
    """%n = load i32, ptr addrspace(1) %p
    %at = getelementptr [2 x ptr], ptr addrspace(1) @table, i64 0, i32 %n
    %f = load ptr, ptr addrspace(1) %at
    %first = call spir_func i32 %f(ptr addrspace(1) %p)
    %is_big = icmp ugt i32 %first, 50
    %g = select i1 %is_big, ptr @second, ptr @doubled
    %r = call spir_func i32 %g(ptr addrspace(1) %p)
    %sum = add i32 %first, %r
    store i32 %sum, ptr addrspace(1) %p""",
    """@table = internal addrspace(1) constant [2 x ptr] [ptr @second, ptr @doubled]
    define internal spir_func i32 @second(ptr addrspace(1) %p) "referenced-indirectly" {
      %at = getelementptr i32, ptr addrspace(1) %p, i64 1
      %v = load i32, ptr addrspace(1) %at
      ret i32 %v
    }
    define internal spir_func i32 @doubled(ptr addrspace(1) %p) {
      %v = call spir_func i32 @second(ptr addrspace(1) %p)
      %r = shl i32 %v, 1
      ret i32 %r
    }""",
)
VARIABLE_ARRAY = kernel(
    """%n = load i32, ptr addrspace(1) %p
    %saved = call ptr @llvm.stacksave.p0()
    %array = alloca i32, i32 %n, align 4
    %last = sub i32 %n, 1
    %at = getelementptr i32, ptr %array, i32 %last
    store volatile i32 42, ptr %at
    %v = load volatile i32, ptr %at
    store i32 %v, ptr addrspace(1) %p
    call void @llvm.stackrestore.p0(ptr %saved)"""
)
SCOPES = """!0 = distinct !{!0}
    !1 = distinct !{!1, !0, !"a"}
    !2 = distinct !{!2, !0, !"b"}
    !3 = !{!1}
    !4 = !{!2}"""
ALIASING = kernel(
    """%q = getelementptr i32, ptr addrspace(1) %p, i64 1
    %v = load i32, ptr addrspace(1) %p, !noalias !4, !alias.scope !3
    store i32 %v, ptr addrspace(1) %q, !alias.scope !4, !noalias !3
    %w = call i32 @f(ptr addrspace(1) %q), !noalias !3""",
    f"define i32 @f(ptr addrspace(1) %q) {{ ret i32 0 }}\n{SCOPES}",
)
CACHE_CONTROLS = kernel(
    """%v = load i32, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !0
    %q = call ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1) %p,
        ptr addrspace(1) @text, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
    store i32 %v, ptr addrspace(1) %q""",
    """@text = private addrspace(1) constant [13 x i8] c"{6443:\\221,2\\22}\\00"
    !0 = !{!1}
    !1 = !{i32 6442, i32 0, i32 1, i32 0}""",
)
GATHER = kernel(
    """%indices = load <4 x i32>, ptr addrspace(1) %p
    %at = getelementptr i32, ptr addrspace(1) %p, <4 x i32> %indices
    %mask = icmp ult <4 x i32> %indices, splat (i32 8)
    %v = call <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)> align 4 %at,
        <4 x i1> %mask, <4 x i32> splat (i32 77))
    store <4 x i32> %v, ptr addrspace(1) %p
    %next = getelementptr i32, <4 x ptr addrspace(1)> %at, i64 4
    call void @llvm.masked.scatter.v4i32.v4p1(<4 x i32> %indices,
        <4 x ptr addrspace(1)> align 4 %next, <4 x i1> %mask)"""
)
ENDLESS = kernel(
    """br label %loop
    loop:
    store volatile i32 0, ptr addrspace(1) %p
    br label %loop, !llvm.loop !0
    never:""",
    '!0 = distinct !{!0, !1}\n!1 = !{!"llvm.loop.unroll.disable"}',
)
FORMAT = """@f = addrspace(1) constant [2 x i8] c"a\\00"
    declare i32 @printf(ptr addrspace(1), ...)"""
TILE = ["i32=4", "i32=8", "i32=8", "i32=1", P, "i32", "i32", "i32", "<2 x i32>"]

# fmt: off
SAMPLES = {
    "KHR_bfloat16": Sample(update("bfloat", "fadd bfloat %v, %v"), "BFloat16KHR", "to bfloat"),
    "KHR_bit_instructions": Sample(call("i32", "_Z11bit_reversej", "i32"), "OpBitReverse", "reverse"),
    "KHR_cooperative_matrix": Sample(MATRICES, "OpAccessChain", "__spirv_AccessChain"),
    "KHR_expect_assume": Sample(call("i32", "llvm.expect.i32", "i32", "i32=1"), "OpExpectKHR", "llvm.expect", False),
    "KHR_float_controls": Sample(mode(4459, 32), "DenormPreserve 32", "i32 4459, i32 32", False),
    "KHR_fma": Sample(call("float", "llvm.fma.f32", "float", "float", "float"), "OpFmaKHR", "fma|Fma", False),
    "KHR_integer_dot_product": Sample(call("i32", "_Z3dotDv4_cS_", "<4 x i8>", "<4 x i8>"), "OpSDot", "[dD]ot", False),
    "KHR_linkonce_odr": Sample(kernel("", "define linkonce_odr void @f() { ret void }"), "LinkOnceODR", "linkonce_odr", False),
    "KHR_no_integer_wrap_decoration": Sample(update("i32", "add nsw i32 %v, 1"), "NoSignedWrap", "add nsw", False),
    "KHR_shader_clock": Sample(call("i64", "_Z17clock_read_devicev"), "OpReadClockKHR", "[cC]lock"),
    "KHR_subgroup_rotate": Sample(call("i32", "_Z16sub_group_rotateii", "i32", "i32"), "RotateKHR", "[rR]otate", False),
    "KHR_uniform_group_instructions": Sample(call("i32", "_Z21work_group_reduce_muli", "i32"), "OpGroupIMulKHR", "_mul|IMul"),
    "KHR_untyped_pointers": Sample(POINTERS, "OpUntypedVariableKHR.*OpUntypedPtrAccessChainKHR", "byval", False),
    "EXT_arithmetic_fence": Sample(call("float", "llvm.arithmetic.fence.f32", "float"), "OpArithmeticFenceEXT", "arithmetic.fence", False),
    "EXT_float8": Sample(call("i8", "_Z43__builtin_spirv_ClampConvertFP16ToE4M3INTELDh", "half"), "SaturatedToLargest.*Float8E4M3EXT", "ClampConvertFP16ToE4M3", False),
    "EXT_ocp_microscaling_types": Sample(call("<8 x half>", "__builtin_spirv_ConvertE2M1ToFP16EXT", "i32"), "Float4E2M1EXT", "ConvertE2M1ToFP16", False),
    "INTEL_predicated_io": Sample(call("i32", "__spirv_PredicatedLoadINTEL", P, "i1=true", "i32"), "OpPredicatedLoadINTEL", "PredicatedLoadINTEL"),
    "INTEL_vector_compute": Sample(kernel("", after='"VCFunction" "VCSLMSize"="256"'), "SharedLocalMemorySizeINTEL 256.*VectorComputeFunctionINTEL", "i32 5618, i32 256", False),
    "KHR_poison_freeze": Sample(update("i32", "freeze i32 %v"), "ArithmeticPoisonKHR.*OpFreezeKHR", "freeze i32", False),
    "EXT_long_vector": Sample(call("<5 x float>", "llvm.sqrt.v5f32", "<5 x float>"), "OpTypeVector %float 5", "<5 x float>", False),
    "EXT_optnone": Sample(OPTNONE, "OptNone", "optnone", False),
    "EXT_relaxed_printf_string_address_space": Sample(kernel("call i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) @f)", FORMAT), " printf ", r"printf\w*\(ptr addrspace\(1\)", False),
    "EXT_shader_atomic_float16_add": Sample(atomic("fadd", "half"), "OpAtomicFAddEXT %half", "half @.*[aA]tomic|atomicrmw fadd", False),
    "EXT_shader_atomic_float_add": Sample(atomic("fadd", "float"), "OpAtomicFAddEXT", "float @.*[aA]tomic|atomicrmw fadd", False),
    "EXT_shader_atomic_float_min_max": Sample(atomic("fmin", "float"), "OpAtomicFMinEXT", "float @.*[aA]tomic|atomicrmw fmin", False),
    "INTEL_2d_block_io": Sample(call("void", "__spirv_Subgroup2DBlockPrefetchINTEL", *TILE), "OpSubgroup2DBlockPrefetchINTEL", "2DBlockPrefetch"),
    "INTEL_arbitrary_precision_integers": Sample(call("i77", "llvm.smax.i77", "i77", "i77=-5"), "OpTypeInt 77", "i77", False),
    "INTEL_bfloat16_conversion": Sample(call("i16", "_Z32intel_convert_bfloat16_as_ushortf", "float"), "OpConvertFToBF16INTEL", "bfloat16|BF16"),
    "INTEL_bindless_images": Sample(call(IMAGE, "__spirv_ConvertHandleToImageINTEL", "i64").replace(f"store {IMAGE} %r, ptr addrspace(1) %p", ""), "OpConvertHandleToImageINTEL", "ConvertHandleToImage"),
    "INTEL_cache_controls": Sample(CACHE_CONTROLS, "CacheControlLoadINTEL 0 Cached.*CacheControlStoreINTEL 1 WriteBack", "i32 6442, i32 0, i32 1.*i32 6443, i32 1, i32 2", False),
    "INTEL_float_controls2": Sample(mode(5620, 32), "RoundingModeRTPINTEL 32", "i32 5620, i32 32"),
    "INTEL_fp_max_error": Sample(update("float", "fdiv float %v, 3.0, !fpmath !{float 2.5}"), "FPMaxErrorDecorationINTEL 2.5", "!fpmath", False),
    "INTEL_function_pointers": Sample(FUNCTION_POINTERS, "ReferencedIndirectlyINTEL.*OpFunctionPointerCallINTEL", "call spir_func i32 %"),
    "INTEL_inline_assembly": Sample(update("i32", 'call i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %v)'), 'SideEffectsINTEL.*"mov \\$0, \\$1" "=r,r".*OpAsmCallINTEL', 'asm sideeffect "mov \\$0, \\$1", "=r,r"'),
    "INTEL_int4": Sample(update("i4", "add i4 %v, 3"), "OpTypeInt 4", "add i4", False),
    "INTEL_kernel_attributes": Sample(kernel("", "!0 = !{i32 4, i32 2, i32 1}", after="!max_work_group_size !0"), "MaxWorkgroupSizeINTEL 4 2 1", "i32 4, i32 2, i32 1", False),
    "INTEL_masked_gather_scatter": Sample(GATHER, "OpMaskedGatherINTEL.*OpMaskedScatterINTEL", "llvm.masked.gather.*llvm.masked.scatter", False),
    "INTEL_maximum_registers": Sample(mode(6461, 128), "MaximumRegistersINTEL 128", "i32 6461, i32 128"),
    "INTEL_media_block_io": Sample(call("i32", "__spirv_SubgroupImageMediaBlockReadINTEL", f"{IMAGE}=%image", "<2 x i32>", "i32=4", "i32=4"), "MediaBlockReadINTEL", "[mM]edia"),
    "INTEL_memory_access_aliasing": Sample(ALIASING, r"OpDecorateId \S+ NoAliasINTEL.*OpLoad [^\n]*AliasScopeINTELMask\|NoAliasINTELMask", "!alias.scope.*!noalias", False),
    "INTEL_optnone": Sample(OPTNONE, "OptNone", "optnone", False),
    "INTEL_split_barrier": Sample(call("void", "_Z31intel_work_group_barrier_arrivej", "i32=1"), "OpControlBarrierArrive[^\n]*_260", "[aA]rrive"),
    "INTEL_subgroup_buffer_prefetch": Sample(call("void", "__spirv_SubgroupBlockPrefetchINTEL", P, "i32=16"), "OpSubgroupBlockPrefetchINTEL", "[pP]refetch"),
    "INTEL_subgroup_matrix_multiply_accumulate": Sample(call("<8 x i32>", "__spirv_SubgroupMatrixMultiplyAccumulateINTEL", "i32=32", "<8 x i16>", "<8 x i32>", "<8 x i32>"), "OpSubgroupMatrixMultiply", "MatrixMultiplyAccumulate"),
    "INTEL_subgroups": Sample(call("<2 x i16>", "_Z30intel_sub_group_block_read_us2PU3AS1Kt", P), "OpSubgroupBlockReadINTEL", "block_read_us2|BlockRead"),
    "INTEL_tensor_float32_conversion": Sample(call("float", "__spirv_RoundFToTF32INTEL", "float"), "OpRoundFToTF32INTEL", "TF32"),
    "INTEL_ternary_bitwise_function": Sample(call("i32", "__spirv_BitwiseFunctionINTEL", "i32", "i32", "i32", "i32=150"), "OpBitwiseFunctionINTEL", "BitwiseFunction"),
    "INTEL_unstructured_loop_controls": Sample(ENDLESS, "OpLoopControlINTEL 2", "llvm.loop.unroll.disable", False),
    "INTEL_variable_length_array": Sample(VARIABLE_ARRAY, "OpSaveMemoryINTEL.*OpVariableLengthArrayINTEL.*OpRestoreMemoryINTEL", "stacksave.*alloca i32, i32 %.*stackrestore"),
}
# fmt: on
