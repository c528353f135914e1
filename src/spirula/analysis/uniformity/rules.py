"""Applies the rules of the WGSL specification's section "Uniformity" to a module of trees.

The module is in the form that the WGSL writer takes: stage inputs are parameters of the entry
functions, and only pointers to function variables are passed to functions. This file follows
the flow and the variables, and `values.py` the values.
"""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.analysis.uniformity.facts import UNIFORM, UNKNOWN, Contents, Fact, Join, grade_all
from spirula.analysis.uniformity.values import Output, Values, input_grade, variable_of
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.module import Function, Module
from spirula.ir.tree import Loop
from spirula.ir.values import Inst


class Uniformity:
    def __init__(self, module: Module, is_exact: bool = True) -> None:
        """Unless it `is_exact`, a variable is taken to hold all that is ever stored in it.

        That is several times as quick, and errs only by doubting a barrier.
        """
        self.is_exact = is_exact
        self.values = Values()
        # The flow at each barrier.
        self.barriers: list[tuple[Inst, Fact]] = []
        self.summaries: dict[Inst, _Summary] = {}
        for function in callees_first(module):
            if function.tree is not None:
                self.summaries[function] = _Walker(self, function).summarize(function.tree)
        for entry in module.entry_points:
            if entry.function in self.summaries:
                inputs = self.summaries[entry.function].inputs
                for position, parameter in enumerate(entry.function.parameters):
                    inputs[position].floor = input_grade(parameter)
        # Those that bear on a barrier.
        self.facts = self.values.behind([flow for _, flow in self.barriers])
        grade_all(self.facts)

    def divergent_barriers(self) -> list[Inst]:
        return [inst for inst, flow in self.barriers if flow.grade != UNIFORM]


class _Summary:
    def __init__(self, flow: Fact, inputs: list[Fact]) -> None:
        # These gather all calls. For a pointer, the input is what it points at.
        self.flow = flow
        self.inputs = inputs
        # By the position of the parameter; the result is at -1.
        self.outputs: dict[int, Output] = {}


class _Walker:
    """Makes the facts of one function. It recurses on the tree, whose depth is bounded."""

    def __init__(self, whole: Uniformity, function: Function) -> None:
        self.whole = whole
        self.function = function
        self.values = whole.values
        self.flow = self.values.add([])
        self.result = self.values.add([])
        # Whether it waits at a barrier or stores outside itself, or calls a function that does.
        self.has_effects = any(each.type.is_pointer for each in function.parameters)
        self.contents = Contents()
        self.behaviors: dict[Inst, int] = {}
        self.exit = self.again = self.returned = Join(self.contents, self.values.facts)

    def summarize(self, root: list[Inst]) -> _Summary:
        parameters = self.function.parameters
        summary = _Summary(self.flow, [self.values.add([]) for _ in parameters])
        for position, parameter in enumerate(parameters):
            given = summary.inputs[position]
            if not parameter.type.is_pointer:
                self.values.known[parameter] = given
            elif self.whole.is_exact:
                self.contents.current[parameter] = given
            else:
                self.values.stored_in(parameter).sources.append(given)
        self.behaviors = tree.behaviors(root)
        self._sequence(root)
        self.returned.go_on()
        if self.function.result_type.op != op.TypeVoid:
            result = summary.outputs[-1] = self._output(summary, self.result)
            if not self.has_effects:
                self.values.results[self.function] = result
        for position, parameter in enumerate(parameters):
            if parameter.type.is_pointer:
                left = self.contents.current.get(parameter) or self.values.stored_in(parameter)
                summary.outputs[position] = self._output(summary, left)
        return summary

    def _output(self, summary: _Summary, fact: Fact) -> Output:
        """Traces a fact back, so that one call's arguments do not spoil another's result."""
        positions = {given: position for position, given in enumerate(summary.inputs)}
        output = Output([], self.values.add([]))
        seen = {fact, summary.flow}
        pending = [fact]
        while pending:
            fact = pending.pop()
            if fact in positions:
                output.inputs.append(positions[fact])
                continue
            if fact.is_shared:
                output.others.sources.append(fact)
                continue
            for source in self.values.sources_of(fact):
                if source not in seen:
                    seen.add(source)
                    pending.append(source)
            output.others.floor = max(output.others.floor, fact.floor)
        output.others.is_shared = True
        return output

    def _sequence(self, sequence: list[Inst]) -> bool:
        """Returns whether control can come to its end."""
        for inst in sequence:
            if opcodes.is_pure(inst.op):
                continue
            if not opcodes.is_control(inst.op):
                self._operation(inst)
                continue
            if isinstance(inst, Loop):
                self._loop(inst)
            elif inst.op == opcodes.IF or inst.op == opcodes.SWITCH:
                self._selection(inst)
            elif inst.op == opcodes.BREAK_IF:
                self.flow = self._branch(inst)
                self.exit.arrive()
            else:
                self._jump(inst)
                return False
            if not self.behaviors.get(inst, tree.GOES_ON) & tree.GOES_ON:
                return False
        return True

    def _branch(self, inst: Inst) -> Fact:
        flow = self.values.add([self.flow])
        flow.branch = inst
        flow.condition = self.values.of(inst.args[0])
        return flow

    def _selection(self, inst: Inst) -> None:
        before, outer_exit = self.flow, self.exit
        inside = self._branch(inst)
        merge = Join(self.contents, self.values.facts)
        if inst.op == opcodes.SWITCH:
            self.exit = merge
        ends: list[Fact] = []
        for arm in tree.children(inst):
            moment = len(self.contents.log)
            self.flow = inside
            if self._sequence(arm):
                merge.arrive()
            ends.append(self.flow)
            self.contents.restore(moment)
        merge.go_on()
        self.exit = outer_exit
        self.flow = before if self.behaviors[inst] == tree.GOES_ON else self.values.add(ends)

    def _loop(self, loop: Loop) -> None:
        before, outer_exit, outer_again = self.flow, self.exit, self.again
        contents = self.contents
        heads: dict[Inst, Fact] = {}
        for variable in self._written(loop) if self.whole.is_exact else []:
            if variable not in heads:
                heads[variable] = self.values.add([contents.current[variable]])
                contents.assign(variable, heads[variable])
        self.flow = head = self.values.add([before])
        self.exit = Join(contents, self.values.facts)
        self.again = Join(contents, self.values.facts)
        if self._sequence(loop.body):
            self.again.arrive()
        if self.again.is_reached:
            self.again.go_on()
            self._sequence(loop.continuing)
            head.sources.append(self.flow)
            for variable, fact in heads.items():
                fact.sources.append(contents.current[variable])
        self.exit.go_on()
        self.exit, self.again = outer_exit, outer_again
        if self.behaviors[loop] == tree.GOES_ON:
            self.flow = before

    def _written(self, loop: Loop) -> list[Inst]:
        found: list[Inst] = []
        for sequence in tree.all_sequences([loop]):
            for inst in sequence:
                if inst.op != op.Load and not opcodes.is_pure(inst.op):
                    found.extend([variable_of(arg) for arg in inst.args if arg.type.is_pointer])
        return [root for root in found if root in self.contents.current]

    def _jump(self, inst: Inst) -> None:
        if inst.op == opcodes.CONTINUE:
            self.again.arrive()
        elif inst.op == opcodes.EXIT_LOOP or inst.op == opcodes.EXIT_SWITCH:
            self.exit.arrive()
        else:
            self.result.sources += [self.flow, *[self.values.of(arg) for arg in inst.args]]
            self.returned.arrive()

    def _operation(self, inst: Inst) -> None:
        opcode, args = inst.op, inst.args
        if opcode == op.Load:
            if self.whole.is_exact:
                self.values.known[inst] = self._load(args[0], inst)
            else:
                self.values.note_flow(inst, self.flow)
        elif opcode == op.Store:
            self._store(args[0], self.values.of(args[1]))
        elif opcode == op.Variable:
            if self.whole.is_exact:
                self.contents.current[inst] = self.values.constant
        elif opcode == op.CopyMemory:
            self._store(args[0], self._load(args[1], None))
        elif opcode == op.FunctionCall:
            self._call(inst)
        elif opcodes.is_barrier(opcode):
            self.whole.barriers.append((inst, self.flow))
            self.has_effects = True
        elif opcodes.is_extended(opcode) and opcodes.writes_memory(opcode):
            self._store(args[-1], self.values.of(inst))  # The second result of `modf` or `frexp`.

    def _load(self, pointer: Inst, load: Inst | None) -> Fact:
        held = self.contents.current.get(variable_of(pointer))
        if held is not None:
            return self.values.add([self.values.of(pointer), self.flow, held])
        fact = self.values.add([])
        self.values.read(fact, pointer, self.flow, load)
        return fact

    def _store(self, pointer: Inst, value: Fact) -> None:
        space = pointer.type.space
        if space != StorageClass.Function and space != StorageClass.Private:
            return
        self.has_effects = self.has_effects or space == StorageClass.Private
        root = variable_of(pointer)
        sources = [value, self.flow, self.values.of(pointer)]
        if root in self.contents.current:
            if root is not pointer:
                sources.append(self.contents.current[root])
            self.contents.assign(root, self.values.add(sources))
        else:
            self.values.stored_in(root).sources += sources

    def _call(self, call: Inst) -> None:
        values = self.values
        if call.args[0] in values.results:
            values.note_flow(call, self.flow)
            return
        self.has_effects = True
        summary = self.whole.summaries.get(call.args[0])
        if summary is None:
            values.known[call] = values.add([], UNKNOWN)
            return
        arguments = call.args[1:]
        given = [self._load(a, None) if a.type.is_pointer else values.of(a) for a in arguments]
        summary.flow.sources.append(self.flow)
        for position, fact in enumerate(given):
            summary.inputs[position].sources.append(fact)
        for position, output in summary.outputs.items():
            fact = values.add([self.flow, output.others, *[given[n] for n in output.inputs]])
            if position < 0:
                values.known[call] = fact
            else:
                self._store(arguments[position], fact)
