"""Scalarization for shaders: of vectors of 8 and 16 lanes, and of emulated 64-bit numbers."""

from __future__ import annotations

from spirula.ir.module import Function, Module
from spirula.ir.values import Type
from spirula.passes.numbers.odd_vectors import OddVectors
from spirula.passes.numbers.support import Support


def split_long_vectors(module: Module, native: set[Function]) -> None:
    LongVectors(module).run(native)


class LongVectors(OddVectors):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._support = Support(module.target.features)

    def is_odd(self, type: Type) -> bool:
        return self._support.splits(type)
