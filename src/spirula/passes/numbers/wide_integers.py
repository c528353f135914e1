"""An integer of more than 64 bits becomes an array of 64-bit limbs, which has its layout too."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.input.limits import MAX_INTEGER_WIDTH
from spirula.ir import opcodes
from spirula.ir.addresses import CHAINS
from spirula.ir.builder import Builder
from spirula.ir.graph import Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.limbs import Limbs
from spirula.passes.numbers.retyper import Retyper
from spirula.passes.numbers.rules import EXTREMES, ORDERS, is_wide_integer


def split_wide_integers(module: Module) -> None:
    WideIntegers(module).run()


class WideIntegers(Retyper):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.limbs = Limbs(self.build)
        self._dividers: dict[tuple[int, bool], Function] = {}

    def replace_type(self, type: Type) -> Type | None:
        if not is_wide_integer(type):
            return None
        if type.width > MAX_INTEGER_WIDTH:
            message = f"an integer is wider than {MAX_INTEGER_WIDTH} bits"
            raise self.module.source.unsupported(self.build.source_pos, message, "use an array")
        return self.types.array(self.types.u64, type.width // 64)

    def replace_constant(self, constant: Inst) -> Inst | None:
        if constant.op != op.Constant:
            return None
        new = self.type(constant.type)
        return self.constants.composite(new, self.limbs.constant(constant.literals[0], new.count))

    def rewrite(self, inst: Inst) -> Inst:
        if is_wide_integer(inst.type):
            limbs = self._wide_result(inst, inst.type.width // 64)
            if limbs is not None:
                return self.build.construct(self.type(inst.type), limbs)
        elif any(is_wide_integer(arg.type) for arg in inst.args):
            result = self._narrow_result(inst)
            if result is not None:
                return result
        return super().rewrite(inst)

    def _of(self, old: Inst) -> list[Inst]:
        new = self.value(old)
        return [self.build.extract(new, at) for at in range(new.type.count)]

    def _wide_result(self, inst: Inst, count: int) -> list[Inst] | None:
        build, limbs, args = self.build, self.limbs, inst.args
        opcode: int = inst.op
        if opcode in (op.IAdd, op.ISub):
            return limbs.add(self._of(args[0]), self._of(args[1]), opcode)
        if opcode == op.SNegate:
            return limbs.add(limbs.constant(0, count), self._of(args[0]), op.ISub)
        if opcode == op.IMul:
            return limbs.multiply(self._of(args[0]), self._of(args[1]))
        if opcode in (op.UDiv, op.UMod, op.SDiv, op.SRem):
            return self._divide(inst)
        if opcode in (op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor):
            return limbs.each(opcode, self._of(args[0]), self._of(args[1]))
        if opcode == op.Not:
            return [build.unary(op.Not, limb) for limb in self._of(args[0])]
        if opcodes.is_shift(opcode):
            return limbs.shift(opcode, self._of(args[0]), self._lowest(args[1]))
        if opcode == op.Select:
            return limbs.select(self.value(args[0]), self._of(args[1]), self._of(args[2]))
        if opcode in EXTREMES:
            left, right = self._of(args[0]), self._of(args[1])
            return limbs.select(self._order(EXTREMES[opcode], left, right), left, right)
        if opcode == opencl_std.s_abs:
            value = self._of(args[0])
            return limbs.negate_if(limbs.is_negative(value), value)
        if opcode in (opencl_std.clz, opencl_std.ctz):
            return limbs.extended([limbs.count_zeros(opcode, self._of(args[0]))], count, False)
        if opcode in (opencl_std.popcount, op.BitCount):
            return limbs.extended([limbs.count_ones(self._of(args[0]))], count, False)
        return self._converted(inst, count)

    def _converted(self, inst: Inst, count: int) -> list[Inst] | None:
        build, limbs = self.build, self.limbs
        if inst.op in (op.UConvert, op.SConvert):
            source, signed = inst.args[0], inst.op == op.SConvert
            if is_wide_integer(source.type):
                return limbs.extended(self._of(source), count, signed)
            return limbs.extended(
                [build.resize(self.value(source), limbs.u64, signed)], count, signed
            )
        if inst.op == op.ConvertPtrToU:
            return limbs.extended(
                [build.emit(inst.op, limbs.u64, self.values(inst.args))], count, False
            )
        if inst.op in (op.ConvertFToU, op.ConvertFToS) and inst.decorations is None:
            real = self.value(inst.args[0])
            if real.type.width < 32:
                real = build.emit(op.FConvert, self.types.f32, [real])
            magnitude = limbs.from_float(build.unary(opencl_std.fabs, real), count)
            if inst.op == op.ConvertFToU:
                return magnitude
            return limbs.negate_if(
                build.compare(op.FOrdLessThan, real, build.like(real, 0)), magnitude
            )
        return None

    def _narrow_result(self, inst: Inst) -> Inst | None:
        args = inst.args
        opcode: int = inst.op
        if opcode in (op.IEqual, op.INotEqual):
            return self.limbs.equal(opcode, self._of(args[0]), self._of(args[1]))
        if opcode in ORDERS:
            return self._order(opcode, self._of(args[0]), self._of(args[1]))
        if opcode in (op.UConvert, op.SConvert):
            return self.build.resize(self._lowest(args[0]), inst.type)
        if opcode in (op.ConvertUToF, op.ConvertSToF) and inst.decorations is None:
            return self._to_float(self._of(args[0]), inst.type, opcode == op.ConvertSToF)
        if opcode == op.Switch:
            return self._switch(inst)
        if opcode in CHAINS:
            return self.copy(inst, self.values(args[:2]) + [self._lowest(arg) for arg in args[2:]])
        if opcode in (op.ConvertUToPtr, op.VectorExtractDynamic, op.VectorInsertDynamic):
            return self.copy(inst, [self._lowest(arg) for arg in args])
        return None

    def _lowest(self, old: Inst) -> Inst:
        new = self.value(old)
        return self.build.extract(new, 0) if is_wide_integer(old.type) else new

    def _order(self, opcode: int, left: list[Inst], right: list[Inst]) -> Inst:
        signed, swaps, negates = ORDERS[opcode]
        less = (
            self.limbs.less(right, left, signed) if swaps else self.limbs.less(left, right, signed)
        )
        return self.build.unary(op.LogicalNot, less) if negates else less

    def _to_float(self, value: list[Inst], type: Type, signed: bool) -> Inst:
        build, limbs = self.build, self.limbs
        # Every integer that a half can hold is exact as a float, so nothing is rounded twice.
        working = type if type.width >= 32 else self.types.f32
        if signed:
            negative = limbs.is_negative(value)
            magnitude = limbs.to_float(limbs.negate_if(negative, value), working)
            real = build.select(negative, build.unary(op.FNegate, magnitude), magnitude)
        else:
            real = limbs.to_float(value, working)
        return real if working is type else build.emit(op.FConvert, type, [real])

    def _switch(self, switch: Inst) -> Inst:
        """Switch on the number of the case that matches, which keeps the edges as they are."""
        build = self.build
        selector = self._of(switch.args[0])
        chosen = build.u32(0)
        for number, case in enumerate(switch.literals, 1):
            matches = self.limbs.equal(
                op.IEqual, selector, self.limbs.constant(case, len(selector))
            )
            chosen = build.select(matches, build.u32(number), chosen)
        return build.emit(
            op.Switch, switch.type, [chosen], tuple(range(1, len(switch.literals) + 1))
        )

    def _divide(self, inst: Inst) -> list[Inst]:
        build, limbs = self.build, self.limbs
        type = self.type(inst.type)
        left, right = self._of(inst.args[0]), self._of(inst.args[1])
        negative = None
        if inst.op in (op.SDiv, op.SRem):
            negative, other = limbs.is_negative(left), limbs.is_negative(right)
            left, right = limbs.negate_if(negative, left), limbs.negate_if(other, right)
            if inst.op == op.SDiv:
                negative = build.binary(op.LogicalNotEqual, negative, other)
        key = (type.count, inst.op in (op.UMod, op.SRem))
        if key not in self._dividers:
            self._dividers[key] = _long_division(self.module, type, key[1])
        call = build.emit(op.FunctionCall, type, [self._dividers[key], *left, *right])
        result = [build.extract(call, at) for at in range(type.count)]
        return result if negative is None else limbs.negate_if(negative, result)


def _long_division(module: Module, type: Type, wants_remainder: bool) -> Function:
    """A function of two numbers' limbs: it has a loop, and the caller's blocks must stay."""
    types, count = module.types, type.count
    build = Builder(module)
    limbs = Limbs(build)
    name = f"spirula.{'urem' if wants_remainder else 'udiv'}.i{64 * count}"
    function = Function(types.function(type, [types.u64] * 2 * count), name)
    entry, step, done = function.blocks = [build.new_block(n) for n in ("entry", "step", "done")]
    build.branch(entry, step)
    # Dividend, remainder and one limb for overflow shift left as one number; quotient bits come in.
    starts = [build.u32(64 * count), *function.parameters[:count], *limbs.constant(0, count + 1)]
    step.phis = [Phi(start.type, [start], [entry, step]) for start in starts]
    build.out = step.body
    state: list[Inst] = list(step.phis)
    shifted = limbs.shift(op.ShiftLeftLogical, state[1:], build.like(limbs.zero, 1))
    divisor = [*function.parameters[count:], limbs.zero]
    is_short = limbs.less(shifted[count:], divisor, False)
    remainder = limbs.select(
        is_short, shifted[count:], limbs.add(shifted[count:], divisor, op.ISub)
    )
    lowest = build.select(is_short, shifted[0], build.binary_by(op.BitwiseOr, shifted[0], 1))
    quotient = [lowest, *shifted[1:count]]
    left = build.binary_by(op.ISub, state[0], 1)
    for phi, value in zip(step.phis, [left, *quotient, *remainder], strict=True):
        phi.args.append(value)
    build.branch_if(step, build.compare(op.INotEqual, left, build.u32(0)), step, done)
    answer = remainder[:count] if wants_remainder else quotient
    done.phis = [Phi(limb.type, [limb], [step]) for limb in answer]
    build.out = done.body
    done.terminator = build.make(op.ReturnValue, types.void, [build.construct(type, [*done.phis])])
    module.functions.append(function)
    return function
