"""OpenCL's atomic functions, barriers and fences."""

from __future__ import annotations

from spirula.builtins.execution import ATOMICS, FLAG_OPERATIONS, OLD_ATOMICS, ORDERS, SCOPES
from spirula.builtins.rows import UNSIGNED
from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_OLD_ATOMICS: Final = {row.opcode: row for row in reversed(OLD_ATOMICS)}
_ATOMICS: Final = {row.opcode: row for row in reversed(ATOMICS)}
_BOTH_WAYS: Final = MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent
_ACQUIRES: Final = MemorySemantics.Acquire | _BOTH_WAYS
_RELEASES: Final = MemorySemantics.Release | _BOTH_WAYS
_WITHIN_GROUP: Final = (Scope.Workgroup, Scope.Subgroup, Scope.Invocation)
_BEYOND_GROUP: Final = MemorySemantics.CrossWorkgroupMemory | MemorySemantics.ImageMemory
# CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE.
_BUFFER_FENCES: Final = 3


def atomic_data(b: Speller, inst: Inst) -> Type:
    """What the pointer of an atomic instruction points at."""
    if inst.op in FLAG_OPERATIONS:
        return b.types.u32
    return inst.args[-1].type if inst.op == op.AtomicStore else inst.type


def spell_atomic(b: Speller, inst: Inst) -> Inst | None:
    data = atomic_data(b, inst)
    is_half = data.op == op.TypeFloat and data.literals == (16,)
    if data.width not in (32, 64) and (b.is_opencl_1 or not is_half):
        return None
    if inst.op == op.AtomicCompareExchangeWeak:
        inst.op = op.AtomicCompareExchange
    if b.is_opencl_1 and _fences_suffice(inst.args[1], inst.args[2]):
        return _fenced(b, inst, data)
    return _explicit(b, inst, data)


def _fences_suffice(scope: Inst, semantics: Inst) -> bool:
    """Those of OpenCL 1 only acquire and release, in a work-group. The rest takes OpenCL 2's."""
    known = known_bits(semantics)
    if known is None or known & MemorySemantics.SequentiallyConsistent:
        return False
    return not known & (_ACQUIRES | _RELEASES) or known_bits(scope) in _WITHIN_GROUP


def _orders_only_local(semantics: Inst) -> bool:
    known = known_bits(semantics)
    return known is not None and not known & _BEYOND_GROUP


def _fenced(b: Speller, inst: Inst, data: Type) -> Inst:
    """The atomics of OpenCL 1 are relaxed, so any order takes fences."""
    semantics = known_bits(inst.args[2]) or 0
    if semantics & _RELEASES and inst.op != op.AtomicLoad:
        b.call("mem_fence", b.types.void, [b.u32(_BUFFER_FENCES)], "u")
    result = _relaxed(b, inst, data)
    if semantics & _ACQUIRES and inst.type.op != op.TypeVoid:
        b.call("mem_fence", b.types.void, [b.u32(_BUFFER_FENCES)], "u")
    return result


def _relaxed(b: Speller, inst: Inst, data: Type) -> Inst:
    opcode, pointer = inst.op, inst.args[0]
    bits = b.types.integer(data.width)
    if opcode == op.AtomicLoad:
        return b.bitcast(_old(b, op.AtomicIAdd, pointer, bits, [b.constants.zero(bits)]), data)
    if opcode == op.AtomicFlagClear:
        return _old(b, op.AtomicExchange, pointer, data, [b.u32(0)])
    if opcode == op.AtomicFlagTestAndSet:
        return b.is_true(_old(b, op.AtomicExchange, pointer, data, [b.u32(1)]))
    if opcode == op.AtomicCompareExchange:
        return _old(b, opcode, pointer, data, [inst.args[5], inst.args[4]])
    if opcode not in (op.AtomicStore, op.AtomicExchange):
        return _old(b, opcode, pointer, data, inst.args[3:])
    moved = bits if data.width == 64 else data  # There is no exchange of doubles.
    found = _old(b, op.AtomicExchange, pointer, moved, [b.bitcast(inst.args[3], moved)])
    return found if opcode == op.AtomicStore else b.bitcast(found, data)


def _old(b: Speller, opcode: int, pointer: Inst, data: Type, values: list[Inst]) -> Inst:
    row = _OLD_ATOMICS[opcode]
    is_long = data.op == op.TypeInt and data.width == 64
    name = row.name.replace("atomic_", "atom_") if is_long else row.name
    return b.call(name, data, [pointer, *values], "vu" if row.kind == UNSIGNED else "Vs", 0, data)


def _explicit(b: Speller, inst: Inst, data: Type) -> Inst:
    opcode, args = inst.op, inst.args
    pointer, scope, order = b.generic(args[0]), _scope(b, args[1]), _order(b, args[2])
    if opcode == op.AtomicCompareExchange:
        # The function leaves what it found in place of what it expected.
        expected = b.in_memory(args[5])
        operands = [pointer, b.generic(expected), args[4], order, _order(b, args[3]), scope]
        b.call(f"{_ATOMICS[opcode].name}_explicit", b.types.boolean, operands, "Assooc", 0, data)
        return b.load(expected)
    values = args[3:]
    if opcode in (op.AtomicIIncrement, op.AtomicIDecrement):
        opcode = op.AtomicIAdd if opcode == op.AtomicIIncrement else op.AtomicISub
        values = [b.constants.number(data, 1)]
    row = _ATOMICS[opcode]
    letters = ("au" if row.kind == UNSIGNED else "As")[: 1 + len(values)] + "oc"
    operands = [pointer, *values, order, scope]
    return b.call(f"{row.name}_explicit", inst.type, operands, letters, 0, data)


def spell_barrier(b: Speller, inst: Inst) -> Inst | None:
    void, scope, semantics = b.types.void, inst.args[-2], inst.args[-1]
    if inst.op == op.MemoryBarrier:
        flags = _fence_flags(b, semantics)
        if b.is_opencl_1 and _fences_suffice(scope, semantics):
            return b.call("mem_fence", void, [flags], "u")
        operands = [flags, _order(b, semantics), _scope(b, scope)]
        return b.call("atomic_work_item_fence", void, operands, "uoc")
    waiting = known_bits(inst.args[0])
    is_near = known_bits(scope) in _WITHIN_GROUP or _orders_only_local(semantics)
    omits_scope = b.is_opencl_1 and is_near
    if inst.op == op.ControlBarrier and waiting == Scope.Workgroup:
        name = "barrier" if omits_scope else "work_group_barrier"
    elif inst.op == op.ControlBarrier and waiting == Scope.Subgroup:
        name = "sub_group_barrier"
    elif waiting == Scope.Workgroup:
        from spirula.builtins.vendor import SPLIT_BARRIERS

        name = {row.opcode: row.name for row in SPLIT_BARRIERS}[inst.op]
    else:
        return None
    operands = [_fence_flags(b, semantics)]
    if not omits_scope:
        operands.append(_scope(b, scope))
    return b.call(name, void, operands, "uc")


def _fence_flags(b: Speller, semantics: Inst) -> Inst:
    """The memory semantics 0x100, 0x200 and 0x800 as the local, global and image flags."""
    buffers = b.binary_by(op.BitwiseAnd, b.binary_by(op.ShiftRightLogical, semantics, 8), 3)
    images = b.binary_by(op.BitwiseAnd, b.binary_by(op.ShiftRightLogical, semantics, 9), 4)
    return b.binary(op.BitwiseOr, buffers, images)


def _scope(b: Speller, scope: Inst) -> Inst:
    """The `memory_scope`, picked from a word that has four bits for each `Scope`."""
    packed = sum([SCOPES.index(each) << 4 * each for each in SCOPES])
    shifted = b.binary(op.ShiftRightLogical, b.u32(packed), b.binary_by(op.IMul, scope, 4))
    return b.binary_by(op.BitwiseAnd, shifted, 15)


def _order(b: Speller, semantics: Inst) -> Inst:
    """The strongest `memory_order` that the semantics name."""
    order = b.u32(0)
    for number in range(2, len(ORDERS)):
        bit = b.binary_by(op.BitwiseAnd, semantics, ORDERS[number])
        known = known_bits(bit)
        if known is None:
            order = b.select(b.is_true(bit), b.u32(number), order)
        elif known:
            order = b.u32(number)
    return order
