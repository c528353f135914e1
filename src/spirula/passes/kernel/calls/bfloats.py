"""Arithmetic on `bfloat` is done in `float`, as LLVM's own targets do it.

SPV_KHR_bfloat16 has only conversions and dot products. A float holds over twice the digits, so
rounding a sum, product, quotient or root twice gives what rounding it once would.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.kernel.calls.classify import classify
from spirula.passes.kernel.calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Builtins that would mean something else for a float.
_OF_THE_FORMAT: Final = ("nextafter", "_nan", "shuffle", "select", "constrained", "spirula.")


def is_bfloat(type: Type) -> bool:
    scalar = type.scalar
    return scalar.op == op.TypeFloat and scalar.width == 16 and len(scalar.literals) > 1


def classify_widened(b: Lowering, function: Function) -> Callee | None:
    """A mathematical function of bfloats, as its namesake for floats."""
    name, types = function.name, function.type.members
    is_mathematical = name.startswith("llvm.") or "__spirv_ocl_" in name
    if not is_mathematical or any(part in name for part in _OF_THE_FORMAT):
        return None
    if not all(type.scalar.width for type in types) or not any(is_bfloat(type) for type in types):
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
    operands = [_converted(b, value, _widened(b, value.type)) for value in args]
    if inner.lower is None:
        result: Inst | None = b.emit(inner.opcode, inner.result, operands[: inner.operand_count])
    else:
        result = inner.lower(b, inner, operands)
    assert result is not None
    return _converted(b, result, callee.result)


def widen_arithmetic(module: Module) -> None:
    build = Builder(module)
    for function in module.functions:
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if _computes(inst) and is_bfloat(inst.args[0].type):
                    _widen(build, inst)
                build.out.append(inst)
            block.body = build.out


def _computes(inst: Inst) -> bool:
    opcode = inst.op
    if op.FNegate <= opcode <= op.VectorTimesScalar or op.IsNan <= opcode <= op.Unordered:
        return True
    return op.FOrdEqual <= opcode <= op.FUnordGreaterThanEqual


def _widen(build: Builder, inst: Inst) -> None:
    build.replacing(inst)
    inst.args = [_converted(build, value, _widened(build, value.type)) for value in inst.args]
    if is_bfloat(inst.type):
        wide = build.emit(inst.op, _widened(build, inst.type), inst.args)
        inst.become(op.FConvert, [wide])
        inst.flags = 0


def _widened(build: Builder, type: Type) -> Type:
    return build.types.shaped_like(type, build.types.f32) if is_bfloat(type) else type


def _converted(build: Builder, value: Inst, type: Type) -> Inst:
    return value if value.type is type else build.emit(op.FConvert, type, [value])
