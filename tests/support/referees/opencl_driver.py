"""The part of `referees.opencl` that runs in the worker process."""

import functools
import warnings

import numpy as np
import pyopencl as cl

from referees.launch import Buffer, Image, Local, Same, Sampler, Value
from referees.outcomes import Rejected

CHANNEL_TYPES = {
    "float32": cl.channel_type.FLOAT,
    "float16": cl.channel_type.HALF_FLOAT,
    "uint8": cl.channel_type.UNORM_INT8,
    "int16": cl.channel_type.SIGNED_INT16,
    "int32": cl.channel_type.SIGNED_INT32,
    "uint32": cl.channel_type.UNSIGNED_INT32,
}


@functools.cache
def start():
    """Return the one command queue."""
    warnings.simplefilter("ignore", cl.CompilerWarning)
    (platform,) = [each for each in cl.get_platforms() if "Portable" in each.name]
    return cl.CommandQueue(cl.Context(platform.get_devices()[:1]))


def run(program, launches, options):
    try:
        built = cl.Program(start().context, program).build(options)
        return [_launch(built, launch) for launch in launches]
    except cl.Error as error:
        raise Rejected(f"PoCL: {error}") from None


def _launch(program, launch):
    kernel = cl.Kernel(program, launch.entry)
    bound = [_upload(argument) for argument in launch.arguments]
    for index, value in enumerate(bound):
        kernel.set_arg(index, bound[value.position] if isinstance(value, Same) else value)
    sizes = launch.global_size, launch.local_size, launch.global_offset
    cl.enqueue_nd_range_kernel(start(), kernel, *sizes).wait()
    return [_download(*pair) for pair in zip(launch.arguments, bound, strict=True)]


def _extent(image):
    return image.data.shape[-2::-1]


def _create_image(image):
    context, flags, data = start().context, cl.mem_flags, image.data
    access = flags.READ_WRITE if image.writable else flags.READ_ONLY
    order = cl.channel_order.RGBA if data.shape[-1] == 4 else cl.channel_order.R
    layout = cl.ImageFormat(order, CHANNEL_TYPES[data.dtype.name])
    extent = _extent(image)
    descriptor = cl.ImageDescriptor()
    is_array = image.kind == "array"
    name = f"IMAGE{len(extent) - is_array}D_{image.kind.upper()}".removesuffix("_")
    descriptor.image_type = getattr(cl.mem_object_type, name)
    descriptor.shape = extent[: len(extent) - is_array]
    descriptor.array_size = len(data) if is_array else 0
    descriptor.pitches = (0, 0)
    descriptor.num_mip_levels = descriptor.num_samples = 0
    if image.kind == "buffer":
        descriptor.buffer = texels = _upload(Buffer(data))  # The descriptor does not hold it.
        made = cl.Image(context, access, layout, desc=descriptor, _through_create_image=True)
        texels.release()
        return made
    access |= flags.COPY_HOST_PTR
    return cl.Image(
        context, access, layout, desc=descriptor, hostbuf=data, _through_create_image=True
    )


def _upload(argument):
    context, flags = start().context, cl.mem_flags
    match argument:
        case Buffer(data):
            return cl.Buffer(context, flags.COPY_HOST_PTR, hostbuf=np.ascontiguousarray(data))
        case Same() | None:
            return argument
        case Value(data):
            return data.tobytes()
        case Local(size):
            return cl.LocalMemory(size)
        case Image():
            return _create_image(argument)
        case Sampler(normalized, addressing, filter):
            addressing = getattr(cl.addressing_mode, addressing.upper())
            filter = getattr(cl.filter_mode, filter.upper())
            return cl.Sampler(context, normalized, addressing, filter)
    raise TypeError(f"{argument!r} is no kernel argument")


def _download(argument, memory):
    if not isinstance(argument, Buffer | Image):
        return None
    result = np.empty(argument.data.shape, argument.data.dtype)
    if isinstance(argument, Image):
        # `enqueue_copy` knows only 2D and 3D images.
        cl._cl._enqueue_read_image(start(), memory, (0, 0, 0), _extent(argument), result)
    else:
        cl.enqueue_copy(start(), result, memory)
    return result
