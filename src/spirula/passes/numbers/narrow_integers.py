"""Integer promotion for shaders: 8 or 16 bits live in 32, with the bits above it zero."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.odd_integers import OddIntegers
from spirula.passes.numbers.support import Support


def widen_narrow_integers(module: Module, native: set[Function]) -> None:
    NarrowIntegers(module).run(native)


class NarrowIntegers(OddIntegers):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._support = Support(module.target.features)

    def is_odd(self, type: Type) -> bool:
        return type.op == op.TypeInt and type.width < 32 and not self._support.has(type)

    def replace_type(self, type: Type) -> Type | None:
        return self.types.u32 if self.is_odd(type) else None

    def rewrite(self, inst: Inst) -> Inst:
        if inst.op != op.Bitcast:
            return super().rewrite(inst)
        if inst.type.scalar.op == inst.args[0].type.scalar.op:
            return self.value(inst.args[0])  # Only the sign differs.
        # The other side is a native half, which has the size of a word only in pairs.
        build = self.build
        value = self.value(inst.args[0])
        pair = self.types.vector(self.types.floating(16), 2)
        if inst.type.op == op.TypeFloat:
            return build.extract(build.bitcast(value, pair), 0)
        padded = build.construct(pair, [value, self.constants.zero(value.type)])
        return build.bitcast(padded, self.types.u32)
