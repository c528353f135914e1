"""Constant expressions inside functions become instructions.

Drivers handle `OpSpecConstantOp` far less well than code, and the passes that follow then see one
form of each operation. Only initializers keep their expressions.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, insert_after_variables, is_variable


def lower_constant_expressions(module: Module) -> None:
    compute_in_functions(module, computed_constants(module))


def compute_in_functions(module: Module, computed: set[Inst]) -> None:
    for function in module.functions if computed else []:
        if function.blocks:
            _lower_in(module, function, computed)


def computed_constants(module: Module) -> set[Inst]:
    """The constant expressions, and the composites that hold one or an address."""
    computed: set[Inst] = set()
    for constant in module.constants.all_interned():
        if constant.op == op.SpecConstantOp or (
            constant.op == op.ConstantComposite
            and any(_is_address(part) or part in computed for part in constant.args)
        ):
            computed.add(constant)
    return computed


def _is_address(constant: Inst) -> bool:
    return constant.op == op.UntypedVariableKHR or constant.op == op.ConstantFunctionPointerINTEL


def _lower_in(module: Module, function: Function, computed: set[Inst]) -> None:
    """Compute each once, at the top of the entry block, which is outside every loop."""
    build = Builder(module)
    made: dict[Inst, Inst] = {}
    for inst in function.instructions():
        for position, arg in enumerate(inst.args):
            if opcodes.is_constant(arg.op) and arg in computed:
                build.replacing(inst)
                inst.args[position] = compute_constant(build, arg, computed, made)
    entry = function.blocks[0]
    # A variable stands before all code, so it is given a computed initializer by a store.
    values = set(made.values())
    initialized = [v for v in entry.body if is_variable(v) and v.args and v.args[-1] in values]
    for variable in initialized:
        build.store(variable, variable.args.pop())
    if module.is_kernel and not initialized:  # LLVM's variables stand anywhere.
        entry.body[:0] = build.out
    else:
        insert_after_variables(entry.body, build.out)


def compute_constant(
    build: Builder, root: Inst, computed: set[Inst], made: dict[Inst, Inst]
) -> Inst:
    pending = [root]
    while pending:
        constant = pending.pop()
        if constant in made:
            continue
        missing = [arg for arg in constant.args if arg in computed and arg not in made]
        if missing:
            pending += [constant, *reversed(missing)]
            continue
        args = [made.get(arg, arg) for arg in constant.args]
        is_composite = constant.op in (op.ConstantComposite, op.SpecConstantComposite)
        opcode = op.CompositeConstruct if is_composite else constant.literals[0]
        made[constant] = build.emit(opcode, constant.type, args, constant.literals[1:])
    return made[root]
