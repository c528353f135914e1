"""Types that LLVM has and SPIR-V lacks become ones that it has, with no extension.

Each step leaves only what later steps handle. No step adds a block to a function.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Module
from spirula.passes.kernel.legalize.packing import unpack_bits
from spirula.passes.kernel.legalize.rules import is_odd_integer, is_odd_vector, is_wide_integer


def legalize_types(module: Module) -> None:
    unpack_bits(module)
    types = module.types
    if any(type.op == op.TypeArray and type.count == 0 for type in types.all_interned()):
        from spirula.passes.kernel.legalize.empty_arrays import EmptyArrays

        EmptyArrays(module).run()
    if any(is_odd_vector(type) for type in types.all_interned()):
        from spirula.passes.kernel.legalize.vectors import OddVectors

        OddVectors(module).run()
    if any(is_odd_integer(type) for type in types.all_interned()):
        from spirula.passes.kernel.legalize.odd_integers import OddIntegers

        OddIntegers(module).run()
    if any(is_wide_integer(type) for type in types.all_interned()):
        from spirula.passes.kernel.legalize.wide_integers import WideIntegers

        WideIntegers(module).run()
