"""SPIR-V's rules of order: a block follows its dominator, and a use follows its definition."""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.errors import InvalidInput
from spirula.grammar import op
from spirula.ir.constants import is_constant
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# Larger than any mark that a reader leaves behind.
_FIRST_MARK: Final = 1 << 48
_GLOBAL_KINDS: Final = (
    TYPE_OPERAND, op.Function, op.String, op.ExtInstImport, op.ConstantFunctionPointerINTEL,
    op.AsmINTEL,
)  # fmt: skip


def order_blocks(module: Module, functions: list[Function]) -> None:
    """Order each function's blocks, and refuse a use that its definition does not dominate."""
    uses = _UseCheck(module)
    for function in functions:
        if function.blocks:
            uses.check(function, order_function(module, function))


def check_uses(module: Module) -> None:
    """The same refusal, with the blocks left in the order that they have."""
    orders = [function.blocks for function in module.functions]
    order_blocks(module, module.functions)
    for function, blocks in zip(module.functions, orders, strict=True):
        function.blocks = blocks


def order_function(module: Module, function: Function) -> Dominators:
    """The dominators that come back go by `Block.index`, which is still the old position."""
    blocks = function.blocks
    flow = Flow(blocks)
    if flow.predecessors[0]:
        branch = blocks[flow.predecessors[0][0]].terminator
        raise module.invalid(branch, "this branches to the entry block", "add a new entry block")
    dominators = Dominators(flow.successors, flow.predecessors)
    order_by(module, function, dominators)
    return dominators


def order_by(module: Module, function: Function, dominators: Dominators) -> None:
    """Keep the order that the blocks have, but hold each back until its dominator is out."""
    blocks, immediate = function.blocks, dominators.immediate
    if all(immediate[index] < index for index in range(len(blocks))):
        return
    ordered: list[Block] = []
    is_out = [False] * len(blocks)
    held: dict[int, list[Block]] = {}
    for block in blocks:
        above = immediate[block.index]
        if above >= 0 and not is_out[above]:
            held.setdefault(above, []).append(block)
            if module.wants_notes:
                _explain_move(module, block, blocks[above])
            continue
        ready = [block]
        while ready:
            ordered.append(ready.pop())
            is_out[ordered[-1].index] = True
            ready.extend(reversed(held.pop(ordered[-1].index, [])))
    function.blocks = ordered


def _explain_move(module: Module, block: Block, dominator: Block) -> None:
    from spirula.ir.printer import block_name

    names = f"{block_name(block)} after its dominator {block_name(dominator)}"
    module.explain(block.terminator, f"moved block {names}, as SPIR-V requires", block_name(block))


class _UseCheck:
    """One sweep in dominance order, which marks each value with the block that defines it."""

    def __init__(self, module: Module) -> None:
        self.module = module
        # The mark of block 0 of the function in hand. Marks below it are of no value seen there.
        self.base: i64 = _FIRST_MARK
        self.globals = set(module.globals)

    def check(self, function: Function, dominators: Dominators) -> None:
        for parameter in function.parameters:
            parameter.mark = self.base
        for block in function.blocks:
            mark = self.base + block.index
            for phi in block.phis:
                phi.mark = mark
            for inst in block.body:
                self._check_arguments(inst, block, dominators)
                inst.mark = mark
            self._check_arguments(block.terminator, block, dominators)
        for block in function.blocks:
            for phi in block.phis:
                for position in range(len(phi.args)):
                    self._check_use(phi, position, phi.sources[position], dominators)
        self.base += len(function.blocks)

    def _check_arguments(self, inst: Inst, block: Block, dominators: Dominators) -> None:
        here = self.base + block.index
        position: i64 = 0
        for arg in inst.args:
            if arg.mark != here and arg.op != op.Constant:
                self._check_use(inst, position, block, dominators)
            position += 1

    def _check_use(self, user: Inst, position: i64, block: Block, dominators: Dominators) -> None:
        value = user.args[position]
        if value.mark >= self.base:
            if dominators.dominates(value.mark - self.base, block.index):
                return
        elif self._is_global(value):
            return
        if dominators.is_reachable(block.index):
            raise self._undominated(user, value)
        if value.mark < self.base:
            # LLVM lets code that never runs use a value before its definition; SPIR-V does not.
            user.args[position] = self.module.constants.undefined(value.type)

    def _is_global(self, value: Inst) -> bool:
        return is_constant(value) or value.op in _GLOBAL_KINDS or value in self.globals

    def _undominated(self, user: Inst, value: Inst) -> InvalidInput:
        what = f"'%{value.name}'" if value.name else "a value"
        message = f"this uses {what}, whose definition does not dominate the use"
        return self.module.invalid(user, message, "define it on every path, or pass it by a phi")
