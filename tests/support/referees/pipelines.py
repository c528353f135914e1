"""A description of one dispatch or draw that is the same for Vulkan and WebGPU, and its comparison.

Resources are keyed by (set, binding). A runtime answers with a dictionary: the final array of each
writable buffer and storage texture under its key, each colour target under its location, and the
depth target under "depth". One resource object under two keys is one object on the device.
"""

from dataclasses import dataclass, field

import numpy as np

from referees import launch
from referees.outcomes import Wrong

TEXTURE_FORMATS = {
    ("float32", 1): "r32float",
    ("float32", 4): "rgba32float",
    ("float16", 4): "rgba16float",
    ("uint8", 4): "rgba8unorm",
    ("uint16", 1): "depth16unorm",  # The one depth format that WebGPU lets a host fill.
    ("uint32", 1): "r32uint",
    ("uint32", 4): "rgba32uint",
    ("int32", 1): "r32sint",
    ("int32", 4): "rgba32sint",
}


@dataclass(frozen=True, eq=False)
class Buffer:
    """`kind` is WebGPU's word: "storage", "read-only-storage" or "uniform"."""

    data: np.ndarray
    kind: str = "storage"


@dataclass(frozen=True, eq=False)
class Texture:
    """Texels of shape (layers or depth, height, width, channels), in a format of `TEXTURE_FORMATS`.

    `kind` is "sampled", "storage" or "attachment", and `dimension` is WebGPU's view dimension.
    `smaller` holds the further mip levels.
    """

    data: np.ndarray
    dimension: str = "2d"
    kind: str = "sampled"
    smaller: tuple = ()

    @property
    def format(self):
        return TEXTURE_FORMATS[self.data.dtype.name, self.data.shape[3]]

    @property
    def levels(self):
        return [self.data, *self.smaller]


@dataclass(frozen=True, eq=False)
class TexelBuffer:
    """Only Vulkan has these. `format` is WebGPU's word, and `kind` is "sampled" or "storage"."""

    data: np.ndarray
    format: str
    kind: str = "sampled"


@dataclass(frozen=True, eq=False)
class Sampler:
    """The words are WebGPU's. `address` is one mode, or one for each axis."""

    filter: str = "linear"
    address: str | tuple[str, str, str] = "repeat"
    compare: str | None = None
    levels: tuple[float, float] = (0.0, 32.0)

    @property
    def modes(self):
        return (self.address,) * 3 if isinstance(self.address, str) else self.address


@dataclass(frozen=True, eq=False)
class Combined:
    """A combined image-sampler, which only Vulkan has."""

    texture: Texture
    sampler: Sampler


@dataclass(frozen=True)
class Stage:
    """SPIR-V bytes or WGSL text. `constants` maps an id or an override's name to a numpy scalar."""

    code: bytes | str
    entry: str = "main"
    constants: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Dispatch:
    """On Vulkan, a resource may be a list for an array of descriptors.

    `push` are the push constants, or on WebGPU the immediate data.
    """

    resources: dict
    groups: tuple[int, int, int] = (1, 1, 1)
    push: bytes = b""


@dataclass(frozen=True)
class Draw:
    """Primitives drawn to square `rgba32float` targets that start as zeros.

    `attributes` maps a location to an array of shape (vertices, components). Each runtime has its
    ordinary viewport, unless `y_up` asks Vulkan for one of negative height, which is WebGPU's.
    With `depth`, nearer fragments win.
    """

    resources: dict
    attributes: dict = field(default_factory=dict)
    vertices: int = 3
    instances: int = 1
    first_vertex: int = 0
    first_instance: int = 0
    targets: int = 1
    depth: bool = False
    size: int = 16
    y_up: bool = False
    topology: str = "triangle-list"
    push: bytes = b""


def is_written(resource):
    return isinstance(resource, Buffer | Texture | TexelBuffer) and resource.kind == "storage"


def on_words(words, groups=1):
    """Return a dispatch on one buffer of 32-bit words, at set 0 and binding 0."""
    return Dispatch({(0, 0): Buffer(np.array(words, np.uint32))}, (groups, 1, 1))


def compare(actual, expected, tolerance=0.0):
    """Raise `Wrong` unless two runtimes' answers agree."""
    for key, wanted in expected.items():
        try:
            launch.compare([actual[key]], [wanted], tolerance)
        except Wrong as wrong:
            raise Wrong(str(wrong).replace("argument 0", f"result {key}")) from None
