"""Specialization constants and the operations on them, brought down to what every LLVM reads.

All that is made of numbers is folded. Of the operations on addresses, LLVM has kept only a few.
"""

from __future__ import annotations

from spirula.analysis.spec_values import fold
from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.constants import float_bits, float_value, known_bits, sign_extended
from spirula.ir.values import TYPE_OPERAND, Inst, Type
from spirula.limits import MAX_CONSTANT_NESTING
from spirula.llvm.output.addresses import (
    complete_chain,
    is_chain,
    is_in_bounds,
    is_pointer_cast,
    reinterpretation,
)
from spirula.llvm.output.program import (
    ADDRESS,
    BINARY,
    CAST,
    EXPRESSION,
    MAX_PARTS,
    Program,
    too_many_parts,
)
from spirula.llvm.vocabulary import ADD, INBOUNDS, INTTOPTR, PTRTOINT, SUB, TRUNC, XOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_KEPT: Final = {
    op.IAdd: BINARY + ADD,
    op.ISub: BINARY + SUB,
    op.BitwiseXor: BINARY + XOR,
    op.ConvertPtrToU: CAST + PTRTOINT,
    op.ConvertUToPtr: CAST + INTTOPTR,
}
_ON_PARTS: Final = (op.CompositeExtract, op.CompositeInsert, op.VectorShuffle)
_ON_FLOATS: Final = (
    op.FNegate, op.FAdd, op.FSub, op.FMul, op.FDiv, op.FRem, op.FMod,
    op.ConvertFToS, op.ConvertFToU, op.ConvertSToF, op.ConvertUToF,
)  # fmt: skip
_CHANGING_RESULTS: Final = (Decoration.SaturatedConversion, Decoration.FPRoundingMode)
_REPLICATES: Final = (op.ConstantCompositeReplicateEXT, op.SpecConstantCompositeReplicateEXT)


class Folder:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._module = program.module
        self._constants = program.module.constants
        # How deeply expressions nest in each constant that holds any.
        self._nesting: dict[Inst, int] = {}

    def specialize(self, values: dict[int, bool | int | float]) -> None:
        """Forward each constant among the globals to what it comes to, if LLVM has that."""
        module = self._module
        unused = dict(values)
        arrays: dict[Inst, list[Type]] = {}
        for type in module.types.all_interned():
            if type.op == op.TypeArray and type.args:
                arrays.setdefault(type.args[0], []).append(type)
        for value in module.globals:
            identifier = value.decoration(Decoration.SpecId)
            if identifier is not None and identifier.literals[0] in values and value.type.width:
                unused.pop(identifier.literals[0], None)
                value.forward = self._given(value, values[identifier.literals[0]])
            elif _needs_folding(value.op):
                value.forward = self.settle(value)
            for array in arrays.get(value, []):  # Before a later constant asks for its size.
                array.count = self._length(value)
        self._compute_the_rest()
        for missing in unused:
            message = f"no specialization constant has the id {missing}"
            module.diagnostics.append(module.source.diagnostic("warning", 0, message))

    def _length(self, constant: Inst) -> int:
        length = known_bits(constant.resolved())
        if length is None or length >= 1 << 62:
            raise self._module.invalid(constant, "this is not the length of an array")
        return length

    def _compute_the_rest(self) -> None:
        kinds = (op.SpecConstantOp, op.SpecConstantComposite)
        rest = [each for each in self._module.globals if each.op in kinds and each.forward is None]
        if rest:
            from spirula.llvm.output.late_constants import compute_in_functions

            compute_in_functions(self._module, rest)

    def _given(self, constant: Inst, value: bool | int | float) -> Inst:
        """A kernel's integers have no sign, so both readings of the bits are let in."""
        type = constant.type
        if type.op == op.TypeFloat:
            if _is_ieee(type) and (isinstance(value, float) or value.bit_length() < 1000):
                return self._constants.real(type, float(value))
        elif not isinstance(value, float) or value.is_integer():
            lowest = -(1 << (type.width - 1)) if type.width > 1 else 0
            if lowest <= int(value) < 1 << type.width:
                return self._constants.number(type, int(value))
        from spirula.ir.printer import type_name

        message = f"a specialization constant of type {type_name(type)} cannot be {value}"
        raise self._module.invalid(constant, message)

    def settle(self, value: Inst) -> Inst | None:
        """The constant that `value` comes to, or None if LLVM has none."""
        opcode = value.op
        if not _needs_folding(opcode):
            return None
        operands = []
        for arg in value.args:
            operand: Inst | None = arg.resolved()
            if operand is not None and _needs_folding(operand.op):
                # A global that is still unsettled has failed already.
                operand = None if operand.id else self.settle(operand)
            if operand is None:
                return None
            operands.append(operand)
        if opcode == op.ConstantFunctionPointerINTEL:
            return self._reinterpret(operands[0], value.type)
        if opcode in _REPLICATES:
            if operands[0].op == op.ConstantNull or known_bits(operands[0]) == 0:
                return self._constants.zero(value.type)
            if value.type.part_count > MAX_PARTS:
                raise too_many_parts(self._module, value)
            operands *= value.type.part_count
        if opcode == op.SpecConstantComposite or opcode in _REPLICATES:
            return self._nested(self._constants.composite(value.type, operands))
        if opcode != op.SpecConstantOp:
            return fold(self._module, value, operands)
        return self._operation(value, operands)

    def _operation(self, value: Inst, operands: list[Inst]) -> Inst | None:
        opcode = value.literals[0]
        type = value.type
        if any(each.kind in _CHANGING_RESULTS for each in value.decorations or []):
            return None
        if is_chain(opcode):
            args = list(value.args)
            complete_chain(self._program, value, opcode, args)
            settled = dict(zip(value.args, operands, strict=True))
            args = [settled.get(arg, arg) for arg in args]
            address = self._expression(ADDRESS, args[1].type, args, is_in_bounds(opcode))
            return address and self._reinterpret(address, type)
        if opcode == op.Bitcast or is_pointer_cast(opcode):
            return self._reinterpret(operands[0], type)
        if opcode in _ON_PARTS or opcode == op.Select:
            inspected = operands[:1] if opcode == op.Select else operands[-1:]
            if opcode == op.VectorShuffle:
                inspected = operands
            if all(_has_parts(each) or _is_number(each) for each in inspected):
                folded = fold(self._module, value, operands)
                return folded and self._nested(folded)
        elif type.scalar.width and all(_is_number(operand) for operand in operands):
            if opcode in _ON_FLOATS or opcode == op.FConvert:
                return self._on_floats(value, operands)
            return fold(self._module, value, operands)
        elif opcode in _KEPT:
            return self._expression(_KEPT[opcode], type, operands)
        elif opcode in (op.UConvert, op.SConvert) and type.width < operands[0].type.width:
            return self._expression(CAST + TRUNC, type, operands)
        return None

    def _reinterpret(self, operand: Inst, type: Type) -> Inst | None:
        source, result = self._program.types.of(operand.type), self._program.types.of(type)
        if source is result and not type.scalar.width:
            return operand
        if type.scalar.width and _is_number(operand):
            width, whole = operand.type.scalar.width, 0
            for position, lane in enumerate(self._lanes(operand)):
                whole |= lane << position * width
            step = type.scalar.width
            return self._from_lanes(type, [whole >> at * step for at in range(type.lanes)])
        if type.lanes != operand.type.lanes:
            return None
        if source is result:
            return operand
        return self._expression(CAST + reinterpretation(source, result), type, [operand])

    def _expression(
        self, form: int, type: Type, args: list[Inst], in_bounds: bool = False
    ) -> Inst | None:
        flags = INBOUNDS if in_bounds else 0
        return self._nested(self._constants.get(EXPRESSION, type, args, (form, flags)))

    def _nested(self, constant: Inst) -> Inst | None:
        depth = max([self._nesting.get(arg, 0) for arg in constant.args], default=0)
        if depth or constant.op == EXPRESSION:
            self._nesting[constant] = depth + 1
        # Those who list and write constants recurse over them, as does LLVM.
        return constant if depth < MAX_CONSTANT_NESTING else None

    def _lanes(self, number: Inst) -> list[int]:
        if number.op == op.ConstantComposite:
            return [known_bits(lane.resolved()) or 0 for lane in number.args]
        return [known_bits(number) or 0] * number.type.lanes

    def _from_lanes(self, type: Type, lanes: list[int]) -> Inst:
        numbers = [self._constants.number(type.scalar, lane) for lane in lanes]
        return self._constants.composite(type, numbers) if type.lanes > 1 else numbers[0]

    def _on_floats(self, value: Inst, operands: list[Inst]) -> Inst | None:
        source, result = operands[0].type.scalar, value.type.scalar
        if not (_is_ieee(source) and _is_ieee(result)):
            return None
        pairs = zip(self._lanes(operands[0]), self._lanes(operands[-1]), strict=True)
        lanes = [_float_lane(value.literals[0], source, result, *pair) for pair in pairs]
        return self._from_lanes(value.type, lanes)


def _needs_folding(opcode: int) -> bool:
    return (
        op.SpecConstantTrue <= opcode <= op.SpecConstantOp
        or opcode in _REPLICATES
        or opcode == op.ConstantFunctionPointerINTEL
    )


def _has_parts(value: Inst) -> bool:
    return value.op in (op.ConstantComposite, op.ConstantNull, op.Undef)


def _is_number(value: Inst) -> bool:
    """Whether it is a scalar or a vector, and holds no address."""
    if value.op == TYPE_OPERAND or not value.type.scalar.width:
        return False
    if value.op == op.ConstantComposite:
        return all(_is_number(lane.resolved()) for lane in value.args)
    return value.op == op.Undef or known_bits(value) is not None


def _is_ieee(type: Type) -> bool:
    return type.op != op.TypeFloat or len(type.literals) == 1


def _float_lane(opcode: int, source: Type, result: Type, first: int, second: int) -> int:
    """The bits of the result. Doubles are exact enough to round a narrower result once more."""
    import math

    if opcode in (op.ConvertSToF, op.ConvertUToF):
        whole = sign_extended(first, source.width) if opcode == op.ConvertSToF else first
        return float_bits(_roundable(whole, result.width), result.width)
    if opcode == op.FNegate:
        return first ^ 1 << source.width - 1
    left, right = float_value(first, source.width), float_value(second, source.width)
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
