"""Atomic updates that have no core instruction: an extension's, or a compare-exchange loop."""

from __future__ import annotations

from spirula.builtins.rows import FLOAT, INTEGER, is_kind
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import MemorySemantics
from spirula.ir.constants import known_bits
from spirula.ir.graph import Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.passes.kernel.calls.float_intrinsics import extremum
from spirula.passes.kernel.calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_EXTENDED: Final = {
    "fadd": (op.AtomicFAddEXT, "SPV_EXT_shader_atomic_float_add"),
    "fsub": (op.AtomicFAddEXT, "SPV_EXT_shader_atomic_float_add"),
    "fmin": (op.AtomicFMinEXT, "SPV_EXT_shader_atomic_float_min_max"),
    "fmax": (op.AtomicFMaxEXT, "SPV_EXT_shader_atomic_float_min_max"),
}
_HALF_SUMS: Final = "SPV_EXT_shader_atomic_float16_add"
_ONE_INSTRUCTION: Final = {
    "fadd": op.FAdd,
    "fsub": op.FSub,
    "fmin": opencl_std.fmin,
    "fmax": opencl_std.fmax,
    "usub_sat": opencl_std.u_sub_sat,
}
_EXTREMA: Final = ("fminimum", "fmaximum", "fminimumnum", "fmaximumnum")
_COUNTERS: Final = ("nand", "uinc_wrap", "udec_wrap", "usub_cond")


def classify_atomic_update(callee: Callee) -> bool:
    """`spirula.atomicrmw.NAME`, which stands for LLVM's instruction."""
    name = callee.name = callee.name.split(".")[2]
    is_known = name in _ONE_INSTRUCTION or name in _EXTREMA or name in _COUNTERS
    return is_known and callee.accept("T:*iiT", _lower)


def _lower(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return atomic_update(b, callee.name, args)


def atomic_update(b: Lowering, name: str, operands: list[Inst]) -> Inst:
    """The old value. The operands are a pointer, a scope, memory semantics and a value."""
    pointer, scope, semantics, value = operands
    type = value.type
    help = "use a 32-bit or 64-bit value"
    if type.scalar.op == op.TypeFloat and not is_kind(type, FLOAT):
        raise b.lacking(f"an atomic '{name}' of bfloat", "SPV_INTEL_16bit_atomics")
    if not is_kind(type, FLOAT if name.startswith("f") else INTEGER):
        raise b.refuse(f"an atomic '{name}' cannot have this type", help)
    if name in _EXTENDED and type.lanes == 1:
        opcode, extension = _EXTENDED[name]
        is_half_sum = opcode == op.AtomicFAddEXT and type.width == 16
        asked = _HALF_SUMS if is_half_sum else extension
        if b.allows(asked):
            b.use_extension(extension)  # The extension for halves builds on this one.
            operand = b.unary(op.FNegate, value) if name == "fsub" else value
            return b.emit(opcode, type, [pointer, scope, semantics, operand])
        help += f", or pass --extension {asked}"
    width = type.scalar.width * type.lanes
    if width not in (32, 64):
        raise b.refuse(f"an atomic '{name}' of {width} bits has no core instruction", help)
    # Consumers want a constant scope and semantics, so those are built into the helper.
    passed = [operand for operand in operands if known_bits(operand) is None or operand is value]
    if len(passed) > 2:
        passed = operands
    suffix = f".{known_bits(scope)}.{known_bits(semantics)}" if len(passed) == 2 else ""
    key = f"spirula.atomic.{name}.p{pointer.type.space}.{type.lanes}x{type.scalar.width}{suffix}"
    helper = b.helpers.get(key)
    if helper is None:
        helper = b.new_helper(key, type, passed)
        given = helper.parameters
        _build_loop(b, helper, name, [given[0], scope, semantics, given[1]] if suffix else given)
    return b.emit(op.FunctionCall, type, [helper, *passed])


def _build_loop(b: Lowering, helper: Function, name: str, operands: list[Inst]) -> None:
    pointer, scope, semantics, value = operands
    out = b.out
    word = b.types.integer(value.type.scalar.width * value.type.lanes)
    relaxed = b.u32(MemorySemantics.Relaxed)
    entry = b.enter(helper, "entry")
    first = b.emit(op.AtomicLoad, word, [pointer, scope, relaxed])

    loop = b.enter(helper, "retry")
    expected = Phi(word, [first], [entry, loop])
    loop.phis.append(expected)
    old = b.bitcast(expected, value.type)
    new = b.bitcast(_updated(b, name, old, value), word)
    exchange = [pointer, scope, semantics, relaxed, new, expected]
    found = b.emit(op.AtomicCompareExchange, word, exchange)
    expected.args.append(found)
    is_done = b.compare(op.IEqual, found, expected)

    done = b.enter(helper, "done")
    done.phis.append(Phi(value.type, [old], [loop]))
    done.terminator = b.make(op.ReturnValue, b.types.void, [done.phis[0]])
    b.branch(entry, loop)
    b.branch_if(loop, is_done, done, loop)
    b.out = out


def _updated(b: Lowering, name: str, old: Inst, value: Inst) -> Inst:
    if name in _ONE_INSTRUCTION:
        return b.emit(_ONE_INSTRUCTION[name], old.type, [old, value])
    if name in _EXTREMA:
        return extremum(b, name[1:], old, value)
    if name == "nand":
        return b.unary(op.Not, b.binary(op.BitwiseAnd, old, value))
    if name == "udec_wrap":
        # Zero wraps round to the largest number, which is no less than any limit.
        return b.emit(opencl_std.u_min, old.type, [b.binary_by(op.ISub, old, 1), value])
    is_below = b.compare(op.ULessThan, old, value)
    if name == "uinc_wrap":
        return b.select(is_below, b.binary_by(op.IAdd, old, 1), b.like(old, 0))
    return b.select(is_below, old, b.binary(op.ISub, old, value))
