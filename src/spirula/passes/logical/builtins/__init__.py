"""OpenCL's builtins become a shader's arithmetic, with OpenCL's meaning.

`table` says what each builtin on numbers becomes. Conversions and memory accesses depend on more
than their opcode, and have modules of their own.
"""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op, opencl_std
from spirula.ir.module import Module, follow_forwards
from spirula.ir.printer import opcode_name, type_name
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.logical.builtins.conversions import convert
from spirula.passes.logical.builtins.rows import Row
from spirula.passes.logical.builtins.table import ROWS
from spirula.passes.logical.builtins.transfers import TRANSFERS, Events, Transfers, untyped
from spirula.passes.logical.formulas import Formulas, Number
from spirula.passes.logical.memory.dead_code import remove_dead_code


def expand_builtins(module: Module, options: Options) -> None:
    build = Formulas(module)
    transfers = Transfers(build, options)
    for function in list(module.functions):
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                follow_forwards(inst)
                build.replacing(inst)
                if inst.op in TRANSFERS:
                    transfers.expand(inst)
                    continue
                result = _expand(build, inst)
                if result is None:
                    build.out.append(inst)
                else:
                    inst.forward = result.inst
            block.body = build.out
        function.follow_forwards()
        remove_dead_code(function)
    if any(type.op == op.TypeEvent for type in module.types.all_interned()):
        Events(module).run()


def _expand(build: Formulas, inst: Inst) -> Number | None:
    row = ROWS.get(inst.op)
    if row is not None:
        return _by_row(build, inst, row)
    if op.ConvertFToU <= inst.op <= op.SatConvertUToS:
        return convert(build, inst)
    if opencl_std.FIRST <= inst.op <= opencl_std.u_mad_hi:
        message = f"the target has no {_name(inst)}"
        raise build.module.unsupported(inst, message, "write the values to a buffer instead")
    return None


def _by_row(build: Formulas, inst: Inst, row: Row) -> Number:
    operands = [Number(build, arg, row.signed) for arg in inst.args if not arg.type.is_pointer]
    width = operands[0].width
    is_promoted = operands[0].is_float and width not in row.widths
    if is_promoted:
        if width == 64:
            raise _no_double(build.module, inst)
        operands = [operand.resize(32) if operand.is_float else operand for operand in operands]
    if row.stores is not None:
        stored = row.stores(*operands)
        stored = stored.resize(width) if stored.is_float else stored
        build.store(untyped(inst.args[-1]), stored.inst)
    how = row.how
    if isinstance(how, int):
        result = operands[0].apply(how, operands[1:])
    else:
        result = build.call(_name(inst), how, operands) if row.is_shared else how(*operands)
    return result.resize(width) if is_promoted and result.is_float else result


def _name(inst: Inst) -> str:
    return opcode_name(inst.op).rpartition(".")[2]


def _no_double(module: Module, inst: Inst) -> Unsupported:
    message = f"the target has no {_name(inst)} on doubles ({type_name(inst.args[0].type)})"
    way_out = "convert the argument to float, and write constants as 1.0f"
    return module.unsupported(inst, message, way_out)
