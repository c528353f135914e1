"""A wgpu device: asking for one, what it offers, and what its errors mean."""

from __future__ import annotations

import importlib
import re
import sys
import threading
from typing import Any

from spirula.launch.rules import (
    BLOCK,
    BUFFER_LIMIT,
    NATIVE_FEATURES,
    WANTED_FEATURES,
    WARP_SIZE,
    fault,
    round_up,
)
from spirula.launch.variants import Native

# WebGPU's flags for the usage of a buffer.
MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE = 1, 4, 8, 64, 128
# wgpu-native has these features under names of its own.
_MORE_FORMATS = ["texture-adapter-specific-format-features", "texture-format16bit-norm"]
_NATIVE_NAMES = {
    "subgroups": ["subgroup"],
    "texture-formats-tier1": _MORE_FORMATS,
    "texture-formats-tier2": _MORE_FORMATS,
}
_NVIDIA = 0x10DE

_lock = threading.Lock()
_shared: list[Device] = []


class Device:
    def __init__(self, native: Any) -> None:
        if not hasattr(native, "create_compute_pipeline"):
            raise fault("type", who="device", wanted="a GPUDevice", given=type(native).__name__)
        self.native = native
        self.queue = native.queue
        # Dawn's binding has the same classes as wgpu, in a package of its own.
        self.api: Any = sys.modules[type(native).__module__.partition(".")[0]]
        self.limits: dict[str, int] = {_camel(key): value for key, value in native.limits.items()}
        self.limits["maxStorageBufferBindingSize"] = min(
            self.limits["maxStorageBufferBindingSize"], BUFFER_LIMIT
        )
        own = set(native.features)
        self.features = own | {name for name, some in _NATIVE_NAMES.items() if own >= set(some)}
        words = tuple(word for name, word in NATIVE_FEATURES.items() if name in self.features)
        self.offers = Native(words, _lanes(native.adapter.info))

    def require(self, who: str, limit: str, needed: int) -> None:
        offered = self.limits[limit]
        if needed > offered:
            raise fault("limit", who=who, limit=limit, needed=needed, offered=offered)

    def new_buffer(self, who: str, size: int, unit: int = BLOCK) -> Any:
        size = round_up(max(size, 1), unit)
        self.require(who, "maxBufferSize", size)
        return self.native.create_buffer(size=size, usage=STORAGE | COPY_SRC | COPY_DST)

    def new_staging(self, size: int) -> Any:
        return self.native.create_buffer(size=size, usage=MAP_READ | COPY_DST)

    def write(self, buffer: Any, offset: int, data: Any) -> None:
        """`data` is bytes in one dimension. WebGPU copies whole words, so zeros fill the last."""
        whole = len(data) // 4 * 4
        if whole:
            self.queue.write_buffer(buffer, offset, data, 0, whole)
        if whole < len(data):
            self.queue.write_buffer(buffer, offset + whole, bytes(data[whole:]).ljust(4, b"\0"))

    def read(self, buffer: Any, offset: int, size: int) -> Any:
        return (
            self.queue.read_buffer(buffer, offset, round_up(size, 4))[:size]
            if size
            else bytearray()
        )

    def compile(self, wgsl: str) -> Any:
        if "subgroup" in self.native.features:  # naga has sub-groups, but not their directive.
            wgsl = wgsl.replace("enable subgroups;", "", 1)
        return self.native.create_shader_module(code=wgsl)

    @property
    def errors(self) -> tuple[type[Exception], ...]:
        return self.api.GPUError, self.api.GPUPipelineError

    def explain(self, who: str, error: Exception) -> Exception:
        """wgpu has no other way to ask whether a device is lost than to use it."""
        try:
            self.native.create_command_encoder().finish()
        except self.errors:
            with _lock:
                _shared[:] = [each for each in _shared if each.native is not self.native]
            return fault("lost", cause=_one_line(error))
        return fault("refused", who=who, cause=_one_line(error))


def open_device(native: Any) -> Device:
    """For None, the one that all programs share, which has its adapter's limits."""
    if native is not None:
        return Device(native)
    with _lock:
        if not _shared:
            _shared.append(Device(_request_device()))
        return _shared[0]


def _request_device() -> Any:
    try:
        wgpu = importlib.import_module("wgpu")
    except ImportError as error:
        raise ImportError('running kernels needs wgpu: pip install "spirula[run]"') from error
    try:
        adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
    except RuntimeError as error:
        raise fault("no adapter", cause=_one_line(error)) from None
    wanted = {name for each in WANTED_FEATURES for name in [each, *_NATIVE_NAMES.get(each, [])]}
    features = sorted(wanted & set(adapter.features))
    try:
        return adapter.request_device_sync(required_features=features)
    except RuntimeError as error:
        raise fault("no adapter", cause=_one_line(error)) from None


def _lanes(adapter: dict[str, Any]) -> int | None:
    """The size of its sub-groups, if it has only one. wgpu does not tell, but NVIDIA's is known."""
    least, most = adapter.get("subgroup_min_size"), adapter.get("subgroup_max_size")
    if least and least == most:
        return int(least)
    return WARP_SIZE if adapter.get("vendor_id") == _NVIDIA else None


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())


def _camel(name: str) -> str:
    """WebGPU's spelling of a limit."""
    return "".join(word.title() if at else word for at, word in enumerate(name.split("-")))


def snake_case(descriptor: Any) -> Any:
    """wgpu's spelling of a descriptor."""
    if not isinstance(descriptor, dict):
        return descriptor
    return {
        re.sub("([A-Z])", r"_\1", key).lower(): snake_case(value)
        for key, value in descriptor.items()
    }
