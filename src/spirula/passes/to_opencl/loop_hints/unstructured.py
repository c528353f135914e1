"""`OpLoopControlINTEL` for the hinted loops to which `OpLoopMerge` would add a block."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.passes.common.loop_merges import Shape, free_merges


def control_on_latches(
    module: Module, shape: Shape, controls: dict[Block, tuple[int, ...]]
) -> dict[Block, tuple[int, ...]]:
    """Returns the controls of the other loops. llvm-spirv too puts it before each back edge."""
    merges = free_merges(shape, [each for each in controls if each.terminator.op != op.Switch])
    build = Builder(module)
    others: dict[Block, tuple[int, ...]] = {}
    for header, control in reversed(list(controls.items())):
        latches = [shape.blocks[latch] for latch in shape.loops.latches[header.index]]
        # A latch may head an inner loop, whose merge then has the place before the branch.
        if header in merges or any(latch in others for latch in latches):
            others[header] = control
            continue
        for latch in latches:
            if not latch.body or latch.body[-1].op != op.LoopControlINTEL:  # Of an inner loop.
                build.replacing(latch.terminator)
                latch.body.append(build.make(op.LoopControlINTEL, module.types.void, [], control))
    return {header: control for header, control in controls.items() if header in others}
