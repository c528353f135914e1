"""Compound operations on doubles become the few that are done in software.

These are the products of vectors and matrices, and GLSL.std.450's functions. A matrix of doubles
then becomes an array of its columns.
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Decoration
from spirula.ir import opcodes
from spirula.ir.constants import float_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.formulas import INFINITY, Formulas, Number, vector_of
from spirula.passes.doubles.replacing import replace_operations
from spirula.passes.math import floats, matrices, vectors
from spirula.passes.math.conversions import convert
from spirula.passes.math.subgroups import fold_lanes
from spirula.passes.numbers.retyper import Retyper
from spirula.passes.numbers.rules import is_double

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.passes.common.formulas import Formula


def _length(x: Number) -> Number:
    return x.abs() if x.type.lanes == 1 else floats.sqrt(vectors.sum_of_products(x, x))


def _reflect(incident: Number, normal: Number) -> Number:
    along = vectors.sum_of_products(normal, incident)
    return incident - vectors.scale(normal, along + along)


def _refract(incident: Number, normal: Number, ratio: Number) -> Number:
    ratio, along = ratio.resize(64), vectors.sum_of_products(normal, incident)
    square = -(ratio * ratio * (-(along * along) + 1)) + 1
    bend = vectors.scale(normal, ratio * along + floats.sqrt(square))
    return (square < 0).pick(0, vectors.scale(incident, ratio) - bend)


def _modulo(x: Number, y: Number) -> Number:
    rest = x.build.call("fmod", floats.fmod, [x, y])
    differs = floats.is_negative(rest) ^ floats.is_negative(y)
    return (differs & ~floats.is_zero(rest)).pick(rest + y, floats.copysign(rest, y))


_FORMULAS: Final[dict[int, Formula]] = {
    op.Dot: vectors.sum_of_products,
    op.VectorTimesScalar: vectors.scale,
    op.MatrixTimesScalar: matrices.scale,
    op.VectorTimesMatrix: matrices.vector_times_matrix,
    op.MatrixTimesVector: matrices.matrix_times_vector,
    op.MatrixTimesMatrix: matrices.product,
    op.OuterProduct: matrices.outer_product,
    op.Transpose: matrices.transpose,
    op.FRem: lambda x, y: x.build.call("fmod", floats.fmod, [x, y]),
    op.FMod: _modulo,
    op.FmaKHR: lambda x, y, z: x.apply(glsl_std.Fma, [y, z]),
    op.IsNan: floats.is_nan,
    op.IsInf: floats.is_infinite,
    glsl_std.Determinant: matrices.determinant,
    glsl_std.MatrixInverse: matrices.inverse,
    glsl_std.Round: floats.rint,
    glsl_std.FSign: floats.sign,
    glsl_std.Fract: lambda x: x - floats.floor(x),
    glsl_std.FClamp: floats.clamp,
    glsl_std.NClamp: floats.clamp,
    glsl_std.FMix: lambda x, y, share: x * (-share + 1) + y * share,
    glsl_std.Step: floats.step,
    glsl_std.SmoothStep: floats.smoothstep,
    glsl_std.Ldexp: lambda x, n: x.build.call("ldexp", floats.ldexp, [x, n.bits()]),
    glsl_std.Length: _length,
    glsl_std.Distance: lambda x, y: _length(x - y),
    glsl_std.Cross: vectors.cross,
    glsl_std.Normalize: lambda x: x / _length(x).spread(x),
    glsl_std.FaceForward: lambda n, i, other: (vectors.sum_of_products(other, i) < 0).pick(n, -n),
    glsl_std.Reflect: _reflect,
    glsl_std.Refract: _refract,
}
# The two results of each function that has two, in a struct or with a pointer for the second.
_PAIRS: Final[dict[int, tuple[Formula, Formula]]] = {
    glsl_std.Modf: (floats.modf, floats.trunc),
    glsl_std.ModfStruct: (floats.modf, floats.trunc),
    glsl_std.Frexp: (floats.frexp, floats.frexp_exponent),
    glsl_std.FrexpStruct: (floats.frexp, floats.frexp_exponent),
}
# What each reduction or scan of a sub-group combines with, and its identity.
_FOLDS: Final[dict[int, tuple[int, float]]] = {
    op.GroupNonUniformFAdd: (op.FAdd, 0.0),
    op.GroupNonUniformFMul: (op.FMul, 1.0),
    op.GroupNonUniformFMin: (glsl_std.NMin, INFINITY),
    op.GroupNonUniformFMax: (glsl_std.NMax, -INFINITY),
}


def expand_double_operations(module: Module) -> None:
    build = Formulas(module)
    for function in list(module.functions):
        replace_operations(build, function, _expanded)


def split_double_matrices(module: Module) -> None:
    if any(type.op == op.TypeMatrix and is_double(type) for type in module.types.all_interned()):
        step = DoubleMatrices(module)
        step.target, step.help = "the target", "use a matrix of floats here"
        step.run()


def _expanded(build: Formulas, inst: Inst) -> Inst | None:
    opcode: int = inst.op
    operands = [Number(build, arg) for arg in inst.args]
    if opcode in _FORMULAS:
        return _FORMULAS[opcode](*operands).inst
    if opcode in _PAIRS:
        first, second = [formula(operands[0]).inst for formula in _PAIRS[opcode]]
        if len(operands) == 1:
            return build.construct(inst.type, [first, build.bitcast(second, inst.type.members[1])])
        build.store(inst.args[1], build.bitcast(second, inst.args[1].type.element))
        return first
    if opcode in (glsl_std.PackDouble2x32, glsl_std.UnpackDouble2x32):
        return build.bitcast(inst.args[0], inst.type)
    if opcode in _FOLDS:
        return vector_of([_folded(inst, lane) for lane in operands[1].lanes()]).inst
    if opcode == op.GroupNonUniformAllEqual:
        return _all_equal(build, inst)
    is_directed = inst.decoration(Decoration.FPRoundingMode) is not None
    if opcode == op.FConvert or (is_directed and opcodes.is_numeric_conversion(opcode)):
        result = convert(build, inst)
        return None if result is None else build.bitcast(result.inst, inst.type)
    return None


def _folded(inst: Inst, value: Number) -> Number:
    opcode, identity = _FOLDS[inst.op]

    def combine(x: Number, y: Number) -> Number:
        return x.as_float().apply(opcode, [y.as_float()]).bits()

    return fold_lanes(inst, value.bits(), combine, float_bits(identity, 64)).as_float()


def _all_equal(build: Formulas, inst: Inst) -> Inst:
    """Equal bits are not the test: two zeros are equal, and no NaN is."""
    scope, value = inst.args
    first = Number(build, build.emit(op.GroupNonUniformBroadcastFirst, value.type, inst.args))
    is_equal, *others = first.equals(Number(build, value)).lanes()
    for other in others:
        is_equal = is_equal & other
    return build.emit(op.GroupNonUniformAll, inst.type, [scope, is_equal.inst])


class DoubleMatrices(Retyper):
    def replace_type(self, type: Type) -> Type | None:
        is_mine = type.op == op.TypeMatrix and is_double(type)
        return self.types.array(type.element, type.count) if is_mine else None
