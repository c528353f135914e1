"""What each bound variable stands for in the Vulkan pipeline, kept as passes split and move it."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, Dim, StorageClass
from spirula.ir.images import ARRAYED, AS_STORAGE, DIM, SAMPLED, image_in, is_handle
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type, decoration_value
from spirula.passes.common.editing import display_name, innermost, variables_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

DESCRIPTOR: Final = "descriptor"
PUSH_CONSTANTS: Final = "push-constants"
DRAW_PARAMETERS: Final = "draw-parameters"
SAMPLER_STATE: Final = "sampler-state"
# What all the kernels of a module share.
VARIABLE: Final = "variable"
GLOBALS: Final = "globals"
TABLES: Final = "tables"
PRINTF: Final = "printf"

BUFFER_SPACES: Final = (StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant)


_DIMENSIONS: Final = {Dim.Dim1D: "1d", Dim.Dim3D: "3d", Dim.Cube: "cube"}


class Resource:
    """Numbers that do not apply are -1. The words are those of docs/reflection.md."""

    def __init__(self, kind: str, name: str) -> None:
        self.kind = kind
        self.name = name
        self.type = ""
        self.set = -1
        self.binding = -1
        self.element = -1
        self.attachment = -1
        # The image's view dimension in Vulkan, if WGSL gives it another.
        self.view_dimension = ""
        # It reads a depth texture as floats, which WebGPU allows but will not filter.
        self.holds_depth = False
        # What an option can call it.
        self.key = ""
        # The `ImageFormat` that the caller gave, or Unknown.
        self.format = 0
        # More keys of the reflection's `source`. For what a kernel binds, all beside `kind`.
        self.details: dict[str, object] = {}

    @property
    def descriptor(self) -> tuple[int, int, int, str]:
        """The same for all variables to which the host binds the same thing."""
        return self.set, self.binding, self.element, self.type

    def copy(self) -> Resource:
        copy = Resource(self.kind, self.name)
        copy.type = self.type
        copy.set = self.set
        copy.binding = self.binding
        copy.element = self.element
        copy.attachment = self.attachment
        copy.view_dimension = self.view_dimension
        copy.key = self.key
        copy.format = self.format
        return copy

    def describe(self) -> dict[str, object]:
        """The reflection's `source`."""
        source: dict[str, object] = {"kind": self.kind, **self.details}
        if self.kind in (DESCRIPTOR, PUSH_CONSTANTS, SAMPLER_STATE):
            source["name"] = self.name
        if self.kind in (DESCRIPTOR, SAMPLER_STATE):
            source.update({"set": self.set, "binding": self.binding, "type": self.type})
        if self.element >= 0:
            source["element"] = self.element
        if self.attachment >= 0:
            source["inputAttachmentIndex"] = self.attachment + max(self.element, 0)
        if self.view_dimension:
            source["viewDimension"] = self.view_dimension
        return source


def find_resources(module: Module, formats: dict[tuple[int, int], int]) -> dict[Inst, Resource]:
    """`formats` are those that the caller gave, by set and binding."""
    resources: dict[Inst, Resource] = {}
    for variable in variables_in(module, StorageClass.UniformConstant, *BUFFER_SPACES):
        is_pushed = variable.type.space == StorageClass.PushConstant
        resource = Resource(PUSH_CONSTANTS if is_pushed else DESCRIPTOR, display_name(variable))
        resources[variable] = resource
        if not is_pushed:
            decorations = variable.decorations
            resource.type = _descriptor_type(variable.type.space, innermost(variable.type.element))
            resource.set, resource.binding = set_and_binding(variable)
            resource.key = option_key(variable)
            resource.attachment = decoration_value(decorations, Decoration.InputAttachmentIndex)
            resource.format = formats.get((resource.set, resource.binding), 0)
    return resources


def set_and_binding(variable: Inst) -> tuple[int, int]:
    group = decoration_value(variable.decorations, Decoration.DescriptorSet, 0)
    return group, decoration_value(variable.decorations, Decoration.Binding, 0)


def option_key(variable: Inst) -> str:
    """What an option can call a descriptor, even where the input has no names."""
    group, binding = set_and_binding(variable)
    return display_name(variable) or f"{group}.{binding}"


def view_dimension(image: Type) -> str:
    """WebGPU's word for the shape of an image, or `1d-array`, which it lacks."""
    shape = _DIMENSIONS.get(image.literals[DIM], "2d")
    return shape + ("-array" if image.literals[ARRAYED] else "")


def _descriptor_type(space: int, type: Type) -> str:
    if type.op == op.TypeSampler:
        return "sampler"
    if is_handle(type) and image_in(type).literals[DIM] == Dim.Buffer:
        is_storage = image_in(type).literals[SAMPLED] == AS_STORAGE
        return "storage-texel-buffer" if is_storage else "uniform-texel-buffer"
    if type.op == op.TypeSampledImage:
        return "combined-image-sampler"
    if type.op == op.TypeImage:
        if type.literals[DIM] == Dim.SubpassData:
            return "input-attachment"
        return "storage-image" if type.literals[SAMPLED] == AS_STORAGE else "sampled-image"
    if space == StorageClass.StorageBuffer or type.decoration(Decoration.BufferBlock):
        return "storage-buffer"
    return "uniform-buffer"
