"""`llvm.matrix.*`, whose matrices are vectors that hold one column after another."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.masked import has_addressable_lanes


def classify_flat_matrix(callee: Callee) -> bool:
    if callee.name == "matrix.transpose":
        return callee.accept("T:Tii", _transpose)
    if callee.name == "matrix.multiply":
        return callee.accept(".:..iii", _multiply)
    if callee.name.endswith("load"):
        return callee.accept(".:*zbii", _load) and has_addressable_lanes(callee.result)
    return callee.accept("v:.*zbii", _store) and has_addressable_lanes(callee.types[1])


def _shape(b: Lowering, matrix: Type, rows: Inst, columns: Inst) -> tuple[int, int]:
    shape = b.literal(rows, "a dimension"), b.literal(columns, "a dimension")
    if matrix.op != op.TypeVector or matrix.count != shape[0] * shape[1]:
        raise b.misused()
    return shape


def _transpose(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    rows, _ = _shape(b, callee.result, args[1], args[2])
    lanes = b.lanes_of(args[0])
    return b.construct(callee.result, [lane for row in range(rows) for lane in lanes[row::rows]])


def _multiply(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    rows, inner = _shape(b, args[0].type, args[2], args[3])
    _shape(b, args[1].type, args[3], args[4])
    _, columns = _shape(b, callee.result, args[2], args[4])
    number = callee.result.element
    if not number.width or any(factor.type.element is not number for factor in args[:2]):
        raise b.misused()
    times, plus = {
        op.TypeFloat: (op.FMul, op.FAdd),
        op.TypeInt: (op.IMul, op.IAdd),
        op.TypeBool: (op.LogicalAnd, op.LogicalNotEqual),
    }[number.op]
    left, right = b.lanes_of(args[0]), b.lanes_of(args[1])
    start = len(b.out)
    sums: list[Inst] = []
    for column in range(columns):
        for row in range(rows):
            for step in range(inner):
                factors = [left[step * rows + row], right[column * inner + step]]
                product = b.emit(times, number, factors)
                sums.append(b.emit(plus, number, [sums.pop(), product]) if step else product)
    for inst in b.out[start:]:
        inst.flags = b.call.flags
    return b.construct(callee.result, sums)


def _elements(b: Lowering, matrix: Type, args: list[Inst]) -> tuple[list[Inst], tuple[int, ...]]:
    """The address of each lane, and how to access it. `args` start with the pointer."""
    rows, columns = _shape(b, matrix, args[3], args[4])
    pointer, stride = args[0], b.resize(args[1], b.types.size_t)
    addresses: list[Inst] = []
    for column in range(columns):
        first = b.binary_by(op.IMul, stride, column) if column else b.like(stride, 0)
        for row in range(rows):
            operands = [b.types.operand(matrix.element), pointer, b.binary_by(op.IAdd, first, row)]
            addresses.append(b.emit(op.UntypedPtrAccessChainKHR, pointer.type, operands))
    alignment = min([b.types.alignment(matrix.element), *b.call.literals])
    mask = MemoryAccess.Aligned | (MemoryAccess.Volatile if known_bits(args[2]) else 0)
    return addresses, (mask, alignment)


def _load(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    type = callee.result
    addresses, access = _elements(b, type, args)
    return b.construct(type, [b.emit(op.Load, type.element, [at], access) for at in addresses])


def _store(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    addresses, access = _elements(b, args[0].type, args[1:])
    for address, lane in zip(addresses, b.lanes_of(args[0]), strict=True):
        b.perform(op.Store, [address, lane], access)
    return None
