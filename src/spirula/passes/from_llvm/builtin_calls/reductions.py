"""`llvm.vector.reduce.*`, as a chain over the lanes in order, which is exact for floats too."""

from __future__ import annotations

from spirula.builtins.rows import BITS, FLOAT
from spirula.grammar import op, opencl_std
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.float_intrinsics import extremum
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The step on integers, and on bools.
_INTEGER_STEPS: Final = {
    "add": (op.IAdd, op.LogicalNotEqual),
    "mul": (op.IMul, op.LogicalAnd),
    "and": (op.BitwiseAnd, op.LogicalAnd),
    "or": (op.BitwiseOr, op.LogicalOr),
    "xor": (op.BitwiseXor, op.LogicalNotEqual),
    "smin": (opencl_std.s_min, op.LogicalOr),
    "smax": (opencl_std.s_max, op.LogicalAnd),
    "umin": (opencl_std.u_min, op.LogicalAnd),
    "umax": (opencl_std.u_max, op.LogicalOr),
}
# The shape, and the step where it is one instruction.
_FLOAT_STEPS: Final = {
    "fadd": ("s:sT", op.FAdd),
    "fmul": ("s:sT", op.FMul),
    "fmin": ("s:T", opencl_std.fmin),
    "fmax": ("s:T", opencl_std.fmax),
    "fminimum": ("s:T", op.Nop),
    "fmaximum": ("s:T", op.Nop),
}


def classify_reduction(callee: Callee) -> bool:
    if ".partial." in callee.name:
        is_float = callee.name.endswith("fadd")
        kind, opcode = (FLOAT, op.FAdd) if is_float else (BITS, op.IAdd)
        if not callee.accept("T:T.", _reduce_partly, kind, opcode):
            return False
        sums, terms = callee.types[1:]
        return sums.op == terms.op == op.TypeVector and sums.element is terms.element
    name = callee.name = callee.name.removeprefix("vector.reduce.")
    if name in _INTEGER_STEPS:
        on_integers, on_bools = _INTEGER_STEPS[name]
        opcode = on_bools if callee.result.op == op.TypeBool else on_integers
        return callee.accept("s:T", _reduce, BITS, opcode)
    if name in _FLOAT_STEPS:
        shape, opcode = _FLOAT_STEPS[name]
        return callee.accept(shape, _reduce, FLOAT, opcode)
    return False


def _reduce_partly(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """Which sum takes which term is left open, so they take turns."""
    sums = b.lanes_of(args[0])
    opcode = op.LogicalNotEqual if sums[0].type.op == op.TypeBool else callee.opcode
    for position, term in enumerate(b.lanes_of(args[1])):
        lane = position % len(sums)
        sums[lane] = b.emit(opcode, term.type, [sums[lane], term])
    return b.construct(callee.result, sums)


def _reduce(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    values = args[:-1] + b.lanes_of(args[-1])
    result = values[0]
    for value in values[1:]:
        if callee.opcode == op.Nop:
            result = extremum(b, callee.name[1:], result, value)
        else:
            result = b.emit(callee.opcode, result.type, [result, value])
    return result
