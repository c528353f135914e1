"""Address space 9 holds functions. LLVM lets any operation point into it, and SPIR-V does not."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.module import Module


def refuse_builtins_on_code(module: Module) -> None:
    for function in module.functions:
        for inst in function.instructions():
            is_flag = inst.op in (op.AtomicFlagTestAndSet, op.AtomicFlagClear)
            if not (is_flag or opcodes.is_atomic(inst.op) or inst.op >= opencl_std.FIRST):
                continue
            if any(arg.type.space == StorageClass.CodeSectionINTEL for arg in inst.args):
                message = "an atomic or a builtin cannot work on address space 9, which holds code"
                raise module.unsupported(inst, message, "keep the data in global memory")
