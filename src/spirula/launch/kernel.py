"""A kernel that can be called: it checks its arguments, and then makes the launch."""

from __future__ import annotations

import contextlib
import operator
import struct
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from spirula.launch.buffers import (
    Binding,
    BufferParameter,
    Copy,
    Span,
    find_regions,
    join_regions,
    positions,
)
from spirula.launch.images import Image, sampler_flags, translated_format
from spirula.launch.pipelines import Pipelines, keep
from spirula.launch.ranges import Range, has_open_size, sizes
from spirula.launch.rules import BUFFER_LIMIT, fault
from spirula.launch.values import described, pack

if TYPE_CHECKING:
    from collections.abc import Sequence

    from spirula.errors import Diagnostic
    from spirula.launch.device import Device
    from spirula.launch.variables import Variables
    from spirula.launch.variants import Translator

    Size = int | Sequence[int] | None

# The device's copy of an array is used again at the next launch, unless it is larger than this.
_LARGEST_KEPT = 1 << 24
# A caller that never waits would queue work, and its memory, without end.
_MOST_QUEUED = 256
_LEAST_SIZES = {"global_size": 0, "local_size": 1, "global_offset": 0, "grid": 0, "block": 1}


@dataclass(frozen=True)
class LocalMemory:
    """A `local` pointer argument, to `nbytes` of memory that each group has for itself."""

    nbytes: int

    def __post_init__(self) -> None:
        _byte_count("LocalMemory", self.nbytes, 1)


def _byte_count(who: str, given: Any, least: int) -> int:
    if not hasattr(given, "__index__"):
        raise fault("type", who=who, wanted="a number of bytes", given=described(given))
    if not least <= operator.index(given) <= BUFFER_LIMIT:
        raise fault("value", who=who, wanted=f"{least} to {BUFFER_LIMIT} bytes", given=given)
    return operator.index(given)


class _Call:
    """The arguments of one call, checked."""

    def __init__(self, value_bytes: int) -> None:
        self.values = bytearray(value_bytes)
        self.spans: list[Span] = []
        self.memory: dict[int, Any] = {}
        self.images: dict[int, Image] = {}
        # By the id of each override; None stands for one that the kernel lacks.
        self.constants: dict[Any, int] = {}


class _Plan(NamedTuple):
    """What is the same for all calls whose buffers lie alike."""

    pipelines: Pipelines
    bindings: dict[int, Binding]
    # The launch parameters, but for the range.
    parameters: bytes


class Kernel:
    """What `program[name]` gives. Call it to launch it."""

    def __init__(
        self, name: str, translator: Translator, device: Device, variables: Variables
    ) -> None:
        self.name = name
        self._who = f"'{name}'"
        self._translator = translator
        self._device = device
        self._variables = variables
        self._plain = plain = translator.variant(name, device.offers)
        variables.declare(plain)
        self._names = [
            each["source"]["name"] or f"#{at}" for at, each in enumerate(plain.arguments)
        ]
        self._whos = [f"the parameter '{each}' of {self._who}" for each in self._names]
        self._buffers = {
            at: BufferParameter(self._whos[at], plain, at) for at in plain.positions("buffer")
        }
        formats = {at: translated_format(plain.binding_of(at)) for at in plain.positions("image")}
        self._formats = {at: format for at, format in formats.items() if format}
        sources = [each["source"] for each in plain.bindings]
        self._value_bytes = sum(each["size"] for each in sources if each["kind"] == "values")
        layouts = [each["layout"].get("buffer", {}).get("type", "") for each in plain.bindings]
        others = sum("storage" in each for each in layouts) - len(self._buffers)
        self._room = device.limits["maxStorageBuffersPerShaderStage"] - others
        self._size_overrides = plain.entry["workgroupSizeOverrides"] if has_open_size(plain) else []
        self._lock = threading.Lock()
        self._ranges: dict[object, tuple[Range, dict[Any, int]]] = {}
        self._variants: dict[object, Pipelines] = {}
        self._plans: dict[object, _Plan] = {}
        self._copies: dict[int, Copy] = {}
        self._queued = 0

    @property
    def wgsl(self) -> str:
        """The text that runs, unless a call needs buffers joined or another format of image."""
        return self._plain.wgsl

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self._plain.warnings

    def __call__(
        self,
        *arguments: Any,
        global_size: Size = None,
        local_size: Size = None,
        global_offset: Size = None,
        grid: Size = None,
        block: Size = None,
        shared: int | None = None,
    ) -> None:
        """Launch it. NumPy's arrays that it writes are updated in place before this returns.

        Args:
            global_size, local_size, global_offset: As in OpenCL: one to three numbers each.
            grid, block: As in CUDA, in place of those: how many groups, and the size of each.
            shared: The bytes of `extern __shared__` memory. A kernel that has any needs it.

        Raises:
            TypeError, ValueError: An argument is wrong. Nothing has run.
            DeviceError: The device lacks what the launch needs, or is lost.
            KernelError: An assertion failed.
        """
        call = self._check(arguments)
        given = global_size, local_size, global_offset, grid, block, shared
        try:
            range, constants = self._ranges[given]
        except (KeyError, TypeError):  # A list is no key.
            range, constants = self._range(*given)
        call.constants |= constants
        call.constants.pop(None, None)
        if range.dispatches:
            with self._lock:
                try:
                    self._launch(call, range)
                except BaseException as error:
                    self._copies.clear()  # One may still be mapped.
                    if isinstance(error, self._device.errors):
                        raise self._device.explain(self._who, error) from None
                    raise

    def _range(self, *given: Any) -> tuple[Range, dict[Any, int]]:
        """With it come the overrides that it sets."""
        who, entry = self._who, self._plain.entry
        checked = tuple(
            sizes(who, name, each, least)
            for (name, least), each in zip(_LEAST_SIZES.items(), given, strict=False)
        )
        range = Range(who, self._plain, self._device.limits, checked)
        shared = given[-1]
        if shared is None and "dynamicSharedOverride" in entry:
            raise fault("no shared", who=who)
        constants = {
            entry.get("workDimOverride"): range.dimensions,
            # WGSL has no empty array.
            entry.get("dynamicSharedOverride"): _byte_count("shared", shared or 0, 0) or 1,
        }
        for ids, size in zip(self._size_overrides, range.local, strict=False):
            constants |= dict.fromkeys(ids, size)
        with contextlib.suppress(TypeError):
            keep(self._ranges, given, (range, constants))
        return range, constants

    def _check(self, arguments: tuple[Any, ...]) -> _Call:
        plain, names = self._plain, self._names
        if len(arguments) != len(names):
            words = {"wanted": len(names), "names": ", ".join(names), "given": len(arguments)}
            raise fault("count", who=self._who, **words)
        call = _Call(self._value_bytes)
        for at, given in enumerate(arguments):
            argument, who = plain.arguments[at], self._whos[at]
            kind = argument["kind"]
            if kind == "buffer":
                span, call.memory[at] = self._buffers[at].take(self._device, given)
                call.spans.append(span)
            elif kind == "value":
                offset = argument["offset"]
                call.values[offset : offset + argument["size"]] = pack(who, argument["type"], given)
            elif kind == "image":
                image = call.images[at] = Image(who, self._device, plain.binding_of(at), given)
                call.constants |= image.constants(argument)
            elif kind == "sampler":
                call.constants[argument.get("override")] = sampler_flags(who, given)
            elif isinstance(given, LocalMemory):
                call.constants[argument.get("override")] = operator.index(given.nbytes)
            else:
                raise fault("type", who=who, wanted="a LocalMemory", given=described(given))
        return call

    def _launch(self, call: _Call, range: Range) -> None:
        device, memory = self._device, call.memory
        formats = {at: call.images[at].format for at in self._formats}
        key = (*call.spans, *formats.values())
        plan = self._plans.get(key) or keep(self._plans, key, self._plan(call.spans, formats))
        pipelines, bindings, parameters = plan
        pipeline = pipelines.pipeline(call.constants)

        resources, copies = pipelines.resources.copy(), []
        for number, binding in bindings.items():
            if binding.position is None:
                copy = self._copy(number, binding)
                copies.append((binding, copy))
                resources[number] = copy.buffer
            else:
                resources[number] = memory[binding.position]
        for at, image in call.images.items():
            resources[pipelines.variant.arguments[at]["binding"]] = image.resource()
        group = pipelines.group(resources)
        if pipelines.values is not None:
            pipelines.values.set(call.values)

        for index, (head, groups) in enumerate(range.dispatches, 1):
            pipelines.launch.set(head + parameters[len(head) :])
            encoder = device.native.create_command_encoder()
            for binding, copy in copies if index == 1 else ():
                binding.copy_in(encoder, memory, copy)
            commands = encoder.begin_compute_pass()
            commands.set_pipeline(pipeline)
            commands.set_bind_group(0, group)
            commands.set_bind_group(1, pipelines.launch_group)
            commands.dispatch_workgroups(*groups)
            commands.end()
            for binding, copy in copies if index == len(range.dispatches) else ():
                binding.copy_out(encoder, memory, copy)
            device.queue.submit([encoder.finish()])
            self._queued += 1
            if self._queued % _MOST_QUEUED == 0:
                device.queue.on_submitted_work_done_sync()
        for binding, copy in copies:
            binding.read_back(memory, copy)
        for image in call.images.values():
            image.read_back()
        if pipelines.output is not None:
            pipelines.output.report()

    def _plan(self, spans: list[Span], formats: dict[int, str]) -> _Plan:
        joins = {positions(join): join for join in join_regions(find_regions(spans), self._room)}
        pipelines = self._pipelines(tuple(sorted(each for each in joins if len(each) > 1)), formats)
        arguments = pipelines.variant.arguments
        bindings = {
            arguments[at[0]]["binding"]: Binding(self._device, joins[at]) for at in sorted(joins)
        }
        parameters = bytearray(pipelines.launch.buffer.size)
        for binding in bindings.values():
            for at, start in binding.starts():
                if "startOffset" in arguments[at]:
                    struct.pack_into("<I", parameters, arguments[at]["startOffset"], start)
        return _Plan(pipelines, bindings, bytes(parameters))

    def _pipelines(self, joins: tuple[tuple[int, ...], ...], formats: dict[int, str]) -> Pipelines:
        key = (joins, *formats.values())
        if key in self._variants:
            return self._variants[key]
        variant = self._plain
        if joins or formats != self._formats:
            variant = self._translator.variant(self.name, self._device.offers, joins, formats)
        pipelines = Pipelines(self._who, self._device, variant)
        pipelines.resources.update(self._variables.buffers(variant))
        keep(self._variants, key, pipelines)
        return pipelines

    def _copy(self, number: int, binding: Binding) -> Copy:
        copy = self._copies.pop(number, None)
        if copy is None or copy.sizes != (binding.size, binding.read_size):
            copy = Copy(self._device, binding)
        if binding.size <= _LARGEST_KEPT:
            self._copies[number] = copy
        return copy

    def __repr__(self) -> str:
        return f"<Kernel {self.name}({', '.join(self._names)})>"
