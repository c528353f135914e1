"""What the instructions that a pass has added mean. Any that is not understood is a fault.

Glue has no effect but on variables of its own, each of which is one of three things:

- A *flag* starts false, is tested once, and is only set on the way to that test. See `flags`.
- A *home* is stored to once, right where a value is defined. So it always holds that value.
- Any other holds what the edge in hand has stored in it, as for a phi or a selector. What an
  earlier edge left there counts as unknown.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import reversed_edges
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.graph import Phi
from spirula.ir.printer import describe
from spirula.ir.values import Inst, Type
from spirula.proof.layout import Layout, Run


class Glue:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._before = layout.before
        self._is_tree = layout.before.function.tree is not None
        # For each load of a home, its value.
        self._reloads: dict[Inst, Inst] = {}
        self.has_flags = False
        # The glue that has been shown to be a copy, and of what.
        self._copies: dict[Inst, Inst] = {}
        self._operands: dict[Inst, list[Inst]] = {}
        self._dominators: Dominators | None = None
        # What now stands for the old phis.
        self._phis: set[Inst] = set()
        for marker in self._before.markers:
            if marker.phis is not None:
                self._phis.update([replacement(phi) for phi in marker.phis])
        steps: set[Inst] = set()
        for variable, accesses in self._sort().items():
            if _has_initializer(variable):
                self._add_flag(variable, accesses)
            elif not self._add_home(accesses):
                steps.update(accesses)
        for inst, run in layout.glue.items():
            if inst in steps or inst.op == op.ControlBarrier:
                self._add_step(inst, run)

    def _add_step(self, inst: Inst, run: Run) -> None:
        """Steps come before a block's code. So that phis act at once, their loads come last."""
        if run.steps is None:
            run.steps = []
        elif inst.op == op.Store and run.steps[-1].op == op.Load:
            raise self._unexplained(inst)
        if inst in self._layout.amid_code:
            raise self._unexplained(inst)
        run.steps.append(inst)

    def _unexplained(self, inst: Inst) -> AssertionError:
        return self._before.fault(f"nothing explains '{describe(inst)}'")

    def _sort(self) -> dict[Inst, list[Inst]]:
        """The loads and stores of each new variable, in the order of the text."""
        glue, old = self._layout.glue, self._before.variables
        accesses: dict[Inst, list[Inst]] = {}
        for inst, run in glue.items():
            if opcodes.is_variable(inst.op):
                if self._is_tree and (run.number > 0 or inst in self._layout.amid_code):
                    raise self._unexplained(inst)
                if inst not in old:
                    accesses[inst] = []
        for inst in glue:
            if inst.op in (op.Load, op.Store) and inst.args[0] in accesses:
                held = inst if inst.op == op.Load else inst.args[1]
                if held.type is not _held_type(inst.args[0]):
                    raise self._unexplained(inst)
                accesses[inst.args[0]].append(inst)
            elif not (opcodes.is_variable(inst.op) or _is_allowed(inst)):
                raise self._unexplained(inst)
        for variable in old:
            if variable not in glue:
                raise self._before.fault(f"'{describe(variable)}' is gone")
        return accesses

    def _add_flag(self, variable: Inst, accesses: list[Inst]) -> None:
        """In a loop it must be cleared as each iteration starts, so it never outlives its test."""
        glue = self._layout.glue
        is_false = variable.args[-1].type.op == op.TypeBool and known_bits(variable.args[-1]) == 0
        if not (self._is_tree and is_false and accesses and accesses[-1].op == op.Load):
            raise self._unexplained(variable)
        guard = glue[accesses[-1]]
        stores = accesses[:-1]
        if guard.loop is not None:
            if not stores or glue[stores[0]] is not guard.loop or not _stores(stores[0], 0):
                raise self._before.fault(f"its loop does not clear the flag {variable.name}")
            stores = stores[1:]
        for store in stores:
            run = glue[store]
            if not _stores(store, 1):
                raise self._unexplained(store)
            if run.sets is None:
                run.sets = []
            run.sets.append(guard.number)
        if guard.exit is None or len(guard.targets) != 2 or guard.cases is not None:
            raise self._unexplained(accesses[-1])
        tested, is_negated = self.without_negation(guard.exit.args[0])
        if tested is not accesses[-1]:
            raise self._unexplained(accesses[-1])
        guard.if_false = 0 if is_negated else 1
        self.has_flags = True

    def without_negation(self, condition: Inst) -> tuple[Inst, bool]:
        """Also says whether the glue had negated it."""
        if condition.op == op.LogicalNot and condition in self._layout.glue:
            return condition.args[0], True
        return condition, False

    def _add_home(self, accesses: list[Inst]) -> bool:
        stores = [inst for inst in accesses if inst.op == op.Store]
        if len(stores) != 1:
            return False
        value = stores[0].args[1]
        is_original = value in self._phis or self._layout.marker_of(value) is not None
        if not is_original or self._layout.definition(value) is not self._layout.glue[stores[0]]:
            return False
        for inst in accesses:
            if inst.op == op.Load:
                self._reloads[inst] = value
        return True

    def is_same(self, found: Inst, old: Inst) -> bool:
        """Whether `found`, wherever it is in sight, has the value that the operand `old` had.

        A copy may be a load of the value's home, a phi of copies, or the same pure operation on
        copies. A cycle of phis may assume what is to be shown, as it makes no value of its own.
        """
        if found is replacement(old):
            return True
        assumed: dict[Inst, Inst] = {}
        pending = [(found, replacement(old))]
        while pending:
            copy, value = pending.pop()
            if copy is value or self._copies.get(copy) is value or assumed.get(copy) is value:
                continue
            run = self._layout.glue.get(copy)
            if run is None or copy in assumed or copy.type is not value.type:
                return False
            if self._may_be_stale(run, value):
                return False
            assumed[copy] = value
            if copy in self._reloads:
                pending.append((self._reloads[copy], value))
            elif isinstance(copy, Phi):
                pending.extend([(arg, value) for arg in self._arriving(copy)])
            elif _is_repeatable(copy) and (copy.op, copy.literals) == (value.op, value.literals):
                operands = self._old_operands(value)
                if operands is None or len(operands) != len(copy.args):
                    return False
                for position, operand in enumerate(operands):
                    pending.append((copy.args[position], replacement(operand)))
            else:
                return False
        self._copies.update(assumed)
        return True

    def _may_be_stale(self, copy: Run, value: Inst) -> bool:
        """Whether the value can be defined anew between a copy of it and a use of that copy.

        All that can run in between is dominated by the copy, and in a tree it stands later.
        """
        definition = self._layout.definition(value)
        if definition is None:
            return False
        if self._is_tree:
            return definition.number >= copy.number
        return self._dominance().dominates(copy.number, definition.number)

    def _arriving(self, phi: Phi) -> list[Inst]:
        """What it can take: nothing comes from a block that is never reached."""
        dominators = self._dominance()
        starts = self._layout.start_of
        return [
            phi.args[n]
            for n in range(len(phi.args))
            if dominators.is_reachable(starts[phi.sources[n]].number)
        ]

    def _old_operands(self, value: Inst) -> list[Inst] | None:
        marker = self._layout.marker_of(value)
        if marker is not None and value not in self._operands:
            start = 0
            for inst in marker.code:
                self._operands[inst] = marker.operands[start : start + len(inst.args)]
                start += len(inst.args)
        return self._operands.get(value)

    def _dominance(self) -> Dominators:
        if self._dominators is None:
            successors = [[target.number for target in run.targets] for run in self._layout.runs]
            self._dominators = Dominators(successors, reversed_edges(successors))
        return self._dominators


def replacement(old: Inst) -> Inst:
    """What is said to stand for an operand. This is the only hint taken, and `walk` checks it."""
    return old.resolved() if old.forward is not None and old.op == op.Phi else old


def _held_type(variable: Inst) -> Type:
    return variable.type.element if variable.op == op.Variable else variable.args[0].type


def _has_initializer(variable: Inst) -> bool:
    return len(variable.args) > (0 if variable.op == op.Variable else 1)


def _stores(inst: Inst, bit: int) -> bool:
    return inst.op == op.Store and known_bits(inst.args[1]) == bit


def _is_allowed(inst: Inst) -> bool:
    """Whether it may stand in the glue. A barrier may, since `walk` counts those."""
    return _is_repeatable(inst) or inst.op in (op.Phi, op.ControlBarrier)


def _is_repeatable(inst: Inst) -> bool:
    """Whether it has no effect, and gives the same result whenever it has the same operands."""
    if inst.op == op.Load:
        return inst.args[0].type.space == StorageClass.UniformConstant
    return opcodes.is_pure(inst.op) or inst.op == op.ImageTexelPointer
