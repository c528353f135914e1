"""The accesses by the index of a slot that the invocation has won, as in a hash table.

If a table is only ever written by exchanges that expect one constant, each slot has one winner.
"""

from __future__ import annotations

from spirula.analysis.usage import indices_of, root_of
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.tree import If, Loop
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# How many instructions are looked at on each side of the test.
_WINDOW: Final = 64


def find_won_slots(module: Module, writes: list[Inst]) -> dict[Inst, list[tuple[int, Inst]]]:
    """For each such access, the positions of these indices in its path, with their tables."""
    empty: dict[Inst, int | None] = {}
    for write in writes:
        table = root_of(write.args[0])
        expected = known_bits(write.args[5]) if write.op == op.AtomicCompareExchange else None
        empty[table] = expected if empty.get(table, expected) == expected else None
    finder = _Finder({table for table, expected in empty.items() if expected is not None})
    for function in module.functions if finder.tables else []:
        finder.search(function.tree or [], [])
    return finder.found


class _Finder:
    def __init__(self, tables: set[Inst]) -> None:
        self.tables = tables
        self.found: dict[Inst, list[tuple[int, Inst]]] = {}

    def search(self, sequence: list[Inst], after_break: list[Inst]) -> None:
        """`after_break` follows the loop around, if that has only one way out."""
        for at, inst in enumerate(sequence):
            if not opcodes.is_construct(inst.op):
                continue
            rest = sequence[at + 1 : at + _WINDOW]
            if isinstance(inst, If):
                self._test(sequence[max(at - _WINDOW, 0) : at], inst, rest, after_break)
            inner = after_break
            if isinstance(inst, Loop):
                inner = rest if _count_breaks(inst) == 1 else []
            for child in tree.children(inst):
                self.search(child, inner)

    def _test(self, before: list[Inst], test: If, rest: list[Inst], after: list[Inst]) -> None:
        condition, won, lost = test.args[0], test.then, test.otherwise
        while condition.op == op.LogicalNot:
            condition, won, lost = condition.args[0], lost, won
        if condition.op == op.INotEqual:
            won, lost = lost, won
        elif condition.op != op.IEqual:
            return
        exchange, expected = condition.args
        if exchange.op != op.AtomicCompareExchange or exchange not in before:
            return
        table, indices = root_of(exchange.args[0]), indices_of(exchange.args[0])
        varying = [index for index in indices if known_bits(index) is None]
        if table not in self.tables or expected is not exchange.args[5] or len(varying) != 1:
            return
        if won and won[-1].op == opcodes.EXIT_LOOP:
            won = won[:-1] + after
        elif lost and tree.is_exit(lost[-1]):
            won = won + rest
        # The values and the variables that hold the index.
        holders = set(varying)
        for inst in before:
            _track(inst, holders, varying[0])
        for inst in won[:_WINDOW]:
            _track(inst, holders, varying[0])
            path = indices_of(inst.args[0]) if inst.args else []
            self.found[inst] = [(at, table) for at, index in enumerate(path) if index in holders]


def _track(inst: Inst, holders: set[Inst], index: Inst) -> None:
    if inst.op == op.Load and _is_local(inst.args[0]):
        if inst is index:
            holders.add(inst.args[0])
        elif inst.args[0] in holders:
            holders.add(inst)
    elif inst.op == op.Store and inst.args[1] in holders and _is_local(inst.args[0]):
        holders.add(inst.args[0])
    elif inst.op == op.FunctionCall or opcodes.is_construct(inst.op):
        holders.difference_update([each for each in holders if each.op == op.Variable])
    else:
        holders.difference_update([arg for arg in inst.args if arg.op == op.Variable])


def _is_local(pointer: Inst) -> bool:
    return pointer.op == op.Variable and pointer.type.space == StorageClass.Function


def _count_breaks(construct: Inst) -> int:
    count = 0
    for child in tree.children(construct):
        for inst in child:
            if inst.op == opcodes.EXIT_LOOP or inst.op == opcodes.BREAK_IF:
                count += 1
            elif inst.op != opcodes.LOOP:
                count += _count_breaks(inst)
    return count
