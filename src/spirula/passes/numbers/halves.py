"""Float promotion: a half lives in a float, and is rounded after each operation."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import FPRoundingMode
from spirula.ir import opcodes
from spirula.ir.constants import widened_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.numbers.half_bits import float_to_half, half_to_float
from spirula.passes.numbers.retyper import Retyper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ROUNDED: Final = frozenset([
    op.FAdd, op.FSub, op.FMul, op.FDiv, op.Dot, op.ConvertSToF,
    op.ConvertUToF, glsl_std.Fma, glsl_std.Sqrt, glsl_std.InverseSqrt,
])  # fmt: skip
_EXACT: Final = frozenset([
    op.FNegate, op.ConvertFToS, op.ConvertFToU, op.VectorShuffle, op.VectorExtractDynamic,
    op.VectorInsertDynamic, glsl_std.FAbs, glsl_std.Floor, glsl_std.Ceil, glsl_std.Trunc,
    glsl_std.RoundEven, glsl_std.FMin, glsl_std.FMax, glsl_std.NMin, glsl_std.NMax,
])  # fmt: skip


def widen_halves(module: Module, native: set[Function]) -> None:
    Halves(module).run(native)


class Halves(Retyper):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._formulas = Formulas(module)
        self.build = self._formulas

    def replace_type(self, type: Type) -> Type | None:
        return self.types.f32 if type.op == op.TypeFloat and type.width == 16 else None

    def replace_constant(self, constant: Inst) -> Inst | None:
        if constant.op != op.Constant:
            return None
        return self.constants.number(self.types.f32, widened_bits(constant.literals[0], 16))

    def rewrite(self, inst: Inst) -> Inst:
        opcode: int = inst.op
        if opcode in _EXACT or opcodes.is_float_compare(opcode):
            return self.copy(inst)
        if opcode in _ROUNDED:
            return _rounded(Number(self._formulas, self.copy(inst)))
        if opcode not in (op.FConvert, op.Bitcast):
            return super().rewrite(inst)
        source = Number(self._formulas, self.value(inst.args[0]))
        if opcode == op.FConvert:
            width = inst.type.scalar.width
            return _rounded(source) if width == 16 else source.resize(width).inst
        if source.is_float:
            return float_to_half(source, FPRoundingMode.RTE).resize(16).inst
        return half_to_float(source).inst


def _rounded(x: Number) -> Inst:
    return half_to_float(float_to_half(x, FPRoundingMode.RTE)).inst
