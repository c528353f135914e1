"""Buffer arguments: the memory behind them, and which of them must share a binding.

WebGPU binds no written memory twice, and only so many buffers. So arguments that overlap form one
*region*, and regions are joined until they fit. What is worked out here holds on to no memory,
so it can be kept for the next call.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from spirula.launch.arrays import DeviceArray, bytes_of
from spirula.launch.device import COPY_DST, COPY_SRC, STORAGE, Device
from spirula.launch.rules import BLOCK, BUFFER_ALIGNMENT, NULL, fault, round_up
from spirula.launch.values import alignment, described, holds, spelled, unpadded_size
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
        self._unpadded = unpadded_size(self.element)

    def take(self, device: Device, given: Any) -> tuple[Span, Any]:
        """With the span comes its memory: a buffer of the device, bytes of the host, or None."""
        if isinstance(given, DeviceArray):
            if given.is_variable:
                raise fault("type", who=self.who, wanted=self._wanted(), given="a variable")
            self._check_elements(given)
            return self._take_buffer(device, given.device, given.buffer)
        if given is None:
            return Span(self, 0, 0, 0, 0), None
        if isinstance(given, device.api.GPUBuffer):
            if not given.usage & STORAGE:
                raise fault("usage", who=self.who, usage="STORAGE")
            if given.size % 4 or not given.size:
                raise fault(
                    "value", who=self.who, wanted="whole words", given=f"{given.size} bytes"
                )
            return self._take_buffer(device, getattr(given, "_device", device.native), given)
        if isinstance(given, (bytes, bytearray)):
            given = np.frombuffer(given, "V1")
        if not isinstance(given, np.ndarray):
            raise fault("type", who=self.who, wanted=self._wanted(), given=described(given))
        self._check_elements(given)
        if not given.flags.c_contiguous:
            wanted = "an array in C's order with no gaps, as np.ascontiguousarray makes it"
            raise fault("value", who=self.who, wanted=wanted, given=f"strides of {given.strides}")
        if self.is_written and not given.flags.writeable:
            raise fault("value", who=self.who, wanted="an array to write", given="a read-only one")
        address = given.__array_interface__["data"][0]
        return Span(self, 0, 0, address or 1, given.nbytes), bytes_of(given)

    def _check_elements(self, given: Any) -> None:
        if given.dtype not in self._dtypes:
            if not holds(given.dtype, self.element):
                raise fault("type", who=self.who, wanted=self._wanted(), given=described(given))
            self._dtypes.add(given.dtype)
        if self._unpadded and given.nbytes > self._unpadded:
            row = given.dtype.itemsize * (given.shape[-1] if len(given.shape) > 1 else 1)
            if self._unpadded in (given.dtype.itemsize, row):
                wanted = f"{self._wanted()}, each padded to 4"
                raise fault("value", who=self.who, wanted=wanted, given="rows of 3")

    def _take_buffer(self, device: Device, owner: Any, buffer: Any) -> tuple[Span, Any]:
        if owner is not device.native:
            wanted = "an array on the program's device"
            raise fault("value", who=self.who, wanted=wanted, given="one on another")
        return Span(self, id(buffer), buffer.usage, 0, buffer.size), buffer

    def _wanted(self) -> str:
        if self.element is None:
            return "an array"
        hint = " (or another's .view('u1'))" if self.element["size"] == 1 else ""
        return f"an array of {spelled(self.element)}{hint}"


class Span(NamedTuple):
    """Where an argument's memory is. For null, all the numbers are 0."""

    parameter: BufferParameter
    # Of a buffer of the device.
    buffer_id: int
    usage: int
    # Of bytes of the host.
    address: int
    size: int


class Region:
    """Spans that overlap. The first has the lowest address."""

    def __init__(self, span: Span) -> None:
        self.spans = [span]
        self.position = span.parameter.position
        self.is_on_device = bool(span.buffer_id)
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
        region = last.get(span.buffer_id)
        if region is not None and region.start_of(span) < region.size:
            region.spans.append(span)
            region.size = max(region.size, region.start_of(span) + span.size)
        else:
            regions.append(Region(span))
            last[span.buffer_id] = regions[-1]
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


class Copy:
    """The buffer that is bound for a binding's regions, and one through which they are read."""

    def __init__(self, device: Device, binding: Binding) -> None:
        self.sizes = binding.size, binding.read_size
        self.buffer = device.new_buffer(binding.who, binding.size)
        self.staging = device.new_staging(binding.read_size) if binding.read_size else None


class Binding:
    """The regions of one binding. Unless they are one buffer already, they are copied into one.

    `memory` is that of a call's arguments, by position.
    """

    def __init__(self, device: Device, regions: list[Region]) -> None:
        self._device = device
        self.who = regions[0].spans[0].parameter.who
        self._regions = regions
        filled = [region for region in regions if region.size]
        self._on_device = [region for region in filled if region.is_on_device]
        self._on_host = [region for region in filled if not region.is_on_device]
        # The argument whose own buffer is bound, if there is no copy.
        self.position = filled[0].position if len(filled) == len(self._on_device) == 1 else None
        self._read = [region for region in self._on_host if region.is_written]
        self.size = 0
        for region in filled:
            region.offset = round_up(self.size, BUFFER_ALIGNMENT)
            self.size = region.offset + region.size
        if self.position is None:
            self.size = round_up(max(self.size, 1), BLOCK)
            for region in self._on_device:
                if ~region.spans[0].usage & (COPY_SRC | COPY_DST * region.is_written):
                    who = region.spans[0].parameter.who
                    raise fault("usage", who=who, usage="COPY_SRC and COPY_DST")
        device.require(self.who, "maxStorageBufferBindingSize", self.size)
        # The bytes from the first to the last that are read back.
        self._read_start = self._read[0].offset if self._read else 0
        ends = [round_up(region.offset + region.size, 4) for region in self._read]
        self.read_size = max(ends, default=0) - self._read_start

    def starts(self) -> list[tuple[int, int]]:
        """Each argument's position, and its start for the launch parameters."""
        return [
            (
                span.parameter.position,
                region.offset + region.start_of(span) if span.buffer_id or span.address else NULL,
            )
            for region in self._regions
            for span in region.spans
        ]

    def copy_in(self, encoder: Any, memory: dict[int, Any], copy: Copy) -> None:
        for region in self._on_device:
            own = memory[region.position]
            encoder.copy_buffer_to_buffer(own, 0, copy.buffer, region.offset, region.size)
        for region in self._on_host:
            data = memory[region.position]
            if len(data) < region.size:
                data = np.empty(region.size, np.uint8)
                for span in region.spans:
                    data[region.start_of(span) :][: span.size] = memory[span.parameter.position]
            self._device.write(copy.buffer, region.offset, data)

    def copy_out(self, encoder: Any, memory: dict[int, Any], copy: Copy) -> None:
        for region in self._on_device:
            if region.is_written:
                own = memory[region.position]
                encoder.copy_buffer_to_buffer(copy.buffer, region.offset, own, 0, region.size)
        if self.read_size:
            start, size = self._read_start, self.read_size
            encoder.copy_buffer_to_buffer(copy.buffer, start, copy.staging, 0, size)

    def read_back(self, memory: dict[int, Any], copy: Copy) -> None:
        staging: Any = copy.staging
        if staging is None:
            return
        # With a plain "READ", wgpu would first make a submission of its own.
        staging.map_async("READ_NOSYNC").sync_wait()
        data = np.frombuffer(staging.read_mapped(), np.uint8)
        staging.unmap()
        for region in self._read:
            for span in region.spans:
                if span.parameter.is_written:
                    start = region.offset + region.start_of(span) - self._read_start
                    memory[span.parameter.position][:] = data[start : start + span.size]
