"""Texel formats by WebGPU's names, and the conversions that a texture unit would do for them."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import FPRoundingMode
from spirula.ir.builder import Builder
from spirula.ir.types import Types
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import with_lanes
from spirula.passes.common.formulas import Number, vector_of
from spirula.passes.numbers.half_bits import float_to_half, half_to_float

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_UNEVEN: Final = {"rgb10a2": [10, 10, 10, 2], "rg11b10": [11, 11, 10]}
_KINDS: Final = ("unorm", "snorm", "uint", "sint", "ufloat", "float")


def channel_type(types: Types, format: str) -> Type:
    """What a shader sees of each channel."""
    if format.endswith("int"):
        return types.i32 if format.endswith("sint") else types.u32
    return types.f32


def channel_suffix(scalar: Type) -> str:
    """How the name ends of a format that holds such numbers as they are."""
    return "float" if scalar.op == op.TypeFloat else "sint" if scalar.signed else "uint"


def convert_texel(builder: Builder, value: Inst, type: Type) -> Inst:
    """An instruction may want fewer channels than an image has, or another sign or width."""
    value = with_lanes(builder, value, type.lanes)
    if type.scalar.op == op.TypeFloat and value.type.scalar.width != type.scalar.width:
        return builder.emit(op.FConvert, type, [value])
    return builder.resize(value, type, value.type.scalar.signed)


class TexelFormat:
    """The channels of a texel lie side by side, red in the lowest bits."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.kind = next(kind for kind in _KINDS if name.endswith(kind))
        stem = name.removesuffix(self.kind)
        channels = stem.rstrip("0123456789")
        self.widths = _UNEVEN.get(stem) or [int(stem[len(channels) :])] * len(channels)
        self.size = sum(self.widths) // 8

    @property
    def has_alpha(self) -> bool:
        return len(self.widths) == 4

    def scalar(self, types: Types) -> Type:
        return channel_type(types, self.name)

    def stored(self, types: Types) -> Type:
        """What holds a texel, or several of those that are smaller than a word."""
        scalar = self.scalar(types) if self.widths[0] == 32 else types.u32
        return types.vector(scalar, self.size // 4) if self.size > 4 else scalar

    def decode(self, stored: Number) -> Number:
        """Four channels. Those that the format lacks are zero, and the alpha one."""
        if self.size == 16:
            return stored
        channels = stored.lanes()
        if self.widths[0] < 32:
            words, channels, start = channels, [], 0
            for width in self.widths:
                raised = words[start // 32] << (32 - start % 32 - width)
                bits = raised.with_sign(self.kind in ("sint", "snorm")) >> (32 - width)
                channels.append(self._widened(bits, width))
                start += width
        absent = [channels[0].like(value) for value in (0, 0, 0, 1)]
        return vector_of(channels + absent[len(channels) :])

    def encode(self, texel: Number) -> Number:
        if self.size == 16:
            return texel
        channels = [texel.lane(at) for at in range(len(self.widths))]
        if self.widths[0] == 32:
            return vector_of(channels)
        words = [Number(texel.build, texel.build.u32(0))] * ((self.size + 3) // 4)
        start = 0
        for at, width in enumerate(self.widths):
            bits = self._narrowed(channels[at], width) & ((1 << width) - 1)
            words[start // 32] = words[start // 32] | bits << start % 32
            start += width
        return vector_of(words)

    def _widened(self, bits: Number, width: int) -> Number:
        build = bits.build
        if self.kind.endswith("int"):
            return Number(build, build.bitcast(bits.inst, self.scalar(build.types)))
        if self.kind.endswith("float"):
            return half_to_float(bits << max(15 - width, 0))
        # The ends of the range are exact, which a quotient need not be.
        value, largest = bits.to_float(), self._largest(width)
        return (value.abs() >= largest).pick(value.apply(glsl_std.FSign), value / largest)

    def _narrowed(self, value: Number, width: int) -> Number:
        largest, bits = self._largest(width), value.bits()
        if self.kind == "uint":
            return bits.min(largest)
        if self.kind == "sint":
            return bits.with_sign().min(largest).max(~largest).with_sign(False)
        if self.kind == "float":
            return float_to_half(value, FPRoundingMode.RTE)
        is_nan = (bits & 0x7FFFFFFF) > 0x7F800000
        if self.kind == "ufloat":
            half = is_nan.pick(0x7FFF, float_to_half(value, FPRoundingMode.RTZ))
            return (half >= 0x8000).pick(0, half >> (15 - width))
        clamped = is_nan.pick(0, value).max(-1 if self.kind == "snorm" else 0).min(1)
        rounded = (clamped * largest).apply(glsl_std.RoundEven)
        return rounded.convert(op.ConvertFToS, bits.type)

    def _largest(self, width: int) -> int:
        return (1 << (width - 1 if self.kind in ("sint", "snorm") else width)) - 1
