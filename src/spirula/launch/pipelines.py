"""A variant on a device: its layouts, and the pipelines and bind groups that are kept."""

from __future__ import annotations

import operator
import weakref
from typing import TYPE_CHECKING, Any, TypeVar

from spirula.launch.device import COPY_DST, UNIFORM, Device, snake_case
from spirula.launch.printf import Output
from spirula.launch.rules import MOST_KEPT, fault

if TYPE_CHECKING:
    from collections.abc import Callable

    from spirula.launch.variants import Variant

_Kept = TypeVar("_Kept")
_OPERATORS: dict[str, Callable[..., int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": lambda a, b: int(a / b),
    "%": operator.mod, "<<": operator.lshift, ">>": operator.rshift, "&": operator.and_,
    "|": operator.or_, "^": operator.xor, "<": operator.lt, "==": operator.eq,
    "?": lambda a, b, c: b if a else c, "roundUp": lambda a, b: -(-a // b) * b,
}  # fmt: skip


def keep(cache: dict[Any, _Kept], key: object, value: _Kept) -> _Kept:
    """Add to a cache, which forgets its oldest entry when it is full."""
    for oldest in list(cache)[: len(cache) // MOST_KEPT]:
        cache.pop(oldest, None)
    cache[key] = value
    return value


class Uniform:
    """A uniform buffer, which is written only when its contents change."""

    def __init__(self, device: Device, size: int) -> None:
        self._queue = device.queue
        self.buffer = device.native.create_buffer(size=size, usage=UNIFORM | COPY_DST)
        self._data: bytes | bytearray = bytes(size)

    def set(self, data: bytes | bytearray) -> None:
        if data != self._data:
            self._queue.write_buffer(self.buffer, 0, data)
            self._data = data


class Pipelines:
    def __init__(self, who: str, device: Device, variant: Variant) -> None:
        self._who = who
        self._device = device
        self.variant = variant
        for feature in variant.reflection["features"]:
            if feature not in device.features:
                raise fault("feature", who=who, feature=feature)
        for limit, needed in variant.reflection["limits"].items():
            device.require(who, limit, needed)
        native = device.native
        self._module = device.compile(variant.wgsl)
        self._layouts = [
            native.create_bind_group_layout(
                entries=[
                    snake_case(each["layout"]) for each in variant.bindings if each["group"] == at
                ]
            )
            for at in range(2)
        ]
        self._layout = native.create_pipeline_layout(bind_group_layouts=self._layouts)
        self._pipelines: dict[object, Any] = {}
        self._groups: dict[object, Any] = {}
        # What is bound at every launch, by its binding.
        self.resources: dict[int, Any] = {}
        self.values: Uniform | None = None
        self.output: Output | None = None
        for binding in variant.bindings:
            source = binding["source"]
            if source["kind"] == "launch-parameters":
                self.launch = Uniform(device, source["size"])
                self.launch_group = self._new_group(1, {0: self.launch.buffer})
            elif source["kind"] == "values":
                self.values = Uniform(device, source["size"])
                self.resources[binding["binding"]] = self.values.buffer
            elif source["kind"] == "printf":
                self.output = Output(who, device, source)
                self.resources[binding["binding"]] = self.output.buffer
            elif "sampler" in binding["layout"]:  # The shader does the sampling itself.
                self.resources[binding["binding"]] = native.create_sampler()

    def pipeline(self, constants: dict[int, int]) -> Any:
        key = tuple(constants.items())
        return self._pipelines.get(key) or keep(self._pipelines, key, self._new_pipeline(constants))

    def _new_pipeline(self, constants: dict[int, int]) -> Any:
        variant = self.variant
        overrides = {each["id"]: each["default"] for each in variant.reflection["overrides"]}
        given = {id: value for id, value in constants.items() if id in overrides}
        for limit, formula in variant.entry.get("limitFormulas", {}).items():
            if formula is not None:
                self._device.require(self._who, limit, _evaluate(formula, overrides | given))
        stage = {
            "module": self._module,
            "entry_point": variant.entry["name"],
            "constants": {str(id): value for id, value in given.items()},
        }
        return self._device.native.create_compute_pipeline(layout=self._layout, compute=stage)

    def group(self, resources: dict[int, Any]) -> Any:
        """A group holds on to device memory, so it is kept only while all its resources live."""
        key = (*resources, *map(id, resources.values()))
        kept = self._groups.get(key)
        if kept is None:
            groups = self._groups
            watchers = [
                weakref.ref(each, lambda _: groups.pop(key, None)) for each in resources.values()
            ]
            kept = keep(groups, key, (self._new_group(0, resources), watchers))
        return kept[0]

    def _new_group(self, index: int, resources: dict[int, Any]) -> Any:
        buffer = self._device.api.GPUBuffer
        entries = [
            {"binding": binding, "resource": {"buffer": each} if isinstance(each, buffer) else each}
            for binding, each in resources.items()
        ]
        return self._device.native.create_bind_group(layout=self._layouts[index], entries=entries)


def _evaluate(formula: Any, overrides: dict[int, Any]) -> int:
    if not isinstance(formula, list):
        return int(formula)
    if formula[0] == "override":
        return int(overrides[formula[1]])
    return int(_OPERATORS[formula[0]](*[_evaluate(each, overrides) for each in formula[1:]]))
