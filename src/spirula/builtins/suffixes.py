"""The words of which `convert_uchar4_sat_rte`, `vstorea_half8_rtz` and their like are made."""

from __future__ import annotations

from spirula.builtins.rows import FLOAT, SIGNED, UNSIGNED
from spirula.grammar import opencl_std as cl
from spirula.grammar.enums import FPEncoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# By the value of `FPRoundingMode`.
ROUNDINGS: Final = ["rte", "rtz", "rtp", "rtn"]

SCALARS: Final = {
    "char": (SIGNED, 8),
    "uchar": (UNSIGNED, 8),
    "short": (SIGNED, 16),
    "ushort": (UNSIGNED, 16),
    "int": (SIGNED, 32),
    "uint": (UNSIGNED, 32),
    "long": (SIGNED, 64),
    "ulong": (UNSIGNED, 64),
    "half": (FLOAT, 16),
    "float": (FLOAT, 32),
    "double": (FLOAT, 64),
}

# The literals of each float type, by its name in `__builtin_spirv_ConvertXToY`.
FLOAT_FORMATS: Final[dict[str, tuple[int, ...]]] = {
    "E2M1": (4, FPEncoding.Float4E2M1EXT),
    "E4M3": (8, FPEncoding.Float8E4M3EXT),
    "E5M2": (8, FPEncoding.Float8E5M2EXT),
    "FP16": (16,),
    "BF16": (16, FPEncoding.BFloat16KHR),
}

# `n` stands for a number of lanes, and `_r` for a rounding.
VECTOR_ACCESSES: Final = {
    "vloadn": cl.vloadn,
    "vstoren": cl.vstoren,
    "vload_half": cl.vload_half,
    "vload_halfn": cl.vload_halfn,
    "vloada_halfn": cl.vloada_halfn,
    "vstore_half": cl.vstore_half,
    "vstore_half_r": cl.vstore_half_r,
    "vstore_halfn": cl.vstore_halfn,
    "vstore_halfn_r": cl.vstore_halfn_r,
    "vstorea_halfn": cl.vstorea_halfn,
    "vstorea_halfn_r": cl.vstorea_halfn_r,
    "vloada_half": cl.vload_half,
    "vstorea_half": cl.vstore_half,
    "vstorea_half_r": cl.vstore_half_r,
}


def split_lanes(name: str) -> tuple[str, int]:
    """`float4` as `float` and 4. A name with no length of a vector has one lane."""
    for lanes in (2, 3, 4, 8, 16):
        if name.endswith(str(lanes)):
            return name.removesuffix(str(lanes)), lanes
    return name, 1
