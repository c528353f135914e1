"""PTX's `cvt`."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.grammar.enums import Decoration, FPRoundingMode
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
from spirula.passes.from_llvm.builtin_calls.ptx.statements import (
    Statement,
    is_float,
    pack,
    reinterpret,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MODES: Final = {"rz": FPRoundingMode.RTZ, "rm": FPRoundingMode.RTN, "rp": FPRoundingMode.RTP}
_TO_WHOLE: Final = {
    "rni": opencl_std.rint, "rzi": opencl_std.trunc, "rmi": opencl_std.floor,
    "rpi": opencl_std.ceil,
}  # fmt: skip


def convert(s: Statement) -> None:
    if len(s.types) != 2 or s.types[1].endswith("x2") or "pred" in s.types:
        raise s.unsupported()
    to, source = s.types
    conversion = _Conversion(s, to.removesuffix("x2"), source)
    if to.endswith("x2"):
        s.write(pack(s.b, [conversion.of(s.read(at, source)) for at in (2, 1)]))
    else:
        s.write(conversion.of(s.read(1, source)))


class _Conversion:
    def __init__(self, s: Statement, to: str, source: str) -> None:
        self._b, self._to, self._source, self._type = s.b, to, source, s.held(to)
        self._mode = s.take("rn", *_MODES, *_TO_WHOLE)
        self._flushes = bool(s.take("ftz"))
        self._limit = s.take("sat", "relu")

    def of(self, value: Inst) -> Inst:
        b = self._b
        if not is_float(self._source):
            return self._to_float(value) if is_float(self._to) else self._between_integers(value)
        if self._source == "bf16":
            value = widen_bfloat(b, value)
        elif self._source == "f16":
            value = b.emit(op.FConvert, b.types.f32, [value])
        elif self._flushes and self._source == "f32":
            value = flushed(b, value)
        if self._mode in _TO_WHOLE:
            value = b.unary(_TO_WHOLE[self._mode], value)
        if is_float(self._to):
            return self._to_float(limited(b, value, self._limit))
        whole = b.emit(
            op.ConvertFToS if self._to[0] == "s" else op.ConvertFToU, self._type, [value]
        )
        whole.decorate(Decoration.SaturatedConversion)
        return extended(b, whole, self._to)

    def _between_integers(self, value: Inst) -> Inst:
        b, is_signed = self._b, self._source[0] == "s"
        if self._limit and self._to[0] != self._source[0]:
            value = b.emit(
                op.SatConvertSToU if is_signed else op.SatConvertUToS, self._type, [value]
            )
        elif self._limit and self._type.width < value.type.width:
            value = b.emit(op.SConvert if is_signed else op.UConvert, self._type, [value])
            value.decorate(Decoration.SaturatedConversion)
        return extended(b, b.resize(value, self._type, is_signed), self._to)

    def _to_float(self, value: Inst) -> Inst:
        b = self._b
        if self._to != "bf16":
            result = self._rounded(value, self._type, self._mode)
            return flushed(b, result) if self._flushes and self._to == "f32" else result
        if value.type is not b.types.f32:
            # Of its two neighbours, the odd one rounds on as the value itself would.
            below, above = [self._rounded(value, b.types.f32, mode) for mode in ("rm", "rp")]
            is_odd = b.is_true(b.binary_by(op.BitwiseAnd, b.bits_of(below), 1))
            value = b.select(is_odd, below, above)
        return narrow_to_bfloat(b, value, self._mode)

    def _rounded(self, value: Inst, type: Type, mode: str) -> Inst:
        if value.type is type:
            return value
        opcode = op.ConvertSToF if self._source[0] == "s" else op.ConvertUToF
        result = self._b.emit(op.FConvert if is_float(self._source) else opcode, type, [value])
        if mode in _MODES and (result.op != op.FConvert or type.width < value.type.width):
            result.decorate(Decoration.FPRoundingMode, (_MODES[mode],))
        return result


def extended(b: Lowering, value: Inst, type: str) -> Inst:
    """A narrow signed result fills its register, however wide that is."""
    return b.resize(value, b.types.u32, True) if type in ("s8", "s16") else value


def flushed(b: Lowering, value: Inst) -> Inst:
    """A subnormal float or half becomes the zero of its sign."""
    bits, sign = b.bits_of(value), 1 << value.type.width - 1
    exponent = b.binary_by(op.BitwiseAnd, bits, 0x7C00 if value.type.width == 16 else 0x7F800000)
    kept = b.select(b.is_true(exponent), bits, b.binary_by(op.BitwiseAnd, bits, sign))
    return b.bitcast(kept, value.type)


def limited(b: Lowering, value: Inst, limit: str) -> Inst:
    """By `sat`, which also turns a NaN into 0, or by `relu`, or not at all."""
    zero, one = b.like(value, 0), b.constants.real(value.type, 1.0)
    if limit == "sat":
        value = b.select(b.compare(op.FOrdGreaterThan, value, one), one, value)
        return b.select(b.compare(op.FOrdGreaterThan, value, zero), value, zero)
    return b.select(b.compare(op.FOrdLessThan, value, zero), zero, value) if limit else value


def widen_bfloat(b: Lowering, bits: Inst) -> Inst:
    """Few targets have the type, so it is held as its bits, the upper half of a float's."""
    return b.bitcast(b.binary_by(op.ShiftLeftLogical, b.resize(bits, b.types.u32), 16), b.types.f32)


def narrow_to_bfloat(b: Lowering, value: Inst, mode: str) -> Inst:
    bits = reinterpret(b, value, b.types.u32)
    if mode in ("rm", "rp"):
        negative = b.binary_by(op.ShiftRightArithmetic, bits, 31)
        away = negative if mode == "rm" else b.unary(op.Not, negative)
        bias = b.binary_by(op.BitwiseAnd, away, 0xFFFF)
    elif mode == "rz":
        bias = b.u32(0)
    else:
        odd = b.binary_by(op.BitwiseAnd, b.binary_by(op.ShiftRightLogical, bits, 16), 1)
        bias = b.binary_by(op.IAdd, odd, 0x7FFF)
    upper = b.binary_by(op.ShiftRightLogical, b.binary(op.IAdd, bits, bias), 16)
    size = b.binary_by(op.BitwiseAnd, bits, 0x7FFFFFFF)
    is_nan = b.compare(op.UGreaterThan, size, b.u32(0x7F800000))
    return b.resize(b.select(is_nan, b.u32(0x7FFF), upper), b.types.integer(16))
