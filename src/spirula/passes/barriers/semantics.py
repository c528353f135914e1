"""A barrier need not order buffers unless a writable one may be accessed on both sides of it.

CUDA's barrier orders all memory, though most kernels write their results after the last one.
"""

from __future__ import annotations

from spirula.analysis.usage import is_chain, root_of
from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemorySemantics, StorageClass
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst


def weaken_barriers(module: Module) -> None:
    """Works on a kernel's trees, once all invocations come to each barrier together.

    Before that, one that has written and returned would lie on no path to the barrier.
    """
    functions = module.functions
    barriers = [inst for each in functions for inst in each.instructions() if _orders_buffers(inst)]
    if not barriers:
        return
    from spirula.analysis.ordering.flow import AFTER, BEFORE, Flow

    accesses = [inst for each in functions for inst in each.instructions() if _may_conflict(inst)]
    flow = Flow(module, set(barriers + accesses), set())
    needed = flow.reach(accesses, AFTER) & flow.reach(accesses, BEFORE)
    for barrier in barriers:
        if barrier not in needed:
            rest = _semantics(barrier) & ~MemorySemantics.UniformMemory
            barrier.args[2] = module.constants.number(module.types.u32, rest)


def _semantics(barrier: Inst) -> int:
    return known_bits(barrier.args[2]) or 0


def _orders_buffers(inst: Inst) -> bool:
    return inst.op == op.ControlBarrier and _semantics(inst) & MemorySemantics.UniformMemory != 0


def _may_conflict(inst: Inst) -> bool:
    if is_chain(inst) or inst.op == op.ArrayLength:
        return False
    for arg in inst.args:
        is_buffer = arg.type.space == StorageClass.StorageBuffer
        if is_buffer and root_of(arg).decoration(Decoration.NonWritable) is None:
            return True
    return False
