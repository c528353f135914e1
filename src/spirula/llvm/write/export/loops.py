"""From the control on a loop's header to LLVM's hints, which stand on each of its latches."""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar.enums import LoopControl
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.llvm.write.metadata import Metadata, self_referring
from spirula.llvm.write.program import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Each control in the order of its parameter, with its name and whether it has a parameter. LLVM
# carries the `spirv.` ones without acting on them.
_HINTS: Final = (
    (LoopControl.Unroll, "llvm.loop.unroll.enable", False),
    (LoopControl.DontUnroll, "llvm.loop.unroll.disable", False),
    (LoopControl.DependencyInfinite, "llvm.loop.ivdep.enable", False),
    (LoopControl.DependencyLength, "llvm.loop.ivdep.safelen", True),
    (LoopControl.MinIterations, "spirv.loop.min_iterations", True),
    (LoopControl.MaxIterations, "spirv.loop.max_iterations", True),
    (LoopControl.IterationMultiple, "spirv.loop.iteration_multiple", True),
    (LoopControl.PeelCount, "spirv.loop.peel_count", True),
    (LoopControl.PartialCount, "llvm.loop.unroll.count", True),
    (LoopControl.InitiationIntervalALTERA, "llvm.loop.ii.count", True),
    (LoopControl.MaxConcurrencyALTERA, "llvm.loop.max_concurrency.count", True),
)


def hint_latches(
    program: Program, function: Function, controls: dict[Block, tuple[int, ...]]
) -> None:
    flow = Flow(function.blocks)
    dominators = Dominators(flow.successors, flow.predecessors)
    hinted: set[int] = set()
    # Inner headers come later, and have the first claim to a latch that two loops share.
    for header in reversed(list(controls)):
        hints = _hints(program, header, controls[header])
        if not hints:
            continue
        sources = flow.predecessors[header.index]
        latches = [source for source in sources if dominators.dominates(header.index, source)]
        if not latches or not hinted.isdisjoint(latches):
            reason = "shares a latch with another" if latches else "has no back edge"
            program.module.warn(header.terminator, f"dropped the hints of a loop that {reason}")
            continue
        loop = self_referring(hints)
        hinted.update(latches)
        for latch in latches:
            program.attachments.attach(function.blocks[latch].terminator, "llvm.loop", loop)


def _hints(program: Program, header: Block, control: tuple[int, ...]) -> list[Metadata | None]:
    attachments = program.attachments
    mask, parameters = control[0], list(control[1:])
    if mask & LoopControl.PartialCount:  # Beside a count, `enable` would ask for more than it.
        mask &= ~LoopControl.Unroll
    hints: list[Metadata | None] = []
    for bit, name, is_counted in _HINTS:
        if mask & bit and (parameters or not is_counted):
            mask ^= bit
            operands: list[Metadata | None] = [attachments.string(name)]
            if is_counted:
                operands.append(attachments.integer(parameters.pop(0)))
            hints.append(attachments.node(operands))
    if mask:
        message = f"dropped the loop controls {mask:#x}, which LLVM has no hint for"
        program.module.warn(header.terminator, message)
    return hints
