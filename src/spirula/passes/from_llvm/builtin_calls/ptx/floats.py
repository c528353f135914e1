"""PTX's arithmetic on floats of each width and on pairs of them, and its comparisons."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.grammar.enums import FPFastMathMode
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.float_intrinsics import extremum
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
from spirula.passes.from_llvm.builtin_calls.ptx.conversions import (
    flushed,
    limited,
    narrow_to_bfloat,
    widen_bfloat,
)
from spirula.passes.from_llvm.builtin_calls.ptx.statements import (
    Statement,
    is_float,
    pack,
    reinterpret,
    unpack,
    width_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The number of operands, the operation, and that for `.approx` on floats.
FLOATS: Final[dict[str, tuple[int, int, int]]] = {
    "add": (2, op.FAdd, op.FAdd),
    "sub": (2, op.FSub, op.FSub),
    "mul": (2, op.FMul, op.FMul),
    "div": (2, op.FDiv, opencl_std.native_divide),
    "rcp": (1, op.FDiv, opencl_std.native_divide),
    "fma": (3, opencl_std.fma, opencl_std.fma),
    "mad": (3, opencl_std.fma, opencl_std.fma),
    "min": (2, opencl_std.fmin, opencl_std.fmin),
    "max": (2, opencl_std.fmax, opencl_std.fmax),
    "neg": (1, op.FNegate, op.FNegate),
    "abs": (1, opencl_std.fabs, opencl_std.fabs),
    "sqrt": (1, opencl_std.sqrt, opencl_std.native_sqrt),
    "rsqrt": (1, opencl_std.rsqrt, opencl_std.native_rsqrt),
    "ex2": (1, opencl_std.exp2, opencl_std.native_exp2),
    "lg2": (1, opencl_std.log2, opencl_std.native_log2),
    "sin": (1, opencl_std.sin, opencl_std.native_sin),
    "cos": (1, opencl_std.cos, opencl_std.native_cos),
    "tanh": (1, opencl_std.tanh, opencl_std.tanh),
}
# Halves take the others as floats.
_ON_HALVES: Final = ("add", "sub", "mul", "neg")
# For floats, signed integers and unsigned ones.
_COMPARISONS: Final[dict[str, tuple[int, ...]]] = {
    "eq": (op.FOrdEqual, op.IEqual, op.IEqual),
    "ne": (op.FOrdNotEqual, op.INotEqual, op.INotEqual),
    "lt": (op.FOrdLessThan, op.SLessThan, op.ULessThan),
    "le": (op.FOrdLessThanEqual, op.SLessThanEqual, op.ULessThanEqual),
    "gt": (op.FOrdGreaterThan, op.SGreaterThan, op.UGreaterThan),
    "ge": (op.FOrdGreaterThanEqual, op.SGreaterThanEqual, op.UGreaterThanEqual),
    "lo": (0, 0, op.ULessThan), "ls": (0, 0, op.ULessThanEqual),
    "hi": (0, 0, op.UGreaterThan), "hs": (0, 0, op.UGreaterThanEqual),
    "equ": (op.FUnordEqual, 0, 0), "neu": (op.FUnordNotEqual, 0, 0),
    "ltu": (op.FUnordLessThan, 0, 0), "leu": (op.FUnordLessThanEqual, 0, 0),
    "gtu": (op.FUnordGreaterThan, 0, 0), "geu": (op.FUnordGreaterThanEqual, 0, 0),
    "num": (op.Ordered, 0, 0), "nan": (op.Unordered, 0, 0),
}  # fmt: skip
_ONES: Final = {"f16": 0x3C00, "bf16": 0x3F80, "f32": 0x3F800000}


def _lanes(s: Statement, position: int, type: str, flushes: bool) -> list[Inst]:
    """The one or two numbers of an operand. A bfloat16 comes as a float."""
    b, value = s.b, s.read(position, type)
    lanes = unpack(b, value, 2) if type.endswith("x2") else [value]
    if type.startswith("bf16"):
        return [widen_bfloat(b, each) for each in lanes]
    lanes = [reinterpret(b, each, s.held(type.removesuffix("x2"))) for each in lanes]
    return [flushed(b, each) for each in lanes] if flushes else lanes


def compute_float(s: Statement) -> None:
    b = s.b
    count, exact, approximate = FLOATS[s.opcode]
    mode = s.take("rn", "rz", "rm", "rp", "approx", "full")
    if mode in ("rz", "rm", "rp"):
        message = f"the target rounds arithmetic to nearest, and has nothing like '{s.mnemonic}'"
        b.lose("rounding-mode", message, "compute in a wider type, and round in the conversion")
    if mode == "rn" and exact in (op.FAdd, op.FSub, op.FMul) and not b.module.target.runs_shaders:
        b.drops_fences = True  # It must not be fused, which OpenCL can only say of a whole kernel.
    flushes = bool(s.take("ftz")) and mode != "approx" and s.type != "f64"
    limit, keeps_nan = s.take("sat", "relu"), bool(s.take("nan"))
    opcode = approximate if mode == "approx" and s.type != "f64" else exact
    operands = [_lanes(s, 1 + at, s.type, flushes) for at in range(count)]
    results: list[Inst] = []
    for lane in range(len(operands[0])):
        result = _compute(s, opcode, [each[lane] for each in operands], keeps_nan)
        if not mode and result.op in (op.FAdd, op.FSub, op.FMul):
            result.flags = FPFastMathMode.AllowContract
        result = limited(b, flushed(b, result) if flushes else result, limit)
        results.append(narrow_to_bfloat(b, result, "rn") if s.type[0] == "b" else result)
    s.write(pack(b, results) if len(results) > 1 else results[0])


def _compute(s: Statement, opcode: int, values: list[Inst], keeps_nan: bool) -> Inst:
    b, type = s.b, values[0].type
    if type.width == 16 and s.opcode not in _ON_HALVES:
        wide = [b.emit(op.FConvert, b.types.f32, [each]) for each in values]
        return b.emit(op.FConvert, type, [_compute(s, opcode, wide, keeps_nan)])
    if s.opcode in ("min", "max"):
        return extremum(b, s.opcode + ("imum" if keeps_nan else "imumnum"), values[0], values[1])
    if s.opcode == "rcp":
        values = [b.constants.real(type, 1.0), *values]
    if len(values) == 3 and "16" in s.type:  # The product is exact as a float.
        return _sum_to_odd(b, b.emit(op.FMul, type, values[:2]), values[2])
    return b.emit(opcode, type, values)


def _sum_to_odd(b: Lowering, left: Inst, right: Inst) -> Inst:
    """A sum that is rounded to odd can be rounded again, to 16 bits, as if for the first time."""
    total = b.binary(op.FAdd, left, right)
    # Knuth's two-sum gives what it lost.
    part = b.binary(op.FSub, total, left)
    lost = b.binary(op.FSub, left, b.binary(op.FSub, total, part))
    lost = b.binary(op.FAdd, lost, b.binary(op.FSub, right, part))
    bits = b.bits_of(total)
    is_over = b.binary_by(op.ShiftRightLogical, b.binary(op.BitwiseXor, bits, b.bits_of(lost)), 31)
    odd = b.binary_by(op.BitwiseOr, b.binary(op.ISub, bits, is_over), 1)
    is_inexact = b.compare(op.FOrdNotEqual, lost, b.like(lost, 0))
    return b.select(is_inexact, b.bitcast(odd, total.type), total)


def compare(s: Statement) -> None:
    """`setp` gives predicates. `set` gives one, or for an integer type all ones, or zero."""
    b, type = s.b, (s.types or [s.type])[-1]
    opcode = _COMPARISONS[s.need(*_COMPARISONS)][0 if is_float(type) else 1 + (type[0] != "s")]
    flushes = bool(s.take("ftz")) and type in ("f16", "f16x2", "f32")
    if not opcode or type == "pred":
        raise s.unsupported()
    pairs = zip(_lanes(s, 1, type, flushes), _lanes(s, 2, type, flushes), strict=True)
    truths = [b.compare(opcode, left, right) for left, right in pairs]
    if s.opcode == "setp":
        s.write(truths[0])
        if s.second_result():
            second = truths[1] if len(truths) > 1 else b.unary(op.LogicalNot, truths[0])
            s.write(second, s.second_result())
        return
    lane = b.types.integer(width_of(s.type) // len(truths))
    true = b.constants.number(lane, _ONES.get(s.type.removesuffix("x2"), -1))
    s.write(pack(b, [b.select(each, true, b.like(true, 0)) for each in truths]))
