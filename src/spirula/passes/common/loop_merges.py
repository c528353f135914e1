"""Giving each hinted loop of a Kernel function a merge block of its own."""

from __future__ import annotations

from spirula.analysis.ancestry import Ancestry
from spirula.analysis.dominators import Dominators
from spirula.analysis.loops import NO_LOOP, Loops
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Merge, Phi
from spirula.ir.module import Function, Module
from spirula.ir.printer import block_name
from spirula.ir.values import Inst
from spirula.passes.common.block_order import order_function
from spirula.passes.common.exit_matching import match
from spirula.proof.loops import is_loop_closed, prove_loop_closed, prove_loop_merges
from spirula.proof.snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# An edge counts as an exit of the innermost this many hinted loops that it leaves, and of the
# outermost. Counting it for all would cost the depth of a nest times its exits.
_LOOPS_FOR_AN_EXIT: Final = 32


class Shape:
    """The analyses of a function, good until its blocks change."""

    def __init__(self, function: Function) -> None:
        self.blocks = function.blocks
        self.flow = Flow(function.blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        self.loops = Loops(self.flow.predecessors, self.dominators)


def declare_merges(
    module: Module, function: Function, shape: Shape, controls: dict[Block, tuple[int, ...]]
) -> None:
    """`controls` has the headers, outer ones first. Merges that are declared already stay."""
    plain = [header for header in controls if header.terminator.op != op.Switch]
    merges = free_merges(shape, plain)
    if len(merges) < len(controls):
        from spirula.proof.prove import prove

        was_closed = is_loop_closed(function)
        before = Snapshot(module, function, "declare_merges")
        merges = _add_blocks(module, function, shape, controls)
        prove(before)
        if was_closed:
            prove_loop_closed(before)
        shape = Shape(function)
    for header, control in controls.items():
        last_latch = shape.blocks[max(shape.loops.latches[header.index])]
        header.merge = Merge(merges[header], last_latch, control)
    prove_loop_merges(function, shape.flow, shape.loops, list(controls))


def _add_blocks(
    module: Module, function: Function, shape: Shape, controls: dict[Block, tuple[int, ...]]
) -> dict[Block, Block]:
    """As many as it takes for each header to have a merge. Returns the merges."""
    if any(header.terminator.op == op.Switch for header in controls):
        _move_switches(module, function, controls)
        shape = Shape(function)
    exits = _exits(shape, [header.index for header in controls])
    merges = _matched(shape, exits)
    unmatched = [header for header in controls if header not in merges]
    if unmatched:
        merges.update(_NewMerges(module, function, shape).give(unmatched, exits))
        order_function(module, function)
    return merges


def free_merges(shape: Shape, headers: list[Block]) -> dict[Block, Block]:
    """The merge that each of these loops can have with no new block, if it can."""
    return _matched(shape, _exits(shape, [header.index for header in headers]))


def _matched(shape: Shape, exits: dict[int, list[int]]) -> dict[Block, Block]:
    taken = {block.merge.block.index for block in shape.blocks if block.merge is not None}
    return {shape.blocks[loop]: shape.blocks[exit] for loop, exit in match(exits, taken).items()}


def _move_switches(
    module: Module, function: Function, headers: dict[Block, tuple[int, ...]]
) -> None:
    """`OpLoopMerge` cannot precede a switch. Both halves are in the loop, so it stays closed."""
    build = Builder(module)
    names = {block.name for block in function.blocks}
    moved: dict[Block, Block] = {}
    blocks: list[Block] = []
    for block in function.blocks:
        blocks.append(block)
        if block in headers and block.terminator.op == op.Switch:
            tail = moved[block] = Block(_derived_name(block, "switch", names), block.terminator)
            tail.targets = block.targets
            blocks.append(tail)
            build.replacing(tail.terminator)
            build.branch(block, tail)
            reason = f"the header of hinted loop {block_name(block)} ends in a switch"
            name = block_name(tail)
            module.explain(tail.terminator, f"added block {name}: {reason}", name)
    for block in blocks:
        for phi in block.phis:
            phi.sources = [moved.get(source, source) for source in phi.sources]
    function.blocks = blocks


def _derived_name(header: Block, role: str, taken: set[str]) -> str:
    name = f"{header.name or 'loop' + str(header.index)}.{role}"
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def _exits(shape: Shape, hinted: list[int]) -> dict[int, list[int]]:
    """The targets of the edges that leave each hinted loop, best first. Outer loops come first."""
    loops = shape.loops
    exits: dict[int, list[int]] = {loop: [] for loop in hinted}
    # The hinted loops as a tree, under a root that stands for the function.
    root = len(shape.blocks)
    nest = Ancestry(root + 1)
    nearest_hinted = {NO_LOOP: root}
    for loop in reversed(loops.headers):
        around = nearest_hinted[loops.parent[loop]]
        nearest_hinted[loop] = loop if loop in exits else around
        if loop in exits:
            nest.attach(loop, around)
    for target, sources in enumerate(shape.flow.predecessors):
        for source in sources:
            inner = nearest_hinted[loops.innermost[source]]
            if inner != root and not loops.contains(inner, target):
                for loop in _loops_left(nest, inner, nearest_hinted[loops.innermost[target]]):
                    if not exits[loop] or exits[loop][-1] != target:
                        exits[loop].append(target)
    for loop, targets in exits.items():
        usual = {
            target for end in (loop, *loops.latches[loop]) for target in shape.flow.successors[end]
        }
        ranks = [(not shape.dominators.dominates(loop, x), x not in usual, x) for x in targets]
        exits[loop] = [rank[2] for rank in sorted(ranks)]
    return exits


def _loops_left(nest: Ancestry, source: int, target: int) -> list[int]:
    """Of those that an edge from one loop to another leaves, the ones for which it counts."""
    outermost = nest.at_depth(source, nest.depth[nest.common(source, target)] + 1)
    found = [outermost]
    while source != outermost and len(found) <= _LOOPS_FOR_AN_EXIT:
        found.append(source)
        source = nest.parent[source]
    return found


class _NewMerges:
    """New blocks for the loops that the matching left out."""

    def __init__(self, module: Module, function: Function, shape: Shape) -> None:
        self.module = module
        self.function = function
        self.shape = shape
        self.build = Builder(module)
        self.names = {block.name for block in shape.blocks}
        self.merges: dict[Block, Block] = {}
        # By block number: the new blocks that go in before it.
        self.inserted: dict[int, list[Block]] = {}
        # By source block: the new block that each of its old targets gives way to.
        self.detours: dict[Block, dict[Block, Block]] = {}
        self.defining_loop: dict[Inst, int] = {}
        for block in shape.blocks:
            for inst in [*block.phis, *block.body]:
                self.defining_loop[inst] = shape.loops.innermost[block.index]

    def give(self, headers: list[Block], exits: dict[int, list[int]]) -> dict[Block, Block]:
        loops = self.shape.loops
        splitters: dict[int, list[int]] = {}
        for header in headers:
            loop = header.index
            if not exits[loop]:
                block = self._add(header, "has no exit")
                self.inserted.setdefault(len(self.shape.blocks), []).append(block)
                continue
            # An inner loop always has an exit into the loop around it. Taking that one leaves the
            # edges of every outer loop, and so its merge, alone.
            around = loops.parent[loop]
            target = next(x for x in exits[loop] if around == NO_LOOP or loops.contains(around, x))
            splitters.setdefault(target, []).append(loop)
        for target, splitting in splitters.items():
            self._split(self.shape.blocks[target], splitting)
        for source, detours in self.detours.items():
            source.targets = [detours.get(old, old) for old in source.targets]
        ordered: list[Block] = []
        for block in self.shape.blocks:
            ordered += [*self.inserted.get(block.index, []), block]
        self.function.blocks = ordered + self.inserted.get(len(self.shape.blocks), [])
        return self.merges

    def _add(self, header: Block, reason: str) -> Block:
        self.build.replacing(header.terminator)
        block = self.merges[header] = self.build.new_block(
            _derived_name(header, "merge", self.names)
        )
        message = f"added block {block_name(block)}: hinted loop {block_name(header)} {reason}"
        self.module.explain(header.terminator, message, block_name(block))
        return block

    def _split(self, target: Block, splitting: list[int]) -> None:
        """Send the edges from each of these loops, which are disjoint, through a new block."""
        blocks, loops = self.shape.blocks, self.shape.loops
        leaving: dict[Block, int] = {}
        for loop, sources in loops.share_out(splitting, self.shape.flow.predecessors[target.index]):
            reason = f"has no exit left for itself, as {block_name(target)} is another loop's merge"
            block = self._add(blocks[loop], reason)
            self.build.branch(block, target)
            position = target.index if target.index > min(sources) else max(sources) + 1
            self.inserted.setdefault(position, []).append(block)
            for source in sources:
                self.detours.setdefault(blocks[source], {})[target] = block
                leaving[blocks[source]] = loop
        for phi in target.phis:
            self._split_phi(phi, leaving)

    def _split_phi(self, phi: Phi, leaving: dict[Block, int]) -> None:
        entries = list(zip(phi.args, phi.sources, strict=True))
        parts: dict[int, Phi] = {}
        phi.args, phi.sources = [], []
        for value, source in entries:
            part = phi
            if source in leaving:
                part = parts.setdefault(leaving[source], Phi(phi.type, [], []))
            part.args.append(value)
            part.sources.append(source)
        for loop, part in parts.items():
            block = self.merges[self.shape.blocks[loop]]
            value = part.args[0]
            if any(other is not value for other in part.args) or self._needs_closing(value, loop):
                part.name = phi.name and f"{phi.name}.closed"
                part.source_pos = phi.source_pos
                block.phis.append(part)
                value = part
            phi.args.append(value)
            phi.sources.append(block)

    def _needs_closing(self, value: Inst, loop: int) -> bool:
        """Whether the new merge of `loop` is outside the loop that defines `value`."""
        loops = self.shape.loops
        home = self.defining_loop.get(value, NO_LOOP)
        around = loops.parent[loop]
        return home != NO_LOOP and (around == NO_LOOP or not loops.contains(home, around))
