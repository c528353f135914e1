"""What a Kernel function's hinted loops must keep to, beside their edges."""

from __future__ import annotations

from spirula.analysis.lcssa import Escapes
from spirula.analysis.loops import Loops
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.printer import block_name
from spirula.proof.snapshot import Snapshot, control_flow_fault


def is_loop_closed(function: Function) -> bool:
    return not Escapes(function).uses


def prove_loop_closed(before: Snapshot) -> None:
    """For a function that was in loop-closed SSA form before."""
    if not is_loop_closed(before.function):
        raise before.fault("a value now leaves its loop without a phi")


def prove_loop_merges(function: Function, flow: Flow, loops: Loops, headers: list[Block]) -> None:
    """That each header may have a loop merge, and names a latch and an exit that is its alone."""
    claims: dict[Block, int] = {}
    for block in function.blocks:
        if block.merge is not None:
            claims[block.merge.block] = claims.get(block.merge.block, 0) + 1
    is_current = flow.blocks == function.blocks
    for header in headers:
        merge = header.merge
        if not (
            is_current
            and header.terminator.op in (op.Branch, op.BranchConditional)
            and merge is not None
            and claims[merge.block] == 1
            and merge.continue_target is not None
            and merge.continue_target.index in loops.latches[header.index]
            and _is_exit(flow, loops, header.index, merge.block.index)
        ):
            message = f"the loop {block_name(header)} has no fit merge of its own"
            raise control_flow_fault("declare_merges", function, message)


def _is_exit(flow: Flow, loops: Loops, loop: int, block: int) -> bool:
    """For an endless loop, any block that nothing leads to will do. Such loops are disjoint."""
    sources = flow.predecessors[block]
    if sources:
        return not loops.contains(loop, block) and any(loops.contains(loop, n) for n in sources)
    reached, seen = [loop], {loop}
    for node in reached:
        for target in flow.successors[node]:
            if target not in seen:
                seen.add(target)
                reached.append(target)
    return all(loops.contains(loop, node) for node in reached)
