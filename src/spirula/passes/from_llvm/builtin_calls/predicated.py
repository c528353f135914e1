"""`llvm.vp.*`: vector operations with a mask, and with a length past which no lane counts.

A lane that is off gives poison, so most are the plain operation on every lane.
"""

from __future__ import annotations

from spirula.builtins.rows import ANY, BITS, FLOAT, fits
from spirula.grammar import op
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.constrained import PREDICATES
from spirula.passes.from_llvm.builtin_calls.intrinsics import call_intrinsic
from spirula.passes.from_llvm.builtin_calls.lanes import lanes_below, shifted, vector_of
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, metadata_text
from spirula.passes.from_llvm.builtin_calls.masked import DIVISIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# fmt: off
# The shape, the kind of its T, and the opcode.
_INSTRUCTIONS: Final = {
    "add": ("T:TT", BITS, op.IAdd), "sub": ("T:TT", BITS, op.ISub), "mul": ("T:TT", BITS, op.IMul),
    "and": ("T:TT", BITS, op.BitwiseAnd), "or": ("T:TT", BITS, op.BitwiseOr),
    "xor": ("T:TT", BITS, op.BitwiseXor), "shl": ("T:TT", BITS, op.ShiftLeftLogical),
    "lshr": ("T:TT", BITS, op.ShiftRightLogical), "ashr": ("T:TT", BITS, op.ShiftRightArithmetic),
    "trunc": ("N:T", BITS, op.UConvert), "zext": ("N:T", BITS, op.UConvert),
    "sext": ("N:T", BITS, op.SConvert), "fneg": ("T:T", FLOAT, op.FNegate),
    "ptrtoint": ("N:T", ANY, op.ConvertPtrToU), "inttoptr": ("T:N", ANY, op.ConvertUToPtr),
}
_COMPARISONS: Final = {
    "eq": op.IEqual, "ne": op.INotEqual, "ugt": op.UGreaterThan, "uge": op.UGreaterThanEqual,
    "ult": op.ULessThan, "ule": op.ULessThanEqual, "sgt": op.SGreaterThan,
    "sge": op.SGreaterThanEqual, "slt": op.SLessThan, "sle": op.SLessThanEqual,
}
# fmt: on
# Those that another intrinsic does, under the same name or after this prefix.
_DELEGATED: Final = {
    "": "abs bitreverse bswap ceil copysign ctlz ctpop cttz fabs floor fma fmuladd fshl fshr "
    "is.fpclass llrint lrint maximum maxnum minimum minnum nearbyint rint round roundeven "
    "roundtozero sadd.sat smax smin sqrt ssub.sat uadd.sat umax umin usub.sat",
    "experimental.constrained.": "fadd fsub fmul fdiv frem fpext fptrunc fptosi fptoui "
    "sitofp uitofp",
}
_PREFIXES: Final = {name: prefix for prefix, names in _DELEGATED.items() for name in names.split()}
_REDUCTIONS: Final = "add mul and or xor smin smax umin umax fadd fmul fmin fmax fminimum fmaximum"


def classify_predicated(callee: Callee) -> bool:
    name = callee.name = callee.name.removeprefix("experimental.").removeprefix("vp.")
    if name in ("select", "merge"):
        return callee.accept("T:BTTi", _select)
    if name == "splice":
        return callee.accept("T:TTiBii", _splice)
    if name == "reverse":
        return callee.accept("T:TBi", _reverse)
    if name == "splat":
        return callee.accept("T:sBi", _splat)
    if name == "cttz.elts":
        return callee.accept("z:TbBi", _first_set, BITS)
    if name.startswith("reduce.") and name[7:] in _REDUCTIONS.split():
        return callee.accept("s:sTBi", _reduce)
    if name in ("load", "gather", "strided.load"):
        return callee.accept("T:*zBi" if "." in name else "T:.Bi", _access)
    if name in ("store", "scatter", "strided.store"):
        return callee.accept("v:T*zBi" if "." in name else "v:T.Bi", _access)
    if name == "load.ff":
        return callee.accept(".:*Ti", _load_first, BITS)
    if name in DIVISIONS:
        return callee.accept("T:TTBi", _divide, BITS)
    if name in ("icmp", "fcmp"):
        return callee.accept("B:TT.Bi", _compare, BITS if name == "icmp" else FLOAT)
    if name in _INSTRUCTIONS:
        shape, kind, opcode = _INSTRUCTIONS[name]
        return callee.accept(shape + "Bi", _instruction, kind, opcode)
    is_masked = len(callee.types) > 3 and fits("T:Bi", ANY, [callee.result, *callee.types[-2:]])
    return name in _PREFIXES and is_masked and callee.accept(".:.+", _delegate)


def _enabled(b: Lowering, mask: Inst, length: Inst) -> Inst:
    if mask.type.op != op.TypeVector or mask.type.element.op != op.TypeBool:
        raise b.misused()
    return b.compare(op.LogicalAnd, mask, lanes_below(b, length, mask.type.count))


def _as_number(b: Lowering, value: Inst, is_signed: bool) -> Inst:
    if value.type.scalar.op != op.TypeBool:
        return value
    true = b.constants.number(b.types.shaped_like(value.type, b.types.u32), -1 if is_signed else 1)
    return b.select(value, true, b.like(true, 0))


def _instruction(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """Bools, on which SPIR-V has no arithmetic, are words meanwhile."""
    operands = [_as_number(b, value, callee.opcode == op.SConvert) for value in args[:-2]]
    result = callee.result
    type = b.types.shaped_like(result, b.types.u32) if result.scalar.width == 1 else result
    if callee.opcode in (op.UConvert, op.SConvert):
        value = b.resize(operands[0], type, callee.opcode == op.SConvert)
    elif "ptr" in callee.name and type.scalar.is_pointer == operands[0].type.scalar.is_pointer:
        raise b.misused()
    else:
        value = b.emit(callee.opcode, type, operands)
    return value if type is result else b.is_true(b.binary_by(op.BitwiseAnd, value, 1))


def _delegate(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    name = _PREFIXES[callee.name] + ("trunc" if callee.name == "roundtozero" else callee.name)
    return call_intrinsic(b, name, callee.result, args[:-2])


def _divide(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    operands = [args[0], args[1], _enabled(b, args[2], args[3])]
    return call_intrinsic(b, f"masked.{callee.name}", callee.result, operands)


def _compare(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    name = metadata_text(args[2])
    opcode = (_COMPARISONS if callee.name == "icmp" else PREDICATES).get(name)
    if opcode is None:
        raise b.misused()
    return b.emit(opcode, callee.result, [_as_number(b, each, name[0] == "s") for each in args[:2]])


def _select(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.select(_enabled(b, args[0], args[3]), args[1], args[2])


def _splat(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return vector_of(b, callee.result, [args[0]] * callee.result.lanes)


def _reverse(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    unused = b.binary(op.ISub, b.u32(callee.result.lanes), args[2])
    return vector_of(b, callee.result, shifted(b, b.lanes_of(args[0])[::-1], unused))


def _splice(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """The first vector ends at its own length. Moved up to its last lane, it joins the second."""
    first, count = b.lanes_of(args[0]), callee.result.lanes
    unused = b.binary(op.ISub, b.u32(count), args[4])
    joined = shifted(b, first[::-1], unused)[::-1] + b.lanes_of(args[1])
    is_negative = b.literal(args[2], "the offset") >> 31
    start = b.binary(op.IAdd, b.u32(count) if is_negative else unused, args[2])
    return vector_of(b, callee.result, shifted(b, joined, start)[:count])


def _first_set(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    found = b.compare(op.LogicalAnd, b.is_true(args[0]), _enabled(b, args[2], args[3]))
    first = call_intrinsic(b, "experimental.cttz.elts", b.types.u32, [found, args[1]])
    return b.resize(call_intrinsic(b, "umin", first.type, [first, args[3]]), callee.result)


def _reduce(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    result, name = args[0], f"vector.{callee.name}"
    is_on = b.lanes_of(_enabled(b, args[2], args[3]))
    for lane, value in enumerate(b.lanes_of(args[1])):
        operands = [result, value]
        if callee.name not in ("reduce.fadd", "reduce.fmul"):
            operands = [b.construct(b.types.vector(value.type, 2), operands)]
        result = b.select(is_on[lane], call_intrinsic(b, name, value.type, operands), result)
    return result


def _access(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    is_read = callee.result.op != op.TypeVoid
    name, address = callee.name, args[0 if is_read else 1]
    mask = _enabled(b, args[-2], args[-1])
    if name.startswith("strided."):
        stride = b.resize(args[-3], b.types.size_t, True)
        lanes = [
            b.byte_at(address, b.binary_by(op.IMul, stride, n)) for n in range(mask.type.count)
        ]
        address = b.emit(op.CompositeConstruct, b.types.vector(address.type, len(lanes)), lanes)
        name = "gather" if is_read else "scatter"
    operands = (
        [address, mask, b.constants.zero(callee.result)] if is_read else [args[0], address, mask]
    )
    return call_intrinsic(b, f"masked.{name}", callee.result, operands)


def _load_first(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """It may stop after any lane but the first, and there alone no fault can be its own."""
    parts = callee.result.members
    if callee.result.op != op.TypeStruct or parts[1:] != [b.types.u32]:
        raise b.misused()
    length = call_intrinsic(b, "umin", b.types.u32, [args[2], b.u32(1)])
    operands = [args[0], _enabled(b, args[1], length), b.constants.zero(parts[0])]
    return b.construct(
        callee.result, [call_intrinsic(b, "masked.load", parts[0], operands), length]
    )
