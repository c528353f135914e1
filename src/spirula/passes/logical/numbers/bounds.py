"""Upper bounds of 64-bit integers, which show where the upper half is zero.

Every value starts unbounded, and each sweep can only lower a bound, so any number of sweeps is
sound. A loop's counter gets its bound from the comparison that lets the loop go on.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar import glsl_std, op
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_UNBOUNDED: Final = (1 << 64) - 1
_SWEEPS: Final = 3
# Looking at no more than these for one value keeps a sweep linear.
_MOST_GUARDS: Final = 8
# Each order, when true: the position of its smaller operand, and by how much it is smaller.
_ORDERS: Final = {
    op.ULessThan: (0, 1),
    op.ULessThanEqual: (0, 0),
    op.UGreaterThan: (1, 1),
    op.UGreaterThanEqual: (1, 0),
}


class _Guard:
    """On the edge from `source` to `target`, a value is at most `limit` less `gap`."""

    def __init__(self, source: Block, target: Block, limit: Inst, gap: int) -> None:
        self.source = source
        self.target = target
        self.limit = limit
        self.gap = gap


class Bounds:
    def __init__(self, function: Function) -> None:
        self._flow = Flow(function.blocks)
        self._dominators = Dominators(self._flow.successors, self._flow.predecessors)
        self._bounds: dict[Inst, int] = {}
        self._guards: dict[Inst, list[_Guard]] = {}
        for block in function.blocks:
            if block.terminator.op == op.BranchConditional:
                self._note_guards(block)
        for _ in range(_SWEEPS):
            for block in function.blocks:
                for phi in block.phis:
                    if phi.type.width == 64:
                        self._bounds[phi] = self._of_phi(phi, block)
                for inst in block.body:
                    if inst.type.width == 64:
                        self._bounds[inst] = min(self._of_result(inst, block), _UNBOUNDED)

    def of(self, value: Inst) -> int:
        known = known_bits(value)
        if known is not None:
            return known
        return self._bounds.get(value, (1 << value.type.width) - 1)

    def _note_guards(self, block: Block) -> None:
        test = block.terminator.args[0]
        order = _ORDERS.get(test.op)
        if order is None or block.targets[0] is block.targets[1]:
            return
        smaller, larger, gap = test.args[order[0]], test.args[1 - order[0]], order[1]
        self._add_guard(smaller, _Guard(block, block.targets[0], larger, gap))
        self._add_guard(larger, _Guard(block, block.targets[1], smaller, 1 - gap))

    def _add_guard(self, value: Inst, guard: _Guard) -> None:
        guards = self._guards.setdefault(value, [])
        if len(guards) < _MOST_GUARDS:
            guards.append(guard)

    def _at(self, value: Inst, block: Block, following: Block | None = None) -> int:
        """The bound within `block`, or on its edge to `following`."""
        bound = self.of(value)
        for guard in self._guards.get(value, []):
            target = guard.target.index
            if (guard.source is block and guard.target is following) or (
                len(self._flow.predecessors[target]) == 1
                and self._dominators.dominates(target, block.index)
            ):
                bound = min(bound, max(self.of(guard.limit) - guard.gap, 0))
        return bound

    def _of_phi(self, phi: Phi, block: Block) -> int:
        return max([self._at(value, phi.sources[at], block) for at, value in enumerate(phi.args)])

    def _of_result(self, inst: Inst, block: Block) -> int:
        opcode: int = inst.op
        bounds = [self._at(arg, block) for arg in inst.args]
        if opcode in (op.UConvert, op.UDiv):
            return bounds[0]
        if opcode == op.IAdd:
            return bounds[0] + bounds[1]
        if opcode == op.IMul:
            return bounds[0] * bounds[1]
        if opcode in (op.BitwiseAnd, op.UMod, glsl_std.UMin):
            return min(bounds)
        if opcode in (op.Select, glsl_std.UMax):
            return max(bounds[-2:])
        if opcode in (op.BitwiseOr, op.BitwiseXor):
            return (1 << max(bounds).bit_length()) - 1
        if opcode == op.ShiftRightLogical:
            return bounds[0] >> min(known_bits(inst.args[1]) or 0, 64)
        if opcode == op.ShiftLeftLogical:
            return bounds[0] << min(bounds[1], 64)
        return _UNBOUNDED
