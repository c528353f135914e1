"""Keep a kernel's constant tables within what WGSL promises.

A table is a private array where there is room, since naga copies a `const` at each access.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.common.editing import retype, variables_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# WGSL's 8,192 bytes of private variables, less some for the writer's own.
_PRIVATE_BYTES: Final = 8192 - 64
_LONGEST_CONSTRUCTOR: Final = 2047
_ROW_BITS: Final = 8


def fit_tables(module: Module) -> None:
    """Works on graphs, in which a table is an array that is read through chains of one index."""
    sizes = {
        variable: module.types.size(variable.type.element)
        for variable in variables_in(module, StorageClass.Private)
    }
    if sum(sizes.values()) <= _PRIVATE_BYTES:
        return
    usage = Usage(module)
    tables = dict.fromkeys([each for each in sizes if each.args and each not in usage.written])
    # With an index that WGSL knows, what is done with the element could fail to compile.
    folded = {
        inst.args[0]
        for function in module.functions
        for inst in function.instructions()
        if inst.op == op.AccessChain and is_constant(inst.args[-1])
    }
    for entry in module.entry_points:
        reached = [each for each in usage.reached_variables(entry.function) if each in sizes]
        excess = sum([sizes[each] for each in reached]) - _PRIVATE_BYTES
        for variable in sorted(reached, key=lambda each: -sizes[each]):
            if excess > 0 and variable in tables and variable not in folded:
                excess -= sizes[variable]
                variable.undecorate(Decoration.NonWritable)
                variable.decorate(Decoration.NonWritable)
    long = [each for each in tables if each.type.element.count > _LONGEST_CONSTRUCTOR]
    if long:
        _cut_into_rows(module, long)


def _cut_into_rows(module: Module, tables: list[Inst]) -> None:
    types, constants, length = module.types, module.constants, 1 << _ROW_BITS
    for table in tables:
        element, parts = table.type.element.element, table.args[0].args
        parts = parts + [constants.zero(element)] * (-len(parts) % length)
        row = types.array(element, length)
        starts = range(0, len(parts), length)
        rows = [constants.composite(row, parts[at : at + length]) for at in starts]
        retype(module, table, StorageClass.Private, types.array(row, len(rows)))
        table.args = [constants.composite(table.type.element, rows)]
    build, cut = Builder(module), set(tables)
    for function in module.functions:
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if inst.op == op.AccessChain and inst.args[0] in cut:
                    build.replacing(inst)
                    inst.args[1:] = [
                        build.binary_by(op.ShiftRightLogical, inst.args[1], _ROW_BITS),
                        build.binary_by(op.BitwiseAnd, inst.args[1], length - 1),
                    ]
                build.out.append(inst)
            block.body = build.out
