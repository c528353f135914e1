"""The verifier's rules for a body that is a graph: terminators, phis and dominance."""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import reversed_edges
from spirula.grammar import op
from spirula.ir import form, opcodes
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.verify.report import Report, operand_name


def check_graph(function: Function, report: Report) -> None:
    report.note(form.GRAPHS, function)
    # Not a `Flow`, which would renumber the blocks.
    numbers = {block: number for number, block in enumerate(function.blocks)}
    count = len(report.violations)
    if len(numbers) < len(function.blocks):
        report.add("definition", function, "a block stands twice")
    for block in function.blocks:
        _check_shape(block, numbers, report)
    if len(report.violations) == count:  # Or else there are no edges to go by.
        _FlowCheck(function, numbers, report).run()


def _check_shape(block: Block, numbers: dict[Block, int], report: Report) -> None:
    for inst in block.body:
        if inst.op == op.Phi:
            report.add("phi", inst, "it stands in a block's body")
        elif opcodes.is_terminator(inst.op):
            report.add("terminator", inst, "it stands in a block's body")
        elif opcodes.is_construct(inst.op) or opcodes.is_construct_exit(inst.op):
            report.add("tree", inst, "it stands in a graph")
    exit = block.terminator
    if not opcodes.is_terminator(exit.op) and exit.op < opcodes.RAW:
        report.add("terminator", exit, "it ends a block, and is no terminator")
    elif len(block.targets) != _target_count(exit):
        message = f"it has {len(block.targets)} targets, and needs {_target_count(exit)}"
        report.add("terminator", exit, message)
    elif exit.op == op.Switch and len(set(exit.literals)) < len(exit.literals):
        report.add("terminator", exit, "it has a case twice")
    if any(target not in numbers for target in block.targets):
        report.add("terminator", exit, "a target is not a block of the function")
    merge = block.merge
    if merge is not None:
        report.note(form.MERGES, exit)
        if merge.block not in numbers or (merge.continue_target or block) not in numbers:
            report.add("terminator", exit, "its merge names a block that is not in the function")
    if block.loop_hint:
        report.note(form.LOOP_HINTS, exit)


def _target_count(exit: Inst) -> int:
    if exit.op == op.Switch:
        return 1 + len(exit.literals)
    return 2 if exit.op == op.BranchConditional else 1 if exit.op == op.Branch else 0


class _FlowCheck:
    def __init__(self, function: Function, numbers: dict[Block, int], report: Report) -> None:
        self._blocks = function.blocks
        self._numbers = numbers
        self._report = report
        successors = [sorted({numbers[target] for target in block.targets}) for block in numbers]
        self._predecessors = reversed_edges(successors)
        self._dominators = Dominators(successors, self._predecessors)
        # The block of each value of the body, and those that the sweep has passed in its block.
        self._homes: dict[Inst, int] = {}
        self._passed: set[Inst] = set()

    def run(self) -> None:
        report, dominators = self._report, self._dominators
        for number, block in enumerate(self._blocks):
            for phi in block.phis:
                self._homes[phi] = number
            for inst in block.body:
                self._homes[inst] = number
        for source in self._predecessors[0]:
            self._undominated(self._blocks[source].terminator, "it branches to the entry block")
        for number, block in enumerate(self._blocks):
            if not dominators.is_reachable(number):
                report.note(form.UNREACHABLE_BLOCKS, block.terminator)
            elif dominators.immediate[number] > number:
                report.note(form.UNORDERED_BLOCKS, block.terminator)
            self._passed.clear()
            for phi in block.phis:
                self._check_phi(phi, number)
                self._passed.add(phi)
            for inst in block.body:
                self._check_operands(inst, number)
            self._check_operands(block.terminator, number)

    def _check_operands(self, inst: Inst, block: int) -> None:
        for arg in inst.args:
            if arg.op == op.Constant or arg in self._passed:
                continue
            home = self._homes.get(arg)
            if home is not None and home == block:
                self._undominated(inst, f"{operand_name(arg)} is defined later")
            elif home is not None:
                self._check_use(inst, arg, block)
        self._passed.add(inst)

    def _check_phi(self, phi: Phi, block: int) -> None:
        sources = [self._numbers.get(source, -1) for source in phi.sources]
        if phi.op != op.Phi:
            self._report.add("phi", phi, "it stands among the phis, and is none")
        elif len(phi.args) != len(sources) or sorted(sources) != self._predecessors[block]:
            self._report.add("phi", phi, "it needs one value for each predecessor")
        else:
            for arg, source in zip(phi.args, sources, strict=True):
                if arg.type is not phi.type:
                    self._report.add("phi", phi, f"{operand_name(arg)} has another type")
                self._check_use(phi, arg, source)

    def _check_use(self, user: Inst, value: Inst, block: int) -> None:
        home = self._homes.get(value, block)
        if self._dominators.is_reachable(block) and not self._dominators.dominates(home, block):
            self._undominated(user, f"{operand_name(value)} is not defined on every path to it")

    def _undominated(self, user: Inst, message: str) -> None:
        self._report.add_unless(form.UNCHECKED_USES, "dominance", user, message)
