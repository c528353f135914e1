"""The constant expressions that `specialize` leaves, brought down to what every LLVM reads.

Of the operations on addresses, LLVM has kept only a few. Those on numbers go to `ir.fold`.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.input.limits import MAX_CONSTANT_NESTING
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.fold import REPLICATES, changes_result, fold, reinterpreted
from spirula.ir.opcodes import ADDRESS, BINARY, CAST, EXPRESSION, TYPE_OPERAND, is_chain
from spirula.ir.values import Inst, Type
from spirula.llvm.vocabulary import ADD, INBOUNDS, INTTOPTR, PTRTOINT, SUB, TRUNC, XOR
from spirula.llvm.write.export.addresses import (
    complete_chain,
    is_in_bounds,
    is_pointer_cast,
    reinterpretation,
)
from spirula.llvm.write.program import MAX_PARTS, Program, too_many_parts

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


class Expressions:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._module = program.module
        self._constants = program.module.constants
        # How deeply expressions nest in each constant that holds any.
        self._nesting: dict[Inst, int] = {}

    def run(self) -> None:
        """Forward each constant among the globals to what it comes to, if LLVM has that."""
        module = self._module
        for type in module.types.all_interned():
            if type.op == op.TypeArray and type.args:
                raise module.invalid(type.args[0], "this is not the length of an array")
        for value in module.globals:
            if _needs_folding(value.op):
                value.forward = self.lower(value)
        kinds = (op.SpecConstantOp, op.SpecConstantComposite)
        rest = [each for each in module.globals if each.op in kinds and each.forward is None]
        if rest:
            from spirula.llvm.write.export.late_constants import compute_in_functions

            compute_in_functions(module, rest)

    def lower(self, value: Inst) -> Inst | None:
        """The constant that `value` comes to, or None if LLVM has none."""
        opcode = value.op
        if not _needs_folding(opcode):
            return None
        operands = []
        for arg in value.args:
            operand: Inst | None = arg.resolved()
            if operand is not None and _needs_folding(operand.op):
                # A global that is not forwarded yet has failed already.
                operand = None if operand.id else self.lower(operand)
            if operand is None:
                return None
            operands.append(operand)
        if opcode == op.ConstantFunctionPointerINTEL:
            return self._reinterpret(operands[0], value.type)
        if opcode in REPLICATES:
            if operands[0].op == op.ConstantNull or known_bits(operands[0]) == 0:
                return self._constants.zero(value.type)
            if value.type.part_count > MAX_PARTS:
                raise too_many_parts(self._module, value)
            operands *= value.type.part_count
        if opcode == op.SpecConstantComposite or opcode in REPLICATES:
            return self._nested(self._constants.composite(value.type, operands))
        if opcode != op.SpecConstantOp:
            return fold(self._module, value, operands)
        return self._operation(value, operands)

    def _operation(self, value: Inst, operands: list[Inst]) -> Inst | None:
        opcode = value.literals[0]
        type = value.type
        if changes_result(value):
            return None
        if is_chain(opcode):
            args = list(value.args)
            complete_chain(self._program, value, opcode, args)
            lowered = dict(zip(value.args, operands, strict=True))
            args = [lowered.get(arg, arg) for arg in args]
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
            return reinterpreted(self._module, operand, type)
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


def _needs_folding(opcode: int) -> bool:
    return (
        opcodes.is_spec_constant(opcode)
        or opcode in REPLICATES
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
