"""The commonest of the rules that Vulkan adds, for a shader whose target was named as Vulkan."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import (
    BuiltIn,
    Capability,
    Decoration,
    ExecutionMode,
    ExecutionModel,
    StorageClass,
)
from spirula.ir import opcodes
from spirula.ir.module import EntryPoint
from spirula.ir.printer import enumerant_name, type_name
from spirula.ir.values import Annotation, Inst, Type, find_annotation
from spirula.spirv.validate.listing import Listing
from spirula.spirv.validate.offsets import Offsets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_INPUT: Final = StorageClass.Input
_OUTPUT: Final = StorageClass.Output
_VERTEX: Final = ExecutionModel.Vertex
_FRAGMENT: Final = ExecutionModel.Fragment
_COMPUTE: Final = ExecutionModel.GLCompute
# fmt: off
_BOUND: Final[tuple[int, ...]] = (
    StorageClass.UniformConstant, StorageClass.Uniform, StorageClass.StorageBuffer,
)
_BLOCKS: Final[tuple[int, ...]] = (
    StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant,
)
_FOREIGN_CAPABILITIES: Final[tuple[int, ...]] = (
    Capability.Kernel, Capability.Addresses, Capability.Linkage, Capability.AtomicStorage,
    Capability.SampledRect, Capability.GenericPointer,
)
_FOR_STAGE_VARIABLES: Final[tuple[int, ...]] = (
    Decoration.Flat, Decoration.NoPerspective, Decoration.Centroid, Decoration.Sample,
    Decoration.Location, Decoration.Component, Decoration.Index,
)
# Of the vertex, fragment and compute stages, the one that has each; its storage, and its type.
_BUILT_INS: Final[dict[int, tuple[int, int, str]]] = {
    BuiltIn.Position: (_VERTEX, _OUTPUT, "vector<f32, 4>"),
    BuiltIn.PointSize: (_VERTEX, _OUTPUT, "f32"),
    BuiltIn.VertexIndex: (_VERTEX, _INPUT, "u32"),
    BuiltIn.InstanceIndex: (_VERTEX, _INPUT, "u32"),
    BuiltIn.FragCoord: (_FRAGMENT, _INPUT, "vector<f32, 4>"),
    BuiltIn.PointCoord: (_FRAGMENT, _INPUT, "vector<f32, 2>"),
    BuiltIn.FrontFacing: (_FRAGMENT, _INPUT, "bool"),
    BuiltIn.HelperInvocation: (_FRAGMENT, _INPUT, "bool"),
    BuiltIn.SampleId: (_FRAGMENT, _INPUT, "u32"),
    BuiltIn.SamplePosition: (_FRAGMENT, _INPUT, "vector<f32, 2>"),
    BuiltIn.BaseVertex: (_VERTEX, _INPUT, "u32"),
    BuiltIn.BaseInstance: (_VERTEX, _INPUT, "u32"),
    BuiltIn.FragDepth: (_FRAGMENT, _OUTPUT, "f32"),
    BuiltIn.NumWorkgroups: (_COMPUTE, _INPUT, "vector<u32, 3>"),
    BuiltIn.WorkgroupId: (_COMPUTE, _INPUT, "vector<u32, 3>"),
    BuiltIn.LocalInvocationId: (_COMPUTE, _INPUT, "vector<u32, 3>"),
    BuiltIn.GlobalInvocationId: (_COMPUTE, _INPUT, "vector<u32, 3>"),
    BuiltIn.LocalInvocationIndex: (_COMPUTE, _INPUT, "u32"),
}
_ARRAYS: Final[dict[int, int]] = {
    BuiltIn.ClipDistance: op.TypeFloat, BuiltIn.CullDistance: op.TypeFloat,
    BuiltIn.SampleMask: op.TypeInt,
}
# fmt: on


def check_for_vulkan(listing: Listing, reaches: list[list[Inst]]) -> None:
    """`reaches` has the global variables of each entry point."""
    module = listing.module
    for capability in _FOREIGN_CAPABILITIES:
        if capability in listing.capabilities:
            name = enumerant_name("Capability", capability)
            raise listing.invalid(listing.statements[0], f"Vulkan lacks the capability {name}")
    used = {variable for variables in reaches for variable in variables}
    offsets = Offsets()
    has_size = False
    for value in module.globals:
        built_in = value.decoration(Decoration.BuiltIn)
        has_size = has_size or (
            built_in is not None and built_in.literals[0] == BuiltIn.WorkgroupSize
        )
        fault = _variable_fault(value, value in used, offsets) if value.op == op.Variable else ""
        if fault:
            raise listing.invalid_at(value, f"in Vulkan, {fault}")
    for entry, variables in zip(module.entry_points, reaches, strict=True):
        fault = _mode_fault(entry, has_size) or _interface_fault(entry, variables)
        if fault:
            raise listing.invalid(listing.entry_statement(entry.function), f"in Vulkan, {fault}")


def _innermost(type: Type) -> Type:
    while type.op == op.TypeArray or type.op == op.TypeRuntimeArray:
        type = type.element
    return type


def _variable_fault(variable: Inst, is_used: bool, offsets: Offsets) -> str:
    space, held = variable.type.space, _innermost(variable.type.element)
    if space > StorageClass.StorageBuffer:
        return ""
    binding = [
        variable.decoration(Decoration.DescriptorSet),
        variable.decoration(Decoration.Binding),
    ]
    if space in _BOUND and is_used and None in binding:
        return "a resource needs a DescriptorSet and a Binding"
    if space not in _BOUND and binding != [None, None]:
        return "only a resource has a DescriptorSet or a Binding"
    for decoration in variable.decorations or []:
        if decoration.kind in _FOR_STAGE_VARIABLES and space not in (_INPUT, _OUTPUT):
            return f"only inputs and outputs have {enumerant_name('Decoration', decoration.kind)}"
    if variable.args and space not in (_OUTPUT, StorageClass.Private, StorageClass.Workgroup):
        return "a variable in this storage class has no initializer"
    if space == StorageClass.UniformConstant and held.op <= op.TypePipe:
        is_handle = opcodes.is_image_or_sampler_type(held.op)
        return "" if is_handle else "UniformConstant storage holds only images and samplers"
    if space not in _BLOCKS:
        return ""
    is_buffer = (
        space == StorageClass.Uniform and held.decoration(Decoration.BufferBlock) is not None
    )
    if held.op != op.TypeStruct or not (is_buffer or held.decoration(Decoration.Block)):
        return "a buffer holds a struct that is decorated as a Block"
    return offsets.fault(held)


def _mode_fault(entry: EntryPoint, has_size: bool) -> str:
    kinds = {mode.kind for mode in entry.modes}
    if ExecutionMode.OriginLowerLeft in kinds or ExecutionMode.PixelCenterInteger in kinds:
        return "the origin is the upper left corner of a pixel"
    has_size = has_size or ExecutionMode.LocalSize in kinds or ExecutionMode.LocalSizeId in kinds
    if entry.model == _COMPUTE and not has_size and ExecutionMode.TileShadingRateQCOM not in kinds:
        return "a compute shader needs a workgroup size"
    return ""


def _interface_fault(entry: EntryPoint, variables: list[Inst]) -> str:
    if entry.model not in (_VERTEX, _FRAGMENT, _COMPUTE):
        return ""
    # The built-ins and the locations that are taken, in each storage class.
    taken: set[tuple[int, ...]] = set()
    for variable in variables:
        space, held = variable.type.space, variable.type.members[:1]
        if space == StorageClass.Workgroup and entry.model != _COMPUTE:
            return "only a compute shader has Workgroup storage"
        if space not in (_INPUT, _OUTPUT) or not held:
            continue
        ports = [(held[0], variable.decorations)]
        if held[0].op == op.TypeStruct and not _is_placed(variable.decorations):
            decorations = held[0].member_decorations
            ports = [(each, decorations.get(at)) for at, each in enumerate(held[0].members)]
        for type, marks in ports:
            fault = _port_fault(entry, space, type, marks, taken)
            if fault:
                return fault
    return ""


def _is_placed(annotations: list[Annotation] | None) -> bool:
    kinds = [annotation.kind for annotation in annotations or []]
    return Decoration.Location in kinds or Decoration.BuiltIn in kinds


def _port_fault(
    entry: EntryPoint,
    space: int,
    type: Type,
    annotations: list[Annotation] | None,
    taken: set[tuple[int, ...]],
) -> str:
    if not _is_placed(annotations):
        return "an input or an output needs a Location or a BuiltIn"
    key = [space]
    for kind in (Decoration.BuiltIn, Decoration.Location, Decoration.Component, Decoration.Index):
        found = find_annotation(annotations, kind)
        key.append(found.literals[0] if found else 0 if len(key) > 2 else -1)
    if tuple(key) in taken:
        return "two inputs or outputs cannot have one place"
    taken.add(tuple(key))
    if key[1] in _BUILT_INS:
        model, storage, expected = _BUILT_INS[key[1]]
        if (model, storage, expected) != (
            entry.model,
            space,
            type_name(type).replace("i32", "u32"),
        ):
            stage = enumerant_name("ExecutionModel", model)
            what = f"{enumerant_name('StorageClass', storage)} {expected} of the {stage} stage"
            return f"{enumerant_name('BuiltIn', key[1])} is an {what}"
    if key[1] in _ARRAYS and not (type.op == op.TypeArray and type.element.op == _ARRAYS[key[1]]):
        return f"{enumerant_name('BuiltIn', key[1])} cannot be of the type {type_name(type)}"
    is_interpolated = entry.model == _FRAGMENT and space == _INPUT and key[1] < 0
    if is_interpolated and type.scalar.op == op.TypeInt:
        flat = [
            find_annotation(annotations, each)
            for each in (Decoration.Flat, Decoration.PerVertexKHR)
        ]
        return "an integer input of a fragment shader is Flat" if flat == [None, None] else ""
    return ""
