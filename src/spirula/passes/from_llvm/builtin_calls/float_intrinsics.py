"""The floating-point intrinsics that take several instructions."""

from __future__ import annotations

from spirula.builtins.rows import FLOAT, INTEGER, is_kind
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import Decoration
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_EXTREMA: Final = ("minimum", "maximum", "minimumnum", "maximumnum")
_TO_INTEGER: Final = {
    "lround": opencl_std.round,
    "llround": opencl_std.round,
    "lrint": opencl_std.rint,
    "llrint": opencl_std.rint,
}
_TWO_FUNCTIONS: Final = {
    "sincos": (opencl_std.sin, opencl_std.cos),
    "sincospi": (opencl_std.sinpi, opencl_std.cospi),
}
_FRACTION_BITS: Final = {16: 10, 32: 23, 64: 52}
# The bits of `is.fpclass` for zero, subnormal, normal, infinite, signalling and quiet values.
_POSITIVE_CLASSES: Final = [6, 7, 8, 9, 0, 1]
_NEGATIVE_CLASSES: Final = [5, 4, 3, 2, 0, 1]


def classify_float(callee: Callee) -> bool:
    name = callee.name
    if name in _EXTREMA:
        return callee.accept("T:TT", _extremum, FLOAT)
    if name in _TO_INTEGER:
        is_fit = callee.accept("N:T", _rounded, FLOAT, _TO_INTEGER[name])
        return is_fit and callee.result.scalar.width > 1
    if name in ("powi", "ldexp"):
        opcode = opencl_std.pown if name == "powi" else opencl_std.ldexp
        return callee.accept("T:Tj", _with_exponent, FLOAT, opcode)
    if name in ("fptosi.sat", "fptoui.sat"):
        opcode = op.ConvertFToS if name == "fptosi.sat" else op.ConvertFToU
        return callee.accept("N:T", _saturated, FLOAT, opcode)
    if name in ("frexp", "modf") or name in _TWO_FUNCTIONS:
        return callee.accept(".:T", _two_results, FLOAT) and _returns_pair(callee)
    if name == "is.fpclass":
        return callee.accept("B:Ti", _is_class, FLOAT)
    if name == "convert.to.fp16":
        return callee.accept("z:T", _to_half, FLOAT) and callee.result.width == 16
    if name == "convert.from.fp16":
        return callee.accept("T:z", _from_half, FLOAT) and callee.types[1].width == 16
    return name == "canonicalize" and callee.accept("T:T", _canonical, FLOAT)


def _returns_pair(callee: Callee) -> bool:
    parts, value = callee.result.members, callee.types[1]
    if callee.result.op != op.TypeStruct or len(parts) != 2 or parts[0] is not value:
        return False
    if callee.name == "frexp":
        return parts[1].scalar.op == op.TypeInt and parts[1].lanes == value.lanes
    return parts[1] is value


def _extremum(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return extremum(b, callee.name, args[0], args[1])


def extremum(b: Lowering, name: str, left: Inst, right: Inst) -> Inst:
    """One of `_EXTREMA`. All put -0 below +0; those without `num` give NaN if either is."""
    is_minimum = name.startswith("min")
    result = b.emit(opencl_std.fmin if is_minimum else opencl_std.fmax, left.type, [left, right])
    # Equal numbers differ at most in the sign of zero.
    merge = op.BitwiseOr if is_minimum else op.BitwiseAnd
    merged = b.bitcast(b.binary(merge, b.bits_of(left), b.bits_of(right)), left.type)
    result = b.select(b.compare(op.FOrdEqual, left, right), merged, result)
    if name.endswith("num"):
        return result
    not_a_number = b.constants.real(left.type, float("nan"))
    return b.select(b.compare(op.Unordered, left, right), not_a_number, result)


def _rounded(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.emit(op.ConvertFToS, callee.result, [b.unary(callee.opcode, args[0])])


def _with_exponent(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    value, exponent = args
    if exponent.type.scalar.width > 32:
        # So far out only the parity matters, for the sign of a power.
        odd = b.binary_by(op.BitwiseAnd, exponent, 1)
        exponent = b.binary(opencl_std.s_min, exponent, b.binary_by(op.IAdd, odd, (1 << 31) - 2))
        exponent = b.binary(opencl_std.s_max, exponent, b.binary_by(op.IAdd, odd, -(1 << 31)))
    exponent = b.resize(exponent, b.types.shaped_like(exponent.type, b.types.u32), True)
    if exponent.type.lanes != value.type.lanes:
        exponent = b.splat(exponent, value.type.lanes)
    return b.emit(callee.opcode, value.type, [value, exponent])


def _saturated(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    value, type = args[0], callee.result
    is_signed = callee.opcode == op.ConvertFToS
    if type.scalar.op == op.TypeBool:
        opcode = op.FOrdLessThanEqual if is_signed else op.FOrdGreaterThanEqual
        return b.compare(opcode, value, b.constants.real(value.type, -1.0 if is_signed else 1.0))
    result = b.emit(callee.opcode, type, [value])
    if is_kind(type, INTEGER):
        result.decorate(Decoration.SaturatedConversion)
        return result
    bits: int = type.scalar.width - (1 if is_signed else 0)
    # A power of two is exact in any float, or else infinite, which serves as well.
    limit = 2.0**bits if bits < 1024 else float("inf")
    is_high = b.compare(op.FOrdGreaterThanEqual, value, b.constants.real(value.type, limit))
    result = b.select(is_high, b.like(result, (1 << bits) - 1), result)
    if is_signed:
        is_low = b.compare(op.FOrdLessThanEqual, value, b.constants.real(value.type, -limit))
        result = b.select(is_low, b.like(result, 1 << bits), result)
        is_zero = b.compare(op.Unordered, value, value)
    else:
        is_zero = b.compare(op.FUnordLessThan, value, b.like(value, 0))
    return b.select(is_zero, b.like(result, 0), result)


def _two_results(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    value = args[0]
    if callee.name in _TWO_FUNCTIONS:
        sine, cosine = _TWO_FUNCTIONS[callee.name]
        return b.construct(callee.result, [b.unary(sine, value), b.unary(cosine, value)])
    is_frexp = callee.name == "frexp"
    type = b.types.shaped_like(value.type, b.types.u32) if is_frexp else value.type
    variable = b.temporary(type)
    opcode = opencl_std.frexp if is_frexp else opencl_std.modf
    first = b.emit(opcode, value.type, [value, b.pointing_at(variable, type)])
    second = b.emit(op.Load, type, [variable])
    return b.construct(callee.result, [first, b.resize(second, callee.result.members[1], True)])


def _is_class(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """Each class is a range of bit patterns, and neighbouring ranges share one test."""
    mask = b.literal(args[1], "the mask")
    bits = b.bits_of(args[0])
    width: int = bits.type.scalar.width
    sign, normal = 1 << width - 1, 1 << _FRACTION_BITS[width]
    infinite = sign - normal
    starts = [0, 1, normal, infinite, infinite + 1, infinite + normal // 2]
    wanted = [mask >> bit & 1 for bit in _POSITIVE_CLASSES]
    negatives = [mask >> bit & 1 for bit in _NEGATIVE_CLASSES]
    if wanted == negatives:
        bits = b.binary_by(op.BitwiseAnd, bits, sign - 1)
        starts.append(sign)
    else:
        starts += [sign + start for start in starts] + [2 * sign]
        wanted += negatives
    result: Inst | None = None
    first = 0
    for position, is_wanted in enumerate([*wanted, 0]):
        if not is_wanted and first < position:
            offset = b.binary_by(op.ISub, bits, starts[first])
            test = b.compare(op.ULessThan, offset, b.like(bits, starts[position] - starts[first]))
            result = test if result is None else b.compare(op.LogicalOr, result, test)
        if not is_wanted:
            first = position + 1
    return b.constants.number(callee.result, 0) if result is None else result


def _to_half(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    half = b.types.floating(16)
    return b.bits_of(args[0] if args[0].type is half else b.emit(op.FConvert, half, args))


def _from_half(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    half = b.bitcast(args[0], b.types.floating(16))
    return half if half.type is callee.result else b.emit(op.FConvert, callee.result, [half])


def _canonical(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.emit(op.FMul, callee.result, [args[0], b.constants.real(callee.result, 1.0)])
