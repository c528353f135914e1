"""A function's tree as statements. It recurses on the tree, whose depth is bounded."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.images import is_handle
from spirula.ir.module import Function
from spirula.ir.tree import Switch
from spirula.ir.values import Inst
from spirula.wgsl.body import LOOPS, ORDER, OUTSIDE, Body
from spirula.wgsl.expressions import spell
from spirula.wgsl.memory import assign, reference, root
from spirula.wgsl.needs import CASES
from spirula.wgsl.rotation import Condition, plan_rotation, take_early_test
from spirula.wgsl.syntax import OTHER, Branch, Compound, Repetition, Statement
from spirula.wgsl.terms import RUNTIME, Binary, Term, address, call, negated
from spirula.wgsl.textures import handle
from spirula.wgsl.unit import Unit
from spirula.wgsl.values import Construct, Scope, Value, Variable
from spirula.wgsl.variables import define, read_variable, write_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Tint's limit. It counts clauses, the default too, however many values each has.
_MAX_CASES: Final = 16383


class Callee:
    """What callers need to know of a function."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.reads: i64 = 0
        self.writes: i64 = 0
        self.collective: i64 = 0
        # Whether it may end the invocation, and whether its callers then need to be told.
        self.kills = False
        self.reports_kill = False
        self.callees: list[Function] = []
        self.globals: list[Inst] = []


class Statements:
    def __init__(self, unit: Unit, function: Function, callees: dict[Inst, Callee]) -> None:
        self.unit = unit
        self.usage = unit.usage
        self.body = Body(unit, True)
        self._function = function
        self._callees = callees
        # Whether WGSL's analysis finds that control comes here, and that it leaves the innermost
        # loop or switch.
        self.is_reached = True
        self._is_left = False
        self._returns: i64 = 0
        self._has_jumped = False
        self._has_continue = False
        self._in_continuing = False
        # The conditions that hold here, and that of the `if` whose arm this is.
        self._known: Condition | None = None
        self._guard: Condition | None = None

    def write(self, scope: Scope) -> list[Statement]:
        body = self.body
        outer, known = body.statements, self._known
        body.statements = scope.statements
        self._steps(scope)
        body.flush()
        body.statements = outer
        self._known = known
        return scope.statements

    def _steps(self, scope: Scope) -> None:
        body = self.body
        for step in scope.steps:
            inst = step.inst
            opcode = inst.op
            body.is_conditional = scope.depth > 0 or self._has_jumped
            body.begin(inst)
            if opcode == op.Store:
                variable = self._variable(inst.args[0])
                if variable is None:
                    assign(body, inst.args[0], body.take_whole(inst.args[1]))
                else:
                    write_variable(body, variable, inst.args[1])
            elif isinstance(step, Construct):
                self._construct(step)
            elif opcode == op.FunctionCall:
                self._call(step)
            elif opcodes.is_construct_exit(opcode):
                self._jump(inst)
            elif opcodes.is_function_exit(opcode) or opcode == op.TerminateInvocation:
                self._leave(inst, scope)
            elif opcode == op.DemoteToHelperInvocation:
                body.touch(0, OUTSIDE)
                body.line("discard;")
            else:
                variable = None if step.origin is None else step.origin.resolved()
                if variable is not None and not variable.is_immutable:
                    read_variable(body, step, variable)
                else:
                    term = spell(body, inst)
                    if term is not None:
                        define(body, step, term)
        scope.steps = []  # They refer back to the scope, and the collector may be paused.

    def _variable(self, pointer: Inst) -> Variable | None:
        if pointer.op != op.Variable:
            return None
        value = self.usage.value(pointer)
        return value.resolved() if isinstance(value, Variable) else None

    def _call(self, value: Value) -> None:
        body = self.body
        inst = value.inst
        callee = self._callees[inst.args[0]]
        writes = callee.writes
        arguments = []
        passed: list[Value] = []
        for position in range(1, len(inst.args)):
            arg = inst.args[position]
            if is_handle(arg.type.element if arg.type.op == op.TypePointer else arg.type):
                arguments.append(handle(body, arg))
            elif arg.type.is_pointer:
                arguments.append(address(reference(body, arg)))
                passed.append(root(body, arg))
            else:
                arguments.append(body.take(arg))
        for pointer in passed:
            writes |= pointer.region
            body.note_change(pointer)
        body.touch(callee.reads | writes, writes | ORDER if writes != 0 else 0)
        if callee.collective != 0:
            body.cooperate(callee.collective)
        term = call(callee.name, arguments, inst.type)
        if value.uses == 0:
            body.line(term.text + ";")
        else:
            define(body, value, term)
        if callee.kills:
            self._after_kill(callee)

    def _after_kill(self, callee: Callee) -> None:
        """`discard` lets the invocation run on, and a loop might never end on what it returns."""
        self._callees[self._function].kills = True
        if callee.reports_kill and not self._in_continuing:
            self.body.flush()
            leave = Statement(self.any_return(), OTHER, "")
            self.body.statements.append(Compound(f"if {self._kill_flag()}", [leave]))
            self._has_jumped = True

    def _kill_flag(self) -> str:
        return self.unit.variable("discarded", "bool")

    def any_return(self) -> str:
        type = self._function.result_type
        if type.op == op.TypeVoid:
            return "return;"
        return f"return {self.unit.constant(self.unit.module.constants.zero(type)).text};"

    def _leave(self, inst: Inst, scope: Scope) -> None:
        body = self.body
        if inst.op == op.Unreachable:
            return
        result = body.take_whole(inst.args[0]) if len(inst.args) > 0 else None
        body.flush()
        if result is not None:
            body.line(f"return {result.text};")
        else:
            if inst.op != op.Return:
                self._kill()
            if scope.depth > 0 or self._function.result_type.op != op.TypeVoid:
                body.line(self.any_return())
        if self.is_reached:
            self._returns += 1
        self.is_reached = False
        self._has_jumped = True

    def _kill(self) -> None:
        own = self._callees[self._function]
        own.kills = True
        self.body.touch(0, OUTSIDE)
        self.body.line("discard;")
        if own.reports_kill:
            self.body.line(f"{self._kill_flag()} = true;")

    def _jump(self, inst: Inst) -> None:
        body = self.body
        condition = body.take_whole(inst.args[0]) if inst.op == opcodes.BREAK_IF else None
        body.flush()
        if condition is not None:
            body.line(f"break if {condition.text};")
            self._is_left = True
            return
        if inst.op == opcodes.CONTINUE:
            body.line("continue;")
            self._has_continue = True
        else:
            body.line("break;")
            self._is_left = self._is_left or self.is_reached
        self.is_reached = False

    def _construct(self, construct: Construct) -> None:
        body = self.body
        inst = construct.inst
        guard = self._guard
        if inst.op == opcodes.LOOP:
            body.flush()
            self._loop(construct)
        elif inst.op == opcodes.IF:
            self._if(construct, body.take_whole(inst.args[0]))
        elif isinstance(inst, Switch):
            self._switch(construct, inst, body.take_whole(inst.args[0]))
        else:
            self._short_circuit(construct)
        self._guard = guard

    def _if(self, construct: Construct, condition: Term) -> None:
        body, contents = self.body, self.body.contents
        body.flush()
        is_reached, moment = self.is_reached, contents.now
        changed: list[Variable] = []
        then, otherwise = construct.arms[0], construct.arms[1]
        test, known = construct.inst.args[0], self._known
        # The arm after which control does not go on, and how many there are.
        stopping, stops = then, 0
        for arm in construct.arms:
            if len(arm.steps) > 0:
                self._known = self._guard = Condition(test, arm is then, known)
                self.is_reached = is_reached
                self.write(arm)
                if is_reached and not self.is_reached:
                    stopping, stops = arm, stops + 1
                contents.undo(moment, changed if self.is_reached == is_reached else None)
        contents.forget(changed)
        self._known = Condition(test, stopping is otherwise, known) if stops == 1 else known
        self.is_reached = is_reached and stops < 2
        body.statements.append(Branch(condition, then.statements, otherwise.statements))

    def _short_circuit(self, construct: Construct) -> None:
        """It is one expression unless its second operand takes statements."""
        body = self.body
        inst, right = construct.inst, construct.arms[0]
        first = body.take(inst.args[0])
        reads, writes = body.reads, body.writes
        body.flush()
        outer, moment = body.statements, body.contents.now
        body.statements = right.statements
        self._steps(right)
        body.begin(inst)
        second = body.take_whole(inst.args[1])
        body.flush()
        body.statements = outer
        changed: list[Variable] = []
        body.contents.undo(moment, changed)
        body.contents.forget(changed)
        is_and = inst.op == op.LogicalAnd
        has_statements = any(each.text or each.copies for each in right.statements)
        if has_statements or body.writes != 0 or first.stage != RUNTIME:
            body.reads, body.writes = reads, writes
            result = body.var(first)
            right.statements.append(Statement(f"{result.text} = {second.text};", OTHER, ""))
            outer.append(Branch(result if is_and else negated(result), right.statements, []))
            construct.term = result
        else:
            body.reads, body.writes, body.stage = body.reads | reads, writes, RUNTIME
            body.define(construct, Binary(first, "&&" if is_and else "||", second, inst.type))

    def _switch(self, construct: Construct, inst: Switch, selector: Term) -> None:
        body, unit = self.body, self.unit
        body.flush()
        if len(inst.cases) > _MAX_CASES:
            what = f"a switch of more than {_MAX_CASES} cases, with its default"
            unit.refuse(inst, what, "split the switch")
        unit.needs.note(inst, CASES, 1 + sum([len(case.values) for case in inst.cases]))
        is_reached, was_left, moment = self.is_reached, self._is_left, body.contents.now
        self._is_left, self._guard = False, None
        clauses: list[Statement] = []
        for index, case in enumerate(inst.cases):
            labels = [unit.number(inst.args[0].type, value).text for value in case.values]
            if case.is_default:
                labels.append("default")
            head = "default" if labels == ["default"] else "case " + ", ".join(labels)
            arm = construct.arms[index]
            if len(arm.steps) > 0 and arm.steps[-1].inst.op == opcodes.EXIT_SWITCH:
                arm.steps.pop()
            self.is_reached = is_reached
            clauses.append(Compound(head, self.write(arm)))
            self._is_left = self._is_left or self.is_reached
            body.contents.undo(moment)
        self._forget_written(construct.arms[0], construct.arms[-1])
        self.is_reached, self._is_left = self._is_left, was_left
        body.statements.append(Compound("switch " + selector.text, clauses))

    def _loop(self, construct: Construct) -> None:
        body = self.body
        first, last = construct.arms[0], construct.arms[-1]
        condition = take_early_test(body, construct)
        rotation = None
        if condition is None:
            rotation = plan_rotation(self.usage, construct, self._known, self._guard)
        is_reached, returns = self.is_reached, self._returns
        was_left, had_continue = self._is_left, self._has_continue
        self._is_left, self._has_continue = is_reached and condition is not None, False
        self._guard = None
        self._forget_written(first, last)
        moment = body.contents.now
        loop = Repetition(self.write(first), [], construct.last_use)
        loop.condition, loop.has_continue = condition, self._has_continue
        if last is not first:
            self._forget_written(first, first)
            was_in_continuing, self._in_continuing = self._in_continuing, True
            self.is_reached = is_reached
            loop.continuing = self.write(last)
            self._in_continuing = was_in_continuing
        elif rotation is not None and self.is_reached and not loop.has_continue:
            rotation.apply(loop)
        body.contents.undo(moment)
        self._forget_written(first, last)
        body.all_reads |= LOOPS
        if not self._is_left and returns == self._returns:
            # Tint refuses a loop that it can see never ends.
            loop.inner.insert(0, Statement("if false { break; }", OTHER, ""))
            self._is_left = is_reached
        self.is_reached, self._is_left, self._has_continue = self._is_left, was_left, had_continue
        body.statements.append(loop)

    def _forget_written(self, first: Scope, last: Scope) -> None:
        self.body.contents.forget(self.usage.written[last.first_write : first.last_write])
