"""LLVM narrows functions such as `fabs` and `fmax` to halves, which some OpenCL libraries lack."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.values import Inst


def widen_half_functions(module: Module) -> None:
    build = Builder(module)
    for function in module.functions:
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if _is_on_halves(inst):
                    build.replacing(inst)
                    wide = module.types.shaped_like(inst.type, module.types.f32)
                    operands = [build.emit(op.FConvert, wide, [arg]) for arg in inst.args]
                    inst.become(op.FConvert, [build.emit(inst.op, wide, operands)])
                    inst.flags = 0
                build.out.append(inst)
            block.body = build.out


def _is_on_halves(inst: Inst) -> bool:
    """But for the two that would give another result by way of floats."""
    if not opcodes.is_opencl_std(inst.op) or inst.op in (opencl_std.fma, opencl_std.nextafter):
        return False
    is_half = inst.type.scalar.op == op.TypeFloat and inst.type.scalar.literals == (16,)
    return is_half and all(arg.type is inst.type for arg in inst.args)
