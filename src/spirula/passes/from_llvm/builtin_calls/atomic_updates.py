"""Atomics that have no core instruction: an extension's, or a compare-exchange loop on a word."""

from __future__ import annotations

from spirula.builtins.rows import FLOAT, INTEGER, is_kind
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import MemorySemantics
from spirula.ir.constants import known_bits
from spirula.ir.graph import Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.float_intrinsics import extremum
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.subwords import Field, word_scope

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
# fmt: off
_ONE_INSTRUCTION: Final = {
    "fadd": op.FAdd, "fsub": op.FSub, "fmin": opencl_std.fmin, "fmax": opencl_std.fmax,
    "add": op.IAdd, "sub": op.ISub, "and": op.BitwiseAnd, "or": op.BitwiseOr, "xor": op.BitwiseXor,
    "min": opencl_std.s_min, "max": opencl_std.s_max, "umin": opencl_std.u_min,
    "umax": opencl_std.u_max, "usub_sat": opencl_std.u_sub_sat,
}
# LLVM's name for each instruction that writes.
_NAMES: Final = {
    op.AtomicStore: "xchg", op.AtomicExchange: "xchg", op.AtomicCompareExchange: "cmpxchg",
    op.AtomicCompareExchangeWeak: "cmpxchg", op.AtomicIIncrement: "add", op.AtomicIDecrement: "sub",
    op.AtomicIAdd: "add", op.AtomicISub: "sub", op.AtomicSMin: "min", op.AtomicUMin: "umin",
    op.AtomicSMax: "max", op.AtomicUMax: "umax", op.AtomicAnd: "and", op.AtomicOr: "or",
    op.AtomicXor: "xor", op.AtomicFAddEXT: "fadd", op.AtomicFMinEXT: "fmin",
    op.AtomicFMaxEXT: "fmax",
}
# fmt: on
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
    if not (type.scalar.op == op.TypeFloat if name.startswith("f") else is_kind(type, INTEGER)):
        raise b.refuse(f"an atomic '{name}' cannot have this type", "use up to 64 bits")
    if name in _EXTENDED and type.lanes == 1 and is_kind(type, FLOAT):
        opcode, extension = _EXTENDED[name]
        is_half_sum = opcode == op.AtomicFAddEXT and type.width == 16
        asked = _HALF_SUMS if is_half_sum else extension
        if b.kernel_allows(asked):
            b.use_extension(extension)  # The extension for halves builds on this one.
            operand = b.unary(op.FNegate, value) if name == "fsub" else value
            return b.emit(opcode, type, [pointer, scope, semantics, operand])
    return _loop(b, name, pointer, scope, semantics, [value])


def expand_atomic(b: Lowering, inst: Inst) -> Inst:
    """What stands for an atomic instruction that the target lacks, or lacks at this width."""
    pointer, scope, semantics = [operand.resolved() for operand in inst.args[:3]]
    if inst.op == op.AtomicLoad:
        field = Field(b, pointer, inst.type)
        operands = [field.pointer, word_scope(b, pointer, scope), semantics]
        return field.read(b.emit(op.AtomicLoad, field.word, operands))
    name = _NAMES[inst.op]
    values = inst.args[4 if name == "cmpxchg" else 3 :] or [b.like(inst, 1)]
    return _loop(b, name, pointer, scope, semantics, values)


def _loop(
    b: Lowering, name: str, pointer: Inst, scope: Inst, semantics: Inst, values: list[Inst]
) -> Inst:
    """A call of the helper that retries until no one else has come between."""
    type = values[0].type
    width = type.scalar.width * type.lanes
    if width not in (8, 16, 32, 64):
        raise b.refuse(
            f"an atomic '{name}' of {width} bits has no instruction", "use up to 64 bits"
        )
    if width < 32:
        scope = word_scope(b, pointer, scope)
    # Consumers want a constant scope and semantics, so those are built into the helper.
    is_fixed = known_bits(scope) is not None and known_bits(semantics) is not None
    passed = [pointer, *values] if is_fixed else [pointer, *values, scope, semantics]
    key = f"spirula.atomic.{name}.p{pointer.type.space}.{_spelled(type)}"
    key += f".{known_bits(scope)}.{known_bits(semantics)}" if is_fixed else ""
    helper = b.helpers.get(key)
    if helper is None:
        helper = b.new_helper(key, type, passed)
        given = [*helper.parameters, scope, semantics] if is_fixed else helper.parameters
        _build_loop(b, helper, name, given)
    return b.emit(op.FunctionCall, type, [helper, *passed])


def _spelled(type: Type) -> str:
    scalar = type.scalar
    kind = "i" if scalar.op == op.TypeInt else "f" if is_kind(type, FLOAT) else "bf"
    return f"{type.lanes}x{kind}{scalar.width}"


def _build_loop(b: Lowering, helper: Function, name: str, operands: list[Inst]) -> None:
    """The operands are a pointer, one or two values, a scope and memory semantics."""
    value, scope, semantics = operands[1], operands[-2], operands[-1]
    out = b.out
    relaxed = b.u32(MemorySemantics.Relaxed)
    entry = b.enter(helper, "entry")
    field = Field(b, operands[0], value.type)
    first = b.emit(op.AtomicLoad, field.word, [field.pointer, scope, relaxed])

    loop = b.enter(helper, "retry")
    expected = Phi(field.word, [first], [entry, loop])
    loop.phis.append(expected)
    old = field.read(expected)
    if name == "cmpxchg":
        new = b.select(b.compare(op.IEqual, old, operands[2]), value, old)
    else:
        new = _updated(b, name, old, value)
    exchange = [field.pointer, scope, semantics, relaxed, field.replaced(expected, new), expected]
    found = b.emit(op.AtomicCompareExchange, field.word, exchange)
    expected.args.append(found)
    is_done = b.compare(op.IEqual, found, expected)

    done = b.enter(helper, "done")
    done.phis.append(Phi(value.type, [old], [loop]))
    done.terminator = b.make(op.ReturnValue, b.types.void, [done.phis[0]])
    b.branch(entry, loop)
    b.branch_if(loop, is_done, done, loop)
    b.out = out


def _updated(b: Lowering, name: str, old: Inst, value: Inst) -> Inst:
    if name == "xchg":
        return value
    if name.startswith("fm") and old.type.scalar.width == 16:  # Some libraries lack these.
        type = b.types.shaped_like(old.type, b.types.f32)
        singles = [b.emit(op.FConvert, type, [half]) for half in (old, value)]
        return b.emit(op.FConvert, old.type, [_updated(b, name, singles[0], singles[1])])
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
