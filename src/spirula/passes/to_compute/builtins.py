"""Builtin expansion: OpenCL's builtins become a shader's arithmetic, with OpenCL's meaning.

`table` says what each builtin on numbers becomes. Conversions and memory accesses depend on more
than their opcode, and have modules of their own.
"""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op, opencl_std
from spirula.ir import opcodes
from spirula.ir.module import Module, follow_forwards
from spirula.ir.printer import opcode_name, type_name
from spirula.ir.values import APPROXIMATE, Inst
from spirula.options import Options
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.floats.fast_math import may_reorder, permits
from spirula.passes.floats.modes import check_rounding
from spirula.passes.math.conversions import convert, texels_as_floats
from spirula.passes.math.integers import extended
from spirula.passes.math.rows import ALL, Row
from spirula.passes.math.table import RELAXED, ROWS
from spirula.passes.to_compute.transfers import TRANSFERS, Events, Transfers, untyped


def expand_builtins(module: Module, options: Options) -> None:
    _refuse_other_floats(module)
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
                result = _expand(build, inst, "fast-math" in options.accept)
                if result is None:
                    build.out.append(inst)
                else:
                    inst.forward = result.inst
            block.body = build.out
        function.follow_forwards()
        remove_dead_code(function)
    if any(type.op == op.TypeEvent for type in module.types.all_interned()):
        Events(module).run()


def _refuse_other_floats(module: Module) -> None:
    """Such as those of eight bits."""
    floats = [type for type in module.types.all_interned() if type.op == op.TypeFloat]
    others = [type for type in floats if len(type.literals) > 1 or type.width not in ALL]
    for function in module.functions if others else []:
        for inst in function.instructions():
            if any(value.type.scalar in others for value in [inst, *inst.args]):
                message = "the target has no floats but bfloat16, half, float and double"
                raise module.unsupported(inst, message, "use float")


def _expand(build: Formulas, inst: Inst, is_relaxed: bool) -> Number | None:
    opcode: int = inst.op
    if permits(inst, APPROXIMATE) and inst.type.scalar.width < 64:
        opcode = RELAXED.get(opcode, opcode)
    if opcode == op.FmaKHR or opcode == opencl_std.fma:
        opcode = opencl_std.mad if is_relaxed or may_reorder(inst) else opencl_std.fma
    if inst.decorations is not None and not opcodes.is_numeric_conversion(opcode):
        check_rounding(build.module, inst)
    row = ROWS.get(opcode)
    if row is not None:
        return _by_row(build, inst, row)
    if opcodes.is_extended_arithmetic(opcode):
        x, y = [Number(build, arg, opcode == op.SMulExtended) for arg in inst.args]
        return Number(build, build.construct(inst.type, [n.inst for n in extended(opcode, x, y)]))
    if opcodes.is_image_access(opcode):
        return texels_as_floats(build, inst)
    if opcodes.is_numeric_conversion(opcode):
        return convert(build, inst)
    if opcodes.is_opencl_std(opcode):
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
        result.inst.flags = inst.flags
    else:
        result = build.call(_name(inst), how, operands) if row.is_shared else how(*operands)
    return result.resize(width) if is_promoted and result.is_float else result


def _name(inst: Inst) -> str:
    return opcode_name(inst.op).rpartition(".")[2]


def _no_double(module: Module, inst: Inst) -> Unsupported:
    message = f"the target has no {_name(inst)} on doubles ({type_name(inst.args[0].type)})"
    help = "convert the argument to float, and write constants as 1.0f"
    return module.unsupported(inst, message, help)
