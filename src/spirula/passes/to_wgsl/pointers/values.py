"""Argument promotion: passes by value what a function takes by pointer and only reads.

glslang passes every argument by pointer, through a variable that it names `param`. Without those,
calls read as they did in the source, and WGSL's analysis of uniformity sees through them.
"""

from __future__ import annotations

from spirula.analysis.usage import is_chain, root_of
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.types import nested_types
from spirula.ir.values import Inst, Type, insert_after_variables
from spirula.passes.common.editing import set_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def pass_by_value(module: Module) -> None:
    changed: set[Inst] = set()
    for function in module.functions:
        if _take_values(module, function):
            changed.add(function)
    if changed:
        builder = Builder(module)
        for function in module.functions:
            for block in function.blocks:
                for inst in block.body:
                    if inst.op == op.FunctionCall and inst.args[0] in changed:
                        block.body = _load_arguments(builder, block.body)
                        break


def _take_values(module: Module, function: Function) -> bool:
    candidates = [
        parameter
        for parameter in function.parameters
        if parameter.type.space == StorageClass.Function and _is_small(parameter.type.element)
    ]
    if not candidates:
        return False
    written = _written_parameters(function)
    builder = Builder(module)
    variables = []
    for position, old in enumerate(function.parameters):
        if old in candidates and old not in written:
            # The old parameter lives on as a variable, which the writer sees is never changed.
            new = function.parameters[position] = Inst(op.FunctionParameter, old.type.element, [])
            new.name, old.name = old.name, ""
            new.source_pos = old.source_pos
            old.become(op.Variable, [], (StorageClass.Function,))
            variables.append(old)
            builder.replacing(old)
            builder.store(old, new)
    insert_after_variables(function.blocks[0].body, variables + builder.out)
    set_result(module, function, function.result_type)
    return len(variables) > 0


def _is_small(type: Type) -> bool:
    return type.depth <= 4 and all(part.op != op.TypeArray for part in nested_types(type))


def _written_parameters(function: Function) -> set[Inst]:
    written: set[Inst] = set()
    for inst in function.instructions():
        opcode: i64 = inst.op
        if opcode != op.Load and not is_chain(inst):
            for arg in inst.args:
                if arg.type.space == StorageClass.Function:
                    written.add(root_of(arg))
    return written


def _load_arguments(builder: Builder, body: list[Inst]) -> list[Inst]:
    builder.out = []
    for inst in body:
        if inst.op == op.FunctionCall:
            builder.replacing(inst)
            wanted = inst.args[0].type.members
            for position in range(1, len(inst.args)):
                arg = inst.args[position]
                if arg.type.is_pointer and not wanted[position].is_pointer:
                    inst.args[position] = builder.load(arg)
                    if arg.name == "param":
                        arg.name = ""
        builder.out.append(inst)
    return builder.out
