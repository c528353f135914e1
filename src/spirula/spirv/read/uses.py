"""Checks that each use of a value in a module just read can reach that value's definition."""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import StorageClass
from spirula.ir.faults import Fault, verbatim
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.opcodes import TYPE_OPERAND, is_variable
from spirula.ir.printer import block_name
from spirula.ir.values import Inst
from spirula.spirv.read.decoder import Decoder
from spirula.verify.types import check_types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def verify(decoder: Decoder, faults: list[Fault]) -> None:
    """Raise on a fault that no tool could repair, and add those of control flow to `faults`."""
    module = decoder.module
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
    sound: dict[int, Inst] = {}
    for function in module.functions:
        if function.blocks:
            _FunctionVerifier(decoder, function, number, faults, sound).run()
        number += max(len(function.blocks), 1)


def _check_global(module: Module, inst: Inst) -> None:
    may_look_ahead = inst.op in (op.ExtInst, op.ExtInstWithForwardRefsKHR)
    for arg in inst.args:
        if arg.mark:
            raise module.invalid(inst, "an operand is defined inside a function")
        if arg.source_pos >= inst.source_pos and arg.op != op.Function and not may_look_ahead:
            raise module.invalid(inst, "an operand is used before it is defined")
    if is_variable(inst.op) and inst.literals[0] == StorageClass.Function:
        raise module.invalid(inst, "a variable outside a function has the storage class Function")
    check_types(module, inst)


def _has_the_types_of(model: Inst | None, inst: Inst) -> bool:
    if model is None or model.type is not inst.type or len(model.args) != len(inst.args):
        return False
    for position in range(len(inst.args)):
        arg = inst.args[position]
        if arg.type is not model.args[position].type or arg.op == TYPE_OPERAND:
            return False
    return model.literals == inst.literals


class _FunctionVerifier:
    def __init__(
        self,
        decoder: Decoder,
        function: Function,
        first: i64,
        faults: list[Fault],
        sound: dict[int, Inst],
    ) -> None:
        self._decoder = decoder
        self._module = decoder.module
        self._function = function
        self._blocks = function.blocks
        self._first = first
        self._faults = faults
        # The last extended instruction of each opcode that passed, as these are dear to check.
        self._sound = sound
        self._flow = Flow(function.blocks)
        self._dominators = Dominators(self._flow.successors, self._flow.predecessors)
        self._seen_by: list[Phi | None] = [None] * len(function.blocks)

    def run(self) -> None:
        blocks = self._blocks
        for source in self._flow.predecessors[0]:
            message = "{0} branches to {1}, the function's first block"
            help = "put a new first block before {1}"
            self._fault("entry-block", [blocks[source], blocks[0]], message, help, None)
        for block in blocks:
            dominator = self._dominators.immediate[block.index]
            if dominator > block.index:
                message = "{0} stands before {1}, which dominates it"
                help = "move {0} below {1}"
                self._fault("block-order", [block, blocks[dominator]], message, help, None)
            for phi in block.phis:
                self._check_phi(phi, block)
            for inst in block.body:
                self._check(inst, block.index)
                if is_variable(inst.op):
                    self._check_variable(inst, block)
            self._check(block.terminator, block.index)
            self._check_exit(block)

    def _fault(
        self, rule: str, blocks: list[Block], message: str, help: str, at: Inst | None
    ) -> None:
        self._faults.append(Fault(self._function, rule, blocks, message, help, at))

    def _name(self, value: Inst) -> str:
        return verbatim(f"%{value.name}" if value.name else self._decoder.spell(value.id))

    def _check_variable(self, inst: Inst, block: Block) -> None:
        if block.index or inst.type.space != StorageClass.Function:
            message = "a function's variables stand in its first block, in Function storage"
            raise self._module.invalid(inst, message)

    def _check(self, inst: Inst, block: i64) -> None:
        for arg in inst.args:
            if arg.mark == 0:
                continue
            home = self._home(inst, arg)
            if home != block and self._dominators.is_reachable(block):
                self._check_dominance(inst, arg, home, block)
            elif arg.source_pos >= inst.source_pos and (home != block or arg.op != op.Phi):
                message = f"{self._name(arg)} is used in {{0}} before it is defined"
                help = "move the definition above the use"
                self._fault("dominance", [self._blocks[block]], message, help, inst)
        if inst.op < opencl_std.FIRST:
            check_types(self._module, inst)
        elif not _has_the_types_of(self._sound.get(inst.op), inst):
            check_types(self._module, inst)
            self._sound[inst.op] = inst

    def _home(self, user: Inst, value: Inst) -> i64:
        """The index of the block that defines `value`."""
        home = value.mark - self._first
        if home < 0 or home >= len(self._blocks):
            raise self._module.invalid(user, "an operand is defined in another function")
        return home

    def _check_dominance(self, user: Inst, value: Inst, home: i64, block: i64) -> None:
        if self._dominators.is_reachable(block) and not self._dominators.dominates(home, block):
            message = (
                f"{self._name(value)} is defined in {{1}}, which does not dominate its use in {{0}}"
            )
            help = "define it on every path to {0}, and join those values in a phi"
            self._fault("dominance", [self._blocks[block], self._blocks[home]], message, help, user)

    def _check_phi(self, phi: Phi, block: Block) -> None:
        is_repeated = False
        for position in range(len(phi.args)):
            arg = phi.args[position]
            source = phi.sources[position].index
            if arg.type is not phi.type or arg.op == TYPE_OPERAND or phi.type.op == op.TypeVoid:
                raise self._module.invalid(phi, "an incoming value is not of the phi's type")
            if arg.mark:
                self._check_dominance(phi, arg, self._home(phi, arg), source)
            is_repeated = is_repeated or self._seen_by[source] is phi
            self._seen_by[source] = phi
        if is_repeated:
            self._fold_repeats(phi, block)
        predecessors = self._flow.predecessors[block.index]
        if block.index == 0 and not predecessors:
            raise self._module.invalid(phi, "the first block of a function has a phi")
        listed: i64 = 0
        for predecessor in predecessors:
            if self._seen_by[predecessor] is not phi:
                fault = "has no value for the predecessor {1}"
                self._phi_fault(phi, block, self._blocks[predecessor], fault, "add one for {1}")
                return
            listed += 1
        if listed < len(phi.sources):
            real = set(predecessors)
            stray = next(source for source in phi.sources if source.index not in real)
            fault = "lists {1}, which is not a predecessor"
            self._phi_fault(phi, block, stray, fault, "remove the entry for {1}")

    def _phi_fault(self, phi: Phi, block: Block, source: Block, fault: str, help: str) -> None:
        message = f"the phi {self._name(phi)} of {{0}} {fault}"
        self._fault("phi-predecessors", [block, source], message, help, phi)

    def _fold_repeats(self, phi: Phi, block: Block) -> None:
        incoming: dict[Block, Inst] = {}
        repeated: dict[Block, None] = {}
        for position, source in enumerate(phi.sources):
            if source in incoming:
                repeated[source] = None
            if incoming.setdefault(source, phi.args[position]) is not phi.args[position]:
                raise self._module.invalid(phi, f"OpPhi has two values for {block_name(source)}")
        phi.sources = list(incoming)
        phi.args = list(incoming.values())
        for source in repeated:
            help = "list {1} once, however many edges it has"
            self._phi_fault(phi, block, source, "lists {1} more than once", help)

    def _check_exit(self, block: Block) -> None:
        exit = block.terminator
        if exit.op == op.Return or exit.op == op.ReturnValue:
            returned = exit.args[0].type if exit.args else self._module.types.void
            if returned is not self._function.result_type:
                raise self._module.invalid(exit, "this does not return the function's result type")
        if exit.op == op.BranchConditional:
            if block.targets[0] is block.targets[1] and self._module.version >= 0x10600:
                message = "both targets of {0} are {1}, which SPIR-V 1.6 forbids"
                self._fault(
                    "branch-targets", [block, block.targets[0]], message, "use OpBranch", None
                )
        elif block.merge is not None:
            if block.merge.continue_target is None and exit.op != op.Switch:
                message = (
                    "the OpSelectionMerge of {0} needs OpBranchConditional or OpSwitch after it"
                )
                self._fault(
                    "merge-placement", [block], message, "remove the merge instruction", None
                )
            elif block.merge.continue_target is not None and exit.op != op.Branch:
                message = "the OpLoopMerge of {0} needs OpBranch or OpBranchConditional after it"
                help = "move the terminator to a new block, and branch to that"
                self._fault("merge-placement", [block], message, help, None)
