"""Where a function is not in loop-closed SSA form.

Loops are the natural ones, whatever merges say, and a phi uses a value in its predecessor.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.loops import NO_LOOP, Loops
from spirula.analysis.order import Flow
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst


class Use:
    """`user.args[position]`, which is needed in `block`."""

    def __init__(self, user: Inst, position: int, block: Block) -> None:
        self.user = user
        self.position = position
        self.block = block


class Escapes:
    def __init__(self, function: Function) -> None:
        self.flow = Flow(function.blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        self.loops = Loops(self.flow.predecessors, self.dominators)
        # The block of each value that a loop defines.
        self.homes: dict[Inst, Block] = {}
        # The uses of each such value outside its loop.
        self.uses: dict[Inst, list[Use]] = {}
        for block in function.blocks:
            if self.loops.innermost[block.index] != NO_LOOP:
                for inst in [*block.phis, *block.body]:
                    self.homes[inst] = block
        for block in function.blocks if self.homes else []:
            for user in [*block.phis, *block.body, block.terminator]:
                for position, value in enumerate(user.args):
                    at = user.sources[position] if isinstance(user, Phi) else block
                    if self.escapes(value, at):
                        self.uses.setdefault(value, []).append(Use(user, position, at))

    def loop_of(self, value: Inst) -> int:
        home = self.homes.get(value)
        return NO_LOOP if home is None else self.loops.innermost[home.index]

    def escapes(self, value: Inst, at: Block) -> bool:
        loop = self.loop_of(value)
        if loop == NO_LOOP or not self.dominators.is_reachable(at.index):
            return False
        return not self.loops.contains(loop, at.index)
