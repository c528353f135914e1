"""Integer narrowing: 64-bit arithmetic of which only the low word is used is done in 32 bits.

That is most of what a kernel does with `size_t`, since an address takes only the low word.
"""

from __future__ import annotations

from spirula.analysis.trailing_zeros import is_plain_resize
from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The low word of what these give depends only on the low words of their operands.
_MODULAR: Final = (
    op.IAdd, op.ISub, op.IMul, op.SNegate, op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor, op.Not,
    op.Select, op.Phi,
)  # fmt: skip


def narrow_indices(module: Module, function: Function) -> bool:
    """Returns whether it may have left forwards to follow, and dead code."""
    u64 = module.types.u64
    insts = function.instructions()
    candidates = [inst for inst in insts if inst.type is u64 and _can_narrow(inst)]
    if all(is_plain_resize(inst) for inst in candidates):
        return False
    narrowed = set(candidates)
    truncations: list[Inst] = []
    needed: list[Inst] = []
    for inst in insts:
        for arg in inst.args:
            if arg.type is u64 and inst not in narrowed:
                if _is_conversion(inst):
                    truncations.append(inst)
                else:
                    needed.append(arg)
    while needed:
        whole = needed.pop().resolved()
        if whole in narrowed:
            narrowed.remove(whole)
            needed.extend(whole.args)
    for inst in narrowed:
        inst.type, inst.flags, inst.decorations = module.types.u32, 0, None
    for inst in candidates + truncations:
        if is_plain_resize(inst) and inst.args[0].resolved().type is inst.type:
            inst.forward = inst.args[0]
    _cut_operands(Builder(module), function, narrowed)
    return True


def _is_conversion(inst: Inst) -> bool:
    """Between one word, or less, and two."""
    return is_plain_resize(inst) and min(inst.type.width, inst.args[0].type.width) <= 32


def _can_narrow(inst: Inst) -> bool:
    if inst.op == op.ShiftLeftLogical:
        shift = known_bits(inst.args[1])
        return shift is not None and shift < 32
    return _is_conversion(inst) or inst.op in _MODULAR


def _cut_operands(build: Builder, function: Function, narrowed: set[Inst]) -> None:
    for block in function.blocks:
        build.out = []
        for inst in block.body:
            if inst in narrowed:
                build.replacing(inst)
                inst.args = [_low_word(build, arg) for arg in inst.args]
            build.out.append(inst)
        block.body = build.out
    for block in function.blocks:
        for phi in block.phis:
            if phi in narrowed:
                build.replacing(phi)
                for position, source in enumerate(phi.sources):
                    build.out = source.body
                    phi.args[position] = _low_word(build, phi.args[position])


def _low_word(build: Builder, operand: Inst) -> Inst:
    value, u32 = operand.resolved(), build.types.u32
    if value.type.width != 64:
        return value
    return build.constants.undefined(u32) if value.op == op.Undef else build.resize(value, u32)
