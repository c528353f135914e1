"""Operations that take a few of LLVM's instructions, or one of its intrinsics."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import FunctionControl
from spirula.ir import opcodes
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.names import intrinsic_suffix, is_opencl_number
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_INTRINSICS: Final = {
    op.BitReverse: "bitreverse",
    op.ExpectKHR: "expect",
    op.ArithmeticFenceEXT: "arithmetic.fence",
}


def expand(b: Speller, inst: Inst) -> Inst | None:
    opcode, type, args = inst.op, inst.type, inst.args
    if opcode in _INTRINSICS:
        symbol = f"llvm.{_INTRINSICS[opcode]}.{intrinsic_suffix(type)}"
        return b.call_symbol(symbol, type, args, FunctionControl.Const)
    if opcode == op.AssumeTrueKHR:
        return b.call_symbol("llvm.assume", type, args)
    if opcode in (op.MaskedGatherINTEL, op.MaskedScatterINTEL):
        return _masked(b, inst)
    if opcode == op.FMod:
        return _modulo(b, args[0], args[1])
    if opcode == op.Dot:
        # OpenCL's `dot` stops at four lanes.
        return _dot(b, args[0], args[1]) if b.is_opencl and args[0].type.count > 4 else None
    if opcodes.is_extended_arithmetic(opcode):
        return _two_halves(b, inst) if b.is_opencl else None
    return _linear_algebra(b, inst)


def _modulo(b: Speller, dividend: Inst, divisor: Inst) -> Inst:
    """A remainder has the sign of the dividend, and this that of the divisor."""
    rest = b.emit(op.FRem, divisor.type, [dividend, divisor])
    zero = b.like(rest, 0)
    less = op.FOrdLessThan
    differs = b.select(
        b.compare(less, divisor, zero), b.compare(less, zero, rest), b.compare(less, rest, zero)
    )
    moved = b.emit(op.FAdd, rest.type, [rest, divisor])
    return b.select(differs, moved, rest)


def _two_halves(b: Speller, inst: Inst) -> Inst | None:
    left, right = inst.args
    type = left.type
    if inst.op == op.IAddCarry:
        low = b.emit(op.IAdd, type, [left, right])
        high = b.as_integer(b.compare(op.ULessThan, low, left), type.scalar)
    elif inst.op == op.ISubBorrow:
        low = b.emit(op.ISub, type, [left, right])
        high = b.as_integer(b.compare(op.ULessThan, left, right), type.scalar)
    elif is_opencl_number(type):
        low = b.emit(op.IMul, type, [left, right])
        sign = "s" if inst.op == op.SMulExtended else "u"
        high = b.call("mul_hi", type, [left, right], sign, FunctionControl.Const)
    else:
        return None
    return b.construct(inst.type, [low, high])


def _linear_algebra(b: Speller, inst: Inst) -> Inst:
    opcode, type, left = inst.op, inst.type, inst.args[0]
    if opcode == op.Transpose:
        columns = _parts(b, left)
        rows = [[b.extract(column, row) for column in columns] for row in range(type.count)]
        return b.construct(type, [b.construct(type.element, row) for row in rows])
    right = inst.args[1]
    if opcode == op.MatrixTimesVector:
        return _combination(b, _parts(b, left), right)
    if opcode == op.MatrixTimesScalar:
        parts = [_scaled(b, column, right) for column in _parts(b, left)]
    elif opcode == op.VectorTimesMatrix:
        parts = [_dot(b, left, column) for column in _parts(b, right)]
    elif opcode == op.OuterProduct:
        parts = [_scaled(b, left, factor) for factor in _parts(b, right)]
    else:
        columns = _parts(b, left)
        parts = [_combination(b, columns, weights) for weights in _parts(b, right)]
    return b.construct(type, parts)


def _parts(b: Speller, composite: Inst) -> list[Inst]:
    return [b.extract(composite, index) for index in range(composite.type.count)]


def _scaled(b: Speller, vector: Inst, factor: Inst) -> Inst:
    return b.emit(op.FMul, vector.type, [vector, b.splat(factor, vector.type.count)])


def _combination(b: Speller, columns: list[Inst], weights: Inst) -> Inst:
    terms = [_scaled(b, column, b.extract(weights, at)) for at, column in enumerate(columns)]
    return _sum(b, columns[0].type, terms)


def _dot(b: Speller, left: Inst, right: Inst) -> Inst:
    return _sum(b, left.type.scalar, _parts(b, b.emit(op.FMul, left.type, [left, right])))


def _sum(b: Speller, type: Type, terms: list[Inst]) -> Inst:
    total = terms[0]
    for term in terms[1:]:
        total = b.emit(op.FAdd, type, [total, term])
    return total


def _masked(b: Speller, inst: Inst) -> Inst:
    args = inst.args
    is_gather = inst.op == op.MaskedGatherINTEL
    data, pointers = (inst.type, args[0]) if is_gather else (args[0].type, args[1])
    alignment = b.u32(inst.literals[0] or b.types.alignment(data.scalar))
    suffixes = f"{intrinsic_suffix(data)}.{intrinsic_suffix(pointers.type)}"
    if not is_gather:
        operands = [args[0], pointers, alignment, args[2]]
        return b.call_symbol(f"llvm.masked.scatter.{suffixes}", inst.type, operands)
    filling = args[2] if args[2].type is data else b.splat(args[2], data.lanes)
    operands = [pointers, alignment, args[1], filling]
    return b.call_symbol(f"llvm.masked.gather.{suffixes}", data, operands)
