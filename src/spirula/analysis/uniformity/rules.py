"""Applies the rules of the WGSL specification's section "Uniformity" to a module of trees.

The module is in the form that the WGSL writer takes: stage inputs are parameters of the entry
functions, and only pointers to function variables are passed to functions.
"""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.analysis.uniformity.facts import (
    AGREED,
    UNIFORM,
    UNKNOWN,
    Contents,
    Fact,
    Join,
    grade_all,
)
from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, BuiltIn, Decoration, StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.atomic import is_volatile
from spirula.ir.images import ACCESS
from spirula.ir.module import Function, Module
from spirula.ir.opcodes import is_barrier, is_subgroup_operation, takes_derivatives
from spirula.ir.tree import Loop
from spirula.ir.values import Annotation, Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_UNIFORM_INPUTS: Final = (
    BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups, BuiltIn.SubgroupSize, BuiltIn.NumSubgroups,
)  # fmt: skip
_CHAINS: Final = (op.AccessChain, op.InBoundsAccessChain, op.CopyObject)


class Uniformity:
    def __init__(self, module: Module) -> None:
        self.facts: list[Fact] = []
        # The flow at each barrier.
        self.barriers: list[tuple[Inst, Fact]] = []
        # What is ever stored in each private variable.
        self.privates: dict[Inst, Fact] = {}
        self.summaries: dict[Inst, _Summary] = {}
        for function in callees_first(module):
            if function.tree is not None:
                self.summaries[function] = _Walker(self, function).summarize(function.tree)
        for entry in module.entry_points:
            if entry.function in self.summaries:
                inputs = self.summaries[entry.function].inputs
                for position, parameter in enumerate(entry.function.parameters):
                    inputs[position].floor = _input_grade(parameter)
        grade_all(self.facts)

    def divergent_barriers(self) -> list[Inst]:
        return [inst for inst, flow in self.barriers if flow.grade != UNIFORM]

    def add(self, sources: list[Fact], floor: i64 = UNIFORM) -> Fact:
        fact = Fact(sources, floor)
        self.facts.append(fact)
        return fact


class _Output:
    """What a call's result, or what it leaves behind a pointer, depends on."""

    def __init__(self, inputs: list[int], others: Fact) -> None:
        self.inputs = inputs
        self.others = others


class _Summary:
    def __init__(self, flow: Fact, inputs: list[Fact]) -> None:
        # These gather all calls. For a pointer, the input is what it points at.
        self.flow = flow
        self.inputs = inputs
        # By the position of the parameter; the result is at -1.
        self.outputs: dict[int, _Output] = {}


class _Walker:
    """Makes the facts of one function. It recurses on the tree, whose depth is bounded."""

    def __init__(self, whole: Uniformity, function: Function) -> None:
        self.whole = whole
        self.function = function
        self.constant = whole.add([])
        self.flow = whole.add([])
        self.result = whole.add([])
        self.values: dict[Inst, Fact] = {}
        # The variable or parameter that each pointer or handle comes from.
        self.roots: dict[Inst, Inst] = {}
        self.contents = Contents()
        self.behaviors: dict[Inst, int] = {}
        self.exit = self.again = self.returned = Join(self.contents, whole.facts)

    def summarize(self, root: list[Inst]) -> _Summary:
        parameters = self.function.parameters
        summary = _Summary(self.flow, [self.whole.add([]) for _ in parameters])
        for position, parameter in enumerate(parameters):
            table = self.contents.current if parameter.type.is_pointer else self.values
            table[parameter] = summary.inputs[position]
        self.behaviors = tree.behaviors(root)
        self._sequence(root)
        self.returned.go_on()
        summary.outputs[-1] = self._output(summary, self.result)
        for position, parameter in enumerate(parameters):
            if parameter.type.is_pointer:
                summary.outputs[position] = self._output(summary, self.contents.current[parameter])
        return summary

    def _output(self, summary: _Summary, fact: Fact) -> _Output:
        """Traces a fact back, so that one call's arguments do not spoil another's result."""
        positions = {given: position for position, given in enumerate(summary.inputs)}
        output = _Output([], self.whole.add([]))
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
            output.others.floor = max(output.others.floor, fact.floor)
            for source in fact.all_sources():
                if source not in seen:
                    seen.add(source)
                    pending.append(source)
        output.others.is_shared = True
        return output

    def _sequence(self, sequence: list[Inst]) -> bool:
        """Returns whether control can come to its end."""
        for inst in sequence:
            if isinstance(inst, Loop):
                self._loop(inst)
            elif inst.op == opcodes.IF or inst.op == opcodes.SWITCH:
                self._selection(inst)
            elif inst.op == opcodes.BREAK_IF:
                self.flow = self._branch(inst)
                self.exit.arrive()
            elif tree.is_exit(inst):
                self._jump(inst)
                return False
            else:
                self._operation(inst)
                continue
            if not self.behaviors.get(inst, tree.GOES_ON) & tree.GOES_ON:
                return False
        return True

    def _branch(self, inst: Inst) -> Fact:
        flow = self.whole.add([self.flow])
        flow.branch = inst
        flow.condition = self._value(inst.args[0])
        return flow

    def _selection(self, inst: Inst) -> None:
        before, outer_exit = self.flow, self.exit
        inside = self._branch(inst)
        merge = Join(self.contents, self.whole.facts)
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
        self.flow = before if self.behaviors[inst] == tree.GOES_ON else self.whole.add(ends)

    def _loop(self, loop: Loop) -> None:
        before, outer_exit, outer_again = self.flow, self.exit, self.again
        contents = self.contents
        heads: dict[Inst, Fact] = {}
        for variable in self._written(loop):
            if variable not in heads:
                heads[variable] = self.whole.add([contents.current[variable]])
                contents.assign(variable, heads[variable])
        self.flow = head = self.whole.add([before])
        self.exit = Join(contents, self.whole.facts)
        self.again = Join(contents, self.whole.facts)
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
                if inst.op in _CHAINS:
                    self.roots[inst] = self._root(inst.args[0])
                elif inst.op != op.Load:
                    found.extend([self._root(arg) for arg in inst.args if arg.type.is_pointer])
        return [root for root in found if root in self.contents.current]

    def _jump(self, inst: Inst) -> None:
        if inst.op == opcodes.CONTINUE:
            self.again.arrive()
        elif inst.op == opcodes.EXIT_LOOP or inst.op == opcodes.EXIT_SWITCH:
            self.exit.arrive()
        else:
            self.result.sources += [self.flow, *[self._value(arg) for arg in inst.args]]
            self.returned.arrive()

    def _operation(self, inst: Inst) -> None:
        opcode, args = inst.op, inst.args
        if opcode == op.Variable:
            self.contents.current[inst] = self.constant
        elif opcode == op.Load:
            self.values[inst] = self._load(args[0], inst)
            self.roots[inst] = self._root(args[0])
        elif opcode == op.Store:
            self._store(args[0], self._value(args[1]))
        elif opcode == op.CopyMemory:
            self._store(args[0], self._load(args[1], None))
        elif opcode == op.FunctionCall:
            self._call(inst)
        elif is_barrier(opcode):
            self.whole.barriers.append((inst, self.flow))
        else:
            self._computation(inst)

    def _computation(self, inst: Inst) -> None:
        opcode = inst.op
        fact = self.values[inst] = self.whole.add([self._value(arg) for arg in inst.args])
        if opcode in _CHAINS:
            self.roots[inst] = self._root(inst.args[0])
        elif (
            is_subgroup_operation(opcode)
            or takes_derivatives(opcode)
            or opcodes.is_atomic(opcode)
            or (opcode == op.ImageRead and self._is_writable(inst.args[0]))
        ):
            fact.floor = UNKNOWN
        elif opcode != op.ExtInst and opcode != op.ArrayLength:
            for arg in inst.args:
                if arg.type.is_pointer:  # The second result of `modf` or `frexp`.
                    self._store(arg, fact)

    def _load(self, pointer: Inst, load: Inst | None) -> Fact:
        root = self._root(pointer)
        fact = self.whole.add([self._value(pointer), self.flow])
        space = root.type.space
        if root in self.contents.current:
            fact.sources.append(self.contents.current[root])
        elif space == StorageClass.Private:
            fact.sources.append(self._private(root))
        elif space == StorageClass.Input:
            fact.floor = _input_grade(root)
        else:
            fact.floor = _memory_grade(root)
            if space == StorageClass.Workgroup:
                fact.load = load
            elif load is not None and is_volatile(load):
                fact.floor = UNKNOWN
        return fact

    def _store(self, pointer: Inst, value: Fact) -> None:
        root = self._root(pointer)
        sources = [value, self.flow, self._value(pointer)]
        if root in self.contents.current:
            if root is not pointer:
                sources.append(self.contents.current[root])
            self.contents.assign(root, self.whole.add(sources))
        elif root.type.space == StorageClass.Private:
            self._private(root).sources += sources

    def _call(self, call: Inst) -> None:
        summary = self.whole.summaries.get(call.args[0])
        if summary is None:
            self.values[call] = self.whole.add([], UNKNOWN)
            return
        arguments = call.args[1:]
        given = [self._load(a, None) if a.type.is_pointer else self._value(a) for a in arguments]
        summary.flow.sources.append(self.flow)
        for position, fact in enumerate(given):
            summary.inputs[position].sources.append(fact)
        for position, output in summary.outputs.items():
            fact = self.whole.add([self.flow, output.others, *[given[n] for n in output.inputs]])
            if position < 0:
                self.values[call] = fact
            else:
                self._store(arguments[position], fact)

    def _value(self, value: Inst) -> Fact:
        return self.values.get(value, self.constant)

    def _root(self, pointer: Inst) -> Inst:
        return self.roots.get(pointer, pointer)

    def _private(self, variable: Inst) -> Fact:
        fact = self.whole.privates.get(variable)
        if fact is None:
            fact = self.whole.privates[variable] = self.whole.add([], AGREED)
            fact.is_shared = True
        return fact

    def _is_writable(self, image: Inst) -> bool:
        type = self._root(image).type
        return type.is_pointer and type.element.literals[ACCESS:] == (AccessQualifier.ReadWrite,)


def _memory_grade(variable: Inst) -> i64:
    """The grade of a load from a uniform address."""
    space = variable.type.space
    if space == StorageClass.Workgroup:
        return AGREED
    if space != StorageClass.StorageBuffer or variable.decoration(Decoration.NonWritable):
        return UNIFORM
    # Another workgroup may write such a buffer between one invocation's load and the next one's.
    for decorations in [variable.decorations, *variable.type.element.member_decorations.values()]:
        for decoration in decorations or []:
            if decoration.kind in (Decoration.Volatile, Decoration.Coherent):
                return UNKNOWN
    return AGREED


def _input_grade(parameter: Inst) -> i64:
    """WGSL counts a struct of inputs as uniform only if all of them are."""
    type = parameter.type
    builtins: list[Annotation | None] = [parameter.decoration(Decoration.BuiltIn)]
    if type.op == op.TypeStruct:
        builtins = [type.member_decoration(n, Decoration.BuiltIn) for n in range(len(type.members))]
    is_uniform = all(
        builtin is not None and builtin.literals[0] in _UNIFORM_INPUTS for builtin in builtins
    )
    return UNIFORM if is_uniform else UNKNOWN
