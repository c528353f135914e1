"""The constructs that a function's merge instructions declare, whether they are sound or not.

The specification defines them by *structural* dominance: that of the graph in which each header
also has an edge to its merge block and to its continue target.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow, reversed_edges
from spirula.grammar import op
from spirula.ir.graph import Block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

FUNCTION: Final = "function"
SELECTION: Final = "selection"
SWITCH: Final = "switch"
LOOP: Final = "loop"
CONTINUE: Final = "continue construct"


class Construct:
    """`header` declares it: for a continue construct, that is its loop's header."""

    def __init__(self, kind: str, header: Block, parent: Construct | None) -> None:
        self.kind = kind
        self.header = header
        self.parent = parent
        self.depth: int = 0 if parent is None else parent.depth + 1
        # The nearest loop or continue construct, and the nearest switch inside that.
        self.loop: Construct | None = None if parent is None else parent.loop
        self.switch: Construct | None = None if parent is None else parent.switch
        # Where it lies in a preorder of all constructs, and where those inside it end.
        self.first = 0
        self.size = 1

    def holds(self, other: Construct) -> bool:
        return 0 <= other.first - self.first < self.size


class Constructs:
    def __init__(self, flow: Flow) -> None:
        blocks = flow.blocks
        self.flow = flow
        self.successors = [_declared(block) + flow.successors[block.index] for block in blocks]
        self.predecessors = reversed_edges(self.successors)
        self.dominators = Dominators(self.successors, self.predecessors)
        self.root = Construct(FUNCTION, blocks[0], None)
        # Each comes after the one around it.
        self.all = [self.root]
        # For each structurally reachable block: the construct in which control reaches it, and the
        # innermost one that holds it. They differ where it starts a construct.
        self.outer = [self.root] * len(blocks)
        self.inner = [self.root] * len(blocks)
        # For each header, what holds it apart from the construct that it declares.
        self._around = [self.root] * len(blocks)
        for node in self.dominators.search.preorder:
            self._place(blocks[node])
        self._number()

    def _place(self, block: Block) -> None:
        above = self.dominators.immediate[block.index]
        outer = around = self.root if above < 0 else self.inner[above]
        merge = None if above < 0 else self.flow.blocks[above].merge
        if merge is not None and merge.block is block:
            outer = around = self._around[above]
        elif merge is not None and merge.continue_target is block:
            around = self._open(CONTINUE, self.flow.blocks[above], self._around[above])
        self.outer[block.index] = outer
        self.inner[block.index] = self._around[block.index] = around
        if block.merge is not None:
            self.inner[block.index] = self._open(_kind(block), block, around)

    def _open(self, kind: str, header: Block, parent: Construct) -> Construct:
        construct = Construct(kind, header, parent)
        if kind in (LOOP, CONTINUE):
            construct.loop, construct.switch = construct, None
        elif kind == SWITCH:
            construct.switch = construct
        self.all.append(construct)
        return construct

    def _number(self) -> None:
        for construct in reversed(self.all):
            if construct.parent is not None:
                construct.parent.size += construct.size
        unused = {self.root: 1}
        for construct in self.all:
            if construct.parent is not None:
                construct.first = unused[construct.parent]
                unused[construct.parent] += construct.size
                unused[construct] = construct.first + 1


def _declared(block: Block) -> list[int]:
    merge = block.merge
    if merge is None:
        return []
    if merge.continue_target is None:
        return [merge.block.index]
    return [merge.block.index, merge.continue_target.index]


def _kind(header: Block) -> str:
    assert header.merge is not None
    if header.merge.continue_target is header:
        return CONTINUE  # The whole loop is its own continue construct.
    if header.merge.continue_target is not None:
        return LOOP
    return SWITCH if header.terminator.op == op.Switch else SELECTION
