"""Between a float and the 16 bits of a half, exactly.

The packing instructions will not do: they may round either way, flush small halves to zero, and in
WGSL give anything for a float that is too large.
"""

from __future__ import annotations

from spirula.grammar.enums import FPRoundingMode
from spirula.passes.common.formulas import Number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ROUNDINGS: Final = ("rte", "rtz", "rtp", "rtn")
# What a float's exponent field has more than a half's.
_REBIAS: Final = 127 - 15


def half_to_float(bits: Number) -> Number:
    return bits.build.call("from_half", _widen, [bits.with_sign(False).resize(32)])


def float_to_half(x: Number, mode: int) -> Number:
    """The bits, in a 32-bit integer."""
    return x.build.call(f"to_half_{_ROUNDINGS[mode]}", lambda lane: _narrow(lane, mode), [x])


def rounds_away(is_negative: Number, mode: int) -> Number:
    """Whether a directed rounding makes an inexact magnitude larger."""
    if mode == FPRoundingMode.RTZ:
        return is_negative.like(0)
    return is_negative if mode == FPRoundingMode.RTN else ~is_negative


def _widen(bits: Number) -> Number:
    magnitude = bits & 0x7FFF
    normal = (magnitude << 13) + (magnitude >= 0x7C00).pick(2 * _REBIAS << 23, _REBIAS << 23)
    subnormal = (magnitude.to_float() * 2.0**-24).bits()
    return ((magnitude < 0x400).pick(subnormal, normal) | (bits & 0x8000) << 16).as_float()


def _narrow(x: Number, mode: int) -> Number:
    bits = x.bits()
    magnitude = bits & 0x7FFFFFFF
    # Beyond the largest half, all floats round alike.
    finite = magnitude.min(0x477FFFFF)
    exponent = finite >> 23
    is_normal = exponent > _REBIAS
    significand = (finite & 0x7FFFFF) | exponent.min(1) << 23
    scaled = is_normal.pick(finite - (_REBIAS << 23), significand)
    dropped = is_normal.pick(13, (bits.like(_REBIAS + 14) - exponent).min(25))
    below = (bits.like(1) << dropped) - 1
    if mode == FPRoundingMode.RTE:
        nudge = (below >> 1) + (scaled >> dropped & 1)
    else:
        nudge = rounds_away(bits.with_sign() < 0, mode).pick(below, 0)
    # A NaN keeps what fits of its payload, so that a half comes back from a float as it was.
    special = (magnitude >> 13 & 0x7FFF) | (magnitude & 0x1FFF).min(1) << 9
    rounded = (magnitude >= 0x7F800000).pick(special, (scaled + nudge) >> dropped)
    return rounded | (bits >> 16 & 0x8000)
