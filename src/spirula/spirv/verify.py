"""Checks that each use of a value in a module just read can reach that value's definition."""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.errors import Diagnostic
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.printer import block_name
from spirula.ir.values import TYPE_OPERAND, Inst
from spirula.spirv.shapes import is_variable
from spirula.spirv.verify_types import check_types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def verify(module: Module, faults: list[Diagnostic]) -> None:
    """Raise on a fault that no tool could mend, and add those of control flow to `faults`."""
    # A value's mark is the number of its block, counted from 1 through the module; 0 if global.
    number: i64 = 1
    for function in module.functions:
        for parameter in function.parameters:
            parameter.mark = number
        number += 0 if function.blocks else 1
        for block in function.blocks:
            for phi in block.phis:
                phi.mark = number
            for inst in block.body:
                inst.mark = number
            number += 1
    for inst in module.globals:
        _check_global(module, inst)
    for note in module.source_notes:
        if note.args and note.args[0].op != op.String:
            raise module.invalid(note, "the file of OpSource is not an OpString")
    number = 1
    for function in module.functions:
        if function.blocks:
            _FunctionVerifier(module, function, number, faults).run()
        number += max(len(function.blocks), 1)


def _check_global(module: Module, inst: Inst) -> None:
    may_look_ahead = inst.op in (op.ExtInst, op.ExtInstWithForwardRefsKHR)
    for arg in inst.args:
        if arg.mark:
            raise module.invalid(inst, "an operand is defined inside a function")
        if arg.place >= inst.place and arg.op != op.Function and not may_look_ahead:
            raise module.invalid(inst, "an operand is used before it is defined")
    if is_variable(inst.op) and inst.literals[0] == StorageClass.Function:
        raise module.invalid(inst, "a variable outside a function has the storage class Function")
    check_types(module, inst)


class _FunctionVerifier:
    def __init__(
        self, module: Module, function: Function, first: i64, faults: list[Diagnostic]
    ) -> None:
        self._module = module
        self._function = function
        self._first = first
        self._faults = faults
        self._flow = Flow(function.blocks)
        self._dominators = Dominators(self._flow.successors, self._flow.predecessors)
        self._seen_by: list[Phi | None] = [None] * len(function.blocks)

    def run(self) -> None:
        blocks = self._function.blocks
        for source in self._flow.predecessors[0]:
            self._fault(blocks[source].terminator, "a branch leads to the function's first block")
        for block in blocks:
            dominator = self._dominators.immediate[block.index]
            if dominator > block.index:
                names = f"{block_name(block)} stands before {block_name(blocks[dominator])}"
                self._fault(block.terminator, f"the block {names}, which dominates it")
            for phi in block.phis:
                self._check_phi(phi, block)
            for inst in block.body:
                self._check(inst, block.index)
                if is_variable(inst.op) and (
                    block.index or inst.type.space != StorageClass.Function
                ):
                    message = "a function's variables stand in its first block, in Function storage"
                    raise self._module.invalid(inst, message)
            self._check(block.terminator, block.index)
            self._check_exit(block)

    def _fault(self, at: Inst, message: str) -> None:
        self._faults.append(self._module.diagnostic("error", at, message, ""))

    def _check(self, inst: Inst, block: i64) -> None:
        for arg in inst.args:
            if arg.mark == 0:
                continue
            home = self._home(inst, arg)
            if home == block and arg.place >= inst.place and arg.op != op.Phi:
                raise self._module.invalid(inst, "an operand is used before it is defined")
            if home != block:
                self._check_dominance(inst, home, block)
        check_types(self._module, inst)

    def _home(self, user: Inst, value: Inst) -> i64:
        """The index of the block that defines `value`."""
        home = value.mark - self._first
        if home < 0 or home >= len(self._function.blocks):
            raise self._module.invalid(user, "an operand is defined in another function")
        return home

    def _check_dominance(self, user: Inst, home: i64, block: i64) -> None:
        if self._dominators.is_reachable(block) and not self._dominators.dominates(home, block):
            blocks = self._function.blocks
            names = (
                f"{block_name(blocks[home])}, which does not dominate {block_name(blocks[block])}"
            )
            self._fault(user, f"an operand is defined in {names}")

    def _check_phi(self, phi: Phi, block: Block) -> None:
        is_repeated = False
        for position in range(len(phi.args)):
            arg = phi.args[position]
            source = phi.sources[position].index
            if arg.type is not phi.type or arg.op == TYPE_OPERAND or phi.type.op == op.TypeVoid:
                raise self._module.invalid(phi, "an incoming value is not of the phi's type")
            if arg.mark:
                self._check_dominance(phi, self._home(phi, arg), source)
            is_repeated = is_repeated or self._seen_by[source] is phi
            self._seen_by[source] = phi
        if is_repeated:
            self._fold_repeats(phi)
        predecessors = self._flow.predecessors[block.index]
        is_matched = len(predecessors) == len(phi.sources)
        if is_matched:
            for predecessor in predecessors:
                is_matched = is_matched and self._seen_by[predecessor] is phi
        if not is_matched:
            self._fault(phi, f"OpPhi does not list just the predecessors of {block_name(block)}")

    def _fold_repeats(self, phi: Phi) -> None:
        self._fault(phi, "OpPhi lists a predecessor more than once")
        incoming: dict[Block, Inst] = {}
        for position, source in enumerate(phi.sources):
            if incoming.setdefault(source, phi.args[position]) is not phi.args[position]:
                raise self._module.invalid(phi, f"OpPhi has two values for {block_name(source)}")
        phi.sources = list(incoming)
        phi.args = list(incoming.values())

    def _check_exit(self, block: Block) -> None:
        exit = block.terminator
        if exit.op == op.Return or exit.op == op.ReturnValue:
            returned = exit.args[0].type if exit.args else self._module.types.void
            if returned is not self._function.result_type:
                raise self._module.invalid(exit, "this does not return the function's result type")
        merge = block.merge
        if merge is not None and exit.op != op.BranchConditional:
            if merge.continue_target is None and exit.op != op.Switch:
                self._fault(exit, "OpSelectionMerge needs OpBranchConditional or OpSwitch after it")
            elif merge.continue_target is not None and exit.op != op.Branch:
                self._fault(exit, "OpLoopMerge needs OpBranch or OpBranchConditional after it")
