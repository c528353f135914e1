"""Image and sampler arguments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from spirula.launch.device import Device
from spirula.launch.rules import ADDRESSING, CHANNELS, FILTERS, TEXELS, fault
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


class Image:
    """A texture of the caller's, or an array whose last axis, if it has one more, is channels."""

    def __init__(self, who: str, device: Device, binding: dict[str, Any], given: Any) -> None:
        self._device = device
        layout = binding["layout"].get("texture") or binding["layout"]["storageTexture"]
        self.is_written = "format" in layout
        self._view = layout["viewDimension"]
        self._dimension = "2d" if self._view == "2d-array" else self._view
        self._usage = _STORAGE_BINDING if self.is_written else _TEXTURE_BINDING
        kind = _texel_kind(layout.get("format") or layout["sampleType"])
        self._array: Any = None
        self._texture: Any = None
        if isinstance(given, device.api.GPUTexture):
            self._take_texture(who, kind, given)
        elif isinstance(given, np.ndarray):
            self._take_array(who, kind, binding["source"].get("viewDimension", self._view), given)
        else:
            raise fault("type", who=who, wanted="an array or a texture", given=described(given))

    def _take_texture(self, who: str, kind: str, texture: Any) -> None:
        if _texel_kind(texture.format) != kind or texture.dimension != self._dimension:
            wanted = f"a {self._dimension} texture of {kind}"
            given = f"a {texture.dimension} one of {texture.format}"
            raise fault("type", who=who, wanted=wanted, given=given)
        if not texture.usage & self._usage:
            usage = "STORAGE_BINDING" if self.is_written else "TEXTURE_BINDING"
            raise fault("usage", who=who, usage=usage)
        self._texture = texture
        self.format: str = texture.format

    def _take_array(self, who: str, kind: str, shape: str, array: Any) -> None:
        ending = TEXELS.get(array.dtype.name, {}).get(kind)
        if ending is None or not array.dtype.isnative:
            wanted = "an array of " + " or ".join(name for name in TEXELS if kind in TEXELS[name])
            raise fault("type", who=who, wanted=wanted, given=described(array))
        axes = _AXES[shape]
        channels = str(array.shape[-1] if array.ndim > len(axes) else 1)
        if array.ndim - len(axes) not in (0, 1) or channels not in CHANNELS or not array.size:
            wanted = f"a {shape} image with 1, 2 or 4 channels"
            raise fault("value", who=who, wanted=wanted, given=f"the shape {array.shape}")
        if self.is_written and not array.flags.writeable:
            raise fault("value", who=who, wanted="an array to write", given="a read-only one")
        self._size = [array.shape[axes.index(at)] if at in axes else 1 for at in range(3)]
        limit = f"maxTextureDimension{self._dimension.upper()}"
        limits = [limit, limit, "maxTextureArrayLayers" if self._view == "2d-array" else limit]
        for limit, needed in zip(limits, self._size, strict=True):
            self._device.require(who, limit, needed)
        row = self._size[0] * int(channels) * array.itemsize
        self._rows = {"bytes_per_row": row, "rows_per_image": self._size[1]}
        self._array = array
        self.format = CHANNELS[channels] + ending

    @property
    def border_alpha(self) -> int:
        return 0 if self.format.startswith(("rgba", "bgra", "rgb10a")) else 1

    def view(self) -> Any:
        if self._array is not None:
            self._texture = self._device.native.create_texture(
                size=self._size,
                dimension=self._dimension,
                format=self.format,
                usage=self._usage | _COPY_SRC | _COPY_DST,
            )
            place = {"texture": self._texture}
            self._device.queue.write_texture(place, self._array.tobytes(), self._rows, self._size)
        return self._texture.create_view(dimension=self._view, mip_level_count=1)

    def read_back(self) -> None:
        if self._array is not None and self.is_written:
            place = {"texture": self._texture}
            data = self._device.queue.read_texture(place, self._rows, self._size)
            self._array[...] = np.frombuffer(data, self._array.dtype).reshape(self._array.shape)
