"""The passes by which types that the target lacks become ones that it has."""

from __future__ import annotations

from spirula.ir.form import ANY_WIDTHS
from spirula.options import Options
from spirula.passes.numbers.legalize import legalize_types
from spirula.routes.pipeline import Pipeline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WIDTH_EXTENSIONS: Final = (
    "SPV_INTEL_arbitrary_precision_integers", "SPV_INTEL_int4", "SPV_EXT_long_vector",
    "SPV_INTEL_masked_gather_scatter",
)  # fmt: skip


def run_type_legalization(pipeline: Pipeline, extensions: set[str]) -> None:
    kept = 0 if extensions.isdisjoint(_WIDTH_EXTENSIONS) else ANY_WIDTHS
    pipeline.run(legalize_types, pipeline.module, extensions, keeps=kept)


def run_number_lowering(pipeline: Pipeline, options: Options) -> None:
    from spirula.passes.numbers.lower import lower_numbers

    pipeline.run(lower_numbers, pipeline.module, options)
