"""The level of detail, and the face of a cube, by the formulas of Vulkan's "Image Operations"."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Dim, ImageOperands
from spirula.ir import opcodes
from spirula.ir.images import ARRAYED, DIM, count_axes, image_in, image_operands
from spirula.ir.values import Inst
from spirula.passes.common.formulas import Formulas, Number, vector_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# WGSL's logarithm of 0 is undefined. That of this, which gives the level -63, is not.
_LEAST_SQUARE: Final = 2.0**-126


class Footprint:
    """Where one instruction samples. `texture` is the handle that is measured."""

    def __init__(self, build: Formulas, inst: Inst, texture: Inst) -> None:
        self._build = build
        self._texture = texture
        self._operands = image_operands(inst)
        image = image_in(inst.args[0].type)
        axes = count_axes(image)
        given = Number(build, inst.args[1]).resize(32)
        self._is_cube = image.literals[DIM] == Dim.Cube
        self._point = vector_of([given.lane(axis) for axis in range(axes)])
        if opcodes.is_projective_sample(inst.op):
            self._point = self._point / given.lane(axes).spread(self._point)
        has_layer = image.literals[ARRAYED] != 0 and inst.op != op.ImageQueryLod
        self.layer = given.lane(axes) if has_layer else None

    def operand(self, bit: int, position: int = 0) -> Number | None:
        found = self._operands.get(bit)
        return None if found is None else Number(self._build, found[position], True).resize(32)

    def sizes(self, level: Inst) -> list[Number]:
        """The texels along each axis, and then the layers."""
        build, image = self._build, self._texture.type
        lanes = (2 if image.literals[DIM] == Dim.Cube else count_axes(image)) + image.literals[
            ARRAYED
        ]
        type = build.types.vector(build.types.i32, lanes) if lanes > 1 else build.types.i32
        size = build.emit(op.ImageQuerySizeLod, type, [self._texture, level])
        return Number(build, size, True).lanes()

    def last_level(self) -> Number:
        build = self._build
        count = build.emit(op.ImageQueryLevels, build.types.u32, [self._texture])
        return (Number(build, count) - 1).to_float()

    def coordinates(self) -> tuple[list[Number], Number | None]:
        """Normalized ones. For a cube they are on a face, whose number comes with them."""
        if not self._is_cube:
            return self._point.lanes(), None
        face = _Face(self._point)
        s, t, major = face.project(self._point)
        return [s / major * 0.5 + 0.5, t / major * 0.5 + 0.5], face.number()

    def level(self) -> Number:
        """With its bias, and before any clamp. That is λ' for a sampler that is not anisotropic."""
        explicit = self.operand(ImageOperands.Lod)
        if explicit is not None:
            return explicit
        steps = [self._step(0, op.DPdx), self._step(1, op.DPdy)]
        sizes = self.sizes(self._build.u32(0))
        scale = vector_of([size.to_float() for size in sizes[: steps[0].type.lanes]])
        across, down = _square(steps[0] * scale), _square(steps[1] * scale)
        level = across.max(down).max(_LEAST_SQUARE).apply(glsl_std.Log2) * 0.5
        bias = self.operand(ImageOperands.Bias)
        return level if bias is None else level + bias

    def _step(self, position: int, derivative: int) -> Number:
        """How the coordinates change from one pixel to the next."""
        step = self.operand(ImageOperands.Grad, position)
        if step is None:
            step = self._point.apply(derivative)
        if not self._is_cube:
            return step
        face = _Face(self._point)
        s, t, major = face.project(self._point)
        ds, dt, d_major = face.project(step)
        change = vector_of([ds * major - s * d_major, dt * major - t * d_major])
        return change / (major * major * 2).spread(change)


class _Face:
    """The face at which a direction points. In a tie z wins, and then y."""

    def __init__(self, direction: Number) -> None:
        x, y, z = direction.abs().lanes()
        self._is_z = (z >= x) & (z >= y)
        self._is_y = y >= x
        self._is_negative = self._pick(direction.lanes()) < 0

    def number(self) -> Number:
        return self._is_z.pick(4, self._is_y.pick(2, 0)) + self._is_negative.pick(1, 0)

    def project(self, vector: Number) -> tuple[Number, Number, Number]:
        """Its parts along the face's two axes, and towards the face."""
        x, y, z = vector.lanes()
        sign = self._is_negative.pick(-1.0, 1.0)
        s, t = self._pick([-z * sign, x, x * sign]), self._pick([-y, z * sign, -y])
        return s, t, self._pick([x, y, z]) * sign

    def _pick(self, by_axis: list[Number]) -> Number:
        return self._is_z.pick(by_axis[2], self._is_y.pick(by_axis[1], by_axis[0]))


def _square(vector: Number) -> Number:
    if vector.type.lanes == 1:
        return vector * vector
    build = vector.build
    return Number(build, build.emit(op.Dot, build.types.f32, [vector.inst, vector.inst]))
