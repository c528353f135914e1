"""Run a shader in rounds if its invocations may part on the way to a barrier.

Each then makes just the stores that the input has it make, however often the others wait.
"""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.analysis.usage import Usage
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.barriers.barrier_loop import run_in_barrier_loop
from spirula.passes.common.inline import inline_calls
from spirula.passes.structurize.flatten import flatten
from spirula.passes.structurize.strictness import find_meeting_points
from spirula.passes.structurize.structurizer import structurize
from spirula.passes.to_wgsl.atomics import retype_atomics


def gather_barriers(module: Module, disputed: set[Inst]) -> None:
    """Works on trees, and does so for each entry point that reaches one of the branches."""
    usage = Usage(module)
    holders = {each for each in module.functions if not disputed.isdisjoint(each.instructions())}
    entries = [entry.function for entry in module.entry_points]
    parting = [each for each in entries if not holders.isdisjoint(usage.reached_functions(each))]
    flatten(module)
    meeting: set[Inst] = {each for each in find_meeting_points(module) if each not in entries}
    for function in module.functions:
        for block in function.blocks:
            block.merge = None
    module.functions = callees_first(module)
    inline_calls(module, meeting)
    for function in parting:
        run_in_barrier_loop(module, function, has_stage_parameters=True)
    retype_atomics(module)
    structurize(module)
