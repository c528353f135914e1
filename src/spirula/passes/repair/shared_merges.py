"""Block splitting: a header whose merge block is that of a header around it gets its own."""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.ir.builder import Builder
from spirula.ir.faults import Fault
from spirula.ir.graph import Block, Merge, Phi
from spirula.ir.module import Function, Module
from spirula.passes.common.block_order import order_function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Each new block costs an analysis, so a function with more is structured anew instead.
_MOST_NEW_BLOCKS: Final = 64


def separate_shared_merges(module: Module, function: Function, faults: list[Fault]) -> bool:
    """Whether any block was added."""
    later_headers = [fault.blocks[0] for fault in faults if fault.rule == "shared-merge"]
    if not 0 < len(later_headers) <= _MOST_NEW_BLOCKS:
        return False
    for header in reversed(later_headers):
        _separate(module, function, header)
    order_function(module, function)
    return True


def _separate(module: Module, function: Function, header: Block) -> None:
    assert header.merge is not None
    shared = header.merge.block
    flow = Flow(function.blocks)
    dominators = Dominators(flow.successors, flow.predecessors)
    sources = [
        function.blocks[source]
        for source in flow.predecessors[shared.index]
        if dominators.dominates(header.index, source)
        and not dominators.dominates(shared.index, source)
    ]
    build = Builder(module)
    build.replacing(header.terminator)
    own = build.new_block("")
    header.merge = Merge(own, header.merge.continue_target, header.merge.control)
    function.blocks.insert(max(shared.index, header.index + 1), own)
    if not sources:
        return
    build.branch(own, shared)
    for source in sources:
        source.targets = [own if target is shared else target for target in source.targets]
    for phi in shared.phis:
        incoming = dict(zip(phi.sources, phi.args, strict=True))
        part = Phi(phi.type, [incoming.pop(source) for source in sources], list(sources))
        own.phis.append(part)
        phi.sources, phi.args = [*incoming, own], [*incoming.values(), part]
