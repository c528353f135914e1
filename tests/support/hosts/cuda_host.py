"""Runs a CUDA kernel on any of the runtimes, with the launches that `referees.cuda` takes."""

from dataclasses import replace
from functools import cache

import numpy as np

from clangs import clang_at
from hosts import kernel_host
from referees import opencl, tools
from referees.launch import Launch, Local
from spirula.frontend.compiler import compile_source
from spirula.options import make_options
from spirula.result import Request

RUNTIMES = ("opencl", *kernel_host.RUNTIMES)


def launch(entry, grid, block, *arguments, tolerance=0.0):
    """In CUDA's words. A `Local` at the end is the size of the dynamic shared memory."""
    grid, block = [(*np.atleast_1d(size).tolist(), 1, 1)[:3] for size in (grid, block)]
    threads = tuple(blocks * size for blocks, size in zip(grid, block, strict=True))
    return Launch(entry, threads, block, list(arguments), tolerance)


@cache
def compiled(source, clang=22, **options):
    """It is None for LLVM IR."""
    options = make_options(clang=clang_at(clang), **options)
    return compile_source("k.cu", source.encode(), "wgsl", options)


def translate(source, runtime, entry=None, clang=22, accept=(), **options):
    """clang runs once for each source and its `options`."""
    target = runtime if runtime in ("opencl", "vulkan") else "wgsl"
    features = ["int64"] if target == "vulkan" else []
    settings = {"entry": entry, "accept": accept, "features": features}
    made = compiled(source, clang, **options)
    result = Request("k.cu", source.encode(), target, settings, made).result()
    if target != "wgsl":
        tools.spirv_val(result.data, "vulkan1.1" if target == "vulkan" else None)
    return result


def run(source, launch, runtime, variables=None, **options):
    result = translate(source, runtime, launch.entry, **options)
    if runtime == "opencl":
        return opencl.run(result.data, launch)
    shared = [each for each in launch.arguments if isinstance(each, Local)]
    entry = result.reflection["entryPoints"][0]
    constants = {entry["dynamicSharedOverride"]: np.uint32(shared[0].size)} if shared else {}
    launch = replace(launch, arguments=launch.arguments[: len(launch.arguments) - len(shared)])
    answer = kernel_host.execute(result, launch, runtime, constants, variables)
    return answer + [None] * len(shared)
