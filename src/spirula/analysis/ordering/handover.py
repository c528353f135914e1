"""Finds the accesses that rely on an order or a fence to come after another invocation's.

An order may be dropped only if it provably orders nothing: no access before a release may conflict
with an access after an acquire in another invocation, unless a barrier lies between them. Two
accesses are proved not to conflict by their variables, by their indices (see `indices`), or because
both are plain reads or like updates. Any other pair is a hand-over, whatever is done with the data.

A *flag* is an atomic or volatile word that one invocation writes and another reads. A release is a
write to a flag that has that order or follows a fence. Any read of a flag whose result is used is
an acquire, since programs often leave that half out. Releases are not matched with acquires, which
covers chains of them. Less is asked of a module whose only orders are fences beside barriers: see
`_between_workgroups`.
"""

from __future__ import annotations

from spirula.analysis.ordering.flow import AFTER, BEFORE, Flow
from spirula.analysis.ordering.sites import ATOMIC, PLAIN, Site, Sites
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, MemorySemantics, Scope
from spirula.ir import tree
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst, decoration_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_RELEASING: Final = (
    MemorySemantics.Release
    | MemorySemantics.AcquireRelease
    | MemorySemantics.SequentiallyConsistent
)
_ORDERING: Final = _RELEASING | MemorySemantics.Acquire
_DEVICE_MEMORY: Final = (
    MemorySemantics.UniformMemory
    | MemorySemantics.CrossWorkgroupMemory
    | MemorySemantics.ImageMemory
)
_WITHIN_WORKGROUP: Final = (Scope.Workgroup, Scope.Subgroup, Scope.Invocation)
_LOCAL_IDS: Final = (BuiltIn.LocalInvocationId, BuiltIn.LocalInvocationIndex)
# More ways than this to reach one variable are not compared, but taken to meet.
_MOST_WAYS: Final = 256


def find_handover(module: Module, sites: Sites) -> Site | None:
    """An access that may take data over."""
    barriers: list[Inst] = []
    fences: list[Inst] = []
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.ControlBarrier and known_bits(inst.args[0]) == Scope.Workgroup:
                barriers.append(inst)
            elif inst.op == op.ControlBarrier or inst.op == op.MemoryBarrier:
                fences.append(inst)
    events = {*sites.of, *fences}
    # A barrier does the work of the module's fences too.
    fenced = 0
    for fence in fences:
        fenced |= _semantics(fence)
    for memory in sorted({site.memory for site in sites.of.values()}):
        cuts = {each for each in barriers if (_semantics(each) | fenced) & memory}
        flow = Flow(module, events, cuts)
        for phase in flow.phases():
            accesses = [sites.of[inst] for inst in phase if inst in sites.of]
            data = [each for each in accesses if each.memory == memory]
            own = [inst for inst in phase if inst not in sites.of and _semantics(inst) & memory]
            taker = _Search(sites, flow, True).find(data, accesses, own)
            if taker is not None:
                return taker
    wide = [each for each in barriers if known_bits(each.args[1]) not in _WITHIN_WORKGROUP]
    return _between_workgroups(module, sites, fences + wide)


def _between_workgroups(module: Module, sites: Sites, fences: list[Inst]) -> Site | None:
    """A fence's scope is not asked: OpenCL 1.2 has no wide one, and `mem_fence` serves as such."""
    fences = [each for each in fences if _semantics(each) & _DEVICE_MEMORY]
    accesses = list(sites.of.values())
    data = [each for each in accesses if not each.is_in_workgroup]
    is_ordered = any(each.kind == ATOMIC and _semantics(each.inst) & _ORDERING for each in data)
    if not is_ordered and _beside_barriers(module).issuperset(fences):
        if not _tells_workgroups_apart(module, data):
            return None
        # Such fences are there for the barriers. They show other workgroups only what is coherent,
        # and a word that is not atomic is then no flag unless it is waited for.
        polled = {each.variable for each in accesses if each.polls}
        accesses = [each for each in accesses if each.kind == ATOMIC or each.variable in polled]
        data = [each for each in data if _is_coherent(each)]
    search = _Search(sites, Flow(module, {*sites.of, *fences}, set()), False)
    return search.find(data, accesses, fences)


def _tells_workgroups_apart(module: Module, accesses: list[Site]) -> bool:
    """By a built-in or by a counter. If not, it is written to run as a single workgroup."""
    inputs = module.entry_points[0].function.parameters
    return any(
        decoration_value(each.decorations, Decoration.BuiltIn) not in _LOCAL_IDS for each in inputs
    ) or any(each.kind != PLAIN and each.reads and _may_count(each) for each in accesses)


def _may_count(site: Site) -> bool:
    return site.update != op.AtomicCompareExchange and (site.polls or site.writes)


def _is_coherent(site: Site) -> bool:
    return site.kind != PLAIN or site.variable.decoration(Decoration.Coherent) is not None


def _semantics(inst: Inst) -> int:
    bits = known_bits(inst.args[1 if inst.op == op.MemoryBarrier else 2])
    return -1 if bits is None else bits


def _beside_barriers(module: Module) -> set[Inst]:
    found: set[Inst] = set()
    for function in module.functions:
        for sequence in tree.all_sequences(function.tree or []):
            run: list[Inst] = []
            for inst in [*sequence, function]:
                if inst.op == op.MemoryBarrier or inst.op == op.ControlBarrier:
                    run.append(inst)
                elif run:
                    if any(each.op == op.ControlBarrier for each in run):
                        found.update([each for each in run if each.op == op.MemoryBarrier])
                    run = []
    return found


class _Search:
    """Among the invocations of one workgroup between two barriers, or among all."""

    def __init__(self, sites: Sites, flow: Flow, is_in_group: bool) -> None:
        self._indices = sites.indices
        self._flow = flow
        self._is_in_group = is_in_group

    def find(self, data: list[Site], accesses: list[Site], fences: list[Inst]) -> Site | None:
        signals = [each for each in accesses if each.kind != PLAIN]
        writes = [each for each in signals if each.writes]
        reads = self._meeting([each for each in signals if each.reads], writes, False)
        writes = self._meeting(writes, reads, False)
        flags = [each for each in reads + writes if self._is_in_group or not each.is_in_workgroup]
        if not flags:
            return None
        if len({(each.variable, each.path) for each in flags}) == 1 and _is_fixed(flags[0]):
            # The accesses to a single word have an order even when they are relaxed.
            word = set(flags)
            data = [each for each in data if each not in word]
        released = self._ordered(writes, fences, BEFORE, _RELEASING)
        acquired = self._flow.reach([each.inst for each in reads], AFTER)
        takers = self._conflicts(data, released, acquired)
        if not takers:
            # Sequential consistency also orders a read before the write that it does not see, as
            # Dekker's lock needs. Any order is taken for that one, which kernels have lost by now.
            earlier = self._ordered(reads, fences, BEFORE, _ORDERING)
            later = self._ordered(writes, fences, AFTER, _ORDERING)
            takers = self._conflicts([each for each in data if each.kind != PLAIN], earlier, later)
        return takers[0] if takers else None

    def _ordered(
        self, flags: list[Site], fences: list[Inst], direction: int, orders: int
    ) -> set[Inst]:
        """What an order or a fence keeps on one side of some of the flags."""
        beyond = self._flow.reach([each.inst for each in flags], direction)
        origins = [each.inst for each in flags if each.kind == ATOMIC]
        origins += [fence for fence in fences if fence in beyond]
        return self._flow.reach([each for each in origins if _semantics(each) & orders], direction)

    def _conflicts(self, data: list[Site], before: set[Inst], after: set[Inst]) -> list[Site]:
        givers = [each for each in data if each.inst in before]
        return self._meeting([each for each in data if each.inst in after], givers, True)

    def _meeting(self, sites: list[Site], others: list[Site], must_conflict: bool) -> list[Site]:
        """The sites that may reach what another invocation reaches by one of the others."""
        ways: dict[Inst, dict[object, Site]] = {}
        for other in others:
            key = (other.path, other.kind, other.reads, other.writes, other.update)
            ways.setdefault(other.variable, {})[key] = other
        found: list[Site] = []
        for site in sites:
            rivals = ways.get(site.variable, {})
            if len(rivals) > _MOST_WAYS or any(
                self._may_meet(site, other) and not (must_conflict and _commute(site, other))
                for other in rivals.values()
            ):
                found.append(site)
        return found

    def _may_meet(self, first: Site, second: Site) -> bool:
        pairs = zip(first.path, second.path, strict=False)
        return not any(self._indices.are_apart(a, b, self._is_in_group) for a, b in pairs)


def _is_fixed(site: Site) -> bool:
    return all(term == 0 for term, _, _ in site.path)


def _commute(first: Site, second: Site) -> bool:
    """Like updates, such as draws from a counter, each take effect whole in whichever order."""
    if first.update and first.update == second.update:
        return first.reads == second.reads
    return not (first.writes or second.writes or (first.kind == ATOMIC and second.kind == ATOMIC))
