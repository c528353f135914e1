"""The accesses to memory that is shared and written."""

from __future__ import annotations

from spirula.analysis.ordering.indices import UNKNOWN, Indices
from spirula.analysis.ordering.slots import find_won_slots
from spirula.analysis.ordering.sources import Sources
from spirula.analysis.usage import indices_of, root_of
from spirula.grammar import op
from spirula.grammar.enums import (
    AccessQualifier,
    Decoration,
    ImageOperands,
    MemorySemantics,
    Scope,
    StorageClass,
)
from spirula.ir import opcodes, tree
from spirula.ir.atomic import is_volatile
from spirula.ir.constants import known_bits
from spirula.ir.images import ACCESS
from spirula.ir.module import Module
from spirula.ir.values import READ_BY_HOST, Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.analysis.ordering.indices import Index

PLAIN: Final = 0
VOLATILE: Final = 1
ATOMIC: Final = 2
_SHARED: Final = (StorageClass.StorageBuffer, StorageClass.Workgroup)
_BUFFERS: Final = MemorySemantics.UniformMemory | MemorySemantics.CrossWorkgroupMemory
_MEMORIES: Final = {
    StorageClass.Workgroup: MemorySemantics.WorkgroupMemory,
    StorageClass.StorageBuffer: _BUFFERS,
    StorageClass.UniformConstant: MemorySemantics.ImageMemory,
}
_VISIBLE_TEXEL: Final = (
    ImageOperands.MakeTexelAvailable | ImageOperands.MakeTexelVisible | ImageOperands.VolatileTexel
)


class Site:
    def __init__(self, inst: Inst, variable: Inst, kind: int) -> None:
        self.inst = inst
        self.variable = variable
        self.kind = kind
        self.is_in_workgroup = variable.type.space == StorageClass.Workgroup
        # The bits of memory semantics that name it.
        self.memory = _MEMORIES[variable.type.space]
        self.path: tuple[Index, ...] = (UNKNOWN,)
        self.writes = inst.op not in (op.Load, op.AtomicLoad, op.ImageRead)
        # Whether it gives a value that is used.
        self.reads = False
        # Whether it is repeated by a loop, and has a bearing on when one ends.
        self.polls = False
        # The opcode of the atomic read-modify-write that it is, or whose first guess it loads.
        self.update = 0


class Sites:
    def __init__(self, module: Module) -> None:
        self.of: dict[Inst, Site] = {}
        for function in module.functions:
            for inst in function.instructions():
                is_texel = inst.op == op.ImageRead or inst.op == op.ImageWrite
                site = _texel(inst) if is_texel else _access(inst)
                if site is not None:
                    self.of[inst] = site
        self._find_uses(module)
        self.indices = Indices(module, self._tickets())
        slots = find_won_slots(module, [each.inst for each in self.of.values() if each.writes])
        for inst, site in self.of.items():
            if inst.args[0].type.is_pointer:
                # A plain access is an atomic operation only if it is to some bytes of a word.
                is_partial = site.kind == PLAIN and opcodes.is_atomic(inst.op)
                path = [self.indices.of(each, is_partial) for each in indices_of(inst.args[0])]
                for position, table in slots.get(inst, []):
                    path[position] = self.indices.slot(table)
                site.path = tuple(path)

    def _find_uses(self, module: Module) -> None:
        sources = Sources(module)
        ending, expected, repeated = sources.ending_loops(), sources.expected(), _repeated(module)
        for inst, site in self.of.items():
            site.reads = inst in sources.used
            site.polls = inst in ending and inst in repeated
            if site.kind != PLAIN and not site.writes and inst in expected:
                site.update = op.AtomicCompareExchange
            elif site.kind == ATOMIC and site.writes and _is_update(site):
                site.update = inst.op

    def _tickets(self) -> dict[Inst, tuple[Inst, int]]:
        counters: dict[tuple[Inst, str], list[Inst]] = {}
        unsure: set[Inst] = set()
        for inst, site in self.of.items():
            if site.writes and inst.op != op.ImageWrite:
                path = [known_bits(index) for index in indices_of(inst.args[0])]
                if None not in path:
                    counters.setdefault((site.variable, str(path)), []).append(inst)
                elif site.kind == ATOMIC and not _step(inst):
                    unsure.add(site.variable)
        tickets: dict[Inst, tuple[Inst, int]] = {}
        for (variable, _), draws in counters.items():
            step = min([_step(draw) for draw in draws])
            if step and variable not in unsure:
                tickets.update(dict.fromkeys(draws, (draws[0], step)))
        return tickets


def _step(inst: Inst) -> int:
    """What it is known to count up by, or 0."""
    if inst.op == op.AtomicIIncrement:
        return 1
    step = (known_bits(inst.args[3]) or 0) if inst.op == op.AtomicIAdd else 0
    return step if step < 1 << 16 else 0


def _is_update(site: Site) -> bool:
    """An exchange may be meant as a store, and one that is relaxed or adds zero as a load."""
    inst = site.inst
    if inst.op == op.AtomicStore or inst.op == op.AtomicExchange:
        return False
    if inst.op == op.AtomicCompareExchange or not site.reads:
        return True
    return all(known_bits(each) != 0 for each in inst.args[2:])


def _repeated(module: Module) -> set[Inst]:
    bodies: dict[Inst, list[Inst]] = {each: each.tree or [] for each in module.functions}
    pending = [
        inst for each in module.functions for inst in each.instructions() if inst.op == opcodes.LOOP
    ]
    found: set[Inst] = set()
    while pending:
        inst = pending.pop()
        if inst not in found:
            found.add(inst)
            pending += [each for child in tree.children(inst) for each in child]
            pending += inst.args[:1] if inst.op == op.FunctionCall else bodies.get(inst, [])
    return found


def _access(inst: Inst) -> Site | None:
    is_atomic = opcodes.is_atomic(inst.op)
    if not is_atomic and inst.op != op.Load and inst.op != op.Store:
        return None
    variable = root_of(inst.args[0])
    if variable.type.space not in _SHARED or variable.decoration(Decoration.NonWritable):
        return None
    if variable.flags & READ_BY_HOST:
        return None
    if is_atomic and known_bits(inst.args[1]) != Scope.Invocation:
        return Site(inst, variable, ATOMIC)
    return Site(inst, variable, VOLATILE if is_volatile(inst) else PLAIN)


def _texel(inst: Inst) -> Site | None:
    image = inst.args[0]
    variable = root_of(image.args[0]) if image.op == op.Load else image
    if variable.type.space != StorageClass.UniformConstant:
        return None
    if variable.type.element.literals[ACCESS:] != (AccessQualifier.ReadWrite,):
        return None
    is_visible = (
        variable.decoration(Decoration.Coherent) is not None
        or variable.decoration(Decoration.Volatile) is not None
        or (len(inst.literals) > 0 and inst.literals[0] & _VISIBLE_TEXEL != 0)
    )
    return Site(inst, variable, VOLATILE if is_visible else PLAIN)
