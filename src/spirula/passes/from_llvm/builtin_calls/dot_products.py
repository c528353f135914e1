"""Integer dot products: one instruction with the extension, else products and sums.

SPIR-V 1.6 has the instructions too, but few OpenCL drivers take that version.
"""

from __future__ import annotations

from spirula.builtins.rows import INTEGER
from spirula.grammar import op, opencl_std
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# By the signs of the operands: the plain instruction, and the one that accumulates.
_OPCODES: Final = {
    "ss": (op.SDot, op.SDotAccSat),
    "uu": (op.UDot, op.UDotAccSat),
    "su": (op.SUDot, op.SUDotAccSat),
    "us": (op.SUDot, op.SUDotAccSat),
}
_PACKED: Final = ("ss_int", "uu_uint", "su_int", "us_int")
_FOUR_BYTES: Final = 0


def classify_dot_product(callee: Callee) -> bool:
    name, is_packed, signs = callee.name.partition("_4x8packed_")
    if name not in ("dot", "dot_acc_sat"):
        return False
    accumulator = "" if name == "dot" else "i"
    if is_packed:
        return signs in _PACKED and callee.accept("i:ii" + accumulator, _dot)
    if not callee.accept("i:TT" + accumulator, _dot, INTEGER) or len(callee.mangled) < 2:
        return False
    return callee.types[1].lanes > 1 and callee.types[1].scalar.width <= 16


def _dot(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    _, is_packed, signs = callee.name.partition("_4x8packed_")
    signs = signs[:2] or "".join(["s" if callee.is_signed(at) else "u" for at in (0, 1)])
    if not b.allows("SPV_KHR_integer_dot_product"):
        return _expanded(b, callee, args, signs)
    if signs == "us":
        args[0], args[1] = args[1], args[0]
    plain, accumulating = _OPCODES[signs]
    literals: tuple[int, ...] = (_FOUR_BYTES,) if is_packed else ()
    return b.emit(accumulating if len(args) > 2 else plain, callee.result, args, literals)


def _expanded(b: Lowering, callee: Callee, args: list[Inst], signs: str) -> Inst:
    factors: list[Inst] = []
    for value, sign in zip(args, signs, strict=False):
        if value.type.op != op.TypeVector:
            value = b.bitcast(value, b.types.vector(b.types.u8, 4))
        factors.append(b.resize(value, b.types.shaped_like(value.type, callee.result), sign == "s"))
    products = b.binary(op.IMul, factors[0], factors[1])
    total = b.extract(products, 0)
    for lane in range(1, products.type.count):
        total = b.binary(op.IAdd, total, b.extract(products, lane))
    if len(args) == 2:
        return total
    add = opencl_std.u_add_sat if signs == "uu" else opencl_std.s_add_sat
    return b.emit(add, callee.result, [total, args[2]])
