"""Products and quotients of fixed-point numbers, in integers wide enough to be exact.

LLVM leaves the rounding open. This rounds down, as its own code generators do.
"""

from __future__ import annotations

from spirula.builtins.rows import BITS
from spirula.grammar import op
from spirula.input.limits import MAX_INTEGER_WIDTH
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

_WIDEST = MAX_INTEGER_WIDTH // 2


def classify_fixed_point(callee: Callee) -> bool:
    return callee.accept("T:TTi", _lower, BITS) and 1 < callee.result.scalar.width <= _WIDEST


def _lower(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    is_signed = callee.name[0] == "s"
    width: int = callee.result.scalar.width
    scale = b.literal(args[2], "the scale")
    if scale > width:
        raise b.misused()
    wide = b.types.shaped_like(callee.result, b.types.integer(2 * width))
    left, right = [b.resize(value, wide, is_signed) for value in args[:2]]
    if callee.name[1:4] == "mul":
        shift = op.ShiftRightArithmetic if is_signed else op.ShiftRightLogical
        exact = b.binary_by(shift, b.binary(op.IMul, left, right), scale)
    else:
        left = b.binary_by(op.ShiftLeftLogical, left, scale)
        exact = b.binary(op.SDiv if is_signed else op.UDiv, left, right)
        if is_signed:
            is_inexact = b.compare(op.INotEqual, b.binary(op.IMul, exact, right), left)
            signs = b.binary(op.BitwiseXor, left, right)
            is_negative = b.compare(op.SLessThan, signs, b.like(signs, 0))
            is_high = b.compare(op.LogicalAnd, is_inexact, is_negative)
            exact = b.select(is_high, b.binary_by(op.ISub, exact, 1), exact)
    if callee.name.endswith(".sat"):
        top = b.like(exact, (1 << width - is_signed) - 1)
        is_over = b.compare(op.SGreaterThan if is_signed else op.UGreaterThan, exact, top)
        exact = b.select(is_over, top, exact)
        if is_signed:
            bottom = b.like(exact, -1 << width - 1)
            exact = b.select(b.compare(op.SLessThan, exact, bottom), bottom, exact)
    return b.resize(exact, callee.result)
