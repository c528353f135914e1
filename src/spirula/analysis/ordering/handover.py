"""Finds the accesses that rely on an order or a fence to come after another invocation's.

One invocation accesses some data, releases, and writes a flag. Another reads the flag, and because
of what it finds accesses the same data. An order that is part of no such pair orders nothing.
"""

from __future__ import annotations

from spirula.analysis.ordering.history import History, releases
from spirula.analysis.ordering.sites import ANY_INDEX, ATOMIC, PLAIN, Place, Site, Sites
from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.module import Module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ADDITIONS: Final = (op.AtomicIAdd, op.AtomicIIncrement)
_CLAIMS: Final = (
    op.AtomicCompareExchange, op.AtomicExchange, op.AtomicSMin, op.AtomicUMin, op.AtomicSMax,
    op.AtomicUMax,
)  # fmt: skip
_UNLOCKS: Final = (
    op.Store, op.ImageWrite, op.AtomicStore, op.AtomicExchange, op.AtomicAnd, op.AtomicISub,
    op.AtomicIDecrement, op.AtomicCompareExchange,
)  # fmt: skip


def is_polling(site: Site) -> bool:
    """Whether it reads a flag in a loop that ends by what that flag holds."""
    return site.reads and site.loop.influenced & site.place.bit != 0


def find_handover(module: Module, sites: Sites) -> tuple[Site, Place] | None:
    """An access that takes data over, and the flag that it follows."""
    addressing = 0
    for site in sites.of.values():
        addressing |= site.address.derived
    flags = [
        place
        for places in sites.places.values()
        for place in places.values()
        if place.kind != PLAIN
        and any(site.reads for site in place.sites)
        and not (place.bit & addressing & ~sites.equated and _only_counts(place))
    ]
    for in_workgroup in (True, False) if flags else ():
        history = History(module, sites, in_workgroup)
        for flag in flags:
            is_polled = any(is_polling(site) for site in flag.sites)
            # Coherent data between barriers would otherwise pass for a flag.
            if in_workgroup or (not flag.is_in_workgroup and (flag.kind == ATOMIC or is_polled)):
                taker = _Channel(sites, history, flag, is_polled).find_taker()
                if taker is not None:
                    return taker, flag
    return None


def _only_counts(flag: Place) -> bool:
    """With such a flag, an index is claimed: nobody learns that others have finished."""
    return all(_counts(site) for site in flag.sites)


def _counts(site: Site) -> bool:
    inst = site.inst
    if inst.op != op.AtomicIAdd:
        return inst.op == op.AtomicIIncrement
    step = known_bits(inst.args[3])
    return step is None or 0 < step < 1 << 31


class _Channel:
    """What is released through one flag."""

    def __init__(self, sites: Sites, history: History, flag: Place, is_polled: bool) -> None:
        self._sites = sites
        self._history = history
        self._flag = flag
        self._is_polled = is_polled
        # The places that others may read next, and those that they may write next.
        self._published = 0
        self._given_up = 0
        for place in sites.places[flag.variable].values():
            if place.kind != PLAIN and place.overlaps(flag):
                for site in place.sites:
                    self._release(site)

    def _release(self, site: Site) -> None:
        inst, past = site.inst, self._history.before.get(site.inst)
        if past is None or not site.writes:
            return
        is_claim = site.reads and inst.op in _CLAIMS and ANY_INDEX in site.place.path
        if is_claim and not self._history.in_workgroup:
            return  # Who claims an entry of a table does not speak for those before the barrier.
        if past.is_fenced or (site.place.kind == ATOMIC and releases(inst.args[2])):
            others = ~(site.place.bit | self._flag.bit)
            self._published |= past.written & others
            is_ticket_lock = self._is_polled and inst.op in _ADDITIONS
            if not site.reads and (inst.op in _UNLOCKS or is_ticket_lock):
                self._given_up |= (past.read | past.written) & others

    def find_taker(self) -> Site | None:
        if not self._published and not self._given_up:
            return None
        for places in self._sites.places.values():
            for place in places.values():
                if place is self._flag or (
                    place.is_in_workgroup and not self._history.in_workgroup
                ):
                    continue
                same = sum([other.bit for other in places.values() if other.overlaps(place)])
                for site in place.sites if same & (self._published | self._given_up) else []:
                    if self._takes(site, same):
                        return site
        return None

    def _takes(self, site: Site, same: int) -> bool:
        bit, past = self._flag.bit, self._history.before.get(site.inst)
        if past is None or not past.read & bit:
            return False
        is_decided = self._is_polled or site.guard.influenced & bit != 0
        is_addressed = site.address.influenced & bit != 0
        if site.reads and same & self._published and not _counts(site):
            # Two atomic loads may be compared afterwards, since neither is a data race.
            is_atomic = self._flag.kind == ATOMIC and site.place.kind == ATOMIC and not site.writes
            if is_decided or is_addressed or is_atomic:
                return True
        is_store = site.writes and site.place.kind != ATOMIC
        return is_store and is_decided and not is_addressed and same & self._given_up != 0
