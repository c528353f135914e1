"""OpenCL gives a host no way to a program's variable, so each gets two kernels that copy it."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import ExecutionModel, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import SET_BY_HOST, Inst


def add_variable_kernels(module: Module) -> None:
    """`read.NAME` copies a variable to the buffer that it takes, and `write.NAME` from it."""
    for variable in module.globals:
        if variable.flags & SET_BY_HOST and variable.type.space == StorageClass.CrossWorkgroup:
            _add_kernel(module, variable, "read")
            _add_kernel(module, variable, "write")


def _add_kernel(module: Module, variable: Inst, verb: str) -> None:
    build, types = Builder(module), module.types
    build.replacing(variable)
    kernel = Function(types.function(types.void, [variable.type]), f"{verb}.{variable.name}")
    buffer = kernel.parameters[0]
    size = build.constants.number(types.size_t, types.size(variable.args[0].type))
    ends = [buffer, variable] if verb == "read" else [variable, buffer]
    block = build.new_block("")
    block.body.append(build.make(op.CopyMemorySized, types.void, [*ends, size]))
    block.terminator = build.make(op.Return, types.void, [])
    kernel.blocks.append(block)
    module.functions.append(kernel)
    module.entry_points.append(EntryPoint(ExecutionModel.Kernel, kernel, kernel.name))
