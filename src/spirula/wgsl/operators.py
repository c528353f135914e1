"""Arithmetic, comparisons, conversions and bit operations.

SPIR-V puts signedness in the opcode and WGSL in the type, so operands are reinterpreted to suit the
opcode, and the result to suit its declared type.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.wgsl.body import ORDER, Body
from spirula.wgsl.composites import extract
from spirula.wgsl.literals import is_between, lane_values
from spirula.wgsl.terms import (
    CONSTANT,
    RUNTIME,
    Binary,
    Negation,
    Reinterpretation,
    Term,
    Transposition,
    call,
    member,
    negated,
    unary,
    unsplatted,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# What an operation wants of its operands.
AS_GIVEN: Final = 0
ALIKE: Final = 1
SIGNED: Final = 2
UNSIGNED: Final = 3

_BINARY: Final = {
    op.FAdd: ("+", AS_GIVEN), op.FSub: ("-", AS_GIVEN), op.FMul: ("*", AS_GIVEN),
    op.FDiv: ("/", AS_GIVEN), op.FRem: ("%", AS_GIVEN),
    op.VectorTimesScalar: ("*", AS_GIVEN), op.MatrixTimesScalar: ("*", AS_GIVEN),
    op.VectorTimesMatrix: ("*", AS_GIVEN), op.MatrixTimesVector: ("*", AS_GIVEN),
    op.MatrixTimesMatrix: ("*", AS_GIVEN),
    op.IAdd: ("+", ALIKE), op.ISub: ("-", ALIKE), op.IMul: ("*", ALIKE),
    op.UDiv: ("/", UNSIGNED), op.UMod: ("%", UNSIGNED),
    op.SDiv: ("/", SIGNED), op.SRem: ("%", SIGNED),
    op.BitwiseAnd: ("&", ALIKE), op.BitwiseOr: ("|", ALIKE), op.BitwiseXor: ("^", ALIKE),
    op.LogicalEqual: ("==", AS_GIVEN), op.LogicalNotEqual: ("!=", AS_GIVEN),
    op.IEqual: ("==", ALIKE), op.INotEqual: ("!=", ALIKE),
    op.ULessThan: ("<", UNSIGNED), op.ULessThanEqual: ("<=", UNSIGNED),
    op.UGreaterThan: (">", UNSIGNED), op.UGreaterThanEqual: (">=", UNSIGNED),
    op.SLessThan: ("<", SIGNED), op.SLessThanEqual: ("<=", SIGNED),
    op.SGreaterThan: (">", SIGNED), op.SGreaterThanEqual: (">=", SIGNED),
    op.FOrdEqual: ("==", AS_GIVEN),
    op.FOrdLessThan: ("<", AS_GIVEN), op.FOrdLessThanEqual: ("<=", AS_GIVEN),
    op.FOrdGreaterThan: (">", AS_GIVEN), op.FOrdGreaterThanEqual: (">=", AS_GIVEN),
}  # fmt: skip
# An unordered comparison is the negation of an ordered one. That goes for inequality too, since
# Tint and naga both make `!=` false for NaN.
_UNORDERED: Final = {
    op.FUnordNotEqual: "==", op.FUnordLessThan: ">=", op.FUnordLessThanEqual: ">",
    op.FUnordGreaterThan: "<=", op.FUnordGreaterThanEqual: "<",
}  # fmt: skip
# A constant is written on the right of a comparison.
_MIRRORED: Final = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_LEAST_NEGATIVE: Final = 0xFFFF0000


def spell_operator(body: Body, inst: Inst) -> Term | None:
    """None if the instruction is not an operator."""
    opcode = inst.op
    row = _BINARY.get(opcode)
    if row is not None:
        return _binary(body, inst, row[0], row[1])
    if op.ConvertFToU <= opcode <= op.FConvert:
        return _conversion(body, inst)
    if opcodes.is_shift(opcode):
        return _shift(body, inst)
    if opcode in (op.LogicalOr, op.LogicalAnd, op.LogicalNot, op.Select):
        return _logical(body, inst)
    if opcode == op.Bitcast:
        return _bitcast(body, body.take(inst.args[0]), inst.type)
    if opcode == op.FNegate:
        return unary("-", body.take(inst.args[0]))
    if opcode == op.SNegate:
        return body.reinterpret(unary("-", body.take_as(inst.args[0], True)), inst.type)
    if opcode == op.Not:
        return body.reinterpret(unary("~", body.take(inst.args[0])), inst.type)
    if op.FUnordEqual <= opcode <= op.FUnordGreaterThanEqual:
        return _float_comparison(body, inst)
    if opcodes.is_extended_arithmetic(opcode):
        return _extended(body, inst)
    if opcodes.is_bit_field(opcode):
        return _bit_field(body, inst)
    if opcode == op.SMod:
        return _signed_modulo(body, inst)
    if opcode == op.OuterProduct:
        column = body.share(body.take(inst.args[0]))
        row_vector = body.share(body.take(inst.args[1]))
        factors = [extract(body, row_vector, lane) for lane in range(inst.type.count)]
        return body.construct(inst.type, [Binary(column, "*", f, column.type) for f in factors])
    return None


def _binary(body: Body, inst: Inst, operator: str, wanted: i64) -> Term:
    left = body.take(inst.args[0])
    right = body.take(inst.args[1])
    if right.stage != RUNTIME and (operator == "/" or operator == "%"):
        if wanted != AS_GIVEN:
            left = body.with_sign(left, wanted == SIGNED)
            right = body.with_sign(right, wanted == SIGNED)
        right = _divisor(body, left, right)
    type = inst.type
    if right.constant is not None and left.stage == RUNTIME and wanted == ALIKE:
        plainer = _with_negative(body, left, inst.op, known_bits(right.constant) or 0)
        if plainer is not None:
            return body.reinterpret(plainer, type)
    elif left.constant is not None and right.constant is None and operator in _MIRRORED:
        left, operator, right = right, _MIRRORED[operator], left
    if opcodes.is_matrix_product(inst.op):
        return _product(body, left, right, type)
    if isinstance(left, Transposition):
        other = right.operand if isinstance(right, Transposition) else right
        if other.type.op != op.TypeMatrix or other is not right:  # A multiple, or a sum of two.
            return Transposition(Binary(left.operand, operator, other, left.operand.type), type)
    if type.op == op.TypeVector and op.IAdd <= inst.op <= op.FRem and left.type is right.type:
        return body.reinterpret(_on_vectors(body, left, operator, right, wanted), type)
    if isinstance(left, Reinterpretation) and _is_signless(body, inst, left, right):
        inner = left.operand  # A cast back, which often follows, then cancels this one.
        result = Binary(inner, operator, body.reinterpret(right, inner.type), inner.type)
        return body.reinterpret(result, type)
    if wanted == AS_GIVEN or (wanted == ALIKE and left.type is type and right.type is type):
        return Binary(left, operator, right, type)
    is_comparison = type.scalar.op == op.TypeBool
    if wanted != ALIKE:
        signed = wanted == SIGNED
    elif is_comparison or left.type is right.type:
        signed = (right if left.stage == CONSTANT else left).type.scalar.signed
    else:
        signed = type.scalar.signed
    left = body.with_sign(left, signed)
    right = body.with_sign(right, signed)
    if is_comparison:
        return Binary(left, operator, right, type)
    return body.reinterpret(Binary(left, operator, right, left.type), type)


def _is_signless(body: Body, inst: Inst, left: Term, right: Term) -> bool:
    """Whether it is a kernel's sum or product with a small number, whose type LLVM has lost."""
    is_sum_or_product = inst.op in (op.IAdd, op.ISub, op.IMul)
    if not body.usage.was_kernel or not is_sum_or_product or left.stage != RUNTIME:
        return False
    return right.stage == CONSTANT and is_between(right.constant, 0.0, 65536.0)


def _product(body: Body, left: Term, right: Term, type: Type) -> Term:
    """A row-major matrix is held as its transpose, which can be multiplied from the other side."""
    first = left.operand if isinstance(left, Transposition) else left
    second = right.operand if isinstance(right, Transposition) else right
    if (first is left and left.type.op == op.TypeMatrix) or (
        second is right and right.type.op == op.TypeMatrix
    ):
        return Binary(left, "*", right, type)
    if type.op == op.TypeVector:
        return Binary(second, "*", first, type)
    flipped = body.types.matrix(second.type.element, first.type.count)
    return Transposition(Binary(second, "*", first, flipped), type)


def _with_negative(body: Body, left: Term, opcode: i64, bits: int) -> Term | None:
    """LLVM subtracts a constant by adding its negative, and inverts by `xor` with all ones."""
    if opcode == op.IAdd and bits > _LEAST_NEGATIVE and left.type.scalar.width == 32:
        return Binary(left, "-", body.unit.number(left.type.scalar, (1 << 32) - bits), left.type)
    return unary("~", left) if opcode == op.BitwiseXor and bits == 0xFFFFFFFF else None


def _on_vectors(body: Body, left: Term, operator: str, right: Term, wanted: i64) -> Term:
    """Arithmetic may have a scalar on one side."""
    if wanted >= SIGNED:
        left = body.with_sign(left, wanted == SIGNED)
        right = body.with_sign(right, wanted == SIGNED)
    scalar = unsplatted(right)
    return Binary(unsplatted(left) if scalar is right else left, operator, scalar, left.type)


def _divisor(body: Body, dividend: Term, term: Term) -> Term:
    """A zero that the compiler can see is an error, even where the division never runs."""
    values = lane_values(term.constant)
    if body.in_function:
        return term if values and 0.0 not in values else body.hide(term)
    if values and values[0] not in (0.0, -1.0):
        return term
    unit, test = body.unit, body.types.boolean
    fails = Binary(term, "==", unit.number(term.type, 0), test)
    if term.type.signed:
        is_least = Binary(dividend, "==", unit.number(term.type, 1 << 31), test)
        overflows = Binary(
            Binary(term, "==", unit.number(term.type, -1), test), "&&", is_least, test
        )
        fails = Binary(fails, "||", overflows, test)
    return call("select", [term, unit.number(term.type, 1), fails], term.type)


def _signed_modulo(body: Body, inst: Inst) -> Term:
    left = body.take_as(inst.args[0], True)
    right = body.take_as(inst.args[1], True)
    type = left.type
    if body.in_function:
        return body.reinterpret(body.call_helper("modulo", [left, right], type), inst.type)
    right = _divisor(body, left, right)
    test = body.types.boolean
    zero = body.unit.number(type, 0)
    rest = Binary(left, "%", right, type)
    differs = Binary(Binary(rest, "^", right, type), "<", zero, test)
    adjusts = Binary(Binary(rest, "!=", zero, test), "&&", differs, test)
    result = Binary(rest, "+", call("select", [zero, right, adjusts], type), type)
    return body.reinterpret(result, inst.type)


def _conversion(body: Body, inst: Inst) -> Term:
    opcode = inst.op
    operand = body.take(inst.args[0])
    type = inst.type
    if opcode == op.ConvertSToF or opcode == op.ConvertUToF:
        operand = body.with_sign(operand, opcode == op.ConvertSToF)
    elif opcode == op.ConvertFToS or opcode == op.ConvertFToU:
        scalar = body.types.integer(type.scalar.width, opcode == op.ConvertFToS)
        type = body.types.shaped_like(type, scalar)
    return body.reinterpret(body.construct(type, [operand]), inst.type)


def _bitcast(body: Body, operand: Term, type: Type) -> Term:
    """naga has no bitcast between widths, so pairs of f16 go through the packing functions."""
    if operand.type.lanes == type.lanes or 16 not in (operand.type.scalar.width, type.scalar.width):
        return body.reinterpret(operand, type)
    operand = body.hide(operand)
    types = body.types
    pair = types.vector(types.f32, 2)
    if type.scalar.width == 16:
        words = body.reinterpret(operand, types.shaped_like(operand.type, types.u32))
        if words.type.lanes == 1:
            return body.construct(type, [call("unpack2x16float", [words], pair)])
        words = body.share(words)
        halves = [call("unpack2x16float", [extract(body, words, n)], pair) for n in range(2)]
        return body.construct(type, [body.construct(types.vector(types.f32, 4), halves)])
    floats = body.construct(types.shaped_like(operand.type, types.f32), [operand])
    if type.lanes == 1:
        return body.reinterpret(call("pack2x16float", [floats], types.u32), type)
    floats = body.share(floats)
    packed = [call("pack2x16float", [member(floats, s, pair)], types.u32) for s in ("xy", "zw")]
    return body.reinterpret(body.construct(types.vector(types.u32, 2), packed), type)


def _shift(body: Body, inst: Inst) -> Term:
    value = body.take(inst.args[0])
    amount = body.take(inst.args[1])
    is_seen = amount.stage != RUNTIME or amount.constant is not None
    needs_mask = is_seen and not is_between(amount.constant, 0.0, 31.0)
    amount = body.with_sign(amount, False)
    if needs_mask:
        amount = Binary(amount, "&", body.unit.number(amount.type, 31), amount.type)
    if inst.op != op.ShiftLeftLogical:
        value = body.with_sign(value, inst.op == op.ShiftRightArithmetic)
        shifted = Binary(value, ">>", amount, value.type)
    elif body.in_function or value.text == "1u":
        shifted = Binary(value, "<<", amount, value.type)
    else:
        # Before run time, shifting a bit out is an error, whereas a product wraps.
        factor = Binary(body.unit.number(amount.type, 1), "<<", amount, amount.type)
        shifted = Binary(body.with_sign(value, False), "*", factor, amount.type)
    return body.reinterpret(shifted, inst.type)


def _logical(body: Body, inst: Inst) -> Term:
    if inst.op == op.LogicalNot:
        is_seen = body.hides_next  # Only `take` hides.
        return negated(body.take(inst.args[0]) if is_seen else body.take_whole(inst.args[0]))
    first = body.take(inst.args[0])
    second = body.take(inst.args[1])
    if inst.op == op.Select:
        return _select(body, inst, first, second, body.take(inst.args[2]))
    return _connective(body, first, "&" if inst.op == op.LogicalAnd else "|", second)


def _connective(body: Body, first: Term, operator: str, second: Term) -> Term:
    type = first.type
    # The short-circuit form would skip a call or a derivative in its right operand.
    if type.op == op.TypeBool and (body.reads & ORDER) | body.writes == 0:
        return Binary(first, operator + operator, second, type)
    return Binary(first, operator, second, type)


def _select(body: Body, inst: Inst, condition: Term, if_true: Term, if_false: Term) -> Term:
    if inst.type.scalar.width == 0:
        return body.call_helper("choose", [if_false, if_true, condition], inst.type)
    if condition.type is inst.type:
        for fixed, other in ((if_false, if_true), (if_true, if_false)):
            bits = None if fixed.constant is None else known_bits(fixed.constant)
            if bits is not None:
                first = negated(condition) if (bits == 1) == (fixed is if_false) else condition
                return _connective(body, first, "|" if bits == 1 else "&", other)
    if (
        condition.type.lanes == inst.type.lanes
        and is_between(if_true.constant, 1.0, 1.0)
        and is_between(if_false.constant, 0.0, 0.0)
        and if_false.text.find("-") < 0
    ):
        return body.construct(inst.type, [condition])
    return call("select", [if_false, if_true, unsplatted(condition)], inst.type)


def _float_comparison(body: Body, inst: Inst) -> Term:
    left = body.take(inst.args[0])
    right = body.take(inst.args[1])
    if inst.op in _UNORDERED:
        return Negation(Binary(left, _UNORDERED[inst.op], right, inst.type))
    differs = body.call_helper("less_or_greater", [left, right], inst.type)
    return differs if inst.op == op.FOrdNotEqual else Negation(differs)


def _extended(body: Body, inst: Inst) -> Term:
    left = body.share(body.take_as(inst.args[0], False))
    right = body.share(body.take_as(inst.args[1], False))
    inst.type.member_names = inst.type.member_names or {0: "low", 1: "high"}
    parts = [_extended_part(body, inst, left, right, index) for index in range(2)]
    return body.construct(inst.type, parts)


def spell_extended_part(body: Body, inst: Inst, index: int) -> Term:
    """One member of the result of an operation such as `IAddCarry`, without the other."""
    left = body.take_as(inst.args[0], False)
    right = body.take_as(inst.args[1], False)
    if right.stage != RUNTIME:
        left = body.hide(left)
    if index == 1 and (inst.op == op.IAddCarry or inst.op == op.SMulExtended):
        left = body.share(left)
        right = body.share(right) if inst.op == op.SMulExtended else right
    return _extended_part(body, inst, left, right, index)


def _extended_part(body: Body, inst: Inst, left: Term, right: Term, index: int) -> Term:
    type = left.type
    test = body.types.shaped_like(type, body.types.boolean)
    operator = "+" if inst.op == op.IAddCarry else "-" if inst.op == op.ISubBorrow else "*"
    part: Term = Binary(left, operator, right, type)
    if index == 1 and inst.op == op.IAddCarry:
        part = body.construct(type, [Binary(part, "<", left, test)])
    elif index == 1 and inst.op == op.ISubBorrow:
        part = body.construct(type, [Binary(left, "<", right, test)])
    elif index == 1:
        part = body.call_helper("mul_high", [left, right], type)
    if index == 1 and inst.op == op.SMulExtended:
        # A negative factor was read as 2**32 too large, which added the other to the high word.
        for factor, other in ((left, right), (right, left)):
            sign = Binary(factor, ">>", body.unit.number(type, 31), type)
            part = Binary(part, "-", Binary(sign, "*", other, type), type)
    body.stage = RUNTIME
    return body.reinterpret(part, inst.type.members[0])


def _bit_field(body: Body, inst: Inst) -> Term:
    operands = [body.take(arg) for arg in inst.args]
    count = body.with_sign(operands.pop(), False)
    offset = body.with_sign(operands.pop(), False)
    if offset.stage != RUNTIME and count.stage != RUNTIME:
        known = lane_values(offset.constant) + lane_values(count.constant)
        if len(known) < 2 or known[0] + known[1] > 32:
            count = body.hide(count)
    if inst.op == op.BitFieldInsert:
        return call("insertBits", [*operands, offset, count], inst.type)
    base = body.with_sign(operands[0], inst.op == op.BitFieldSExtract)
    return body.reinterpret(call("extractBits", [base, offset, count], base.type), inst.type)
