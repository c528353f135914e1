"""What a kernel needs to know of an image's format, which no shader can ask a texture.

It comes from `--image-format`, or else from overrides that the host sets.
"""

from __future__ import annotations

from spirula.analysis.spec_values import is_override
from spirula.grammar import op
from spirula.grammar.enums import ImageChannelDataType, ImageChannelOrder, SamplerAddressingMode
from spirula.ir.constants import known_bits
from spirula.ir.images import DEPTH
from spirula.ir.values import CHECKS_DIVISOR, SET_BY_HOST, Inst
from spirula.passes.images.formats import TexelFormat
from spirula.passes.to_compute.interface.kernels import Argument, Interface
from spirula.passes.to_compute.interface.sampling import ADDRESSING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_NOT_GIVEN: Final = 2
# For each query, its override's name and key in the reflection, and OpenCL's value for SPIR-V's 0.
_QUERIES: Final = {
    op.ImageQueryOrder: ("channel_order", "channelOrderOverride", 0x10B0),
    op.ImageQueryFormat: ("channel_data_type", "channelDataTypeOverride", 0x10D0),
}
_ORDERS: Final = {1: ImageChannelOrder.R, 2: ImageChannelOrder.RG, 4: ImageChannelOrder.RGBA}
_DATA_TYPES: Final = {
    ("snorm", 8): ImageChannelDataType.SnormInt8, ("snorm", 16): ImageChannelDataType.SnormInt16,
    ("unorm", 8): ImageChannelDataType.UnormInt8, ("unorm", 16): ImageChannelDataType.UnormInt16,
    ("sint", 8): ImageChannelDataType.SignedInt8, ("uint", 8): ImageChannelDataType.UnsignedInt8,
    ("sint", 16): ImageChannelDataType.SignedInt16,
    ("sint", 32): ImageChannelDataType.SignedInt32,
    ("uint", 16): ImageChannelDataType.UnsignedInt16,
    ("uint", 32): ImageChannelDataType.UnsignedInt32,
    ("float", 16): ImageChannelDataType.HalfFloat, ("float", 32): ImageChannelDataType.Float,
}  # fmt: skip


class FormatFacts:
    """Those of one image. `format` is None unless the host can bind only that one."""

    def __init__(self, interface: Interface, image: Argument, format: TexelFormat | None) -> None:
        self._interface = interface
        self._image = image
        self._format = format
        self._alphas: dict[Inst, Inst] = {}

    def channel_query(self, opcode: int) -> tuple[Inst, int]:
        """OpenCL's answer, and what the instruction takes from it."""
        name, key, first = _QUERIES[opcode]
        format = self._format
        if format is None or (format.kind, format.widths[0]) not in _DATA_TYPES:
            return self._override(name, key, first, SET_BY_HOST), first
        if opcode == op.ImageQueryFormat:
            return self._number(_DATA_TYPES[format.kind, format.widths[0]]), 0
        is_depth = self._image.parameter.type.literals[DEPTH] == 1
        return self._number(ImageChannelOrder.Depth if is_depth else _ORDERS[len(format.widths)]), 0

    def border_alpha(self, flags: Inst) -> Inst:
        """It is 1 if the format has no alpha, which a shader cannot tell from an opaque image."""
        if self._format is not None:
            return self._number(0 if self._format.has_alpha else 1)
        alpha = self._override("border_alpha", "borderAlphaOverride", _NOT_GIVEN, 0)
        if not is_override(alpha):
            return alpha
        if known_bits(flags) is not None or self._interface.module.target.kind != "wgsl":
            alpha.flags, alpha.literals = SET_BY_HOST, (0,)
            return alpha
        if flags not in self._alphas:
            self._alphas[flags] = self._checked(alpha, flags)
        return self._alphas[flags]

    def _checked(self, alpha: Inst, flags: Inst) -> Inst:
        """The alpha, through a division that fails the pipeline if it is needed and not given."""
        derive, name = self._interface.derive, self._image.name
        mode = derive(op.BitwiseAnd, flags, self._number(ADDRESSING), f"{name}_addressing")
        clamp = self._number(SamplerAddressingMode.Clamp << 1)
        borderless = derive(op.BitwiseXor, mode, clamp, f"{name}_has_no_border")
        given = derive(op.BitwiseXor, alpha, self._number(_NOT_GIVEN), f"{name}_has_border_alpha")
        known = derive(op.BitwiseOr, borderless, given, f"{name}_border_is_known")
        one = derive(op.UDiv, known, known, f"{name}_border_alpha_must_be_set")
        one.flags = CHECKS_DIVISOR
        return derive(op.IMul, alpha, one, f"{name}_checked_alpha")

    def _override(self, name: str, key: str, default: int, flags: int) -> Inst:
        overrides = self._image.format_overrides
        if key not in overrides:
            name = f"{self._image.name}_{name}"
            overrides[key] = self._interface.add_override(name, default, flags)
        return overrides[key]

    def _number(self, value: int) -> Inst:
        module = self._interface.module
        return module.constants.number(module.types.u32, value)
