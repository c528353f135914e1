"""The passes on sub-groups, which a module without any does not load."""

from __future__ import annotations

from spirula.analysis.subgroups import uses_subgroups
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.passes.common.adaptations import Adaptations
from spirula.routes.pipeline import Pipeline


def run_subgroups(
    pipeline: Pipeline, adaptations: Adaptations, extents: dict[Function, list[Inst]]
) -> dict[Function, int]:
    """As `lower_subgroups`.

    What the barrier loop carries stays in variables. Phis would take a copy of each at each stop.
    """
    module = pipeline.module
    if not uses_subgroups(module):
        return {}
    from spirula.passes.common.block_order import order_blocks
    from spirula.passes.subgroups.lower import lower_subgroups

    needed = pipeline.run(lower_subgroups, module, adaptations, extents)
    pipeline.run(order_blocks, module, module.functions)
    return needed
