"""Rules for integers, bools and choices. Each gives the simpler value, or None.

What SPIR-V leaves undefined, such as a division by zero, is left to the target.
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.ir import opcodes
from spirula.ir.builder import Builder, right_identity
from spirula.ir.constants import known_bits
from spirula.ir.fold import fold_arithmetic, fold_integers
from spirula.ir.values import Inst
from spirula.passes.simplify.bits import possible_bits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# The comparison that holds with the operands the other way round.
_MIRRORED: Final = {
    op.ULessThan: op.UGreaterThan, op.UGreaterThan: op.ULessThan,
    op.ULessThanEqual: op.UGreaterThanEqual, op.UGreaterThanEqual: op.ULessThanEqual,
    op.SLessThan: op.SGreaterThan, op.SGreaterThan: op.SLessThan,
    op.SLessThanEqual: op.SGreaterThanEqual, op.SGreaterThanEqual: op.SLessThanEqual,
}  # fmt: skip


def simplify_integers(build: Builder, inst: Inst) -> Inst | None:
    opcode = inst.op
    if opcode == op.Select:
        return _select(build, inst)
    if opcode == op.Bitcast:
        return _bitcast(build, inst)
    if inst.type.scalar.op == op.TypeFloat or not inst.args:
        return None
    kind = inst.args[0].type.scalar.op
    if kind != op.TypeInt and kind != op.TypeBool:
        return None
    if opcode in (op.UConvert, op.SConvert, op.SNegate, op.Not, op.LogicalNot):
        return _unary(build, inst)
    return _binary(build, inst) if len(inst.args) == 2 and inst.type.scalar.width else None


def _select(build: Builder, inst: Inst) -> Inst | None:
    condition, if_true, if_false = inst.args
    known = known_bits(condition)
    if known is not None or if_true is if_false:
        return if_true if known else if_false
    if condition.op == op.LogicalNot:
        condition, if_true, if_false = condition.args[0], if_false, if_true
    if if_true.op == op.Select and if_true.args[0] is condition:
        if_true = if_true.args[1]
    if if_false.op == op.Select and if_false.args[0] is condition:
        if_false = if_false.args[2]
    if condition.type is inst.type:
        first, second = known_bits(if_true), known_bits(if_false)
        if first is not None and second is not None and first != second:
            return condition if first else build.unary(op.LogicalNot, condition)
    inst.args = [condition, if_true, if_false]
    return None


def _bitcast(build: Builder, inst: Inst) -> Inst | None:
    value = inst.args[0]
    if value.op == op.Bitcast and value.args[0].type is inst.type:
        return value.args[0]
    if value.op == op.Constant and inst.type.width == value.type.width:
        return build.bitcast(value, inst.type)
    return value if value.type is inst.type else None


def _unary(build: Builder, inst: Inst) -> Inst | None:
    value = inst.args[0]
    known = known_bits(value)
    if known is not None:
        folded = fold_integers(inst.op, [known], value.type.scalar.width)
        return None if folded is None else build.like(inst, folded)
    if value.decorations is not None:
        return None
    if not opcodes.is_resize(inst.op):
        return value.args[0] if value.op == inst.op else None
    was_widened = opcodes.is_resize(value.op) and value.type.scalar.width > inst.type.scalar.width
    return value.args[0] if was_widened else None  # It counts only if it has the result's type.


def _binary(build: Builder, inst: Inst) -> Inst | None:
    left, right = inst.args
    first, second = known_bits(left), known_bits(right)
    if first is not None and second is not None:
        return _folded(build, inst, first, second)
    if first is not None and _swap(inst):
        return _with_constant(build, inst, right, first)
    if second is not None:
        return _with_constant(build, inst, left, second)
    if left is right:
        return _with_itself(build, inst)
    if inst.op == op.IAdd and left.op == op.ISub and left.args[1] is right:
        return left.args[0]
    if inst.op == op.ISub and left.op == op.IAdd and left.args[1] is right:
        return left.args[0]
    return None


def _folded(build: Builder, inst: Inst, left: int, right: int) -> Inst | None:
    opcode, width = inst.op, inst.args[0].type.scalar.width
    if opcodes.is_shift(opcode) and right >= width:
        return None
    if opcodes.is_division(opcode) and (right == 0 or right == (1 << width) - 1):
        return None
    folded = fold_integers(opcode, [left, right], width)
    return None if folded is None else build.like(inst, folded)


def _swap(inst: Inst) -> bool:
    """Exchange the operands if that can be done, so that rules find a constant on the right."""
    if inst.op in _MIRRORED:
        inst.op = _MIRRORED[inst.op]
    elif not (_is_associative(inst.op) or _is_symmetric(inst.op)):
        return False
    inst.args = [inst.args[1], inst.args[0]]
    return True


def _is_associative(opcode: i64) -> bool:
    return opcode in (op.IAdd, op.IMul, op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor)


def _is_symmetric(opcode: i64) -> bool:
    return opcodes.is_logical(opcode) or opcode in (op.IEqual, op.INotEqual)


def _with_itself(build: Builder, inst: Inst) -> Inst | None:
    opcode = inst.op
    if opcode in (op.BitwiseAnd, op.BitwiseOr, op.LogicalAnd, op.LogicalOr):
        return inst.args[0]
    if opcode in (op.ISub, op.BitwiseXor) or opcodes.is_integer_compare(opcode):
        return _folded(build, inst, 0, 0)
    return None


def _with_constant(build: Builder, inst: Inst, value: Inst, bits: int) -> Inst | None:
    opcode, width = inst.op, value.type.scalar.width
    if opcodes.is_logical(opcode):
        return _logical(build, inst, value, bits)
    if bits == right_identity(opcode, width):
        return value
    if value.op == op.Select and opcode != op.IAdd and opcode != op.ISub:
        choice = _on_both_constants(build, inst, value, bits)
        if choice is not None:
            return choice
    if opcodes.is_integer_compare(opcode):
        return _comparison(build, inst, value, bits)
    if opcode == op.IMul and bits == 0:
        return build.like(inst, 0)
    if opcode in (op.BitwiseAnd, op.ShiftRightLogical, glsl_std.UMin):
        possible = possible_bits(value)
        if opcode == op.ShiftRightLogical:
            if bits < width and possible >> bits == 0:
                return build.like(inst, 0)
        elif opcode == op.BitwiseAnd and possible & bits == 0:
            return build.like(inst, 0)
        elif possible & bits == possible or (opcode == glsl_std.UMin and possible <= bits):
            return value
    return _combined(build, inst, value, bits)


def _logical(build: Builder, inst: Inst, value: Inst, truth: int) -> Inst | None:
    if_false, if_true = [fold_integers(inst.op, [each, truth], 1) or 0 for each in (0, 1)]
    if if_false == if_true:
        return build.like(inst, if_true)
    return value if if_true else build.unary(op.LogicalNot, value)


def _on_both_constants(build: Builder, inst: Inst, choice: Inst, bits: int) -> Inst | None:
    """OpenCL's vectors of truth values are chosen as 0 or -1, and then tested for their sign."""
    first, second = known_bits(choice.args[1]), known_bits(choice.args[2])
    if first is None or second is None:
        return None
    if_true, if_false = _folded(build, inst, first, bits), _folded(build, inst, second, bits)
    if if_true is None or if_false is None:
        return None
    return build.emit(op.Select, inst.type, [choice.args[0], if_true, if_false])


def _comparison(build: Builder, inst: Inst, value: Inst, bits: int) -> Inst | None:
    opcode = inst.op
    if (opcode == op.ULessThan and bits == 1) or (opcode == op.ULessThanEqual and bits == 0):
        return build.emit(op.IEqual, inst.type, [value, build.like(value, 0)])
    possible = possible_bits(value)
    if opcode == op.IEqual or opcode == op.INotEqual:
        return None if bits & possible == bits else build.like(inst, int(opcode == op.INotEqual))
    if opcode in (op.ULessThan, op.ULessThanEqual, op.UGreaterThan, op.UGreaterThanEqual):
        at_least = _folded(build, inst, 0, bits)
        return at_least if at_least is _folded(build, inst, possible, bits) else None
    return None


def _combined(build: Builder, inst: Inst, inner: Inst, bits: int) -> Inst | None:
    """Two operations with constants as one, as in `(x + 1) + 32`."""
    opcode = inst.op
    is_sum = opcode in (op.IAdd, op.ISub) and inner.op in (op.IAdd, op.ISub)
    if not (is_sum or inner.op == opcode) or inner.decorations is not None:
        return None
    value, earlier = inner.args[0], known_bits(inner.args[1])
    if earlier is None:
        return None
    width = inst.type.scalar.width
    total: int | None = None
    if is_sum:
        total = earlier if inner.op == op.IAdd else -earlier
        total = (total + (bits if opcode == op.IAdd else -bits)) % (1 << width)
        is_negative = total >> width - 1 != 0
        opcode, total = (op.ISub, -total) if is_negative else (op.IAdd, total)
    elif _is_associative(opcode):
        total = fold_arithmetic(opcode, earlier, bits, width)
    elif opcodes.is_shift(opcode) and earlier + bits < width:
        total = earlier + bits
    if total is None:
        return None
    return build.emit(opcode, inst.type, [value, build.like(inst, total)])
