"""A kernel's floats are exact unless a fast-math flag says otherwise."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Decoration
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.floats.fast_math import CONTRACTING, is_precise, may_reorder, permits
from spirula.passes.floats.guards import Guards
from spirula.passes.floats.hazards import guard_hazards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ROUNDING: Final = (
    op.FAdd, op.FSub, op.FMul, op.FDiv, op.FConvert, op.ConvertSToF, op.ConvertUToF,
    op.ConvertFToS, op.ConvertFToU, glsl_std.Fma,
)  # fmt: skip


def guard_floats(module: Module) -> None:
    guards = Guards(module)
    guard_hazards(module, guards)
    guards.finish()


def forbid_reordering(module: Module) -> None:
    """Vulkan's one decoration also forbids fusing, so what may be fused is fused here."""
    for function in module.functions:
        _fuse(function)
        for inst in function.instructions():
            if inst.op in _ROUNDING and not may_reorder(inst) and not is_precise(inst):
                inst.decorate(Decoration.NoContraction)


def _fuse(function: Function) -> None:
    sums = [inst for inst in function.instructions() if inst.op == op.FAdd and _only_fuses(inst)]
    for inst in sums:
        for at, product in enumerate(inst.args):
            if inst.op == op.FAdd and product.op == op.FMul and _only_fuses(product):
                inst.become(glsl_std.Fma, [*product.args, inst.args[1 - at]])
    if sums:
        remove_dead_code(function)


def _only_fuses(inst: Inst) -> bool:
    return permits(inst, CONTRACTING) and not may_reorder(inst)
