"""Sampling, gathers, texel loads and stores, and queries.

What a texture is comes from its variable. The instructions may still speak of the image that the
source declared, where a pass has put a 2D texture for a 1D one, or a 2D array for a storage cube.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Dim, ImageOperands
from spirula.ir import opcodes
from spirula.ir.images import (
    ARRAYED,
    AS_STORAGE,
    DEPTH,
    DEPTH_COMPARISONS,
    DIM,
    MULTISAMPLED,
    SAMPLED,
    count_axes,
    image_in,
    image_operands,
)
from spirula.ir.values import Inst, Type
from spirula.wgsl.body import DERIVATIVES, SHARED, Body
from spirula.wgsl.composites import extract, is_separable, swizzle
from spirula.wgsl.literals import is_between, lane_values
from spirula.wgsl.terms import CONSTANT, LANES, RUNTIME, Binary, Construction, Term, call, member
from spirula.wgsl.usage import is_transparent


def spell_texture(body: Body, inst: Inst) -> Term | None:
    """None for a store, which is written as a statement."""
    access = _Access(body, inst)
    if access.texture.type.op != op.TypeImage:
        help = "choose between the results instead, or use an array texture"
        return body.unit.refuse(inst, "a texture chosen at run time", help)
    body.stage = RUNTIME
    if inst.op >= op.ImageQuerySizeLod:
        return body.reinterpret(access.query(), inst.type)
    if inst.op == op.ImageWrite:
        access.store()
        return None
    if inst.op == op.ImageFetch or inst.op == op.ImageRead:
        return access.load()
    if inst.op == op.ImageGather or inst.op == op.ImageDrefGather:
        return access.gather()
    return access.sample()


def handle(body: Body, value: Inst, wants_sampler: bool = False) -> Term:
    """The texture, or the sampler, that a value comes from."""
    while is_transparent(value):
        value = value.args[1 if wants_sampler and value.op == op.SampledImage else 0]
    return body.take(value)


class _Access:
    """One instruction on a texture, with its operands sorted out."""

    def __init__(self, body: Body, inst: Inst) -> None:
        self.body = body
        self.types = body.types
        self.inst = inst
        self.texture = handle(body, inst.args[0])
        self.declared = image_in(inst.args[0].type)
        self.image = self.texture.type if self.texture.type.op == op.TypeImage else self.declared
        self.is_storage = self.image.literals[SAMPLED] == AS_STORAGE
        self.is_depth = self.image.literals[DEPTH] == 1 and not self.is_storage
        self.is_arrayed = self.image.literals[ARRAYED] != 0
        self.is_widened = count_axes(self.declared) < count_axes(self.image)
        self.axes = min(count_axes(self.declared), count_axes(self.image))
        self.operands = image_operands(inst)

    def sample(self) -> Term:
        body, inst = self.body, self.inst
        if ImageOperands.MinLod in self.operands:
            help = "set lodMinClamp in the sampler"
            return self._refuse("a depth comparison with a minimum level of detail", help)
        arguments = self._sampling_arguments()
        name = self._compare_level() if inst.op in DEPTH_COMPARISONS else self._level(arguments)
        offset = self._offset()
        if offset is not None:
            if not _is_small_constant(offset):
                help = "add it to the coordinates, divided by the texture's size"
                return self._refuse("a sampling offset that is not a constant from -8 to 7", help)
            arguments.append(offset)
        if not name.endswith(("Level", "Grad")):
            body.cooperate(DERIVATIVES)
        return self._result(name, arguments)

    def _level(self, arguments: list[Term]) -> str:
        """Add the arguments that choose the level, and return the builtin that takes them."""
        body = self.body
        if ImageOperands.Lod in self.operands:
            level = self._float(self.operands[ImageOperands.Lod][0])
            arguments.append(self._nearest(level) if self.is_depth else level)
            return "textureSampleLevel"
        for bit, name in ((ImageOperands.Bias, "Bias"), (ImageOperands.Grad, "Grad")):
            if bit in self.operands:
                if self.is_depth:
                    help = "sample it at an explicit level, or bind it again without comparison"
                    self._refuse(f"sampling a depth texture with {name}", help)
                for operand in self.operands[bit]:
                    term = self._float(operand)
                    is_gradient = bit == ImageOperands.Grad
                    zero = body.unit.number(self.types.f32, 0)
                    arguments.append(self._widened(term, zero) if is_gradient else term)
                return "textureSample" + name
        return "textureSample"

    def _compare_level(self) -> str:
        for bit in (ImageOperands.Bias, ImageOperands.Lod, ImageOperands.Grad):
            for operand in self.operands.get(bit, []):
                if not is_between(self.body.peek(operand).constant, 0.0, 0.0):
                    help = "compare at level 0, or load the depth and compare in the shader"
                    self._refuse("a depth comparison with a bias, a level or gradients", help)
                    break
        is_explicit = ImageOperands.Lod in self.operands or ImageOperands.Grad in self.operands
        return "textureSampleCompareLevel" if is_explicit else "textureSampleCompare"

    def gather(self) -> Term:
        body, inst = self.body, self.inst
        if ImageOperands.Bias in self.operands or ImageOperands.Lod in self.operands:
            return self._refuse("a gather from a level other than 0", "bind a view of that level")
        arguments = self._sampling_arguments()
        before: list[Term] = []
        if inst.op == op.ImageGather and not self.is_depth:
            component = body.take(inst.args[2])
            if not is_between(component.constant, 0.0, 3.0) or component.constant is None:
                return self._refuse("a gather of a component that is not fixed", "use a constant")
            before.append(body.unit.constant(component.constant))
        offsets = self.operands.get(ImageOperands.ConstOffsets) or self.operands.get(
            ImageOperands.Offsets
        )
        if not offsets:
            return self._gather_at(before, arguments, self._offset())
        # Each offset names one texel: the corner of its footprint that a gather returns last.
        arguments[2:] = [body.share(argument) for argument in arguments[2:]]
        table = body.share(body.take(offsets[0]))
        texels = []
        for index in range(4):
            offset = body.with_sign(extract(body, table, index), True)
            texels.append(extract(body, self._gather_at(before, arguments, offset), 3))
        return body.construct(inst.type, texels)

    def _gather_at(self, before: list[Term], arguments: list[Term], offset: Term | None) -> Term:
        body = self.body
        arguments = list(arguments)
        if offset is not None and _is_small_constant(offset):
            arguments.append(offset)
        elif offset is not None:
            pair = arguments[2].type
            size = body.construct(pair, [call("textureDimensions", [self.texture], pair)])
            step = Binary(body.construct(pair, [offset]), "/", size, pair)
            arguments[2] = Binary(arguments[2], "+", step, pair)
        name = "textureGather" if self.inst.op == op.ImageGather else "textureGatherCompare"
        return self._fitted(call(name, before + arguments, self._texel_type()))

    def _sampling_arguments(self) -> list[Term]:
        """Texture, sampler, coordinates, and the layer and the reference depth if there are any."""
        body, inst = self.body, self.inst
        is_projective = opcodes.is_projective_sample(inst.op)
        if self.declared.literals[DIM] == Dim.Rect:
            self._refuse("sampling a rectangle texture", "use a 2D one, with coordinates up to 1")
        given = self._float(inst.args[1])
        if is_projective or self._repeats(given):
            given = body.share(given)
        after = [self._nearest(extract(body, given, self.axes))] if self.is_arrayed else []
        point = swizzle(body, given, LANES[: self.axes])
        if inst.op in DEPTH_COMPARISONS:
            after.append(self._float(inst.args[2]))
        if is_projective:
            divisor = body.hide(extract(body, given, self.axes))
            point = Binary(point, "/", divisor, point.type)
            after = [Binary(depth, "/", divisor, depth.type) for depth in after]
        middle = body.unit.constant(body.unit.module.constants.real(self.types.f32, 0.5))
        sampler = handle(body, inst.args[0], True)
        return [self.texture, sampler, self._widened(point, middle), *after]

    def load(self) -> Term:
        body = self.body
        arguments = self._texel_arguments()
        chosen = self.operands.get(ImageOperands.Sample) or self.operands.get(ImageOperands.Lod)
        if self.is_storage:
            body.touch(SHARED, 0)
        elif chosen:
            arguments.append(self._not_negative(body.take(chosen[0])))
        else:
            arguments.append(body.unit.number(self.types.i32, 0))
        return self._result("textureLoad", arguments)

    def store(self) -> None:
        body = self.body
        arguments = self._texel_arguments()
        texel = body.take(self.inst.args[2])
        wanted = self._texel_type()
        if wanted.element.op == op.TypeFloat:
            texel = body.as_float(texel, 32)
        texel = body.with_sign(texel, wanted.element.signed)
        if texel.type.lanes < 4:
            padding = [body.unit.number(wanted.element, 0)] * (4 - texel.type.lanes)
            texel = body.construct(wanted, [texel, *padding])
        body.touch(0, SHARED)
        body.line(call("textureStore", [*arguments, texel], wanted).text + ";")

    def _texel_arguments(self) -> list[Term]:
        body = self.body
        if self.is_storage and ImageOperands.Lod in self.operands:
            self._refuse("a level of a storage image", "bind a view of that level")
        given = body.take(self.inst.args[1])
        if self._repeats(given):
            given = body.share(given)
        point = swizzle(body, given, LANES[: self.axes])
        point = self._widened(point, body.unit.number(point.type.scalar, 0))
        layer = [extract(body, given, self.axes)] if self.is_arrayed else []
        offset = self._offset()
        if offset is not None:
            point = body.hide(point)
            point = Binary(point, "+", body.reinterpret(offset, point.type), point.type)
        return [self.texture, point, *layer]

    def query(self) -> Term:
        body, inst = self.body, self.inst
        u32 = self.types.u32
        if inst.op == op.ImageQueryLevels:
            if self.is_storage or self.image.literals[MULTISAMPLED]:
                return body.unit.number(u32, 1)
            return call("textureNumLevels", [self.texture], u32)
        if inst.op == op.ImageQuerySamples:
            return call("textureNumSamples", [self.texture], u32)
        arguments = [self.texture]
        if inst.op == op.ImageQuerySizeLod and not self.is_storage:
            arguments.append(self._not_negative(body.take(inst.args[1])))
        axes = 2 if self.image.literals[DIM] == Dim.Cube else count_axes(self.image)
        size = call(
            "textureDimensions", arguments, self.types.vector(u32, axes) if axes > 1 else u32
        )
        if self.is_widened:
            size = member(size, "x", u32)
        if inst.type.lanes == size.type.lanes:
            return size
        layers = call("textureNumLayers", [self.texture], u32)
        if self.declared.literals[DIM] == Dim.Cube and self.image.literals[DIM] != Dim.Cube:
            layers = Binary(layers, "/", body.unit.number(u32, 6), u32)
        return body.construct(self.types.shaped_like(inst.type, u32), [size, layers])

    def _repeats(self, coordinates: Term) -> bool:
        """Whether taking the point and the layer from them would spell them twice."""
        return self.is_arrayed and not (
            is_separable(self.body, coordinates, 0, self.axes)
            and is_separable(self.body, coordinates, self.axes, 1)
        )

    def _offset(self) -> Term | None:
        body = self.body
        given = self.operands.get(ImageOperands.ConstOffset) or self.operands.get(
            ImageOperands.Offset
        )
        if not given:
            return None
        term = body.take(given[0])
        if term.constant is None:
            return self._widened(body.with_sign(term, True), body.unit.number(self.types.i32, 0))
        constants = body.unit.module.constants
        lanes = [int(value) for value in lane_values(term.constant)] + [0] * self.is_widened
        parts = [constants.number(self.types.i32, lane) for lane in lanes]
        if len(parts) == 1:
            return body.unit.constant(parts[0])
        type = self.types.vector(self.types.i32, len(parts))
        return body.unit.constant(constants.composite(type, parts))

    def _float(self, operand: Inst) -> Term:
        return self.body.as_float(self.body.take(operand), 32)

    def _nearest(self, term: Term) -> Term:
        """A layer or a level, which SPIR-V gives as a float."""
        known = lane_values(term.constant)
        if known:
            return self.body.unit.number(self.types.i32, round(min(max(known[0], 0.0), 65535.0)))
        if isinstance(term, Construction) and term.parts[0].type.op == op.TypeInt:
            return self.body.hide(term.parts[0])  # It was an integer before.
        rounded = call("round", [self.body.hide(term)], term.type)
        return self.body.construct(self.types.i32, [rounded])

    def _not_negative(self, term: Term) -> Term:
        return term if is_between(term.constant, 0.0, 255.0) else self.body.hide(term)

    def _widened(self, term: Term, second: Term) -> Term:
        if not self.is_widened:
            return term
        return self.body.construct(self.types.vector(term.type, 2), [term, second])

    def _texel_type(self) -> Type:
        return self.types.vector(self.image.element, 4)

    def _result(self, name: str, arguments: list[Term]) -> Term:
        if not self.is_depth:
            return self._fitted(call(name, arguments, self._texel_type()))
        depth = call(name, arguments, self.types.f32)
        if self.inst.type.lanes == 1:
            return self._fitted(depth)
        unit = self.body.unit
        zero = unit.number(self.types.f32, 0)
        one = unit.constant(unit.module.constants.real(self.types.f32, 1.0))
        return self._fitted(self.body.construct(self._texel_type(), [depth, zero, zero, one]))

    def _fitted(self, texel: Term) -> Term:
        """A texel as the instruction's type, which may be shorter, or of another sign or width."""
        type = self.inst.type
        texel = swizzle(self.body, texel, LANES[: type.lanes])
        if type.scalar.op == op.TypeFloat and texel.type is not type:
            return self.body.construct(type, [texel])
        return self.body.reinterpret(texel, type)

    def _refuse(self, construct: str, help: str) -> Term:
        return self.body.unit.refuse(self.inst, construct, help)


def _is_small_constant(offset: Term) -> bool:
    return offset.stage == CONSTANT and is_between(offset.constant, -8.0, 7.0)
