"""LCSSA: puts a function into loop-closed SSA form. Only phis are added, never blocks."""

from __future__ import annotations

from spirula.analysis.ancestry import Ancestry
from spirula.analysis.lcssa import Escapes, Use
from spirula.grammar import op
from spirula.grammar.enums import AddressingModel
from spirula.ir.graph import Block, Phi
from spirula.ir.images import is_handle
from spirula.ir.module import Function, Module
from spirula.ir.printer import Printer, block_name
from spirula.ir.values import Inst
from spirula.passes.common.growth import Growth
from spirula.proof.prove import prove
from spirula.proof.snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_REPEATABLE: Final = (
    op.AccessChain, op.InBoundsAccessChain, op.CopyObject, op.ImageTexelPointer, op.Image,
    op.SampledImage,
)  # fmt: skip
# A value needs a phi for each loop that it leaves, so a deep nest needs values times depth. The new
# phis may have this many entries, and this many more for each instruction of the module.
_BASE_ENTRIES: Final = 50_000
_ENTRIES_PER_INSTRUCTION: Final = 1


def close_loops(module: Module) -> list[Function]:
    """Returns the functions in which a value had to be closed."""
    growth = Growth(module, _BASE_ENTRIES, _ENTRIES_PER_INSTRUCTION)
    changed = []
    for function in module.functions:
        closer = _Closer(module, function, growth) if function.blocks else None
        if closer is not None and closer.pending:
            before = Snapshot(module, function, "close_loops")
            closer.run()
            prove(before)
            changed.append(function)
    return changed


class _Closer:
    def __init__(self, module: Module, function: Function, growth: Growth) -> None:
        self.module = module
        self.growth = growth
        self.blocks = function.blocks
        self.escapes = Escapes(function)
        dominators = self.escapes.dominators
        self.tree = Ancestry(len(self.blocks))
        for node in dominators.search.preorder[1:] if self.escapes.uses else []:
            self.tree.attach(node, dominators.immediate[node])
        # Values with their uses outside their loops. A new phi may lie in an outer loop, and join.
        self.pending = list(self.escapes.uses.items())
        self.repeats: dict[Inst, list[Inst]] = {}

    def run(self) -> None:
        for value, uses in self.pending:
            if self.escapes.uses.get(value) is uses:
                loop = block_name(self.blocks[self.escapes.loop_of(value)])
                name = Printer().value(value)
                self.module.explain(value, f"closed the loop {loop} over {name}")
            if self._may_be_a_phi(value):
                self._close(value, uses)
            else:
                for use in uses:
                    self._repeat(value, use)
        for block in self.blocks if self.repeats else []:
            block.body = self._with_repeats([*block.body, block.terminator])[:-1]

    def _grow(self, count: int, value: Inst) -> None:
        if not self.growth.allows(count):
            message = f"closing the loops needs phis with more than {self.growth.limit} entries"
            help = "leave out --lcssa, or move inner loops into functions"
            raise self.module.unsupported(value, message, help)

    def _may_be_a_phi(self, value: Inst) -> bool:
        if self.module.is_kernel or value.op == op.Phi:
            return value.type.op != op.TypeSampledImage
        is_logical = self.module.addressing == AddressingModel.Logical
        return not is_handle(value.type) and not (value.type.is_pointer and is_logical)

    def _close(self, value: Inst, uses: list[Use]) -> None:
        """Walk back from the uses to the loop, with a phi at each exit and each join on the way."""
        escapes = self.escapes
        loop = escapes.loop_of(value)
        phis: dict[Block, Phi] = {}
        pending = [use.block for use in uses]
        while pending:
            block = self._first_outside(loop, pending.pop())
            if block not in phis:
                sources = [self.blocks[source] for source in escapes.flow.predecessors[block.index]]
                self._grow(len(sources), value)
                phis[block] = Phi(value.type, [], sources)
                pending += [source for source in sources if escapes.escapes(value, source)]
        all_uses = list(uses)
        for block, phi in phis.items():
            phi.source_pos = value.source_pos
            phi.decorations = value.decorations
            phi.args = [value] * len(phi.sources)
            block.phis.append(phi)
            escapes.homes[phi] = block
            all_uses += [Use(phi, at, source) for at, source in enumerate(phi.sources)]
        again: dict[Inst, list[Use]] = {}
        for use in all_uses:
            if escapes.escapes(value, use.block):
                closed = use.user.args[use.position] = phis[self._first_outside(loop, use.block)]
                if escapes.escapes(closed, use.block):
                    again.setdefault(closed, []).append(use)
            elif not escapes.dominators.is_reachable(use.block.index):
                use.user.args[use.position] = self.module.constants.undefined(value.type)
        self.pending += again.items()

    def _first_outside(self, loop: int, block: Block) -> Block:
        """The highest of the block's dominators that come after the loop."""
        dominators, loops = self.escapes.dominators, self.escapes.loops
        node = block.index
        while not loops.contains(loop, dominators.immediate[node]):
            far = self.tree.skip[node]
            is_after = dominators.dominates(loop, far) and not loops.contains(loop, far)
            node = far if is_after else dominators.immediate[node]
        return self.blocks[node]

    def _repeat(self, value: Inst, use: Use) -> None:
        """A logical pointer or a handle cannot pass through a phi, so it is made again."""
        is_handle_load = value.op == op.Load and is_handle(value.type)
        if value.op not in _REPEATABLE and not is_handle_load:
            message = "this pointer or handle leaves its loop, and no phi may carry it"
            raise self.module.unsupported(value, message, "make it again after the loop")
        self._grow(1, value)
        copy = Inst(value.op, value.type, list(value.args), value.literals)
        copy.source_pos, copy.location, copy.decorations = (
            value.source_pos,
            value.location,
            value.decorations,
        )
        use.user.args[use.position] = copy
        before = use.block.terminator if isinstance(use.user, Phi) else use.user
        self.repeats.setdefault(before, []).append(copy)
        for position, arg in enumerate(copy.args):
            if self.escapes.escapes(arg, use.block):
                self.pending.append((arg, [Use(copy, position, use.block)]))

    def _with_repeats(self, body: list[Inst]) -> list[Inst]:
        """Each instruction, after the copies that it needs and those that they need."""
        backwards: list[Inst] = []
        while body:
            backwards.append(body.pop())
            body.extend(self.repeats.get(backwards[-1], []))
        return backwards[::-1]
