"""Finds the loops whose test at the end may as well stand at the start.

LLVM turns `while (c) { ... }` into `if (c) do { ... } while (c)`. The way back is open if the test
compares variables and values from outside the loop, and is known to hold on entry.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes, tree
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.values import Inst
from spirula.wgsl.body import Body
from spirula.wgsl.syntax import Branch, Repetition
from spirula.wgsl.terms import COMPARISON, Binary, Term, negated
from spirula.wgsl.usage import Usage, has_continue
from spirula.wgsl.values import UNKNOWN, Construct, Value, Variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    # A relation and two operands. An operand is a number, or else the identity of a value as text.
    Fact = tuple[str, int | str, int | str]

# Each comparison as a relation, whether that takes its operands the other way round, and whether it
# is negated.
_RELATIONS: Final = {
    op.IEqual: ("!=", False, True), op.INotEqual: ("!=", False, False),
    op.ULessThan: ("u<", False, False), op.UGreaterThanEqual: ("u<", False, True),
    op.UGreaterThan: ("u<", True, False), op.ULessThanEqual: ("u<", True, True),
    op.SLessThan: ("s<", False, False), op.SGreaterThanEqual: ("s<", False, True),
    op.SGreaterThan: ("s<", True, False), op.SLessThanEqual: ("s<", True, True),
}  # fmt: skip
# How many of the conditions around a loop are looked at.
_NEAREST: Final = 4


class Condition:
    """A truth value, and which of the two it is known to be."""

    def __init__(self, test: Inst, holds: bool, outer: Condition | None) -> None:
        while test.op == op.LogicalNot:
            test, holds = test.args[0], not holds
        self.test = test
        self.holds = holds
        # The one that was known before it.
        self.outer = outer


class Rotation:
    def __init__(self, counters: list[Value], repeats_guard: bool) -> None:
        # The operands of the test that are made in the loop.
        self._counters = counters
        self._repeats_guard = repeats_guard

    def apply(self, loop: Repetition) -> None:
        """Move the test, if the body has come out as planned. Called at the end of that body."""
        for counter in self._counters:
            home, store = counter.home, counter.store
            if store is None or home is not store.variable.resolved():
                return
            if home.content != counter.identity:
                return
        last = loop.inner[-1]
        if isinstance(last, Branch) and last.condition.level == COMPARISON:
            loop.inner.pop()
            loop.condition = negated(last.condition) if len(last.inner) > 0 else last.condition
            loop.repeats_guard = self._repeats_guard


def plan_rotation(
    usage: Usage, loop: Construct, known: Condition | None, guard: Condition | None
) -> Rotation | None:
    """Called on entry. `known` holds there, and `guard` is that of the `if` directly around."""
    goes_on = _last_test(loop)
    if goes_on is None or goes_on.test.op not in _RELATIONS:
        return None
    counters = []
    initial = []
    for arg in goes_on.test.args:
        value = usage.value(arg)
        if loop.last_use < value.position < loop.position:
            content = UNKNOWN if value.store is None else value.store.variable.resolved().content
            if content == UNKNOWN:
                return None
            counters.append(value)
            value = usage.with_identity(content)
        elif value.home is not None and _count_writes(usage, loop, value.home) > 0:
            return None
        initial.append(value)
    first = _fact(goes_on, initial[0], initial[1])
    if first is None or len(counters) == 0:
        return None
    if isinstance(first[1], int) and isinstance(first[2], int):
        is_true = first[1] != first[2] if first[0] == "!=" else first[1] < first[2]
        return Rotation(counters, False) if is_true else None
    for _ in range(_NEAREST):
        if known is None:
            break
        args = known.test.args
        if known.test.op in _RELATIONS:
            given = _fact(known, usage.value(args[0]), usage.value(args[1]))
            if given is not None and _implies(given, first):
                return Rotation(counters, known is guard and _implies(first, given))
        known = known.outer
    return None


def take_early_test(body: Body, loop: Construct) -> Term | None:
    """Take a last test of a counter against a number, from before its step, out of the loop.

    LLVM makes `i < 23` of `++i < 24`. The result is the test to begin each iteration with.
    """
    usage, scope = body.usage, loop.arms[0]
    goes_on = _last_test(loop)
    if goes_on is None or goes_on.test.op not in _RELATIONS:
        return None
    # The comparison, after any negations of it.
    tests = [usage.value(scope.steps[-1].inst.args[0])]
    while tests[-1].inst is not goes_on.test:
        tests.append(usage.value(tests[-1].inst.args[0]))
    if any(each.uses > 1 or not each.is_local for each in tests):
        return None
    test = tests[-1]
    old, bound = usage.value(test.inst.args[0]), usage.value(test.inst.args[1])
    fact = _fact(goes_on, old, bound)
    if fact is None or old.inst.op != op.Load or old.position > loop.position:
        return None
    counter = usage.value(old.inst.args[0]) if old.inst.args[0].op == op.Variable else None
    if not isinstance(counter, Variable) or has_continue(tree.children(loop.inst)[0]):
        return None
    counter = counter.resolved()
    step = _only_step(usage, loop, counter, old)
    if step is None or counter.term is None or counter.content == UNKNOWN:
        return None
    start = _operand(usage.with_identity(counter.content), fact[0])
    limit = _limit_after(step, start, fact)
    if limit is None:
        return None
    scope.steps = [each for each in scope.steps[:-1] if each not in tests]
    left = body.with_sign(counter.term, fact[0] == "s<")
    return Binary(left, "<", body.unit.number(left.type, limit), test.inst.type)


def _only_step(usage: Usage, loop: Construct, counter: Variable, old: Value) -> Inst | None:
    """What each iteration stores in the counter, if that is made from the `old` that it held."""
    if _count_writes(usage, loop, counter) != 1:
        return None
    for step in reversed(loop.arms[0].steps):
        inst = step.inst
        if inst.op == op.Store and inst.args[0] is old.inst.args[0]:
            stored = inst.args[1]
            return stored if len(stored.args) == 2 and stored.args[0] is old.inst else None
    return None


def _limit_after(step: Inst, start: int | str, fact: Fact) -> int | None:
    """The bound as the step moves it, if the first test holds and no counter can wrap."""
    relation, _, bound = fact
    amount = known_bits(step.args[1])
    if relation == "!=" or amount is None or isinstance(start, str) or isinstance(bound, str):
        return None
    if step.op == op.IAdd:
        limit, largest = bound + amount, bound + 2 * amount
    elif step.op == op.ShiftLeftLogical and amount < 32 and start >= 0 and bound >= 0:
        limit, largest = bound << amount, bound << 2 * amount
    else:
        return None
    return limit if start < limit and largest < 1 << 31 and amount < 1 << 30 else None


def _last_test(loop: Construct) -> Condition | None:
    """What holds if the loop goes on, where its body ends in an `if` that only breaks."""
    steps = loop.arms[0].steps
    last = steps[-1] if len(steps) > 0 and len(loop.arms) == 1 else None
    if not isinstance(last, Construct) or last.inst.op != opcodes.IF:
        return None
    jumps = last.arms[0].steps + last.arms[1].steps
    if len(jumps) != 1 or jumps[0].inst.op != opcodes.EXIT_LOOP:
        return None
    return Condition(last.inst.args[0], len(last.arms[0].steps) == 0, None)


def _count_writes(usage: Usage, loop: Construct, variable: Variable) -> int:
    written = usage.written[loop.arms[0].first_write : loop.arms[0].last_write]
    return len([each for each in written if each.resolved() is variable])


def _fact(condition: Condition, left: Value, right: Value) -> Fact | None:
    """With `!=`, `u<` or `s<`, or else `u<=` or `s<=` between two values that are no numbers."""
    relation, is_swapped, is_negated = _RELATIONS[condition.test.op]
    first, second = _operand(left, relation), _operand(right, relation)
    if is_swapped:
        first, second = second, first
    if is_negated == condition.holds:
        if relation == "!=":
            return None
        first, second = second, first
        if isinstance(first, int):
            first -= 1
        elif isinstance(second, int):
            second += 1
        else:
            relation += "="
    return "!=" if relation == "u<" and first == 0 else relation, first, second


def _operand(value: Value, relation: str) -> int | str:
    bits = known_bits(value.inst)
    if bits is None:
        return str(value.identity)
    return sign_extended(bits, 32) if relation == "s<" else bits


def _implies(given: Fact, wanted: Fact) -> bool:
    if wanted[0] != "!=":
        return given == wanted
    are_same = (given[1], given[2]) in ((wanted[1], wanted[2]), (wanted[2], wanted[1]))
    return are_same and not given[0].endswith("<=") and not _is_widened(given)


def _is_widened(fact: Fact) -> bool:
    """A bound that has been moved by one may lie outside the type, and then equals nothing."""
    return any(isinstance(each, int) and not 0 <= each < 1 << 31 for each in (fact[1], fact[2]))
