"""Turns the constant expressions that LLVM lacks into instructions, in each function using one."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst


def compute_in_functions(module: Module, expressions: list[Inst]) -> None:
    """`expressions` are in the module's order, which puts each after its operands."""
    positions = {expression: position for position, expression in enumerate(expressions)}
    for function in module.functions:
        users = function.instructions()
        needed: set[int] = set()
        pending = list(users)
        while pending:
            for arg in pending.pop().args:
                if arg in positions and positions[arg] not in needed:
                    needed.add(positions[arg])
                    pending.append(arg)
        if needed:
            _compute(function, users, [expressions[position] for position in sorted(needed)])


def _compute(function: Function, users: list[Inst], expressions: list[Inst]) -> None:
    computed: dict[Inst, Inst] = {}
    for expression in expressions:
        inst = Inst(op.CompositeConstruct, expression.type, expression.args)
        if expression.op == op.SpecConstantOp:
            inst.become(expression.literals[0], inst.args, expression.literals[1:])
        inst.source_pos, inst.decorations = expression.source_pos, expression.decorations
        computed[expression] = inst
    for user in [*users, *computed.values()]:
        user.args = [computed.get(arg, arg) for arg in user.args]
    function.blocks[0].body[0:0] = computed.values()
