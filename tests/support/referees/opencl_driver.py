"""The part of `referees.opencl` that runs in the worker process."""

import functools
import warnings

import numpy as np
import pyopencl as cl

from referees.launch import Buffer, Image, Local, Same, Sampler, Value
from referees.outcomes import Rejected

CHANNEL_TYPES = {
    "float32": cl.channel_type.FLOAT,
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
        case Image(data, writable):
            access = flags.READ_WRITE if writable else flags.READ_ONLY
            layout = cl.ImageFormat(cl.channel_order.RGBA, CHANNEL_TYPES[data.dtype.name])
            return cl.create_image(
                context, access | flags.COPY_HOST_PTR, layout, _extent(argument), hostbuf=data
            )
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
        region = _extent(argument)
        cl.enqueue_copy(start(), result, memory, origin=(0,) * len(region), region=region)
    else:
        cl.enqueue_copy(start(), result, memory)
    return result
