"""A kernel's operations on the device's own sub-groups, in the form that shaders have."""

from __future__ import annotations

from spirula.analysis.subgroups import is_among_lanes
from spirula.grammar import op
from spirula.grammar.enums import Scope
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.common.reductions import AMONG_ACTIVE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MOVES: Final = (
    op.GroupNonUniformBroadcast, op.GroupNonUniformBroadcastFirst, op.GroupNonUniformShuffle,
    op.GroupNonUniformShuffleXor, op.GroupNonUniformShuffleUp, op.GroupNonUniformShuffleDown,
)  # fmt: skip


def is_lacking_barrier(module: Module, inst: Inst) -> bool:
    """WGSL has none for a sub-group."""
    return module.target.kind == "wgsl" and inst.op == op.ControlBarrier and is_among_lanes(inst)


def use_native_subgroups(module: Module, function: Function) -> None:
    """A barrier that the target lacks must be known to stand where the whole workgroup comes."""
    build = _Native(module)
    for block in function.blocks:
        build.out = []
        for inst in block.body:
            build.replacing(inst)
            if is_lacking_barrier(module, inst):
                inst.args[0] = build.u32(Scope.Workgroup)
                if known_bits(inst.args[1]) == Scope.Subgroup:
                    inst.args[1] = inst.args[0]
            elif module.is_kernel and is_among_lanes(inst):
                inst.forward = build.lower(inst)
            if inst.forward is None:
                build.out.append(inst)
        block.body = build.out
    function.follow_forwards()


class _Native(Builder):
    def lower(self, inst: Inst) -> Inst | None:
        """None if the instruction stays."""
        if inst.op == op.GroupNonUniformBroadcast and known_bits(inst.args[2]) is None:
            inst.op = op.GroupBroadcast  # Before SPIR-V 1.5, only a shuffle takes any lane.
        if inst.op == op.GroupBroadcast:
            inst.args[2] = self.resize(inst.args[2], self.types.u32)
        inst.op = AMONG_ACTIVE.get(inst.op, inst.op)
        if inst.op in _MOVES and (inst.type.scalar.width not in (1, 32) or inst.type.lanes > 4):
            return self._moved_in_words(inst, inst.args[1])
        return None

    def _moved_in_words(self, move: Inst, value: Inst) -> Inst:
        """Only 32-bit values cross a sub-group without further features."""
        type, u32 = value.type, self.types.u32
        if type.op == op.TypeVector:
            lanes = [
                self._moved_in_words(move, self.extract(value, at)) for at in range(type.count)
            ]
            return self.construct(type, lanes)
        bits = self.bitcast(value, self.types.integer(type.width))
        is_wide = type.width == 64
        words = self.bitcast(bits, self.types.vector(u32, 2)) if is_wide else self.resize(bits, u32)
        moved = self.emit(move.op, words.type, [move.args[0], words, *move.args[2:]])
        return self.bitcast(moved if is_wide else self.resize(moved, bits.type), type)
