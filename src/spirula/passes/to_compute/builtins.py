"""Builtin expansion: OpenCL's builtins become a shader's arithmetic, with OpenCL's meaning.

`passes/math/table.py` says what each builtin on numbers becomes. Conversions and memory accesses
depend on more than their opcode, and have modules of their own.
"""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.ir import opcodes
from spirula.ir.module import Module, follow_forwards
from spirula.ir.printer import opcode_name
from spirula.ir.values import APPROXIMATE, Inst
from spirula.options import Options
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.floats.fast_math import may_reorder, permits
from spirula.passes.floats.modes import check_rounding
from spirula.passes.math.conversions import convert, texels_as_floats
from spirula.passes.math.integers import extended
from spirula.passes.math.rows import ALL, EXACT, Row
from spirula.passes.math.table import ON_DOUBLES, RELAXED, ROWS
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
                result = _expand(build, inst, options.accept)
                if result is None:
                    build.out.append(inst)
                else:
                    inst.forward = result.inst
            block.body = build.out
        function.follow_forwards()
        remove_dead_code(function)
    if any(type.op == op.TypeEvent for type in module.types.all_interned()):
        Events(module).run()


def calls_printf(module: Module) -> bool:
    """That builtin alone is left, until its strings can be traced."""
    for function in module.functions:
        for block in function.blocks:
            for inst in block.body:
                if inst.op == opencl_std.printf:
                    return True
    return False


def _refuse_other_floats(module: Module) -> None:
    """Such as those of eight bits."""
    floats = [type for type in module.types.all_interned() if type.op == op.TypeFloat]
    others = [type for type in floats if len(type.literals) > 1 or type.width not in ALL]
    for function in module.functions if others else []:
        for inst in function.instructions():
            if any(value.type.scalar in others for value in [inst, *inst.args]):
                message = "the target has no floats but bfloat16, half, float and double"
                raise module.unsupported(inst, message, "use float")


def _expand(build: Formulas, inst: Inst, accept: set[str]) -> Number | None:
    opcode: int = inst.op
    on_doubles = inst.type.scalar.width == 64 and inst.type.scalar.op == op.TypeFloat
    is_software = on_doubles and "float64" not in build.module.target.features
    is_demoted = is_software and "doubles-as-floats" in accept
    keeps_doubles = on_doubles and not is_demoted
    if permits(inst, APPROXIMATE) and not keeps_doubles:
        opcode = RELAXED.get(opcode, opcode)
    if opcode == op.FmaKHR or opcode == opencl_std.fma:
        # In software, `mad` is fused.
        takes_mad = is_software or "fast-math" in accept or may_reorder(inst)
        opcode = opencl_std.mad if takes_mad else opencl_std.fma
    if inst.decorations is not None and not opcodes.is_numeric_conversion(opcode):
        check_rounding(build.module, inst)
    row = ROWS.get(opcode)
    if row is not None:
        row = ON_DOUBLES.get(opcode, row) if keeps_doubles else row
        in_floats = is_demoted and row.accuracy is not EXACT
        if in_floats:
            from spirula.passes.doubles.demotion import lose_precision

            lose_precision(build.module, inst)
        return _by_row(build, inst, row, in_floats)
    if opcodes.is_extended_arithmetic(opcode):
        x, y = [Number(build, arg, opcode == op.SMulExtended) for arg in inst.args]
        return Number(build, build.construct(inst.type, [n.inst for n in extended(opcode, x, y)]))
    if opcodes.is_image_access(opcode):
        return texels_as_floats(build, inst)
    if opcodes.is_numeric_conversion(opcode):
        return convert(build, inst)
    if opcodes.is_opencl_std(opcode) and opcode != opencl_std.printf:
        message = f"the target has no {_name(inst)}"
        raise build.module.unsupported(inst, message, "do without it, or translate to opencl")
    return None


def _by_row(build: Formulas, inst: Inst, row: Row, is_demoted: bool) -> Number:
    operands = [Number(build, arg, row.signed) for arg in inst.args if not arg.type.is_pointer]
    width = operands[0].width
    in_floats = is_demoted or (operands[0].is_float and width not in row.widths)
    if in_floats:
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
    if inst.op == op.BitCount:  # Its result may have any width.
        return result.resize(inst.type.scalar.width)
    return result.resize(width) if in_floats and result.is_float else result


def _name(inst: Inst) -> str:
    return opcode_name(inst.op).rpartition(".")[2]
