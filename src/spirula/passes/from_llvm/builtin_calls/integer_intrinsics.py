"""The integer intrinsics that take several instructions, at any width."""

from __future__ import annotations

from spirula.builtins.rows import BITS, INTEGER, is_kind
from spirula.grammar import op, opencl_std
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_OVERFLOWING: Final = ("sadd", "uadd", "ssub", "usub", "smul", "umul")
_SATURATING: Final = ("sadd", "uadd", "ssub", "usub", "sshl", "ushl")

# What each is on one bit, where true is 1 or -1: a formula, or one for the result and one for the
# overflow. `a` and `b` are the operands, and `A` and `B` their negations.
_ON_BOOLS: Final = {
    "smin": "a|b", "smax": "a&b", "umin": "a&b", "umax": "a|b",
    "abs": "a", "ctpop": "a", "ctlz": "A", "cttz": "A", "bitreverse": "a", "fshl": "a", "fshr": "b",
    "sadd.sat": "a|b", "uadd.sat": "a|b", "ssub.sat": "a&B", "usub.sat": "a&B",
    "sshl.sat": "a", "ushl.sat": "a", "clmul": "a&b", "pext": "a&b", "pdep": "a&b",
    "sadd.with.overflow": "a^b a&b", "uadd.with.overflow": "a^b a&b",
    "ssub.with.overflow": "a^b A&b", "usub.with.overflow": "a^b A&b",
    "smul.with.overflow": "a&b a&b", "umul.with.overflow": "a&b a^a",
}  # fmt: skip
_LOGICAL: Final = {"&": op.LogicalAnd, "|": op.LogicalOr, "^": op.LogicalNotEqual}


def classify_bool(callee: Callee) -> bool:
    formulas = _ON_BOOLS.get(callee.name)
    if formulas is None or len(callee.types) < 2 or callee.types[1].scalar.op != op.TypeBool:
        return False
    if " " in formulas:
        return _returns_overflow(callee) and callee.accept(".:TT", _on_bools)
    return callee.accept("T:TT+" if "b" in formulas.lower() else "T:T+", _on_bools)


def classify_integer(callee: Callee) -> bool:
    name = callee.name
    if name in ("fshl", "fshr"):
        return callee.accept("T:TTT", _funnel_shift, BITS)
    if name in ("scmp", "ucmp"):
        return callee.accept("N:TT", _three_way, BITS) and callee.result.scalar.width > 1
    if name == "bswap":
        return callee.accept("T:T", _reverse, BITS, 0, 8) and callee.result.scalar.width % 8 == 0
    if name == "bitreverse":
        return callee.accept("T:T", _reverse, BITS, 0, 1)
    if name[4:] == ".with.overflow" and name[:4] in _OVERFLOWING:
        return _returns_overflow(callee) and callee.accept(".:TT", _with_overflow, BITS)
    if name[4:] == ".sat" and name[:4] in _SATURATING:
        return callee.accept("T:TT", _saturating, BITS)
    return False


def _returns_overflow(callee: Callee) -> bool:
    parts = callee.result.members
    if callee.result.op != op.TypeStruct or len(parts) != 2 or parts[0] is not callee.types[-1]:
        return False
    return parts[1].scalar.op == op.TypeBool and parts[1].lanes == parts[0].lanes


def _on_bools(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    results: list[Inst] = []
    for formula in _ON_BOOLS[callee.name].split():
        operands: list[Inst] = []
        for letter in formula[::2]:
            value = args[0 if letter in "aA" else 1]
            operands.append(b.unary(op.LogicalNot, value) if letter.isupper() else value)
        is_binary = len(operands) == 2
        results.append(
            b.emit(_LOGICAL[formula[1]], args[0].type, operands) if is_binary else operands[0]
        )
    return results[0] if len(results) == 1 else b.construct(callee.result, results)


def _funnel_shift(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    high, low, amount = args
    width: int = high.type.scalar.width
    is_left = callee.name == "fshl"
    known = known_bits(amount)
    if known is not None and known % width == 0:
        return high if is_left else low
    if high is low and is_kind(high.type, INTEGER):
        left = amount if is_left else b.binary(op.ISub, b.like(amount, 0), amount)
        return b.emit(
            opencl_std.rotate, high.type, [high, b.binary_by(op.BitwiseAnd, left, width - 1)]
        )
    if known is not None:
        distance = known % width if is_left else width - known % width
        high = b.binary_by(op.ShiftLeftLogical, high, distance)
        return b.binary(
            op.BitwiseOr, high, b.binary_by(op.ShiftRightLogical, low, width - distance)
        )
    if width & (width - 1):
        amount = b.binary_by(op.UMod, amount, width)
    else:
        amount = b.binary_by(op.BitwiseAnd, amount, width - 1)
    # The other side moves in two steps, since a shift by the whole width is undefined.
    rest = b.binary(op.ISub, b.like(amount, width - 1), amount)
    if is_left:
        high = b.binary(op.ShiftLeftLogical, high, amount)
        low = b.binary(op.ShiftRightLogical, b.binary_by(op.ShiftRightLogical, low, 1), rest)
    else:
        high = b.binary(op.ShiftLeftLogical, b.binary_by(op.ShiftLeftLogical, high, 1), rest)
        low = b.binary(op.ShiftRightLogical, low, amount)
    return b.binary(op.BitwiseOr, high, low)


def _three_way(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    left, right = args
    is_signed = callee.name == "scmp"
    if left.type.scalar.op == op.TypeBool:
        true = b.constants.number(callee.result, -1 if is_signed else 1)
        zero = b.like(true, 0)
        return b.binary(op.ISub, b.select(left, true, zero), b.select(right, true, zero))
    less = op.SLessThan if is_signed else op.ULessThan
    one = b.constants.number(callee.result, 1)
    otherwise = b.select(b.compare(less, right, left), one, b.like(one, 0))
    return b.select(b.compare(less, left, right), b.like(one, -1), otherwise)


def _reverse(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """Reverse the bits or the bytes: swap the halves, then the halves of those, and so on."""
    value = args[0]
    if (
        callee.variant == 1
        and is_kind(value.type, INTEGER)
        and b.allows("SPV_KHR_bit_instructions")
    ):
        return b.unary(op.BitReverse, value)
    width: int = value.type.scalar.width
    whole = 1 << (width - 1).bit_length()
    value = b.resize(value, b.types.shaped_like(value.type, b.types.integer(whole)))
    step = whole // 2
    while step >= callee.variant:
        lower_halves = ((1 << whole) - 1) // ((1 << step) + 1)
        up, down = value, b.binary_by(op.ShiftRightLogical, value, step)
        if step * 2 < whole:
            up = b.binary_by(op.BitwiseAnd, up, lower_halves)
            down = b.binary_by(op.BitwiseAnd, down, lower_halves)
        value = b.binary(op.BitwiseOr, b.binary_by(op.ShiftLeftLogical, up, step), down)
        step //= 2
    return b.resize(b.binary_by(op.ShiftRightLogical, value, whole - width), callee.result)


def _with_overflow(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    result, overflows = _checked(b, callee.name[:4], args[0], args[1])
    return b.construct(callee.result, [result, overflows])


def _saturating(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    name = callee.name[:4]
    left = args[0]
    result, overflows = _checked(b, name, left, args[1])
    if name[0] == "u":
        return b.select(overflows, b.like(left, 0 if name == "usub" else -1), result)
    # A signed result leaves the range on the side where its left operand is.
    top: int = left.type.scalar.width - 1
    sign = b.binary_by(op.ShiftRightArithmetic, left, top)
    return b.select(overflows, b.binary_by(op.BitwiseXor, sign, (1 << top) - 1), result)


def _checked(b: Lowering, name: str, left: Inst, right: Inst) -> tuple[Inst, Inst]:
    """The wrapped result of `sadd`, `umul` and the like, and whether the true one differs."""
    is_signed = name[0] == "s"
    if name[1:] == "mul":
        product = b.binary(op.IMul, left, right)
        return product, _product_overflows(b, left, right, product, is_signed)
    if name[1:] == "shl":
        result = b.binary(op.ShiftLeftLogical, left, right)
        back = op.ShiftRightArithmetic if is_signed else op.ShiftRightLogical
        return result, b.compare(op.INotEqual, b.binary(back, result, right), left)
    is_sum = name[1:] == "add"
    result = b.binary(op.IAdd if is_sum else op.ISub, left, right)
    if not is_signed:
        return result, b.compare(op.ULessThan if is_sum else op.UGreaterThan, result, left)
    moved = b.compare(op.SLessThan if is_sum else op.SGreaterThan, result, left)
    is_negative = b.compare(op.SLessThan, right, b.like(right, 0))
    return result, b.compare(op.LogicalNotEqual, moved, is_negative)


def _product_overflows(b: Lowering, left: Inst, right: Inst, product: Inst, signed: bool) -> Inst:
    type = left.type
    width: int = type.scalar.width
    if is_kind(type, INTEGER):
        high = b.emit(opencl_std.s_mul_hi if signed else opencl_std.u_mul_hi, type, [left, right])
        if not signed:
            return b.is_true(high)
        return b.compare(
            op.INotEqual, high, b.binary_by(op.ShiftRightArithmetic, product, width - 1)
        )
    if width <= 64:
        wide = b.types.shaped_like(type, b.types.integer(2 * width))
        exact = b.binary(op.IMul, b.resize(left, wide, signed), b.resize(right, wide, signed))
        return b.compare(op.INotEqual, exact, b.resize(product, wide, signed))
    if not signed:
        return _long_product_overflows(b, left, right)
    sizes = [b.unary(opencl_std.s_abs, left), b.unary(opencl_std.s_abs, right)]
    # A negative product may be one larger than a positive one.
    is_negative = b.binary_by(op.ShiftRightLogical, b.binary(op.BitwiseXor, left, right), width - 1)
    limit = b.binary_by(op.IAdd, is_negative, (1 << width - 1) - 1)
    is_large = b.compare(op.UGreaterThan, b.binary(op.IMul, sizes[0], sizes[1]), limit)
    return b.compare(op.LogicalOr, _long_product_overflows(b, sizes[0], sizes[1]), is_large)


def _long_product_overflows(b: Lowering, left: Inst, right: Inst) -> Inst:
    """Whether an unsigned product overflows, with no wider type to compute it in."""
    zeros = b.binary(op.IAdd, b.unary(opencl_std.clz, left), b.unary(opencl_std.clz, right))
    surely = b.compare(op.ULessThan, zeros, b.like(zeros, left.type.scalar.width - 1))
    # Otherwise it has at most one bit too many, so half of it fits.
    half = b.binary(op.IMul, b.binary_by(op.ShiftRightLogical, left, 1), right)
    doubling = b.compare(op.SLessThan, half, b.like(half, 0))
    even = b.binary_by(op.ShiftLeftLogical, half, 1)
    adding = b.compare(op.ULessThan, b.binary(op.IMul, left, right), even)
    return b.compare(op.LogicalOr, surely, b.compare(op.LogicalOr, doubling, adding))
