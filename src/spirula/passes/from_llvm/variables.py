"""Variables go where SPIR-V wants them: local ones first in the entry block, global ones in a
storage class that can be global, each after those whose addresses it holds.
"""

from __future__ import annotations

from spirula.analysis.order import DepthFirst, Flow
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The most constituents that one instruction has room for.
_LONGEST_RUN: Final = 65532


def place_variables(module: Module) -> None:
    variables = [inst for inst in module.globals if inst.op == op.UntypedVariableKHR]
    for variable in variables:
        _replace_undefined_initializer(module, variable)
        _split_long_array(module, variable)
    private = [variable for variable in variables if variable.type.space == StorageClass.Function]
    if private:
        from spirula.passes.from_llvm.private_globals import move_private_globals

        move_private_globals(module, private)
    _order_globals(module)
    for function in module.functions:
        if function.blocks:
            hoist_variables(module, function)


def _replace_undefined_initializer(module: Module, variable: Inst) -> None:
    if len(variable.args) < 2 or variable.args[1].op != op.Undef:
        return
    if variable.type.space == StorageClass.UniformConstant or variable.decoration(
        Decoration.Constant
    ):
        variable.args[1] = module.constants.zero(variable.args[1].type)
    else:
        variable.args.pop()


def _split_long_array(module: Module, variable: Inst) -> None:
    """A table too long for one instruction becomes a struct of runs, which has the same layout."""
    table = variable.args[-1]
    if table.op != op.ConstantComposite or table.type.op != op.TypeArray:
        return
    if len(table.args) > _LONGEST_RUN:
        runs = [
            table.args[at : at + _LONGEST_RUN] for at in range(0, len(table.args), _LONGEST_RUN)
        ]
        types, constants = module.types, module.constants
        parts = [constants.composite(types.array(table.type.element, len(r)), r) for r in runs]
        whole = constants.composite(types.literal_struct([part.type for part in parts]), parts)
        variable.args = [types.operand(whole.type), whole]


def _order_globals(module: Module) -> None:
    """SPIR-V has no forward references among variables and constants."""
    ordered: list[Inst] = []
    is_done: dict[Inst, bool] = {}
    listed = set(module.globals)
    pending = [(inst, False) for inst in reversed(module.globals)]
    while pending:
        inst, parts_are_done = pending.pop()
        if parts_are_done:
            is_done[inst] = True
            if inst in listed:
                ordered.append(inst)
        elif inst not in is_done:
            is_done[inst] = False
            pending.append((inst, True))
            pending.extend([(arg, False) for arg in reversed(inst.args) if arg.args])
        elif not is_done[inst]:
            holder = next(other for other, is_open in reversed(pending) if is_open and other.name)
            message = f"the initializer of '{holder.name}' leads back to its own address"
            raise module.unsupported(holder, message, "store the address from a kernel instead")
    module.globals = ordered


def hoist_variables(module: Module, function: Function) -> None:
    variables: list[Inst] = []
    late: dict[Inst, int] = {}
    for index, block in enumerate(function.blocks):
        found = len(variables)
        for inst in block.body:
            if inst.op == op.UntypedVariableKHR:
                variables.append(inst)
        if len(variables) > found:
            block.body = [inst for inst in block.body if inst.op != op.UntypedVariableKHR]
            if index:
                late.update(dict.fromkeys(variables[found:], index))
    function.blocks[0].body[:0] = variables
    if late:
        may_repeat = blocks_that_may_repeat(function)
        _refuse_kept_addresses(module, function, [v for v, at in late.items() if may_repeat[at]])


def blocks_that_may_repeat(function: Function) -> list[bool]:
    """Those between the two ends of a retreating edge, in reverse postorder."""
    flow = Flow(function.blocks)
    order = DepthFirst(flow.successors).postorder[::-1]
    position = {node: at for at, node in enumerate(order)}
    may_repeat = [False] * len(function.blocks)
    furthest = -1
    for at, node in enumerate(order):
        for source in flow.predecessors[node]:
            furthest = max(furthest, position.get(source, -1))
        may_repeat[node] = at <= furthest
    return may_repeat


def _refuse_kept_addresses(module: Module, function: Function, variables: list[Inst]) -> None:
    """An `alloca` gives new memory each time. One variable will do if no address outlives it."""
    origin = {variable: variable for variable in variables}
    kept: list[Inst] = []
    for inst in function.instructions():
        if inst.op in (op.Phi, op.ConvertPtrToU):
            kept.extend(inst.args)
        elif inst.op == op.Store:
            kept.append(inst.args[1])
        elif inst.type.is_pointer and inst.op != op.Load:
            for arg in inst.args:
                if arg in origin:
                    origin[inst] = origin[arg]
    for value in kept:
        if value in origin:
            message = "this alloca is in a loop, and its address may outlive the iteration"
            raise module.unsupported(origin[value], message, "move it to the entry block")
