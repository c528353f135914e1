"""Find the variables that are views of the same bytes, and so are to be one array of words.

WebGPU forbids binding written bytes twice, so such views must become one variable. Slang makes
them whenever a `RWByteAddressBuffer` is used with several types.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.analysis.wgsl_layout import Sizes
from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionModel, StorageClass
from spirula.ir.module import Module
from spirula.ir.types import nested_types, round_up
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import variables_in
from spirula.passes.common.resources import Resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# WebGPU's default limit.
_WORKGROUP_BYTES: Final = 16384


def find_aliases(module: Module, resources: dict[Inst, Resource], usage: Usage) -> list[list[Inst]]:
    """Groups of storage buffers of which some entry point uses more than one."""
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
        group for group in candidates if any(len(used.intersection(group)) > 1 for used in reached)
    ]


def find_packed_workgroup_variables(module: Module) -> list[list[Inst]]:
    """Blocks, which share their memory, as one group; and each variable that must be packed.

    Otherwise a narrow integer takes a word of its own, which is faster to store.
    """
    variables = variables_in(module, StorageClass.Workgroup)
    blocks = [each for each in variables if each.type.element.decoration(Decoration.Block)]
    if len(blocks) > 1:
        return [blocks]
    packable = [each for each in variables if _can_shrink(each.type.element)]
    if not packable:
        return []
    sizes = Sizes()
    room = _WORKGROUP_BYTES - sum([round_up(sizes.size(v.type.element), 16) for v in variables])
    packed: list[list[Inst]] = []
    for variable in sorted(packable, key=lambda each: -sizes.size(each.type.element)):
        if room < 0:
            packed.append([variable])
            room += sizes.size(variable.type.element) - module.types.size(variable.type.element)
    return packed


def _can_shrink(type: Type) -> bool:
    parts = nested_types(type)
    is_plain = all(part.op not in (op.TypeBool, op.TypeMatrix) and not part.args for part in parts)
    return is_plain and any(part.op == op.TypeInt and part.width < 32 for part in parts)
