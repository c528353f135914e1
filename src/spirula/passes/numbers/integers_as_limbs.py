"""Integer expansion for OpenCL: an integer of more than 64 bits becomes an array of 64-bit limbs.

The array has its layout too.
"""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.input.limits import MAX_INTEGER_WIDTH
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.graph import Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.limbs import Limbs
from spirula.passes.numbers.rules import is_wide_integer
from spirula.passes.numbers.split_integers import SplitIntegers, changes_rounding


def split_wide_integers(module: Module) -> None:
    WideIntegers(module).run()


class WideIntegers(SplitIntegers):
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

    def is_split(self, type: Type) -> bool:
        return is_wide_integer(type)

    def parts(self, old: Inst) -> list[Inst]:
        new = self.value(old)
        return [self.build.extract(new, at) for at in range(new.type.count)]

    def select(self, condition: Inst, left: list[Inst], right: list[Inst]) -> list[Inst]:
        return self.limbs.select(condition, left, right)

    def equal(self, opcode: int, left: list[Inst], right: list[Inst]) -> Inst:
        return self.limbs.equal(opcode, left, right)

    def less(self, left: list[Inst], right: list[Inst], signed: bool) -> Inst:
        return self.limbs.less(left, right, signed)

    def magnitude(self, value: list[Inst]) -> list[Inst]:
        return self.limbs.negate_if(self.limbs.is_negative(value), value)

    def negate_if(self, condition: Inst, value: list[Inst]) -> list[Inst]:
        return self.limbs.negate_if(condition, value)

    def compute(self, inst: Inst) -> list[Inst] | None:
        count: int = inst.type.width // 64
        build, limbs, args = self.build, self.limbs, inst.args
        opcode: int = inst.op
        if opcode in (op.IAdd, op.ISub):
            return limbs.add(self.parts(args[0]), self.parts(args[1]), opcode)
        if opcode == op.SNegate:
            return limbs.add(limbs.constant(0, count), self.parts(args[0]), op.ISub)
        if opcode == op.IMul:
            return limbs.multiply(self.parts(args[0]), self.parts(args[1]))
        if opcode in (op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor):
            return limbs.each(opcode, self.parts(args[0]), self.parts(args[1]))
        if opcode == op.Not:
            return [build.unary(op.Not, limb) for limb in self.parts(args[0])]
        if opcodes.is_shift(opcode):
            return limbs.shift(opcode, self.parts(args[0]), self.lowest(args[1]))
        if opcode in (opencl_std.clz, opencl_std.ctz):
            return limbs.extended([limbs.count_zeros(opcode, self.parts(args[0]))], count, False)
        if opcode in (opencl_std.popcount, op.BitCount):
            return limbs.extended([limbs.count_ones(self.parts(args[0]))], count, False)
        return self._converted(inst, count)

    def _converted(self, inst: Inst, count: int) -> list[Inst] | None:
        build, limbs = self.build, self.limbs
        if inst.op in (op.UConvert, op.SConvert):
            source, signed = inst.args[0], inst.op == op.SConvert
            if is_wide_integer(source.type):
                return limbs.extended(self.parts(source), count, signed)
            return limbs.extended(
                [build.resize(self.value(source), limbs.u64, signed)], count, signed
            )
        if inst.op == op.ConvertPtrToU:
            return limbs.extended(
                [build.emit(inst.op, limbs.u64, self.values(inst.args))], count, False
            )
        if inst.op in (op.ConvertFToU, op.ConvertFToS) and not changes_rounding(inst):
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

    def to_float(self, value: list[Inst], type: Type, signed: bool) -> Inst:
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

    def divide(self, left: list[Inst], right: list[Inst], wants_remainder: bool) -> list[Inst]:
        type = self.types.array(self.types.u64, len(left))
        key = (type.count, wants_remainder)
        if key not in self._dividers:
            self._dividers[key] = _long_division(self.module, type, wants_remainder)
        call = self.build.emit(op.FunctionCall, type, [self._dividers[key], *left, *right])
        return [self.build.extract(call, at) for at in range(type.count)]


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
