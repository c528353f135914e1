"""Arithmetic on `bfloat` is done in `float`, as LLVM's own targets do it.

SPV_KHR_bfloat16 has only conversions and dot products. A float holds over twice the digits, so
rounding a sum, product, quotient or root twice gives what rounding it once would.
"""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.classify import classify
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.numbers.rules import is_bfloat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Builtins that would mean something else for a float, or round elsewhere.
_OF_THE_FORMAT: Final = (
    "nextafter", "_nan", "shuffle", "select", "constrained", "spirula.", "vp.fpext", "vp.fptrunc",
    "vp.sitofp", "vp.uitofp", "vp.reduce.fadd", "vp.reduce.fmul",
)  # fmt: skip
# These only move lanes, or leave each step to be widened by itself.
_OF_ANY_TYPE: Final = (
    "vector.reverse", "splice", "vector.extract", "vector.insert", "interleave", "compress",
    "matrix.", "partial.", "vp.merge", "vp.reverse", "vp.splat",
)  # fmt: skip
# These work on the bits, and a conversion would make a signalling NaN quiet.
_BITWISE: Final = ("fabs", "fneg", "copysign", "is.fpclass")
_ATOMIC_MOVES: Final = (op.AtomicLoad, op.AtomicStore, op.AtomicExchange)


def _is_bfloat(type: Type) -> bool:
    return is_bfloat(type.scalar)


def classify_widened(b: Lowering, function: Function) -> Callee | None:
    """A mathematical function of bfloats, as its namesake for floats."""
    name, types = function.name, function.type.members
    is_mathematical = name.startswith("llvm.") or "__spirv_ocl_" in name
    if not is_mathematical or any(part in name for part in _OF_THE_FORMAT + _OF_ANY_TYPE):
        return None
    if not all(type.scalar.width for type in types) or not any(_is_bfloat(type) for type in types):
        return None
    wide = [_widened(b, type) for type in types]
    inner = classify(b, Function(b.types.function(wide[0], wide[1:]), name))
    if inner is None or inner.shape == ".:+":
        return None
    callee = Callee(function, inner.name, [])
    callee.accept(".:+", _call_widened)
    callee.inner = inner
    return callee


def _call_widened(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    inner = callee.inner
    assert inner is not None
    if ".reduce." in callee.function.name and inner.opcode in (op.FAdd, op.FMul):
        assert inner.lower is not None
        return inner.lower(b, inner, args)  # Each step rounds, so each is widened by itself.
    convert = _shifted if inner.name.removeprefix("__spirv_ocl_") in _BITWISE else _converted
    operands = [convert(b, value, _widened(b, value.type)) for value in args]
    if inner.lower is None:
        result: Inst | None = b.emit(inner.opcode, inner.result, operands[: inner.operand_count])
    else:
        result = inner.lower(b, inner, operands)
    assert result is not None
    if inner.opcode == opencl_std.fma or inner.name == "fma":
        result = _untied(b, result, operands)
    return convert(b, result, callee.result)


def _untied(b: Lowering, total: Inst, operands: list[Inst]) -> Inst:
    """An fma that was rounded to halfway between two bfloats steps back towards its true value."""
    product, addend = b.binary(op.FMul, operands[0], operands[1]), operands[2]
    # The product is exact, so Knuth's two-sum gives what the rounding lost.
    part = b.binary(op.FSub, total, product)
    lost = b.binary(op.FSub, product, b.binary(op.FSub, total, part))
    lost = b.binary(op.FAdd, lost, b.binary(op.FSub, addend, part))
    bits = b.bits_of(total)
    is_halfway = b.compare(
        op.IEqual, b.binary_by(op.BitwiseAnd, bits, 0xFFFF), b.like(bits, 0x8000)
    )
    is_inexact = b.compare(op.FOrdNotEqual, lost, b.like(lost, 0))
    signs = b.binary_by(op.ShiftRightArithmetic, b.binary(op.BitwiseXor, bits, b.bits_of(lost)), 31)
    stepped = b.bitcast(b.binary(op.IAdd, bits, b.binary_by(op.BitwiseOr, signs, 1)), total.type)
    return b.select(b.compare(op.LogicalAnd, is_halfway, is_inexact), stepped, total)


def widen_bfloat_arithmetic(module: Module) -> None:
    build = Builder(module)
    for function in module.functions:
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if inst.op == op.FNegate and _is_bfloat(inst.type):
                    _flip_sign(build, inst)
                elif _computes(inst) and _is_bfloat(inst.args[0].type):
                    _widen(build, inst)
                elif inst.op in _ATOMIC_MOVES:
                    _move_bits(build, inst)
                build.out.append(inst)
            block.body = build.out


def _computes(inst: Inst) -> bool:
    opcode = inst.op
    if op.FNegate <= opcode <= op.VectorTimesScalar or op.IsNan <= opcode <= op.Unordered:
        return True
    return opcodes.is_float_compare(opcode)


def _widen(build: Builder, inst: Inst) -> None:
    build.replacing(inst)
    inst.args = [_converted(build, value, _widened(build, value.type)) for value in inst.args]
    if _is_bfloat(inst.type):
        wide = build.emit(inst.op, _widened(build, inst.type), inst.args)
        inst.become(op.FConvert, [wide])
        inst.flags = 0


def _flip_sign(build: Builder, negation: Inst) -> None:
    build.replacing(negation)
    bits = build.bitcast(negation.args[0], _integers(build, negation.type))
    negation.become(op.Bitcast, [build.binary_by(op.BitwiseXor, bits, 0x8000)])
    negation.flags = 0


def _move_bits(build: Builder, atomic: Inst) -> None:
    """No atomic takes a bfloat, so one that only moves it takes an integer."""
    type = atomic.type if atomic.op == op.AtomicLoad else atomic.args[3].type
    if not _is_bfloat(type):
        return
    build.replacing(atomic)
    integer = _integers(build, type)
    atomic.args = atomic.args[:3] + [build.bitcast(value, integer) for value in atomic.args[3:]]
    if atomic.op != op.AtomicStore:
        atomic.become(op.Bitcast, [build.emit(atomic.op, integer, atomic.args)])


def _integers(build: Builder, type: Type) -> Type:
    return build.types.shaped_like(type, build.types.integer(type.scalar.width))


def _widened(build: Builder, type: Type) -> Type:
    return build.types.shaped_like(type, build.types.f32) if _is_bfloat(type) else type


def _converted(build: Builder, value: Inst, type: Type) -> Inst:
    return value if value.type is type else build.emit(op.FConvert, type, [value])


def _shifted(build: Builder, value: Inst, type: Type) -> Inst:
    """Convert without rounding: a bfloat is the upper half of a float."""
    if value.type is type:
        return value
    bits = build.bitcast(value, _integers(build, value.type))
    if _is_bfloat(type):
        bits = build.resize(build.binary_by(op.ShiftRightLogical, bits, 16), _integers(build, type))
    else:
        bits = build.binary_by(op.ShiftLeftLogical, build.resize(bits, _integers(build, type)), 16)
    return build.bitcast(bits, type)
