"""`spirula.Program` as a runtime of the tests. It runs in a worker, as every driver does."""

import functools
import inspect
import os
import runpy

import numpy as np
import pytest

import spirula
from referees import tools, vulkan, webgpu
from referees.launch import Buffer, Image, Local, Same, Sampler, Value
from referees.worker import Worker


def environment(stack="wgpu"):
    """The variables with which a `Program` finds lavapipe and clang 22."""
    return webgpu.environment(stack) | {
        "WGPU_BACKEND_TYPE": "Vulkan",
        "SPIRULA_CLANG": tools.program(*tools.CLANGS[22]),
    }


def script_environment():
    """The same, for a script that does not load Vulkan's loader itself."""
    variables = environment()
    del variables["WGPU_BACKEND_TYPE"]  # wgpu would print that.
    return variables | {"LD_PRELOAD": variables["SPIRULA_VULKAN_LOADER"]}


@functools.cache
def worker(stack):
    return Worker("hosts.program_host", environment(stack))


def run(source, launch, stack="wgpu", limits=None, resident=False, shared=0, **options):
    """The answer has the form of `referees.opencl.run`'s. `resident` arrays are the device's."""
    return worker(stack).call("launch", source, launch, limits, resident, shared, options)


def in_worker(test):
    """Run a test's body in the worker. It takes no fixture."""

    @functools.wraps(test)
    def send(**parameters):
        worker("wgpu").call("run_test", inspect.getfile(test), test.__name__, parameters)

    return pytest.mark.executes(send)


# The rest runs in the worker.


def start():
    return vulkan.import_binding(os.environ["SPIRULA_WEBGPU"])


def run_test(path, name, parameters):
    try:
        _load(path)[name].__wrapped__(**parameters)
    except pytest.fail.Exception as failure:
        raise AssertionError(str(failure)) from failure


@functools.cache
def _load(path):
    return runpy.run_path(path)


def new_device(**limits):
    """It has no optional feature. A limit is spelled as `max_buffer_size`."""
    return start().gpu.request_adapter_sync().request_device_sync(required_limits=limits)


@functools.cache
def _device(limits):
    is_shared = not limits and start().__name__ == "wgpu"
    return None if is_shared else new_device(**dict(limits))


def launch(source, launch, limits, resident, shared, options):
    device = _device(tuple((limits or {}).items()))
    given = []
    for argument in launch.arguments:
        match argument:
            case Buffer(data) if resident:
                given.append(spirula.to_device(data, device))
            case Buffer(data) | Image(data):
                given.append(np.array(data))
            case Same(position):
                given.append(given[position])
            case Value(data):
                given.append(data)
            case Local(size):
                given.append(spirula.LocalMemory(size))
            case Sampler(normalized, addressing, filter):
                given.append(spirula.Sampler(normalized, addressing.replace("_", "-"), filter))
            case None:
                given.append(None)
    spirula.Program(source, device=device, **options)[launch.entry](
        *given,
        global_size=launch.global_size,
        local_size=launch.local_size,
        global_offset=launch.global_offset,
        shared=shared,
    )
    return [
        (each.numpy() if isinstance(each, spirula.DeviceArray) else each)
        if isinstance(argument, Buffer | Image)
        else None
        for argument, each in zip(launch.arguments, given, strict=True)
    ]
