"""Makes the conditions that barriers stand under provably uniform, as WGSL demands.

A load from workgroup memory that all invocations make becomes `workgroupUniformLoad`. Any other
condition on which they are sure to agree is passed from the first invocation to the rest. Where
they may not agree, the shader runs in rounds.
"""

from __future__ import annotations

from spirula.analysis.uniformity.certainty import Certainty
from spirula.analysis.uniformity.facts import AGREED, INDIVIDUAL, UNIFORM, Fact, grade_all
from spirula.analysis.uniformity.rules import Uniformity
from spirula.errors import Diagnostic, Unsupported
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionModel, StorageClass
from spirula.ir import tree
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.tree import If
from spirula.ir.values import Annotation, Inst, Type, decoration_value, insert_after_variables
from spirula.passes.common.editing import add_parameter
from spirula.passes.to_wgsl.atomics import stored_type


def make_barriers_uniform(module: Module) -> list[Inst]:
    """Works on trees. Returns the branches that it has made uniform."""
    if not _has_barrier(module):
        return []
    uniformity = Uniformity(module)
    if not uniformity.divergent_barriers():
        return []
    deciding = _trust_deciding_branches(uniformity)
    doubtful = _still_doubtful(deciding)
    disputed = _disputed(doubtful)
    if disputed:
        from spirula.passes.barriers.divergence import gather_barriers

        _refuse_parting(module, disputed)
        gather_barriers(module, set(disputed))
        uniformity = Uniformity(module)
        doubtful = _still_doubtful(_trust_deciding_branches(uniformity))
    _load_uniformly(doubtful)
    grade_all(uniformity.facts)
    remaining = {fact.branch for fact in _still_doubtful(doubtful) if fact.branch is not None}
    if remaining:
        _Broadcaster(module).broadcast(remaining)
    branches = [fact.branch for fact in doubtful if fact.branch is not None]
    for branch in branches:
        module.explain(
            shown_branch(branch), "a barrier depends on this branch, which is made uniform"
        )
    return branches


def disputed_branches(module: Module, only_overtaking: bool) -> set[Inst]:
    """The branches that decide who comes to a barrier, and on which not all are sure to agree.

    With `only_overtaking`, just those in a loop that can be gone round without a barrier.
    """
    if not _has_barrier(module):
        return set()
    disputed = set(_disputed(_trust_deciding_branches(Uniformity(module))))
    if disputed and only_overtaking:
        return disputed & Certainty(module).in_uncertain_loops()
    return disputed


def _disputed(deciding: list[Fact]) -> dict[Inst, int]:
    """The branches on which invocations may differ, with their conditions' grades."""
    return {
        fact.branch: fact.condition.grade
        for fact in deciding
        if fact.branch is not None and fact.condition is not None and fact.condition.grade > AGREED
    }


def _has_barrier(module: Module) -> bool:
    if all(entry.model != ExecutionModel.GLCompute for entry in module.entry_points):
        return False
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.ControlBarrier:
                return True
    return False


def _trace(starts: list[Fact], with_conditions: bool) -> list[Fact]:
    """All that the facts depend on, as far as it is not uniform."""
    found = [fact for fact in dict.fromkeys(starts) if fact.grade != UNIFORM]
    seen = set(found)
    for fact in found:
        for source in fact.all_sources() if with_conditions else fact.sources:
            if source.grade != UNIFORM and source not in seen:
                seen.add(source)
                found.append(source)
    return found


def _trust_deciding_branches(uniformity: Uniformity) -> list[Fact]:
    """Those that decide who comes to a barrier, in the order of the text.

    Supposing them all uniform shows which ones are not so for a reason of their own.
    """
    flows = set(_trace([flow for _, flow in uniformity.barriers], with_conditions=False))
    deciding = [fact for fact in uniformity.facts if fact.branch is not None and fact in flows]
    for fact in deciding:
        fact.trusted = True
    grade_all(uniformity.facts)
    return deciding


def _still_doubtful(branches: list[Fact]) -> list[Fact]:
    return [f for f in branches if f.condition is not None and f.condition.grade != UNIFORM]


def _load_uniformly(branches: list[Fact]) -> None:
    conditions = [fact.condition for fact in branches if fact.condition is not None]
    for fact in _trace(conditions, with_conditions=True):
        load = fact.load
        is_made_by_all = all(source.grade == UNIFORM for source in fact.sources)
        if load is not None and is_made_by_all and stored_type(load.args[0]).scalar.width:
            load.become(tree.UNIFORM_LOAD, load.args[:1])
            fact.floor = UNIFORM


def shown_branch(branch: Inst) -> Inst:
    """The branch as the input had it, for a diagnostic."""
    opcode = op.Switch if branch.op == tree.SWITCH else op.BranchConditional
    shown = Inst(opcode, branch.type, branch.args)
    shown.source_pos, shown.location = branch.source_pos, branch.location
    return shown


def _refuse_parting(module: Module, grades: dict[Inst, int]) -> None:
    """Refuse the branches by which some invocations plainly skip a barrier, which is undefined."""
    certainty = Certainty(module)
    refusals: list[Diagnostic] = []
    for branch, grade in grades.items():
        # Programs lean on `if (id >= count) return;` before a barrier, although it is undefined.
        is_promised = grade != INDIVIDUAL and certainty.is_decided_by_barriers(branch)
        if not is_promised and branch not in certainty.loop_exits:
            message = "a barrier depends on this branch, on which the invocations may differ"
            help = "let all invocations reach the barrier, and make only the work conditional"
            refusals.append(module.diagnostic("error", shown_branch(branch), message, help))
    if refusals:
        raise Unsupported(*refusals)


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
        return self.emit(tree.UNIFORM_LOAD, value.type, [slot])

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


def local_index(builder: Builder, entry: Function) -> Inst:
    """From the entry function's parameters, which gain one if need be."""
    for parameter in entry.parameters:
        if _is_local_index(parameter.decorations):
            return parameter
        for member, decorations in parameter.type.member_decorations.items():
            if _is_local_index(decorations):
                return builder.extract(parameter, member)
    parameter = add_parameter(builder.module, entry, builder.types.u32, "local_index")
    parameter.decorate(Decoration.BuiltIn, (BuiltIn.LocalInvocationIndex,))
    return parameter


def _is_local_index(decorations: list[Annotation] | None) -> bool:
    return decoration_value(decorations, Decoration.BuiltIn) == BuiltIn.LocalInvocationIndex
