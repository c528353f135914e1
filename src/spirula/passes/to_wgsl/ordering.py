"""WGSL has only relaxed atomics, and no fence without a barrier. Find where that is a loss."""

from __future__ import annotations

from spirula.analysis.usage import root_of
from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, Scope, StorageClass
from spirula.ir import opcodes
from spirula.ir.atomic import is_volatile
from spirula.ir.constants import known_bits
from spirula.ir.images import ACCESS
from spirula.ir.module import Module
from spirula.ir.types import nested_types
from spirula.ir.values import Inst
from spirula.passes.common.editing import quoted_name


def check_ordering(module: Module) -> None:
    """Works on trees."""
    if not any(_may_order(inst) for each in module.functions for inst in each.instructions()):
        return
    from spirula.analysis.ordering.handover import find_handover
    from spirula.analysis.ordering.sites import VOLATILE, Sites

    sites = Sites(module)
    for inst, site in sites.of.items():
        if site.kind == VOLATILE and site.polls and not _can_be_atomic(inst):
            message = (
                f"this waits for a change to {quoted_name(site.variable)}, which WGSL need "
                "not show: it has no atomic texels or 16-bit numbers"
            )
            module.lose(inst, "relaxed-atomics", message, "wait on a 32-bit word of a buffer")
    taker = find_handover(module, sites)
    if taker is not None:
        message = (
            f"an order or a fence may hand {quoted_name(taker.variable)} from one invocation to "
            "another, and WGSL's atomics are all relaxed"
        )
        help = "hand data over at a barrier or between dispatches, and use relaxed atomics"
        module.lose(taker.inst, "relaxed-atomics", message, help)


def _may_order(inst: Inst) -> bool:
    if opcodes.is_atomic(inst.op) or inst.op == op.ControlBarrier:
        bits = known_bits(inst.args[2])
        is_near = inst.op == op.ControlBarrier and known_bits(inst.args[1]) == Scope.Workgroup
        return bits != 0 and not is_near
    if inst.op == op.ImageRead and inst.args[0].op == op.Load:
        variable = root_of(inst.args[0].args[0])
        is_bound = variable.type.space == StorageClass.UniformConstant
        return is_bound and variable.type.element.literals[ACCESS:] == (AccessQualifier.ReadWrite,)
    return inst.op == op.MemoryBarrier or is_volatile(inst)


def _can_be_atomic(read: Inst) -> bool:
    return read.op == op.Load and all(part.width != 16 for part in nested_types(read.type))
