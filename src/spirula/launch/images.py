"""Image and sampler arguments."""

from __future__ import annotations

import string
from dataclasses import dataclass
from typing import Any

import numpy as np

from spirula.launch.device import Device
from spirula.launch.rules import (
    ADDRESSING,
    CHANNEL_ORDERS,
    CHANNEL_TYPES,
    CHANNELS,
    FILTERS,
    SURFACE_BYTES,
    TEXELS,
    fault,
)
from spirula.launch.values import described

# WebGPU's flags for the usage of a texture.
_COPY_SRC, _COPY_DST, _TEXTURE_BINDING, _STORAGE_BINDING = 1, 2, 4, 8
# For each shape of image: the axes of its array, as positions in a texture's size.
_AXES = {"1d": (0,), "1d-array": (2, 0), "2d": (1, 0), "2d-array": (2, 1, 0), "3d": (2, 1, 0)}


@dataclass(frozen=True)
class Sampler:
    """A `sampler_t` argument.

    Args:
        normalized: Whether coordinates go from 0 to 1.
        addressing: "none", "clamp-to-edge", "clamp", "repeat" or "mirrored-repeat".
        filter: "nearest" or "linear".
    """

    normalized: bool = False
    addressing: str = "clamp-to-edge"
    filter: str = "nearest"

    def __post_init__(self) -> None:
        for word, words in ((self.addressing, ADDRESSING), (self.filter, FILTERS)):
            if word not in words:
                wanted = f"one of {', '.join(words)}"
                raise fault("value", who="a sampler", wanted=wanted, given=repr(word))


def sampler_flags(who: str, given: object) -> int:
    if not isinstance(given, Sampler):
        raise fault("type", who=who, wanted="a Sampler", given=described(given))
    return bool(given.normalized) | ADDRESSING[given.addressing] | FILTERS[given.filter]


def _texel_kind(word: str) -> str:
    """Of a format or a sample type."""
    return word[-4:] if word.endswith(("sint", "uint")) else "float"


def translated_format(binding: dict[str, Any]) -> str | None:
    """The one format that an image may have, if the WGSL depends on it."""
    fixed = binding["source"].get("texels") or binding["layout"].get("storageTexture")
    return fixed["format"] if fixed else None


class Image:
    """A texture of the caller's, or an array whose last axis, if it has one more, is channels."""

    def __init__(self, who: str, device: Device, binding: dict[str, Any], given: Any) -> None:
        self._who = who
        self._device = device
        layout = binding["layout"]
        # An `image1d_buffer_t` is a storage buffer.
        self._is_buffer = "buffer" in layout
        self._is_written = "storageTexture" in layout
        if self._is_buffer:
            self._is_written, self._view = layout["buffer"]["type"] == "storage", "1d"
        else:
            self._view = (layout.get("texture") or layout["storageTexture"])["viewDimension"]
        self._dimension = self._view.removesuffix("-array")
        self._usage = _STORAGE_BINDING if self._is_written else _TEXTURE_BINDING
        kind = _texel_kind(translated_format(binding) or layout["texture"]["sampleType"])
        self._only_format: str | None = binding["source"].get("format")
        self._array: Any = None
        self._resource: Any = None
        if isinstance(given, np.ndarray):
            self._take_array(kind, binding["source"].get("viewDimension", self._view), given)
        elif isinstance(given, device.api.GPUTexture) and not self._is_buffer:
            self._take_texture(kind, given)
        else:
            wanted = "an array" if self._is_buffer else "an array or a texture"
            raise fault("type", who=who, wanted=wanted, given=described(given))
        if self._only_format not in (None, self.format):
            wanted = f"an image of {self._only_format}"
            raise fault("type", who=who, wanted=wanted, given=self.format)

    def _take_texture(self, kind: str, texture: Any) -> None:
        if _texel_kind(texture.format) != kind or texture.dimension != self._dimension:
            wanted = f"a {self._dimension} texture of {kind}"
            given = f"a {texture.dimension} one of {texture.format}"
            raise fault("type", who=self._who, wanted=wanted, given=given)
        if not texture.usage & self._usage:
            usage = "STORAGE_BINDING" if self._is_written else "TEXTURE_BINDING"
            raise fault("usage", who=self._who, usage=usage)
        self._resource = texture
        self.format: str = texture.format

    def _take_array(self, kind: str, shape: str, array: Any) -> None:
        who, axes = self._who, _AXES[shape]
        channels = array.shape[-1] if array.ndim > len(axes) else 1
        if array.ndim - len(axes) not in (0, 1) or str(channels) not in CHANNELS or not array.size:
            wanted = f"a {shape} image with 1, 2 or 4 channels"
            raise fault("value", who=who, wanted=wanted, given=f"the shape {array.shape}")
        if self._is_written and not array.flags.writeable:
            raise fault("value", who=who, wanted="an array to write", given="a read-only one")
        self._array = array
        self.format = self._format_of(kind, channels, array)
        if self._is_buffer:
            self._device.require(who, "maxStorageBufferBindingSize", array.nbytes)
            return
        self._size = [array.shape[axes.index(at)] if at in axes else 1 for at in range(3)]
        limit = f"maxTextureDimension{self._dimension.upper()}"
        limits = [limit, limit, "maxTextureArrayLayers" if self._view == "2d-array" else limit]
        for limit, needed in zip(limits, self._size, strict=True):
            self._device.require(who, limit, needed)
        row = self._size[0] * channels * array.itemsize
        self._rows = {"bytes_per_row": row, "rows_per_image": self._size[1]}

    def _format_of(self, kind: str, channels: int, array: Any) -> str:
        ending = TEXELS.get(array.dtype.name, {}).get(kind)
        wanted = "an array of " + " or ".join(name for name in TEXELS if kind in TEXELS[name])
        if self._only_format in SURFACE_BYTES:
            size = SURFACE_BYTES[self._only_format]
            if channels * array.itemsize == size and not array.dtype.hasobject:
                return self._only_format
            wanted = f"texels of {size} bytes"
        elif ending is not None and array.dtype.isnative:
            return CHANNELS[str(channels)] + ending
        raise fault("type", who=self._who, wanted=wanted, given=described(array))

    def constants(self, argument: dict[str, Any]) -> dict[Any, int]:
        """What no shader can ask a texture, by the id of each override."""
        ending = self.format.lstrip(string.ascii_lowercase)
        order = self.format.removesuffix(ending)
        has_alpha = self.format.startswith(("rgba", "bgra", "rgb10a"))
        facts = {
            "borderAlphaOverride": int(not has_alpha),
            "channelOrderOverride": CHANNEL_ORDERS.get(
                "depth" if "depth" in argument["source"]["type"] else order
            ),
            "channelDataTypeOverride": CHANNEL_TYPES.get(ending),
        }
        if any(facts[key] is None for key in facts if key in argument):
            raise fault("value", who=self._who, wanted="a format of OpenCL's", given=self.format)
        return {argument[key]: facts[key] or 0 for key in facts if key in argument}

    def resource(self) -> Any:
        """What is bound."""
        device, array = self._device, self._array
        if self._is_buffer:  # Its size tells the kernel its width.
            self._resource = device.new_buffer(self._who, array.nbytes, 4)
            device.write(self._resource, 0, array.tobytes())
            return self._resource
        if array is not None:
            self._resource = device.native.create_texture(
                size=self._size,
                dimension=self._dimension,
                format=self.format,
                usage=self._usage | _COPY_SRC | _COPY_DST,
            )
            place = {"texture": self._resource}
            device.queue.write_texture(place, array.tobytes(), self._rows, self._size)
        return self._resource.create_view(dimension=self._view, mip_level_count=1)

    def read_back(self) -> None:
        array = self._array
        if array is None or not self._is_written:
            return
        if self._is_buffer:
            data = self._device.read(self._resource, 0, array.nbytes)
        else:
            place = {"texture": self._resource}
            data = self._device.queue.read_texture(place, self._rows, self._size)
        array[...] = np.frombuffer(data, array.dtype).reshape(array.shape)
