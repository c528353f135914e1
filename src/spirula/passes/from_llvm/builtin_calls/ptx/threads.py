"""PTX's special registers, barriers, and what the lanes of a warp do together."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, MemorySemantics, Scope
from spirula.ir import opcodes
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
from spirula.passes.from_llvm.builtin_calls.ptx.memory import ALL_MEMORY
from spirula.passes.from_llvm.builtin_calls.ptx.statements import Statement
from spirula.passes.from_llvm.builtin_calls.work_items import load_built_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

_LANES: Final = 32
_BY_AXIS: Final = {
    "%tid": BuiltIn.LocalInvocationId, "%ntid": BuiltIn.WorkgroupSize,
    "%ctaid": BuiltIn.WorkgroupId, "%nctaid": BuiltIn.NumWorkgroups,
}  # fmt: skip
_OF_THE_WARP: Final = {
    "%laneid": BuiltIn.SubgroupLocalInvocationId, "%warpid": BuiltIn.SubgroupId,
    "%lanemask_eq": BuiltIn.SubgroupEqMask, "%lanemask_lt": BuiltIn.SubgroupLtMask,
    "%lanemask_le": BuiltIn.SubgroupLeMask, "%lanemask_gt": BuiltIn.SubgroupGtMask,
    "%lanemask_ge": BuiltIn.SubgroupGeMask,
}  # fmt: skip
_CLOCKS: Final = ("%clock", "%clock64", "%globaltimer")
# Signed, and unsigned.
_REDUCTIONS: Final[dict[str, tuple[int, int]]] = {
    "add": (op.GroupNonUniformIAdd, op.GroupNonUniformIAdd),
    "min": (op.GroupNonUniformSMin, op.GroupNonUniformUMin),
    "max": (op.GroupNonUniformSMax, op.GroupNonUniformUMax),
    "and": (op.GroupNonUniformBitwiseAnd, op.GroupNonUniformBitwiseAnd),
    "or": (op.GroupNonUniformBitwiseOr, op.GroupNonUniformBitwiseOr),
    "xor": (op.GroupNonUniformBitwiseXor, op.GroupNonUniformBitwiseXor),
}


def special_register(s: Statement, name: str) -> Inst | None:
    b = s.b
    register, _, axis = name.partition(".")
    if register in _BY_AXIS and axis in ("x", "y", "z"):
        value = b.extract(load_built_in(b, _BY_AXIS[register]), "xyz".index(axis))
        return b.resize(value, b.types.u32)
    if name in _OF_THE_WARP:
        value = load_built_in(b, _OF_THE_WARP[name])
        return b.extract(value, 0) if value.type.lanes > 1 else value
    if name in _CLOCKS:
        if b.kernel_allows("SPV_KHR_shader_clock"):
            return b.emit(op.ReadClockKHR, b.types.u64, [b.u32(Scope.Device)])
        b.lose("cycle-counter", "the target has no clock, so this gives 0", "time it from the host")
        return b.unary(op.CopyObject, b.constants.zero(s.held(s.type)))
    return b.u32(_LANES) if name in ("%warpsize", "WARP_SZ") else None


def _barrier(s: Statement) -> None:
    """Which of a block's barriers it is does not matter, as long as all threads come to it."""
    b = s.b
    s.take("cta")
    s.take("aligned")
    if s.take("warp"):
        s.need("sync")
        b.perform(opcodes.WARP_SYNC, [s.read(0, "b32")])
        return
    is_plain = s.need("sync", "red") == "sync"
    if s.count != (1 if is_plain else 3):
        message = "a barrier for some of a block's threads is not supported"
        raise b.refuse(message, "use __syncthreads() or __syncwarp()")
    if is_plain:
        group, semantics = b.u32(Scope.Workgroup), MemorySemantics.AcquireRelease | ALL_MEMORY
        b.perform(op.ControlBarrier, [group, group, b.u32(semantics)])
        return
    way, truth = s.need("popc", "and", "or"), s.read(2, "pred")
    counted = b.unary(op.LogicalNot, truth) if way == "and" else truth
    count = b.emit(opcodes.BARRIER_COUNT, b.types.u32, [counted])
    s.write(count if way == "popc" else _is_zero(b, count) if way == "and" else b.is_true(count))


def _is_zero(b: Lowering, value: Inst) -> Inst:
    return b.compare(op.IEqual, value, b.like(value, 0))


def _shuffle(s: Statement) -> None:
    """The third operand holds the bits that number a lane's segment, and the last lane to read."""
    b = s.b
    s.need("sync")
    mode = s.need("up", "down", "bfly", "idx")
    lane = load_built_in(b, BuiltIn.SubgroupLocalInvocationId)
    step, bounds = b.binary_by(op.BitwiseAnd, s.read(2), _LANES - 1), s.read(3)
    segment = b.binary_by(op.BitwiseAnd, b.binary_by(op.ShiftRightLogical, bounds, 8), _LANES - 1)
    within = b.binary_by(op.BitwiseXor, segment, _LANES - 1)
    first = segment if segment is b.u32(0) else b.binary(op.BitwiseAnd, lane, segment)
    last = b.binary(op.BitwiseOr, first, b.binary(op.BitwiseAnd, bounds, within))
    if mode == "idx":
        source = b.binary(op.BitwiseOr, first, b.binary(op.BitwiseAnd, step, within))
    else:
        source = b.binary({"up": op.ISub, "down": op.IAdd}.get(mode, op.BitwiseXor), lane, step)
    if mode in ("bfly", "idx") and last is b.u32(_LANES - 1):
        is_inside = b.constants.number(b.types.boolean, 1)
    else:
        is_inside = b.compare(
            op.SGreaterThanEqual if mode == "up" else op.SLessThanEqual, source, last
        )
    value = s.register(s.operand(1)) if s.operand(1).startswith("$") else s.read(1)
    value = value if value.type is b.types.f32 else s.read(1)
    operands = [s.read(4), value, b.select(is_inside, source, lane)]
    s.write(b.emit(opcodes.WARP_SHUFFLE, value.type, operands))
    if s.second_result():
        s.write(is_inside, s.second_result())


def _ballot(b: Lowering, mask: Inst, truth: Inst) -> Inst:
    return b.emit(opcodes.WARP_BALLOT, b.types.u32, [mask, truth])


def _vote(s: Statement) -> None:
    b = s.b
    s.need("sync")
    way, truth, mask = s.need("all", "any", "uni", "ballot"), s.read(1, "pred"), s.read(2, "b32")
    if way in ("ballot", "any"):
        ayes = _ballot(b, mask, truth)
        s.write(ayes if way == "ballot" else b.is_true(ayes))
        return
    result = _is_zero(b, _ballot(b, mask, b.unary(op.LogicalNot, truth)))
    if way == "uni":
        result = b.compare(op.LogicalOr, result, _is_zero(b, _ballot(b, mask, truth)))
    s.write(result)


def _match(s: Statement) -> None:
    b, mask = s.b, s.read(2, "b32")
    s.need("sync")
    alike = b.emit(opcodes.WARP_MATCH, b.types.u32, [mask, s.read(1)])
    if s.need("any", "all") == "any":
        s.write(alike)
        return
    are_all = b.compare(op.IEqual, alike, _ballot(b, mask, b.constants.number(b.types.boolean, 1)))
    s.write(b.select(are_all, mask, b.u32(0)))
    if s.second_result():
        s.write(are_all, s.second_result())


def _reduce(s: Statement) -> None:
    s.need("sync")
    opcode = _REDUCTIONS[s.need(*_REDUCTIONS)][s.type[0] != "s"]
    if s.type not in ("b32", "s32", "u32"):
        raise s.unsupported()
    s.write(s.b.emit(opcodes.WARP_REDUCE, s.b.types.u32, [s.read(2), s.read(1)], (opcode,)))


def _active_mask(s: Statement) -> None:
    b = s.b
    operands = [b.u32(Scope.Subgroup), b.constants.number(b.types.boolean, 1)]
    s.write(
        b.extract(b.emit(op.GroupNonUniformBallot, b.types.vector(b.types.u32, 4), operands), 0)
    )


def _exit(s: Statement) -> None:
    """The call stays for `lower_traps`, which ends the thread there."""
    b = s.b
    if b.call.type.op != op.TypeVoid:
        raise s.unsupported()
    b.traps.add(b.call.args[0])
    b.out.append(b.call)


THREADS: Final[dict[str, Callable[[Statement], None]]] = {
    "bar": _barrier, "barrier": _barrier, "shfl": _shuffle, "vote": _vote, "match": _match,
    "redux": _reduce, "activemask": _active_mask, "exit": _exit, "trap": _exit,
}  # fmt: skip
