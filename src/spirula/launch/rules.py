"""What the two hosts share as data. Each JavaScript module is given a copy of `RULES`."""

from __future__ import annotations

from typing import Any

from spirula.errors import DeviceError, Diagnostic, KernelError

# The invocations of a group that the host chooses. A kernel that cannot tell gets a whole group.
GROUP_SIZE = 128
# Ids, sizes and offsets have 32 bits, and an offset within a buffer has a sign.
ID_LIMIT = 1 << 32
BUFFER_LIMIT = (1 << 31) - 1
# In the launch parameters: the start of a buffer that is not there.
NULL = 0xFFFFFFFF
# The most that a shader reads as one element, and so the least that can be bound.
BLOCK = 16
# What OpenCL aligns each buffer to: the size of a `long16`.
BUFFER_ALIGNMENT = 128
# How many pipelines a kernel keeps, and as many of whatever else it keeps.
MOST_KEPT = 32
# The lanes of a CUDA warp, and so the size of sub-group that is most often required.
WARP_SIZE = 32
# The word of `--feature` for each WebGPU feature that it needs.
NATIVE_FEATURES = {"shader-f16": "float16", "subgroups": "subgroups"}
# Those that a device of our own is asked for, if its adapter has them.
WANTED_FEATURES = [
    *NATIVE_FEATURES, "core-features-and-limits", "texture-formats-tier1", "texture-formats-tier2",
]  # fmt: skip
# OpenCL's `CLK_` flags, by the words of the reflection.
ADDRESSING = {"none": 0, "clamp-to-edge": 2, "clamp": 4, "repeat": 6, "mirrored-repeat": 8}
FILTERS = {"nearest": 16, "linear": 32}
# The start of a format's name, by its channels; and its end, by an array's numbers and the texels'.
CHANNELS = {"1": "r", "2": "rg", "4": "rgba"}
TEXELS = {
    "uint8": {"float": "8unorm", "uint": "8uint"},
    "int8": {"float": "8snorm", "sint": "8sint"},
    "uint16": {"float": "16unorm", "uint": "16uint"},
    "int16": {"float": "16snorm", "sint": "16sint"},
    "float16": {"float": "16float"},
    "uint32": {"uint": "32uint"},
    "int32": {"sint": "32sint"},
    "float32": {"float": "32float"},
}
# The bytes of a texel, in the formats of CUDA's surfaces. Those hold the bits of any numbers.
SURFACE_BYTES = {
    f"{name}{8 * size}uint": len(name) * size for name in CHANNELS.values() for size in (1, 2, 4)
}
# What OpenCL's queries answer, by the start and the end of a format's name.
CHANNEL_ORDERS = {"r": 0x10B0, "rg": 0x10B2, "rgba": 0x10B5, "bgra": 0x10B6, "depth": 0x10BD}
CHANNEL_TYPES = {
    "8snorm": 0x10D0, "16snorm": 0x10D1, "8unorm": 0x10D2, "16unorm": 0x10D3, "8sint": 0x10D7,
    "16sint": 0x10D8, "32sint": 0x10D9, "8uint": 0x10DA, "16uint": 0x10DB, "32uint": 0x10DC,
    "16float": 0x10DD, "32float": 0x10DE,
}  # fmt: skip
# What to do about each limit that a launch can exceed.
_SMALLER_GROUPS = "use smaller groups"
_LIMIT_HELP = {
    "maxComputeInvocationsPerWorkgroup": _SMALLER_GROUPS,
    "maxComputeWorkgroupSizeX": _SMALLER_GROUPS,
    "maxComputeWorkgroupSizeY": _SMALLER_GROUPS,
    "maxComputeWorkgroupSizeZ": _SMALLER_GROUPS,
    "maxComputeWorkgroupStorageSize": "use less local memory",
    "maxStorageBufferBindingSize": "work on the data in parts",
    "maxBufferSize": "work on the data in parts",
    "maxTextureDimension2D": "work on the image in parts",
    "maxTextureDimension3D": "work on the image in parts",
    "maxTextureArrayLayers": "work on the image in parts",
    "": "pass fewer images and variables",
}
# Each fault's kind and words. JavaScript respells `global_size` and its like as `globalSize`.
_FAULTS = {
    "count": ("type", "{who} takes {wanted} arguments ({names}), and got {given}"),
    "type": ("type", "{who} takes {wanted}, and got {given}"),
    "value": ("value", "{who} takes {wanted}, and got {given}"),
    "misaligned": ("value", "{who} overlaps another argument, and is not aligned with it"),
    "overlap": ("value", "{who} overlaps another argument, and --join-buffers refuses the kernel"),
    "usage": ("value", "{who} needs a resource whose usage includes {usage}"),
    "no range": ("type", "{who} takes either global_size, or grid and block"),
    "no shared": ("type", "{who} has extern __shared__ memory, and needs its bytes as shared"),
    "dimensions": ("value", "{who} takes as many numbers in {name} as in global_size"),
    "required size": ("value", "{who} requires groups of {wanted}, and got {given}"),
    "partial group": ("value", "{who} runs in groups of {local}, which do not divide {size}"),
    "range": ("value", "{who} would have ids of over 32 bits"),
    "assertion": ("kernel", "{first} ({count} in all, in this launch of {who})"),
    "printf overflow": (
        "kernel", "{who} printed so much that a failed assertion would have been lost",
        "print less in each launch, or define NDEBUG",
    ),
    "limit": (
        "device", "{who} needs a {limit} of {needed}, and the device has {offered}",
        "{help}, or pass a device with higher limits",
    ),
    "feature": (
        "device", "{who} needs the feature {feature}, which the device lacks",
        "do without what needs it, or pass a device that has it",
    ),
    "no adapter": (
        "device", "WebGPU finds no adapter: {cause}",
        "install a driver for Vulkan, Metal or Direct3D 12; Mesa's lavapipe needs no GPU",
    ),
    "lost": (
        "device", "the device was lost, with all that was on it: {cause}",
        "make the program and its arrays again; a kernel that runs for seconds may cause this",
    ),
    "refused": (
        "device", "the device refused {who}: {cause}",
        "free some of its memory, or check the resources that you made yourself",
    ),
}  # fmt: skip

RULES = {
    "GROUP_SIZE": GROUP_SIZE,
    "ID_LIMIT": ID_LIMIT,
    "BUFFER_LIMIT": BUFFER_LIMIT,
    "NULL": NULL,
    "BLOCK": BLOCK,
    "BUFFER_ALIGNMENT": BUFFER_ALIGNMENT,
    "MOST_KEPT": MOST_KEPT,
    "WANTED_FEATURES": WANTED_FEATURES,
    "ADDRESSING": ADDRESSING,
    "FILTERS": FILTERS,
    "CHANNELS": CHANNELS,
    "TEXELS": TEXELS,
    "SURFACE_BYTES": SURFACE_BYTES,
    "CHANNEL_ORDERS": CHANNEL_ORDERS,
    "CHANNEL_TYPES": CHANNEL_TYPES,
    "LIMIT_HELP": _LIMIT_HELP,
    "FAULTS": _FAULTS,
}


def fault(name: str, /, **words: Any) -> Exception:
    kind, *texts = _FAULTS[name]
    if "limit" in words:
        words["help"] = _LIMIT_HELP.get(words["limit"], _LIMIT_HELP[""])
    message, *help = [text.format(**words) for text in texts]
    if kind in ("type", "value"):
        return (TypeError if kind == "type" else ValueError)(message)
    return (DeviceError if kind == "device" else KernelError)(Diagnostic("error", message, *help))


def round_up(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple
