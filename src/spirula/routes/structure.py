"""The passes that structure any shader, so that all its invocations reach a barrier together."""

from __future__ import annotations

from spirula.passes.barriers.divergence import Barriers, analyze_barriers
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.structurize.structurizer import structurize
from spirula.routes.pipeline import Pipeline


def run_structuring(pipeline: Pipeline, adaptations: Adaptations, was_kernel: bool) -> None:
    module = pipeline.module
    is_wgsl = module.target.kind == "wgsl"
    pipeline.run(structurize, module)
    if is_wgsl:
        from spirula.passes.to_wgsl.ordering import check_ordering

        pipeline.run(check_ordering, module)
    barriers = pipeline.run(analyze_barriers, module)
    # Building one loop drops the merges of all entry points, after which another may need its own.
    for _ in module.entry_points:
        if not barriers.disputed:
            break
        barriers = _run_barrier_loop(pipeline, barriers, was_kernel)
        adaptations.add("barrier-made-uniform", {})
    if barriers.disputed:
        raise AssertionError("invocations may still part before a barrier, after the barrier loop")
    if is_wgsl and barriers.doubtful:
        from spirula.passes.barriers.broadcast import make_barriers_uniform

        pipeline.run(make_barriers_uniform, module, barriers)
        adaptations.add("barrier-made-uniform", {})
    if is_wgsl and was_kernel:
        from spirula.passes.barriers.semantics import weaken_barriers

        pipeline.run(weaken_barriers, module)


def _run_barrier_loop(pipeline: Pipeline, barriers: Barriers, was_kernel: bool) -> Barriers:
    """Only a tree shows that it is needed, and only a graph can be cut at the barriers."""
    from spirula.passes.barriers.barrier_loop import build_barrier_loops, inline_barriers
    from spirula.passes.barriers.refusals import choose_barrier_loops
    from spirula.passes.structurize.flatten import flatten
    from spirula.proof.meeting import prove_all_meet

    module = pipeline.module
    entries = pipeline.run(choose_barrier_loops, module, barriers, was_kernel)
    pipeline.run(flatten, module)
    pipeline.run(inline_barriers, module)
    pipeline.run(build_barrier_loops, module, entries)
    if module.target.kind == "wgsl":
        from spirula.passes.to_wgsl.atomics import retype_atomics

        pipeline.run(retype_atomics, module)  # The loop has an atomic of its own.
    pipeline.run(structurize, module)
    for entry in entries:
        prove_all_meet(entry)
    return pipeline.run(analyze_barriers, module)
