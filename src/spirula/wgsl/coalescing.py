"""Gives one name to variables that are copied into each other, if their lives do not overlap.

Each phi has become a variable, so one of the source's variables has several. Two *interfere* if one
is stored while the other is live and holds another value (Chaitin, 1982). Liveness is found for one
variable at a time, by going back from its loads to its stores.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.values import Inst
from spirula.wgsl.usage import Usage
from spirula.wgsl.values import Construct, Scope, Value, Variable, common_scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# A variable that is live at more points than this, for each of its uses, keeps to itself. So the
# search is linear.
_POINTS_PER_USE: Final = 48
# How far back to look for what a variable holds.
_LONGEST_LOOK: Final = 24


class _Point:
    """A load or a store of a variable, or else a place where ways meet."""

    def __init__(self, previous: _Point | None, life: _Life | None, value: Inst | None) -> None:
        self.previous = previous
        # Further predecessors, as indices of points: loops would make a cycle of references.
        self.others: list[int] | None = None
        self.life = life
        # What is loaded or stored.
        self.value = value
        self.is_store = False
        self.position: i64 = 0
        self.index: i64 = 0
        self.visitor: i64 = 0

    def join(self, other: _Point | None) -> None:
        if other is not None:
            if self.others is None:
                self.others = []
            self.others.append(other.index)


class _Life:
    def __init__(self, variable: Variable) -> None:
        self.variable = variable
        self.loads: list[int] = []
        self.is_known = False
        self.rivals: list[Variable] = []
        self.last_access: i64 = 0


def coalesce(usage: Usage, root: Scope) -> None:
    """Also finds the variables that are always stored, which a loop need not keep."""
    copies = usage.copies
    lives: list[_Life] = []
    pairs: list[Variable] = []
    for index in range(0, len(copies), 2):
        if _may_share(copies[index], copies[index + 1]):
            pairs += [_enrolled(copies[index], lives), _enrolled(copies[index + 1], lives)]
    for variable in usage.variables:
        if _is_candidate(variable) and not variable.starts_with_store and _is_in_loop(variable):
            _enrolled(variable, lives)
    if len(lives) == 0:
        return
    flow = _Flow(usage, lives)
    flow.follow(root, flow.entry)
    for life in lives:
        flow.explore(life)
    for index in range(len(pairs) - 2, -1, -2):
        _merge(lives[pairs[index].resolved().life], lives[pairs[index + 1].resolved().life])
    if len(pairs) > 0:
        _check_hoisting(usage, lives, flow.points)


def _enrolled(variable: Variable, lives: list[_Life]) -> Variable:
    if variable.life < 0:
        variable.life = len(lives)
        lives.append(_Life(variable))
    return variable


def _is_candidate(variable: Variable) -> bool:
    return variable.is_plain and len(variable.inst.args) == 0


def _is_in_loop(variable: Variable) -> bool:
    scope = variable.scope
    while scope is not None and not scope.is_loop:
        scope = scope.outer
    return scope is not None


def _may_share(target: Variable, origin: Variable) -> bool:
    """Variables that the source names differently stay apart, and so does a choice among them."""
    if not _is_candidate(target) or not _is_candidate(origin) or origin.is_immutable:
        return False
    if target.is_immutable:
        return target.name != "" and (origin.name == "" or origin.name == target.name)
    return origin.name in ("", target.name) or (target.name == "" and target.writers == 1)


class _Flow:
    def __init__(self, usage: Usage, lives: list[_Life]) -> None:
        self._usage = usage
        self._lives = lives
        self.points: list[_Point] = []
        self.entry = self._add(None, None, None)
        # Where `break` and `continue` lead.
        self._exit = self._again = self.entry

    def _add(self, previous: _Point | None, life: _Life | None, value: Inst | None) -> _Point:
        point = _Point(previous, life, value)
        point.index = len(self.points)
        self.points.append(point)
        return point

    def follow(self, scope: Scope, at: _Point | None) -> _Point | None:
        """Make the points of a scope. None is where control does not come."""
        for step in scope.steps:
            opcode = step.inst.op
            if opcode == op.Load or opcode == op.Store:
                if step.inst.args[0].op == op.Variable:
                    at = self._access(step, at)
            elif isinstance(step, Construct):
                at = self._loop(step, at) if opcode == opcodes.LOOP else self._selection(step, at)
            elif opcodes.is_construct_exit(opcode):
                (self._again if opcode == opcodes.CONTINUE else self._exit).join(at)
                at = at if opcode == opcodes.BREAK_IF else None
            elif opcodes.is_function_exit(opcode):
                at = None
        return at

    def _access(self, step: Value, at: _Point | None) -> _Point | None:
        inst = step.inst
        variable = self._usage.value(inst.args[0])
        if not isinstance(variable, Variable) or variable.life < 0:
            return at
        life = self._lives[variable.life]
        point = self._add(at, life, inst.args[1] if inst.op == op.Store else inst)
        point.position = step.position
        point.is_store = inst.op == op.Store
        if not point.is_store:
            life.loads.append(point.index)
        return point

    def _selection(self, construct: Construct, at: _Point | None) -> _Point | None:
        if construct.inst.op == opcodes.SWITCH:
            outer = self._exit
            merge = self._exit = self._add(None, None, None)
            for arm in construct.arms:
                merge.join(self.follow(arm, at))
            self._exit = outer
            return merge
        first = self.follow(construct.arms[0], at)
        second = self.follow(construct.arms[1], at) if len(construct.arms) > 1 else at
        if first is None or second is None or first is second:
            return first or second
        merge = self._add(first, None, None)
        merge.join(second)
        return merge

    def _loop(self, loop: Construct, at: _Point | None) -> _Point:
        outer_exit, outer_again = self._exit, self._again
        head = self._add(at, None, None)
        after = self._exit = self._add(None, None, None)
        again = self._again = self._add(None, None, None)
        again.join(self.follow(loop.arms[0], head))
        head.join(self.follow(loop.arms[1], again) if len(loop.arms) > 1 else again)
        self._exit, self._again = outer_exit, outer_again
        return after

    def explore(self, life: _Life) -> None:
        variable = life.variable
        points = self.points
        pending = life.loads
        budget = _POINTS_PER_USE * variable.uses
        for index in pending:
            point: _Point | None = points[index]
            while point is not None and point.visitor != variable.identity:
                point.visitor = variable.identity
                budget -= 1 if point.others is None else 1 + len(point.others)
                if budget < 0:
                    return
                other = point.life
                if point.is_store and other is not None:
                    if other is life:
                        break
                    if not _holds(life, point):
                        life.rivals.append(other.variable)
                        other.rivals.append(variable)
                if point.others is not None:
                    pending.extend(point.others)
                point = point.previous
        life.is_known = True
        variable.is_always_stored = self.entry.visitor != variable.identity


def _holds(life: _Life, store: _Point) -> bool:
    """Whether a variable holds the very value that is stored in another."""
    point = store.previous
    for _ in range(_LONGEST_LOOK):
        if point is None or point.others is not None:
            break
        if point.life is life and (point.is_store or point.value is store.value):
            return point.value is store.value
        point = point.previous
    return False


def _merge(first: _Life, second: _Life) -> None:
    if first is second or not first.is_known or not second.is_known:
        return
    if first.variable.uses < second.variable.uses:  # This keeps the chains of `merged` short.
        first, second = second, first
    kept, gone = first.variable, second.variable
    if kept.name and gone.name and kept.name != gone.name:
        return
    rivals = second.rivals
    for index, rival in enumerate(rivals):
        if rival.resolved() is kept:
            rivals[0], rivals[index] = rival, rivals[0]  # The same two often come up again.
            return
    if kept.scope is None or gone.scope is None:
        return
    first.rivals.extend(second.rivals)
    scope = common_scope(kept.scope, gone.scope)
    earlier = kept if kept.first_use > gone.first_use else gone
    kept.starts_with_store = earlier.starts_with_store and earlier.scope is scope
    kept.scope, kept.first_use = scope, earlier.first_use
    kept.last_use = min(kept.last_use, gone.last_use)
    kept.name = kept.name or gone.name
    kept.uses += gone.uses
    kept.writers += gone.writers
    kept.is_always_stored = kept.is_always_stored and gone.is_always_stored
    gone.merged = kept


def _check_hoisting(usage: Usage, lives: list[_Life], points: list[_Point]) -> None:
    """A store cannot pass an access to any of the variables that now share its name."""
    for point in points:
        if point.life is not None and point.value is not None:
            life = lives[point.life.variable.resolved().life]
            value = usage.value(point.value)
            store = value.store
            is_hoisted = store is not None and store.position == point.position
            if is_hoisted and 0 < life.last_access <= value.position:
                value.store = None
            life.last_access = point.position
