"""Find the storage buffers that are views of one descriptor, and that WebGPU cannot bind apart.

It forbids binding written bytes twice, so such views must become one variable. Slang makes them
whenever a `RWByteAddressBuffer` is used with several types.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar.enums import ExecutionModel
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.common.resources import Resource


def find_written_aliases(
    module: Module, resources: dict[Inst, Resource], usage: Usage
) -> list[list[Inst]]:
    """Groups in which one view is written, and of which some entry point uses more than one."""
    groups: dict[tuple[int, int, int], list[Inst]] = {}
    for variable, resource in resources.items():
        if resource.type == "storage-buffer":
            key = (resource.set, resource.binding, resource.element)
            groups.setdefault(key, []).append(variable)
    candidates = [group for group in groups.values() if len(group) > 1]
    if not candidates:
        return []
    reached = [set(usage.reached_variables(entry.function)) for entry in module.entry_points]
    for position, entry in enumerate(module.entry_points):
        if entry.model == ExecutionModel.Vertex:  # Its views must stay read-only.
            seen = reached[position]
            candidates = [[view for view in group if view not in seen] for group in candidates]
    return [
        group
        for group in candidates
        if not usage.written.isdisjoint(group)
        and any(len(used.intersection(group)) > 1 for used in reached)
    ]
