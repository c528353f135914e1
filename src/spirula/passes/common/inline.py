"""Inlining: of the functions that pointers or handles could cross. Refuses calls that no GPU has.

Bodies are copied from the top down, so the work is that of writing the result once. A function
that grows loses its merges, since a return from within a construct becomes a branch out of it.
"""

from __future__ import annotations

from spirula.analysis.calls import reach_functions
from spirula.grammar import op
from spirula.input.limits import INLINING_BUDGET, INLINING_GROWTH
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Phi
from spirula.ir.images import is_handle
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, is_variable
from spirula.passes.common.blocks import Splits, remove_unreachable
from spirula.passes.common.chains import accessed_type, is_plain_data
from spirula.passes.common.copying import copy_blocks
from spirula.passes.common.dead_code import remove_trivial_phis
from spirula.passes.common.growth import Growth


def keep_called_functions(module: Module) -> None:
    """Keep the functions that kernels reach, each after those that it calls."""
    reached, recursive = reach_functions(module, lambda _, function: _calls(function), _callee)
    if recursive is not None:
        message = f"this call of '{recursive.args[0].name}' is recursive, and shaders have no stack"
        raise module.unsupported(recursive, message, "use a loop, with an array as its stack")
    module.functions = reached


def _calls(function: Function) -> list[Inst]:
    """Last first."""
    return [
        inst
        for block in reversed(function.blocks)
        for inst in reversed(block.body)
        if inst.op == op.FunctionCall or inst.op == op.FunctionPointerCallINTEL
    ]


def _callee(module: Module, call: Inst) -> Function:
    callee = call.args[0]
    if not isinstance(callee, Function):
        message = "this is an indirect call, and shaders have no function pointers"
        raise module.unsupported(call, message, "switch between direct calls")
    if callee.is_declaration:
        message = f"the function '{callee.name}' is declared but not defined"
        raise module.unsupported(call, message, "link the module first, with llvm-link")
    if len(call.args) != len(callee.parameters) + 1:
        message = f"this call of '{callee.name}' has a variable number of arguments"
        raise module.unsupported(call, message, "pass an array instead")
    return callee


def inline_functions(module: Module) -> list[Function]:
    """Callees must stand before their callers. Returns the functions that grew."""
    return inline_calls(module, _choose(module))


def inline_calls(module: Module, inlined: set[Inst]) -> list[Function]:
    """The same for just these functions, which leave the module."""
    _check_growth(module, inlined)
    module.functions = [function for function in module.functions if function not in inlined]
    grown = [
        function
        for function in module.functions
        if any(call.args[0] in inlined for call in _calls(function))
    ]
    for function in grown:
        _Inliner(module, inlined).run(function)
    return grown


def _choose(module: Module) -> set[Inst]:
    kernels = {entry.function for entry in module.entry_points}
    inlined: set[Inst] = set()
    # Those in which a pointer may be an integer or in memory.
    hiding: set[Inst] = set()
    for function in module.functions:
        for inst in function.instructions():
            if _hides_pointer(inst) or (inst.op == op.FunctionCall and inst.args[0] in hiding):
                hiding.add(function)
        is_plain = all(is_plain_data(type) for type in function.type.members)
        if function not in kernels and (function in hiding or not is_plain):
            inlined.add(function)
    return inlined


def _check_growth(module: Module, inlined: set[Inst]) -> None:
    sizes: dict[Inst, int] = {}
    growth = Growth(module, INLINING_BUDGET, INLINING_GROWTH)
    for function in module.functions:
        size = sum([len(block.phis) + len(block.body) + 1 for block in function.blocks])
        size += sum([sizes.get(call.args[0], 0) for call in _calls(function)])
        if function in inlined:
            sizes[function] = size
        elif not growth.allows(size):
            message = (
                f"'{function.name}' grows to {size} instructions when the functions that take "
                "pointers or wait at barriers are inlined"
            )
            raise module.unsupported(function, message, "call them from fewer places, in loops")


def _hides_pointer(inst: Inst) -> bool:
    if inst.op == op.Load or inst.op == op.Store:
        type = accessed_type(inst)
        is_resource = inst.args[0].type.op == op.TypePointer and is_handle(type)
        return not is_resource and not is_plain_data(type)
    return inst.op == op.ConvertPtrToU or inst.op == op.ConvertUToPtr


class _Inliner:
    def __init__(self, module: Module, inlined: set[Inst]) -> None:
        self.build = Builder(module)
        self.inlined = inlined
        self.splits = Splits()
        self.variables: list[Inst] = []

    def run(self, function: Function) -> None:
        pending = function.blocks[::-1]
        function.blocks = []
        while pending:
            block = pending.pop()
            block.merge = None
            function.blocks.append(block)
            pending.extend(reversed(self._expand(block)))
        function.blocks[0].body[:0] = self.variables
        self.splits.redirect_phis(function)
        remove_unreachable(function)
        remove_trivial_phis(function)

    def _expand(self, block: Block) -> list[Block]:
        """Cut a block at its calls, and return the blocks that now follow it."""
        following: list[Block] = []
        body = block.body
        piece = block
        piece.body = []
        for inst in body:
            callee = inst.args[0] if inst.op == op.FunctionCall else None
            if not isinstance(callee, Function) or callee not in self.inlined:
                piece.body.append(inst)
                continue
            after = self.splits.split(block)
            copies = self._copy_body(callee, inst)
            self.build.replacing(inst)
            self.build.branch(piece, copies[0])
            self._return_to(after, copies, inst)
            following += [*copies, after]
            piece = after
        return following

    def _copy_body(self, callee: Function, call: Inst) -> list[Block]:
        values = dict(zip(callee.parameters, call.args[1:], strict=True))
        copies = copy_blocks(callee.blocks, values, keeps_ids=False)
        for copy in copies:
            self.build.out = []
            for inst in copy.body:
                (self.variables if is_variable(inst) else self.build.out).append(inst)
                if inst.op == op.Variable and inst.args:  # Each call starts it anew.
                    self.build.replacing(inst)
                    self.build.store(inst, inst.args.pop())
            copy.body = self.build.out
        return copies

    def _return_to(self, after: Block, copies: list[Block], call: Inst) -> None:
        result = Phi(call.type, [], [])
        result.name = call.name
        result.source_pos = call.source_pos
        for block in copies:
            if block.terminator.op in (op.Return, op.ReturnValue):
                result.args.extend(block.terminator.args)
                result.sources.append(block)
                self.build.branch(block, after)
        if result.args:
            after.phis.append(result)
            call.forward = result
