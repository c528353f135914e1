"""Where a barrier is sure to be reached. Who goes there, takes all the others along."""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.grammar import op
from spirula.ir import opcodes, tree
from spirula.ir.module import Module
from spirula.ir.tree import Loop
from spirula.ir.values import Inst


class Certainty:
    def __init__(self, module: Module) -> None:
        self._module = module
        # The functions and constructs that nobody passes without a barrier.
        self._certain: set[Inst] = set()
        self._behaviors: dict[Inst, int] = {}
        for function in callees_first(module):
            if function.tree is not None:
                self._behaviors.update(tree.behaviors(function.tree))
                for sequence in reversed(tree.all_sequences(function.tree)):
                    for inst in sequence:
                        self._examine(inst)
                if self._is_certain(function.tree):
                    self._certain.add(function)

    def in_uncertain_loops(self) -> set[Inst]:
        found: set[Inst] = set()
        for function in self._module.functions:
            for sequence in tree.all_sequences(function.tree or []):
                for inst in sequence:
                    if inst in found or (inst.op == opcodes.LOOP and inst not in self._certain):
                        for arm in tree.children(inst):
                            found.update(arm)
        return found

    def _examine(self, inst: Inst) -> None:
        arms = tree.children(inst)
        if isinstance(inst, Loop):
            arms = [inst.body + inst.continuing]
        if arms and all(self._is_certain(arm) for arm in arms):
            self._certain.add(inst)

    def _is_certain(self, sequence: list[Inst]) -> bool:
        for inst in sequence:
            if self._is_barrier(inst):
                return True
            if self._may_jump(inst):
                break
        return False

    def _is_barrier(self, inst: Inst) -> bool:
        """The loads that have just become barriers are no promise of the input's."""
        target = inst.args[0] if inst.op == op.FunctionCall else inst
        return inst.op == op.ControlBarrier or target in self._certain

    def _may_jump(self, inst: Inst) -> bool:
        return tree.sequence_behavior([inst], self._behaviors) != tree.GOES_ON
