"""Repairs what the reader found: placement, phis and the order of blocks."""

from __future__ import annotations

from spirula.analysis.order import Flow
from spirula.errors import InvalidInput
from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.faults import Fault
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.printer import block_name
from spirula.passes.common.block_order import order_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Writing the function again repairs these, since the IR cannot hold them.
_REWRITES: Final = {
    "phi-placement": "moved the phis of {} to its top",
    "phi-predecessors": "gave a phi of {} one entry for each predecessor",
}


def repair_layout(module: Module, function: Function, faults: list[Fault]) -> None:
    for fault in faults:
        block = fault.blocks[0]
        if fault.rule in _REWRITES:
            module.explain(fault.at, _REWRITES[fault.rule].format(block_name(block)))
        elif fault.rule == "merge-placement" and can_declare(block):
            message = f"put the merge instruction of {block_name(block)} directly before its branch"
            module.explain(fault.at, message)
        elif fault.rule == "branch-targets":
            _branch_plainly(module, block)
        elif fault.rule == "dominance":
            module.explain(
                fault.at, "replaced an operand that unreachable code cannot see by OpUndef"
            )
    _repair_phis(module, function, faults)
    if any(fault.rule == "entry-block" for fault in faults):
        _add_entry_block(module, function)
    order_blocks(module, [function])


def can_declare(block: Block) -> bool:
    """Whether the block's terminator may follow its merge instruction, if it has one."""
    if block.merge is None or block.terminator.op == op.BranchConditional:
        return True
    return block.terminator.op == (op.Switch if block.merge.continue_target is None else op.Branch)


def _branch_plainly(module: Module, block: Block) -> None:
    block.terminator.become(op.Branch, [])
    block.targets.pop()
    message = f"made the branch of {block_name(block)} unconditional, as both targets are one"
    module.explain(block.terminator, message)


def _repair_phis(module: Module, function: Function, faults: list[Fault]) -> None:
    """An entry for a block that is no predecessor goes. A value that is missing cannot be known."""
    flow = Flow(function.blocks)
    for block in function.blocks:
        predecessors = [function.blocks[index] for index in flow.predecessors[block.index]]
        for phi in block.phis:
            incoming = dict(zip(phi.sources, phi.args, strict=True))
            if any(source not in incoming for source in predecessors):
                raise InvalidInput(*[f.diagnostic(module) for f in faults if f.at is phi])
            if len(incoming) > len(predecessors):
                phi.sources = list(predecessors)
                phi.args = [incoming[source] for source in predecessors]


def _add_entry_block(module: Module, function: Function) -> None:
    old = function.blocks[0]
    if old.phis:
        raise module.invalid(old.phis[0], "the entry block has a phi, with no value to start from")
    build = Builder(module)
    build.replacing(old.terminator)
    entry = build.new_block("")
    entry.body = [inst for inst in old.body if inst.op == op.Variable]
    old.body = [inst for inst in old.body if inst.op != op.Variable]
    build.branch(entry, old)
    function.blocks.insert(0, entry)
    module.explain(old.terminator, f"added an entry block, since {block_name(old)} is branched to")
