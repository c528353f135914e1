"""Integer expansion for shaders: 64 bits become a vector of two words, the lower first."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.numbers import pairs
from spirula.passes.numbers.pairs import Pair
from spirula.passes.numbers.ranges import Ranges
from spirula.passes.numbers.split_integers import SplitIntegers


def split_long_integers(module: Module, native: set[Function]) -> None:
    LongIntegers(module).run(native)


class LongIntegers(SplitIntegers):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._formulas = Formulas(module)
        self.build = self._formulas
        self._ranges = Ranges(module.functions[0])

    def begin(self, function: Function) -> None:
        self._ranges = Ranges(function)

    def is_split(self, type: Type) -> bool:
        return type.op == op.TypeInt and type.width == 64

    def replace_type(self, type: Type) -> Type | None:
        return self.types.vector(self.types.u32, 2) if self.is_split(type) else None

    def rewrite(self, inst: Inst) -> Inst:
        if inst.op == op.Bitcast:
            return self.build.bitcast(self.value(inst.args[0]), self.type(inst.type))
        return super().rewrite(inst)

    def parts(self, old: Inst) -> list[Inst]:
        return self._pair(old).words()

    def compared(self, operands: list[Inst]) -> list[list[Inst]]:
        if all(self._ranges.is_signed_word(each) for each in operands):
            return [pairs.extended(self._number(each).with_sign()).words() for each in operands]
        return super().compared(operands)

    def select(self, condition: Inst, left: list[Inst], right: list[Inst]) -> list[Inst]:
        chooser = Number(self._formulas, condition)
        return pairs.pick(chooser, self._of(left), self._of(right)).words()

    def equal(self, opcode: int, left: list[Inst], right: list[Inst]) -> Inst:
        is_equal = pairs.equal(self._of(left), self._of(right))
        return (is_equal if opcode == op.IEqual else ~is_equal).inst

    def less(self, left: list[Inst], right: list[Inst], signed: bool) -> Inst:
        return pairs.less(self._of(left), self._of(right), signed).inst

    def magnitude(self, value: list[Inst]) -> list[Inst]:
        return pairs.magnitude(self._of(value)).words()

    def negate_if(self, condition: Inst, value: list[Inst]) -> list[Inst]:
        return pairs.negate_if(Number(self._formulas, condition), self._of(value)).words()

    def divide(self, left: list[Inst], right: list[Inst], wants_remainder: bool) -> list[Inst]:
        quotient, remainder = pairs.divide(self._of(left), self._of(right))
        return (remainder if wants_remainder else quotient).words()

    def to_float(self, value: list[Inst], type: Type, signed: bool) -> Inst:
        pair = self._of(value)
        if not signed:
            return pairs.to_float(pair, type.width).inst
        real = pairs.to_float(pairs.magnitude(pair), type.width)
        return pair.is_negative().pick(-real, real).inst

    def switch(self, switch: Inst, selector: list[Inst]) -> Inst:
        """One word may tell the cases apart."""
        if self._of(selector).is_short and all(case < 1 << 32 for case in switch.literals):
            return self.copy(switch, selector[:1])
        return super().switch(switch, selector)

    def compute(self, inst: Inst) -> list[Inst] | None:
        pair = self._computed(inst.op, inst.args)
        return None if pair is None else pair.words()

    def _computed(self, opcode: int, args: list[Inst]) -> Pair | None:
        if opcode in (op.UConvert, op.SConvert):
            return pairs.extended(self._number(args[0]).with_sign(opcode == op.SConvert).resize(32))
        if opcode == op.ConvertFToU:
            return pairs.from_float(self._number(args[0]))
        if opcode == op.ConvertFToS:
            real = self._number(args[0])
            return pairs.negate_if(real < 0, pairs.from_float(real.abs()))
        if opcodes.is_shift(opcode):
            value, amount = self._pair(args[0]), self._number(args[1]).resize(32)
            if opcode == op.ShiftLeftLogical:
                return pairs.shift_left(value, amount)
            return pairs.shift_right(value, amount, opcode == op.ShiftRightArithmetic)
        if opcode == op.Not:
            value = self._pair(args[0])
            return Pair(~value.low, ~value.high)
        if opcode == op.SNegate:
            return pairs.negate(self._pair(args[0]))
        if opcode == op.IAdd:
            return pairs.add(self._pair(args[0]), self._pair(args[1]))
        if opcode == op.ISub:
            return pairs.subtract(self._pair(args[0]), self._pair(args[1]))
        if opcode == op.IMul:
            return pairs.multiply(self._pair(args[0]), self._pair(args[1]))
        if opcode in (op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor):
            left, right = self._pair(args[0]), self._pair(args[1])
            return Pair(left.low.binary(opcode, right.low), left.high.binary(opcode, right.high))
        return None

    def _number(self, old: Inst) -> Number:
        """The value, or the lower word of a 64-bit integer. An integer has an unsigned type."""
        number = Number(self._formulas, self.lowest(old))
        return number.bits() if number.type.signed else number

    def _pair(self, old: Inst) -> Pair:
        ranges = self._ranges
        if ranges.is_unsigned_word(old) or ranges.is_signed_word(old):
            return pairs.extended(self._number(old).with_sign(not ranges.is_unsigned_word(old)))
        return pairs.taken_apart(Number(self._formulas, self.value(old)))

    def _of(self, words: list[Inst]) -> Pair:
        return Pair(Number(self._formulas, words[0]), Number(self._formulas, words[1]))
