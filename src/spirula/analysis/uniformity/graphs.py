"""Divergence analysis on blocks: which values, and which places, a workgroup or a sub-group shares.

`rules.py` says what WGSL's compilers can prove, of trees. This says what is true, of any graph and
any kind of pointer. Flow diverges by control dependence (Ferrante, Ottenstein and Warren, 1987), so
invocations meet again at a post-dominator. A load is as uniform as its address, since anything else
would be a race; the address of private memory counts as differing.
"""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import DepthFirst, Flow, reversed_edges
from spirula.analysis.uniformity.facts import UNIFORM, Fact, grade_all
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, GroupOperation, StorageClass
from spirula.ir import opcodes
from spirula.ir.atomic import is_volatile
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, decoration_value, is_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The grades above `UNIFORM`.
PER_SUBGROUP: Final = 1
PER_LANE: Final = 2

_UNIFORM_INPUTS: Final = (
    BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups, BuiltIn.WorkgroupSize, BuiltIn.GlobalSize,
    BuiltIn.EnqueuedWorkgroupSize, BuiltIn.GlobalOffset, BuiltIn.WorkDim, BuiltIn.SubgroupMaxSize,
    BuiltIn.NumSubgroups, BuiltIn.NumEnqueuedSubgroups,
)  # fmt: skip
# These give all lanes one answer, whatever their second argument is.
_AGREEMENTS: Final = (
    op.GroupAll, op.GroupAny, op.GroupBroadcast, op.GroupNonUniformAll, op.GroupNonUniformAny,
    op.GroupNonUniformAllEqual, op.GroupNonUniformBroadcast, op.GroupNonUniformBroadcastFirst,
    op.GroupNonUniformBallot, op.GroupNonUniformShuffle, opcodes.WARP_SHUFFLE, opcodes.WARP_BALLOT,
    opcodes.WARP_REDUCE,
)  # fmt: skip
_MARKERS: Final = (op.LifetimeStart, op.LifetimeStop)
# Control dependence can be quadratic. Past this many steps for each block, all flow diverges.
_STEPS_PER_BLOCK: Final = 64


class Divergence:
    """Of an entry point whose blocks stand after their dominators."""

    def __init__(
        self, module: Module, entry: Function, is_single: bool, are_full: bool, ignored: set[Block]
    ) -> None:
        """A workgroup may be known to be a single sub-group, or to have only full ones.

        Invocations that branch to an `ignored` block no longer count.
        """
        self._subgroup = UNIFORM if is_single else PER_SUBGROUP
        self._inputs = dict.fromkeys(_UNIFORM_INPUTS, UNIFORM)
        self._inputs[BuiltIn.SubgroupId] = self._subgroup
        is_size_fixed = are_full or not module.is_kernel
        self._inputs[BuiltIn.SubgroupSize] = UNIFORM if is_size_fixed else self._subgroup
        # How much each function's result varies when its arguments do not.
        self._results: dict[Inst, int] = {}
        for function in _callees_first(entry)[:-1]:
            self._results[function] = self._summarize(function) if function.blocks else PER_LANE
        self._values: dict[Inst, Fact] = {}
        # The local variable that each pointer is into. Its fact is that of its contents.
        self._roots: dict[Inst, Inst] = {}
        for parameter in entry.parameters:
            if parameter.type.space in (StorageClass.Function, StorageClass.Generic):
                self._roots[parameter] = parameter  # Each invocation has its own copy.
        self._flows = {block: Fact([]) for block in entry.blocks}
        self._deciders: dict[Block, list[Block]] = {block: [] for block in entry.blocks}
        self._follow_branches(entry.blocks, ignored)
        for block in entry.blocks:
            self._follow_values(block)
        for block in entry.blocks:
            for phi in block.phis:
                self._escape(phi.args)
        grade_all([*self._flows.values(), *self._values.values()])

    def of_flow(self, block: Block) -> int:
        return self._flows[block].grade

    def of_value(self, value: Inst) -> int:
        return self._fact(value).grade

    def deciding(self, blocks: list[Block]) -> list[Block]:
        """The blocks whose branches decide, however indirectly, whether one of these runs."""
        found: dict[Block, None] = {}
        pending = list(blocks)
        while pending:
            for decider in self._deciders[pending.pop()]:
                if decider not in found:
                    found[decider] = None
                    pending.append(decider)
        return list(found)

    def _fact(self, value: Inst) -> Fact:
        fact = self._values.get(value)
        if fact is None:
            fact = self._values[value] = Fact([], self._of_address(value))
        return fact

    def _follow_branches(self, blocks: list[Block], ignored: set[Block]) -> None:
        """A terminator's fact is that of the flow on its edges."""
        successors = [
            [node for node in targets if blocks[node] not in ignored]
            for targets in Flow(blocks).successors
        ]
        after = _post_dominators(successors)
        steps = _STEPS_PER_BLOCK * len(blocks)
        for block in blocks:
            edges, targets = self._fact(block.terminator), successors[block.index]
            edges.sources.append(self._flows[block])
            if len(targets) > 1:
                edges.sources.append(self._fact(block.terminator.args[0]))
            for node in targets:
                while node != after[block.index] and steps > 0:
                    self._flows[blocks[node]].sources.append(edges)
                    self._deciders[blocks[node]].append(block)
                    node = after[node]
                    steps -= 1
        if steps == 0:
            for block in blocks:  # In a ring, all decide for each.
                self._flows[block].floor = PER_LANE
                self._deciders[block].append(blocks[block.index - 1])

    def _follow_values(self, block: Block) -> None:
        flow = self._flows[block]
        for phi in block.phis:
            edges = [source.terminator for source in phi.sources]
            self._fact(phi).sources += [self._fact(each) for each in [*phi.args, *edges]]
        for inst in block.body:
            fact, args = self._fact(inst), inst.args
            if is_variable(inst):
                self._roots[inst], fact.floor = inst, UNIFORM
                continue
            fact.floor = self._of_operation(inst)
            self._follow_pointers(inst)
            if inst.op == opcodes.BARRIER_COUNT:
                args = []
            elif _is_agreement(inst):
                args = [args[0], *args[2:]]
            fact.sources += [flow, *[self._fact(arg) for arg in args]]

    def _follow_pointers(self, inst: Inst) -> None:
        args = inst.args
        if opcodes.is_chain(inst.op) or (opcodes.is_conversion(inst.op) and inst.type.is_pointer):
            base = args[1 if opcodes.is_untyped_chain(inst.op) else 0]
            if base in self._roots:
                self._roots[inst] = self._roots[base]
        elif inst.op == op.Store:
            self._escape(args[1:])
            if args[0] in self._roots:
                self._fact(self._roots[args[0]]).sources.append(self._fact(inst))
        elif inst.op != op.Load and inst.op not in _MARKERS:
            self._escape(args)

    def _escape(self, values: list[Inst]) -> None:
        for value in values:
            if value in self._roots:
                self._fact(self._roots[value]).floor = PER_LANE

    def _summarize(self, function: Function) -> int:
        grade = UNIFORM
        insts = function.instructions()
        own = set(insts)
        for inst in insts:
            if not is_variable(inst) and inst.op != op.Phi:
                grade = max(grade, self._of_operation(inst))
            for arg in inst.args:
                grade = grade if arg in own else max(grade, self._of_address(arg))
        return grade

    def _of_operation(self, inst: Inst) -> int:
        opcode = inst.op
        if opcode == op.FunctionCall:
            return self._results.get(inst.args[0], PER_LANE)
        if opcode == op.Load:
            return PER_LANE if is_volatile(inst) else UNIFORM
        if _is_agreement(inst):
            return self._subgroup
        is_plain = (
            opcodes.is_pure(opcode)
            or opcodes.is_image_query(opcode)
            or opcode in (op.ArrayLength, op.Undef, opcodes.BARRIER_COUNT)
        )
        return UNIFORM if is_plain or inst.type.op == op.TypeVoid else PER_LANE

    def _of_address(self, value: Inst) -> int:
        """Of a variable that is not followed. Anything else is uniform as far as this goes."""
        if not is_variable(value):
            return UNIFORM
        if value.type.space == StorageClass.Input:
            builtin = decoration_value(value.decorations, Decoration.BuiltIn)
            return self._inputs.get(builtin, PER_LANE)
        if value.type.space in (StorageClass.Private, StorageClass.Function):
            return PER_LANE
        members = value.type.element.member_decorations if value.type.members else {}
        for decorations in [value.decorations, *members.values()]:
            for decoration in decorations or []:
                if decoration.kind in (Decoration.Volatile, Decoration.Coherent):
                    return PER_LANE
        return UNIFORM


def _callees_first(entry: Function) -> list[Function]:
    """Of just those that it reaches, since a module may have many entry points."""
    functions = [entry]
    numbers: dict[Inst, int] = {entry: 0}
    calls: list[list[int]] = []
    for function in functions:
        callees = [inst.args[0] for inst in function.instructions() if inst.op == op.FunctionCall]
        for callee in callees:
            if isinstance(callee, Function) and callee not in numbers:
                numbers[callee] = len(functions)
                functions.append(callee)
        calls.append([numbers[callee] for callee in callees if callee in numbers])
    return [functions[number] for number in DepthFirst(calls).postorder]


def _is_agreement(inst: Inst) -> bool:
    opcode = inst.op
    combines = opcodes.is_non_uniform_arithmetic(opcode)
    if combines or (opcodes.is_uniform_collective(opcode) and inst.literals):
        return inst.literals == (GroupOperation.Reduce,)
    return opcode in _AGREEMENTS


def _post_dominators(successors: list[list[int]]) -> list[int]:
    """Each node's immediate one. One more is the end, which follows an endless loop's last node."""
    end = len(successors)
    edges = [list(each) for each in successors]
    predecessors = reversed_edges(edges)
    reaching: set[int] = set()
    for last in [node for node in range(end) if not edges[node]] + list(range(end))[::-1]:
        if last in reaching:
            continue
        edges[last].append(end)
        pending = [last]
        while pending:
            node = pending.pop()
            if node not in reaching:
                reaching.add(node)
                pending += predecessors[node]
    edges.append([])
    return Dominators(reversed_edges(edges), edges, end).immediate
