"""CUDA's barriers that count votes become two plain barriers around an atomic addition."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Scope, StorageClass
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.barriers.workgroup import FULL_FENCE, LOCAL_FENCE, barrier, variable_for


def expand_counting_barriers(module: Module, entry: Function) -> None:
    """The counter only grows, so nobody has to reset it, and nobody who has returned is missed."""
    build, u32 = Builder(module), module.types.u32
    counter: Inst | None = None
    for block in entry.blocks:
        build.out = []
        for inst in block.body:
            if inst.op != opcodes.BARRIER_COUNT:
                build.out.append(inst)
                continue
            counter = counter or variable_for(module, StorageClass.Workgroup, u32, "votes", entry)
            build.replacing(inst)
            relaxed = [counter, build.u32(Scope.Workgroup), build.u32(0)]
            before = build.emit(op.AtomicLoad, u32, relaxed[:])
            barrier(build, Scope.Workgroup, Scope.Workgroup, LOCAL_FENCE)
            vote = build.select(inst.args[0], build.u32(1), build.u32(0))
            build.emit(op.AtomicIAdd, u32, [*relaxed, vote])
            barrier(build, Scope.Workgroup, Scope.Workgroup, FULL_FENCE)
            inst.become(op.ISub, [build.emit(op.AtomicLoad, u32, relaxed), before])
            build.out.append(inst)
        block.body = build.out
