"""Decides what a Kernel module means in LLVM, once for both writers. The module is used up."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Module
from spirula.ir.values import is_variable
from spirula.llvm.write.export.bodies import export_body
from spirula.llvm.write.export.kernels import Kernels
from spirula.llvm.write.export.numbering import list_metadata, number_values
from spirula.llvm.write.export.symbols import Symbols
from spirula.llvm.write.metadata import Attachments
from spirula.llvm.write.program import Program
from spirula.llvm.write.types import TypeTable
from spirula.options import Options


def fold_expressions(module: Module) -> None:
    """Forward each expression over addresses to LLVM's form of it, before builtins are spelled."""
    if any(_may_need_folding(value.op) for value in module.globals):
        from spirula.llvm.write.export.constant_expressions import Expressions

        # Types are converted only to be compared, so none of these is written.
        scratch = Program(module, TypeTable(module, True), Attachments(module))
        Expressions(scratch).run()


def _may_need_folding(opcode: int) -> bool:
    return opcode not in (op.Variable, op.UntypedVariableKHR, op.ExtInst, op.Nop)


def export(module: Module, options: Options, attachments: Attachments) -> Program:
    program = Program(module, TypeTable(module, options.builtins == "spirv"), attachments)
    symbols = Symbols(program)
    for value in module.globals:
        if is_variable(value) and value.forward is None:
            symbols.add_variable(value)
    for routine in [symbols.add_function(function) for function in module.functions]:
        if routine.is_defined:
            export_body(symbols, routine)
    _pool_initializers(symbols, 0)
    pooled = len(program.variables)
    Kernels(symbols, options).export()
    _pool_initializers(symbols, pooled)
    if options.preserve_auxdata:
        from spirula.llvm.write.export.auxiliary import restore

        restore(symbols)
    symbols.make_names_unique()
    list_metadata(program, symbols.pool)
    number_values(program, symbols.merged)
    return program


def _pool_initializers(symbols: Symbols, first: int) -> None:
    for variable in symbols.program.variables[first:]:
        if variable.initializer is not None:
            variable.initializer = symbols.pool.use(variable.initializer)
