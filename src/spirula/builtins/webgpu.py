"""WebGPU's names for builtins and storage formats, and the features that they need."""

from __future__ import annotations

from spirula.grammar.enums import BuiltIn, ImageFormat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The name of each builtin value, and the extension that it needs.
BUILTIN_VALUES: Final = {
    BuiltIn.Position: ("position", ""),
    BuiltIn.FragCoord: ("position", ""),
    BuiltIn.VertexIndex: ("vertex_index", ""),
    BuiltIn.InstanceIndex: ("instance_index", ""),
    BuiltIn.FrontFacing: ("front_facing", ""),
    BuiltIn.FragDepth: ("frag_depth", ""),
    BuiltIn.SampleId: ("sample_index", ""),
    BuiltIn.SampleMask: ("sample_mask", ""),
    BuiltIn.LocalInvocationId: ("local_invocation_id", ""),
    BuiltIn.LocalInvocationIndex: ("local_invocation_index", ""),
    BuiltIn.GlobalInvocationId: ("global_invocation_id", ""),
    BuiltIn.WorkgroupId: ("workgroup_id", ""),
    BuiltIn.NumWorkgroups: ("num_workgroups", ""),
    BuiltIn.SubgroupSize: ("subgroup_size", "subgroups"),
    BuiltIn.SubgroupLocalInvocationId: ("subgroup_invocation_id", "subgroups"),
    BuiltIn.SubgroupId: ("subgroup_id", "subgroups"),
    BuiltIn.NumSubgroups: ("num_subgroups", "subgroups"),
    BuiltIn.ClipDistance: ("clip_distances", "clip_distances"),
    BuiltIn.PrimitiveId: ("primitive_index", "primitive_index"),
}

STORAGE_TEXTURES: Final = "readonly_and_readwrite_storage_textures"
_PACKED: Final = "packed_4x8_integer_dot_product"
# The builtin functions that only a language feature brings.
LATER_FUNCTIONS: Final = {
    "textureBarrier": STORAGE_TEXTURES, "dot4I8Packed": _PACKED, "dot4U8Packed": _PACKED,
    "pack4xI8": _PACKED, "pack4xU8": _PACKED, "pack4xI8Clamp": _PACKED, "pack4xU8Clamp": _PACKED,
    "unpack4xI8": _PACKED, "unpack4xU8": _PACKED,
}  # fmt: skip

CORE: Final = ""
TIER_1: Final = "texture-formats-tier1"
TIER_2: Final = "texture-formats-tier2"

# The name; the feature for reading or writing; that for doing both, or None if no device can.
FORMATS: Final[dict[int, tuple[str, str, str | None]]] = {
    ImageFormat.R32f: ("r32float", CORE, CORE),
    ImageFormat.R32i: ("r32sint", CORE, CORE),
    ImageFormat.R32ui: ("r32uint", CORE, CORE),
    ImageFormat.Rg32f: ("rg32float", CORE, None),
    ImageFormat.Rg32i: ("rg32sint", CORE, None),
    ImageFormat.Rg32ui: ("rg32uint", CORE, None),
    ImageFormat.Rgba32f: ("rgba32float", CORE, TIER_2),
    ImageFormat.Rgba32i: ("rgba32sint", CORE, TIER_2),
    ImageFormat.Rgba32ui: ("rgba32uint", CORE, TIER_2),
    ImageFormat.R16: ("r16unorm", TIER_1, None),
    ImageFormat.R16Snorm: ("r16snorm", TIER_1, None),
    ImageFormat.R16f: ("r16float", TIER_1, TIER_2),
    ImageFormat.R16i: ("r16sint", TIER_1, TIER_2),
    ImageFormat.R16ui: ("r16uint", TIER_1, TIER_2),
    ImageFormat.Rg16: ("rg16unorm", TIER_1, None),
    ImageFormat.Rg16Snorm: ("rg16snorm", TIER_1, None),
    ImageFormat.Rg16f: ("rg16float", TIER_1, None),
    ImageFormat.Rg16i: ("rg16sint", TIER_1, None),
    ImageFormat.Rg16ui: ("rg16uint", TIER_1, None),
    ImageFormat.Rgba16: ("rgba16unorm", TIER_1, None),
    ImageFormat.Rgba16Snorm: ("rgba16snorm", TIER_1, None),
    ImageFormat.Rgba16f: ("rgba16float", CORE, TIER_2),
    ImageFormat.Rgba16i: ("rgba16sint", CORE, TIER_2),
    ImageFormat.Rgba16ui: ("rgba16uint", CORE, TIER_2),
    ImageFormat.R8: ("r8unorm", TIER_1, TIER_2),
    ImageFormat.R8Snorm: ("r8snorm", TIER_1, None),
    ImageFormat.R8i: ("r8sint", TIER_1, TIER_2),
    ImageFormat.R8ui: ("r8uint", TIER_1, TIER_2),
    ImageFormat.Rg8: ("rg8unorm", TIER_1, None),
    ImageFormat.Rg8Snorm: ("rg8snorm", TIER_1, None),
    ImageFormat.Rg8i: ("rg8sint", TIER_1, None),
    ImageFormat.Rg8ui: ("rg8uint", TIER_1, None),
    ImageFormat.Rgba8: ("rgba8unorm", CORE, TIER_2),
    ImageFormat.Rgba8Snorm: ("rgba8snorm", CORE, None),
    ImageFormat.Rgba8i: ("rgba8sint", CORE, TIER_2),
    ImageFormat.Rgba8ui: ("rgba8uint", CORE, TIER_2),
    ImageFormat.Rgb10A2: ("rgb10a2unorm", TIER_1, None),
    ImageFormat.Rgb10a2ui: ("rgb10a2uint", TIER_1, None),
    ImageFormat.R11fG11fB10f: ("rg11b10ufloat", TIER_1, None),
}
