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
    from mypy_extensions import i64


class Marker(Inst):
    """A block as it was. It stands after the block's code, as an `OpNop`, until the proof."""

    def __init__(self, void: Type, number: i64, block: Block) -> None:
        super().__init__(op.Nop, void, [])
        self.number = number
        # What phis call it.
        self.block = block
        self.phis: dict[Phi, dict[Block, Inst]] | None = None
        self.code: list[Inst] = []
        # The arguments of all its code, in a row.
        self.operands: list[Inst] = []
        # Its terminator. The marker's own `args` would be the pass's to change.
        self.exit: i64 = op.Branch
        self.exit_args: list[Inst] = []
        self.cases: tuple[int, ...] = ()
        self.targets: list[Marker] = []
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
        # Variables may move, so they are not code.
        self.variables: set[Inst] = set()
        self.stops = stops
        self._void = module.types.void
        self._graph(function.blocks)

    def fault(self, message: str) -> AssertionError:
        return control_flow_fault(self.step, self.function, message)

    def _new(self, block: Block) -> Marker:
        marker = Marker(self._void, len(self.markers), block)
        self.markers.append(marker)
        return marker

    def _record(self, marker: Marker, inst: Inst) -> None:
        if opcodes.is_variable(inst.op):
            self.variables.add(inst)
        else:
            marker.code.append(inst)
            for arg in inst.args:  # Compiled, this is faster than `extend`.
                marker.operands.append(arg)

    def _graph(self, blocks: list[Block]) -> None:
        stops = self.stops
        markers = {block: self._new(block) for block in blocks}
        for block in blocks:
            marker = markers[block]
            if block.phis:
                marker.phis = {phi: incoming_values(phi) for phi in block.phis}
            body: list[Inst] = []
            for inst in block.body:
                if stops is not None and inst.op == op.ControlBarrier and inst in stops:
                    body.append(marker)
                    marker.waits = True
                    marker.targets = [self._new(block)]
                    marker = marker.targets[0]
                else:
                    self._record(marker, inst)
                body.append(inst)
            marker.exit = block.terminator.op
            marker.exit_args.extend(block.terminator.args)
            marker.cases = block.terminator.literals
            for target in block.targets:
                marker.targets.append(markers[target])
            marker.waits = stops is not None and not block.targets
            if not marker.is_dead_end:
                body.append(marker)
            block.body = body


def control_flow_fault(step: str, function: Function, message: str) -> AssertionError:
    name = function.name or f"%{function.id}"
    return AssertionError(f"{step} broke the control flow of '{name}': {message}")


def incoming_values(phi: Phi) -> dict[Block, Inst]:
    return {phi.sources[n]: phi.args[n] for n in range(len(phi.args))}
