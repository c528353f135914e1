"""`llvm.clmul`, `pext` and `pdep`, with no branch: by a step for each bit, or for each halving."""

from __future__ import annotations

from spirula.builtins.rows import BITS
from spirula.grammar import op
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

# The work grows faster than the square of the width.
_WIDEST = 256


def classify_bit_gathering(callee: Callee) -> bool:
    lower = {"clmul": _carryless_product, "pext": _extract, "pdep": _deposit}[callee.name]
    return callee.accept("T:TT", lower, BITS) and callee.result.scalar.width <= _WIDEST


def _carryless_product(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    product = b.like(args[0], 0)
    for bit in range(callee.result.scalar.width):
        # To multiply by one bit shifts, and so carries nothing.
        term = b.binary(op.IMul, args[0], b.binary_by(op.BitwiseAnd, args[1], 1 << bit))
        product = b.binary(op.BitwiseXor, product, term) if bit else term
    return product


def _moves(b: Lowering, mask: Inst) -> list[tuple[int, Inst]]:
    """For each distance 1, 2, 4...: the bits that move down so far, when a mask's are packed.

    A bit moves by the number of zeros below it, and a running parity gives that digit by digit.
    """
    distances = [1 << digit for digit in range((mask.type.scalar.width - 1).bit_length())]
    gaps = b.binary_by(op.ShiftLeftLogical, b.binary_by(op.BitwiseXor, mask, -1), 1)
    moves: list[tuple[int, Inst]] = []
    for distance in distances:
        parity = gaps
        for reach in distances:
            parity = b.binary(
                op.BitwiseXor, parity, b.binary_by(op.ShiftLeftLogical, parity, reach)
            )
        moving = b.binary(op.BitwiseAnd, parity, mask)
        mask = _moved_down(b, mask, moving, distance)
        gaps = b.binary(op.BitwiseAnd, gaps, b.binary_by(op.BitwiseXor, parity, -1))
        moves.append((distance, moving))
    return moves


def _moved_down(b: Lowering, value: Inst, part: Inst, distance: int) -> Inst:
    rest = b.binary(op.BitwiseXor, value, part)
    return b.binary(op.BitwiseOr, rest, b.binary_by(op.ShiftRightLogical, part, distance))


def _extract(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    value = b.binary(op.BitwiseAnd, args[0], args[1])
    for distance, moving in _moves(b, args[1]):
        value = _moved_down(b, value, b.binary(op.BitwiseAnd, value, moving), distance)
    return value


def _deposit(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    value = args[0]
    for distance, moving in reversed(_moves(b, args[1])):
        change = b.binary(op.BitwiseXor, value, b.binary_by(op.ShiftLeftLogical, value, distance))
        value = b.binary(op.BitwiseXor, value, b.binary(op.BitwiseAnd, change, moving))
    return b.binary(op.BitwiseAnd, value, args[1])
