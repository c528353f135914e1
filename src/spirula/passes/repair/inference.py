"""Merge inference: declares, in one sweep, the merges that a Shader function leaves out.

A construct ends at the first place where its paths meet, which is a block that hangs directly below
it in the dominator tree. Where they do not meet, the path that the layout follows furthest goes on
after it. This is a guess, for the checker to judge.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.loops import NO_LOOP, Loops
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.ir.graph import Block, Merge
from spirula.ir.module import Function


def declare_missing_merges(function: Function) -> bool:
    """Whether any was declared. Those that are there stay."""
    return _Inference(function).run()


class _Inference:
    def __init__(self, function: Function) -> None:
        self.blocks = function.blocks
        self.flow = Flow(self.blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        self.loops = Loops(self.flow.predecessors, self.dominators)
        # Blocks that a declaration names, and those that a branch may go to without declaring.
        self.claimed: set[Block] = set()
        self.named: set[Block] = set()
        # For each block: those directly below it, those directly below its loop and outside that,
        # and the last in the layout of all that it dominates.
        self.children: list[list[int]] = [[] for _ in self.blocks]
        self.exits: list[list[int]] = [[] for _ in self.blocks]
        self.last = list(range(len(self.blocks)))
        for node in reversed(self.dominators.search.preorder[1:]):
            above = self.dominators.immediate[node]
            self.children[above].append(node)
            self.last[above] = max(self.last[above], self.last[node])
            loop = self.loops.innermost[above]
            if loop != NO_LOOP and not self.loops.contains(loop, node):
                self.exits[loop].append(node)

    def run(self) -> bool:
        for block in self.blocks:
            self._claim(block.merge)
        is_changed = False
        for node in reversed(self.dominators.search.postorder):
            block = self.blocks[node]
            if block.merge is None:
                block.merge = self._infer(block)
                self._claim(block.merge)
                is_changed = is_changed or block.merge is not None
            if len(block.targets) > 1:
                self.named.update(block.targets)
        return is_changed

    def _claim(self, merge: Merge | None) -> None:
        if merge is not None:
            for block in (merge.block, merge.continue_target or merge.block):
                self.claimed.add(block)
                self.named.add(block)

    def _infer(self, header: Block) -> Merge | None:
        is_switch = header.terminator.op == op.Switch
        latches = self.loops.latches.get(header.index)
        if latches:
            end = self._end(self.exits[header.index])
            if end is None or is_switch or len(latches) > 1:
                return None
            self.named.add(header)
            return Merge(end, self.blocks[latches[0]], (0,))
        if not is_switch and len(set(header.targets) - self.named) < 2:
            return None
        end = self._end(self.children[header.index])
        return None if end is None else Merge(end, None, (0,))

    def _end(self, nodes: list[int]) -> Block | None:
        ranked = [
            (self._is_join(node), self.last[node], node)
            for node in nodes
            if self.blocks[node] not in self.claimed
        ]
        return self.blocks[max(ranked)[2]] if ranked else None

    def _is_join(self, node: int) -> bool:
        return len(self.flow.predecessors[node]) - len(self.loops.latches.get(node, [])) > 1
