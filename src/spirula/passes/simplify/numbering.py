"""Value numbering: the table of what a function has computed so far."""

from __future__ import annotations

from spirula.analysis.scopes import Scopes
from spirula.grammar import op
from spirula.ir.graph import Block, Phi
from spirula.ir.values import FAST_MATH, Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# A hash stays so small that no step of it wraps.
_HASH_MASK: Final = (1 << 42) - 1
_HASH_STEP: Final = 1_000_003


class Numbering:
    """Blocks must come in a preorder of the dominator tree. Then the last of equal values is the
    only one that can still be of use, so nothing is ever taken out of the table."""

    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self.block = scopes.flow.blocks[0]
        self._latest: dict[int, Inst] = {}
        # By `Inst.mark`: each value that has been met, and the block in which it was.
        self._values: list[Inst] = []
        self._homes: list[Block] = []

    def first(self, inst: Inst) -> Inst:
        """An earlier value that can stand for `inst`, or else `inst`."""
        key = self._hash(inst)
        earlier = self._latest.get(key)
        if earlier is not None and _are_equal(earlier, inst) and self._is_at_hand(earlier):
            earlier.flags &= inst.flags  # Only the promises of both hold for all uses.
            return earlier
        self._latest[key] = inst
        self._enter(inst)
        return inst

    def _is_at_hand(self, value: Inst) -> bool:
        home = self._homes[value.mark]
        return home is self.block or (value.op != op.Phi and self._scopes.reaches(home, self.block))

    def _enter(self, value: Inst) -> None:
        value.mark = len(self._values)
        self._values.append(value)
        self._homes.append(self.block)

    def _hash(self, inst: Inst) -> i64:
        scalar = inst.type.scalar
        width: i64 = scalar.width
        key: i64 = (inst.op * 64 + scalar.op) * 256 + width + (1 if scalar.signed else 0)
        values = self._values
        for arg in inst.args:
            if not 0 <= arg.mark < len(values) or values[arg.mark] is not arg:
                self._enter(arg)
            key = (key * _HASH_STEP + arg.mark) & _HASH_MASK
        for literal in inst.literals:
            low: i64 = literal & 0xFFFF
            key = (key * _HASH_STEP + low) & _HASH_MASK
        return key


def _are_equal(first: Inst, second: Inst) -> bool:
    if first.op != second.op or first.type is not second.type or first.args != second.args:
        return False
    if isinstance(first, Phi) and isinstance(second, Phi) and first.sources != second.sources:
        return False
    return first.literals == second.literals and (first.flags ^ second.flags) & FAST_MATH == 0
