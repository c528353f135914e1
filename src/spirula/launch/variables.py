"""Program-scope variables, in buffers that all the kernels of a program share."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any

import numpy as np

from spirula.launch.arrays import DeviceArray
from spirula.launch.variants import store_name

if TYPE_CHECKING:
    from spirula.launch.device import Device
    from spirula.launch.variants import Variant


class Variables:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._lock = threading.Lock()
        # For each variable: the `source` of its binding, its offset there, and its size.
        self.places: dict[str, tuple[dict[str, Any], int, int]] = {}
        self._buffers: dict[str, Any] = {}

    def declare(self, variant: Variant) -> None:
        for binding in variant.stores:
            source = binding["source"]
            if source["kind"] != "tables":
                for each in source.get("variables", [source]):
                    self.places[each["name"]] = (source, each.get("offset", 0), each["size"])

    def buffers(self, variant: Variant) -> dict[int, Any]:
        """By their bindings."""
        return {each["binding"]: self._buffer(each["source"]) for each in variant.stores}

    def array(self, name: str) -> DeviceArray:
        source, offset, size = self.places[name]
        return DeviceArray(self._device, self._buffer(source), np.dtype("V1"), (size,), offset)

    def _buffer(self, source: dict[str, Any]) -> Any:
        name = store_name(source)
        with self._lock:
            if name not in self._buffers:
                buffer = self._device.new_buffer("a program-scope variable", source["size"])
                self._device.write(buffer, 0, bytes.fromhex(source.get("initializer", "")))
                self._buffers[name] = buffer
            return self._buffers[name]
