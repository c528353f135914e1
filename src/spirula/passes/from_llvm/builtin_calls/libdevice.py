"""The functions of libdevice, CUDA's math library: `__nv_*`."""

from __future__ import annotations

from math import inf, nan, pi

from spirula.builtins.arithmetic import ARITHMETIC
from spirula.builtins.cuda import LIBDEVICE, LIBDEVICE_AS_PTX, LIBDEVICE_TESTS
from spirula.builtins.rows import FLOAT, by_name
from spirula.grammar import op, opencl_std
from spirula.ir.values import Inst
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.from_llvm.builtin_calls.arithmetic import refine_arithmetic
from spirula.passes.from_llvm.builtin_calls.float_intrinsics import classify_float
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.nvvm import accept_as_ptx

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_FUNCTIONS: Final = by_name([row for row in ARITHMETIC if row.kind == FLOAT] + LIBDEVICE)
_TESTS: Final = by_name(LIBDEVICE_TESTS)
_BOTH: Final = {
    "sincos": (opencl_std.sin, opencl_std.cos),
    "sincospi": (opencl_std.sinpi, opencl_std.cospi),
    "fast_sincos": (opencl_std.native_sin, opencl_std.native_cos),
}


def classify_libdevice(callee: Callee) -> bool:
    """Every function is accepted, if only to be refused where it is called."""
    whole = callee.name.removeprefix("__nv_")
    for name in (whole, whole.removesuffix("f"), whole.removesuffix("d")):
        callee.name = name
        if callee.accept_row(_FUNCTIONS.get(name), None):
            return refine_arithmetic(callee)
        if callee.accept_row(_TESTS.get(name), _test) or _classify_formula(callee):
            return True
    callee.name = whole
    return accept_as_ptx(callee, LIBDEVICE_AS_PTX) or callee.accept(".:+", _unknown)


def _classify_formula(callee: Callee) -> bool:
    name = callee.name
    if name in _BOTH:
        return callee.accept("v:T**", _sine_and_cosine, FLOAT)
    if name in ("hypot", "rhypot", "norm3d", "rnorm3d", "norm4d", "rnorm4d"):
        is_uniform = all(type is callee.result for type in callee.types)
        return is_uniform and callee.accept("T:TT+", _norm, FLOAT)
    if name == "rcbrt":
        return callee.accept("T:T", _inverse_root, FLOAT)
    if name == "normcdf":
        return callee.accept("T:T", _normal_distribution, FLOAT)
    if name in ("erfinv", "erfcinv", "normcdfinv"):
        return callee.accept("T:T", _inverse_error_function, FLOAT)
    if name == "nan":
        return callee.accept("T:*", _nan, FLOAT)
    return name == "llround" and classify_float(callee)


def _test(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.as_integer(b.emit(callee.opcode, b.types.boolean, args), callee.result)


def _sine_and_cosine(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    for opcode, pointer in zip(_BOTH[callee.name], args[1:], strict=True):
        b.store(pointer, b.unary(opcode, args[0]))
    return None


def _inverse(b: Lowering, value: Inst) -> Inst:
    return b.binary(op.FDiv, b.constants.real(value.type, 1.0), value)


def _norm(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    norm = args[0]
    for value in args[1:]:
        norm = b.binary(opencl_std.hypot, norm, value)
    return _inverse(b, norm) if callee.name.startswith("r") else norm


def _inverse_root(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return _inverse(b, b.unary(opencl_std.cbrt, args[0]))


def _normal_distribution(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    scaled = b.binary(op.FMul, args[0], b.constants.real(callee.result, -(0.5**0.5)))
    return b.binary(op.FMul, b.unary(opencl_std.erfc, scaled), b.constants.real(callee.result, 0.5))


def _inverse_error_function(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    build = Formulas(b.module)
    build.replacing(b.call)
    build.out = b.out
    given = Number(build, args[0])
    if callee.name == "erfinv":
        return _solve_erf(given, given.like(1.0) - given.apply(opencl_std.fabs)).inst
    rest = given * 2.0 if callee.name == "normcdfinv" else given
    root = _solve_erf(rest.like(1.0) - rest, (rest < 1.0).pick(rest, rest.like(2.0) - rest))
    return (root * -(2**0.5) if callee.name == "normcdfinv" else root).inst


def _solve_erf(y: Number, tail: Number) -> Number:
    """Where `erf` is `y`. `tail` is 1 - |y|, with all its digits.

    Winitzki's closed form has about three digits, and each step of Halley's method triples them.
    """
    size, shape = y.apply(opencl_std.fabs), 0.147
    log = (tail * (size + 1.0)).apply(opencl_std.log)
    middle = log * 0.5 + 2 / (pi * shape)
    square = (middle * middle - log * (1 / shape)).apply(opencl_std.sqrt) - middle
    x = (square < 0.0).pick(0.0, square).apply(opencl_std.sqrt)
    for _ in range(3 if y.width == 32 else 5):
        miss = (size < 0.5).pick(x.apply(opencl_std.erf) - size, tail - x.apply(opencl_std.erfc))
        slope = (-(x * x)).apply(opencl_std.exp) * (2 / pi**0.5)
        x = (slope > 0.0).pick(x - miss / (slope + x * miss), x)
    x = (tail > 0.0).pick(x, tail.equals(0.0).pick(x.like(inf), x.like(nan)))
    return x.apply(opencl_std.copysign, [y])


def _nan(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.constants.real(callee.result, nan)


def _unknown(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    message = f"the function '{callee.name}' of CUDA's math library is not supported"
    raise b.refuse(message, "compute it with other functions, or on the host")
