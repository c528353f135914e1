"""Keeps the names of the source's variables, for a target that has no debug information."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.debug import expressions
from spirula.ir.debug.program import LOSS, Record
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, is_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# clang begins each expression with these, which only say what address space the variable is in.
_IN_SPACE: Final = (expressions.CONSTANT, expressions.SWAP, expressions.DEREFERENCE_IN_SPACE)


def keep_only_names(module: Module) -> None:
    module.diagnostics = [each for each in module.diagnostics if not each.message.startswith(LOSS)]
    program, module.debug = module.debug, None
    if program is None:
        return
    for function in program.functions:
        unnamed = {each for each in function.parameters if not each.name}
        for inst in function.instructions():
            inst.location = None
            unnamed.add(inst)  # Or else it has a name that the compiler made up.
        for block in function.blocks:
            for record in program.records.get(block, []):
                _name(record, unnamed)
        _name_parameters(function)


def _name(record: Record, unnamed: set[Inst]) -> None:
    """The first variable that has a value names it."""
    value = record.value
    is_plain = all(operation[0] in _IN_SPACE for operation in record.expression)
    if value is not None and value in unnamed and record.variable.name and is_plain:
        value.name = record.variable.name
        unnamed.remove(value)


def _name_parameters(function: Function) -> None:
    """Without optimization, the record is of the variable that a parameter is stored in."""
    for block in function.blocks[:1]:
        for inst in block.body:
            if inst.op == op.Store and is_variable(inst.args[0]):
                stored = inst.args[1]
                if stored.op == op.FunctionParameter and not stored.name:
                    stored.name = inst.args[0].name
