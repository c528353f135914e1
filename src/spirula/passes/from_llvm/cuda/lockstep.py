"""Code from before `__syncwarp` counts on a warp's lanes keeping in step through `volatile` memory.

CUDA no longer promises that, yet such code works on NVIDIA's devices, and much of it is in use. So
the lanes that store to volatile shared memory together wait for one another, before and after.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess, MemorySemantics, Scope, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.values import Inst


def keep_lanes_in_step(module: Module) -> None:
    build = Builder(module)
    semantics = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory
    operands = [build.u32(Scope.Subgroup), build.u32(Scope.Subgroup), build.u32(semantics)]
    for function in module.functions:
        instructions = function.instructions()
        if any(_is_volatile(inst, op.Load) for inst in instructions) and not any(
            inst.op == op.FunctionCall and inst.args[0].name == "llvm.nvvm.bar.warp.sync"
            for inst in instructions
        ):
            for block in function.blocks:
                build.out = []
                for inst in block.body:
                    if _is_volatile(inst, op.Store):
                        build.replacing(inst)
                        build.emit(op.ControlBarrier, build.types.void, list(operands))
                        build.out.append(inst)
                        build.emit(op.ControlBarrier, build.types.void, list(operands))
                    else:
                        build.out.append(inst)
                block.body = build.out


def _is_volatile(inst: Inst, opcode: int) -> bool:
    if inst.op != opcode or not inst.literals or not inst.literals[0] & MemoryAccess.Volatile:
        return False
    return inst.args[0].type.space in (StorageClass.Workgroup, StorageClass.Generic)
