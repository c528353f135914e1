"""`llvm.convert.{from,to}.arbitrary.fp`: floats of 4, 6 and 8 bits, by integer arithmetic."""

from __future__ import annotations

from spirula.builtins.rows import FLOAT
from spirula.grammar import op, opencl_std
from spirula.ir.constants import float_bits, known_bits
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, metadata_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final


class _Format:
    """`largest`, `infinity` and `nan` are codes; a format that lacks one of the last two has 0."""

    def __init__(
        self, width: int, fraction: int, bias: int, largest: int, infinity: int, nan: int
    ) -> None:
        self.width = width
        self.fraction = fraction
        self.bias = bias
        self.largest = largest
        self.infinity = infinity
        self.nan = nan
        self.sign = 1 << width - 1


_FORMATS: Final = {
    "Float8E5M2": _Format(8, 2, 15, 0x7B, 0x7C, 0x7E),
    "Float8E4M3": _Format(8, 3, 7, 0x77, 0x78, 0x7C),
    "Float8E3M4": _Format(8, 4, 3, 0x6F, 0x70, 0x78),
    "Float8E4M3FN": _Format(8, 3, 7, 0x7E, 0, 0x7F),
    # Their one NaN stands in the place of -0.
    "Float8E5M2FNUZ": _Format(8, 2, 16, 0x7F, 0, 0x80),
    "Float8E4M3FNUZ": _Format(8, 3, 8, 0x7F, 0, 0x80),
    "Float8E4M3B11FNUZ": _Format(8, 3, 11, 0x7F, 0, 0x80),
    "Float6E3M2FN": _Format(6, 2, 3, 0x1F, 0, 0),
    "Float6E2M3FN": _Format(6, 3, 1, 0x1F, 0, 0),
    "Float4E2M1FN": _Format(4, 1, 1, 0x7, 0, 0),
}
# It has no sign, no fraction and no zero.
_POWERS_OF_TWO: Final = "Float8E8M0FNU"
_INFINITY: Final = 0x7F800000
_NAN: Final = 0x7FC00000


def classify_small_float(callee: Callee) -> bool:
    if callee.name == "convert.from.arbitrary.fp":
        is_fit, codes = callee.accept("T:N.", _widen, FLOAT), callee.types[-2:][0]
    else:
        is_fit, codes = callee.accept("N:T..b", _narrow, FLOAT), callee.result
    return is_fit and codes.scalar.width > 1


def _format(b: Lowering, name: str) -> _Format:
    if name not in _FORMATS:
        message = f"this conversion does not support the format '{name}'"
        raise b.refuse(message, "compute it with integers")
    return _FORMATS[name]


def _is(b: Lowering, opcode: int, value: Inst, bound: int) -> Inst:
    return b.compare(opcode, value, b.like(value, bound))


def _widen(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return widen(b, args[0], metadata_text(args[1]), callee.result)


def widen(b: Lowering, code: Inst, name: str, type: Type) -> Inst:
    code = b.resize(code, b.types.shaped_like(type, b.types.u32))
    singles = b.types.shaped_like(code.type, b.types.f32)
    if name == _POWERS_OF_TWO:
        bits = b.binary_by(opencl_std.u_max, b.binary_by(op.ShiftLeftLogical, code, 23), 1 << 22)
        bits = b.select(_is(b, op.IEqual, code, 0xFF), b.like(code, _NAN), bits)
    else:
        bits = _single_bits(b, code, _format(b, name), singles)
    value = b.bitcast(bits, singles)
    return value if singles is type else b.emit(op.FConvert, type, [value])


def _single_bits(b: Lowering, code: Inst, format: _Format, singles: Type) -> Inst:
    size = b.binary_by(op.BitwiseAnd, code, format.sign - 1)
    bits = b.binary_by(op.ShiftLeftLogical, size, 23 - format.fraction)
    bits = b.binary_by(op.IAdd, bits, 127 - format.bias << 23)
    least = float_bits(2.0 ** (1 - format.bias - format.fraction), 32)
    tiny = b.binary_by(op.FMul, b.emit(op.ConvertUToF, singles, [size]), least)
    bits = b.select(_is(b, op.ULessThan, size, 1 << format.fraction), b.bits_of(tiny), bits)
    if format.nan == format.sign:
        bits = b.select(_is(b, op.IEqual, code, format.nan), b.like(bits, _NAN), bits)
    elif format.nan:
        bits = b.select(_is(b, op.UGreaterThan, size, format.largest), b.like(bits, _NAN), bits)
    if format.infinity:
        bits = b.select(_is(b, op.IEqual, size, format.infinity), b.like(bits, _INFINITY), bits)
    sign = b.binary_by(op.BitwiseAnd, code, format.sign)
    return b.binary(op.BitwiseOr, bits, b.binary_by(op.ShiftLeftLogical, sign, 32 - format.width))


def _narrow(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    mode = metadata_text(args[2]).removeprefix("round.")
    code = narrow(b, args[0], metadata_text(args[1]), mode, known_bits(args[3]) == 1, None)
    return b.resize(code, callee.result)


def narrow(
    b: Lowering, value: Inst, name: str, mode: str, saturates: bool, noise: Inst | None
) -> Inst:
    """The code, in a word. With `noise`, its bits are added below the last that is kept."""
    format = _format(b, name)
    saturates = saturates or not format.nan
    if value.type.scalar.width == 16:
        value = b.emit(op.FConvert, b.types.shaped_like(value.type, b.types.f32), [value])
    bits = b.bits_of(value)
    width: int = bits.type.scalar.width
    fraction = 23 if width == 32 else 52
    size = b.binary_by(op.BitwiseAnd, bits, (1 << width - 1) - 1)
    is_negative = _is(b, op.SLessThan, bits, 0)
    # Whether a number that lies between two codes takes the larger, whichever is nearer.
    goes_away = b.like(is_negative, 0)
    if mode in ("upward", "downward"):
        goes_away = is_negative if mode == "downward" else b.unary(op.LogicalNot, is_negative)
    elif mode not in ("tonearest", "tonearestaway", "towardzero"):
        raise b.misused()
    code = _rounded(b, size, fraction, format, mode, goes_away, noise)

    infinity = (1 << width - 1) - (1 << fraction)
    beyond = b.like(code, format.largest if saturates else format.infinity or format.nan)
    limit = beyond
    if not mode.startswith("tonearest"):
        limit = b.select(goes_away, beyond, b.like(code, format.largest))
    code = b.select(_is(b, op.UGreaterThan, code, format.largest), limit, code)
    code = b.select(_is(b, op.IEqual, size, infinity), beyond, code)
    code = b.select(_is(b, op.UGreaterThan, size, infinity), b.like(code, format.nan), code)
    if format.nan == format.sign:
        is_negative = b.compare(op.LogicalAnd, is_negative, b.is_true(code))
    return b.select(is_negative, b.binary_by(op.BitwiseOr, code, format.sign), code)


def _rounded(
    b: Lowering,
    size: Inst,
    fraction: int,
    format: _Format,
    mode: str,
    goes_away: Inst,
    noise: Inst | None,
) -> Inst:
    """The code of a magnitude, as if the format had no largest. A carry moves into its exponent."""
    least = (127 if fraction == 23 else 1023) + 1 - format.bias
    exponent = b.binary_by(op.ShiftRightLogical, size, fraction)
    kept = b.binary_by(opencl_std.u_max, b.binary_by(opencl_std.u_min, exponent, least), 1)
    # Now a subnormal code has its leading one, and a normal one its own exponent.
    base = b.binary_by(op.ShiftLeftLogical, b.binary_by(op.ISub, kept, 1), fraction)
    digits = b.binary(op.ISub, size, base)
    dropped = b.binary(op.ISub, b.like(size, fraction - format.fraction + least), kept)
    if noise is not None:  # The chance of a tiny number to round up is in proportion, too.
        excess = b.binary_by(opencl_std.u_sub_sat, dropped, fraction + 2)
        digits = b.binary(op.ShiftRightLogical, digits, b.binary_by(opencl_std.u_min, excess, 31))
    dropped = b.binary_by(opencl_std.u_min, dropped, fraction + 2)
    below = b.binary_by(op.ISub, b.binary(op.ShiftLeftLogical, b.like(size, 1), dropped), 1)
    if noise is not None:
        push = b.binary(op.BitwiseAnd, noise, below)
    elif mode.startswith("tonearest"):
        tie = b.like(size, 1)
        if mode == "tonearest":
            tie = b.binary(op.BitwiseAnd, b.binary(op.ShiftRightLogical, digits, dropped), tie)
        push = b.binary(op.IAdd, b.binary_by(op.ShiftRightLogical, below, 1), tie)
    else:
        push = b.select(goes_away, below, b.like(size, 0))
    return b.binary(op.ShiftRightLogical, b.binary(op.IAdd, digits, push), dropped)
