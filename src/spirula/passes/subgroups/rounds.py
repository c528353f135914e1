"""Emulated sub-groups that are out of step: the barrier loop, with a second level.

Each invocation runs up to its next stop, and all meet. There each says where it stands and what it
offers, and works out from what the others say whether it goes on or waits for another round:

| It stands at | It goes on when |
|---|---|
| An operation of the active lanes, or the top of a loop around one | It is the furthest behind |
| An operation of the whole sub-group | The same, and no lane stands at one of the above |
| One of CUDA's, with a mask | Each lane of the mask has that mask too, or is in the last two rows |
| A workgroup barrier | No invocation stands at any of the above |
| The end | Never |

Stops are numbered from the last row up, so the first two rules are one: the highest number goes on.
The stop at the top of a loop counts as standing at its end, which keeps iterations apart.
If the lanes of a sub-group provably keep together, the first three rows always go on.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Scope, StorageClass
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.barriers.barrier_loop import FINISHED, BarrierLoop
from spirula.passes.barriers.workgroup import LOCAL_FENCE, barrier, read, variable_for, word_at
from spirula.passes.common.formulas import Loop, Number
from spirula.passes.subgroups.lanes import Lanes, Shape


class Rounds(Lanes):
    def __init__(self, module: Module, shape: Shape, keep_together: bool) -> None:
        super().__init__(module, shape)
        self._keep_together = keep_together
        # Whether the present operation is one that all of the sub-group comes to.
        self.is_whole = False
        # The stops of the first three rows, each in the order of the code.
        self._active: list[Inst] = []
        self._whole: list[Inst] = []
        self._masked: list[Inst] = []
        # By the name of an array, the variable that a lane copies there when all meet.
        self._offers: dict[str, Inst] = {}

    def meet(self, value: Number | None) -> None:
        for position, word in enumerate([] if value is None else self._words(value)):
            self._offer(f"exchange_{position}", word)
        self.synchronize(Scope.Workgroup, LOCAL_FENCE)

    def synchronize(self, scope: int, semantics: int) -> None:
        stops = self._whole if self.is_whole else self._active
        if self.mask is not None and not self._keep_together:
            self._offer("awaited", self.mask.inst)
            stops = self._masked
        stops.append(barrier(self, Scope.Subgroup, scope, semantics))

    def are_all_active(self) -> bool:
        return False

    def takes_part(self, lane: Number) -> Number:
        if self.mask is not None and not self._keep_together:
            return self.read("awaited", self.start + lane).equals(self.mask)
        is_here = self.read("stops", self.start + lane).equals(self.read("stops", self.index))
        return is_here & super().takes_part(lane)

    def begin_iteration(self) -> Inst:
        return barrier(self, Scope.Subgroup, Scope.Workgroup, 0)

    def end_iteration(self, stop: Inst) -> None:
        self._active.append(stop)

    def finish(self) -> None:
        function = self.shape.function
        self.replacing(function)
        stops = [*self._masked, *self._whole[::-1], *self._active[::-1]]
        loop = BarrierLoop(self.module, function, stops)
        loop.run()
        if stops:
            self._dispatch(loop, self._publish(loop))
        function.blocks[0].body[:0] = self._offers.values()
        self.out = self.prologue
        for variable in self._offers.values():
            self.store(variable, self.u32(0))
        super().finish()

    def _is_ranked(self) -> bool:
        return not self._keep_together and bool(self._whole or self._active)

    def _offer(self, name: str, word: Inst) -> None:
        if name not in self._offers:
            space, origin = StorageClass.Function, self.shape.function
            self._offers[name] = variable_for(self.module, space, word.type, f"own_{name}", origin)
        self.store(self._offers[name], word)

    def _publish(self, loop: BarrierLoop) -> Inst:
        """Between the meeting's barriers. Returns whether any lane stands at an inner stop."""
        u32, stop = self.types.u32, Number(self, loop.stopped_at)
        # The last iteration in which an invocation stood at an outer stop, and at an inner one.
        levels = self.shared("level_iterations", self.types.array(u32, 2))
        relaxed = [self.u32(Scope.Workgroup), self.u32(0)]
        self.out = loop.report.body
        own = word_at(self, levels, (stop >= loop.first_inner).pick(1, 0).inst)
        self.emit(op.AtomicStore, self.types.void, [own, *relaxed, loop.iteration])
        self.out = loop.wait.body
        if "stops" in self._arrays or self._is_ranked():
            self.store(self.slot("stops", self.index), stop.inst)
        for name, variable in self._offers.items():
            word = Number(self, read(self, variable))
            if name == "awaited":
                # At any other inner stop it awaits itself, which no other lane's mask can equal.
                is_masked = stop < loop.first_inner + len(self._masked)
                word = is_masked.pick(word, self.word(1) << self.lane)
                word = (stop >= loop.first_inner).pick(word, 0)
            self.store(self.slot(name, self.index), word.inst)
        inner = self.emit(op.AtomicLoad, u32, [word_at(self, levels, self.u32(1)), *relaxed])
        return self.compare(op.IEqual, inner, loop.iteration)

    def _dispatch(self, loop: BarrierLoop, has_inner: Inst) -> None:
        """Comes before the switch, whose default leads straight back to the meeting."""
        head, stop = loop.head, Number(self, loop.resume_at)
        switch, targets = head.terminator, head.targets
        never = self.constants.number(self.types.boolean, 0)
        is_held = Phi(self.types.boolean, [never, has_inner], list(loop.resume_at.sources))
        head.phis.append(is_held)
        blocks: list[Block] = [head]
        self.begin(blocks)
        goes = ~Number(self, is_held)
        first_unmasked = loop.first_inner + len(self._masked)
        if self._masked:
            is_masked = (stop >= loop.first_inner) & (stop < first_unmasked)
            goes = is_masked.pick(self._has_company(is_masked), goes)
        if self._keep_together:
            goes = goes | (stop >= loop.first_inner)
        if self._is_ranked():
            is_unmasked = stop >= first_unmasked
            goes = is_unmasked.pick(self._is_furthest_behind(is_unmasked, stop), goes)
        switch.args = [goes.pick(stop, FINISHED).inst]
        self.block.terminator, self.block.targets = switch, targets
        loop.stopped_at.args[-1], loop.stopped_at.sources[-1] = stop.inst, self.block
        self.shape.function.blocks[2:2] = blocks[1:]

    def _is_furthest_behind(self, is_asked: Number, stop: Number) -> Number:
        scan = Loop([self.word(0), is_asked])
        lane, holds = scan.values
        scan.runs_while(holds & (lane < self.count))
        scan.repeats_with([lane + 1, self.read("stops", self.start + lane) <= stop])
        return holds

    def _has_company(self, is_asked: Number) -> Number:
        mask = Number(self, read(self, self._offers["awaited"]))
        scan = Loop([self.word(0), is_asked])
        lane, holds = scan.values
        scan.runs_while(holds & (lane < self.count))
        other = self.read("awaited", self.start + lane)
        is_there = (mask >> lane & 1).equals(0) | other.equals(mask) | other.equals(0)
        scan.repeats_with([lane + 1, is_there])
        return holds
