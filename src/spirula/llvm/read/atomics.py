"""LLVM's atomic instructions as SPIR-V's. Orderings are numbered as in `vocabulary`."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope, StorageClass
from spirula.ir.values import Inst, Type
from spirula.llvm.read.importer import Importer
from spirula.llvm.vocabulary import ATOMIC_OPERATIONS, ELEMENTWISE, ORDERINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_OPCODES: Final = {
    "xchg": op.AtomicExchange,
    "add": op.AtomicIAdd,
    "sub": op.AtomicISub,
    "and": op.AtomicAnd,
    "or": op.AtomicOr,
    "xor": op.AtomicXor,
    "max": op.AtomicSMax,
    "min": op.AtomicSMin,
    "umax": op.AtomicUMax,
    "umin": op.AtomicUMin,
}
# Any other scope is taken as the widest, which is never wrong.
_SCOPES: Final = {
    "singlethread": Scope.Invocation,
    "work_item": Scope.Invocation,
    "subgroup": Scope.Subgroup,
    "sub_group": Scope.Subgroup,
    "workgroup": Scope.Workgroup,
    "device": Scope.Device,
}
_SEMANTICS: Final = {
    "unordered": MemorySemantics.Relaxed,
    "monotonic": MemorySemantics.Relaxed,
    "acquire": MemorySemantics.Acquire,
    "release": MemorySemantics.Release,
    "acq_rel": MemorySemantics.AcquireRelease,
    "seq_cst": MemorySemantics.SequentiallyConsistent,
}
# LLVM's orderings cover all memory, whichever space the atomic itself lies in.
_ALL_MEMORY: Final = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory


def load(importer: Importer, type: Type, pointer: Inst, scope: str, ordering: int) -> Inst:
    order = _order(importer, ordering, ("release", "acq_rel"))
    operands = _operands(importer, type, pointer, scope, order)
    return _restore(importer, importer.emit(op.AtomicLoad, _held(importer, type), operands), type)


def store(importer: Importer, pointer: Inst, value: Inst, scope: str, ordering: int) -> Inst:
    order = _order(importer, ordering, ("acquire", "acq_rel"))
    operands = _operands(importer, value.type, pointer, scope, order)
    return importer.emit(op.AtomicStore, importer.types.void, [*operands, _hold(importer, value)])


def update(
    importer: Importer, operation: int, pointer: Inst, value: Inst, scope: str, ordering: int
) -> Inst:
    """An atomicrmw. One that has no core opcode becomes a call, for `lower_calls` to expand."""
    if operation & ELEMENTWISE:
        return _update_lanes(importer, operation ^ ELEMENTWISE, pointer, value, scope, ordering)
    if operation >= len(ATOMIC_OPERATIONS):
        raise importer.unsupported(f"atomicrmw operation {operation}", "use a cmpxchg loop")
    name = ATOMIC_OPERATIONS[operation]
    type = value.type
    if name != "xchg" and type.scalar.op != (op.TypeFloat if name[0] == "f" else op.TypeInt):
        raise importer.wrong_type("a float" if name[0] == "f" else "an integer", type)
    order = _order(importer, ordering, ("unordered",))
    if _is_cudas(importer, scope, order):
        order = MemorySemantics.Relaxed
    operands = _operands(importer, type, pointer, scope, order)
    if name == "xchg" or (name in _OPCODES and type.op != op.TypeVector):
        operands.append(_hold(importer, value))
        result = importer.emit(_OPCODES[name], _held(importer, type), operands)
        return _restore(importer, result, type)
    operands.append(value)
    signature = importer.types.function(type, [operand.type for operand in operands])
    callee = importer.symbols.intrinsic(
        f"llvm.spirula.atomicrmw.{name}", signature, importer.source_pos
    )
    return importer.call(type, [callee, *operands], 0)


def _update_lanes(
    importer: Importer, operation: int, pointer: Inst, vector: Inst, scope: str, ordering: int
) -> Inst:
    lane_type = importer.lane_type(vector)
    found: list[Inst] = []
    for lane in range(vector.type.count):
        steps = [importer.types.operand(lane_type), pointer, importer.u32(lane)]
        address, value = importer.address(lane_type, steps, 0), importer.extract(vector, lane)
        found.append(update(importer, operation, address, value, scope, ordering))
    return importer.gather(vector.type, found)


def compare_exchange(
    importer: Importer,
    pointer: Inst,
    expected: Inst,
    desired: Inst,
    scope: str,
    success: int,
    failure: int,
) -> Inst:
    type = expected.type
    importer.expect(desired, type)
    if type.op == op.TypeFloat or type.op == op.TypeVector:
        raise importer.wrong_type("an integer or a pointer", type)
    if_equal = _order(importer, success, ("unordered",))
    if_unequal = _order(importer, failure, ("unordered", "release", "acq_rel"))
    if _is_cudas(importer, scope, min(if_equal, if_unequal)):
        if_equal = if_unequal = MemorySemantics.Relaxed
    # SPIR-V wants the order on success to include the order on failure.
    if if_equal == MemorySemantics.Release and if_unequal == MemorySemantics.Acquire:
        if_equal = MemorySemantics.AcquireRelease
    operands = _operands(importer, type, pointer, scope, max(if_equal, if_unequal))
    comparator = _hold(importer, expected)
    operands += [_semantics(importer, if_unequal), _hold(importer, desired), comparator]
    found = importer.emit(op.AtomicCompareExchange, comparator.type, operands)
    parts = [_restore(importer, found, type), importer.compare(op.IEqual, found, comparator)]
    pair = importer.types.literal_struct([type, importer.types.boolean])
    return importer.emit(op.CompositeConstruct, pair, parts)


def fence(importer: Importer, scope: str, ordering: int) -> Inst:
    order = _order(importer, ordering, ("unordered", "monotonic"))
    operands = [_scope(importer, scope), _semantics(importer, order)]
    return importer.emit(op.MemoryBarrier, importer.types.void, operands)


def _is_cudas(importer: Importer, scope: str, order: int) -> bool:
    """clang writes `atomicAdd` and its like with the strongest order, though they have none."""
    return importer.module.is_cuda and not scope and order == MemorySemantics.SequentiallyConsistent


def _order(importer: Importer, ordering: int, forbidden: tuple[str, ...]) -> int:
    if not 0 < ordering < len(ORDERINGS) or ORDERINGS[ordering] in forbidden:
        raise importer.invalid("this instruction cannot have this memory ordering")
    return _SEMANTICS[ORDERINGS[ordering]]


def _scope(importer: Importer, name: str) -> Inst:
    return importer.u32(_SCOPES.get(name, Scope.CrossDevice))


def _semantics(importer: Importer, order: int) -> Inst:
    return importer.u32(order | _ALL_MEMORY if order else order)


def _operands(importer: Importer, type: Type, pointer: Inst, scope: str, order: int) -> list[Inst]:
    """The pointer, scope and semantics with which every atomic access starts."""
    importer.check_access(type, pointer)
    if not type.scalar.is_pointer and type.scalar.width < 8:
        raise importer.wrong_type("an integer, a float or a pointer", type)
    if type.op == op.TypeVector and type.count * type.element.width not in (8, 16, 32, 64):
        what = f"an atomic access to '{importer.maker.spell(type)}'"
        raise importer.unsupported(what, "access each element alone")
    if pointer.type.space == StorageClass.UniformConstant:
        raise importer.unsupported("an atomic access to constant memory", "use a plain load")
    return [pointer, _scope(importer, scope), _semantics(importer, order)]


def _held(importer: Importer, type: Type) -> Type:
    """SPIR-V has no atomic pointers or vectors, so they are held as integers."""
    if type.op == op.TypeVector:
        return importer.types.integer(type.count * type.element.width)
    return importer.types.size_t if type.is_pointer else type


def _hold(importer: Importer, value: Inst) -> Inst:
    if value.type.is_pointer:
        return importer.as_integer(value)
    return importer.bitcast(value, _held(importer, value.type))


def _restore(importer: Importer, held: Inst, type: Type) -> Inst:
    if type.is_pointer:
        return importer.emit(op.ConvertUToPtr, type, [held])
    return importer.bitcast(held, type)
