"""Integer expansion: what is the same for every integer that is held in several parts."""

from __future__ import annotations

from spirula.grammar import glsl_std, op, opencl_std
from spirula.grammar.enums import Decoration
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.retyper import Retyper
from spirula.passes.numbers.rules import EXTREMES, ORDERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DIVISIONS: Final = (op.UDiv, op.UMod, op.SDiv, op.SRem)
# These want only the lowest part, as do shifts and chains.
_TAKE_POSITIONS: Final = (op.ConvertUToPtr, op.VectorExtractDynamic, op.VectorInsertDynamic)


class SplitIntegers(Retyper):
    """A subclass supplies the arithmetic, on lists of parts with the lowest first."""

    def is_split(self, type: Type) -> bool:
        raise NotImplementedError

    def parts(self, old: Inst) -> list[Inst]:
        raise NotImplementedError

    def compute(self, inst: Inst) -> list[Inst] | None:
        """The parts of a result that is no choice and no quotient; None if it has no rule."""
        raise NotImplementedError

    def to_float(self, value: list[Inst], type: Type, signed: bool) -> Inst:
        raise NotImplementedError

    def select(self, condition: Inst, left: list[Inst], right: list[Inst]) -> list[Inst]:
        raise NotImplementedError

    def equal(self, opcode: int, left: list[Inst], right: list[Inst]) -> Inst:
        """`op.IEqual` or `op.INotEqual`."""
        raise NotImplementedError

    def less(self, left: list[Inst], right: list[Inst], signed: bool) -> Inst:
        raise NotImplementedError

    def magnitude(self, value: list[Inst]) -> list[Inst]:
        raise NotImplementedError

    def negate_if(self, condition: Inst, value: list[Inst]) -> list[Inst]:
        raise NotImplementedError

    def divide(self, left: list[Inst], right: list[Inst], wants_remainder: bool) -> list[Inst]:
        """Unsigned."""
        raise NotImplementedError

    def compared(self, operands: list[Inst]) -> list[list[Inst]]:
        """The parts of two values, for a comparison of them."""
        return [self.parts(operand) for operand in operands]

    def lowest(self, old: Inst) -> Inst:
        """The lowest part of a split value; any other value whole."""
        new = self.value(old)
        return self.build.extract(new, 0) if self.is_split(old.type) else new

    def replace_constant(self, constant: Inst) -> Inst | None:
        if constant.op != op.Constant:
            return None
        new = self.type(constant.type)
        return self.constants.composite(new, self._constant_parts(new, constant.literals[0]))

    def rewrite(self, inst: Inst) -> Inst:
        if opcodes.is_typed_chain(inst.op) or opcodes.is_untyped_chain(inst.op):
            first = 1 if opcodes.is_typed_chain(inst.op) else 2
            indices = [self.lowest(index) for index in inst.args[first:]]
            return self.copy(inst, self.values(inst.args[:first]) + indices)
        if self.is_split(inst.type):
            parts = self._split_result(inst)
            if parts is not None:
                return self.build.construct(self.type(inst.type), parts)
        elif any(self.is_split(arg.type) for arg in inst.args):
            result = self._whole_result(inst)
            if result is not None:
                return result
        return super().rewrite(inst)

    def _constant_parts(self, new: Type, bits: int) -> list[Inst]:
        part = new.element
        return [self.constants.number(part, bits >> part.width * at) for at in range(new.count)]

    def _split_result(self, inst: Inst) -> list[Inst] | None:
        opcode: int = inst.op
        args = inst.args
        if opcode == op.Select:
            return self.select(self.value(args[0]), self.parts(args[1]), self.parts(args[2]))
        if opcode in EXTREMES:
            left, right = self.parts(args[0]), self.parts(args[1])
            return self.select(self._order(EXTREMES[opcode], left, right), left, right)
        if opcode == opencl_std.s_abs or opcode == glsl_std.SAbs:
            return self.magnitude(self.parts(args[0]))
        if opcode in _DIVISIONS:
            return self._division(opcode, self.parts(args[0]), self.parts(args[1]))
        return self.compute(inst)

    def _whole_result(self, inst: Inst) -> Inst | None:
        opcode: int = inst.op
        args = inst.args
        if opcodes.is_integer_compare(opcode):
            left, right = self.compared(args)
            if opcode in ORDERS:
                return self._order(opcode, left, right)
            return self.equal(opcode, left, right)
        if opcode in (op.UConvert, op.SConvert):
            return self.build.resize(self.lowest(args[0]), inst.type)
        if opcode in (op.ConvertUToF, op.ConvertSToF) and not changes_rounding(inst):
            return self.to_float(self.parts(args[0]), inst.type, opcode == op.ConvertSToF)
        if opcode == op.Switch:
            return self.switch(inst, self.parts(args[0]))
        if opcode in _TAKE_POSITIONS or opcodes.is_shift(opcode):
            return self.copy(inst, [self.lowest(arg) for arg in args])
        return None

    def _order(self, opcode: int, left: list[Inst], right: list[Inst]) -> Inst:
        signed, swaps, negates = ORDERS[opcode]
        less = self.less(right, left, signed) if swaps else self.less(left, right, signed)
        if not negates:
            return less
        known = known_bits(less)
        if known is None:
            return self.build.unary(op.LogicalNot, less)
        return self.build.like(less, ~known)

    def _division(self, opcode: int, left: list[Inst], right: list[Inst]) -> list[Inst]:
        wants_remainder = opcode in (op.UMod, op.SRem)
        if opcode in (op.UDiv, op.UMod):
            return self.divide(left, right, wants_remainder)
        build = self.build
        result = self.divide(self.magnitude(left), self.magnitude(right), wants_remainder)
        top = left[-1] if wants_remainder else build.binary(op.BitwiseXor, left[-1], right[-1])
        return self.negate_if(build.compare(op.SLessThan, top, build.like(top, 0)), result)

    def switch(self, switch: Inst, selector: list[Inst]) -> Inst:
        """Switch on the number of the case that matches, which keeps the edges as they are."""
        build = self.build
        type = self.type(switch.args[0].type)
        chosen = build.u32(0)
        for number, case in enumerate(switch.literals, 1):
            matches = self.equal(op.IEqual, selector, self._constant_parts(type, case))
            chosen = build.select(matches, build.u32(number), chosen)
        cases = tuple(range(1, len(switch.literals) + 1))
        return build.emit(op.Switch, switch.type, [chosen], cases)


def changes_rounding(conversion: Inst) -> bool:
    kinds = (Decoration.FPRoundingMode, Decoration.SaturatedConversion)
    return any(each.kind in kinds for each in conversion.decorations or [])
