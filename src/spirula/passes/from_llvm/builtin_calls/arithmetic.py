"""OpenCL's math, common, geometric, integer and relational functions."""

from __future__ import annotations

from spirula.builtins.arithmetic import ARITHMETIC, RELATIONAL
from spirula.builtins.rows import by_name, letters
from spirula.grammar import op, opencl_std
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ARITHMETIC: Final = by_name(ARITHMETIC)
_RELATIONAL: Final = by_name(RELATIONAL)
_GEOMETRIC: Final = (
    opencl_std.cross, opencl_std.distance, opencl_std.length, opencl_std.normalize,
    opencl_std.fast_distance, opencl_std.fast_length, opencl_std.fast_normalize,
)  # fmt: skip


def classify_arithmetic(callee: Callee) -> bool:
    if callee.accept_row(_ARITHMETIC.get(callee.name), None):
        return refine_arithmetic(callee)
    return callee.accept_row(_RELATIONAL.get(callee.name), _relational)


def refine_arithmetic(callee: Callee) -> bool:
    """See what an accepted row needs beyond its opcode, and whether it truly fits."""
    types = callee.types
    if callee.opcode == op.Dot and types[1].op != op.TypeVector:
        callee.opcode = op.FMul
    elif callee.opcode in (opencl_std.shuffle, opencl_std.shuffle2):
        source = types[1]
        return source.lanes > 1 and source.scalar is types[0].scalar and source is types[-2]
    for letter, type in zip(letters(callee.shape), types, strict=True):
        if letter in "pqj" or (letter == "t" and type is not types[0]):
            callee.lower = _with_adapted_arguments
    return has_overload(callee)


def has_overload(callee: Callee) -> bool:
    """The geometric functions take only short vectors."""
    lanes = (3, 4) if callee.opcode == opencl_std.cross else (1, 2, 3, 4)
    return callee.opcode not in _GEOMETRIC or callee.types[1].lanes in lanes


def _with_adapted_arguments(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    result = callee.result
    operands: list[Inst] = []
    for letter, value in zip(callee.shape[2:], args, strict=False):
        if letter == "p":
            value = b.written_at(value, result)
        elif letter == "q":
            value = b.written_at(value, b.types.shaped_like(result, b.types.u32))
        elif letter == "j":
            value = b.resize(value, b.types.shaped_like(value.type, b.types.u32), True)
        if letter in "tj" and value.type.lanes != result.lanes:
            value = b.splat(value, result.lanes)
        operands.append(value)
    return b.emit(callee.opcode, result, operands)


def _relational(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    value = args[0]
    if callee.opcode in (op.Any, op.All):
        truth = b.compare(op.SLessThan, value, b.like(value, 0))
        if value.type.op == op.TypeVector:
            truth = b.emit(callee.opcode, b.types.boolean, [truth])
    else:
        truth = b.emit(callee.opcode, b.types.shaped_like(value.type, b.types.boolean), args)
    return b.as_integer(truth, callee.result)
