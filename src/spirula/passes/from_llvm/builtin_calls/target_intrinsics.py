"""The intrinsics of SYCL's compiler and of LLVM's own SPIR-V target."""

from __future__ import annotations

from spirula.builtins.intrinsics import WORK_ITEM_INTRINSICS
from spirula.builtins.rows import FLOAT, by_name
from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.arithmetic import classify_arithmetic
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.work_items import lower_work_item

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WORK_ITEMS: Final = by_name(WORK_ITEM_INTRINSICS)
_FLOAT_OPERATORS: Final = {
    "fadd": op.FAdd, "fsub": op.FSub, "fmul": op.FMul, "fdiv": op.FDiv, "frem": op.FRem,
}  # fmt: skip


def classify_bounded(callee: Callee) -> bool:
    """SYCL's `fpbuiltin.NAME`: an operation whose call may state a largest error."""
    callee.name = callee.name.removeprefix("fpbuiltin.")
    if callee.name in _FLOAT_OPERATORS:
        return callee.accept("T:TT", None, FLOAT, _FLOAT_OPERATORS[callee.name])
    return classify_arithmetic(callee)


def classify_spv(callee: Callee) -> bool:
    name = callee.name
    if name in _WORK_ITEMS:
        return callee.accept_row(_WORK_ITEMS[name], lower_work_item)
    if name == "spv.generic.cast.to.ptr.explicit":
        from spirula.passes.from_llvm.builtin_calls.runtime import lower_explicit_cast

        return callee.accept("*:*", lower_explicit_cast)
    if name == "spv.group.memory.barrier.with.group.sync":
        return callee.accept("v:", _group_barrier)
    if name in ("spv.wave.ballot", "spv.subgroup.ballot"):
        return callee.accept("4:b", _in_subgroup, opcode=op.GroupNonUniformBallot)
    is_shuffle = name == "spv.wave.readlane"
    return is_shuffle and callee.accept("T:Ti", _in_subgroup, opcode=op.GroupNonUniformShuffle)


def _group_barrier(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    group = b.u32(Scope.Workgroup)
    memory = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory
    semantics = b.u32(memory | MemorySemantics.SequentiallyConsistent)
    return b.perform(op.ControlBarrier, [group, group, semantics])


def _in_subgroup(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.emit(callee.opcode, callee.result, [b.u32(Scope.Subgroup), *args])
