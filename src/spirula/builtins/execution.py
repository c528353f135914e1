"""OpenCL's functions on work-items, atomics and barriers, and the enumerations that they take."""

from __future__ import annotations

from spirula.builtins.rows import ANY, FLOAT, INTEGER, SIGNED, UNSIGNED, Row
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, MemorySemantics, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Each loads the variable that `variant` names. A parameter is a dimension.
WORK_ITEMS: Final = [
    Row("get_global_id", ANY, "z:z", op.Load, BuiltIn.GlobalInvocationId),
    Row("get_local_id", ANY, "z:z", op.Load, BuiltIn.LocalInvocationId),
    Row("get_group_id", ANY, "z:z", op.Load, BuiltIn.WorkgroupId),
    Row("get_global_offset", ANY, "z:z", op.Load, BuiltIn.GlobalOffset),
    Row("get_global_size", ANY, "z:z", op.Load, BuiltIn.GlobalSize),
    Row("get_local_size", ANY, "z:z", op.Load, BuiltIn.WorkgroupSize),
    Row("get_enqueued_local_size", ANY, "z:z", op.Load, BuiltIn.EnqueuedWorkgroupSize),
    Row("get_num_groups", ANY, "z:z", op.Load, BuiltIn.NumWorkgroups),
    Row("get_global_linear_id", ANY, "z:", op.Load, BuiltIn.GlobalLinearId),
    Row("get_local_linear_id", ANY, "z:", op.Load, BuiltIn.LocalInvocationIndex),
    Row("get_work_dim", ANY, "z:", op.Load, BuiltIn.WorkDim),
    Row("get_sub_group_size", ANY, "z:", op.Load, BuiltIn.SubgroupSize),
    Row("get_max_sub_group_size", ANY, "z:", op.Load, BuiltIn.SubgroupMaxSize),
    Row("get_num_sub_groups", ANY, "z:", op.Load, BuiltIn.NumSubgroups),
    Row("get_enqueued_num_sub_groups", ANY, "z:", op.Load, BuiltIn.NumEnqueuedSubgroups),
    Row("get_sub_group_id", ANY, "z:", op.Load, BuiltIn.SubgroupId),
    Row("get_sub_group_local_id", ANY, "z:", op.Load, BuiltIn.SubgroupLocalInvocationId),
    Row("get_sub_group_eq_mask", ANY, "4:", op.Load, BuiltIn.SubgroupEqMask),
    Row("get_sub_group_ge_mask", ANY, "4:", op.Load, BuiltIn.SubgroupGeMask),
    Row("get_sub_group_gt_mask", ANY, "4:", op.Load, BuiltIn.SubgroupGtMask),
    Row("get_sub_group_le_mask", ANY, "4:", op.Load, BuiltIn.SubgroupLeMask),
    Row("get_sub_group_lt_mask", ANY, "4:", op.Load, BuiltIn.SubgroupLtMask),
]
# These are 1 in a dimension that does not exist; the others are 0.
SIZES: Final = (
    BuiltIn.GlobalSize,
    BuiltIn.WorkgroupSize,
    BuiltIn.EnqueuedWorkgroupSize,
    BuiltIn.NumWorkgroups,
)

# OpenCL 1's atomics, which are relaxed. Each is also spelled `atom_`.
OLD_ATOMICS: Final = [
    Row("atomic_add", INTEGER, "T:*T", op.AtomicIAdd),
    Row("atomic_sub", INTEGER, "T:*T", op.AtomicISub),
    Row("atomic_inc", INTEGER, "T:*", op.AtomicIIncrement),
    Row("atomic_dec", INTEGER, "T:*", op.AtomicIDecrement),
    Row("atomic_min", SIGNED, "T:*T", op.AtomicSMin),
    Row("atomic_min", UNSIGNED, "T:*T", op.AtomicUMin),
    Row("atomic_max", SIGNED, "T:*T", op.AtomicSMax),
    Row("atomic_max", UNSIGNED, "T:*T", op.AtomicUMax),
    Row("atomic_and", INTEGER, "T:*T", op.AtomicAnd),
    Row("atomic_or", INTEGER, "T:*T", op.AtomicOr),
    Row("atomic_xor", INTEGER, "T:*T", op.AtomicXor),
    Row("atomic_xchg", INTEGER, "T:*T", op.AtomicExchange),
    Row("atomic_xchg", FLOAT, "T:*T", op.AtomicExchange),
    Row("atomic_cmpxchg", INTEGER, "T:*TT", op.AtomicCompareExchange),
    Row("atomic_add", FLOAT, "T:*T", op.AtomicFAddEXT),
    Row("atomic_min", FLOAT, "T:*T", op.AtomicFMinEXT),
    Row("atomic_max", FLOAT, "T:*T", op.AtomicFMaxEXT),
]

# OpenCL 2's atomics. With `_explicit`, each also takes its orders and perhaps a scope.
NEGATED: Final = 1
ATOMICS: Final = [
    Row("atomic_load", INTEGER, "T:*", op.AtomicLoad),
    Row("atomic_load", FLOAT, "T:*", op.AtomicLoad),
    Row("atomic_store", INTEGER, "v:*T", op.AtomicStore),
    Row("atomic_store", FLOAT, "v:*T", op.AtomicStore),
    Row("atomic_exchange", INTEGER, "T:*T", op.AtomicExchange),
    Row("atomic_exchange", FLOAT, "T:*T", op.AtomicExchange),
    Row("atomic_compare_exchange_strong", INTEGER, "b:**T", op.AtomicCompareExchange),
    Row("atomic_compare_exchange_strong", FLOAT, "b:**T", op.AtomicCompareExchange),
    Row("atomic_compare_exchange_weak", INTEGER, "b:**T", op.AtomicCompareExchange),
    Row("atomic_compare_exchange_weak", FLOAT, "b:**T", op.AtomicCompareExchange),
    Row("atomic_fetch_add", INTEGER, "T:*T", op.AtomicIAdd),
    Row("atomic_fetch_add", FLOAT, "T:*T", op.AtomicFAddEXT),
    Row("atomic_fetch_sub", INTEGER, "T:*T", op.AtomicISub),
    Row("atomic_fetch_sub", FLOAT, "T:*T", op.AtomicFAddEXT, NEGATED),
    Row("atomic_fetch_min", SIGNED, "T:*T", op.AtomicSMin),
    Row("atomic_fetch_min", UNSIGNED, "T:*T", op.AtomicUMin),
    Row("atomic_fetch_min", FLOAT, "T:*T", op.AtomicFMinEXT),
    Row("atomic_fetch_max", SIGNED, "T:*T", op.AtomicSMax),
    Row("atomic_fetch_max", UNSIGNED, "T:*T", op.AtomicUMax),
    Row("atomic_fetch_max", FLOAT, "T:*T", op.AtomicFMaxEXT),
    Row("atomic_fetch_and", INTEGER, "T:*T", op.AtomicAnd),
    Row("atomic_fetch_or", INTEGER, "T:*T", op.AtomicOr),
    Row("atomic_fetch_xor", INTEGER, "T:*T", op.AtomicXor),
    Row("atomic_flag_test_and_set", ANY, "b:*", op.AtomicFlagTestAndSet),
    Row("atomic_flag_clear", ANY, "v:*", op.AtomicFlagClear),
    Row("atomic_init", ANY, "v:*T", op.Store),
]

# `variant` is who waits at a barrier, or the order of a fence that takes none.
BARRIERS: Final = [
    Row("work_group_barrier", ANY, "v:ii", op.ControlBarrier, Scope.Workgroup),
    Row("work_group_barrier", ANY, "v:i", op.ControlBarrier, Scope.Workgroup),
    Row("barrier", ANY, "v:i", op.ControlBarrier, Scope.Workgroup),
    Row("sub_group_barrier", ANY, "v:ii", op.ControlBarrier, Scope.Subgroup),
    Row("sub_group_barrier", ANY, "v:i", op.ControlBarrier, Scope.Subgroup),
    Row("atomic_work_item_fence", ANY, "v:iii", op.MemoryBarrier),
    Row("mem_fence", ANY, "v:i", op.MemoryBarrier, MemorySemantics.AcquireRelease),
    Row("read_mem_fence", ANY, "v:i", op.MemoryBarrier, MemorySemantics.Acquire),
    Row("write_mem_fence", ANY, "v:i", op.MemoryBarrier, MemorySemantics.Release),
]

# By the value of `memory_order`: relaxed, consume, acquire, release, acq_rel, seq_cst.
ORDERS: Final = [
    MemorySemantics.Relaxed,
    MemorySemantics.Acquire,
    MemorySemantics.Acquire,
    MemorySemantics.Release,
    MemorySemantics.AcquireRelease,
    MemorySemantics.SequentiallyConsistent,
]
# By the value of `memory_scope`.
SCOPES: Final = [Scope.Invocation, Scope.Workgroup, Scope.Device, Scope.CrossDevice, Scope.Subgroup]
# These take a pointer to a 32-bit integer, whatever their result is.
FLAG_OPERATIONS: Final = (op.AtomicFlagTestAndSet, op.AtomicFlagClear)
