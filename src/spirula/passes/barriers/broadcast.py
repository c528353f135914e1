"""Makes the conditions that barriers stand under provably uniform, as WGSL demands.

A load from workgroup memory that all invocations make becomes `workgroupUniformLoad`. Any other
condition on which they are sure to agree is passed from the first invocation to the rest. Where
they may not agree, the barrier loop has been built before.
"""

from __future__ import annotations

from spirula.analysis.uniformity.facts import UNIFORM, Fact, grade_all
from spirula.grammar import op
from spirula.grammar.enums import ExecutionModel, StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.tree import If
from spirula.ir.values import Inst, Type, insert_after_variables
from spirula.passes.barriers.divergence import Barriers, shown_branch, still_doubtful, trace
from spirula.passes.barriers.workgroup import local_index
from spirula.passes.to_wgsl.atomics import stored_type


def make_barriers_uniform(module: Module, barriers: Barriers) -> None:
    """Works on trees."""
    doubtful = barriers.doubtful
    _load_uniformly(doubtful)
    grade_all(barriers.facts)
    remaining = {fact.branch for fact in still_doubtful(doubtful) if fact.branch is not None}
    if remaining:
        _Broadcaster(module).broadcast(remaining)
    branches = [fact.branch for fact in doubtful if fact.branch is not None]
    for branch in branches:
        module.explain(
            shown_branch(branch), "a barrier depends on this branch, which is made uniform"
        )


def _load_uniformly(branches: list[Fact]) -> None:
    conditions = [fact.condition for fact in branches if fact.condition is not None]
    for fact in trace(conditions, with_conditions=True):
        load = fact.load
        is_made_by_all = all(source.grade == UNIFORM for source in fact.sources)
        if load is not None and is_made_by_all and stored_type(load.args[0]).scalar.width:
            load.become(opcodes.UNIFORM_LOAD, load.args[:1])
            fact.floor = UNIFORM


class _Broadcaster(Builder):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._slots: dict[Type, Inst] = {}
        self._is_first = self._global(StorageClass.Private, self.types.boolean, "is_first")

    def broadcast(self, branches: set[Inst]) -> None:
        for function in self.module.functions:
            for sequence in tree.all_sequences(function.tree or []):
                self.out = []
                for inst in sequence:
                    if inst in branches:
                        self.replacing(inst)
                        inst.args = [self._shared(inst.args[0])]
                    self.out.append(inst)
                sequence[:] = self.out
        for entry in self.module.entry_points:
            if entry.model == ExecutionModel.GLCompute:
                self._find_first(entry.function)

    def _shared(self, value: Inst) -> Inst:
        """One slot is enough, since the load has a barrier on either side."""
        if value.type not in self._slots:
            self._slots[value.type] = self._global(StorageClass.Workgroup, value.type, "agreed")
        slot = self._slots[value.type]
        first = If(self.types.void, self.load(self._is_first))
        first.then = [self.make(op.Store, self.types.void, [slot, value])]
        self.out.append(first)
        return self.emit(opcodes.UNIFORM_LOAD, value.type, [slot])

    def _global(self, space: int, type: Type, name: str) -> Inst:
        variable = self.make(op.Variable, self.types.pointer(space, type), [], (space,))
        variable.name = name
        self.module.globals.append(variable)
        return variable

    def _find_first(self, function: Function) -> None:
        self.out = []
        self.replacing(function)
        index = local_index(self, function)
        self.store(self._is_first, self.compare(op.IEqual, index, self.like(index, 0)))
        insert_after_variables(function.tree or [], self.out)
