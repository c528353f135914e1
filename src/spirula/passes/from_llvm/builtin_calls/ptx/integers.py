"""PTX's arithmetic on integers and their bits, and on words of several narrow ones."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
from spirula.passes.from_llvm.builtin_calls.ptx.statements import Statement, width_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

# Signed, and unsigned.
_BINARY: Final[dict[str, tuple[int, int]]] = {
    "add": (op.IAdd, op.IAdd), "sub": (op.ISub, op.ISub), "div": (op.SDiv, op.UDiv),
    "rem": (op.SRem, op.UMod), "min": (opencl_std.s_min, opencl_std.u_min),
    "max": (opencl_std.s_max, opencl_std.u_max), "and": (op.BitwiseAnd, op.BitwiseAnd),
    "or": (op.BitwiseOr, op.BitwiseOr), "xor": (op.BitwiseXor, op.BitwiseXor),
}  # fmt: skip
_SATURATING: Final = {"add": opencl_std.s_add_sat, "sub": opencl_std.s_sub_sat}
_UNARY: Final = {
    "abs": opencl_std.s_abs, "neg": op.SNegate, "not": op.Not, "popc": opencl_std.popcount,
    "clz": opencl_std.clz,
}  # fmt: skip
_ON_PREDICATES: Final = {
    "and": op.LogicalAnd, "or": op.LogicalOr, "xor": op.LogicalNotEqual, "not": op.LogicalNot,
}  # fmt: skip
_VIDEO: Final = ("vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax", "vset")
_VIDEO_TESTS: Final = {
    "eq": op.IEqual, "ne": op.INotEqual, "lt": op.SLessThan, "le": op.SLessThanEqual,
    "gt": op.SGreaterThan, "ge": op.SGreaterThanEqual,
}  # fmt: skip


def _is_signed(s: Statement) -> bool:
    return s.type[0] == "s"


def _simple(s: Statement) -> Inst:
    values = [s.read(1)] if s.opcode in _UNARY else [s.read(1), s.read(2)]
    if s.type == "pred" and s.opcode in _ON_PREDICATES:
        opcode = _ON_PREDICATES[s.opcode]
    elif s.opcode in _UNARY:
        opcode = _UNARY[s.opcode]
    elif s.opcode in _SATURATING and s.take("sat"):
        opcode = _SATURATING[s.opcode]
    else:
        opcode = _BINARY[s.opcode][not _is_signed(s)]
    return s.b.emit(opcode, values[0].type, values)


def _field(b: Lowering, word: Inst, start: int, width: int, is_signed: bool) -> Inst:
    high = b.binary_by(op.ShiftLeftLogical, word, 32 - start - width)
    shift = op.ShiftRightArithmetic if is_signed else op.ShiftRightLogical
    return b.binary_by(shift, high, 32 - width)


def _product(s: Statement) -> Inst:
    """`mul` and `mad`, and their forms on 24 bits."""
    b, left, right = s.b, s.read(1), s.read(2)
    if s.opcode.endswith("24"):
        part = s.need("lo")
        left, right = [_field(b, each, 0, 24, _is_signed(s)) for each in (left, right)]
    else:
        part = s.need("lo", "hi", "wide")
    if part == "wide":
        wide = b.types.integer(2 * left.type.width)
        left, right = [b.resize(each, wide, _is_signed(s)) for each in (left, right)]
    upper = opencl_std.s_mul_hi if _is_signed(s) else opencl_std.u_mul_hi
    product = b.binary(upper if part == "hi" else op.IMul, left, right)
    if s.opcode.startswith("mul"):
        return product
    return b.binary(op.IAdd, product, s.read(3, f"b{product.type.width}"))


def _absolute_difference(s: Statement) -> Inst:
    opcode = opencl_std.s_abs_diff if _is_signed(s) else opencl_std.u_abs_diff
    return s.b.binary(op.IAdd, s.b.binary(opcode, s.read(1), s.read(2)), s.read(3))


def _shifted(b: Lowering, opcode: int, value: Inst, count: Inst) -> Inst:
    """A count may exceed the width."""
    last = b.u32(value.type.width - 1)
    result = b.binary(opcode, value, b.resize(b.binary(opencl_std.u_min, count, last), value.type))
    if opcode == op.ShiftRightArithmetic:
        return result
    return b.select(b.compare(op.UGreaterThan, count, last), b.like(value, 0), result)


def _shift(s: Statement) -> Inst:
    right = op.ShiftRightArithmetic if _is_signed(s) else op.ShiftRightLogical
    opcode = op.ShiftLeftLogical if s.opcode == "shl" else right
    return _shifted(s.b, opcode, s.read(1), s.read(2, "u32"))


def _funnel_shift(s: Statement) -> Inst:
    b, count = s.b, s.read(3, "u32")
    if s.need("clamp", "wrap") == "wrap":
        count = b.binary_by(op.BitwiseAnd, count, 31)
    else:
        count = b.binary_by(opencl_std.u_min, count, 32)
    rest = b.binary(op.ISub, b.u32(32), count)
    up, down = (count, rest) if s.need("l", "r") == "l" else (rest, count)
    high = _shifted(b, op.ShiftLeftLogical, s.read(2), up)
    return b.binary(op.BitwiseOr, high, _shifted(b, op.ShiftRightLogical, s.read(1), down))


def _reverse(s: Statement) -> Inst:
    b, value, width = s.b, s.read(1), width_of(s.type)
    step = width // 2
    while step:
        mask = (1 << width) // ((1 << step) + 1)
        low = b.binary_by(op.ShiftLeftLogical, b.binary_by(op.BitwiseAnd, value, mask), step)
        high = b.binary_by(op.BitwiseAnd, b.binary_by(op.ShiftRightLogical, value, step), mask)
        value = b.binary(op.BitwiseOr, low, high)
        step //= 2
    return value


def _find_bit(s: Statement) -> Inst:
    """The position of the highest bit that is not the sign, or all ones."""
    b, value, last = s.b, s.read(1), width_of(s.type) - 1
    if _is_signed(s):
        value = b.binary(op.BitwiseXor, value, b.binary_by(op.ShiftRightArithmetic, value, last))
    return b.binary(op.ISub, b.u32(last), b.resize(b.unary(opencl_std.clz, value), b.types.u32))


def _place(s: Statement, position: int) -> tuple[Inst, Inst]:
    """Where a field starts, and ones as many as its length."""
    b = s.b
    start, length = [b.binary_by(op.BitwiseAnd, s.read(position + at, "u32"), 255) for at in (0, 1)]
    ones = b.constants.number(s.held(s.type), -1)
    return start, b.unary(op.Not, _shifted(b, op.ShiftLeftLogical, ones, length))


def _extract(s: Statement) -> Inst:
    b = s.b
    start, mask = _place(s, 2)
    shift = op.ShiftRightArithmetic if _is_signed(s) else op.ShiftRightLogical
    field = b.binary(op.BitwiseAnd, _shifted(b, shift, s.read(1), start), mask)
    if not _is_signed(s):
        return field
    sign = b.binary(op.BitwiseXor, mask, b.binary_by(op.ShiftRightLogical, mask, 1))
    return b.binary(op.ISub, b.binary(op.BitwiseXor, field, sign), sign)


def _insert(s: Statement) -> Inst:
    start, mask = _place(s, 3)
    field, mask = [_shifted(s.b, op.ShiftLeftLogical, each, start) for each in (s.read(1), mask)]
    return s.b.emit(opencl_std.bitselect, field.type, [s.read(2), field, mask])


def _permute(s: Statement) -> Inst:
    """Each nibble chooses one of eight bytes, or by its high bit that byte's sign."""
    b, result = s.b, s.b.u32(0)
    for at in range(4):
        choice = b.binary_by(op.ShiftRightLogical, s.read(3, "b32"), 4 * at)
        is_second, is_sign = [b.is_true(b.binary_by(op.BitwiseAnd, choice, bit)) for bit in (4, 8)]
        word = b.select(is_second, s.read(2, "b32"), s.read(1, "b32"))
        start = b.binary_by(op.ShiftLeftLogical, b.binary_by(op.BitwiseAnd, choice, 3), 3)
        byte = b.binary(op.ShiftRightLogical, word, start)
        byte = b.binary_by(op.BitwiseAnd, b.select(is_sign, _field(b, byte, 7, 1, True), byte), 255)
        result = b.binary(op.BitwiseOr, result, b.binary_by(op.ShiftLeftLogical, byte, 8 * at))
    return result


def _truth_table(s: Statement) -> Inst:
    b, result = s.b, s.b.u32(0)
    table = b.literal(s.read(4, "b32"), "the table")
    for row in range(8):
        if table >> row & 1:
            term = b.u32(-1)
            for at in range(3):
                value = s.read(3 - at, "b32")
                term = b.binary(
                    op.BitwiseAnd, value if row >> at & 1 else b.unary(op.Not, value), term
                )
            result = b.binary(op.BitwiseOr, result, term)
    return result


def _lane_pairs(s: Statement, width: int) -> list[tuple[Inst, Inst]]:
    """The lanes of the two operands, each extended as the last two types say."""
    if len(s.types) < 2:
        raise s.unsupported()
    words = [(s.read(at, "b32"), type[0] == "s") for at, type in enumerate(s.types[-2:], 1)]
    left, right = [
        [_field(s.b, word, start, width, is_signed) for start in range(0, 32, width)]
        for word, is_signed in words
    ]
    return list(zip(left, right, strict=True))


def _dot_product(s: Statement) -> Inst:
    b, total = s.b, s.read(3, "b32")
    if s.opcode == "dp4a":
        pairs = _lane_pairs(s, 8)
    else:
        octets = _lane_pairs(s, 8)[0 if s.need("lo", "hi") == "lo" else 2 :]
        pairs = [(shorts[0], octets[at][1]) for at, shorts in enumerate(_lane_pairs(s, 16))]
    for left, right in pairs:
        total = b.binary(op.IAdd, total, b.binary(op.IMul, left, right))
    return total


def _video(s: Statement) -> Inst:
    """`vadd4` and its like, without the selectors that reorder lanes."""
    b, name, width = s.b, s.opcode[:-1], 32 // int(s.opcode[-1])
    test = _VIDEO_TESTS[s.need(*_VIDEO_TESTS)] if name == "vset" else 0
    ending = s.take("sat", "add")
    least = -(1 << width - 1) if _is_signed(s) else 0
    result = s.read(3, "b32") if ending == "add" else b.u32(0)
    for at, (left, right) in enumerate(_lane_pairs(s, width)):
        if test:
            lane = b.as_integer(b.compare(test, left, right), left.type)
        elif name == "vavrg":  # A half is rounded away from zero.
            total = b.binary(op.IAdd, left, right)
            up = b.binary_by(op.IAdd, b.binary_by(op.ShiftRightArithmetic, total, 31), 1)
            lane = b.binary_by(op.ShiftRightArithmetic, b.binary(op.IAdd, total, up), 1)
        else:
            opcode = opencl_std.s_abs_diff if name == "vabsdiff" else _BINARY[name[1:]][0]
            lane = b.binary(opcode, left, right)
        if ending == "sat":
            limits = [b.u32(least), b.u32(least + (1 << width) - 1)]
            lane = b.emit(opencl_std.s_clamp, lane.type, [lane, *limits])
        if ending != "add":
            lane = b.binary_by(op.BitwiseAnd, lane, (1 << width) - 1)
            lane = b.binary_by(op.ShiftLeftLogical, lane, at * width)
        result = b.binary(op.IAdd, result, lane)
    return result


INTEGERS: Final[dict[str, Callable[[Statement], Inst]]] = {
    **dict.fromkeys([*_BINARY, *_UNARY], _simple),
    **dict.fromkeys(["mul", "mad", "mul24", "mad24"], _product),
    **{name + lanes: _video for name in _VIDEO for lanes in "24"},
    "sad": _absolute_difference, "shl": _shift, "shr": _shift, "shf": _funnel_shift,
    "brev": _reverse, "bfe": _extract, "bfi": _insert, "prmt": _permute, "lop3": _truth_table,
    "dp4a": _dot_product, "dp2a": _dot_product, "bfind": _find_bit,
}  # fmt: skip
