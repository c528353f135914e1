"""LLVM's intrinsics: finding the family of each, and those that only carry hints."""

from __future__ import annotations

from spirula.builtins.intrinsics import INTRINSICS, WORK_ITEM_INTRINSICS
from spirula.builtins.rows import FLOAT, by_name
from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope
from spirula.ir.addresses import origin
from spirula.ir.constants import known_bits
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.arithmetic import classify_arithmetic
from spirula.passes.from_llvm.builtin_calls.integer_intrinsics import (
    classify_bool,
    classify_integer,
)
from spirula.passes.from_llvm.builtin_calls.lowering import (
    Callee,
    Lowering,
    first_argument,
    nothing,
)
from spirula.passes.from_llvm.builtin_calls.memory import classify_memory
from spirula.passes.from_llvm.builtin_calls.work_items import lower_work_item

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_INTRINSICS: Final = by_name(INTRINSICS)
_WORK_ITEMS: Final = by_name(WORK_ITEM_INTRINSICS)
_MAX_NAME_PARTS: Final = 6
_FLOAT_OPERATORS: Final = {
    "fadd": op.FAdd, "fsub": op.FSub, "fmul": op.FMul, "fdiv": op.FDiv, "frem": op.FRem,
}  # fmt: skip

# These do nothing that a program can see. A result is only ever passed to another of them.
_IGNORED: Final = (
    "codeview.annotation",
    "donothing",
    "experimental.noalias.scope.decl",
    "fake.use",
    "invariant.end",
    "invariant.start",
    "prefetch",
    "pseudoprobe",
    "sideeffect",
    "stackrestore",
    "stacksave",
)
_IDENTITIES: Final = (
    "expect.with.probability",
    "launder.invariant.group",
    "ssa.copy",
    "strip.invariant.group",
)


def classify_intrinsic(b: Lowering, function: Function) -> Callee:
    """Every intrinsic is accepted, if only to be refused where it is called."""
    callee = Callee(function, "", [])
    parts = function.name.split(".")[1 : 1 + _MAX_NAME_PARTS]
    # Type suffixes look like any other part of a name, so the longest known prefix is the name.
    names = [".".join(parts[:count]) for count in range(len(parts), 0, -1)]
    for name in names:
        callee.name = name
        if _classify_optional(b, callee) or _classify_common(callee) or _classify_hint(b, callee):
            return callee
    for name in names:
        callee.name = name
        if _classify_rare(callee):
            return callee
    callee.accept(".:+", _unknown)
    return callee


def _classify_optional(b: Lowering, callee: Callee) -> bool:
    """The intrinsics that an option gives another meaning."""
    name = callee.name
    if name == "fmuladd" and not b.options.replace_fmuladd_with_mad:
        return callee.accept("T:TTT", _multiply_and_add, FLOAT)
    if name in ("stacksave", "stackrestore") and b.kernel_allows("SPV_INTEL_variable_length_array"):
        if name == "stacksave":
            return callee.accept("*:", None, opcode=op.SaveMemoryINTEL)
        return callee.accept("v:*", None, opcode=op.RestoreMemoryINTEL)
    return False


def _multiply_and_add(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    product = b.emit(op.FMul, callee.result, args[:2])
    return b.emit(op.FAdd, callee.result, [product, args[2]])


def _classify_common(callee: Callee) -> bool:
    return (
        classify_bool(callee)
        or callee.accept_row(_INTRINSICS.get(callee.name), None)
        or classify_memory(callee)
        or classify_integer(callee)
    )


def _classify_hint(b: Lowering, callee: Callee) -> bool:
    name = callee.name
    if name == "var.annotation":
        return callee.accept(".:+", _annotation)
    if name in ("annotation", "ptr.annotation"):
        return callee.accept("T:T+", _annotation)
    if name in _IGNORED:
        return callee.accept(".:+", nothing)
    if name in _IDENTITIES:
        return callee.accept("T:T+", first_argument)
    if name == "assume":
        lower = None if b.allows("SPV_KHR_expect_assume") else nothing
        return callee.accept("v:b", lower, opcode=op.AssumeTrueKHR)
    if name == "expect":
        is_legal = callee.result.scalar.width in (1, 8, 16, 32, 64)
        lower = None if is_legal and b.allows("SPV_KHR_expect_assume") else first_argument
        return callee.accept("T:TT", lower, opcode=op.ExpectKHR)
    if name == "arithmetic.fence":
        lower = None if b.kernel_allows("SPV_EXT_arithmetic_fence") else _dropped_fence
        return callee.accept("T:T", lower, opcode=op.ArithmeticFenceEXT)
    if name == "is.constant":
        return callee.accept("b:.", _is_constant)
    if name == "objectsize":
        return callee.accept("z:*b+", _unknown_size)
    if name in ("readcyclecounter", "readsteadycounter"):
        return callee.accept("z:", _clock)
    if name == "debugtrap":
        return callee.accept("v:", _breakpoint)
    return name in ("trap", "ubsantrap") and callee.accept("v:+", _trap)


def _annotation(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    from spirula.passes.from_llvm.annotations import warn_of_fpga_hints

    if len(args) > 1 and origin(args[1]) not in b.annotations:
        b.annotations.add(origin(args[1]))
        warn_of_fpga_hints(b.module, b.call, args[1])
    return (nothing if callee.name == "var.annotation" else first_argument)(b, callee, args)


def _classify_rare(callee: Callee) -> bool:
    name = callee.name
    if name.startswith("spirula.atomicrmw."):
        from spirula.passes.from_llvm.builtin_calls.atomic_updates import classify_atomic_update

        return classify_atomic_update(callee)
    if name.startswith("masked."):
        from spirula.passes.from_llvm.builtin_calls.masked import classify_masked

        return classify_masked(callee)
    if name.startswith("fpbuiltin."):
        return _classify_bounded(callee)
    if name.startswith("vector.reduce."):
        from spirula.passes.from_llvm.builtin_calls.reductions import classify_reduction

        return classify_reduction(callee)
    if name.startswith("experimental.constrained."):
        from spirula.passes.from_llvm.builtin_calls.constrained import classify_constrained

        return classify_constrained(callee)
    if name.startswith("spv."):
        return callee.accept_row(_WORK_ITEMS.get(name), lower_work_item) or _classify_spv(callee)
    from spirula.passes.from_llvm.builtin_calls.float_intrinsics import classify_float

    return classify_float(callee)


def _classify_bounded(callee: Callee) -> bool:
    """SYCL's `fpbuiltin.NAME`: an operation whose call may state a largest error."""
    callee.name = callee.name.removeprefix("fpbuiltin.")
    if callee.name in _FLOAT_OPERATORS:
        return callee.accept("T:TT", None, FLOAT, _FLOAT_OPERATORS[callee.name])
    return classify_arithmetic(callee)


def _classify_spv(callee: Callee) -> bool:
    name = callee.name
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


def _is_constant(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.constants.number(callee.result, 0 if known_bits(args[0]) is None else 1)


def _unknown_size(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    wants_minimum = known_bits(args[1]) == 1
    return b.constants.number(callee.result, 0 if wants_minimum else -1)


def _clock(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if b.kernel_allows("SPV_KHR_shader_clock"):
        scope = Scope.Subgroup if callee.name == "readcyclecounter" else Scope.Device
        return b.resize(b.emit(op.ReadClockKHR, b.types.u64, [b.u32(scope)]), callee.result)
    is_shader = b.module.target.runs_shaders
    help = "time it from the host" if is_shader else "pass --extension SPV_KHR_shader_clock"
    b.lose("cycle-counter", f"'llvm.{callee.name}' has no counter, and gives 0", help)
    return b.unary(op.CopyObject, b.constants.zero(callee.result))


def _dropped_fence(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    b.drops_fences = True
    return args[0]


def _breakpoint(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    b.module.warn(b.call, "SPIR-V has no 'llvm.debugtrap', so it is left out")
    return None


def _trap(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """The call stays for `lower_traps`, which needs the whole module."""
    b.traps.add(callee.function)
    b.out.append(b.call)
    return None


def _unknown(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    name = callee.function.name
    is_allowed = any(name.startswith(prefix) for prefix in b.options.allow_unknown_intrinsics)
    # Metadata and tokens are no values in SPIR-V.
    if is_allowed and not any(type.op == op.TypeOpaque for type in callee.types):
        callee.is_still_called = True
        return b.emit(op.FunctionCall, callee.result, [callee.function, *args])
    message = f"the intrinsic '{name}' is not supported"
    raise b.refuse(message, "compute it with ordinary instructions or an OpenCL builtin")
