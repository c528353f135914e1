"""The intrinsics that only pass a value on, state a fact, or stop the work-item."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.addresses import origin
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, first_argument


def classify_hint(callee: Callee) -> bool:
    name = callee.name
    if name == "assume":
        return callee.accept("v:b", _assume, opcode=op.AssumeTrueKHR)
    if name == "expect":
        return callee.accept("T:TT", _expect, opcode=op.ExpectKHR)
    if name == "arithmetic.fence":
        return callee.accept("T:T", _fence, opcode=op.ArithmeticFenceEXT)
    if name.endswith("annotation"):
        return callee.accept("v:.+" if name == "var.annotation" else "T:T+", _annotation)
    if name == "debugtrap":
        return callee.accept("v:", _breakpoint)
    if name == "cond.loop":
        return callee.accept("v:b", _trap_if)
    if name.endswith("trap"):
        return callee.accept("v:+", _trap)
    return callee.accept("T:T+", first_argument)


def _assume(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.perform(op.AssumeTrueKHR, args) if b.allows("SPV_KHR_expect_assume") else None


def _expect(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if callee.result.scalar.width in (1, 8, 16, 32, 64) and b.allows("SPV_KHR_expect_assume"):
        return b.emit(op.ExpectKHR, callee.result, args)
    return args[0]


def _fence(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if b.kernel_allows("SPV_EXT_arithmetic_fence"):
        return b.unary(op.ArithmeticFenceEXT, args[0])
    b.drops_fences = True
    return args[0]


def _annotation(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    from spirula.passes.from_llvm.annotations import warn_of_fpga_hints

    if len(args) > 1 and origin(args[1]) not in b.annotations:
        b.annotations.add(origin(args[1]))
        warn_of_fpga_hints(b.module, b.call, args[1])
    return args[0]


def _breakpoint(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    b.module.warn(b.call, "SPIR-V has no 'llvm.debugtrap', so it is left out")
    return None


def _trap(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """The call stays for `lower_traps`, which needs the whole module."""
    b.traps.add(callee.function)
    b.out.append(b.call)
    return None


def _trap_if(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """`cond.loop` spins for ever, as a cheap trap. Within a helper its call counts as one."""
    helper = b.helpers.get("spirula.trap_if")
    if helper is None:
        out = b.out
        b.traps.add(callee.function)
        helper = b.new_helper("spirula.trap_if", callee.result, args)
        entry, taken = b.enter(helper, "entry"), b.enter(helper, "trap")
        b.perform(op.FunctionCall, [callee.function, *helper.parameters])
        done = b.enter(helper, "done")
        done.terminator = b.make(op.Return, b.types.void, [])
        b.branch_if(entry, helper.parameters[0], taken, done)
        b.out = out
    return b.perform(op.FunctionCall, [helper, *args])
