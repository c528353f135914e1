"""The sampling that WGSL lacks: of integers, with a least level, and the query for the level.

No shader can ask a sampler how it is set. Where the result depends on that, the host says it in a
uniform buffer.
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Decoration, Dim, ImageOperands, StorageClass
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.images import (
    ARRAYED,
    DEPTH_COMPARISONS,
    DIM,
    MULTISAMPLED,
    image_in,
    image_operands,
    set_image_operands,
)
from spirula.ir.module import Function, Module
from spirula.ir.values import Annotation, Inst, Type
from spirula.passes.common.editing import chain, new_variable
from spirula.passes.common.formulas import Formulas, Number, vector_of
from spirula.passes.common.resources import SAMPLER_STATE, Resource, view_dimension
from spirula.passes.to_wgsl.levels import Footprint
from spirula.passes.to_wgsl.textures import image_root, refuse_choice, sampler_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The members of a sampler's state, as GPUSamplerDescriptor names them. The last two are floats.
_STATE: Final = (
    "address_mode_u", "address_mode_v", "address_mode_w", "mipmap_filter", "lod_min_clamp",
    "lod_max_clamp",
)  # fmt: skip
_MIPMAP_FILTER: Final = 3
_LOD_MIN: Final = 4
_LOD_MAX: Final = 5
_CLAMP_TO_EDGE: Final = 0
_REPEAT: Final = 1
# Far outside any texture, and near enough to add an offset without overflow.
_FARTHEST: Final = 2.0**30


def lower_sampling(module: Module, resources: dict[Inst, Resource]) -> None:
    """Arrays of descriptors must be split already, and no function take an image."""
    lowering = _Lowering(module, resources)
    for function in list(module.functions):
        if any(_is_lacking(inst) for block in function.blocks for inst in block.body):
            lowering.run(function)


def _is_lacking(inst: Inst) -> bool:
    """Comparisons and rectangle textures are left for the writer to refuse."""
    if not opcodes.is_image_sample(inst.op) and inst.op != op.ImageQueryLod:
        return False
    image = image_in(inst.args[0].type)
    if inst.op in DEPTH_COMPARISONS or image.literals[DIM] == Dim.Rect:
        return False
    is_clamped = ImageOperands.MinLod in image_operands(inst)
    return is_clamped or inst.op == op.ImageQueryLod or image.element.op == op.TypeInt


def _nearest(level: Number) -> Number:
    return (level + 0.5).apply(glsl_std.Ceil) - 1


def _address(index: Number, size: Number, mode: Number) -> Number:
    """Both ways to repeat start from the mirror image of what is below zero."""
    is_below = index < 0
    folded = is_below.pick(~index, index).with_sign(False)
    last, within = size - 1, folded % size.bits()
    within = Number(size.build, size.build.bitcast(within.inst, size.type), True)
    is_reversed = mode.equals(_REPEAT).pick(is_below, ((folded / size.bits()) & 1).equals(1))
    repeated = is_reversed.pick(last - within, within)
    return mode.equals(_CLAMP_TO_EDGE).pick(index.max(0).min(last), repeated)


class _Lowering(Formulas):
    def __init__(self, module: Module, resources: dict[Inst, Resource]) -> None:
        super().__init__(module)
        self._resources = resources
        self._states: dict[Inst, Inst] = {}
        self._state_type: Type | None = None
        self._faces: dict[Inst, Inst] = {}

    def run(self, function: Function) -> None:
        # The values of which more than the second lane is used.
        whole = {
            arg
            for inst in function.instructions()
            if inst.op != op.CompositeExtract or inst.literals != (1,)
            for arg in inst.args
        }
        for block in function.blocks:
            self.out = []
            for inst in block.body:
                self.replacing(inst)
                if not _is_lacking(inst):
                    self.out.append(inst)
                elif inst.op == op.ImageQueryLod:
                    inst.forward = self._query(inst, inst in whole)
                elif image_in(inst.args[0].type).element.op == op.TypeInt:
                    inst.forward = self._sample_integers(inst)
                else:
                    inst.forward = self._sample_clamped(inst)
            block.body = self.out
        function.follow_forwards()

    def _texture(self, inst: Inst) -> Inst:
        return self.emit(op.Image, image_in(inst.args[0].type), [inst.args[0]])

    def _query(self, inst: Inst, wants_accessed: bool) -> Inst:
        footprint = Footprint(self, inst, self._texture(inst))
        accessed = level = footprint.level()
        if wants_accessed:
            clamped = self._clamped(inst, footprint, level)
            accessed = self._state(inst, _MIPMAP_FILTER).equals(0).pick(_nearest(clamped), clamped)
        return vector_of([accessed, level]).resize(inst.type.scalar.width).inst

    def _sample_clamped(self, inst: Inst) -> Inst:
        """The device chooses the level as ever, unless that is below the least."""
        footprint = Footprint(self, inst, self._texture(inst))
        least, operands = footprint.operand(ImageOperands.MinLod), image_operands(inst)
        assert least is not None
        del operands[ImageOperands.MinLod]
        free = self._sample(inst, inst.op, operands)
        if known_bits(least.inst) == 0:
            return free
        for bit in (ImageOperands.Bias, ImageOperands.Grad):
            operands.pop(bit, None)
        operands[ImageOperands.Lod] = [least.inst]
        is_projective = opcodes.is_projective_sample(inst.op)
        explicit = op.ImageSampleProjExplicitLod if is_projective else op.ImageSampleExplicitLod
        clamped = self._sample(inst, explicit, operands)
        return self.select((footprint.level() < least).inst, clamped, free)

    def _sample(self, inst: Inst, opcode: int, operands: dict[int, list[Inst]]) -> Inst:
        sample = self.emit(opcode, inst.type, inst.args[:2])
        set_image_operands(sample, operands)
        return sample

    def _sample_integers(self, inst: Inst) -> Inst:
        """Vulkan lets no sampler filter them, so this is the nearest texel of the nearest level."""
        is_cube = image_in(inst.args[0].type).literals[DIM] == Dim.Cube
        texture = self.load(self._as_layers(inst)) if is_cube else self._texture(inst)
        footprint = Footprint(self, inst, texture)
        level = _nearest(self._clamped(inst, footprint, footprint.level())).to_integer().inst
        sizes = footprint.sizes(level)
        coordinates, face = footprint.coordinates()
        offset = footprint.operand(ImageOperands.ConstOffset)
        offset = offset or footprint.operand(ImageOperands.Offset)
        texel: list[Number] = []
        for axis, coordinate in enumerate(coordinates):
            scaled = (coordinate * sizes[axis].to_float()).apply(glsl_std.Floor)
            index = self._signed(scaled.max(-_FARTHEST).min(_FARTHEST).to_integer())
            if offset is not None:
                index = index + self._signed(offset.lane(axis))
            mode = Number(self, self.u32(_CLAMP_TO_EDGE)) if is_cube else self._state(inst, axis)
            wrapped = self.call("address(index, size, mode)", _address, [index, sizes[axis], mode])
            texel.append(self._signed(wrapped))
        layer = footprint.layer
        if layer is not None:
            last = (sizes[-1] / (6 if is_cube else 1) - 1).to_float()
            layer = self._signed(layer.apply(glsl_std.RoundEven).max(0).min(last).to_integer())
        if face is not None:
            layer = self._signed(face) if layer is None else layer * 6 + self._signed(face)
        position = vector_of(texel if layer is None else [*texel, layer]).inst
        return self.emit(op.ImageFetch, inst.type, [texture, position, level], (ImageOperands.Lod,))

    def _signed(self, integer: Number) -> Number:
        return Number(self, self.bitcast(integer.inst, self.types.i32), True)

    def _clamped(self, inst: Inst, footprint: Footprint, level: Number) -> Number:
        """To what the instruction and the sampler allow, and to the levels that there are."""
        least = footprint.operand(ImageOperands.MinLod)
        level = (level if least is None else level.max(least)).max(self._state(inst, _LOD_MIN))
        return level.min(self._state(inst, _LOD_MAX)).min(footprint.last_level()).max(0)

    def _resource(self, inst: Inst, variable: Inst) -> Resource:
        if variable not in self._resources:
            raise refuse_choice(self.module, inst)
        return self._resources[variable].copy()

    def _state(self, inst: Inst, member: int) -> Number:
        sampler, type = sampler_root(inst.args[0]), self._declare_state_type()
        if sampler not in self._states:
            resource = self._resource(inst, sampler)
            resource.kind = SAMPLER_STATE
            name = f"{sampler.name or 'sampler'}_state"
            self._states[sampler] = self._add(StorageClass.Uniform, type, name, sampler, resource)
        pointer = chain(self, self._states[sampler], [self.u32(member)], type.members[member])
        return Number(self, self.load(pointer))

    def _declare_state_type(self) -> Type:
        if self._state_type is None:
            types = self.types
            block = types.struct([types.u32] * _LOD_MIN + [types.f32] * 2, "SamplerState")
            block.decorations = [Annotation(Decoration.Block)]
            for index, name in enumerate(_STATE):
                block.member_names[index] = name
                block.member_decorations[index] = [Annotation(Decoration.Offset, (4 * index,))]
            self._state_type = block
        return self._state_type

    def _as_layers(self, inst: Inst) -> Inst:
        """WGSL loads no texel from a cube, so the host also binds its faces as an array."""
        cube, image = image_root(inst.args[0]), image_in(inst.args[0].type)
        if cube not in self._faces:
            resource = self._resource(inst, cube)
            resource.view_dimension = view_dimension(image)
            form = (
                Dim.Dim2D,
                *image.literals[DIM + 1 : ARRAYED],
                1,
                *image.literals[MULTISAMPLED:],
            )
            type = self.types.get(op.TypeImage, image.members, form)
            name = f"{cube.name or 'cube'}_faces"
            self._faces[cube] = self._add(StorageClass.UniformConstant, type, name, cube, resource)
        return self._faces[cube]

    def _add(self, space: int, type: Type, name: str, origin: Inst, resource: Resource) -> Inst:
        variable = new_variable(self.module, space, type, name, origin)
        self.module.globals.append(variable)
        self._resources[variable] = resource
        return variable
