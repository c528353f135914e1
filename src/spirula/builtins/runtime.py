"""OpenCL's functions on pipes, events, queues, address spaces and images, as clang spells them."""

from __future__ import annotations

from spirula.builtins.rows import ANY, Row
from spirula.grammar import op
from spirula.grammar import opencl_std as cl
from spirula.grammar.enums import AccessQualifier, Dim, Scope, StorageClass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The operands are the arguments, after the scope in `variant` if there is one. The last two
# arguments of a pipe function are the size and the alignment of a packet.
RUNTIME: Final = [
    Row("__read_pipe_2", ANY, "i:P*ii", op.ReadPipe),
    Row("__write_pipe_2", ANY, "i:P*ii", op.WritePipe),
    Row("__read_pipe_4", ANY, "i:PRi*ii", op.ReservedReadPipe),
    Row("__write_pipe_4", ANY, "i:PRi*ii", op.ReservedWritePipe),
    Row("__reserve_read_pipe", ANY, "R:Piii", op.ReserveReadPipePackets),
    Row("__reserve_write_pipe", ANY, "R:Piii", op.ReserveWritePipePackets),
    Row("__commit_read_pipe", ANY, "v:PRii", op.CommitReadPipe),
    Row("__commit_write_pipe", ANY, "v:PRii", op.CommitWritePipe),
    Row("__get_pipe_num_packets_ro", ANY, "i:Pii", op.GetNumPipePackets),
    Row("__get_pipe_num_packets_wo", ANY, "i:Pii", op.GetNumPipePackets),
    Row("__get_pipe_max_packets_ro", ANY, "i:Pii", op.GetMaxPipePackets),
    Row("__get_pipe_max_packets_wo", ANY, "i:Pii", op.GetMaxPipePackets),
    Row("is_valid_reserve_id", ANY, "b:R", op.IsValidReserveId),
    *[
        Row(f"__{group}_{name}_pipe", ANY, shape, opcode, scope)
        for group, scope in (("work_group", Scope.Workgroup), ("sub_group", Scope.Subgroup))
        for name, shape, opcode in (
            ("reserve_read", "R:Piii", op.GroupReserveReadPipePackets),
            ("reserve_write", "R:Piii", op.GroupReserveWritePipePackets),
            ("commit_read", "v:PRii", op.GroupCommitReadPipe),
            ("commit_write", "v:PRii", op.GroupCommitWritePipe),
        )
    ],
    Row("async_work_group_strided_copy", ANY, "E:**zzE", op.GroupAsyncCopy, Scope.Workgroup),
    Row("async_work_group_copy", ANY, "E:**zE", op.GroupAsyncCopy, Scope.Workgroup),
    Row("wait_group_events", ANY, "v:i*", op.GroupWaitEvents, Scope.Workgroup),
    Row("prefetch", ANY, "v:*z", cl.prefetch),
    Row("get_default_queue", ANY, "Q:", op.GetDefaultQueue),
    Row("enqueue_marker", ANY, "i:Qi**", op.EnqueueMarker),
    Row("create_user_event", ANY, "D:", op.CreateUserEvent),
    Row("retain_event", ANY, "v:D", op.RetainEvent),
    Row("release_event", ANY, "v:D", op.ReleaseEvent),
    Row("is_valid_event", ANY, "b:D", op.IsValidEvent),
    Row("set_user_event_status", ANY, "v:Di", op.SetUserEventStatus),
    Row("capture_event_profiling_info", ANY, "v:Di*", op.CaptureEventProfilingInfo),
]

EXPLICIT_CASTS: Final = {
    "__to_global": StorageClass.CrossWorkgroup,
    "__to_local": StorageClass.Workgroup,
    "__to_private": StorageClass.Function,
    "to_global": StorageClass.CrossWorkgroup,
    "to_local": StorageClass.Workgroup,
    "to_private": StorageClass.Function,
}

# `variant` is the position of the function that runs the block; the block's literal follows it.
BLOCK_CALLS: Final = [
    Row("__enqueue_kernel_basic", ANY, "i:Qi***", op.EnqueueKernel, 3),
    Row("__enqueue_kernel_varargs", ANY, "i:Qi***i*", op.EnqueueKernel, 3),
    Row("__enqueue_kernel_basic_events", ANY, "i:Qi*i****", op.EnqueueKernel, 6),
    Row("__enqueue_kernel_events_varargs", ANY, "i:Qi*i****i*", op.EnqueueKernel, 6),
    Row("__get_kernel_work_group_size_impl", ANY, "i:**", op.GetKernelWorkGroupSize),
    Row(
        "__get_kernel_preferred_work_group_size_multiple_impl",
        ANY,
        "i:**",
        op.GetKernelPreferredWorkGroupSizeMultiple,
    ),
    Row(
        "__get_kernel_max_sub_group_size_for_ndrange_impl",
        ANY,
        "i:***",
        op.GetKernelNDrangeMaxSubGroupSize,
        1,
    ),
    Row(
        "__get_kernel_sub_group_count_for_ndrange_impl",
        ANY,
        "i:***",
        op.GetKernelNDrangeSubGroupCount,
        1,
    ),
]

# `variant` is what OpenCL adds to the instruction's result.
IMAGE_QUERIES: Final = [
    Row("get_image_channel_data_type", ANY, "i:M", op.ImageQueryFormat, 0x10D0),
    Row("get_image_channel_order", ANY, "i:M", op.ImageQueryOrder, 0x10B0),
    Row("get_image_num_mip_levels", ANY, "i:M", op.ImageQueryLevels),
    Row("get_image_num_samples", ANY, "i:M", op.ImageQuerySamples),
]
# `variant` is the component, from the end if it is negative.
IMAGE_SIZES: Final = [
    Row("get_image_width", ANY, "z:M", op.ImageQuerySizeLod, 0),
    Row("get_image_height", ANY, "z:M", op.ImageQuerySizeLod, 1),
    Row("get_image_depth", ANY, "z:M", op.ImageQuerySizeLod, 2),
    Row("get_image_array_size", ANY, "z:M", op.ImageQuerySizeLod, -1),
]

# Each is followed by `_t` in source, and by `_ro`, `_wo` or `_rw` in a mangled name. The values are
# the dimension, and whether it has depth, is arrayed, and is multisampled.
IMAGE_TYPES: Final = {
    "image1d": (Dim.Dim1D, 0, 0, 0),
    "image1d_array": (Dim.Dim1D, 0, 1, 0),
    "image1d_buffer": (Dim.Buffer, 0, 0, 0),
    "image2d": (Dim.Dim2D, 0, 0, 0),
    "image2d_array": (Dim.Dim2D, 0, 1, 0),
    "image2d_depth": (Dim.Dim2D, 1, 0, 0),
    "image2d_array_depth": (Dim.Dim2D, 1, 1, 0),
    "image2d_msaa": (Dim.Dim2D, 0, 0, 1),
    "image2d_array_msaa": (Dim.Dim2D, 0, 1, 1),
    "image2d_msaa_depth": (Dim.Dim2D, 1, 0, 1),
    "image2d_array_msaa_depth": (Dim.Dim2D, 1, 1, 1),
    "image3d": (Dim.Dim3D, 0, 0, 0),
}
ACCESSES: Final = {
    "ro": AccessQualifier.ReadOnly,
    "wo": AccessQualifier.WriteOnly,
    "rw": AccessQualifier.ReadWrite,
    "read_only": AccessQualifier.ReadOnly,
    "write_only": AccessQualifier.WriteOnly,
    "read_write": AccessQualifier.ReadWrite,
}
# The other opaque types, as source, mangled names and `__spirv_` names spell them.
OPAQUE_TYPES: Final = [
    (op.TypeSampler, "sampler_t", "ocl_sampler", "__spirv_Sampler"),
    (op.TypeEvent, "event_t", "ocl_event", "__spirv_Event"),
    (op.TypeDeviceEvent, "clk_event_t", "ocl_clkevent", "__spirv_DeviceEvent"),
    (op.TypeQueue, "queue_t", "ocl_queue", "__spirv_Queue"),
    (op.TypeReserveId, "reserve_id_t", "ocl_reserveid", "__spirv_ReserveId"),
]
