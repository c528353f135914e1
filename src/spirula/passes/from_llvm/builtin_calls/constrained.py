"""`llvm.experimental.constrained.*` and `fptrunc.round`: the plain operation, with no exceptions.

The rounding argument states the mode that is in force and does not set one. Only conversions and
`rint` can follow a mode in SPIR-V; arithmetic always rounds to nearest.
"""

from __future__ import annotations

from spirula.builtins.intrinsics import INTRINSICS
from spirula.builtins.rows import FLOAT, by_name
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import Decoration, FPRoundingMode
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.float_intrinsics import classify_float
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, metadata_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_INTRINSICS: Final = by_name([row for row in INTRINSICS if row.kind == FLOAT])
_INSTRUCTIONS: Final = {
    "fadd": ("T:TT", op.FAdd),
    "fsub": ("T:TT", op.FSub),
    "fmul": ("T:TT", op.FMul),
    "fdiv": ("T:TT", op.FDiv),
    "frem": ("T:TT", op.FRem),
    "fptosi": ("N:T", op.ConvertFToS),
    "fptoui": ("N:T", op.ConvertFToU),
    "sitofp": ("T:N", op.ConvertSToF),
    "uitofp": ("T:N", op.ConvertUToF),
    "fptrunc": ("T:F", op.FConvert),
    "fpext": ("T:F", op.FConvert),
}
PREDICATES: Final = {
    "oeq": op.FOrdEqual, "ogt": op.FOrdGreaterThan, "oge": op.FOrdGreaterThanEqual,
    "olt": op.FOrdLessThan, "ole": op.FOrdLessThanEqual, "one": op.FOrdNotEqual,
    "ueq": op.FUnordEqual, "ugt": op.FUnordGreaterThan, "uge": op.FUnordGreaterThanEqual,
    "ult": op.FUnordLessThan, "ule": op.FUnordLessThanEqual, "une": op.FUnordNotEqual,
    "ord": op.Ordered, "uno": op.Unordered,
}  # fmt: skip
_ROUNDINGS: Final = {
    "round.tonearest": FPRoundingMode.RTE,
    "round.towardzero": FPRoundingMode.RTZ,
    "round.upward": FPRoundingMode.RTP,
    "round.downward": FPRoundingMode.RTN,
}
_TO_WHOLE: Final = {
    FPRoundingMode.RTE: opencl_std.rint,
    FPRoundingMode.RTZ: opencl_std.trunc,
    FPRoundingMode.RTP: opencl_std.ceil,
    FPRoundingMode.RTN: opencl_std.floor,
}


def classify_constrained(callee: Callee) -> bool:
    name = callee.name.removeprefix("experimental.constrained.")
    if name == "fptrunc.round":
        name = callee.name = "fptrunc"
    if name in ("fcmp", "fcmps"):
        return callee.accept("B:TT..", _compare, FLOAT)
    return _plain(callee, name) is not None and callee.accept(".:+", _lower)


def _plain(callee: Callee, name: str) -> Callee | None:
    """The same operation without its metadata parameters."""
    plain = Callee(callee.function, name, [])
    plain.types = list(callee.types)
    while len(plain.types) > 1 and not plain.types[-1].scalar.width:
        plain.types.pop()
    if name in _INSTRUCTIONS:
        shape, opcode = _INSTRUCTIONS[name]
        return plain if plain.accept(shape, None, FLOAT, opcode) else None
    is_known = plain.accept_row(_INTRINSICS.get(name), None) or classify_float(plain)
    return plain if is_known else None


def _lower(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    plain = _plain(callee, callee.name.removeprefix("experimental.constrained."))
    assert plain is not None
    operands = args[: len(plain.types) - 1]
    if plain.opcode in (op.ConvertSToF, op.ConvertUToF) and operands[0].type.scalar.width == 1:
        true = b.constants.real(plain.result, -1.0 if plain.opcode == op.ConvertSToF else 1.0)
        return b.select(operands[0], true, b.like(true, 0))
    if plain.lower is not None:
        result = plain.lower(b, plain, operands)
    elif plain.opcode in (op.ConvertFToS, op.ConvertFToU) and plain.result.scalar.width == 1:
        result = b.is_true(
            b.emit(op.ConvertFToS, b.types.shaped_like(plain.result, b.types.u32), operands)
        )
    else:
        result = b.emit(plain.opcode, plain.result, operands)
    mode = metadata_text(args[len(operands)]) if len(args) > len(operands) else ""
    rounding = _ROUNDINGS.get(mode)
    if mode == "round.tonearestaway":
        _lose_rounding(b, plain, mode)
    if result is None or rounding is None:
        return result
    if plain.opcode in (op.ConvertSToF, op.ConvertUToF, op.FConvert):
        result.decorate(Decoration.FPRoundingMode, (rounding,))
    elif plain.opcode == opencl_std.rint:
        result.op = _TO_WHOLE[rounding]
    elif rounding != FPRoundingMode.RTE:
        _lose_rounding(b, plain, mode)
    return result


def _lose_rounding(b: Lowering, plain: Callee, mode: str) -> None:
    if plain.opcode != op.FRem:  # A remainder is exact.
        message = f"'{plain.name}' asks for {mode}, but the target rounds it to the nearest even"
        b.lose("rounding-mode", message, "use round.tonearest")


def _compare(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    name = metadata_text(args[2])
    opcode = PREDICATES.get(name)
    if opcode is None:
        raise b.module.invalid(b.call, f"'{name}' is not a comparison of floats")
    return b.emit(opcode, callee.result, args[:2])
