"""OpenCL's atomic functions, barriers and fences."""

from __future__ import annotations

from spirula.builtins.execution import (
    ATOMICS,
    BARRIERS,
    FLAG_OPERATIONS,
    NEGATED,
    OLD_ATOMICS,
    ORDERS,
    SCOPES,
)
from spirula.builtins.rows import by_name
from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope, StorageClass
from spirula.ir.addresses import origin
from spirula.ir.constants import known_bits
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_OLD_ATOMICS: Final = by_name(OLD_ATOMICS)
_ATOMICS: Final = by_name(ATOMICS)
_BARRIERS: Final = by_name(BARRIERS)
_SEQUENTIAL: Final = 5
# SPIR-V forbids a load to release and a store to acquire.
_LOAD_ORDERS: Final = [ORDERS[order] for order in (0, 1, 2, 0, 2, 5)]
_STORE_ORDERS: Final = [ORDERS[order] for order in (0, 0, 0, 3, 3, 5)]
FLOAT_UPDATES: Final = {
    op.AtomicFAddEXT: "fadd",
    op.AtomicFMinEXT: "fmin",
    op.AtomicFMaxEXT: "fmax",
}


def classify_atomic(callee: Callee) -> bool:
    name = callee.name
    if callee.accept_row(_BARRIERS.get(name), _barrier):
        return True
    if name.startswith("intel_"):
        from spirula.builtins.vendor import SPLIT_BARRIERS

        return callee.accept_row(by_name(SPLIT_BARRIERS).get(name), _split_barrier)
    if not name.startswith("atom") or any(type.lanes > 1 for type in callee.types):
        return False
    if callee.accept_row(_OLD_ATOMICS.get(name.replace("atom_", "atomic_")), _old_atomic):
        return True
    if not name.endswith("_explicit"):
        return callee.accept_row(_ATOMICS.get(name), _atomic)
    rows = _ATOMICS.get(name.removesuffix("_explicit"))
    orders = "ii" if "compare" in name else "i"
    return callee.accept_row(rows, _atomic, orders) or callee.accept_row(
        rows, _atomic, orders + "i"
    )


def _old_atomic(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    pointer = args[0]
    is_local = pointer.type.space == StorageClass.Workgroup
    relaxed = b.u32(MemorySemantics.Relaxed)
    operands = [pointer, b.u32(Scope.Workgroup if is_local else Scope.Device), relaxed]
    if callee.opcode == op.AtomicCompareExchange:
        return b.emit(callee.opcode, callee.result, [*operands, relaxed, args[2], args[1]])
    if callee.opcode in FLOAT_UPDATES:
        return _float_update(b, callee, [*operands, args[1]])
    return b.emit(callee.opcode, callee.result, operands + args[1:])


def _atomic(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    opcode = callee.opcode
    pointer = args[0]
    if opcode == op.Store:
        return b.store(pointer, args[1])
    # The operands that every form has come before the orders and the scope.
    count = len(callee.shape[2:].rstrip("i"))
    order_count = 2 if opcode == op.AtomicCompareExchange else 1
    orders = args[count : count + order_count] or [b.u32(_SEQUENTIAL)] * 2
    has_scope = len(args) > count + order_count
    scope = _look_up(b, SCOPES, args[-1]) if has_scope else b.u32(Scope.Device)
    table = _STORE_ORDERS if opcode in (op.AtomicStore, op.AtomicFlagClear) else ORDERS
    semantics = _semantics(
        b, _LOAD_ORDERS if opcode == op.AtomicLoad else table, orders[0], pointer
    )
    if opcode in FLAG_OPERATIONS:
        pointer = b.pointing_at(pointer, b.types.u32)
    operands = [pointer, scope, semantics]
    if opcode == op.AtomicCompareExchange:
        operands.append(_semantics(b, _LOAD_ORDERS, orders[1], pointer))
        return _compare_exchange(b, operands, args[1], b.bits_of(args[2]))
    if opcode in FLOAT_UPDATES:
        return _float_update(b, callee, [*operands, args[1]])
    return b.emit(opcode, callee.result, operands + args[1:count])


def _float_update(b: Lowering, callee: Callee, operands: list[Inst]) -> Inst:
    from spirula.passes.from_llvm.builtin_calls.atomic_updates import atomic_update

    name = "fsub" if callee.variant == NEGATED else FLOAT_UPDATES[callee.opcode]
    return atomic_update(b, name, operands)


def _compare_exchange(b: Lowering, operands: list[Inst], expected_at: Inst, desired: Inst) -> Inst:
    expected = b.emit(op.Load, desired.type, [expected_at])
    found = b.emit(op.AtomicCompareExchange, desired.type, [*operands, desired, expected])
    succeeded = b.compare(op.IEqual, found, expected)
    if origin(expected_at).type.space == StorageClass.Function:
        b.store(expected_at, found)
    else:
        # After a success, other work-items may already own the memory that held the expectation.
        arguments = [succeeded, expected_at, found]
        b.perform(op.FunctionCall, [_store_unless(b, arguments), *arguments])
    return succeeded


def _store_unless(b: Lowering, arguments: list[Inst]) -> Function:
    """A helper that takes a condition, a pointer and a value."""
    name = f"spirula.store_unless.p{arguments[1].type.space}.i{arguments[2].type.width}"
    if name in b.helpers:
        return b.helpers[name]
    out = b.out
    helper = b.new_helper(name, b.types.void, arguments)
    condition, pointer, value = helper.parameters
    entry, store = b.enter(helper, "entry"), b.enter(helper, "store")
    b.store(pointer, value)
    done = b.enter(helper, "done")
    done.terminator = b.make(op.Return, b.types.void, [])
    b.branch_if(entry, condition, done, store)
    b.branch(store, done)
    b.out = out
    return helper


def _semantics(b: Lowering, table: list[int], order: Inst, pointer: Inst) -> Inst:
    """An order, applied to the memory that `pointer` may be in."""
    semantics = _look_up(b, table, order)
    if known_bits(semantics) == MemorySemantics.Relaxed:
        return semantics
    memory = 0
    if pointer.type.space != StorageClass.Workgroup:
        memory |= MemorySemantics.CrossWorkgroupMemory
    if pointer.type.space != StorageClass.CrossWorkgroup:
        memory |= MemorySemantics.WorkgroupMemory
    return b.binary_by(op.BitwiseOr, semantics, memory)


def _look_up(b: Lowering, table: list[int], index: Inst) -> Inst:
    """`table[index]`. An index that is not constant picks five bits from a packed word."""
    known = known_bits(index)
    if known is not None:
        if known >= len(table):
            message = f"{known} is not a memory order or scope"
            raise b.module.invalid(
                b.call, message, "pass a memory_order_ or memory_scope_ constant"
            )
        return b.u32(table[known])
    packed = sum([entry << 5 * position for position, entry in enumerate(table)])
    shifted = b.binary(op.ShiftRightLogical, b.u32(packed), b.binary_by(op.IMul, index, 5))
    return b.binary_by(op.BitwiseAnd, shifted, 31)


def _barrier(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    memory = _fenced_memory(b, args[0])
    if callee.opcode == op.ControlBarrier:
        waiting = b.u32(callee.variant)
        scope = _look_up(b, SCOPES, args[1]) if len(args) > 1 else waiting
        if known_bits(memory) != 0:
            memory = b.binary_by(op.BitwiseOr, memory, MemorySemantics.SequentiallyConsistent)
        return b.perform(op.ControlBarrier, [waiting, scope, memory])
    if len(args) == 1:
        scope, order = b.u32(Scope.Workgroup), b.u32(callee.variant)
    else:
        scope, order = _look_up(b, SCOPES, args[2]), _look_up(b, ORDERS, args[1])
    return b.perform(op.MemoryBarrier, [scope, b.binary(op.BitwiseOr, memory, order)])


def _split_barrier(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    group = b.u32(Scope.Workgroup)
    scope = _look_up(b, SCOPES, args[1]) if len(args) > 1 else group
    memory = _fenced_memory(b, args[0])
    if known_bits(memory) != 0:
        memory = b.binary_by(op.BitwiseOr, memory, callee.variant)
    return b.perform(callee.opcode, [group, scope, memory])


def _fenced_memory(b: Lowering, flags: Inst) -> Inst:
    """The local, global and image flags (1, 2, 4) as memory semantics (0x100, 0x200, 0x800)."""
    buffers = b.binary_by(op.ShiftLeftLogical, b.binary_by(op.BitwiseAnd, flags, 3), 8)
    images = b.binary_by(op.ShiftLeftLogical, b.binary_by(op.BitwiseAnd, flags, 4), 9)
    return b.binary(op.BitwiseOr, buffers, images)
