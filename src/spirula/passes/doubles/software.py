"""A double becomes the 64-bit integer that has its bits, and each operation on it a call.

Vectors of doubles have been split by now. The integers become pairs of words afterwards, unless
the target has them.
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import FPRoundingMode
from spirula.ir import opcodes
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.doubles import arithmetic, conversions
from spirula.passes.doubles.arithmetic import SIGN
from spirula.passes.numbers.retyper import Retyper
from spirula.passes.numbers.rules import is_double

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.passes.common.formulas import Formula

# The name of each operation's function, and its formula.
_FUNCTIONS: Final[dict[int, tuple[str, Formula]]] = {
    op.FAdd: ("add", arithmetic.add),
    op.FMul: ("mul", arithmetic.multiply),
    op.FDiv: ("div", arithmetic.divide),
    glsl_std.Fma: ("fma", arithmetic.fma),
    glsl_std.Sqrt: ("sqrt", arithmetic.sqrt),
    glsl_std.FMin: ("min", arithmetic.minimum),
    glsl_std.NMin: ("min", arithmetic.minimum),
    glsl_std.FMax: ("max", arithmetic.maximum),
    glsl_std.NMax: ("max", arithmetic.maximum),
    glsl_std.RoundEven: ("rint", lambda x: conversions.to_whole(x, FPRoundingMode.RTE)),
    glsl_std.Trunc: ("trunc", lambda x: conversions.to_whole(x, FPRoundingMode.RTZ)),
    glsl_std.Ceil: ("ceil", lambda x: conversions.to_whole(x, FPRoundingMode.RTP)),
    glsl_std.Floor: ("floor", lambda x: conversions.to_whole(x, FPRoundingMode.RTN)),
    op.FOrdEqual: ("eq", arithmetic.equal),
    op.FOrdLessThan: ("lt", arithmetic.less),
    op.FOrdLessThanEqual: ("le", arithmetic.less_or_equal),
    op.FOrdNotEqual: ("ne", lambda x, y: arithmetic.less(x, y) | arithmetic.less(y, x)),
    op.ConvertFToS: ("to_integer", conversions.to_integer),
    op.ConvertFToU: ("to_integer", conversions.to_integer),
    op.ConvertSToF: ("from_signed", conversions.from_signed),
    op.ConvertUToF: ("from_unsigned", conversions.from_unsigned),
}
# Each comparison that is another with its operands swapped, or the negation of another.
_SWAPPED: Final = {
    op.FOrdGreaterThan: op.FOrdLessThan,
    op.FOrdGreaterThanEqual: op.FOrdLessThanEqual,
}
_NEGATED: Final = {
    op.FUnordEqual: op.FOrdNotEqual,
    op.FUnordNotEqual: op.FOrdEqual,
    op.FUnordLessThan: op.FOrdGreaterThanEqual,
    op.FUnordLessThanEqual: op.FOrdGreaterThan,
    op.FUnordGreaterThan: op.FOrdLessThanEqual,
    op.FUnordGreaterThanEqual: op.FOrdLessThan,
}


def soften_doubles(module: Module) -> None:
    step = SoftDoubles(module)
    step.run()
    if step.calls:
        message = (
            f"doubles are computed with integers, in {len(step.calls)} of the operations;"
            " each takes up to some hundreds of instructions, unless you pass"
            " --accept doubles-as-floats"
        )
        module.explain(step.calls[0], message)


class SoftDoubles(Retyper):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._formulas = Formulas(module)
        self.build = self._formulas
        self.target = "the target"
        self.help = "use float here; Vulkan has doubles with --feature float64"
        # The operations that have become calls.
        self.calls: list[Inst] = []

    def replace_type(self, type: Type) -> Type | None:
        return self.types.u64 if type.op == op.TypeFloat and is_double(type) else None

    def replace_constant(self, constant: Inst) -> Inst | None:
        if constant.op != op.Constant:
            return None
        return self.constants.number(self.types.u64, constant.literals[0])

    def rewrite(self, inst: Inst) -> Inst:
        opcode: int = inst.op
        if not opcodes.is_computation(opcode) and not opcodes.is_glsl_std(opcode):
            return super().rewrite(inst)
        operands = [Number(self._formulas, self.value(arg)) for arg in inst.args]
        result = self._compute(inst, operands)
        if result is None:
            return super().rewrite(inst)
        if opcode not in (op.Bitcast, op.FNegate, glsl_std.FAbs):
            self.calls.append(inst)
        return self.build.bitcast(result.inst, self.type(inst.type))

    def _compute(self, inst: Inst, operands: list[Number]) -> Number | None:
        opcode: int = inst.op
        x, width = operands[0], inst.type.width
        if opcode == op.Bitcast:
            return x
        if opcode == op.FNegate:
            return x ^ SIGN
        if opcode == glsl_std.FAbs:
            return x & SIGN - 1
        if opcode == op.FSub:
            return self._call(op.FAdd, [x, operands[1] ^ SIGN])
        if opcode == glsl_std.InverseSqrt:
            return self._call(op.FDiv, [x.like(1023 << 52), self._call(glsl_std.Sqrt, [x])])
        if opcode == op.FConvert and width == 64:
            return self._formulas.call("f64_from_float", conversions.from_float, [x.resize(32)])
        if opcode == op.FConvert and width == 32:
            return self._formulas.call("f64_to_float", conversions.to_float, [x])
        if opcode in (op.ConvertSToF, op.ConvertUToF):
            whole = x.bits().with_sign(opcode == op.ConvertSToF).resize(max(x.width, 32))
            return self._call(opcode, [whole.with_sign(False)])
        if opcode in (op.ConvertFToS, op.ConvertFToU):
            return self._call(opcode, operands).resize(width)
        if opcode in _NEGATED:
            return ~self._call(_NEGATED[opcode], operands)
        return self._call(opcode, operands) if opcode in _FUNCTIONS or opcode in _SWAPPED else None

    def _call(self, opcode: int, operands: list[Number]) -> Number:
        name, formula = _FUNCTIONS[_SWAPPED.get(opcode, opcode)]
        ordered = operands[::-1] if opcode in _SWAPPED else operands
        return self._formulas.call(f"f64_{name}", formula, ordered)
