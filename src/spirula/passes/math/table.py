"""What each of OpenCL's builtins on numbers becomes, and how exact that is."""

from __future__ import annotations

from spirula.grammar import glsl_std as glsl
from spirula.grammar import op
from spirula.grammar import opencl_std as cl
from spirula.passes.math import exponentials, floats, fused, integers, trigonometry, vectors
from spirula.passes.math.rows import EXACT, WIDE, Accuracy, Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.passes.common.formulas import Formula

_POWER: Final = Accuracy(4, rule="power")
_SUM: Final = Accuracy(4, rule="sum")
_DEVICE: Final = Accuracy(8192, 2.0**-11, "device")


def _function(how: Formula, ulps: int, stores: Formula | None = None) -> Row:
    return Row(how, Accuracy(ulps), WIDE, is_shared=True, stores=stores)


ROWS: Final[dict[int, Row]] = {
    # Rounding and parts
    cl.ceil: Row(glsl.Ceil),
    cl.floor: Row(glsl.Floor),
    cl.trunc: Row(glsl.Trunc),
    cl.rint: Row(glsl.RoundEven),
    cl.round: Row(floats.round_away),
    cl.fabs: Row(glsl.FAbs),
    cl.copysign: Row(floats.copysign),
    cl.fract: Row(floats.fract, stores=floats.floor),
    cl.modf: Row(floats.modf, stores=floats.trunc),
    cl.frexp: Row(floats.frexp, EXACT, WIDE, stores=floats.frexp_exponent),
    cl.ldexp: Row(floats.ldexp, EXACT, WIDE, is_shared=True),
    cl.ilogb: Row(floats.ilogb, EXACT, WIDE),
    cl.logb: Row(floats.logb, EXACT, WIDE),
    cl.nan: Row(floats.nan),
    cl.nextafter: Row(floats.nextafter, is_shared=True),
    cl.fmod: Row(floats.fmod, EXACT, WIDE, is_shared=True),
    op.FRem: Row(floats.fmod, EXACT, WIDE, is_shared=True),
    cl.remainder: Row(floats.remainder, EXACT, WIDE, is_shared=True),
    cl.remquo: Row(floats.remainder, EXACT, WIDE, is_shared=True, stores=floats.quotient),
    # Common functions
    cl.fmin: Row(glsl.NMin),
    cl.fmax: Row(glsl.NMax),
    cl.fmin_common: Row(glsl.FMin, Accuracy(0, rule="finite")),
    cl.fmax_common: Row(glsl.FMax, Accuracy(0, rule="finite")),
    cl.fclamp: Row(floats.clamp),
    cl.minmag: Row(floats.minmag),
    cl.maxmag: Row(floats.maxmag),
    cl.fdim: Row(floats.fdim),
    cl.sign: Row(floats.sign),
    cl.step: Row(floats.step),
    cl.fma: Row(fused.fma, is_shared=True),
    cl.mad: Row(glsl.Fma, _SUM),
    cl.mix: Row(floats.mix, _SUM, WIDE),
    cl.smoothstep: Row(floats.smoothstep, Accuracy(0, 1e-6, "finite"), WIDE),
    cl.degrees: Row(floats.degrees, Accuracy(2), WIDE),
    cl.radians: Row(floats.radians, Accuracy(2), WIDE),
    # Roots, powers and logarithms
    cl.sqrt: Row(glsl.Sqrt, Accuracy(3)),
    cl.rsqrt: Row(glsl.InverseSqrt, Accuracy(2)),
    cl.hypot: Row(vectors.hypot, Accuracy(4), WIDE, is_shared=True),
    cl.cbrt: _function(exponentials.cbrt, 2),
    cl.rootn: _function(exponentials.rootn, 4),
    cl.exp: _function(exponentials.exp, 3),
    cl.exp2: _function(exponentials.exp2, 3),
    cl.exp10: _function(exponentials.exp10, 3),
    cl.expm1: _function(exponentials.expm1, 3),
    cl.log: _function(exponentials.log, 3),
    cl.log2: _function(exponentials.log2, 3),
    cl.log10: _function(exponentials.log10, 3),
    cl.log1p: _function(exponentials.log1p, 3),
    cl.pow: Row(exponentials.power, _POWER, WIDE, is_shared=True),
    cl.pown: Row(exponentials.pown, _POWER, WIDE, is_shared=True),
    cl.powr: Row(exponentials.powr, _POWER, WIDE, is_shared=True),
    cl.sinh: _function(exponentials.sinh, 4),
    cl.cosh: _function(exponentials.cosh, 4),
    cl.tanh: _function(exponentials.tanh, 5),
    cl.asinh: _function(exponentials.asinh, 4),
    cl.acosh: _function(exponentials.acosh, 4),
    cl.atanh: _function(exponentials.atanh, 5),
    cl.erf: Row(exponentials.erf, Accuracy(16), WIDE, is_shared=True),
    cl.erfc: Row(exponentials.erfc, Accuracy(16), WIDE, is_shared=True),
    cl.tgamma: Row(trigonometry.tgamma, Accuracy(512), WIDE, is_shared=True),
    cl.lgamma: Row(trigonometry.lgamma, Accuracy(8, 2e-5), WIDE, is_shared=True),
    cl.lgamma_r: Row(
        trigonometry.lgamma, Accuracy(8, 2e-5), WIDE, is_shared=True,
        stores=trigonometry.gamma_sign,
    ),
    # Trigonometry
    cl.sin: _function(trigonometry.sin, 4),
    cl.cos: _function(trigonometry.cos, 4),
    cl.tan: _function(trigonometry.tan, 5),
    cl.sincos: _function(trigonometry.sin, 4, trigonometry.shared_cos),
    cl.sinpi: _function(trigonometry.sinpi, 4),
    cl.cospi: _function(trigonometry.cospi, 4),
    cl.tanpi: _function(trigonometry.tanpi, 6),
    cl.asin: _function(trigonometry.asin, 4),
    cl.acos: _function(trigonometry.acos, 4),
    cl.atan: _function(trigonometry.atan, 5),
    cl.atan2: _function(trigonometry.atan2, 6),
    cl.asinpi: _function(trigonometry.asinpi, 5),
    cl.acospi: _function(trigonometry.acospi, 5),
    cl.atanpi: _function(trigonometry.atanpi, 5),
    cl.atan2pi: _function(trigonometry.atan2pi, 6),
    # Geometry
    op.Dot: Row(vectors.dot, _SUM),
    op.VectorTimesScalar: Row(vectors.scale),
    cl.cross: Row(vectors.cross, _SUM),
    cl.length: Row(vectors.length, Accuracy(4), WIDE),
    cl.distance: Row(vectors.distance, Accuracy(5), WIDE),
    cl.normalize: Row(vectors.normalize, Accuracy(5), WIDE),
    cl.fast_length: Row(vectors.fast_length, _DEVICE, WIDE),
    cl.fast_distance: Row(vectors.fast_distance, _DEVICE, WIDE),
    cl.fast_normalize: Row(vectors.fast_normalize, _DEVICE, WIDE),
    # Classes and choices
    op.IsNan: Row(floats.is_nan),
    op.IsInf: Row(floats.is_infinite),
    op.IsFinite: Row(floats.is_finite),
    op.IsNormal: Row(floats.is_normal),
    op.SignBitSet: Row(floats.is_negative),
    op.Ordered: Row(floats.are_ordered),
    op.Unordered: Row(floats.are_unordered),
    op.LessOrGreater: Row(floats.less_or_greater),
    op.FOrdNotEqual: Row(floats.less_or_greater),
    op.FUnordNotEqual: Row(floats.differ),
    cl.select: Row(vectors.select),
    cl.bitselect: Row(vectors.bitselect),
    cl.shuffle: Row(vectors.shuffle),
    cl.shuffle2: Row(vectors.shuffle2),
    # Integers
    cl.s_abs: Row(glsl.SAbs),
    cl.u_abs: Row(op.CopyObject),
    cl.clz: Row(integers.leading_zeros),
    cl.ctz: Row(integers.trailing_zeros),
    cl.popcount: Row(integers.count_ones),
    op.BitCount: Row(integers.count_ones),
    op.BitReverse: Row(integers.reverse_bits),
    cl.rotate: Row(integers.rotate),
    op.SRem: Row(integers.remainder, signed=True),
    op.SMod: Row(integers.modulo, signed=True),
}  # fmt: skip

# The signed opcode, the unsigned one, and the formula that serves both.
_INTEGER_PAIRS: Final[list[tuple[int, int, Formula]]] = [
    (cl.s_min, cl.u_min, integers.minimum),
    (cl.s_max, cl.u_max, integers.maximum),
    (cl.s_clamp, cl.u_clamp, integers.clamp),
    (cl.s_abs_diff, cl.u_abs_diff, integers.abs_diff),
    (cl.s_add_sat, cl.u_add_sat, integers.add_sat),
    (cl.s_sub_sat, cl.u_sub_sat, integers.sub_sat),
    (cl.s_hadd, cl.u_hadd, integers.hadd),
    (cl.s_rhadd, cl.u_rhadd, integers.rhadd),
    (cl.s_mul_hi, cl.u_mul_hi, integers.mul_hi),
    (cl.s_mad_hi, cl.u_mad_hi, integers.mad_hi),
    (cl.s_mad_sat, cl.u_mad_sat, integers.mad_sat),
    (cl.s_mul24, cl.u_mul24, integers.multiply),
    (cl.s_mad24, cl.u_mad24, integers.mad),
    (cl.s_upsample, cl.u_upsample, integers.upsample),
]
# The `native_` opcode and the `half_` one, which both take what the device has.
_FAST_PAIRS: Final[list[tuple[int, int, int | Formula]]] = [
    (cl.native_sin, cl.half_sin, glsl.Sin),
    (cl.native_cos, cl.half_cos, glsl.Cos),
    (cl.native_tan, cl.half_tan, glsl.Tan),
    (cl.native_exp, cl.half_exp, glsl.Exp),
    (cl.native_exp2, cl.half_exp2, glsl.Exp2),
    (cl.native_exp10, cl.half_exp10, exponentials.native_exp10),
    (cl.native_log, cl.half_log, glsl.Log),
    (cl.native_log2, cl.half_log2, glsl.Log2),
    (cl.native_log10, cl.half_log10, exponentials.native_log10),
    (cl.native_powr, cl.half_powr, glsl.Pow),
    (cl.native_sqrt, cl.half_sqrt, glsl.Sqrt),
    (cl.native_rsqrt, cl.half_rsqrt, glsl.InverseSqrt),
    (cl.native_recip, cl.half_recip, floats.reciprocal),
    (cl.native_divide, cl.half_divide, op.FDiv),
]
ROWS.update({opcode: Row(how, signed=True) for opcode, _, how in _INTEGER_PAIRS})
ROWS.update({opcode: Row(how) for _, opcode, how in _INTEGER_PAIRS})
ROWS.update({opcode: Row(how, _DEVICE, WIDE) for opcode, _, how in _FAST_PAIRS})
ROWS.update({opcode: Row(how, _DEVICE, WIDE) for _, opcode, how in _FAST_PAIRS})

# What a call on floats may become under -cl-fast-relaxed-math.
RELAXED: Final = {
    cl.sin: cl.native_sin, cl.cos: cl.native_cos, cl.tan: cl.native_tan, cl.exp: cl.native_exp,
    cl.exp2: cl.native_exp2, cl.exp10: cl.native_exp10, cl.log: cl.native_log,
    cl.log2: cl.native_log2, cl.log10: cl.native_log10, cl.powr: cl.native_powr,
}  # fmt: skip

# The device's functions are for floats. On doubles, these stand in for them.
_IN_FULL: Final = {fast: ROWS[full] for full, fast in RELAXED.items()} | {
    cl.native_sqrt: ROWS[cl.sqrt],
    cl.native_rsqrt: ROWS[cl.rsqrt],
}
ON_DOUBLES: Final = {
    opcode: _IN_FULL[native]
    for native, half, _ in _FAST_PAIRS
    if native in _IN_FULL
    for opcode in (native, half)
}
