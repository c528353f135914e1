"""The loops and selections of a function, as nested regions."""

from __future__ import annotations

from spirula.analysis.constructs import CONTINUE, LOOP, SELECTION, SWITCH, Constructs
from spirula.analysis.dominators import Dominators
from spirula.analysis.loops import Loops
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.ir.graph import Block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Deeper regions join the one around them: nobody could tell them apart, and Graphviz recurses.
_MAX_DEPTH: Final = 24


class Region:
    def __init__(self, kind: str, header: Block, parent: Region | None) -> None:
        self.kind = kind
        self.header = header
        self.parent = parent
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.blocks: list[Block] = []
        self.children: list[Region] = []

    def nested(self, kind: str, header: Block) -> Region:
        if self.depth == _MAX_DEPTH:
            return self
        self.children.append(Region(kind, header, self))
        return self.children[-1]


def declared_regions(flow: Flow) -> Region:
    """The constructs that the merge instructions declare."""
    constructs = Constructs(flow)
    root = Region("", flow.blocks[0], None)
    regions = {constructs.root: root}
    # A continue construct is drawn inside its loop.
    loops: dict[Block, Region] = {}
    for construct in constructs.all:
        if construct.parent is None:
            continue
        header = construct.header
        if construct.kind == CONTINUE and header in loops:
            regions[construct] = loops[header].nested("continue", header)
        elif construct.kind in (LOOP, CONTINUE):
            regions[construct] = loops[header] = regions[construct.parent].nested(LOOP, header)
        else:
            regions[construct] = regions[construct.parent].nested(construct.kind, header)
    for block in flow.blocks:
        regions[constructs.inner[block.index]].blocks.append(block)
    return root


def inferred_regions(flow: Flow, dominators: Dominators) -> Region:
    """Natural loops, and the branches whose paths all meet again within their loop."""
    blocks = flow.blocks
    loops = Loops(flow.predecessors, dominators)
    joins = _post_dominators(flow).immediate
    root = Region("", blocks[0], None)
    regions = [root] * len(blocks)
    for node in dominators.search.preorder:
        region = regions[dominators.immediate[node]] if node else root
        around = region
        while around.parent is not None:
            header = around.header.index
            if not loops.contains(header, node) if around.kind == LOOP else joins[header] == node:
                region = around.parent
            around = around.parent
        if loops.innermost[node] == node:
            region = region.nested(LOOP, blocks[node])
        join = joins[node]
        if len(flow.successors[node]) > 1 and 0 <= join < len(blocks):
            is_closed = loops.innermost[node] in (loops.innermost[join], loops.parent[join])
            if is_closed and dominators.immediate[join] == node:
                is_switch = blocks[node].terminator.op == op.Switch
                region = region.nested(SWITCH if is_switch else SELECTION, blocks[node])
        regions[node] = region
    for block in blocks:
        regions[block.index].blocks.append(block)
    return root


def _post_dominators(flow: Flow) -> Dominators:
    end = len(flow.blocks)
    exits = [node for node, targets in enumerate(flow.successors) if not targets]
    onward = [targets or [end] for targets in flow.successors]
    return Dominators([*flow.predecessors, exits], [*onward, []], end)
