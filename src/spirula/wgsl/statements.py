"""A function's tree as statements, in the shapes that a person would write.

A construct is first written in its general form. `else if`, `while` and `for` are made by changing
lines afterwards, when it has turned out that no `let` stands in their way.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.images import is_handle
from spirula.ir.module import Function
from spirula.ir.tree import If, Loop, Switch
from spirula.ir.values import Inst
from spirula.wgsl.body import FIRST_LOCAL, ORDER, OUTSIDE, REGIONS_OF_A_KIND, Body
from spirula.wgsl.expressions import spell
from spirula.wgsl.memory import reference, root, write_store
from spirula.wgsl.terms import SIMPLE, Term, address, call, negated
from spirula.wgsl.textures import handle
from spirula.wgsl.unit import Unit
from spirula.wgsl.usage import Value, is_ignored, is_only_data_movement, is_transparent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Stands for a line that has been taken back.
REMOVED: Final = ""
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


class _Open:
    """A construct, or the function, one of whose sequences is being written."""

    def __init__(self, inst: Inst, sequences: list[list[Inst]], header: i64, indent: str) -> None:
        self.inst = inst
        self.sequences = sequences
        self.current: i64 = 0
        self.position: i64 = 0
        # The lines that open the construct and the current sequence, and the former's indentation.
        self.header = header
        self.opening = header
        self.indent = indent
        # Whether WGSL's analysis finds that control reaches it, and can go on after it.
        self.is_reached = True
        self.is_left = False
        # Of an `if`: whether it is an `else if`, which its parent closes.
        self.is_chained = False
        # Of a loop: the returns before it, its leading test, and a variable declared just before.
        self.returns: i64 = 0
        self.condition = ""
        self.counter: Value | None = None


class Statements:
    def __init__(self, unit: Unit, function: Function, callees: dict[Inst, Callee]) -> None:
        self.unit = unit
        self.body = Body(unit, True)
        self._function = function
        self._callees = callees
        self._stack: list[_Open] = []
        self._is_reached = True
        self._returns: i64 = 0
        self._has_jumped = False
        self._variables: i64 = 0
        self._declared: Value | None = None
        self._declared_at: i64 = -1

    def new_region(self) -> i64:
        self._variables += 1
        return FIRST_LOCAL << (self._variables % REGIONS_OF_A_KIND)

    def write(self) -> None:
        body = self.body
        stack = self._stack
        stack.append(_Open(self._function, [self._function.tree or []], -1, ""))
        while stack:
            top = stack[-1]
            sequence = top.sequences[top.current]
            depth = len(stack)
            body.is_conditional = depth > 1 or self._has_jumped
            while top.position < len(sequence) and len(stack) == depth:
                top.position += 1
                self._write(sequence[top.position - 1], top)
            if len(stack) == depth:
                body.flush()
                self._end_sequence(top)
        if self._function.result_type.op != op.TypeVoid and self._needs_return():
            self._return_anything()

    def _needs_return(self) -> bool:
        """naga wants a return after a loop, even after one that is never left."""
        lines = self.body.lines
        if lines and lines[-1].startswith("  return"):
            return False
        return self._is_reached or any(line.lstrip().startswith("loop {") for line in lines)

    def _write(self, inst: Inst, top: _Open) -> None:
        body = self.body
        opcode = inst.op
        if is_transparent(inst) or is_ignored(inst):
            return
        body.begin(inst)
        if opcode == op.Store:
            write_store(body, inst)
            if inst.args[0].op == op.Variable:
                self._note_declaration(inst)
        elif (
            opcodes.is_construct(opcode)
            or opcodes.is_construct_exit(opcode)
            or opcodes.is_function_exit(opcode)
        ):
            self._control(inst, top)
        elif opcode == op.Variable:
            self._variable(inst)
        elif opcode == op.FunctionCall:
            self._call(inst)
        elif opcode == op.TerminateInvocation:
            self._control(inst, top)
        elif opcode == op.DemoteToHelperInvocation:
            body.touch(0, OUTSIDE)
            body.line("discard;")
        elif opcode != op.MemoryBarrier:  # The barriers do a fence's work.
            value = body.usage.value(inst)
            if value.is_stable and body.usage.value(inst.args[0]).is_immutable:
                value.is_stable = False  # That variable may itself stand for one that changes.
            if value.uses > 0 or not is_only_data_movement(opcode):
                term = spell(body, inst)
                if term is not None:
                    body.define(value, term)

    def _variable(self, inst: Inst) -> None:
        body = self.body
        variable = body.usage.value(inst)
        if inst.name == "indexable":
            inst.name = ""  # glslang's copy of an array, which SPIR-V can only index in memory.
        if variable.uses == 0 or variable.is_immutable:
            return
        variable.region = self.new_region()
        if inst.args:
            variable.term = body.var(body.take_whole(inst.args[0]), inst.name)
        elif variable.declarer is None:
            name = self.unit.names.in_function(inst.name)
            body.line(f"var {name}: {self.unit.types.name(inst.type.element)};")
            variable.term = Term(name, SIMPLE, inst.type.element)

    def _note_declaration(self, store: Inst) -> None:
        variable = self.body.usage.value(store.args[0])
        if variable.declarer is store and not variable.is_immutable:
            self._declared = variable
            self._declared_at = len(self.body.lines) - 1

    def _call(self, inst: Inst) -> None:
        body = self.body
        callee = self._callees[inst.args[0]]
        reads = callee.reads
        writes = callee.writes
        arguments = []
        for arg in inst.args[1:]:
            type = arg.type.element if arg.type.op == op.TypePointer else arg.type
            if is_handle(type):
                arguments.append(handle(body, arg))
            elif arg.type.is_pointer:
                arguments.append(address(reference(body, arg)))
                writes |= root(body, arg).region
            else:
                arguments.append(body.take(arg))
        body.touch(reads | writes, writes | ORDER if writes != 0 else 0)
        if callee.collective != 0:
            body.cooperate(callee.collective)
        term = call(callee.name, arguments, inst.type)
        value = body.usage.value(inst)
        if value.uses == 0:
            body.line(term.text + ";")
        else:
            body.define(value, term)
        if callee.kills:
            self._after_kill(callee)

    def _after_kill(self, callee: Callee) -> None:
        """`discard` lets the invocation run on, and a loop might never end on what it returns."""
        body = self.body
        self._callees[self._function].kills = True
        in_continuing = any(o.inst.op == opcodes.LOOP and o.current == 1 for o in self._stack)
        if callee.reports_kill and not in_continuing:
            body.flush()
            body.line(f"if {self._kill_flag()} {{")
            body.indent += "  "
            self._return_anything()
            body.indent = body.indent[2:]
            body.line("}")
            self._has_jumped = body.is_conditional = True

    def _kill_flag(self) -> str:
        return self.unit.variable("discarded", "bool")

    def _return_anything(self) -> None:
        type = self._function.result_type
        if type.op == op.TypeVoid:
            self.body.line("return;")
        else:
            zero = self.unit.constant(self.unit.module.constants.zero(type))
            self.body.line(f"return {zero.text};")

    def _control(self, inst: Inst, top: _Open) -> None:
        body = self.body
        opcode = inst.op
        operand = body.take_whole(inst.args[0]) if inst.args else None
        body.flush()
        if isinstance(inst, Loop):
            self._open_loop(inst)
        elif operand is None:
            self._jump(opcode, top)
        elif isinstance(inst, If):
            self._open_if(inst, operand, top)
        elif isinstance(inst, Switch):
            if len(inst.cases) > _MAX_CASES:
                construct = f"a switch of more than {_MAX_CASES} cases, with its default"
                self.unit.refuse(inst, construct, "split the switch")
            body.line(f"switch {operand.text} {{")
            self._open_case(self._open(inst, [case.body for case in inst.cases]), inst)
        elif opcode == opcodes.BREAK_IF:
            body.line(f"break if {operand.text};")
            top.is_left = True
        else:
            body.line(f"return {operand.text};")
            self._returned()

    def _jump(self, opcode: i64, top: _Open) -> None:
        body = self.body
        if opcode == op.Unreachable:
            return
        if opcode == opcodes.CONTINUE:
            if top.inst.op != opcodes.LOOP:
                body.line("continue;")
                self._is_reached = False
        elif opcode == opcodes.EXIT_LOOP or opcode == opcodes.EXIT_SWITCH:
            if top.inst.op != opcodes.SWITCH:
                body.line("break;")
                target = next(o for o in reversed(self._stack) if o.inst.op != opcodes.IF)
                target.is_left = target.is_left or self._is_reached
                self._is_reached = False
        else:
            if opcode != op.Return:
                self._kill()
            if top.inst is not self._function or self._function.result_type.op != op.TypeVoid:
                self._return_anything()
            self._returned()

    def _kill(self) -> None:
        own = self._callees[self._function]
        own.kills = True
        self.body.touch(0, OUTSIDE)
        self.body.line("discard;")
        if own.reports_kill:
            self.body.line(f"{self._kill_flag()} = true;")

    def _returned(self) -> None:
        if self._is_reached:
            self._returns += 1
        self._is_reached = False
        self._has_jumped = True

    def _open(self, inst: Inst, sequences: list[list[Inst]]) -> _Open:
        """Enter a construct whose first line has just been written."""
        body = self.body
        opened = _Open(inst, sequences, len(body.lines) - 1, body.indent)
        opened.is_reached = self._is_reached
        body.indent += "  "
        self._stack.append(opened)
        return opened

    def _open_if(self, inst: If, condition: Term, top: _Open) -> None:
        body = self.body
        arms = [inst.then, inst.otherwise]
        if not inst.then and inst.otherwise:
            arms.reverse()
            condition = negated(condition)
        is_first = top.opening == len(body.lines) - 1
        is_chained = (
            is_first
            and top.inst.op == opcodes.IF
            and top.current == 1
            and top.position == len(top.sequences[1])
        )
        if is_chained:
            body.lines.pop()
            body.indent = top.indent
            body.line(f"}} else if {condition.text} {{")
        else:
            body.line(f"if {condition.text} {{")
        is_exit = not arms[1] and len(arms[0]) == 1 and arms[0][0].op == opcodes.EXIT_LOOP
        if is_exit and is_first and top.inst.op == opcodes.LOOP:
            top.condition = negated(condition).text
        self._open(inst, arms if arms[1] else arms[:1]).is_chained = is_chained
        if is_chained:
            top.opening = -1

    def _open_case(self, top: _Open, inst: Switch) -> None:
        case = inst.cases[top.current]
        labels = [self.unit.number(inst.args[0].type, value).text for value in case.values]
        if case.is_default:
            labels.append("default")
        self.body.indent = top.indent + "  "
        self.body.line("default {" if labels == ["default"] else f"case {', '.join(labels)} {{")
        self.body.indent += "  "

    def _open_loop(self, inst: Loop) -> None:
        body = self.body
        counter = self._declared if self._declared_at == len(body.lines) - 1 else None
        body.line("loop {")
        opened = self._open(inst, [inst.body, inst.continuing])
        opened.returns = self._returns
        if counter is not None and counter.last_use > body.usage.value(inst).last_use:
            opened.counter = counter

    def _end_sequence(self, top: _Open) -> None:
        body = self.body
        inst = top.inst
        if inst is self._function:
            self._stack.pop()
            return
        if inst.op != opcodes.LOOP:
            top.is_left = top.is_left or self._is_reached
        if inst.op == opcodes.SWITCH:
            body.lines.append(top.indent + "  }")
        if top.current + 1 == len(top.sequences):
            self._close(top)
            return
        top.current += 1
        top.position = 0
        self._is_reached = top.is_reached
        if isinstance(inst, Switch):
            self._open_case(top, inst)
        elif inst.op == opcodes.IF:
            body.lines.append(top.indent + "} else {")
        else:
            body.line("continuing {")
            body.indent += "  "
        top.opening = len(body.lines) - 1

    def _close(self, top: _Open) -> None:
        body = self.body
        self._stack.pop()
        if top.inst.op == opcodes.LOOP:
            self._shape_loop(top)
        elif top.inst.op == opcodes.IF:
            if len(top.sequences) == 1:
                top.is_left = top.is_reached
            elif top.opening == len(body.lines) - 1:
                body.lines.pop()
        self._is_reached = top.is_left
        body.indent = top.indent
        if not top.is_chained:
            body.line("}")

    def _shape_loop(self, top: _Open) -> None:
        lines = self.body.lines
        steps = len(lines) - 1 - top.opening
        step = lines[-1].strip()[:-1] if steps == 1 else ""
        is_plain_step = not step.startswith(("let ", "var ", "break ", "discard"))
        is_for = steps == 1 and is_plain_step and top.inst not in self.body.usage.carrying
        if steps == 0 or (is_for and top.condition):
            del lines[top.opening :]
        else:
            lines.append(top.indent + "  }")
        if top.condition and (steps == 0 or is_for):
            for line in range(top.header + 1, top.header + 4):
                lines[line] = REMOVED
            start = ""
            if steps == 1 and top.counter is not None:
                start = lines[top.header - 1].strip()[:-1]
                lines[top.header - 1] = REMOVED
            head = f"for ({start}; {top.condition}; {step})" if steps else f"while {top.condition}"
            lines[top.header] = f"{top.indent}{head} {{"
        elif not top.is_left and top.returns == self._returns:
            # Tint refuses a loop that it can see never ends.
            lines[top.header] += f"\n{top.indent}  if false {{ break; }}"
            top.is_left = top.is_reached
