"""Types that LLVM has and SPIR-V lacks become ones that it has, unless an extension has them.

Each step leaves only what later steps handle. No step adds a block to a function.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Module
from spirula.passes.numbers.packing import unpack_bits
from spirula.passes.numbers.rules import is_odd_integer, is_odd_vector, is_wide_integer


def legalize_types(module: Module, extensions: set[str] | None = None) -> None:
    allowed = extensions or set()
    keeps_integers = "SPV_INTEL_arbitrary_precision_integers" in allowed
    keeps_nibbles = "SPV_INTEL_int4" in allowed
    keeps_vectors = "SPV_EXT_long_vector" in allowed
    unpack_bits(module)
    types = module.types
    if keeps_integers or keeps_nibbles or keeps_vectors:
        from spirula.passes.numbers.kept_types import expand_library_calls

        expand_library_calls(module)
    if any(type.op == op.TypeArray and type.count == 0 for type in types.all_interned()):
        from spirula.passes.numbers.empty_arrays import EmptyArrays

        EmptyArrays(module).run()
    if any(is_odd_vector(type) for type in types.all_interned()):
        from spirula.passes.numbers.vectors import FewerOddVectors, OddVectors

        (FewerOddVectors(module) if keeps_vectors else OddVectors(module)).run()
    if keeps_integers:
        return
    if any(is_odd_integer(type) for type in types.all_interned()):
        from spirula.passes.numbers.odd_integers import OddIntegers, OddIntegersButNibbles

        (OddIntegersButNibbles(module) if keeps_nibbles else OddIntegers(module)).run()
    if any(is_wide_integer(type) for type in types.all_interned()):
        from spirula.passes.numbers.wide_integers import WideIntegers

        WideIntegers(module).run()
