"""Divergence analysis of barriers: the branches that decide which invocations come to one."""

from __future__ import annotations

from spirula.analysis.uniformity.certainty import Certainty
from spirula.analysis.uniformity.facts import AGREED, UNIFORM, Fact, grade_all
from spirula.analysis.uniformity.rules import Uniformity
from spirula.grammar import op
from spirula.grammar.enums import ExecutionModel
from spirula.ir import opcodes
from spirula.ir.module import Module
from spirula.ir.values import Inst


class Barriers:
    def __init__(self) -> None:
        self.facts: list[Fact] = []
        # The deciding branches that WGSL's analysis cannot prove uniform.
        self.doubtful: list[Fact] = []
        # Those on which invocations may really differ, and which the target cannot be left with.
        # They call for the barrier loop.
        self.disputed: set[Inst] = set()


def analyze_barriers(module: Module) -> Barriers:
    """Works on trees.

    WGSL wants a proof for every branch. Vulkan needs only that nobody can overtake in a loop.
    """
    barriers = Barriers()
    if not _has_barrier(module) or not Uniformity(module, is_exact=False).divergent_barriers():
        return barriers
    uniformity = Uniformity(module)
    if not uniformity.divergent_barriers():
        return barriers
    barriers.facts = uniformity.facts
    barriers.doubtful = still_doubtful(_trust_deciding_branches(uniformity))
    disputed = {
        fact.branch
        for fact in barriers.doubtful
        if fact.branch is not None and fact.condition is not None and fact.condition.grade > AGREED
    }
    if disputed and module.target.kind != "wgsl":
        disputed &= Certainty(module).in_uncertain_loops()
    barriers.disputed = disputed
    return barriers


def _has_barrier(module: Module) -> bool:
    if all(entry.model != ExecutionModel.GLCompute for entry in module.entry_points):
        return False
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.ControlBarrier:
                return True
    return False


def trace(starts: list[Fact], with_conditions: bool) -> list[Fact]:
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
    flows = set(trace([flow for _, flow in uniformity.barriers], with_conditions=False))
    deciding = [fact for fact in uniformity.facts if fact.branch is not None and fact in flows]
    for fact in deciding:
        fact.trusted = True
    grade_all(uniformity.facts)
    return deciding


def still_doubtful(branches: list[Fact]) -> list[Fact]:
    return [f for f in branches if f.condition is not None and f.condition.grade != UNIFORM]


def shown_branch(branch: Inst) -> Inst:
    """The branch as the input had it, for a diagnostic."""
    opcode = op.Switch if branch.op == opcodes.SWITCH else op.BranchConditional
    shown = Inst(opcode, branch.type, branch.args)
    shown.source_pos, shown.location = branch.source_pos, branch.location
    return shown
