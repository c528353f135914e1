"""Local search: repairs a Shader function's declarations while its graph stays as it is.

Most damage leaves a graph that some choice of merges fits. Missing ones are inferred first. Then,
for each block that a fault names, this tries the likely declarations, keeps the one that leaves the
fewest faults, and repeats. The checker is the judge, so whatever it ends with is valid.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.faults import Fault
from spirula.ir.graph import Block, Merge
from spirula.ir.module import Function, Module
from spirula.passes.repair.declarations import declarations
from spirula.passes.repair.inference import declare_missing_merges
from spirula.passes.repair.layout import can_declare

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

# Blocks checked over all trials, beyond a few that any function with few faults gets.
_WORK: Final = 150_000
_FEWEST_TRIALS: Final = 16
_MERGE_CANDIDATES: Final = 24
_CONTINUE_CANDIDATES: Final = 8
# With more faults than this, one edit will hardly repair them all.
_FEW_FAULTS: Final = 12

Edit = list[tuple[Block, Merge | None]]


def search_merges(
    module: Module, function: Function, judge: Callable[[Module, Function], list[Fault]]
) -> bool:
    """Whether sound declarations were found. If not, the function is as it was."""
    before, blocks = declarations(function), list(function.blocks)
    for infers in (True, False):
        search = _Search(module, function, judge)
        if search.run(infers):
            return True
        function.blocks = list(blocks)
        for block, merge in before.items():
            block.merge = merge
        if not search.has_inferred:
            break
    return False


class _Search:
    def __init__(
        self, module: Module, function: Function, judge: Callable[[Module, Function], list[Fault]]
    ) -> None:
        self.module = module
        self.function = function
        self.judge = judge
        edges = sum([len(block.targets) for block in function.blocks])
        self.trials_left = _WORK // max(len(function.blocks), edges // 2)
        self.candidates = _Candidates(module, function)
        self.has_inferred = False

    def run(self, infers: bool) -> bool:
        for block in self.function.blocks:
            if not can_declare(block):
                block.merge = None
        faults = self.judge(self.module, self.function)
        if faults and infers:
            faults = self._infer(faults)
        if len(faults) <= _FEW_FAULTS:
            self.trials_left += _FEWEST_TRIALS
        if len(faults) > _FEW_FAULTS * self.trials_left or _is_too_deep(faults):
            return False
        while faults and self.trials_left > 0:
            best, fewest = None, len(faults)
            suspects = _suspects(faults)
            for suspect in suspects:
                for edit in self.candidates.edits(suspect, suspects):
                    if fewest == 0 or self.trials_left == 0:
                        break
                    count = self._try(edit)
                    if count < fewest:
                        best, fewest = edit, count
                if fewest == 0 or self.trials_left == 0 or (best and len(faults) > _FEW_FAULTS):
                    break
            if best is None:
                return False
            self._apply(best)
            faults = self.judge(self.module, self.function)
        return not faults

    def _infer(self, faults: list[Fault]) -> list[Fault]:
        """Declare all missing merges at once, if that helps. Gives the faults that remain."""
        before = declarations(self.function)
        if declare_missing_merges(self.function):
            remaining = self.judge(self.module, self.function)
            if len(remaining) < len(faults):
                self.has_inferred = True
                return remaining
            self._apply(list(before.items()))
        return faults

    def _try(self, edit: Edit) -> int:
        self.trials_left -= 1
        size = len(self.function.blocks)
        undo = self._apply(edit)
        count = len(self.judge(self.module, self.function))
        self._apply(undo)
        del self.function.blocks[size:]
        return count

    def _apply(self, edit: Edit) -> Edit:
        """Gives the edit that undoes it."""
        undo = [(header, header.merge) for header, _ in edit]
        for header, merge in edit:
            header.merge = merge
            if merge is not None and self._is_unplaced(merge.block):
                self.function.blocks.append(merge.block)
        return undo

    def _is_unplaced(self, block: Block) -> bool:
        return block in self.candidates.fresh and block not in self.function.blocks


def _is_too_deep(faults: list[Fault]) -> bool:
    return len(faults) > 0 and all(fault.rule == "nesting" for fault in faults)


def _suspects(faults: list[Fault]) -> list[Block]:
    """The blocks that the faults name, the most often named first."""
    mentions: dict[Block, int] = {}
    for fault in faults:
        for block in fault.blocks:
            mentions[block] = mentions.get(block, 0) + 1
    return sorted(mentions, key=lambda block: -mentions[block])


class _Candidates:
    """The declarations that a block might have, likeliest first."""

    def __init__(self, module: Module, function: Function) -> None:
        self.build = Builder(module)
        self.blocks = list(function.blocks)
        self.flow = Flow(self.blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        self.children: list[list[int]] = [[] for _ in self.blocks]
        self.unreachable: list[int] = []
        for node, above in enumerate(self.dominators.immediate):
            if node:
                (self.children[above] if above >= 0 else self.unreachable).append(node)
        # New unreachable blocks, for headers whose paths never meet.
        self.fresh: set[Block] = set()

    def edits(self, header: Block, suspects: list[Block]) -> list[Edit]:
        old = header.merge
        edits: list[Edit] = [] if old is None else [[(header, None)]]
        if header in self.fresh:
            return edits
        merges = self._loop_merges(header)
        if not merges and len(header.targets) + (header.terminator.op == op.Switch) > 1:
            control = old.control if old is not None and old.continue_target is None else (0,)
            merges = [Merge(block, None, control) for block in self._ends(header)]
        if old is not None:
            for other in suspects[:_FEW_FAULTS]:
                if other is not header and other.merge is not None:
                    mine = Merge(other.merge.block, old.continue_target, old.control)
                    theirs = Merge(old.block, other.merge.continue_target, other.merge.control)
                    edits.append([(header, mine), (other, theirs)])
        return edits + [[(header, merge)] for merge in merges]

    def _loop_merges(self, header: Block) -> list[Merge]:
        agains = self._continue_targets(header)
        if not agains or header.terminator.op not in (op.Branch, op.BranchConditional):
            return []
        old, ends = header.merge, self._ends(header)
        pairs: list[tuple[Block, Block]] = []
        control: tuple[int, ...] = (0,)
        if old is not None:
            pairs += [(old.block, again) for again in agains]
            if old.continue_target is not None:
                control = old.control
                pairs.insert(0, (old.continue_target, old.block))
                pairs += [(end, old.continue_target) for end in ends]
        pairs += [(end, again) for again in agains for end in ends]
        return [Merge(end, again, control) for end, again in pairs if end is not again]

    def _continue_targets(self, header: Block) -> list[Block]:
        """Blocks on the way to a back edge, nearest to it first; none if it heads no loop."""
        dominators = self.dominators
        found = [
            source
            for source in self.flow.predecessors[header.index]
            if dominators.dominates(header.index, source)
            or (not dominators.is_reachable(source) and source >= header.index)
        ]
        for node in found:
            if len(found) < _CONTINUE_CANDIDATES and node != header.index:
                is_reachable = dominators.is_reachable(node)
                above = (
                    [dominators.immediate[node]] if is_reachable else self.flow.predecessors[node]
                )
                found += [other for other in above[:_CONTINUE_CANDIDATES] if other not in found]
        return [self.blocks[node] for node in found[:_CONTINUE_CANDIDATES]]

    def _ends(self, header: Block) -> list[Block]:
        """Possible merge blocks: joins below the header, unreachable blocks, others, a new one."""
        from bisect import bisect_right

        below = [header.index]
        for node in below:
            if len(below) < 4 * _MERGE_CANDIDATES:
                below += self.children[node][::-1][: 4 * _MERGE_CANDIDATES]
        joins = [node for node in below[1:] if len(self.flow.predecessors[node]) > 1]
        others = [node for node in below[1:] if len(self.flow.predecessors[node]) == 1]
        start = bisect_right(self.unreachable, header.index)
        dead = self.unreachable[start : start + _MERGE_CANDIDATES // 2]
        nodes = joins[:_MERGE_CANDIDATES] + dead + others[:_MERGE_CANDIDATES]
        self.build.replacing(header.terminator)
        fresh = self.build.new_block("")
        self.fresh.add(fresh)
        return [*[self.blocks[node] for node in nodes], fresh]
