"""Validate and run WGSL on both stacks: "dawn", whose compiler is Tint, and "wgpu", with naga."""

import functools
from pathlib import Path

from referees import Missing, vulkan
from referees.outcomes import Crashed, Rejected
from referees.pipelines import Stage, on_words
from referees.worker import Worker

PACKAGES = {"dawn": "wgpudawn", "wgpu": "wgpu"}
STACKS = tuple(PACKAGES)
SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
# From the WebGPU specification: those that a pipeline can exceed.
DEFAULT_LIMITS = {
    "maxBindGroups": 4,
    "maxBindingsPerBindGroup": 1000,
    "maxSampledTexturesPerShaderStage": 16,
    "maxSamplersPerShaderStage": 16,
    "maxStorageBuffersPerShaderStage": 8,
    "maxStorageTexturesPerShaderStage": 4,
    "maxUniformBuffersPerShaderStage": 12,
    "maxUniformBufferBindingSize": 65536,
    "maxStorageBufferBindingSize": 134217728,
    "maxVertexBuffers": 8,
    "maxBufferSize": 268435456,
    "maxVertexAttributes": 16,
    "maxInterStageShaderVariables": 16,
    "maxColorAttachments": 8,
    "maxColorAttachmentBytesPerSample": 32,
    "maxComputeWorkgroupStorageSize": 16384,
    "maxComputeInvocationsPerWorkgroup": 256,
    "maxComputeWorkgroupSizeX": 256,
    "maxComputeWorkgroupSizeY": 256,
    "maxComputeWorkgroupSizeZ": 64,
}


def environment(stack):
    package = PACKAGES[stack]
    return {**vulkan.environment(package), "SPIRULA_WEBGPU": package}


@functools.cache
def worker(stack):
    return Worker("referees.webgpu_driver", environment(stack))


@functools.cache
def swiftshader_worker(stack):
    """The same stack on the Vulkan driver that comes with Chromium, which owes nothing to Mesa."""
    if not SWIFTSHADER.exists():
        raise Missing("Chromium's SwiftShader is not installed")
    variables = {**environment(stack), "VK_DRIVER_FILES": str(SWIFTSHADER)}
    return Worker("referees.webgpu_driver", variables)


def complaints(stack, sources):
    """Return for each source the compiler's complaint, or `None` where it accepts the source."""
    try:
        return worker(stack).call("complaints", list(sources))
    except Crashed as crash:
        if len(sources) == 1:
            return [str(crash)]
        half = len(sources) // 2
        return complaints(stack, sources[:half]) + complaints(stack, sources[half:])


def validate(source, stacks=STACKS):
    """Raise `Rejected` unless Tint and naga both accept a WGSL text."""
    for stack in stacks:
        (complaint,) = complaints(stack, [source])
        if complaint is not None:
            raise Rejected(f"{stack}: {complaint}")


def run(stack, stages, job, layout=None, timeout=300):
    """Run a `Dispatch` with [compute] or a `Draw` with [vertex, fragment]; return the answer.

    `layout` maps (group, binding) to a bind group layout entry in WebGPU's own spelling, such as
    `{"visibility": 4, "buffer": {"type": "uniform"}}`. By default it follows from the resources.
    """
    return worker(stack).call("run", stages, job, layout, timeout=timeout)


def build(stack, stages, layout, features=(), limits=None, state=None):
    """Build a pipeline on a device that is asked for just these features and limits.

    `stages` maps "compute", or "vertex" and "fragment", to a `Stage`. `state` is the rest of a
    render pipeline's descriptor, in the Python API's spelling. Raises `Rejected`, or returns the
    features and limits that the adapter lacks: if there are any, nothing was built.
    """
    raised = {key: max(DEFAULT_LIMITS[key], value) for key, value in (limits or {}).items()}
    return worker(stack).call("build", stages, layout, features, DEFAULT_LIMITS | raised, state)


def run_words(stack, source, words, entry="main", groups=1):
    """Run on one buffer of 32-bit words, and return the words that it leaves."""
    return run(stack, [Stage(source, entry)], on_words(words, groups))[0, 0].tolist()


def run_words_on_swiftshader(stack, source, words):
    """A second opinion, for the rare valid shader that lavapipe misruns."""
    job = on_words(words, 1)
    answer = swiftshader_worker(stack).call("run", [Stage(source, "main")], job, None, timeout=300)
    return answer[0, 0].tolist()
