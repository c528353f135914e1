"""`llvm.masked.*` and histograms: each lane is done only if its bit of a mask is set."""

from __future__ import annotations

from spirula.builtins.rows import BITS
from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess
from spirula.ir.graph import Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.intrinsics import call_intrinsic
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.numbers.rules import is_odd_integer, is_odd_vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Since LLVM 22 the alignment is an attribute. Before, it was the argument after the address.
_SHAPES: Final = {
    "masked.gather": ("T:.BT", "T:.iBT"),
    "masked.load": ("T:*BT", "T:*iBT"),
    "masked.scatter": ("v:T.B", "v:T.iB"),
    "masked.store": ("v:T*B", "v:T*iB"),
    "masked.expandload": ("T:*BT",),
    "masked.compressstore": ("v:T*B",),
}
DIVISIONS: Final = {"sdiv": op.SDiv, "udiv": op.UDiv, "srem": op.SRem, "urem": op.UMod}
_HISTOGRAM: Final = "experimental.vector.histogram."
_UPDATES: Final = ("add", "uadd.sat", "umax", "umin")


def classify_masked(callee: Callee) -> bool:
    operation = callee.name.removeprefix("masked.").removeprefix(_HISTOGRAM)
    if operation in DIVISIONS:
        is_fit = callee.accept("T:TTB", _divide, BITS, DIVISIONS[operation])
        return is_fit and callee.result.scalar.width > 1
    if operation in _UPDATES:
        return callee.accept("v:TzB", _count) and callee.types[1].scalar.is_pointer
    if callee.name not in _SHAPES:
        return False
    if not any(callee.accept(shape, _lower) for shape in _SHAPES[callee.name]):
        return False
    is_read = callee.result.op != op.TypeVoid
    vector, address = (callee.result, callee.types[1]) if is_read else callee.types[1:3]
    if address.is_pointer and "*" in callee.shape:
        return has_addressable_lanes(vector)
    return vector.op == address.op == op.TypeVector and (
        address.element.is_pointer and address.count == vector.count
    )


def has_addressable_lanes(vector: Type) -> bool:
    """In memory LLVM packs the lanes of other widths, where an array would pad them."""
    return vector.op == op.TypeVector and (vector.element.width or 8) in (8, 16, 32, 64)


def _divide(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.binary(callee.opcode, args[0], b.select(args[2], args[1], b.like(args[1], 1)))


def _count(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """One lane after another, since several may name one bucket."""
    name, step = callee.name.removeprefix(_HISTOGRAM), args[1]
    for pointer, is_on in zip(b.lanes_of(args[0]), b.lanes_of(args[2]), strict=True):
        alignment = b.types.alignment(step.type)
        old = _access_if(b, step.type, [is_on, pointer, step], alignment)
        if name == "add":
            new = b.binary(op.IAdd, old, step)
        else:
            new = call_intrinsic(b, name, step.type, [old, step])
        _access_if(b, b.types.void, [is_on, pointer, new], alignment)
    return None


def _lower(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    is_read = callee.result.op != op.TypeVoid
    alignment = b.call.literals[0] if b.call.literals else 1
    if "i" in callee.shape:
        alignment = b.literal(args.pop(1 if is_read else 2), "the alignment") or 1
    if alignment.bit_count() != 1:
        raise b.module.invalid(b.call, f"the alignment {alignment} is no power of two")
    address, mask, values = args if is_read else [args[1], args[2], args[0]]
    vector = values.type
    is_regular = not is_odd_vector(vector) and not is_odd_integer(vector.element)
    is_regular = is_regular and vector.element.width > 1 and not address.type.is_pointer
    if is_regular and b.kernel_allows("SPV_INTEL_masked_gather_scatter"):
        lanes = [b.pointing_at(b.extract(address, n), vector.element) for n in range(vector.count)]
        pointers = b.emit(op.CompositeConstruct, b.types.vector(lanes[0].type, len(lanes)), lanes)
        if is_read:
            return b.emit(op.MaskedGatherINTEL, vector, [pointers, mask, values], (alignment,))
        return b.perform(op.MaskedScatterINTEL, [values, pointers, mask], (alignment,))
    results: list[Inst] = []
    size = b.types.size(vector.element)
    is_packed = callee.name in ("masked.expandload", "masked.compressstore")
    offset = b.constants.number(b.types.size_t, 0)
    for lane in range(vector.count):
        pointer = (
            b.byte_at(address, offset) if address.type.is_pointer else b.extract(address, lane)
        )
        arguments = [b.extract(mask, lane), pointer, b.extract(values, lane)]
        results.append(_access_if(b, callee.result.scalar, arguments, min(alignment, size & -size)))
        following = b.binary_by(op.IAdd, offset, size)
        offset = b.select(arguments[0], following, offset) if is_packed else following
    return b.construct(vector, results) if is_read else None


def _access_if(b: Lowering, result: Type, arguments: list[Inst], alignment: int) -> Inst:
    helper = _guarded(b, result, arguments, alignment)
    return b.emit(op.FunctionCall, result, [helper, *arguments])


def _guarded(b: Lowering, result: Type, arguments: list[Inst], alignment: int) -> Function:
    """A helper of a condition, a pointer, and the value to store or to give in place of a load."""
    is_read = result.op != op.TypeVoid
    lane = arguments[2].type
    kind = (
        f"p{lane.space}"
        if lane.is_pointer
        else f"{'f' if lane.op == op.TypeFloat else 'i'}{lane.width}"
    )
    if lane.op == op.TypeFloat and len(lane.literals) > 1:
        kind = f"b{kind}"
    access = "load" if is_read else "store"
    name = f"spirula.{access}_if.p{arguments[1].type.space}.{kind}.{alignment}"
    if name in b.helpers:
        return b.helpers[name]
    out = b.out
    helper = b.new_helper(name, result, arguments)
    condition, pointer, value = helper.parameters
    entry, taken = b.enter(helper, "entry"), b.enter(helper, access)
    operands = [pointer] if is_read else [pointer, value]
    made = b.emit(
        op.Load if is_read else op.Store, result, operands, (MemoryAccess.Aligned, alignment)
    )
    done = b.enter(helper, "done")
    if is_read:
        done.phis.append(Phi(result, [value, made], [entry, taken]))
        done.terminator = b.make(op.ReturnValue, b.types.void, [done.phis[0]])
    else:
        done.terminator = b.make(op.Return, b.types.void, [])
    b.branch_if(entry, condition, taken, done)
    b.branch(taken, done)
    b.out = out
    return helper
