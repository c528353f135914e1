"""The device's own sub-groups: whether they will do, and a kernel's operations in their form."""

from __future__ import annotations

from spirula.analysis.subgroups import is_among_lanes, is_workgroup_barrier
from spirula.analysis.uniformity.facts import UNIFORM
from spirula.grammar import op
from spirula.grammar.enums import GroupOperation, Scope
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.barriers.workgroup import FULL_FENCE
from spirula.passes.common.reductions import AMONG_ACTIVE, COMBINERS
from spirula.passes.subgroups.lanes import Shape
from spirula.passes.subgroups.meetings import Meetings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MOVES: Final = (
    op.GroupNonUniformBroadcast, op.GroupNonUniformBroadcastFirst, op.GroupNonUniformShuffle,
    op.GroupNonUniformShuffleXor, op.GroupNonUniformShuffleUp, op.GroupNonUniformShuffleDown,
)  # fmt: skip


def may_be_lacking(module: Module, inst: Inst) -> bool:
    """Whether the device's sub-groups cannot do it, or can only in some flow."""
    return _is_lacking(module, inst) or _is_lacking_barrier(module, inst)


def can_be_native(module: Module, shape: Shape) -> bool:
    """Of an entry point into which all that concerns sub-groups is inlined."""
    # Only CUDA's warps are known to have the shape.
    any_shape = Shape(shape.function, [], shape.size, False)
    meetings = Meetings(module, shape if module.has_warps else any_shape)
    for inst, grade in meetings.grades.items():
        is_for_all = _is_lacking_barrier(module, inst) or is_workgroup_barrier(inst)
        if _is_lacking(module, inst) or (is_for_all and grade != UNIFORM):
            return False
    return not module.has_warps or meetings.lanes_keep_together()


def _is_lacking(module: Module, inst: Inst) -> bool:
    if inst.op == opcodes.WARP_REDUCE:
        return known_bits(inst.args[0]) != 0xFFFFFFFF
    if inst.op == opcodes.WARP_MATCH or inst.op == op.GroupNonUniformPartitionEXT:
        return True
    if inst.op == op.GroupNonUniformQuadAllKHR or inst.op == op.GroupNonUniformQuadAnyKHR:
        return module.target.kind == "wgsl"
    if AMONG_ACTIVE.get(inst.op, inst.op) not in COMBINERS or not is_among_lanes(inst):
        return False
    is_half = inst.type.scalar.op == op.TypeFloat and inst.type.scalar.width == 16
    if module.is_kernel and is_half and "float16" not in module.target.features:
        return True
    return bool(inst.literals) and inst.literals[0] >= GroupOperation.PartitionedReduceEXT


def _is_lacking_barrier(module: Module, inst: Inst) -> bool:
    """WGSL has none for a sub-group, so the workgroup's must do."""
    is_barrier = inst.op == op.ControlBarrier or inst.op == opcodes.WARP_SYNC
    return module.target.kind == "wgsl" and is_barrier and is_among_lanes(inst)


def use_native_subgroups(module: Module, function: Function) -> None:
    """What `may_be_lacking` must have passed `can_be_native`."""
    build = _Native(module)
    for block in function.blocks:
        build.out = []
        for inst in block.body:
            build.replacing(inst)
            if inst.op == opcodes.WARP_SYNC:
                scopes = [build.u32(Scope.Subgroup), build.u32(Scope.Workgroup)]
                inst.become(op.ControlBarrier, [*scopes, build.u32(FULL_FENCE)])
            if _is_lacking_barrier(module, inst):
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
        if opcodes.is_warp_operation(inst.op):
            mask, inst.args[0] = inst.args[0], self.u32(Scope.Subgroup)
            if inst.op == opcodes.WARP_BALLOT:
                words = self.types.vector(self.types.u32, 4)
                ballot = self.emit(op.GroupNonUniformBallot, words, inst.args)
                return self.binary(op.BitwiseAnd, self.extract(ballot, 0), mask)
            if inst.op == opcodes.WARP_REDUCE:
                inst.become(inst.literals[0], inst.args, (GroupOperation.Reduce,))
            else:
                inst.op = op.GroupNonUniformShuffle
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
