"""Operations on doubles become ones on floats, wherever that gives the same bits.

A double is *narrow* if it is a widened float, or a constant that a float holds. A sum, difference
or product of two narrow doubles that is rounded to a float is the float's own, since a double has
over twice the digits (Figueroa, "When is double rounding innocuous?"). So would a quotient and a
root be, but a device's are not rounded correctly.
"""

from __future__ import annotations

from math import frexp

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Decoration
from spirula.ir import opcodes
from spirula.ir.constants import float_bits, float_value, known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.formulas import INFINITY, Formulas, Number, vector_of
from spirula.passes.doubles.replacing import replace_operations
from spirula.passes.numbers.rules import is_double

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Their results are narrow if their operands are.
_EXACT: Final = frozenset([
    op.FNegate, op.Select, op.CopyObject, op.CompositeConstruct, op.CompositeExtract,
    op.CompositeInsert, op.VectorShuffle, op.VectorExtractDynamic, op.VectorInsertDynamic,
    glsl_std.FAbs, glsl_std.Floor, glsl_std.Ceil, glsl_std.Trunc, glsl_std.RoundEven,
    glsl_std.FMin, glsl_std.FMax, glsl_std.NMin, glsl_std.NMax,
])  # fmt: skip
_FROM_INTEGERS: Final = (op.ConvertSToF, op.ConvertUToF)
# What `x < c` and the like become when the constant goes down to the next float.
_BELOW: Final = {
    op.FOrdLessThan: op.FOrdLessThanEqual,
    op.FUnordLessThan: op.FUnordLessThanEqual,
    op.FOrdGreaterThanEqual: op.FOrdGreaterThan,
    op.FUnordGreaterThanEqual: op.FUnordGreaterThan,
}
# The same for `c < x`.
_ABOVE: Final = {
    op.FOrdGreaterThan: op.FOrdGreaterThanEqual,
    op.FUnordGreaterThan: op.FUnordGreaterThanEqual,
    op.FOrdLessThanEqual: op.FOrdLessThan,
    op.FUnordLessThanEqual: op.FUnordLessThan,
}
_LEAST_NORMAL: Final = 2.0**-126
# A term of up to this size, or down to its inverse, hides whether a product left a float's range.
_MODERATE: Final = 2.0**100


def narrow_doubles(module: Module) -> None:
    build = Formulas(module)
    for function in module.functions:
        if replace_operations(build, function, _narrowed):
            remove_dead_code(function)


def _narrowed(build: Formulas, inst: Inst) -> Inst | None:
    opcode: int = inst.op
    args = inst.args
    if opcode == op.FConvert and inst.type.scalar.width == 32:
        return _rounded(build, args[0])
    if opcodes.is_float_compare(opcode):
        return _compared(build, inst)
    if opcode in (op.ConvertFToS, op.ConvertFToU):
        # What overflows a float fits no integer, and what underflows gives zero.
        source = _float(build, args[0]) if _is_narrow(args[0]) else _scaled(build, args[0])
        return None if source is None else build.emit(opcode, inst.type, [source.inst])
    is_exact = opcode in _EXACT and all(_is_narrow(arg) for arg in args if _may_hold_one(arg))
    is_small = opcode in _FROM_INTEGERS and args[0].type.scalar.width <= 16
    if inst.type.op != op.TypeMatrix and is_double(inst.type) and (is_exact or is_small):
        return _in_floats(build, inst).resize(64).inst
    return None


def _may_hold_one(value: Inst) -> bool:
    return value.type.scalar.op not in (op.TypeBool, op.TypeInt)


def _is_narrow(value: Inst) -> bool:
    if value.op == op.FConvert:
        return is_double(value.type)
    if value.op == op.Undef:
        return is_double(value.type) and value.type.op != op.TypeMatrix
    numbers = _constant(value)
    return bool(numbers) and all(_fits(number) for number in numbers)


def _constant(value: Inst) -> list[float]:
    """The lanes of a constant double or vector, and none for any other value."""
    is_vector = value.type.op == op.TypeVector
    lanes = value.args if value.op == op.ConstantComposite and is_vector else [value]
    known = [bits for bits in map(known_bits, lanes) if bits is not None]
    return [float_value(bits, 64) for bits in known] if len(known) == len(lanes) else []


def _nearest_float(number: float) -> float:
    return float_value(float_bits(number, 32), 32)


def _fits(number: float) -> bool:
    """A device may take a subnormal float for zero."""
    return _nearest_float(number) == number and not 0 < abs(number) < _LEAST_NORMAL


def _float(build: Formulas, value: Inst) -> Number:
    """The float that a narrow double is, or that is nearest to a constant."""
    if value.op == op.FConvert:
        return Number(build, value.args[0]).resize(32)
    f32 = build.types.f32
    if value.op == op.Undef:
        return Number(build, build.constants.undefined(build.types.shaped_like(value.type, f32)))
    lanes = [Number(build, build.constants.real(f32, number)) for number in _constant(value)]
    return vector_of(lanes * (value.type.lanes // len(lanes)))


def _in_floats(build: Formulas, inst: Inst) -> Number:
    args = [_float(build, arg).inst if is_double(arg.type) else arg for arg in inst.args]
    type = build.types.shaped_like(inst.type, build.types.f32)
    return Number(build, build.emit(inst.op, type, args, inst.literals))


def _kept_apart(result: Number) -> Number:
    """The conversions stood in the way of fusing. A kernel's floats are exact in any case."""
    if not result.build.module.is_kernel and opcodes.is_computation(result.inst.op):
        result.inst.decorate(Decoration.NoContraction)
    return result


def _rounded(build: Formulas, value: Inst) -> Inst | None:
    """The float nearest to a double."""
    opcode: int = value.op
    if _is_narrow(value) or _constant(value):
        return _float(build, value).inst
    if opcode in _FROM_INTEGERS and value.args[0].type.scalar.width <= 32:
        return _in_floats(build, value).inst
    if opcode in (op.FAdd, op.FSub, op.FMul) and all(_is_narrow(arg) for arg in value.args):
        return _kept_apart(_in_floats(build, value)).inst
    result = _scaled(build, value) or _scaled_sum(build, value)
    return None if result is None else result.inst


def _scaled(build: Formulas, value: Inst) -> Number | None:
    """A narrow double times or over a power of two, which is exact within a float's range."""
    if value.op not in (op.FMul, op.FDiv):
        return None
    return _times_power(build, value.args[0], value.args[1], value.op == op.FDiv)


def _times_power(build: Formulas, left: Inst, right: Inst, divides: bool) -> Number | None:
    if not divides and known_bits(right) is None:
        left, right = right, left
    bits = known_bits(right)
    power = 0.0 if bits is None else float_value(bits, 64)
    if abs(frexp(power)[0]) != 0.5 or not _is_moderate(power) or not _is_narrow(left):
        return None
    x = _float(build, left)
    return _kept_apart(x.apply(op.FMul, [x.like(1 / power if divides else power)]))


def _is_moderate(number: float) -> bool:
    return 1 / _MODERATE <= abs(number) <= _MODERATE


def _scaled_sum(build: Formulas, value: Inst) -> Number | None:
    """Such as `x * 0.5 + 0.25`, fused or not."""
    if value.op not in (op.FAdd, op.FSub, glsl_std.Fma):
        return None
    args = value.args
    at = 0 if value.op != glsl_std.Fma and _constant(args[0]) else len(args) - 1
    numbers = _constant(args[at])
    if not numbers or not all(_fits(number) and _is_moderate(number) for number in numbers):
        return None
    if value.op == glsl_std.Fma:
        product = _times_power(build, args[0], args[1], False)
    else:
        product = _scaled(build, args[1 - at])
    if product is None:
        return None
    term = _float(build, args[at])
    left, right = (product, term) if at else (term, product)
    return _kept_apart(left - right if value.op == op.FSub else left + right)


def _compared(build: Formulas, inst: Inst) -> Inst | None:
    opcode: int = inst.op
    if all(_is_narrow(arg) for arg in inst.args):
        operands = [_float(build, arg).inst for arg in inst.args]
        return build.emit(opcode, inst.type, operands)
    at = 0 if known_bits(inst.args[1]) is None else 1
    bits = known_bits(inst.args[at])
    if bits is None or not _is_narrow(inst.args[1 - at]):
        return None
    number = float_value(bits, 64)
    if not 2 * _LEAST_NORMAL <= abs(number) < INFINITY:
        return None
    # No float equals the constant, and none lies between it and the one below.
    if opcode in (op.FOrdEqual, op.FUnordNotEqual):
        return build.constants.number(inst.type, int(opcode == op.FUnordNotEqual))
    if opcode in (op.FOrdNotEqual, op.FUnordEqual):
        return None
    below = float_bits(number, 32)
    if float_value(below, 32) > number:
        below += -1 if number > 0 else 1
    x = _float(build, inst.args[1 - at]).inst
    limit = build.constants.number(x.type, below)
    if at:
        return build.emit(_BELOW.get(opcode, opcode), inst.type, [x, limit])
    return build.emit(_ABOVE.get(opcode, opcode), inst.type, [limit, x])
