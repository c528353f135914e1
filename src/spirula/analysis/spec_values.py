"""The values of specialization constants, and of expressions over them, at their defaults."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir import opcodes
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.module import Module
from spirula.ir.values import SET_BY_HOST, Inst, Type, decoration_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SIGNED: Final = (
    op.SConvert, op.SDiv, op.SRem, op.SMod, op.ShiftRightArithmetic,
    op.SLessThan, op.SLessThanEqual, op.SGreaterThan, op.SGreaterThanEqual,
)  # fmt: skip
# As many as one instruction can list. A null array may be far longer.
_MAX_PARTS: Final = 0xFFFF
_ON_FLOATS: Final = (
    op.FNegate, op.FAdd, op.FSub, op.FMul, op.FDiv, op.FRem, op.FMod, op.QuantizeToF16,
    op.FConvert, op.ConvertFToS, op.ConvertFToU, op.ConvertSToF, op.ConvertUToF,
)  # fmt: skip
_CHANGING_RESULTS: Final = (Decoration.SaturatedConversion, Decoration.FPRoundingMode)
_REPLICATES: Final = (op.ConstantCompositeReplicateEXT, op.SpecConstantCompositeReplicateEXT)


def is_specializable(value: Inst) -> bool:
    return opcodes.is_spec_constant(value.op)


def is_override(value: Inst) -> bool:
    """Whether it is a scalar that a host can set, and not an expression."""
    return opcodes.is_spec_scalar(value.op)


def is_required(constant: Inst) -> bool:
    """Whether it is an override that the host must set. Its default is only a placeholder."""
    return is_override(constant) and constant.flags & SET_BY_HOST != 0


def spec_id(constant: Inst | None) -> int:
    """-1 if it has none, which is also so once it has been fixed at a value."""
    return -1 if constant is None else decoration_value(constant.decorations, Decoration.SpecId)


def dependencies(value: Inst) -> list[Inst]:
    """The specializable values that `value` is made of, itself included, each after its parts.

    Those with a `forward` have been fixed, and are left out.
    """
    found: list[Inst] = []
    entered: set[Inst] = set()
    stack = [(value, False)]
    while stack:
        top, is_done = stack.pop()
        if is_done:
            found.append(top)
        elif is_specializable(top) and top.forward is None and top not in entered:
            entered.add(top)
            stack.append((top, True))
            stack.extend([(arg, False) for arg in reversed(top.args)])
    return found


def default_value(module: Module, value: Inst) -> Inst | None:
    """The constant that `value` is if nothing is specialized; None if it cannot be computed."""
    known: dict[Inst, Inst] = {}
    for part in dependencies(value):
        folded = fold(module, part, [known.get(arg, arg) for arg in part.args])
        if folded is None:
            return None
        known[part] = folded
    return known.get(value, value)


def fold(module: Module, value: Inst, operands: list[Inst]) -> Inst | None:
    """The constant that a specializable `value` is, given constants for its arguments."""
    constants = module.constants
    if value.op == op.SpecConstant:
        return constants.number(value.type, value.literals[0])
    if is_override(value):
        return constants.number(value.type, 1 if value.op == op.SpecConstantTrue else 0)
    if any(operand.op in _REPLICATES for operand in operands) or changes_result(value):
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
        from spirula.analysis.float_folding import fold_float

        source = operands[0].type
        if any(each.op == op.TypeFloat and len(each.literals) > 1 for each in (source, type)):
            return None  # It has an encoding other than IEEE's.
        return module.constants.number(type, fold_float(opcode, source, type, bits[0], bits[-1]))
    if opcode in _SIGNED:
        bits = [sign_extended(each, operands[at].type.width) for at, each in enumerate(bits)]
    if opcode == op.Select:
        return operands[1 if bits[0] else 2]
    result = _unary(opcode, bits[0]) if len(bits) == 1 else _binary(opcode, bits[0], bits[1])
    return None if result is None else module.constants.number(type, result)


def _unary(opcode: int, value: int) -> int | None:
    if opcode in (op.SConvert, op.UConvert):
        return value
    return {op.SNegate: -value, op.Not: ~value, op.LogicalNot: 1 - value}.get(opcode)


def _binary(opcode: int, left: int, right: int) -> int | None:
    """Division by zero and oversized shifts are undefined, so any result will do for them."""
    divisor = right or 1
    remainder = abs(left) % abs(divisor) * (-1 if left < 0 else 1)
    results: dict[int, int] = {
        op.IAdd: left + right,
        op.ISub: left - right,
        op.IMul: left * right,
        op.UDiv: left // divisor,
        op.SDiv: (left - remainder) // divisor,
        op.UMod: remainder,
        op.SRem: remainder,
        op.SMod: left % divisor,
        op.ShiftLeftLogical: left << (right & 63),
        op.ShiftRightLogical: left >> (right & 63),
        op.ShiftRightArithmetic: left >> (right & 63),
        op.BitwiseAnd: left & right,
        op.BitwiseOr: left | right,
        op.BitwiseXor: left ^ right,
        op.LogicalAnd: left & right,
        op.LogicalOr: left | right,
    }
    truths = {
        op.LogicalEqual: left == right,
        op.LogicalNotEqual: left != right,
        op.IEqual: left == right,
        op.INotEqual: left != right,
        op.ULessThan: left < right,
        op.SLessThan: left < right,
        op.ULessThanEqual: left <= right,
        op.SLessThanEqual: left <= right,
        op.UGreaterThan: left > right,
        op.SGreaterThan: left > right,
        op.UGreaterThanEqual: left >= right,
        op.SGreaterThanEqual: left >= right,
    }
    return int(truths[opcode]) if opcode in truths else results.get(opcode)
