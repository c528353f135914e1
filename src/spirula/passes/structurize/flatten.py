"""CFG construction: turns a tree back into a graph, with the merges that Shader SPIR-V demands.

Each construct gets a merge block of its own, and each loop a header and a continue target of its
own. So paths only ever meet at a declared place, which drivers get right.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Merge
from spirula.ir.module import Function, Module
from spirula.ir.tree import If, Loop, Switch
from spirula.ir.values import Inst
from spirula.proof.flattening import prove_flattened


def flatten(module: Module) -> None:
    """Give every function that has a tree a graph instead."""
    for function in module.functions:
        flatten_function(module, function)


def flatten_function(module: Module, function: Function) -> None:
    if function.tree is not None:
        flattener = _Flattener(module)
        flattener.sequence(function.tree, None)
        function.blocks = flattener.blocks
        prove_flattened(function, function.tree)
        function.tree = None


class _Flattener(Builder):
    """It recurses on the tree, whose depth is bounded."""

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.blocks = [self.new_block("")]
        # Where an exit and a `continue` lead from here.
        self._exit = self._again = self.blocks[0]

    def sequence(self, sequence: list[Inst], after: Block | None) -> None:
        """Append it to the last block, and go on to `after` from its end."""
        for inst in sequence:
            block = self.blocks[-1]
            if not opcodes.is_control(inst.op):
                block.body.append(inst)
                continue
            self.replacing(inst)
            if isinstance(inst, If):
                self._if(block, inst)
            elif isinstance(inst, Switch):
                self._switch(block, inst)
            elif isinstance(inst, Loop):
                self._loop(block, inst)
            else:
                self._jump(block, inst, after)
                return
        if after is not None:
            self.branch(self.blocks[-1], after)

    def _jump(self, block: Block, inst: Inst, after: Block | None) -> None:
        if inst.op == opcodes.EXIT_LOOP or inst.op == opcodes.EXIT_SWITCH:
            self.branch(block, self._exit)
        elif inst.op == opcodes.CONTINUE:
            self.branch(block, self._again)
        elif inst.op == opcodes.BREAK_IF:
            assert after is not None
            self.branch_if(block, inst.args[0], self._exit, after)
        else:
            block.terminator = inst

    def _if(self, header: Block, inst: If) -> None:
        merge = self._declare(header, inst, None)
        then = self.new_block("")
        otherwise = self.new_block("") if inst.otherwise else merge
        self.branch_if(header, inst.args[0], then, otherwise)
        self._arm(then, inst.then, merge)
        if inst.otherwise:
            self._arm(otherwise, inst.otherwise, merge)
        self.blocks.append(merge)

    def _switch(self, header: Block, inst: Switch) -> None:
        outer_exit = self._exit
        self._exit = merge = self._declare(header, inst, None)
        values = tuple([value for case in inst.cases for value in case.values])
        header.terminator = self.make(op.Switch, self.types.void, [inst.args[0]], values)
        header.targets = [merge]
        for case in inst.cases:
            start = self.new_block("") if case.body else merge
            header.targets.extend([start] * len(case.values))
            if case.is_default:
                header.targets[0] = start
            if case.body:
                self._arm(start, case.body, merge)
        self._exit = outer_exit
        self.blocks.append(merge)

    def _loop(self, before: Block, loop: Loop) -> None:
        outer_exit, outer_again = self._exit, self._again
        header, body, again = self.new_block(""), self.new_block(""), self.new_block("")
        self._again = again
        self._exit = merge = self._declare(header, loop, again)
        self.branch(before, header)
        self.branch(header, body)
        self.blocks.append(header)
        self._arm(body, loop.body, again)
        self._arm(again, loop.continuing, header)
        self._exit, self._again = outer_exit, outer_again
        self.blocks.append(merge)

    def _declare(self, header: Block, construct: Inst, continue_target: Block | None) -> Block:
        merge = self.new_block("")
        header.merge = Merge(merge, continue_target, construct.literals or (0,))
        return merge

    def _arm(self, start: Block, sequence: list[Inst], after: Block) -> None:
        self.blocks.append(start)
        self.sequence(sequence, after)
