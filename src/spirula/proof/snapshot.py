"""A graph as it is before a pass: its blocks, their edges, and the operands of their code.

Nothing is cloned. A pass moves the instructions themselves, so each is known again by identity. A
block may have none, so each gets a `Marker`, which a pass takes for one more instruction.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.printer import block_name
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Shared, and never changed: an empty list for each block would cost as much as its marker.
_NOTHING: Final[list[Inst]] = []


class Phis:
    """The phis of a block, and for each predecessor the values that they take from it, in order."""

    def __init__(self, phis: list[Phi]) -> None:
        self.phis = phis.copy()
        self._rows: dict[Block, list[Inst]] = {}
        count: i64 = 0
        for phi in phis:
            position: i64 = 0
            for source in phi.sources:
                row = self._rows.get(source)
                if row is None:
                    row = self._rows[source] = []
                if len(row) == count:
                    row.append(phi.args[position])
                position += 1
            count += 1

    def values_from(self, source: Block | None) -> list[Inst] | None:
        """None unless each phi has one."""
        row = None if source is None else self._rows.get(source)
        return row if row is not None and len(row) == len(self.phis) else None


class Marker(Inst):
    """A block as it was. It stands after the block's code, as an `OpNop`, until the proof."""

    def __init__(self, void: Type, number: i64, block: Block, targets: list[Marker]) -> None:
        super().__init__(op.Nop, void, _NOTHING)
        self.number = number
        # What phis call it.
        self.block = block
        self.phis: Phis | None = None
        self.code = _NOTHING
        # Where in `Snapshot.operands` its code's start, and its terminator's start and end.
        self.code_operands: i64 = 0
        self.exit_operands: i64 = 0
        self.end_of_operands: i64 = 0
        self.exit: i64 = op.Branch
        self.cases: tuple[int, ...] = ()
        self.targets = targets
        # Whether the way out of it has to pass the barrier of a barrier loop.
        self.waits = False

    @property
    def is_dead_end(self) -> bool:
        """To come here is undefined, so an edge that leads here may lead anywhere."""
        return self.exit == op.Unreachable and not self.code

    @property
    def label(self) -> str:
        block = self.block
        return block_name(block) if block.name or block.id else f"#{self.number}"


class Snapshot:
    """Take it before the pass named `step`, and give it to `prove` afterwards.

    `stops` are the barriers that a barrier loop gathers. Each ends a block, and is not code.
    """

    def __init__(
        self, module: Module, function: Function, step: str, stops: set[Inst] | None = None
    ) -> None:
        self.function = function
        self.step = step
        self.markers: list[Marker] = []
        # The arguments of all code and all terminators, in a row.
        self.operands: list[Inst] = []
        # Variables may move, so they are not code.
        self.variables: list[Inst] = []
        self.stops = stops
        self._void = module.types.void
        self._nowhere: list[Marker] = []
        for block in function.blocks:
            block.index = self._new(block).number
        for block in function.blocks:
            self._record(block)

    def fault(self, message: str) -> AssertionError:
        return control_flow_fault(self.step, self.function, message)

    def _new(self, block: Block) -> Marker:
        marker = Marker(self._void, len(self.markers), block, self._nowhere)
        self.markers.append(marker)
        return marker

    def _record(self, block: Block) -> None:
        marker = self.markers[block.index]
        if block.phis:
            marker.phis = Phis(block.phis)
        if self.stops is None:
            self._record_code(marker, block.body.copy())
        else:
            marker = self._record_pieces(marker, block, self.stops)
            marker.waits = not block.targets
        marker.exit = block.terminator.op
        marker.cases = block.terminator.literals
        for arg in block.terminator.args:
            self.operands.append(arg)
        marker.end_of_operands = len(self.operands)
        marker.targets = [self.markers[target.index] for target in block.targets]
        if not marker.is_dead_end:
            block.body.append(marker)

    def _record_code(self, marker: Marker, code: list[Inst]) -> None:
        operands = self.operands
        marker.code_operands = len(operands)
        has_variables = False
        for inst in code:
            if inst.op == op.Variable or inst.op == op.UntypedVariableKHR:
                self.variables.append(inst)
                has_variables = True
            else:
                for arg in inst.args:  # Compiled, this is faster than `extend`.
                    operands.append(arg)
        marker.exit_operands = marker.end_of_operands = len(operands)
        if has_variables:
            code = [inst for inst in code if not opcodes.is_variable(inst.op)]
        marker.code = code

    def _record_pieces(self, marker: Marker, block: Block, stops: set[Inst]) -> Marker:
        """What lies between its stops. Returns the marker of the last piece."""
        body: list[Inst] = []
        start = 0
        for inst in block.body:
            if inst in stops:
                self._record_code(marker, body[start:])
                body.append(marker)
                start = len(body) + 1
                marker.waits = True
                marker.targets = [self._new(block)]
                marker = marker.targets[0]
            body.append(inst)
        self._record_code(marker, body[start:])
        block.body = body
        return marker


def replacement(old: Inst) -> Inst:
    """What is said to stand for an operand. This is the only hint taken, and `walk` checks it."""
    return old.resolved() if old.op == op.Phi and old.forward is not None else old


def control_flow_fault(step: str, function: Function, message: str) -> AssertionError:
    name = function.name or f"%{function.id}"
    return AssertionError(f"{step} broke the control flow of '{name}': {message}")
