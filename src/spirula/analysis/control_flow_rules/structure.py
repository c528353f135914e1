"""The rules of structured control flow, which Shader modules must follow."""

from __future__ import annotations

from spirula.analysis.constructs import CONTINUE, LOOP, SELECTION, SWITCH, Construct, Constructs
from spirula.analysis.control_flow_rules.switches import switch_faults
from spirula.analysis.dominators import Dominators
from spirula.analysis.order import DepthFirst
from spirula.grammar import op
from spirula.ir.faults import Fault
from spirula.ir.graph import Block
from spirula.ir.module import Function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

MAX_NESTING: Final = 1023

_WAYS_OUT: Final = {
    SELECTION: "go to its merge block, or break or continue the nearest loop or switch",
    SWITCH: "go to its merge block, or break or continue the nearest loop",
    LOOP: "go to its merge block or its continue target",
    CONTINUE: "only its last block may leave it, for the loop's header or merge block",
}


def structure_faults(function: Function, constructs: Constructs) -> list[Fault]:
    checker = _Checker(function, constructs)
    checker.check_back_edges()
    checker.check_headers()
    checker.check_edges()
    checker.check_selections_are_declared()
    return checker.faults + switch_faults(function, constructs)


class _Checker:
    def __init__(self, function: Function, constructs: Constructs) -> None:
        self.function = function
        self.blocks = function.blocks
        self.flow = constructs.flow
        self.constructs = constructs
        self.dominators = constructs.dominators
        self.faults: list[Fault] = []
        self.latches: dict[Block, list[Block]] = {}
        self.back_edges: set[tuple[int, int]] = set()
        self._post_dominators: Dominators | None = None

    def fault(self, rule: str, blocks: list[Block], message: str, help: str) -> None:
        self.faults.append(Fault(self.function, rule, blocks, message, help))

    def check_back_edges(self) -> None:
        """Unreachable cycles count too."""
        successors = self.constructs.successors
        everywhere = [*successors, _roots(successors, self.constructs.predecessors)]
        search = DepthFirst(everywhere, len(successors))
        finished = [0] * len(everywhere)
        for position, node in enumerate(search.postorder):
            finished[node] = position
        for block in self.blocks:
            for index in self.flow.successors[block.index]:
                if finished[index] < finished[block.index]:
                    continue
                target = self.blocks[index]
                self.back_edges.add((block.index, index))
                if target.merge is not None and target.merge.continue_target is not None:
                    self.latches.setdefault(target, []).append(block)
                else:
                    message = "the edge {0} -> {1} goes back to a block that is no loop header"
                    help = "declare the loop with an OpLoopMerge in {1}, and enter it only there"
                    self.fault("back-edge", [block, target], message, help)

    def check_headers(self) -> None:
        for header in self.blocks:
            merge = header.merge
            if merge is None:
                continue
            if not self.dominators.is_reachable(header.index):
                self._check_unreachable(header, merge.continue_target or header)
                continue
            if merge.block is header or not self._dominates(header, merge.block):
                message = "the header {0} does not strictly dominate its merge block {1}"
                help = "name a block that only paths through {0} reach, and no other header names"
                self.fault("merge-dominance", [header, merge.block], message, help)
            if merge.continue_target is not None:
                self._check_loop(header, merge.block, merge.continue_target)
            if self.constructs.inner[header.index].depth == MAX_NESTING + 1:
                message = f"the construct of {{0}} is nested more than {MAX_NESTING} deep"
                self.fault("nesting", [header], message, "move the inner part into a function")

    def _check_unreachable(self, header: Block, again: Block) -> None:
        if self.dominators.is_reachable(again.index):
            message = "the loop header {0} is unreachable, and its continue target {1} is not"
            self.fault("continue-target", [header, again], message, "name a block of the loop")

    def _check_loop(self, header: Block, after: Block, again: Block) -> None:
        latches = self.latches.get(header, [])
        if not latches:
            message = "no edge goes back to the loop header {0}"
            self.fault("back-edge", [header], message, "remove its OpLoopMerge: it is no loop")
        elif len(latches) > 1:
            message = "the loop header {0} has more than one back edge: from {1} and from {2}"
            help = "send them all to one continue target, which goes back to {0}"
            self.fault("back-edge", [header, *latches], message, help)
        elif not self._dominates(header, again):
            message = "the loop header {0} does not dominate its continue target {1}"
            help = "name a block of the loop, such as {2}"
            self.fault("continue-target", [header, again, latches[0]], message, help)
        elif not self._dominates(again, latches[0]):
            message = (
                "the continue target {1} of the loop {0} does not dominate its back edge, from {2}"
            )
            help = "name a block that every path to that edge passes, such as {2}"
            self.fault("continue-target", [header, again, latches[0]], message, help)
        elif after is not header and self._dominates(after, latches[0]) and again is header:
            message = "the merge block {1} of the loop {0} lies before its back edge, from {2}"
            help = "name a block that follows the loop"
            self.fault("merge-dominance", [header, after, latches[0]], message, help)
        elif not self._post_dominates(latches[0], again):
            message = "not every path from {1}, the continue target of the loop {0}, reaches {2}"
            help = "name a later block, such as {2}, which has the back edge"
            self.fault("continue-target", [header, again, latches[0]], message, help)

    def check_edges(self) -> None:
        for block in self.blocks:
            if self.dominators.is_reachable(block.index):
                for index in self.flow.successors[block.index]:
                    self._check_edge(block, self.blocks[index])

    def _check_edge(self, source: Block, target: Block) -> None:
        here = self.constructs.inner[source.index]
        there = self.constructs.outer[target.index]
        is_back_edge = (source.index, target.index) in self.back_edges
        if is_back_edge and target not in self.latches:
            return  # That is reported already.
        if is_back_edge and here.kind == CONTINUE and here.header is target:
            return
        if not is_back_edge and not there.holds(here):
            message = f"the edge {{0}} -> {{1}} enters the {there.kind} of {{2}} past its header"
            help = "branch to {2}, or end that construct before {1}"
            self.fault("construct-entry", [source, target, there.header], message, help)
        elif (is_back_edge or there is not here) and here.parent is not None:
            if not _is_exit(here, target):
                message = f"the edge {{0}} -> {{1}} is no way out of the {here.kind} of {{2}}"
                help = _WAYS_OUT[here.kind]
                self.fault("construct-exit", [source, target, here.header], message, help)
        elif here.kind == CONTINUE and (source.index, here.header.index) in self.back_edges:
            message = "{0} has the back edge of the loop {2}, and also goes on to {1}"
            self.fault(
                "construct-exit", [source, target, here.header], message, _WAYS_OUT[CONTINUE]
            )

    def check_selections_are_declared(self) -> None:
        """A branch with no OpSelectionMerge may have one target that nothing has named before."""
        named: set[Block] = set()
        for node in reversed(self.dominators.search.postorder):
            block = self.blocks[node]
            merge = block.merge
            if merge is not None:
                named.update([merge.block, merge.continue_target or merge.block])
            if block.terminator.op not in (op.BranchConditional, op.Switch):
                continue
            is_declared = merge is not None and merge.continue_target is None
            help = "add an OpSelectionMerge that names the block where its paths meet"
            if merge is None and block.terminator.op == op.Switch:
                self.fault("missing-merge", [block], "the switch in {0} has no merge block", help)
            elif not is_declared and len(set(block.targets) - named) == 2:
                message = "{0} chooses between {1} and {2}, and declares no selection"
                self.fault("missing-merge", [block, *block.targets[:2]], message, help)
            named.update(block.targets)

    def _dominates(self, above: Block, below: Block) -> bool:
        return self.dominators.dominates(above.index, below.index)

    def _post_dominates(self, later: Block, earlier: Block) -> bool:
        if later is earlier:
            return True
        if self._post_dominators is None:
            forward, backward = self.constructs.successors, self.constructs.predecessors
            ends = _roots(backward, forward)
            onward = [*[list(targets) for targets in forward], []]
            for end in ends:
                onward[end].append(len(forward))
            self._post_dominators = Dominators([*backward, ends], onward, len(forward))
        return self._post_dominators.dominates(later.index, earlier.index)


def _is_exit(construct: Construct, target: Block) -> bool:
    """Whether it is the construct's merge block, a break or a continue."""
    for left in (construct, construct.switch, construct.loop):
        if left is not None and left.header.merge is not None and left.header.merge.block is target:
            return True
    loop = construct.loop
    if loop is None or loop.header.merge is None:
        return False
    return loop.header.merge.continue_target is target and construct.kind != CONTINUE


def _roots(successors: list[list[int]], predecessors: list[list[int]]) -> list[int]:
    """Nodes from which all can be reached: those with no way in, then one of each cycle left."""
    roots = []
    is_reached = [False] * len(successors)
    sources = [node for node, edges in enumerate(predecessors) if not edges]
    for root in [*sources, *range(len(successors))]:
        if not is_reached[root]:
            roots.append(root)
            pending = [root]
            while pending:
                node = pending.pop()
                if not is_reached[node]:
                    is_reached[node] = True
                    pending.extend(successors[node])
    return roots
