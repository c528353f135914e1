"""Give textures and samplers the types that WGSL wants, which Vulkan leaves to their uses.

Combined image-samplers are split, and input attachments become plain textures. A resource whose
uses no one WGSL type allows gets a second variable, to which the host binds the same thing.
"""

from __future__ import annotations

from spirula.builtins.webgpu import FORMATS
from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import (
    AccessQualifier,
    BuiltIn,
    Decoration,
    Dim,
    ImageFormat,
    ImageOperands,
    StorageClass,
)
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.images import (
    ARRAYED,
    AS_STORAGE,
    DEPTH,
    DEPTH_COMPARISONS,
    DIM,
    FORMAT,
    MULTISAMPLED,
    SAMPLED,
    WITH_SAMPLER,
    image_in,
    is_handle,
    is_image_operation,
)
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import new_variable, quoted_name, replace_globals, variables_in
from spirula.passes.common.resources import Resource, view_dimension

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# What an operation asks of its texture.
_COMPARE: Final = 1
_FLOATS: Final = 2  # Something that WGSL cannot do with a depth texture.
_READ: Final = 4
_WRITE: Final = 8
_WRITE_TWO: Final = 16
_WRITE_MORE: Final = 32

# The variables that one resource can become. The first that it needs keeps its name and binding.
_DEPTH_TEXTURE: Final = 0
_TEXTURE: Final = 1
_COMPARING_SAMPLER: Final = 2
_SAMPLER: Final = 3
_NEAREST_SAMPLER: Final = 4  # For depths and integers, which WebGPU will not filter.

# Formats for storage images that have none, by the number of channels written: float, uint, sint.
_ASSUMED_FORMATS: Final = {
    1: (ImageFormat.R32f, ImageFormat.R32ui, ImageFormat.R32i),
    2: (ImageFormat.Rg32f, ImageFormat.Rg32ui, ImageFormat.Rg32i),
    4: (ImageFormat.Rgba32f, ImageFormat.Rgba32ui, ImageFormat.Rgba32i),
}


def type_textures(module: Module, resources: dict[Inst, Resource]) -> None:
    originals = variables_in(module, StorageClass.UniformConstant)
    if originals:
        _Textures(module, resources, originals).run()


def is_sampling(inst: Inst) -> bool:
    """Whether its first argument is a texture together with a sampler."""
    return inst.args[0].type.op == op.TypeSampledImage


def can_filter(texture: Inst, resource: Resource) -> bool:
    """WebGPU lets a sampler filter only floats that are not depths."""
    return not resource.holds_depth and texture.type.element.element.op == op.TypeFloat


def image_root(handle: Inst) -> Inst:
    """The variable that the texture in a handle was loaded from, if it was."""
    while handle.op in (op.SampledImage, op.Image, op.Load, op.CopyObject):
        handle = handle.args[0]
    return handle


def sampler_root(handle: Inst) -> Inst:
    while handle.op in (op.SampledImage, op.Load, op.CopyObject):
        handle = handle.args[1 if handle.op == op.SampledImage else 0]
    return handle


def refuse_choice(module: Module, inst: Inst) -> Unsupported:
    message = "WGSL cannot choose a texture or a sampler at run time"
    return module.unsupported(inst, message, "branch around the operation instead")


def image_operations(module: Module) -> list[Inst]:
    return [
        inst
        for function in module.functions
        for inst in function.instructions()
        if is_image_operation(inst)
    ]


def _needs(inst: Inst) -> int:
    if inst.op in DEPTH_COMPARISONS:
        return _COMPARE
    mask = inst.literals[0] if inst.literals else 0
    if inst.op == op.ImageGather:
        return 0 if known_bits(inst.args[2]) == 0 else _FLOATS
    if op.ImageSampleImplicitLod <= inst.op <= op.ImageSampleProjExplicitLod:
        # A depth texture takes only whole levels.
        is_level_fine = not mask & ImageOperands.Lod or known_bits(inst.args[2]) == 0
        is_plain = not mask & (ImageOperands.Bias | ImageOperands.Grad | ImageOperands.MinLod)
        return 0 if is_level_fine and is_plain else _FLOATS
    if inst.op == op.ImageWrite:
        lanes = inst.args[2].type.lanes
        return _WRITE | (_WRITE_MORE if lanes > 2 else _WRITE_TWO if lanes == 2 else 0)
    return _READ if inst.op == op.ImageRead else 0


class _Textures:
    def __init__(
        self, module: Module, resources: dict[Inst, Resource], originals: list[Inst]
    ) -> None:
        self.module = module
        self.types = module.types
        self.builder = Builder(module)
        self.resources = resources
        self.needs = dict.fromkeys(originals, 0)
        self.views: dict[Inst, dict[int, Inst]] = {each: {} for each in originals}
        self.frag_coord: Inst | None = None

    def run(self) -> None:
        for inst in image_operations(self.module):
            self.needs[self._checked(inst, image_root(inst.args[0]))] |= _needs(inst)
        builder = self.builder
        for function in self.module.functions:
            for block in function.blocks:
                builder.out = []
                for inst in block.body:
                    if is_image_operation(inst):
                        self._rewrite(inst)
                    elif inst.op == op.ImageTexelPointer:  # Any into a variable is gone.
                        raise refuse_choice(self.module, inst)
                    elif is_handle(inst.type):
                        continue
                    builder.out.append(inst)
                block.body = builder.out
        replacements: dict[Inst, list[Inst]] = {}
        for original, views in self.views.items():
            replacements[original] = self._named(original, views)
            del self.resources[original]
        replace_globals(self.module, replacements)

    def _checked(self, inst: Inst, root: Inst) -> Inst:
        if root not in self.views:
            raise refuse_choice(self.module, inst)
        return root

    def _rewrite(self, inst: Inst) -> None:
        """Load the handles anew, from the variables that suit this operation."""
        builder = self.builder
        builder.replacing(inst)
        old = inst.args[0]
        type = image_in(old.type)
        texture = self._texture(image_root(old), _needs(inst))
        handle = builder.emit(op.Load, type, [texture])
        if is_sampling(inst):
            kind = _SAMPLER if can_filter(texture, self.resources[texture]) else _NEAREST_SAMPLER
            if inst.op in DEPTH_COMPARISONS:
                kind = _COMPARING_SAMPLER
            sampler = self._sampler(self._checked(inst, sampler_root(old)), kind)
            handle = builder.emit(op.SampledImage, old.type, [handle, builder.load(sampler)])
        inst.args[0] = handle
        if type.literals[DIM] == Dim.SubpassData and inst.op == op.ImageRead:
            inst.args[1] = self._pixel()

    def _pixel(self) -> Inst:
        """Vulkan allows no offset from the fragment's own pixel."""
        types, builder = self.types, self.builder
        if self.frag_coord is None:
            origin = builder.out[-1]
            type = types.vector(types.f32, 4)
            self.frag_coord = new_variable(self.module, StorageClass.Input, type, "pixel", origin)
            self.frag_coord.decorate(Decoration.BuiltIn, (BuiltIn.FragCoord,))
            self.module.globals.append(self.frag_coord)
        position = builder.load(self.frag_coord)
        xy = builder.emit(op.VectorShuffle, types.vector(types.f32, 2), [position] * 2, (0, 1))
        return builder.emit(op.ConvertFToS, types.vector(types.i32, 2), [xy])

    def _sampler(self, original: Inst, kind: int) -> Inst:
        found = self.views[original].get(kind)
        if found is None:
            type = self.types.get(op.TypeSampler, [], (1,) if kind == _COMPARING_SAMPLER else ())
            found = self._add_view(original, kind, type)
        return found

    def _texture(self, original: Inst, need: int) -> Inst:
        image = image_in(original.type.element)
        needs = self.needs[original]
        holds_depth = bool(needs & _COMPARE) or (
            image.literals[DEPTH] == 1 and _can_be_depth(image)
        )
        is_depth = holds_depth and (need == _COMPARE or needs != _FLOATS) and need != _FLOATS
        kind = _DEPTH_TEXTURE if is_depth else _TEXTURE
        found = self.views[original].get(kind)
        if found is None:
            if is_depth and not _can_be_depth(image):
                message = f"WGSL has no depth texture of the shape of {quoted_name(original)}"
                raise self.module.unsupported(original, message, "use a 2D or cube texture")
            type = self._texture_type(original, image, is_depth)
            found = self._add_view(original, kind, type)
            self.resources[found].holds_depth = holds_depth
            if view_dimension(type) != view_dimension(image):
                self.resources[found].view_dimension = view_dimension(image)
        return found

    def _texture_type(self, original: Inst, image: Type, is_depth: bool) -> Type:
        dim, arrayed = image.literals[DIM], image.literals[ARRAYED]
        needs = self.needs[original]
        is_storage = image.literals[SAMPLED] == AS_STORAGE and dim != Dim.SubpassData
        if is_storage and dim == Dim.Cube:
            dim, arrayed = Dim.Dim2D, 1
        # WGSL's 1D textures have neither levels nor layers.
        if dim in (Dim.Rect, Dim.SubpassData) or (dim == Dim.Dim1D and (arrayed or not is_storage)):
            dim = Dim.Dim2D
        shape = (dim, 1 if is_depth else 0, arrayed, image.literals[MULTISAMPLED])
        format = image.literals[FORMAT]
        if not is_storage or (format == ImageFormat.Unknown and not needs & _WRITE):
            return self.types.get(
                op.TypeImage, image.members, (*shape, WITH_SAMPLER, ImageFormat.Unknown)
            )
        format = self.resources[original].format or format
        if format == ImageFormat.Unknown:
            format = self._assumed_format(original, image.element)
        access = _access(original, needs)
        if access == AccessQualifier.ReadWrite and FORMATS[format][2] is None:
            message = f"WebGPU cannot both read and write {FORMATS[format][0]} in one shader"
            help = "read one texture and write another, or change the format with --image-format"
            raise self.module.unsupported(original, message, help)
        return self.types.get(op.TypeImage, image.members, (*shape, AS_STORAGE, format, access))

    def _assumed_format(self, original: Inst, texel: Type) -> int:
        needs = self.needs[original]
        formats = _ASSUMED_FORMATS[4 if needs & _WRITE_MORE else 2 if needs & _WRITE_TWO else 1]
        format = formats[0 if texel.op == op.TypeFloat else 2 if texel.signed else 1]
        self.module.warn(
            original,
            f"the storage image {quoted_name(original)} has no format, which WGSL needs: "
            f"it becomes {FORMATS[format][0]}",
            f"choose it with --image-format {self.resources[original].key}=FORMAT",
        )
        return format

    def _add_view(self, original: Inst, kind: int, type: Type) -> Inst:
        view = new_variable(self.module, StorageClass.UniformConstant, type, "", original)
        for decoration in (Decoration.Coherent, Decoration.Volatile):
            if original.decoration(decoration) is not None:
                view.decorate(decoration)
        self.views[original][kind] = view
        self.resources[view] = self.resources[original].copy()
        return view

    def _named(self, original: Inst, views: dict[int, Inst]) -> list[Inst]:
        """The views, with first the one that is to keep the name and the binding."""
        is_combined = original.type.element.op == op.TypeSampledImage
        stems: set[str] = set()
        for kind in sorted(views) if original.name else []:
            stem = original.name + ("_sampler" if kind > _TEXTURE and is_combined else "")
            suffix = "_nearest" if kind == _NEAREST_SAMPLER and _SAMPLER in views else "_plain"
            views[kind].name = stem + suffix if stem in stems else stem
            stems.add(stem)
        return [views[kind] for kind in sorted(views)]


def _can_be_depth(image: Type) -> bool:
    is_float = image.element.op == op.TypeFloat
    return is_float and image.literals[SAMPLED] != AS_STORAGE and image.literals[DIM] != Dim.Dim3D


def _access(variable: Inst, needs: int) -> int:
    if needs & _WRITE:
        return AccessQualifier.ReadWrite if needs & _READ else AccessQualifier.WriteOnly
    if not needs & _READ and variable.decoration(Decoration.NonReadable):
        return AccessQualifier.WriteOnly
    return AccessQualifier.ReadOnly
