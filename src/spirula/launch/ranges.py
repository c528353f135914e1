"""The range of a launch: its sizes, the size of its groups, and the dispatches that cover it."""

from __future__ import annotations

import itertools
import operator
import struct
from typing import Any

from spirula.launch.rules import GROUP_SIZE, ID_LIMIT, fault
from spirula.launch.variants import Variant

Sizes = tuple[int, ...]


def sizes(who: str, name: str, given: Any, least: int) -> Sizes | None:
    """A number stands for a tuple of one."""
    if given is None:
        return None
    words = {"who": f"{name} of {who}", "given": repr(given)}
    wanted = f"one to three whole numbers from {least} on"
    try:
        found = tuple(map(operator.index, given if hasattr(given, "__len__") else (given,)))
    except TypeError:
        raise fault("type", wanted=wanted, **words) from None
    if not 1 <= len(found) <= 3 or min(found) < least:
        raise fault("value", wanted=wanted, **words)
    return found


class Range:
    """`given` has the global size, the local size, the global offset, the grid and the block."""

    def __init__(
        self, who: str, variant: Variant, limits: dict[str, int], given: tuple[Sizes | None, ...]
    ) -> None:
        size, local, offset, grid, block = given
        if grid is not None and block is not None and size is None and local is None:
            self.dimensions = max(len(grid), len(block))
            local = _in_three(block, 1)
            size = tuple(map(operator.mul, _in_three(grid, 1), local))
        elif size is not None and grid is None and block is None:
            self.dimensions = len(size)
            for name, other in (("local_size", local), ("global_offset", offset)):
                if other is not None and len(other) != len(size):
                    raise fault("dimensions", who=who, name=name)
        else:
            raise fault("no range", who=who)
        size, offset = _in_three(size, 1), _in_three(offset or (), 0)
        if any(max(size[at], size[at] + offset[at] - 1) >= ID_LIMIT for at in range(3)):
            raise fault("range", who=who)
        self.local = _local_size(who, variant, limits, size, local and _in_three(local, 1))
        groups = [-(-size[at] // self.local[at]) for at in range(3)]
        most = limits["maxComputeWorkgroupsPerDimension"]
        # For each dispatch: the start of its launch parameters, and its number of groups.
        self.dispatches = [
            (
                struct.pack("<" + "3I4x" * 4, *offset, *size, *groups, *first),
                [min(most, groups[at] - first[at]) for at in range(3)],
            )
            for first in itertools.product(*[range(0, count, most) for count in groups])
        ]


def _in_three(given: Sizes, filler: int) -> Sizes:
    return (*given, filler, filler, filler)[:3]


def has_open_size(variant: Variant) -> bool:
    """Whether the host chooses the size of a group."""
    required = {each["id"] for each in variant.reflection["overrides"] if each.get("required")}
    return bool(required & set(variant.entry.get("workgroupSizeOverrides", [[]])[0]))


def _local_size(
    who: str, variant: Variant, limits: dict[str, int], size: Sizes, given: Sizes | None
) -> Sizes:
    must_divide = given is not None or variant.entry["usesGroups"]
    local = given
    if not has_open_size(variant):
        local = tuple(variant.entry["workgroupSize"])
        if given not in (None, local):
            raise fault("required size", who=who, wanted=_text(local), given=_text(given or ()))
    elif local is None:
        room = min(GROUP_SIZE, limits["maxComputeInvocationsPerWorkgroup"])
        most = [limits[f"maxComputeWorkgroupSize{axis}"] for axis in "XYZ"]
        local = _dividing(size, room, most) if must_divide else _covering(size, room, most)
    if must_divide and any(map(operator.mod, size, local)):
        raise fault("partial group", who=who, local=_text(local), size=_text(size))
    return local


def _dividing(size: Sizes, room: int, most: list[int]) -> Sizes:
    """The largest divisor of each size in turn."""
    local = []
    for at in range(3):
        local.append(next(n for n in range(min(room, most[at]), 0, -1) if size[at] % n == 0))
        room //= local[-1]
    return tuple(local)


def _covering(size: Sizes, room: int, most: list[int]) -> Sizes:
    """Powers of two, so that all large launches of a kernel share one pipeline."""
    local = [1, 1, 1]
    for at in [0, 1, 2] * room.bit_length():
        if room > 1 and local[at] < size[at] and 2 * local[at] <= most[at]:
            local[at] *= 2
            room //= 2
    return tuple(local)


def _text(given: Sizes) -> str:
    return " x ".join(map(str, given))
