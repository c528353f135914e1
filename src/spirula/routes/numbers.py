"""The passes by which types that the target lacks become ones that it has.

Each leaves only what later ones handle.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Capability
from spirula.ir.form import ANY_WIDTHS
from spirula.options import Options
from spirula.passes.numbers.rules import (
    is_bfloat,
    is_double,
    is_odd_integer,
    is_odd_vector,
    is_wide_integer,
)
from spirula.routes.pipeline import Pipeline


def run_type_legalization(pipeline: Pipeline, extensions: set[str]) -> None:
    """For the types that LLVM has and SPIR-V lacks, unless an extension has them."""
    from spirula.passes.numbers.packed_bits import unpack_bits

    module, types = pipeline.module, pipeline.module.types
    keeps_integers = "SPV_INTEL_arbitrary_precision_integers" in extensions
    keeps_nibbles = "SPV_INTEL_int4" in extensions
    keeps_vectors = "SPV_EXT_long_vector" in extensions or (
        "SPV_INTEL_vector_compute" in extensions
        and Capability.VectorAnyINTEL in module.capabilities
    )
    pipeline.run(unpack_bits, module)
    keeps_some = keeps_integers or keeps_nibbles or keeps_vectors
    if keeps_some:
        from spirula.passes.numbers.library_calls import expand_library_calls

        pipeline.run(expand_library_calls, module)
    if any(type.op == op.TypeArray and type.count == 0 for type in types.all_interned()):
        from spirula.passes.numbers.empty_arrays import remove_empty_arrays

        pipeline.run(remove_empty_arrays, module)
    if any(is_odd_vector(type) for type in types.all_interned()):
        from spirula.passes.numbers.odd_vectors import legalize_odd_vectors

        pipeline.run(legalize_odd_vectors, module, keeps_vectors)
    if not keeps_integers and any(is_odd_integer(type) for type in types.all_interned()):
        from spirula.passes.numbers.odd_integers import widen_odd_integers

        pipeline.run(widen_odd_integers, module, keeps_nibbles)
    if not keeps_integers and any(is_wide_integer(type) for type in types.all_interned()):
        from spirula.passes.numbers.integers_as_limbs import split_wide_integers

        pipeline.run(split_wide_integers, module)
    if not keeps_some and "SPV_INTEL_masked_gather_scatter" not in extensions:
        module.form &= ~ANY_WIDTHS  # No one pass is always the last.


def run_bfloat_lowering(pipeline: Pipeline) -> None:
    """Early, since other passes take any float of 16 bits for a half."""
    if any(is_bfloat(type) for type in pipeline.module.types.all_interned()):
        from spirula.passes.numbers.bfloats import lower_bfloats

        pipeline.run(lower_bfloats, pipeline.module)


def run_double_narrowing(pipeline: Pipeline, options: Options) -> None:
    """Leaves as few operations on doubles as it can, and only those that software does."""
    module = pipeline.module
    if "float64" not in module.target.features and any(map(is_double, module.types.all_interned())):
        from spirula.passes.common.block_order import order_blocks
        from spirula.passes.doubles.demotion import demote_doubles
        from spirula.passes.doubles.expansion import expand_double_operations
        from spirula.passes.doubles.narrowing import narrow_doubles

        pipeline.run(order_blocks, module, module.functions)
        pipeline.run(expand_double_operations, module)
        if "doubles-as-floats" in options.accept:
            pipeline.run(demote_doubles, module)
        pipeline.run(narrow_doubles, module)


def run_number_lowering(pipeline: Pipeline) -> None:
    """For the numbers that SPIR-V has and a shader's target lacks."""
    from spirula.passes.common.block_order import order_blocks
    from spirula.passes.math.widths import expand_integer_operations
    from spirula.passes.numbers.bitcasts import split_bitcasts
    from spirula.passes.numbers.halves import widen_halves
    from spirula.passes.numbers.integers_as_pairs import split_long_integers
    from spirula.passes.numbers.long_vectors import split_long_vectors
    from spirula.passes.numbers.narrow_integers import widen_narrow_integers
    from spirula.passes.numbers.needed_parts import keep_needed_parts
    from spirula.passes.numbers.support import (
        find_lacking_types,
        find_native_functions,
        has_long_vectors,
        lowered_functions,
    )
    from spirula.passes.simplify.sweep import simplify

    module = pipeline.module
    # Most 64-bit numbers are indices that were widened only to be cut again. This folds them
    # away, and puts the blocks in order.
    pipeline.run(simplify, module, module.functions)
    native = pipeline.run(find_native_functions, module)
    pipeline.run(expand_integer_operations, module, native)
    pipeline.run(order_blocks, module, lowered_functions(module, native))
    pipeline.run(keep_needed_parts, module, native)
    lacking = pipeline.run(find_lacking_types, module, native)
    if not lacking:
        return
    has_doubles = module.types.floating(64) in lacking
    if has_doubles:
        from spirula.passes.doubles.expansion import split_double_matrices

        pipeline.run(split_double_matrices, module)
    pipeline.run(split_bitcasts, module, native)
    if has_long_vectors(module):
        pipeline.run(split_long_vectors, module, native)
        pipeline.run(keep_needed_parts, module, native)
    if has_doubles:
        from spirula.passes.doubles.software import soften_doubles

        pipeline.run(soften_doubles, module)
    if module.types.floating(16) in lacking:
        pipeline.run(widen_halves, module, native)
    pipeline.run(widen_narrow_integers, module, native)
    if "int64" not in module.target.features:
        pipeline.run(split_long_integers, module, native)
    pipeline.run(keep_needed_parts, module, native)
