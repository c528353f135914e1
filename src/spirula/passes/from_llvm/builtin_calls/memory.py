"""The intrinsics on memory: copies, fills, lifetimes and pointer masks."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemoryAccess, StorageClass
from spirula.ir.addresses import origin
from spirula.ir.constants import known_bits
from spirula.ir.graph import Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A longer fill is a loop, since a device may have no more than 64 kB of constant memory.
_MAX_CONSTANT_FILL: Final = 1024


def classify_memory(callee: Callee) -> bool:
    name = callee.name
    if name in ("lifetime.start", "lifetime.end"):
        opcode = op.LifetimeStart if name == "lifetime.start" else op.LifetimeStop
        shape = "v:*" if len(callee.types) == 2 else "v:z*"
        return callee.accept(shape, _lifetime, opcode=opcode)
    if name in ("memcpy", "memcpy.inline", "memmove"):
        return callee.accept("v:**zb", _copy)
    if name == "experimental.memset.pattern":
        return callee.accept("v:*.zb", _fill_with_pattern) and callee.types[2].op != op.TypeOpaque
    if name == "load.relative":
        return callee.accept("T:Tz", _load_relative) and callee.result.is_pointer
    if name in ("memset", "memset.inline"):
        return callee.accept("v:*zzb", _fill) and callee.types[2].width == 8
    return name == "ptrmask" and callee.accept("*:*z", _mask_pointer)


def _lifetime(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    variable = origin(args[-1])
    if variable.op == op.UntypedVariableKHR and variable.type.space == StorageClass.Function:
        return b.perform(callee.opcode, [variable], (0,))
    # To drop only this marker could leave an end with no start, which would kill live data.
    b.drops_lifetimes = True
    return None


def _copy(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    target, source = args[0], args[1]
    if known_bits(args[2]) == 0:
        return None
    size = b.resize(args[2], b.types.size_t)
    spaces = (target.type.space, source.type.space)
    may_overlap = callee.name == "memmove" and spaces[1] != StorageClass.UniformConstant
    if may_overlap and spaces[0] == spaces[1]:
        return _call_loop(b, "memmove", [target, source, size], args[3])
    if may_overlap and StorageClass.Generic in spaces:
        return _call_loop(b, "memmove", [b.generic(target), b.generic(source), size], args[3])
    return b.perform(op.CopyMemorySized, [target, source, size], _access(b, args[3]))


def _fill(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    byte, count = known_bits(args[1]), known_bits(args[2])
    if count == 0:
        return None
    size = b.resize(args[2], b.types.size_t)
    if byte is None or count is None or count > _MAX_CONSTANT_FILL:
        return _call_loop(b, "memset", [args[0], args[1], size], args[3])
    access = _access(b, args[3])
    alignment = access[1] if len(access) > 1 else 1
    name = f"spirula.fill.{byte}.{count}.{alignment}"
    if name not in b.variables:
        array = b.types.array(b.types.u8, count)
        value = b.constants.composite(array, [args[1]] * count) if byte else b.constants.zero(array)
        b.variables[name] = b.global_variable(name, StorageClass.UniformConstant, array, value)
        b.variables[name].decorate(Decoration.Alignment, (alignment,))
    return b.perform(op.CopyMemorySized, [args[0], b.variables[name], size], access)


def _fill_with_pattern(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    count = b.resize(args[2], b.types.size_t)
    return _call_loop(b, callee.function.name.removeprefix("llvm."), [*args[:2], count], args[3])


def _load_relative(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    entry = b.byte_at(args[0], b.resize(args[1], b.types.size_t, True))
    distance = b.emit(op.Load, b.types.u32, [entry], (MemoryAccess.Aligned, 4))
    return b.byte_at(args[0], b.resize(distance, b.types.size_t, True))


def _access(b: Lowering, is_volatile: Inst) -> tuple[int, ...]:
    """The memory operands of a copy. The call's literal is the alignment of both its pointers."""
    mask = MemoryAccess.Volatile if known_bits(is_volatile) else 0
    if b.call.literals:
        return (mask | MemoryAccess.Aligned, b.call.literals[0])
    return (mask,) if mask else ()


def _call_loop(b: Lowering, name: str, arguments: list[Inst], is_volatile: Inst) -> Inst:
    mask = MemoryAccess.Volatile if known_bits(is_volatile) else 0
    key = f"spirula.{name}.p{arguments[0].type.space}{'.volatile' if mask else ''}"
    helper = b.helpers.get(key)
    if helper is None:
        helper = b.new_helper(key, b.types.void, arguments)
        _build_loop(b, helper, name == "memmove", (mask | MemoryAccess.Aligned, 1))
    elif helper.parameters[1].type is not arguments[1].type:
        raise b.module.invalid(b.call, f"'llvm.{name}' is called with two types")
    return b.perform(op.FunctionCall, [helper, *arguments])


def _build_loop(b: Lowering, helper: Function, copies: bool, access: tuple[int, ...]) -> None:
    """The second parameter is where to copy bytes from, or else the value to store each time."""
    target, source, size = helper.parameters
    out = b.out
    entry = b.enter(helper, "entry")
    test = b.enter(helper, "test")
    count = Phi(size.type, [b.like(size, 0)], [entry])
    test.phis.append(count)
    has_more = b.compare(op.ULessThan, count, size)

    step = b.enter(helper, "step")
    following = b.binary_by(op.IAdd, count, 1)
    count.args.append(following)
    count.sources.append(step)
    offset: Inst = count
    byte = source
    if copies:
        # Copying towards higher addresses starts at the end, so no byte is lost before it is read.
        b.out = entry.body
        addresses = [b.emit(op.ConvertPtrToU, size.type, [at]) for at in (target, source)]
        is_upward = b.compare(op.UGreaterThan, addresses[0], addresses[1])
        b.out = step.body
        offset = b.select(is_upward, b.binary(op.ISub, size, following), count)
        byte = b.emit(op.Load, b.types.u8, [b.byte_at(source, offset)], access)
    operands = [b.types.operand(byte.type), target, offset]
    b.perform(op.Store, [b.emit(op.UntypedPtrAccessChainKHR, target.type, operands), byte], access)

    done = b.enter(helper, "done")
    done.terminator = b.make(op.Return, b.types.void, [])
    b.branch(entry, test)
    b.branch_if(test, has_more, step, done)
    b.branch(step, test)
    b.out = out


def _mask_pointer(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """Step back by the bits that the mask clears, so that the pointer keeps its object."""
    mask = args[1]
    address = b.emit(op.ConvertPtrToU, mask.type, [args[0]])
    cleared = b.binary(op.BitwiseAnd, address, b.binary_by(op.BitwiseXor, mask, -1))
    return b.byte_at(args[0], b.unary(op.SNegate, b.resize(cleared, b.types.size_t)))
