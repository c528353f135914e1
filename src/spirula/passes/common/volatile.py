"""SPIR-V can declare a whole object volatile. LLVM, and the passes here, look only at accesses."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemoryAccess, StorageClass
from spirula.ir.module import Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_POINTER_COUNTS: Final = {op.Load: 1, op.Store: 1, op.CopyMemory: 2, op.CopyMemorySized: 2}


def mark_volatile_accesses(module: Module) -> None:
    """Blocks must be in dominance order."""
    objects = list(module.globals)
    for function in module.functions:
        objects.extend(function.parameters)
        if function.blocks:
            objects.extend(function.blocks[0].body)
    pointers = {each for each in objects if each.decorations is not None and _is_volatile(each)}
    if not pointers:
        return
    for constant in module.globals:
        if constant.op == op.SpecConstantOp and not pointers.isdisjoint(constant.args):
            pointers.add(constant)
    for function in module.functions:
        for inst in function.instructions():
            if inst.op in _POINTER_COUNTS:
                if not pointers.isdisjoint(inst.args[: _POINTER_COUNTS[inst.op]]):
                    make_volatile(inst)
            elif inst.type.is_pointer and not pointers.isdisjoint(inst.args):
                pointers.add(inst)


def _is_volatile(inst: Inst) -> bool:
    is_memory = inst.type.is_pointer and inst.type.space != StorageClass.Input
    return is_memory and inst.decoration(Decoration.Volatile) is not None


def make_volatile(access: Inst) -> None:
    mask = access.literals[0] if access.literals else 0
    access.literals = (mask | MemoryAccess.Volatile, *access.literals[1:])
