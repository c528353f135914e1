"""OpenCL's samplers, computed from texel fetches by the formulas of its specification.

WebGPU's samplers have no border and no unnormalized coordinates, and filter neither integers nor
32-bit floats; Vulkan's take unnormalized coordinates only in two dimensions.
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import SamplerAddressingMode
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.passes.to_compute.interface.textures import Texture

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The parts of OpenCL's `CLK_` flags.
NORMALIZED: Final = 0x01
ADDRESSING: Final = 0x0E
NEAREST: Final = 0x10
LINEAR: Final = 0x20


def may_have_border(flags: Inst) -> bool:
    known = known_bits(flags)
    return known is None or known & ADDRESSING == SamplerAddressingMode.Clamp << 1


def _border(builder: Builder, scalar: Type, alpha: Inst) -> Inst:
    constants = builder.constants
    zero = constants.zero(scalar)
    one = constants.real(scalar, 1.0) if scalar.op == op.TypeFloat else constants.number(scalar, 1)
    known = known_bits(alpha)
    if known is None:
        last = builder.select(builder.compare(op.INotEqual, alpha, builder.u32(0)), one, zero)
    else:
        last = one if known else zero
    return builder.construct(builder.types.vector(scalar, 4), [zero, zero, zero, last])


class Sampling:
    """One read. `flags` is a constant, or an override. So is `border_alpha`, which is 0 or 1.

    The code has no branches: what the flags do not ask for is dead, here or in the driver.
    """

    def __init__(self, builder: Builder, texture: Texture, flags: Inst, border_alpha: Inst) -> None:
        self._b = builder
        self._texture = texture
        self._flags = flags
        self._border = _border(builder, texture.scalar, border_alpha)
        self._size, self._layers = texture.size(builder)
        self._layer: Inst | None = None

    def read(self, given: Inst) -> Inst:
        b = self._b
        coordinate, layer = self._texture.split(b, given)
        if layer is not None and self._layers is not None:
            self._layer = self._nearest_layer(layer, b.binary_by(op.ISub, self._layers, 1))
        if coordinate.type.scalar.op == op.TypeInt:
            return self._texel(coordinate)
        size = b.emit(op.ConvertUToF, coordinate.type, [self._size])
        scaled = b.binary(op.FMul, self._wrapped(coordinate), size)
        position = b.select(self._has(NORMALIZED, NORMALIZED), scaled, coordinate)
        texel = self._texel(self._floor(position, size))
        if texel.type.scalar.op != op.TypeFloat:
            return texel
        return b.select(self._has(LINEAR, LINEAR), self._blend(position, size), texel)

    def _nearest_layer(self, layer: Inst, last: Inst) -> Inst:
        b = self._b
        if layer.type.op == op.TypeInt:
            return b.emit(glsl_std.SClamp, last.type, [layer, b.u32(0), last])
        ends = [self._real(layer, 0.0), b.emit(op.ConvertUToF, layer.type, [last])]
        near = b.emit(glsl_std.FClamp, layer.type, [b.unary(glsl_std.RoundEven, layer), *ends])
        return b.emit(op.ConvertFToU, last.type, [near])

    def _has(self, mask: int, value: int) -> Inst:
        b = self._b
        masked = b.binary_by(op.BitwiseAnd, self._flags, mask)
        known = known_bits(masked)
        if known is not None:
            return b.constants.number(b.types.boolean, 1 if known == value else 0)
        return b.compare(op.IEqual, masked, b.u32(value))

    def _addresses_by(self, mode: int) -> Inst:
        return self._has(ADDRESSING, mode << 1)

    def _real(self, like: Inst, value: float) -> Inst:
        return self._b.constants.real(like.type, value)

    def _wrapped(self, coordinate: Inst) -> Inst:
        b = self._b
        repeated = b.binary(op.FSub, coordinate, b.unary(glsl_std.Floor, coordinate))
        half = b.binary(op.FMul, coordinate, self._real(coordinate, 0.5))
        even = b.binary(op.FMul, b.unary(glsl_std.RoundEven, half), self._real(half, 2.0))
        mirrored = b.unary(glsl_std.FAbs, b.binary(op.FSub, coordinate, even))
        plain = b.select(self._addresses_by(SamplerAddressingMode.Repeat), repeated, coordinate)
        return b.select(self._addresses_by(SamplerAddressingMode.RepeatMirrored), mirrored, plain)

    def _floor(self, position: Inst, size: Inst) -> Inst:
        """All positions further out read the same texels, and might not fit an integer."""
        b = self._b
        args = [b.unary(glsl_std.Floor, position), self._real(position, -2.0), size]
        near = b.emit(glsl_std.FClamp, position.type, args)
        return b.emit(op.ConvertFToS, self._size.type, [near])

    def _texel(self, index: Inst) -> Inst:
        b, size = self._b, self._size
        zero, last = b.like(size, 0), b.binary_by(op.ISub, size, 1)
        raised = b.select(
            b.compare(op.SLessThan, index, zero), b.binary(op.IAdd, index, size), index
        )
        is_beyond = b.compare(op.SGreaterThan, index, last)
        repeated = b.select(is_beyond, b.binary(op.ISub, index, size), raised)
        wanted = b.select(self._addresses_by(SamplerAddressingMode.Repeat), repeated, index)
        inside = b.emit(glsl_std.SClamp, size.type, [wanted, zero, last])
        texel = self._texture.read(b, inside, self._layer)
        is_outside = b.compare(op.INotEqual, inside, index)
        if size.type.lanes > 1:
            is_outside = b.emit(op.Any, b.types.boolean, [is_outside])
        bordered = b.select(is_outside, self._border, texel)
        return b.select(self._addresses_by(SamplerAddressingMode.Clamp), bordered, texel)

    def _blend(self, position: Inst, size: Inst) -> Inst:
        b = self._b
        shifted = b.binary(op.FSub, position, self._real(position, 0.5))
        first = self._floor(shifted, size)
        weights = b.binary(op.FSub, shifted, b.unary(glsl_std.Floor, shifted))
        axes = range(size.type.lanes)
        texels = []
        for corner in range(1 << len(axes)):
            steps = [b.u32(corner >> axis & 1) for axis in axes]
            step = b.construct(first.type, steps) if len(axes) > 1 else steps[0]
            texels.append(self._texel(b.binary(op.IAdd, first, step)))
        for axis in axes:
            weight = b.splat(b.extract(weights, axis) if len(axes) > 1 else weights, 4)
            texels = [
                b.emit(glsl_std.FMix, weight.type, [texels[at], texels[at + 1], weight])
                for at in range(0, len(texels), 2)
            ]
        return texels[0]
