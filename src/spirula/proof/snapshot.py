"""A function as it is before a pass: its blocks, their edges, and the operands of their code.

Nothing is cloned. A pass moves the instructions themselves, so each is known again by identity. A
block may have none, so each gets a `Marker`, which a pass takes for one more instruction.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.printer import block_name
from spirula.ir.tree import If, Loop, Switch
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Marker(Inst):
    """A block as it was. It stands after the block's code, as an `OpNop`, until the proof."""

    def __init__(self, void: Type, number: i64, block: Block | None) -> None:
        super().__init__(op.Nop, void, [])
        self.number = number
        # What phis call it. In a tree there is none.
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
        return block_name(block) if block and (block.name or block.id) else f"#{self.number}"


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
        if function.tree is None:
            self._graph(function.blocks)
        else:
            entry = self._new(None)
            self._sequence(function.tree, entry, entry, entry, entry)

    def fault(self, message: str) -> AssertionError:
        return control_flow_fault(self.step, self.function, message)

    def _new(self, block: Block | None) -> Marker:
        marker = Marker(self._void, len(self.markers), block)
        self.markers.append(marker)
        return marker

    def _record(self, marker: Marker, inst: Inst) -> None:
        if opcodes.is_variable(inst.op):
            self.variables.add(inst)
        else:
            marker.code.append(inst)
            marker.operands.extend(inst.args)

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
            _end(marker, block.terminator, block.terminator.op)
            for target in block.targets:
                marker.targets.append(markers[target])
            marker.waits = stops is not None and not block.targets
            if not marker.is_dead_end:
                body.append(marker)
            block.body = body

    def _sequence(
        self, sequence: list[Inst], marker: Marker, after: Marker, exit: Marker, again: Marker
    ) -> None:
        """It starts in `marker`. Its end, an exit and a `continue` lead to the other three."""
        insts = sequence.copy()
        sequence.clear()
        for inst in insts:
            if opcodes.is_construct(inst.op):
                sequence.append(marker)
                marker = self._construct(inst, marker, exit, again)
            elif opcodes.is_construct_exit(inst.op) or opcodes.is_terminator(inst.op):
                _jump(inst, marker, after, exit, again)
                sequence.extend([inst] if marker.is_dead_end else [marker, inst])
                return
            else:
                self._record(marker, inst)
            sequence.append(inst)
        marker.targets = [after]
        sequence.append(marker)

    def _construct(self, inst: Inst, header: Marker, exit: Marker, again: Marker) -> Marker:
        """Returns the block that comes after it."""
        merge = self._new(None)
        if isinstance(inst, If):
            _end(header, inst, op.BranchConditional)
            header.targets.append(self._arm(inst.then, merge, exit, again))
            header.targets.append(self._arm(inst.otherwise, merge, exit, again))
        elif isinstance(inst, Switch):
            _end(header, inst, op.Switch)
            header.cases = tuple([value for case in inst.cases for value in case.values])
            header.targets = [merge]
            for case in inst.cases:
                start = self._arm(case.body, merge, merge, again)
                header.targets.extend([start] * len(case.values))
                if case.is_default:
                    header.targets[0] = start
        elif isinstance(inst, Loop):
            body, continuing = self._new(None), self._new(None)
            header.targets = [body]
            self._sequence(inst.body, body, continuing, merge, continuing)
            self._sequence(inst.continuing, continuing, body, merge, continuing)
        return merge

    def _arm(self, sequence: list[Inst], merge: Marker, exit: Marker, again: Marker) -> Marker:
        """An empty one stays empty, since a pass may ask."""
        if not sequence:
            return merge
        start = self._new(None)
        self._sequence(sequence, start, merge, exit, again)
        return start


def control_flow_fault(step: str, function: Function, message: str) -> AssertionError:
    name = function.name or f"%{function.id}"
    return AssertionError(f"{step} broke the control flow of '{name}': {message}")


def incoming_values(phi: Phi) -> dict[Block, Inst]:
    return {phi.sources[n]: phi.args[n] for n in range(len(phi.args))}


def _end(marker: Marker, terminator: Inst, opcode: i64) -> None:
    marker.exit = opcode
    marker.exit_args.extend(terminator.args)
    if opcode == op.Switch:
        marker.cases = terminator.literals


def _jump(inst: Inst, marker: Marker, after: Marker, exit: Marker, again: Marker) -> None:
    if inst.op == opcodes.BREAK_IF:
        _end(marker, inst, op.BranchConditional)
        marker.targets = [exit, after]
    elif opcodes.is_construct_exit(inst.op):
        marker.targets = [again if inst.op == opcodes.CONTINUE else exit]
    else:
        _end(marker, inst, inst.op)
