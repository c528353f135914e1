"""Which instructions depend on how a workgroup is divided into sub-groups."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionMode, Scope, StorageClass
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst, decoration_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

MASKS: Final = (
    BuiltIn.SubgroupEqMask, BuiltIn.SubgroupGeMask, BuiltIn.SubgroupGtMask, BuiltIn.SubgroupLeMask,
    BuiltIn.SubgroupLtMask,
)  # fmt: skip
INPUTS: Final = (
    BuiltIn.SubgroupSize, BuiltIn.SubgroupMaxSize, BuiltIn.NumSubgroups, BuiltIn.SubgroupId,
    BuiltIn.NumEnqueuedSubgroups, BuiltIn.SubgroupLocalInvocationId, *MASKS,
)  # fmt: skip
_QUAD_MODES: Final = (ExecutionMode.DerivativeGroupQuadsKHR, ExecutionMode.DerivativeGroupLinearKHR)


def uses_subgroups(module: Module) -> bool:
    """CUDA's barriers count, and so do the quads of a compute shader's derivatives."""
    modes = [mode.kind for entry in module.entry_points for mode in entry.modes]
    if module.has_warps or any(mode in _QUAD_MODES for mode in modes):
        return True
    for function in module.functions:
        for block in function.blocks:
            for inst in block.body:
                if sees_subgroup(inst):
                    return True
    return False


def sees_subgroup(inst: Inst) -> bool:
    if inst.op == op.Load:
        return read_input(inst) in INPUTS
    return is_among_lanes(inst)


def is_among_lanes(inst: Inst) -> bool:
    """Whether the lanes of a sub-group do it together: an operation, or a barrier."""
    opcode: i64 = inst.op
    if opcode == op.ControlBarrier or opcodes.is_uniform_collective(opcode):
        return known_bits(inst.args[0]) == Scope.Subgroup
    return (
        opcodes.is_subgroup_operation(opcode)
        or opcodes.is_warp_operation(opcode)
        or opcodes.is_intel_subgroup(opcode)
        or opcode == op.GroupNonUniformPartitionEXT
    )


def is_workgroup_barrier(inst: Inst) -> bool:
    if inst.op == op.ControlBarrier:
        return known_bits(inst.args[0]) == Scope.Workgroup
    return inst.op == opcodes.BARRIER_COUNT


def read_input(load: Inst) -> int:
    """The built-in variable that it loads, or loads a component of; else -1."""
    pointer = load.args[0]
    if pointer.type.space != StorageClass.Input:
        return -1
    if opcodes.is_typed_chain(pointer.op):
        pointer = pointer.args[0]
    return decoration_value(pointer.decorations, Decoration.BuiltIn)
