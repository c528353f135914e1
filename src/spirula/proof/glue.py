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
from spirula.proof.snapshot import replacement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Glue:
    """Its lists go by the numbers of the glue."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._before = layout.before
        self.has_flags = False
        count = len(layout.glue)
        # For each load of a home, its value.
        self._reloads: list[Inst | None] = [None] * count
        # Whether it stands for an old phi.
        self._is_phi = [False] * count
        # The glue that has been shown to be a copy, and of what.
        self._copies: dict[Inst, Inst] = {}
        self._operands: dict[Inst, list[Inst]] = {}
        self._dominators: Dominators | None = None
        for marker in self._before.markers:
            if marker.phis is not None:
                for phi in marker.phis.phis:
                    number = layout.glue_number(replacement(phi))
                    if number >= 0:
                        self._is_phi[number] = True
        self._is_step = [False] * count
        self._explain()

    def _explain(self) -> None:
        layout, is_step = self._layout, self._is_step
        number: i64 = 0
        for accesses in self._sort():
            if accesses is not None and _has_initializer(layout.glue[number]):
                self._add_flag(layout.glue[number], accesses)
            elif accesses is not None and not self._add_home(accesses):
                for inst in accesses:
                    is_step[layout.glue_number(inst)] = True
            elif is_step[number]:  # Its variable came before it.
                self._add_step(number)
            number += 1

    def _add_step(self, number: i64) -> None:
        """Steps come before a block's code. So that phis act at once, their loads come last."""
        inst, run = self._layout.glue[number], self._layout.glue_runs[number]
        if run.steps is None:
            run.steps = []
        elif inst.op == op.Store and run.steps[-1].op == op.Load:
            raise self._unexplained(inst)
        if number >= run.amid_code:
            raise self._unexplained(inst)
        run.steps.append(inst)

    def _unexplained(self, inst: Inst) -> AssertionError:
        return self._before.fault(f"nothing explains '{describe(inst)}'")

    def _sort(self) -> list[list[Inst] | None]:
        """For each new variable, its loads and stores in the order of the text."""
        layout = self._layout
        is_old = [False] * len(layout.glue)
        for variable in self._before.variables:
            old = layout.glue_number(variable)
            if old < 0:
                raise self._before.fault(f"'{describe(variable)}' is gone")
            is_old[old] = True
        found: list[list[Inst] | None] = [None] * len(layout.glue)
        # A barrier loop has one barrier that is not code. No other pass adds or moves any.
        may_wait = self._before.stops is not None
        number: i64 = 0
        for inst in layout.glue:
            if opcodes.is_variable(inst.op):
                self._check_variable(inst, number, is_old[number])
                if not is_old[number]:
                    found[number] = []
            elif inst.op == op.ControlBarrier and may_wait:
                self._is_step[number], may_wait = True, False
            elif not self._add_access(inst, found) and not self._is_allowed(inst):
                raise self._unexplained(inst)
            number += 1
        return found

    def _check_variable(self, variable: Inst, number: i64, is_old: bool) -> None:
        """It stands before all else, but a pass that keeps the blocks may leave an old one."""
        layout = self._layout
        if is_old and not layout.is_tree and self._before.stops is None:
            return
        run = layout.glue_runs[number]
        leads = number == 0 or opcodes.is_variable(layout.glue[number - 1].op)
        is_own = is_old or variable.type.space == StorageClass.Function
        if not (is_own and leads and run.number == 0 and number < run.amid_code):
            raise self._unexplained(variable)

    def _add_access(self, inst: Inst, found: list[list[Inst] | None]) -> bool:
        if inst.op != op.Load and inst.op != op.Store:
            return False
        variable = inst.args[0]
        number = self._layout.glue_number(variable)
        accesses = None if number < 0 else found[number]
        held = inst if inst.op == op.Load else inst.args[1]
        if accesses is None or held.type is not _held_type(variable):
            return False
        accesses.append(inst)
        return True

    def _is_allowed(self, inst: Inst) -> bool:
        return _is_repeatable(inst) or (inst.op == op.Phi and not self._layout.is_tree)

    def _run_of(self, inst: Inst) -> Run:
        return self._layout.glue_runs[self._layout.glue_number(inst)]

    def _add_flag(self, variable: Inst, accesses: list[Inst]) -> None:
        """In a loop it must be cleared as each iteration starts, so it never outlives its test."""
        is_false = variable.args[-1].type.op == op.TypeBool and known_bits(variable.args[-1]) == 0
        if not (self._layout.is_tree and is_false and accesses and accesses[-1].op == op.Load):
            raise self._unexplained(variable)
        guard = self._run_of(accesses[-1])
        stores = accesses[:-1]
        if guard.loop is not None:
            if not stores or self._run_of(stores[0]) is not guard.loop or not _stores(stores[0], 0):
                raise self._before.fault(f"its loop does not clear the flag {variable.name}")
            stores = stores[1:]
        for store in stores:
            run = self._run_of(store)
            if not _stores(store, 1):
                raise self._unexplained(store)
            if run.sets is None:
                run.sets = []
            run.sets.append(guard.number)
        if guard.exit is None or guard.otherwise is None:
            raise self._unexplained(accesses[-1])
        condition = guard.exit.args[0]
        is_negated = self.is_negation(condition)
        if (condition.args[0] if is_negated else condition) is not accesses[-1]:
            raise self._unexplained(accesses[-1])
        guard.if_false = guard.next if is_negated else guard.otherwise
        self.has_flags = True

    def is_negation(self, condition: Inst) -> bool:
        """Whether it is one that the pass has added."""
        return condition.op == op.LogicalNot and self._layout.glue_number(condition) >= 0

    def _add_home(self, accesses: list[Inst]) -> bool:
        layout = self._layout
        store: Inst | None = None
        for inst in accesses:
            if inst.op == op.Store:
                if store is not None:
                    return False
                store = inst
        if store is None:
            return False
        value = store.args[1]
        number = layout.glue_number(value)
        is_original = layout.is_code(value) if number < 0 else self._is_phi[number]
        if not is_original or layout.definition(value) is not self._run_of(store):
            return False
        for inst in accesses:
            if inst is not store:
                self._reloads[layout.glue_number(inst)] = value
        return True

    def is_same(self, found: Inst, old: Inst) -> bool:
        """Whether `found`, wherever it is in sight, has the value that the operand `old` had.

        A copy may be a load of the value's home, a phi of copies, or the same pure operation on
        copies. A cycle of phis may assume what is to be shown, as it makes no value of its own.
        """
        value = replacement(old)
        if found is value:
            return True
        number = self._layout.glue_number(found)
        if number >= 0 and self._reloads[number] is value:
            return not self._may_be_stale(self._layout.glue_runs[number], value)
        return number >= 0 and self._is_copy(found, value)

    def _is_copy(self, found: Inst, original: Inst) -> bool:
        assumed: dict[Inst, Inst] = {}
        pending = [(found, original)]
        while pending:
            copy, value = pending.pop()
            if copy is value or self._copies.get(copy) is value or assumed.get(copy) is value:
                continue
            number = self._layout.glue_number(copy)
            if number < 0 or copy in assumed or copy.type is not value.type:
                return False
            if self._may_be_stale(self._layout.glue_runs[number], value):
                return False
            assumed[copy] = value
            reloaded = self._reloads[number]
            if reloaded is not None:
                pending.append((reloaded, value))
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
        if self._layout.is_tree:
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
        run = self._layout.definition(value) if self._layout.is_code(value) else None
        if run is not None and run.marker is not None and value not in self._operands:
            start = run.marker.code_operands
            for inst in run.marker.code:
                self._operands[inst] = self._before.operands[start : start + len(inst.args)]
                start += len(inst.args)
        return self._operands.get(value)

    def _dominance(self) -> Dominators:
        if self._dominators is None:
            successors = [[each.number for each in run.successors()] for run in self._layout.runs]
            self._dominators = Dominators(successors, reversed_edges(successors))
        return self._dominators


def _held_type(variable: Inst) -> Type:
    return variable.type.element if variable.op == op.Variable else variable.args[0].type


def _has_initializer(variable: Inst) -> bool:
    return len(variable.args) > (0 if variable.op == op.Variable else 1)


def _stores(inst: Inst, bit: int) -> bool:
    return inst.op == op.Store and known_bits(inst.args[1]) == bit


def _is_repeatable(inst: Inst) -> bool:
    """Whether it has no effect, and gives the same result whenever it has the same operands."""
    if inst.op == op.Load:
        return inst.args[0].type.space == StorageClass.UniformConstant
    return opcodes.is_pure(inst.op) or inst.op == op.ImageTexelPointer
