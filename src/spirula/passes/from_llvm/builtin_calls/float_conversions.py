"""`__builtin_spirv_[Clamp]{Convert,StochasticRound}XToY`, for numbers of 4 and 8 bits.

LLVM has no such floats, so they travel as integers, and several of 4 bits may share one. A
conversion is an instruction where the extensions of its types are allowed, and else arithmetic.
"""

from __future__ import annotations

from spirula.builtins.suffixes import FLOAT_FORMATS
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import Decoration
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.intrinsics import call_intrinsic
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.small_floats import narrow, widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WIDTHS: Final = {"Int4": 4, "Int8": 8, **{name: f[0] for name, f in FLOAT_FORMATS.items()}}
# Each small float's name in LLVM, and the extension that has its type.
_SMALL: Final = {
    "E2M1": ("Float4E2M1FN", "SPV_EXT_ocp_microscaling_types"),
    "E4M3": ("Float8E4M3FN", "SPV_EXT_float8"),
    "E5M2": ("Float8E5M2", "SPV_EXT_float8"),
}


def classify_float_conversion(callee: Callee) -> bool:
    source, target = _formats(callee.name)
    if source not in _WIDTHS or target not in _WIDTHS or source == target:
        return False
    if "StochasticRound" in callee.name:
        return callee.accept(".:.i", _convert) or callee.accept(".:.i*", _convert)
    return callee.accept(".:.", _convert)


def _formats(name: str) -> tuple[str, str]:
    stem = name.removeprefix("__builtin_spirv_").removeprefix("Clamp")
    names = stem.removeprefix("Convert").removeprefix("StochasticRound")
    source, _, target = names.removesuffix("EXT").removesuffix("INTEL").partition("To")
    return ("", "") if names == stem else (source, target)


def _convert(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    source, target = _formats(callee.name)
    value, result = args[0], callee.result
    count = _count(b, value.type, source)
    if count != _count(b, result, target) or value.type.args != result.args:
        raise b.module.invalid(b.call, f"'{callee.name}' must give as many numbers as it takes")
    is_plain = len(args) == 1 and source in FLOAT_FORMATS and target in FLOAT_FORMATS
    if is_plain and (
        _is_matrix(result) or (_has_type(b, source, value.type) and _has_type(b, target, result))
    ):
        value = b.bitcast(value, _made_of(b, value.type, source, count))
        converted = b.emit(op.FConvert, _made_of(b, result, target, count), [value])
        if "Clamp" in callee.name and _WIDTHS[target] == 8:
            converted.decorate(Decoration.SaturatedToLargestFloat8NormalConversionEXT)
        return b.bitcast(converted, result)
    if _is_matrix(result):
        message = f"'{callee.name}' of a cooperative matrix is not supported"
        raise b.refuse(message, "convert the numbers before they are loaded")
    noise = _noise(b, args[1:], count) if len(args) > 1 else None
    singles = _as_singles(b, _unpacked(b, value, source, count), source)
    return b.bitcast(_from_singles(b, singles, target, "Clamp" in callee.name, noise), result)


def _is_matrix(type: Type) -> bool:
    return type.op == op.TypeCooperativeMatrixKHR


def _count(b: Lowering, type: Type, format: str) -> int:
    """How many numbers it holds; 1 for a matrix."""
    number, width = type.element if _is_matrix(type) else type.scalar, _WIDTHS[format]
    is_packed = width == 4 and not _is_matrix(type) and number.width in (8, 16, 32, 64)
    if number.width != width and not (is_packed and number.op == op.TypeInt):
        raise b.module.invalid(b.call, f"a number in {format} has {width} bits")
    return type.lanes * number.width // width


def _has_type(b: Lowering, format: str, stored: Type) -> bool:
    if format not in _SMALL:
        return True
    if stored.scalar.width == 4 and not b.allows("SPV_INTEL_int4"):
        return False
    return b.kernel_allows(_SMALL[format][1])


def _made_of(b: Lowering, type: Type, format: str, count: int) -> Type:
    """`count` floats of a format, or a cooperative matrix like `type` of them."""
    number = b.types.get(op.TypeFloat, [], FLOAT_FORMATS[format])
    if _is_matrix(type):
        return b.types.with_members(type, [number])
    return b.types.vector(number, count) if count > 1 else number


def _unpacked(b: Lowering, value: Inst, format: str, count: int) -> Inst:
    if _WIDTHS[format] == 16:
        return b.bitcast(value, _made_of(b, value.type, format, count))
    number = b.types.integer(_WIDTHS[format])
    return b.bitcast(value, b.types.vector(number, count) if count > 1 else number)


def _as_singles(b: Lowering, value: Inst, format: str) -> Inst:
    """A float holds each of these formats exactly."""
    type = b.types.shaped_like(value.type, b.types.f32)
    if format in _SMALL:
        return widen(b, value, _SMALL[format][0], type)
    return b.emit(op.FConvert if format in FLOAT_FORMATS else op.ConvertSToF, type, [value])


def _from_singles(b: Lowering, value: Inst, format: str, clamps: bool, noise: Inst | None) -> Inst:
    if _WIDTHS[format] == 16:
        return b.emit(op.FConvert, _made_of(b, value.type, format, value.type.lanes), [value])
    codes = b.types.shaped_like(value.type, b.types.integer(_WIDTHS[format]))
    if format in _SMALL:
        return b.resize(narrow(b, value, _SMALL[format][0], "tonearest", clamps, noise), codes)
    if noise is not None:  # With so few bits the sum is exact.
        steps = b.emit(op.ConvertUToF, value.type, [b.binary_by(op.BitwiseAnd, noise, 0xFFFF)])
        share = b.binary(op.FMul, steps, b.constants.real(value.type, 2.0**-16))
        value = b.unary(opencl_std.floor, b.binary(op.FAdd, value, share))
    return call_intrinsic(b, "fptosi.sat", codes, [value])


def _noise(b: Lowering, args: list[Inst], count: int) -> Inst:
    """Random bits for each lane. How they follow from the seed is the implementation's choice."""
    lanes: list[Inst] = []
    for lane in range(count):
        bits = b.binary_by(op.IAdd, args[0], (lane + 1) * 0x9E3779B9)
        for factor in (0x85EBCA6B, 0xC2B2AE35):
            bits = b.binary(op.BitwiseXor, bits, b.binary_by(op.ShiftRightLogical, bits, 15))
            bits = b.binary_by(op.IMul, bits, factor)
        lanes.append(b.binary(op.BitwiseXor, bits, b.binary_by(op.ShiftRightLogical, bits, 15)))
    if len(args) > 1:  # Where the next seed goes.
        b.store(args[1], lanes[-1])
    return b.construct(b.types.vector(b.types.u32, count), lanes) if count > 1 else lanes[0]
