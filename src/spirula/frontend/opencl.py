"""clang's flags for OpenCL C and C++ for OpenCL."""

from __future__ import annotations

import os

from spirula.frontend.clang import HEADERS, Job

# Left alone, clang claims every extension that it has heard of, and a source that asks with
# `#ifdef` takes a vendor's path. These are what every target can do, and what only drivers can.
_EXTENSIONS = """
    cl_clang_storage_class_specifiers cl_ext_float_atomics cl_khr_3d_image_writes
    cl_khr_byte_addressable_store cl_khr_extended_bit_ops cl_khr_fp16 cl_khr_fp64
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
    cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_integer_dot_product
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics
    __opencl_c_integer_dot_product_input_4x8bit __opencl_c_integer_dot_product_input_4x8bit_packed
"""
_DRIVER_EXTENSIONS = "cl_khr_depth_images cl_khr_gl_msaa_sharing"
# The same, from OpenCL C 2.0 on.
_FEATURES = """
    cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types
    cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate
    cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroups
    __opencl_c_3d_image_writes __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst
    __opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device
    __opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_global_atomic_min_max
    __opencl_c_ext_fp32_local_atomic_add __opencl_c_ext_fp32_local_atomic_min_max
    __opencl_c_fp64 __opencl_c_generic_address_space __opencl_c_images __opencl_c_int64
    __opencl_c_program_scope_global_variables __opencl_c_read_write_images __opencl_c_subgroups
    __opencl_c_work_group_collective_functions
"""
_DRIVER_FEATURES = """
    cl_khr_kernel_clock cl_khr_mipmap_image cl_khr_mipmap_image_writes __opencl_c_device_enqueue
    __opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_global_atomic_min_max
    __opencl_c_ext_fp64_local_atomic_add __opencl_c_ext_fp64_local_atomic_min_max
    __opencl_c_kernel_clock_scope_device __opencl_c_kernel_clock_scope_sub_group
    __opencl_c_kernel_clock_scope_work_group __opencl_c_pipes
"""
# Drivers only warn of these, as clang once did.
_LENIENT = ["-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion"]
_DEVICE_VERSIONS = {"CL1.0": 120, "CL1.1": 120, "CL1.2": 120, "CL2.0": 200, "CLC++1.0": 200}


def flags(job: Job, standard: str) -> list[str]:
    is_cpp = "++" in standard
    offered = _offered(job.target, standard)
    return [
        "--target=spir64",
        *("-x", "clcpp" if is_cpp else "cl"),
        f"-cl-std={standard}",
        "-cl-kernel-arg-info",
        # By C99's rules an `inline` helper has no body of its own, yet drivers give it one.
        *([] if is_cpp else ["-fgnu89-inline", *_LENIENT]),
        # Our header serves every clang, so that a source means the same to each.
        *("-cl-no-stdinc", "-Xclang", "-fdeclare-opencl-builtins"),
        *("-include", os.path.join(HEADERS, "opencl.h")),
        f"-D__OPENCL_VERSION__={_DEVICE_VERSIONS.get(standard, 300)}",
        # clang defines some of these itself, and leaves the others to its header.
        *("-Xclang", "-cl-ext=-all,+" + ",+".join(offered)),
        *(f"-D{name}" for name in offered),
    ]


def _offered(target: str, standard: str) -> list[str]:
    is_shader = target in ("vulkan", "wgsl", "tree")
    names = _EXTENSIONS.split() + ([] if is_shader else _DRIVER_EXTENSIONS.split())
    if not standard.startswith("CL1"):
        names += _FEATURES.split() + ([] if is_shader else _DRIVER_FEATURES.split())
    return names
