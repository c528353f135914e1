"""Conversions that saturate, or that round in a way of their own, and those of texels."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Decoration, FPRoundingMode
from spirula.ir.values import Inst
from spirula.passes.common.formulas import FRACTION_BITS, Formulas, Number
from spirula.passes.math.floats import is_finite, is_nan, is_negative
from spirula.passes.numbers.half_bits import float_to_half, rounds_away

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_TO_WHOLE: Final = {
    FPRoundingMode.RTE: glsl_std.RoundEven,
    FPRoundingMode.RTP: glsl_std.Ceil,
    FPRoundingMode.RTN: glsl_std.Floor,
}
_FROM_SIGNED: Final = (op.SConvert, op.SatConvertSToU, op.ConvertSToF)


def convert(build: Formulas, inst: Inst) -> Number | None:
    """None if a shader's instruction means the same."""
    opcode: int = inst.op
    rounding = inst.decoration(Decoration.FPRoundingMode)
    mode = FPRoundingMode.RTE if rounding is None else rounding.literals[0]
    saturates = inst.decoration(Decoration.SaturatedConversion) is not None
    inst.undecorate(Decoration.FPRoundingMode)
    inst.undecorate(Decoration.SaturatedConversion)
    x = Number(build, inst.args[0], opcode in _FROM_SIGNED)
    width = inst.type.scalar.width
    if opcode in (op.ConvertFToS, op.ConvertFToU):
        if rounding is not None and mode in _TO_WHOLE:
            x = x.apply(_TO_WHOLE[mode])
        signed = opcode == op.ConvertFToS
        return _saturated_float(x, width, signed) if saturates else x.to_integer(signed, width)
    if opcode in (op.ConvertSToF, op.ConvertUToF) and rounding is not None:
        return _narrowed(_rounded_integer(x, max(width, 32), mode), width, mode)
    if opcode == op.FConvert and (rounding is not None or x.width == 4 * width):
        return _narrowed(x, width, mode)
    if saturates or opcode in (op.SatConvertSToU, op.SatConvertUToS):
        return _saturated_integer(x, width, opcode in (op.SConvert, op.SatConvertUToS))
    return None


def texels_as_floats(build: Formulas, inst: Inst) -> Number | None:
    """A shader reads and writes no texel as halves."""
    texel = Number(build, inst.args[2] if inst.op == op.ImageWrite else inst)
    if not texel.is_float or texel.width != 16:
        return None
    if inst.op == op.ImageWrite:
        inst.args[2] = texel.resize(32).inst
        return None
    read = build.emit(inst.op, texel.shaped(build.types.f32), inst.args, inst.literals)
    return Number(build, read).resize(16)


def half_bits(x: Number, mode: int) -> Number:
    """The 16 bits of a float of any width, rounded once."""
    if x.width == 64:
        # Marking an inexact result in its lowest bit leaves the second rounding all that it needs.
        cut = _narrowed(x, 32, FPRoundingMode.RTZ)
        x = (cut.bits() | cut.resize(64).differs(x).pick(1, 0)).as_float()
    return float_to_half(x.resize(32), mode).resize(16)


def _range(width: int, signed: bool) -> tuple[int, int]:
    """The least integer of a type, and one more than the greatest."""
    return (-(1 << width - 1), 1 << width - 1) if signed else (0, 1 << width)


def _saturated_integer(x: Number, width: int, signed: bool) -> Number:
    least, end = _range(width, signed)
    own_least, own_end = _range(x.width, x.signed)
    if least > own_least:
        x = x.max(least)
    if end < own_end:
        x = x.min(end - 1)
    return x.resize(width)


def _saturated_float(x: Number, width: int, signed: bool) -> Number:
    least, end = _range(width, signed)
    x = x.resize(max(x.width, 32))
    inside = x.max(least).to_integer(signed, width)
    return is_nan(x).pick(0, (x >= end).pick(end - 1, inside))


def _rounded_integer(x: Number, width: int, mode: int) -> Number:
    digits = FRACTION_BITS[width] + 1
    if mode == FPRoundingMode.RTE or x.width <= digits:
        return x.to_float(width)
    size = (x.abs() if x.signed else x).with_sign(False)
    excess = size.bit_length().max(digits) - digits
    cut = size >> excess << excess
    bits = cut.to_float(width).bits()
    result = (rounds_away(x < 0, mode) & cut.differs(size)).pick(bits + 1, bits).as_float()
    return (x < 0).pick(-result, result) if x.signed else result


def _narrowed(x: Number, width: int, mode: int) -> Number:
    if width == 16:
        return half_bits(x, mode).as_float()
    nearest = x.resize(width)
    if width >= x.width or mode == FPRoundingMode.RTE:
        return nearest
    size, wanted = nearest.resize(x.width).abs(), x.abs()
    away = rounds_away(is_negative(x), mode)
    step = (away & (size < wanted)).pick(1, (~away & (size > wanted)).pick(-1, 0))
    return (nearest.bits() + is_finite(x).pick(step, 0)).as_float()
