"""The SPIR-V extensions of kernels: what each stands for in LLVM IR, and what happens without it.

docs/extensions.md is generated from these rows.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_REFUSED: Final = "refused"
_DROPPED: Final = "the hint is dropped"
_CALLS: Final = "`__spirv_*` calls"
_LISTED: Final = "`!spirv.ExecutionMode`"
_INTEGERS: Final = "integer arithmetic; refused for a cooperative matrix"
_LOOP: Final = "a compare-exchange loop"

# The name without `SPV_`, the LLVM IR that it carries, and the output when it is not allowed.
# fmt: off
SUPPORTED: Final[list[tuple[str, str, str]]] = [
    ("KHR_bfloat16", "`bfloat`; arithmetic on it is done in `float`", _REFUSED),
    ("KHR_bit_instructions", "`llvm.bitreverse`, `bit_reverse`, `bitfield_*`", "shifts and masks for `llvm.bitreverse`; others are refused"),
    ("KHR_cooperative_matrix", f'`target("spirv.CooperativeMatrixKHR")`, {_CALLS}', _REFUSED),
    ("KHR_expect_assume", "`llvm.expect`, `llvm.assume`", _DROPPED),
    ("KHR_float_controls", _LISTED, "SPIR-V 1.4"),
    ("KHR_fma", "`llvm.fma`, `fma`", "`fma` of OpenCL.std"),
    ("KHR_integer_dot_product", f"integer `dot`, {_CALLS}", "arithmetic, or SPIR-V 1.6 for the calls"),
    ("KHR_linkonce_odr", "`linkonce` and `weak` linkage", "`Export`"),
    ("KHR_no_integer_wrap_decoration", "`nsw`, `nuw`", _DROPPED),
    ("KHR_non_semantic_info", "debug information in its non-semantic form", "SPIR-V 1.6"),
    ("KHR_poison_freeze", "`freeze` of numbers and vectors", "what the value is computed from [gives no poison](builtins.md#what-spir-v-cannot-say)"),
    ("KHR_shader_clock", f"`llvm.readcyclecounter`, `clock_read_*`, {_CALLS}", "refused; with `--accept cycle-counter` the intrinsic gives 0"),
    ("KHR_subgroup_rotate", "`sub_group_rotate`", "a shuffle"),
    ("KHR_uniform_group_instructions", "products and bitwise reductions of groups", _REFUSED),
    ("KHR_untyped_pointers", "`ptr`", "pointee types are inferred"),
    ("EXT_arithmetic_fence", "`llvm.arithmetic.fence`", "nothing in the module is reordered or fused"),
    ("EXT_float8", "`__builtin_spirv_[Clamp]Convert*` to and from `E4M3` and `E5M2`", _INTEGERS),
    ("EXT_long_vector", "vectors of any length from 2", "arrays"),
    ("EXT_ocp_microscaling_types", "`__builtin_spirv_Convert*` to and from `E2M1`", _INTEGERS),
    ("EXT_optnone", "`optnone`", _DROPPED),
    ("EXT_relaxed_printf_string_address_space", "a format outside constant memory", "a copy of the format"),
    ("EXT_shader_atomic_float16_add", "atomic addition of `half`", _LOOP),
    ("EXT_shader_atomic_float_add", "atomic addition of floats", _LOOP),
    ("EXT_shader_atomic_float_min_max", "atomic minimum and maximum of floats", _LOOP),
    ("INTEL_2d_block_io", _CALLS, _REFUSED),
    ("INTEL_arbitrary_precision_integers", "integers of any width", "integers of 8 to 64 bits"),
    ("INTEL_bfloat16_conversion", f"`intel_convert_*bfloat16*`, {_CALLS}", _REFUSED),
    ("INTEL_bindless_images", _CALLS, _REFUSED),
    ("INTEL_cache_controls", "`!spirv.DecorationCacheControlINTEL`, `llvm.ptr.annotation`, `!spirv.Decorations`", "the hint is dropped; `!spirv.Decorations` is refused"),
    ("INTEL_float_controls2", f"{_LISTED}, `!spirv.Decorations`", _REFUSED),
    ("INTEL_fp_max_error", '`!fpmath`, `"fpbuiltin-max-error"`', "`!fpmath` is dropped; `llvm.fpbuiltin.*` with the attribute is refused"),
    ("INTEL_function_pointers", 'addresses of functions, indirect calls, `"referenced-indirectly"`', _REFUSED),
    ("INTEL_global_variable_decorations", "`!spirv.Decorations` of SYCL's `device_global`", "the two extensions that replaced it, which win if they are allowed too"),
    ("INTEL_global_variable_host_access", "`!spirv.Decorations`", _REFUSED),
    ("INTEL_inline_assembly", "`call asm`", _REFUSED),
    ("INTEL_int4", "`i4`", "bytes"),
    ("INTEL_kernel_attributes", "`!max_work_group_size`, `!max_global_work_dim`, `!no_global_work_offset`, `!num_simd_work_items`", _DROPPED),
    ("INTEL_long_composites", "constants and structs of over 65,532 members, but see below", _REFUSED),
    ("INTEL_masked_gather_scatter", "`llvm.masked.gather`, `llvm.masked.scatter`", "a guarded access for each lane"),
    ("INTEL_maximum_registers", _LISTED, _REFUSED),
    ("INTEL_media_block_io", _CALLS, _REFUSED),
    ("INTEL_memory_access_aliasing", "`!alias.scope`, `!noalias`", _DROPPED),
    ("INTEL_optnone", "`optnone`", _DROPPED),
    ("INTEL_predicated_io", _CALLS, _REFUSED),
    ("INTEL_split_barrier", f"`intel_work_group_barrier_*`, {_CALLS}", _REFUSED),
    ("INTEL_subgroup_buffer_prefetch", _CALLS, _REFUSED),
    ("INTEL_subgroup_matrix_multiply_accumulate", _CALLS, _REFUSED),
    ("INTEL_subgroups", f"`intel_sub_group_shuffle*`, `intel_sub_group_block_*`, {_CALLS}", _REFUSED),
    ("INTEL_tensor_float32_conversion", _CALLS, _REFUSED),
    ("INTEL_ternary_bitwise_function", _CALLS, _REFUSED),
    ("INTEL_unstructured_loop_controls", "`!llvm.loop` on a loop that has no block to merge at", "one more block"),
    ("INTEL_variable_length_array", "`alloca` of variable size, `llvm.stacksave`, `llvm.stackrestore`", _REFUSED),
    ("INTEL_vector_compute", 'the `"VC*"` attributes of explicit SIMD code, and its vectors of any length', "ordinary functions"),
]
# fmt: on

# What comes back, where that is not the IR that went in.
RETURNED: Final = {
    "KHR_bfloat16": "`bfloat`, with the conversions",
    "KHR_fma": "`fma`",
    "KHR_shader_clock": "`clock_read_*`",
    "EXT_relaxed_printf_string_address_space": "`__spirv_ocl_printf`",
    "EXT_shader_atomic_float16_add": "a builtin call",
    "EXT_shader_atomic_float_add": "a builtin call",
    "EXT_shader_atomic_float_min_max": "a builtin call",
    "INTEL_cache_controls": "`!spirv.Decorations` on the pointer",
    "INTEL_kernel_attributes": _LISTED,
    "INTEL_vector_compute": f"`!spirv.Decorations`, {_LISTED}",
}

# These change ordinary code into forms that drivers built on llvm-spirv 19 cannot read, so `+all`
# leaves them out.
ONLY_BY_NAME: Final = (
    "SPV_KHR_fma",
    "SPV_KHR_poison_freeze",
    "SPV_KHR_untyped_pointers",
    "SPV_EXT_ocp_microscaling_types",
    "SPV_EXT_long_vector",
    "SPV_INTEL_int4",
)

# Of these, only what the input spells out in the grammar's own terms is carried.
_AS_SPELLED: Final = (
    "arbitrary_precision_fixed_point arbitrary_precision_floating_point blocking_pipes "
    "fpga_argument_interfaces fpga_buffer_location fpga_cluster_attributes fpga_dsp_control "
    "fpga_invocation_pipelining_attributes fpga_latency_control fpga_memory_accesses "
    "fpga_memory_attributes fpga_reg global_variable_fpga_decorations io_pipes loop_fuse "
    "runtime_aligned shader_integer_functions2"
)

# Names that llvm-spirv takes, and that the grammar of SPIR-V does not have.
_UNREGISTERED: Final = (
    "EXT_image_raw10_raw12 INTEL_16bit_atomics "
    "INTEL_arithmetic_fence INTEL_bfloat16_arithmetic "
    "INTEL_complex_float_mul_div INTEL_device_barrier INTEL_fast_composite INTEL_float4 "
    "INTEL_fp_conversions INTEL_hw_thread_queries "
    "INTEL_joint_matrix INTEL_long_constant_composite INTEL_optimization_hints "
    "INTEL_shader_atomic_bfloat16 INTEL_sigmoid "
    "INTEL_subgroup_matrix_multiply_accumulate_float4 "
    "INTEL_subgroup_matrix_multiply_accumulate_float8 INTEL_subgroup_requirements "
    "INTEL_subgroup_scaled_matrix_multiply_accumulate INTEL_tensor_float32_rounding "
    "INTEL_token_type"
)


def all_extensions() -> list[str]:
    """What `+all` allows."""
    names = [f"SPV_{row[0]}" for row in SUPPORTED]
    names += [f"SPV_INTEL_{name}" for name in _AS_SPELLED.split()]
    return [name for name in names if name not in ONLY_BY_NAME]


def is_known(name: str) -> bool:
    """Whether it is an extension at all. To allow one that is not supported is no error."""
    short = name.removeprefix("SPV_")
    if short != name and (short in _UNREGISTERED.split() or any(short == r[0] for r in SUPPORTED)):
        return True
    from spirula.grammar.operands import ENUMERANTS

    return any(name in row[4] for _, row in ENUMERANTS["Capability"].items())
