"""Constant folding: of integers as bits, and of whole constants. Floats round to nearest.

Bits are given unsigned. A result may be negative or too wide: `Constants.number` cuts it.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir import opcodes
from spirula.ir.constants import float_bits, float_value, known_bits, sign_extended
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# As many as one instruction can list. A null array may be far longer.
_MAX_PARTS: Final = 0xFFFF
_ON_FLOATS: Final = (
    op.FNegate, op.FAdd, op.FSub, op.FMul, op.FDiv, op.FRem, op.FMod, op.QuantizeToF16,
    op.FConvert, op.ConvertFToS, op.ConvertFToU, op.ConvertSToF, op.ConvertUToF,
)  # fmt: skip
_CHANGING_RESULTS: Final = (Decoration.SaturatedConversion, Decoration.FPRoundingMode)
REPLICATES: Final = (op.ConstantCompositeReplicateEXT, op.SpecConstantCompositeReplicateEXT)
_SMALLEST_NORMAL_HALF: Final = 2.0**-14


def fold_arithmetic(opcode: i64, left: int, right: int, width: int) -> int | None:
    """A sum, a difference, a product, a shift or a bitwise operation; None for any other."""
    if opcode == op.IAdd:
        return left + right
    if opcode == op.ISub:
        return left - right
    if opcode == op.IMul:
        return left * right
    if opcode == op.BitwiseAnd:
        return left & right
    if opcode == op.BitwiseOr:
        return left | right
    if opcode == op.BitwiseXor:
        return left ^ right
    if opcode == op.ShiftLeftLogical:
        return left << min(right, width)
    if opcode == op.ShiftRightLogical:
        return left >> min(right, width)
    if opcode == op.ShiftRightArithmetic:
        return sign_extended(left, width) >> min(right, width)
    return None


def fold_compare(opcode: i64, left: int, right: int, width: int) -> bool | None:
    """A comparison of integers, or an operation on two bools; None for any other."""
    if opcode in (op.SLessThan, op.SLessThanEqual, op.SGreaterThan, op.SGreaterThanEqual):
        left, right = sign_extended(left, width), sign_extended(right, width)
    if opcode in (op.IEqual, op.LogicalEqual):
        return left == right
    if opcode in (op.INotEqual, op.LogicalNotEqual):
        return left != right
    if opcode in (op.ULessThan, op.SLessThan):
        return left < right
    if opcode in (op.ULessThanEqual, op.SLessThanEqual):
        return left <= right
    if opcode in (op.UGreaterThan, op.SGreaterThan):
        return left > right
    if opcode in (op.UGreaterThanEqual, op.SGreaterThanEqual):
        return left >= right
    if opcode == op.LogicalAnd:
        return left & right != 0
    if opcode == op.LogicalOr:
        return left | right != 0
    return None


def fold(module: Module, value: Inst, operands: list[Inst]) -> Inst | None:
    """The constant that a specializable `value` is, given constants for its arguments."""
    constants = module.constants
    if value.op == op.SpecConstant:
        return constants.number(value.type, value.literals[0])
    if opcodes.is_spec_scalar(value.op):
        return constants.number(value.type, 1 if value.op == op.SpecConstantTrue else 0)
    if any(operand.op in REPLICATES for operand in operands) or changes_result(value):
        return None
    if value.op == op.SpecConstantComposite:
        return constants.composite(value.type, operands)
    opcode = value.literals[0]
    path = value.literals[1:]
    if opcode == op.CompositeExtract:
        found = operands[0]
        for index in path:
            found = constants.part(found, index) or constants.zero(value.type)
        return found
    if opcode == op.CompositeInsert:
        return _inserted(module, operands[1], path, operands[0])
    if opcode == op.VectorShuffle:
        lanes = _parts(module, operands[0]) + _parts(module, operands[1])
        return constants.composite(value.type, [lanes[at if at < len(lanes) else 0] for at in path])
    if opcode == op.Select and operands[0].type.op == op.TypeBool:
        return operands[1 if known_bits(operands[0]) else 2]
    if not value.type.scalar.width or not all(each.type.scalar.width for each in operands):
        return None
    if opcode == op.Bitcast:
        return reinterpreted(module, operands[0], value.type)
    if value.type.op != op.TypeVector:
        return _fold_scalar(module, opcode, value.type, operands)
    if any(operand.type.lanes != value.type.count for operand in operands):
        return None
    lanes = []
    for at in range(value.type.count):
        scalars = [_parts(module, operand)[at] for operand in operands]
        lane = _fold_scalar(module, opcode, value.type.element, scalars)
        if lane is None:
            return None
        lanes.append(lane)
    return constants.composite(value.type, lanes)


def changes_result(operation: Inst) -> bool:
    """Whether a decoration makes it another operation than its opcode says."""
    return any(each.kind in _CHANGING_RESULTS for each in operation.decorations or [])


def reinterpreted(module: Module, number: Inst, type: Type) -> Inst:
    """The scalar or vector of `type` that has the bits of `number`."""
    source = _parts(module, number) if number.type.op == op.TypeVector else [number]
    whole = 0
    for position, lane in enumerate(source):
        whole |= (known_bits(lane) or 0) << position * lane.type.width
    scalar = type.scalar
    lanes = [
        module.constants.number(scalar, whole >> at * scalar.width) for at in range(type.lanes)
    ]
    return module.constants.composite(type, lanes) if type.op == op.TypeVector else lanes[0]


def _parts(module: Module, constant: Inst) -> list[Inst]:
    if constant.op == op.ConstantComposite:
        return list(constant.args)
    type = constant.type
    return [module.constants.zero(type.member(at)) for at in range(type.part_count)]


def _inserted(module: Module, whole: Inst, path: tuple[int, ...], part: Inst) -> Inst | None:
    if not path:
        return part
    if whole.type.count > _MAX_PARTS:
        return None
    parts = _parts(module, whole)
    changed = _inserted(module, parts[path[0]], path[1:], part)
    if changed is None:
        return None
    parts[path[0]] = changed
    return module.constants.composite(whole.type, parts)


def _fold_scalar(module: Module, opcode: int, type: Type, operands: list[Inst]) -> Inst | None:
    if not type.width or not operands or not all(operand.type.width for operand in operands):
        return None
    bits = [known_bits(operand) or 0 for operand in operands]
    if opcode in _ON_FLOATS:
        source = operands[0].type
        if any(each.op == op.TypeFloat and len(each.literals) > 1 for each in (source, type)):
            return None  # It has an encoding other than IEEE's.
        return module.constants.number(type, _fold_float(opcode, source, type, bits[0], bits[-1]))
    if opcode == op.Select:
        return operands[1 if bits[0] else 2]
    result = fold_integers(opcode, bits, operands[0].type.width)
    return None if result is None else module.constants.number(type, result)


def fold_integers(opcode: int, bits: list[int], width: int) -> int | None:
    """Division by zero and oversized shifts are undefined, so any result will do for them."""
    left, right = bits[0], bits[-1]
    if len(bits) == 1:
        return _fold_unary(opcode, left, width)
    if opcode in (op.SDiv, op.SRem, op.SMod):
        return _divide(opcode, sign_extended(left, width), sign_extended(right, width) or 1)
    if opcode in (op.UDiv, op.UMod):
        return _divide(opcode, left, right or 1)
    truth = fold_compare(opcode, left, right, width)
    return fold_arithmetic(opcode, left, right, width) if truth is None else int(truth)


def _fold_unary(opcode: int, value: int, width: int) -> int | None:
    if opcode == op.SConvert:
        return sign_extended(value, width)
    results = {op.UConvert: value, op.SNegate: -value, op.Not: ~value, op.LogicalNot: 1 - value}
    return results.get(opcode)


def _divide(opcode: int, left: int, right: int) -> int:
    if opcode == op.SMod:
        return left % right
    remainder = abs(left) % abs(right) * (-1 if left < 0 else 1)
    return remainder if opcode in (op.UMod, op.SRem) else (left - remainder) // right


def _fold_float(opcode: int, source: Type, result: Type, first: int, second: int) -> int:
    """The bits of the result. Doubles are exact enough to round a narrower result once more."""
    import math

    if opcode in (op.ConvertSToF, op.ConvertUToF):
        whole = sign_extended(first, source.width) if opcode == op.ConvertSToF else first
        return float_bits(_roundable(whole, result.width), result.width)
    if opcode == op.FNegate:
        return first ^ 1 << source.width - 1
    left, right = float_value(first, source.width), float_value(second, source.width)
    if opcode == op.QuantizeToF16:
        half = float_value(float_bits(left, 16), 16)
        left = half * 0 if abs(half) < _SMALLEST_NORMAL_HALF else half
        return float_bits(left, result.width)
    if opcode in (op.ConvertFToS, op.ConvertFToU):
        return int(left) if math.isfinite(left) else 0
    if opcode == op.FDiv:
        left = left / right if right else left * math.copysign(math.inf, right)
    elif opcode in (op.FRem, op.FMod):
        if not right or math.isinf(left):
            left = math.nan
        else:
            left = math.fmod(left, right) if opcode == op.FRem else left % right
    elif opcode != op.FConvert:
        left = {op.FAdd: left + right, op.FSub: left - right, op.FMul: left * right}[opcode]
    return float_bits(left, result.width)


def _roundable(whole: int, width: int) -> float:
    """A double that rounds to `width` bits as `whole` does: what it loses sets its last bit."""
    size = abs(whole)
    lost = max(size.bit_length() - 53, 0)
    if lost and width < 64:
        size = (size >> lost | int(size & (1 << lost) - 1 != 0)) << lost
    return (float(size) if size < 1 << 1023 else float("inf")) * (-1 if whole < 0 else 1)
