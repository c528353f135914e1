"""Range analysis of 64-bit integers, read as signed, which shows where one word holds them.

A phi starts with what enters its loop, and widens by fixed steps until nothing grows. A loop's
counter stops growing at the comparison that lets the loop go on.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar import glsl_std, op
from spirula.ir import opcodes
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.passes.numbers.rules import ORDERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final, TypeAlias

    Range: TypeAlias = tuple[int, int]

_LEAST: Final = -(1 << 63)
_GREATEST: Final = (1 << 63) - 1
_ANY: Final = (_LEAST, _GREATEST)
# A counter that stays below a limit of 32 bits is two short of a power of two.
_LOWER_STEPS: Final = (0, -(1 << 31), _LEAST)
_UPPER_STEPS: Final = ((1 << 31) - 2, (1 << 31) - 1, (1 << 32) - 2, (1 << 32) - 1, _GREATEST)
# These two keep the time linear.
_MOST_SWEEPS: Final = 24
_MOST_GUARDS: Final = 8


class _Guard:
    """On the edge from `source` to `target`, `smaller` + `gap` is at most `larger`."""

    def __init__(
        self, source: Block, target: Block, smaller: Inst, larger: Inst, gap: int, signed: bool
    ) -> None:
        self.source = source
        self.target = target
        self.smaller = smaller
        self.larger = larger
        self.gap = gap
        self.signed = signed


class Ranges:
    def __init__(self, function: Function) -> None:
        self._flow = Flow(function.blocks)
        self._dominators = Dominators(self._flow.successors, self._flow.predecessors)
        self._ranges: dict[Inst, Range] = {}
        self._guards: dict[Inst, list[_Guard]] = {}
        self._values: list[tuple[Inst, Block]] = []
        for block in function.blocks:
            self._values += [(phi, block) for phi in block.phis if phi.type.width == 64]
            self._values += [(inst, block) for inst in block.body if inst.type.width == 64]
            if block.terminator.op == op.BranchConditional:
                self._note_guards(block)
        for _ in range(_MOST_SWEEPS):
            if not self._sweep():
                return
        self._ranges = {value: _ANY for value, _ in self._values}
        self._sweep()

    def is_unsigned_word(self, value: Inst) -> bool:
        low, high = self._of(value)
        return low >= 0 and high < 1 << 32

    def is_signed_word(self, value: Inst) -> bool:
        low, high = self._of(value)
        return low >= -(1 << 31) and high < 1 << 31

    def _of(self, value: Inst) -> Range:
        """Narrower integers are read as unsigned."""
        known, width = known_bits(value), value.type.width
        if known is not None:
            return sign_extended(known, 64), sign_extended(known, 64)
        return (0, (1 << width) - 1) if width < 64 else self._ranges.get(value, _ANY)

    def _note_guards(self, block: Block) -> None:
        test = block.terminator.args[0]
        holds, fails = block.targets
        if holds is fails or len(test.args) != 2 or test.args[0].type.width != 64:
            return
        left, right = test.args
        if test.op in ORDERS:
            signed, swaps, negates = ORDERS[test.op]
        elif test.op in (op.IEqual, op.INotEqual) and known_bits(right) == 0:
            signed, swaps, negates = False, True, test.op == op.IEqual
        else:
            return
        left, right = (right, left) if swaps else (left, right)
        holds, fails = (fails, holds) if negates else (holds, fails)
        less = _Guard(block, holds, left, right, 1, signed)
        for guard in (less, _Guard(block, fails, right, left, 0, signed)):
            for value in (left, right):
                guards = self._guards.setdefault(value, [])
                if len(guards) < _MOST_GUARDS:
                    guards.append(guard)

    def _sweep(self) -> bool:
        """Whether a phi grew."""
        has_grown = False
        for value, block in self._values:
            if isinstance(value, Phi):
                grown = self._of_phi(value, block)
                has_grown = has_grown or value not in self._ranges or grown != self._ranges[value]
                self._ranges[value] = grown
            else:
                low, high = self._of_result(value, block)
                self._ranges[value] = (low, high) if low >= _LEAST and high <= _GREATEST else _ANY
        return has_grown

    def _at(self, value: Inst, block: Block, following: Block | None = None) -> Range:
        """The range within `block`, or on its edge to `following`."""
        low, high = self._of(value)
        for guard in self._guards.get(value, []):
            target = guard.target.index
            if (guard.source is block and guard.target is following) or (
                len(self._flow.predecessors[target]) == 1
                and self._dominators.dominates(target, block.index)
            ):
                floor, ceiling = self._of(guard.smaller)[0], self._of(guard.larger)
                if value is guard.larger:
                    low = max(low, floor + guard.gap) if guard.signed or low >= 0 else low
                elif guard.signed or ceiling[0] >= 0:
                    high = min(high, ceiling[1] - guard.gap)
                    low = low if guard.signed else max(low, 0)
        # An empty range means that the place is not reached, so any will do.
        return low, max(low, high)

    def _of_phi(self, phi: Phi, block: Block) -> Range:
        is_first = phi not in self._ranges
        ranges = [
            self._at(value, phi.sources[at], block)
            for at, value in enumerate(phi.args)
            if not is_first or phi.sources[at].index < block.index
        ]
        low, high = _hull(ranges or [_ANY])
        if is_first:
            return low, high
        least, greatest = self._ranges[phi]
        if low < least:
            least = max([step for step in _LOWER_STEPS if step <= low])
        if high > greatest:
            greatest = min([step for step in _UPPER_STEPS if step >= min(high, _GREATEST)])
        return least, greatest

    def _of_result(self, inst: Inst, block: Block) -> Range:
        opcode: int = inst.op
        ranges = [self._at(arg, block) for arg in inst.args]
        if opcode == op.UConvert or (opcode == op.Bitcast and inst.args[0].type.op == op.TypeInt):
            return ranges[0]
        if opcode == op.SConvert:
            half = 1 << inst.args[0].type.width - 1
            return -half, half - 1
        if opcode in (op.Select, glsl_std.SMin, glsl_std.SMax):
            return _hull(ranges[-2:])
        return _of_binary(opcode, ranges[0], ranges[1]) if len(ranges) == 2 else _ANY


def _hull(ranges: list[Range]) -> Range:
    return min([each[0] for each in ranges]), max([each[1] for each in ranges])


def _of_binary(opcode: int, left: Range, right: Range) -> Range:
    if opcode == op.IAdd:
        return left[0] + right[0], left[1] + right[1]
    if opcode == op.ISub:
        return left[0] - right[1], left[1] - right[0]
    is_shift = opcodes.is_shift(opcode)
    if is_shift:
        right = min(max(right[0], 0), 63), 63 if right[0] < 0 else min(right[1], 63)
    if opcode == op.ShiftLeftLogical:
        opcode, right = op.IMul, (1 << right[0], 1 << right[1])
    if opcode == op.IMul:
        products = [x * y for x in left for y in right]
        return min(products), max(products)
    if is_shift and (left[0] >= 0 or opcode == op.ShiftRightArithmetic):
        return min(left[0] >> right[0], 0), max(left[1] >> right[0], 0)
    if is_shift:
        return 0, (1 << 64 - right[0]) - 1
    # The greatest of each as an unsigned number.
    first, second = [each[1] if each[0] >= 0 else (1 << 64) - 1 for each in (left, right)]
    if opcode == op.UDiv:
        return 0, first
    if opcode in (op.BitwiseAnd, op.UMod, glsl_std.UMin):
        return 0, min(first, second)
    if opcode in (op.BitwiseOr, op.BitwiseXor, glsl_std.UMax):
        return 0, (1 << max(first, second).bit_length()) - 1
    return _ANY
