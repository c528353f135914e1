"""The intrinsics that number, count and rearrange the lanes of vectors."""

from __future__ import annotations

from spirula.builtins.rows import ANY, BITS
from spirula.grammar import op, opencl_std
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

# For those that take a step for each pair of lanes.
_MOST_PAIRED_LANES = 256


def classify_lanes(callee: Callee) -> bool:
    name = callee.name = callee.name.removeprefix("experimental.").removeprefix("vector.")
    if name == "get.vector.length":
        return callee.accept("i:zib", _vector_length)
    if name == "cttz.elts":
        return callee.accept("z:Tb", _first_set, BITS)
    if name == "extract.last.active":
        return callee.accept("s:TBs", _last_active)
    if name.startswith("deinterleave"):
        return callee.accept(".:.", _deinterleave, variant=int(name[-1]))
    return callee.result.op == op.TypeVector and _classify_vector_result(callee, name)


def _classify_vector_result(callee: Callee, name: str) -> bool:
    if name.startswith("interleave"):
        return callee.accept(".:.+", _interleave, variant=int(name[-1]))
    if name.startswith("splice"):
        return callee.accept("T:TTi", _splice)
    if name.endswith(".mask") and callee.result.element.op != op.TypeBool:
        return False
    if name in ("compress", "match") and callee.result.count > _MOST_PAIRED_LANES:
        return False
    if name.startswith("loop.dependence."):
        return callee.accept(".:TTz", _independent_lanes)
    shape, lower, kind = {
        "stepvector": ("T:", _steps, BITS),
        "reverse": ("T:T", _reverse, ANY),
        "extract": (".:.z", _extract, ANY),
        "insert": ("T:T.z", _insert, ANY),
        "compress": ("T:TBT", _compress, ANY),
        "match": ("B:T.B", _match, BITS),
        "get.active.lane.mask": (".:TT", _active_lanes, BITS),
    }[name]
    return callee.accept(shape, lower, kind)


def vector_of(b: Lowering, type: Type, lanes: list[Inst]) -> Inst:
    is_whole = type.op == op.TypeVector and len(lanes) == type.count
    if not is_whole or any(lane.type is not type.element for lane in lanes):
        raise b.misused()
    return b.construct(type, lanes)


def lanes_below(b: Lowering, limit: Inst, count: int) -> Inst:
    """A mask of `count` lanes, set in those whose number is less than the unsigned `limit`."""
    if limit.type.width <= 1:
        raise b.misused()
    lanes = [
        b.constants.number(b.types.boolean, 0)
        if lane >> limit.type.width
        else b.compare(op.ULessThan, b.like(limit, lane), limit)
        for lane in range(count)
    ]
    return b.construct(b.types.vector(b.types.boolean, count), lanes)


def shifted(b: Lowering, lanes: list[Inst], distance: Inst) -> list[Inst]:
    """`lanes[distance:]` and then any lanes, in one stage for each bit of the distance."""
    step = 1
    while step < len(lanes):
        bit = b.binary_by(op.BitwiseAnd, distance, step)
        known = known_bits(bit)
        moves = b.is_true(bit) if known is None else b.constants.number(b.types.boolean, known > 0)
        moved = [b.select(moves, far, near) for near, far in zip(lanes, lanes[step:], strict=False)]
        lanes = moved + lanes[len(moved) :]
        step *= 2
    return lanes


def _steps(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    type = callee.result
    return b.construct(type, [b.constants.number(type.element, n) for n in range(type.count)])


def _reverse(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.construct(callee.result, b.lanes_of(args[0])[::-1])


def _splice(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """A window on two vectors end to end. A negative offset, or one to the right, counts back."""
    offset, count = args[2], callee.result.count
    is_negative = callee.name == "splice" and sign_extended(b.literal(offset, "the offset"), 32) < 0
    if is_negative or callee.name == "splice.right":
        offset = b.binary(op.IAdd if is_negative else op.ISub, b.u32(count), offset)
    both = b.lanes_of(args[0]) + b.lanes_of(args[1])
    return b.construct(callee.result, shifted(b, both, offset)[:count])


def _extract(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    start = b.literal(args[1], "the index")
    return vector_of(b, callee.result, b.lanes_of(args[0])[start:][: callee.result.count])


def _insert(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    lanes, part, start = b.lanes_of(args[0]), b.lanes_of(args[1]), b.literal(args[2], "the index")
    return vector_of(b, callee.result, lanes[:start] + part + lanes[start + len(part) :])


def _interleave(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if len(args) != callee.variant or any(value.type is not args[0].type for value in args):
        raise b.misused()
    parts = [b.lanes_of(value) for value in args]
    return vector_of(b, callee.result, [part[n] for n in range(len(parts[0])) for part in parts])


def _deinterleave(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    lanes, types = b.lanes_of(args[0]), callee.result.members
    if callee.result.op != op.TypeStruct or len(types) != callee.variant:
        raise b.misused()
    parts = [vector_of(b, type, lanes[first :: len(types)]) for first, type in enumerate(types)]
    return b.construct(callee.result, parts)


def _compress(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """From the last lane on, each chosen one pushes those that were chosen before it up."""
    values, mask, others = [b.lanes_of(value) for value in args]
    packed, count = values, b.u32(0)
    for value, is_chosen in zip(values[::-1], mask[::-1], strict=True):
        pushed = [value, *packed[:-1]]
        packed = [b.select(is_chosen, new, old) for new, old in zip(pushed, packed, strict=True)]
        count = b.binary(op.IAdd, count, b.as_integer(is_chosen, count.type))
    is_filled = b.lanes_of(lanes_below(b, count, len(values)))
    lanes = [b.select(is_filled[n], packed[n], others[n]) for n in range(len(values))]
    return b.construct(callee.result, lanes)


def _last_active(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    result = args[2]
    for value, is_active in zip(b.lanes_of(args[0]), b.lanes_of(args[1]), strict=True):
        result = b.select(is_active, value, result)
    return result


def _first_set(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    lanes = b.lanes_of(b.is_true(args[0]))
    result = b.constants.number(callee.result, len(lanes))
    for position in reversed(range(len(lanes))):
        result = b.select(lanes[position], b.like(result, position), result)
    return result


def _match(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    values, wanted, mask = args
    if wanted.type.scalar is not values.type.scalar or values.type.scalar.op != op.TypeInt:
        raise b.misused()
    found = b.like(mask, 0)
    for needle in b.lanes_of(wanted):
        needles = b.construct(values.type, [needle] * values.type.lanes)
        found = b.compare(op.LogicalOr, found, b.compare(op.IEqual, values, needles))
    return b.compare(op.LogicalAnd, found, mask)


def _active_lanes(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """The sum of the base and a lane's number does not wrap."""
    base, end = args
    if base.type.op != op.TypeInt:
        raise b.misused()
    left = b.select(
        b.compare(op.ULessThan, base, end), b.binary(op.ISub, end, base), b.like(end, 0)
    )
    return lanes_below(b, left, callee.result.count)


def _independent_lanes(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """The lanes before the first at which two runs of elements meet; all, if they are one run."""
    first, second = [
        b.emit(op.ConvertPtrToU, b.types.size_t, [at]) if at.type.is_pointer else at
        for at in args[:2]
    ]
    size = b.literal(args[2], "the size")
    if first.type.op != op.TypeInt or not size:
        raise b.misused()
    distance = b.binary(op.ISub, second, first)
    if ".raw." in callee.name:
        distance = b.unary(opencl_std.s_abs, distance)
    elements = b.binary_by(op.SDiv, distance, size)
    is_free = b.compare(op.SLessThanEqual, elements, b.like(elements, 0))
    return lanes_below(b, b.select(is_free, b.like(elements, -1), elements), callee.result.count)


def _vector_length(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if known_bits(args[2]) != 0:
        raise b.refuse("a scalable vector is not supported", "use vectors of a fixed length")
    left = b.resize(args[0], b.types.integer(max(args[0].type.width, 32)))
    return b.resize(b.binary(opencl_std.u_min, left, b.resize(args[1], left.type)), callee.result)
