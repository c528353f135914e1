"""What an invocation may have done before each access."""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.analysis.ordering.sites import Sites
from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope
from spirula.ir import opcodes, tree
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.tree import Loop
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_RELEASING: Final = (
    MemorySemantics.Release
    | MemorySemantics.AcquireRelease
    | MemorySemantics.SequentiallyConsistent
)
_DEVICE_MEMORY: Final = (
    MemorySemantics.UniformMemory
    | MemorySemantics.CrossWorkgroupMemory
    | MemorySemantics.ImageMemory
)
_WITHIN_WORKGROUP: Final = (Scope.Workgroup, Scope.Subgroup, Scope.Invocation)


def releases(semantics: Inst) -> bool:
    bits = known_bits(semantics)
    return bits is None or bits & _RELEASING != 0


def is_device_fence(inst: Inst) -> bool:
    """A fence's scope is not asked: OpenCL 1.2 has no wide one, and `mem_fence` serves as such."""
    if inst.op == op.ControlBarrier:
        if known_bits(inst.args[1]) in _WITHIN_WORKGROUP:
            return False
    elif inst.op != op.MemoryBarrier:
        return False
    bits = known_bits(inst.args[-1])
    return releases(inst.args[-1]) and (bits is None or bits & _DEVICE_MEMORY != 0)


class Past:
    """The places that may have been read and written. Never changed once made."""

    def __init__(self, read: int, written: int, is_fenced: bool, is_open: bool) -> None:
        self.read = read
        self.written = written
        self.is_fenced = is_fenced
        # Whether all that came before the function belongs to it too.
        self.is_open = is_open

    def joined(self, other: Past) -> Past:
        """Itself, if the other adds nothing."""
        read, written = self.read | other.read, self.written | other.written
        is_fenced, is_open = self.is_fenced or other.is_fenced, self.is_open or other.is_open
        is_same = read == self.read and written == self.written
        if is_same and is_fenced == self.is_fenced and is_open == self.is_open:
            return self
        return Past(read, written, is_fenced, is_open)

    def after(self, start: Past) -> Past:
        """The same for a function that was entered with `start`."""
        if not self.is_open:
            return self
        return start.joined(Past(self.read, self.written, self.is_fenced, False))


class History:
    """With `in_workgroup`, it reaches back only to the last barrier, which has ordered the rest."""

    def __init__(self, module: Module, sites: Sites, in_workgroup: bool) -> None:
        self.before: dict[Inst, Past] = {}
        self._sites = sites
        self.in_workgroup = in_workgroup
        self._nothing = Past(0, 0, False, False)
        # What each function leaves, and what each loop carries round.
        self._results: dict[Inst, Past] = {}
        self._exit = self._again = self._returned = self._nothing
        self._has_grown = False
        functions = callees_first(module)
        for function in functions:
            self._has_grown = True
            while self._has_grown:
                self._has_grown = False
                self._returned = self._nothing
                end = self._sequence(function.tree or [], Past(0, 0, False, True))
                self._results[function] = end.joined(self._returned)
        starts: dict[Inst, Past] = {}
        for function in reversed(functions):
            for inst in function.instructions():
                if inst in self.before:
                    past = self.before[inst].after(starts.get(function, self._nothing))
                    self.before[inst] = past
                    if inst.op == op.FunctionCall:
                        starts[inst.args[0]] = past.joined(starts.get(inst.args[0], past))

    def _sequence(self, sequence: list[Inst], past: Past) -> Past:
        is_at_barrier = False
        for inst in sequence:
            site = self._sites.of.get(inst)
            if site is not None:
                self.before[inst] = past
                read = site.place.bit if site.reads else 0
                past = past.joined(Past(read, site.place.bit if site.writes else 0, False, False))
            elif inst.op == op.FunctionCall:
                self.before[inst] = past
                past = self._results[inst.args[0]].after(past)
            elif inst.op == op.ControlBarrier and self.in_workgroup:
                past = self._nothing
            elif inst.op == op.ControlBarrier or inst.op == op.MemoryBarrier:
                is_own = releases(inst.args[-1]) and not is_at_barrier
                if is_own if self.in_workgroup else is_device_fence(inst):
                    past = past.joined(Past(0, 0, True, False))
            elif opcodes.is_construct(inst.op):
                past = self._construct(inst, past)
            elif inst.op == opcodes.BREAK_IF:
                self._exit = self._exit.joined(past)
            elif tree.is_exit(inst):
                self._jump(inst, past)
                return self._nothing
            if inst.op != op.MemoryBarrier:
                is_at_barrier = inst.op == op.ControlBarrier
        return past

    def _jump(self, inst: Inst, past: Past) -> None:
        if inst.op == opcodes.CONTINUE:
            self._again = self._again.joined(past)
        elif inst.op == opcodes.EXIT_LOOP or inst.op == opcodes.EXIT_SWITCH:
            self._exit = self._exit.joined(past)
        else:
            self._returned = self._returned.joined(past)

    def _construct(self, inst: Inst, past: Past) -> Past:
        outer_exit, outer_again = self._exit, self._again
        end = self._nothing
        if inst.op != opcodes.IF:
            self._exit = self._nothing
        if isinstance(inst, Loop):
            self._again = self._nothing
            head = past.joined(self._results.get(inst, past))
            last = self._sequence(inst.body, head).joined(self._again)
            self._results[inst] = head.joined(self._sequence(inst.continuing, last))
            self._has_grown = self._has_grown or self._results[inst] is not head
            self._again = outer_again
        else:
            for arm in tree.children(inst):
                end = end.joined(self._sequence(arm, past))
        if inst.op != opcodes.IF:
            end = end.joined(self._exit)
            self._exit = outer_exit
        return end
