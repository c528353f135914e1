"""Buffer arguments: the memory behind them, and which of them must share a binding.

WebGPU binds no written memory twice, and only so many buffers. So arguments that overlap form one
*region*, and regions are joined until they fit.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from spirula.launch.arrays import DeviceArray, bytes_of
from spirula.launch.device import COPY_DST, COPY_SRC, STORAGE, Device
from spirula.launch.rules import BLOCK, BUFFER_ALIGNMENT, NULL, fault, round_up
from spirula.launch.values import alignment, described, holds, spelled
from spirula.launch.variants import Variant


class BufferParameter:
    def __init__(self, who: str, variant: Variant, position: int) -> None:
        self.who = who
        self.position = position
        argument = variant.arguments[position]
        self.element = argument.get("elementType")
        self.is_written = variant.binding_of(position)["layout"]["buffer"]["type"] == "storage"
        # Whether the kernel can tell if it is the same as another.
        self.is_observed = "startOffset" in argument
        self._dtypes: set[np.dtype[Any]] = set()

    def take(self, device: Device, given: Any) -> Span:
        if isinstance(given, DeviceArray):
            if given.is_variable:
                raise fault("type", who=self.who, wanted=self._wanted(), given="a variable")
            self._check_dtype(given)
            self._check_device(device, given.device)
            return Span(self, given.buffer, None)
        if given is None:
            return Span(self, None, None)
        if isinstance(given, device.api.GPUBuffer):
            self._check_device(device, getattr(given, "_device", device.native))
            if not given.usage & STORAGE:
                raise fault("usage", who=self.who, usage="STORAGE")
            if given.size % 4 or not given.size:
                raise fault(
                    "value", who=self.who, wanted="whole words", given=f"{given.size} bytes"
                )
            return Span(self, given, None)
        if isinstance(given, (bytes, bytearray)):
            given = np.frombuffer(given, "V1")
        if not isinstance(given, np.ndarray):
            raise fault("type", who=self.who, wanted=self._wanted(), given=described(given))
        self._check_dtype(given)
        if not given.flags.c_contiguous:
            wanted = "an array in C's order with no gaps, as np.ascontiguousarray makes it"
            raise fault("value", who=self.who, wanted=wanted, given=f"strides of {given.strides}")
        if self.is_written and not given.flags.writeable:
            raise fault("value", who=self.who, wanted="an array to write", given="a read-only one")
        return Span(self, None, bytes_of(given))

    def _check_dtype(self, given: Any) -> None:
        if given.dtype not in self._dtypes:
            if not holds(given.dtype, self.element):
                raise fault("type", who=self.who, wanted=self._wanted(), given=described(given))
            self._dtypes.add(given.dtype)

    def _check_device(self, device: Device, owner: Any) -> None:
        if owner is not device.native:
            wanted = "an array on the program's device"
            raise fault("value", who=self.who, wanted=wanted, given="one on another")

    def _wanted(self) -> str:
        return "an array" if self.element is None else f"an array of {spelled(self.element)}"


class Span:
    """One argument's memory: a buffer of the device, bytes of the host, or neither for null."""

    __slots__ = ("address", "buffer", "data", "parameter", "size")

    def __init__(self, parameter: BufferParameter, buffer: Any, data: Any) -> None:
        self.parameter = parameter
        self.buffer = buffer
        self.data = data
        self.size: int = buffer.size if buffer is not None else 0 if data is None else len(data)
        self.address: int = 0 if data is None else data.__array_interface__["data"][0]


class Region:
    """Spans that overlap. The first has the lowest address."""

    __slots__ = ("buffer", "offset", "size", "spans")

    def __init__(self, span: Span) -> None:
        self.spans = [span]
        self.buffer = span.buffer
        self.size = span.size
        # Where it lies in the buffer that is bound.
        self.offset = 0

    def start_of(self, span: Span) -> int:
        return span.address - self.spans[0].address

    @property
    def is_written(self) -> bool:
        return any(span.parameter.is_written for span in self.spans)


def find_regions(spans: list[Span]) -> list[Region]:
    """An overlap counts only where the kernel could tell."""
    regions: list[Region] = []
    last: dict[int, Region] = {}
    for span in sorted(spans, key=lambda span: span.address):
        region = last.get(id(span.buffer))
        if region is not None and region.start_of(span) < region.size:
            region.spans.append(span)
            region.size = max(region.size, region.start_of(span) + span.size)
        else:
            regions.append(Region(span))
            last[id(span.buffer)] = regions[-1]
    if len(regions) == len(spans):
        return regions
    kept = []
    for region in regions:
        if region.is_written or any(span.parameter.is_observed for span in region.spans):
            kept.append(region)
            for span in region.spans:
                if region.start_of(span) % alignment(span.parameter.element):
                    raise fault("misaligned", who=span.parameter.who)
        else:
            kept += map(Region, region.spans)
    return kept


def join_regions(regions: list[Region], room: int) -> list[list[Region]]:
    """Join the two smallest until `room` bindings will do, which copies little."""
    joins = [[region] for region in regions]
    if len(joins) > room:
        joins.sort(key=positions)  # The same sizes then give the same joins, at any addresses.
    while len(joins) > max(room, 1):
        joins.sort(key=lambda join: sum(region.size for region in join))
        joins[:2] = [joins[0] + joins[1]]
    return joins


def positions(join: list[Region]) -> tuple[int, ...]:
    return tuple(sorted(span.parameter.position for region in join for span in region.spans))


class Binding:
    """The regions of one binding. Unless they are one buffer already, they are copied into one."""

    def __init__(self, device: Device, regions: list[Region]) -> None:
        self._device = device
        self.who = regions[0].spans[0].parameter.who
        self._regions = regions
        self._filled = filled = [region for region in regions if region.size]
        self.buffer = filled[0].buffer if len(filled) == 1 else None
        self.size = 0
        for region in filled:
            region.offset = round_up(self.size, BUFFER_ALIGNMENT)
            self.size = region.offset + region.size
        self.is_copy = self.buffer is None
        if self.is_copy:
            self.size = round_up(max(self.size, 1), BLOCK)
            for region in filled:
                needed = COPY_SRC | COPY_DST * region.is_written
                if region.buffer is not None and region.buffer.usage & needed != needed:
                    who = region.spans[0].parameter.who
                    raise fault("usage", who=who, usage="COPY_SRC and COPY_DST")
        device.require(self.who, "maxStorageBufferBindingSize", self.size)

    def starts(self) -> list[tuple[int, int]]:
        """Each argument's position, and its start for the launch parameters."""
        return [
            (
                span.parameter.position,
                NULL
                if span.buffer is None and span.data is None
                else region.offset + region.start_of(span),
            )
            for region in self._regions
            for span in region.spans
        ]

    def copy_in(self, encoder: Any) -> None:
        for region in self._filled:
            if region.buffer is not None:
                encoder.copy_buffer_to_buffer(
                    region.buffer, 0, self.buffer, region.offset, region.size
                )
                continue
            data = region.spans[0].data
            if len(data) < region.size:
                data = np.empty(region.size, np.uint8)
                for span in region.spans:
                    data[region.start_of(span) :][: span.size] = span.data
            self._device.write(self.buffer, region.offset, data)

    def copy_out(self, encoder: Any) -> None:
        for region in self._filled:
            if region.buffer is not None and region.is_written:
                encoder.copy_buffer_to_buffer(
                    self.buffer, region.offset, region.buffer, 0, region.size
                )

    def read_back(self) -> None:
        for region in self._filled:
            if region.buffer is None and region.is_written:
                data = self._device.read(self.buffer, region.offset, region.size)
                for span in region.spans:
                    if span.parameter.is_written:
                        span.data[:] = np.frombuffer(
                            data, np.uint8, span.size, region.start_of(span)
                        )
