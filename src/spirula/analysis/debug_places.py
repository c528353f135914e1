"""Where debug information fits into a function's code, once the passes are done with that."""

from __future__ import annotations

from bisect import bisect_right

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar import op
from spirula.ir.constants import is_constant
from spirula.ir.debug.model import Entity
from spirula.ir.debug.program import Program, Record
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.values import Inst, Location, is_variable


def described_functions(program: Program) -> dict[Function, Entity]:
    """The functions that still have a body, each with a definition that describes no other."""
    found: dict[Function, Entity] = {}
    taken: set[Entity] = set()
    for function in program.module.functions:
        entity = program.functions.get(function)
        if function.blocks and entity is not None and entity.function is entity:
            if entity not in taken:
                found[function] = entity
            taken.add(entity)
    return found


class Places:
    """For a function with a body, which `entity` describes."""

    def __init__(self, program: Program, function: Function, entity: Entity) -> None:
        self._program = program
        self._entity = entity
        self._homes: dict[Location, Entity | None] = {}
        flow = Flow(function.blocks)
        self._dominators = Dominators(flow.successors, flow.predecessors)
        # The block and position of each value. Parameters and phis come before position 0.
        self._definitions: dict[Inst, tuple[int, int]] = {}
        for parameter in function.parameters:
            self._definitions[parameter] = (0, -1)
        for index, block in enumerate(function.blocks):
            for phi in block.phis:
                self._definitions[phi] = (index, -1)
            for position, inst in enumerate(block.body):
                self._definitions[inst] = (index, position)

    def location(self, inst: Inst) -> Location | None:
        """Its location, unless that belongs to another function or to none."""
        location = inst.location
        return location if location is not None and self._home(location) is self._entity else None

    def _home(self, start: Location) -> Entity | None:
        """The function into which all has been inlined; None if a scope on the way is not one."""
        chain: list[Location] = []
        location: Location | None = start
        while location is not None and location not in self._homes:
            chain.append(location)
            location = location.inlined_at
        for link in reversed(chain):
            scope = link.scope
            home = scope.function if scope is not None and scope.is_local_scope else None
            if home is not None and link.inlined_at is not None:
                home = self._homes[link.inlined_at]
            self._homes[link] = home
        return self._homes[start]

    def records(self, block: Block) -> dict[int, list[Record]]:
        """By the position in the body before which they stand, or its length for the end.

        The value of each is resolved: a constant, a global, one that is defined by then, or None.
        """
        found: dict[int, list[Record]] = {}
        records = self._program.records.get(block, [])
        anchors = _unmoved(block) if records else []
        for record in records:
            scope = record.location.scope
            if self._home(record.location) is not self._entity or scope is None:
                continue
            if record.variable.function is not scope.function:
                continue
            while anchors and block.body[anchors[-1]].source_pos < record.source_pos:
                anchors.pop()
            position = anchors[-1] if anchors else len(block.body)
            record.value = self._available(record, block, position)
            found.setdefault(position, []).append(record)
        return found

    def _available(self, record: Record, block: Block, position: int) -> Inst | None:
        if record.value is None:
            return None
        value = record.value.resolved()
        if value.type.op == op.TypeVoid or value.op == op.Undef:
            return None
        if value not in self._definitions:
            return value if is_constant(value) or is_variable(value) else None
        index, defined_at = self._definitions[value]
        if index == block.index:
            return value if defined_at < position else None
        return value if index == 0 or self._dominators.dominates(index, block.index) else None


def _unmoved(block: Block) -> list[int]:
    """The positions, last first, of the longest run of instructions that is in the input's order.

    Any others, and the variables, may have been moved by a pass, and tell nothing.
    """
    # For each length, the run that ends at the earliest source position: that, and its index.
    ends: list[int] = []
    positions = [-1]
    previous: dict[int, int] = {}
    for position, inst in enumerate(block.body):
        if inst.source_pos <= block.terminator.source_pos and not is_variable(inst):
            length = bisect_right(ends, inst.source_pos)
            previous[position] = positions[length]
            ends[length : length + 1] = [inst.source_pos]
            positions[length + 1 : length + 2] = [position]
    run = [positions[-1]]
    while run[-1] >= 0:
        run.append(previous[run[-1]])
    return run[:-1]
