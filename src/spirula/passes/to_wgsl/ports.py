"""Flatten a stage's input or output variables into *ports*: what WGSL's entry points can have.

A port is one builtin, or one scalar or vector at a location. Each *leaf* of a variable, a part that
is not taken apart further, fills a port or some of its components.
"""

from __future__ import annotations

from spirula.builtins.webgpu import BUILTIN_VALUES
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionModel, StorageClass
from spirula.ir.module import Module
from spirula.ir.values import Annotation, Inst, Type, decoration_value, find_annotation
from spirula.passes.common.editing import quoted_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The builtins that WGSL has for each stage.
_VERTEX_INPUTS: Final = [BuiltIn.VertexIndex, BuiltIn.InstanceIndex]
_VERTEX_OUTPUTS: Final = [BuiltIn.Position, BuiltIn.ClipDistance]
_FRAGMENT_INPUTS: Final = [
    BuiltIn.FragCoord, BuiltIn.FrontFacing, BuiltIn.SampleId, BuiltIn.SampleMask,
    BuiltIn.PrimitiveId, BuiltIn.SubgroupSize, BuiltIn.SubgroupLocalInvocationId,
]  # fmt: skip
_FRAGMENT_OUTPUTS: Final = [BuiltIn.FragDepth, BuiltIn.SampleMask]
_COMPUTE_INPUTS: Final = [
    BuiltIn.LocalInvocationId, BuiltIn.LocalInvocationIndex, BuiltIn.GlobalInvocationId,
    BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups, BuiltIn.SubgroupId, BuiltIn.NumSubgroups,
    BuiltIn.SubgroupSize, BuiltIn.SubgroupLocalInvocationId,
]  # fmt: skip
# In the order of the members of their uniform buffer.
DRAW_PARAMETER_NAMES: Final = {
    BuiltIn.BaseVertex: "base_vertex",
    BuiltIn.BaseInstance: "base_instance",
    BuiltIn.DrawIndex: "draw_index",
    BuiltIn.ViewIndex: "view_index",
}
# The kind of scalar and the lanes of each builtin that is not one 32-bit integer.
_BUILTIN_SHAPES: Final = {
    BuiltIn.Position: (op.TypeFloat, 4), BuiltIn.FragCoord: (op.TypeFloat, 4),
    BuiltIn.FragDepth: (op.TypeFloat, 1), BuiltIn.PointSize: (op.TypeFloat, 1),
    BuiltIn.ClipDistance: (op.TypeFloat, 1), BuiltIn.FrontFacing: (op.TypeBool, 1),
    BuiltIn.LocalInvocationId: (op.TypeInt, 3), BuiltIn.GlobalInvocationId: (op.TypeInt, 3),
    BuiltIn.WorkgroupId: (op.TypeInt, 3), BuiltIn.NumWorkgroups: (op.TypeInt, 3),
    BuiltIn.SubgroupEqMask: (op.TypeInt, 4), BuiltIn.SubgroupGeMask: (op.TypeInt, 4),
    BuiltIn.SubgroupGtMask: (op.TypeInt, 4), BuiltIn.SubgroupLeMask: (op.TypeInt, 4),
    BuiltIn.SubgroupLtMask: (op.TypeInt, 4), BuiltIn.PointCoord: (op.TypeFloat, 2),
}  # fmt: skip

# Devices have 16 to 32. The limit keeps a huge array from being taken apart.
_MAX_LEAVES: Final = 256
_INHERITED: Final = (
    Decoration.Flat, Decoration.NoPerspective, Decoration.Centroid, Decoration.Sample,
    Decoration.Invariant, Decoration.Index, Decoration.Component, Decoration.BuiltIn,
    Decoration.PerVertexKHR,
)  # fmt: skip


def native_builtins(model: int, space: int) -> list[int]:
    is_input = space == StorageClass.Input
    if model == ExecutionModel.Vertex:
        return _VERTEX_INPUTS if is_input else _VERTEX_OUTPUTS
    if model == ExecutionModel.Fragment:
        return _FRAGMENT_INPUTS if is_input else _FRAGMENT_OUTPUTS
    return _COMPUTE_INPUTS if is_input else []


def is_type_of(builtin: int, type: Type) -> bool:
    """Whether it is the type that Vulkan gives a builtin that WGSL can have."""
    if builtin == BuiltIn.ClipDistance or builtin == BuiltIn.SampleMask:
        if type.op != op.TypeArray:
            return False
        type = type.element
    kind, lanes = _BUILTIN_SHAPES.get(builtin, (op.TypeInt, 1))
    return type.scalar.op == kind and type.lanes == lanes and type.scalar.width in (1, 32)


class Leaf:
    def __init__(self, variable: Inst, type: Type, name: str) -> None:
        self.variable = variable
        self.type = type
        self.name = name
        self.path: list[int] = []
        self.decorations: list[Annotation] = []
        self.location = -1

    @property
    def builtin(self) -> int:
        return decoration_value(self.decorations, Decoration.BuiltIn)

    @property
    def component(self) -> int:
        return decoration_value(self.decorations, Decoration.Component, 0)

    @property
    def slot(self) -> tuple[int, int, int]:
        """Leaves with the same slot share a port."""
        return self.location, decoration_value(self.decorations, Decoration.Index, 0), self.builtin

    def has(self, kind: int) -> bool:
        return find_annotation(self.decorations, kind) is not None

    def part(self, index: int) -> Leaf:
        is_member = self.type.op == op.TypeStruct
        suffix = (is_member and self.type.member_names.get(index)) or str(index)
        name = f"{self.name}_{suffix}" if self.name else "" if suffix == str(index) else suffix
        part = Leaf(self.variable, self.type.member(index), name)
        part.path = [*self.path, index]
        own = self.type.member_decorations.get(index) if is_member else None
        part.decorations = _inherited(own) + self.decorations
        part.location = decoration_value(own, Decoration.Location)
        return part


def leaves_of(module: Module, variable: Inst) -> list[Leaf]:
    whole = Leaf(variable, variable.type.element, variable.name)
    whole.decorations = _inherited(variable.decorations)
    location = decoration_value(variable.decorations, Decoration.Location)
    leaves: list[Leaf] = []
    stack = [whole]
    while stack:
        leaf = stack.pop()
        type = leaf.type
        location = leaf.location if leaf.location >= 0 else location
        if leaf.builtin >= 0:
            leaf.location = -1
            leaves.append(leaf)
        elif type.op in (op.TypeStruct, op.TypeArray, op.TypeMatrix):
            count = type.part_count
            if len(leaves) + count > _MAX_LEAVES:
                message = f"{quoted_name(variable)} takes more than {_MAX_LEAVES} locations"
                raise module.unsupported(variable, message, "pass the data in a buffer")
            stack += [leaf.part(index) for index in range(count - 1, -1, -1)]
        elif location < 0:
            raise module.invalid(variable, f"{quoted_name(variable)} has no location")
        else:
            leaf.location = location
            location += 1
            leaves.append(leaf)
    return leaves


def _inherited(decorations: list[Annotation] | None) -> list[Annotation]:
    return [each for each in decorations or [] if each.kind in _INHERITED]


class Port:
    def __init__(self, type: Type, name: str, decorations: list[Annotation]) -> None:
        self.type = type
        self.name = name
        self.decorations = decorations
        self.leaves: list[Leaf] = []


def builtin_port(module: Module, builtin: int, type: Type, name: str) -> Port:
    """WGSL's integer builtins are unsigned, and its sample mask is one word."""
    if builtin == BuiltIn.SampleMask:
        type = type.element
    if type.scalar.op == op.TypeInt:
        type = module.types.shaped_like(type, module.types.u32)
    return Port(type, name, [Annotation(Decoration.BuiltIn, (builtin,))])


def ports_of(module: Module, model: int, leaves: list[Leaf]) -> list[Port]:
    """The ports for leaves of one direction: the builtins, then the rest by location."""
    groups: dict[tuple[int, int, int], list[Leaf]] = {}
    for leaf in leaves:
        groups.setdefault(leaf.slot, []).append(leaf)
    is_dual_source = any(slot[1] for slot in groups if slot[0] >= 0)
    ports: list[Port] = []
    for slot in sorted(groups):
        first = groups[slot][0]
        if first.builtin >= 0:
            name = first.name or BUILTIN_VALUES[first.builtin][0]
            port = builtin_port(module, first.builtin, first.type, name)
            if first.builtin == BuiltIn.Position and first.has(Decoration.Invariant):
                port.decorations.append(Annotation(Decoration.Invariant))
        else:
            port = _located_port(module, model, groups[slot])
            if is_dual_source:
                port.decorations.append(Annotation(Decoration.Index, (slot[1],)))
        port.leaves = groups[slot]
        ports.append(port)
    if is_dual_source:
        _check_dual_source(module, [port for port in ports if port.leaves[0].builtin < 0])
    return ports


def _check_dual_source(module: Module, colors: list[Port]) -> None:
    slots = [port.leaves[0].slot[:2] for port in colors]
    if slots != [(0, 0), (0, 1)] or colors[0].type is not colors[1].type:
        message = "WGSL's dual-source blending takes just two outputs, of one type, at location 0"
        help = "declare them alike, with the indices 0 and 1"
        raise module.unsupported(colors[-1].leaves[0].variable, message, help)


def is_color(model: int, leaf: Leaf) -> bool:
    is_output = leaf.variable.type.space == StorageClass.Output
    return model == ExecutionModel.Fragment and is_output and leaf.builtin < 0


def _located_port(module: Module, model: int, leaves: list[Leaf]) -> Port:
    first = leaves[0]
    lanes = max([leaf.component + leaf.type.lanes for leaf in leaves])
    if lanes > 4 or any(leaf.type.scalar.width != first.type.scalar.width for leaf in leaves):
        message = f"the components at location {first.location} do not fit in one vector"
        raise module.invalid(first.variable, message)
    components = [leaf.component + lane for leaf in leaves for lane in range(leaf.type.lanes)]
    if len(set(components)) < len(components):
        message = (
            f"{quoted_name(leaves[-1].variable)} overlaps another at location {first.location}"
        )
        raise module.invalid(leaves[-1].variable, message, "give each a location of its own")
    if is_color(model, first):
        lanes = 4  # WebGPU wants a component for each that the target has.
    type = first.type.scalar if lanes == 1 else module.types.vector(first.type.scalar, lanes)
    name = "_".join([leaf.name for leaf in leaves if leaf.name]) or f"location_{first.location}"
    port = Port(type, name, [Annotation(Decoration.Location, (first.location,))])
    if (model == ExecutionModel.Vertex) == (first.variable.type.space == StorageClass.Output):
        port.decorations += [Annotation(kind) for kind in _interpolation(first)]
    return port


def _interpolation(leaf: Leaf) -> list[int]:
    scalar = leaf.type.scalar
    if leaf.has(Decoration.Flat) or scalar.op == op.TypeInt or scalar.width == 64:
        return [Decoration.Flat]
    sampling = Decoration.Sample if leaf.has(Decoration.Sample) else Decoration.Centroid
    return [kind for kind in (Decoration.NoPerspective, sampling) if leaf.has(kind)]
