"""Operation expansion: a shader's instructions on integers of a width that the target lacks.

They become the plain arithmetic that `passes/numbers` can promote or split. So do the dot products
that the target lacks.
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.ir import opcodes
from spirula.ir.module import Function, Module, follow_forwards
from spirula.ir.values import Inst, Type
from spirula.passes.common.formulas import Formulas, Number, vector_of
from spirula.passes.math import integers
from spirula.passes.math.subgroups import ON_VALUES, on_words
from spirula.passes.math.vectors import dot
from spirula.passes.numbers.rules import MIXED_DOTS
from spirula.passes.numbers.support import Support, lowered_functions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final


def _low_bits(x: Number, count: Number) -> Number:
    return count.equals(0).pick(0, x.like(-1) >> (-count & x.width - 1))


def _insert(x: Number, insert: Number, offset: Number, count: Number) -> Number:
    offset = offset & x.width - 1
    mask = _low_bits(x, count) << offset
    return x & ~mask | insert << offset & mask


def _extract(x: Number, offset: Number, count: Number) -> Number:
    raised = x << (-(offset + count) & x.width - 1)
    return count.equals(0).pick(0, raised >> (-count & x.width - 1))


def _sign(x: Number) -> Number:
    return x >> x.width - 1 | (x > 0).pick(x.like(1), 0)


def _lowest_bit(x: Number) -> Number:
    return x.equals(0).pick(-1, integers.trailing_zeros(x).resize(32)).with_sign()


def _highest_bit(x: Number) -> Number:
    return ((x ^ x >> x.width - 1 if x.signed else x).bit_length() - 1).with_sign()


# Each formula, and whether it reads its operands as signed.
_FORMULAS: Final[dict[int, tuple[Callable[..., Number], bool]]] = {
    op.SMod: (integers.modulo, True),
    op.BitCount: (integers.count_ones, False),
    op.BitReverse: (integers.reverse_bits, False),
    op.BitFieldInsert: (_insert, False),
    op.BitFieldSExtract: (_extract, True),
    op.BitFieldUExtract: (_extract, False),
    glsl_std.SSign: (_sign, True),
    glsl_std.SClamp: (integers.clamp, True),
    glsl_std.UClamp: (integers.clamp, False),
    glsl_std.FindILsb: (_lowest_bit, False),
    glsl_std.FindSMsb: (_highest_bit, True),
    glsl_std.FindUMsb: (_highest_bit, False),
}
# Whether the first and the second factor are signed.
_DOT_SIGNS: Final[dict[int, tuple[bool, bool]]] = {
    op.SDot: (True, True), op.UDot: (False, False), op.SUDot: (True, False),
    op.SDotAccSat: (True, True), op.UDotAccSat: (False, False), op.SUDotAccSat: (True, False),
}  # fmt: skip
_EXPANDED: Final = frozenset([
    *_FORMULAS, *_DOT_SIGNS, *MIXED_DOTS, *ON_VALUES, op.IAddCarry, op.ISubBorrow, op.UMulExtended,
    op.SMulExtended, glsl_std.Ldexp, glsl_std.Frexp, glsl_std.FrexpStruct,
])  # fmt: skip
# No float survives a larger exponent.
_MAX_EXPONENT: Final = 1 << 15


def expand_integer_operations(module: Module, native: set[Function]) -> None:
    build = Formulas(module)
    support = Support(module.target.features)
    for function in lowered_functions(module, native):
        is_changed = False
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if inst.op in _EXPANDED:
                    follow_forwards(inst)
                    build.replacing(inst)
                    inst.forward = _expand(build, support, inst)
                if inst.forward is None:
                    build.out.append(inst)
                else:
                    is_changed = True
            block.body = build.out
        if is_changed:
            function.follow_forwards()


def _expand(build: Formulas, support: Support, inst: Inst) -> Inst | None:
    opcode: int = inst.op
    if opcode in _DOT_SIGNS:
        return _dot(build, support, inst)
    if opcode in MIXED_DOTS:
        x, y, total = [Number(build, arg).resize(32) for arg in inst.args]
        return (dot(x, y) + total).resize(inst.type.width).inst
    if opcode in ON_VALUES:
        return on_words(build, support, inst)
    if opcode in (glsl_std.Frexp, glsl_std.FrexpStruct):
        return _frexp(build, support, inst)
    integers_used = [v.type.scalar for v in [inst, *inst.args] if v.type.scalar.op == op.TypeInt]
    if all(support.has(type) for type in integers_used):
        return None
    if opcode == glsl_std.Ldexp:
        exponent = _operand(build, inst.args[1], True)
        if exponent.width == 64:
            exponent = integers.clamp(
                exponent, exponent.like(-_MAX_EXPONENT), exponent.like(_MAX_EXPONENT)
            )
        return build.emit(opcode, inst.type, [inst.args[0], exponent.resize(32).inst])
    if opcodes.is_extended_arithmetic(opcode):
        x, y = [_operand(build, arg, opcode == op.SMulExtended) for arg in inst.args]
        halves = [_result(n, inst.type.members[0]) for n in integers.extended(opcode, x, y)]
        return build.construct(inst.type, halves)
    formula, signed = _FORMULAS[opcode]
    operands = [_operand(build, arg, signed) for arg in inst.args]
    if opcodes.is_bit_field(opcode):
        base = operands[0]
        operands[-2:] = [each.resize(base.width).spread(base) for each in operands[-2:]]
    return _result(formula(*operands), inst.type)


def _operand(build: Formulas, value: Inst, signed: bool) -> Number:
    """A formula's types must agree, so all are unsigned."""
    return Number(build, value).bits().with_sign(signed)


def _result(x: Number, type: Type) -> Inst:
    return x.build.bitcast(x.resize(type.scalar.width).inst, type)


def _frexp(build: Formulas, support: Support, inst: Inst) -> Inst | None:
    x = inst.args[0]
    wanted = inst.args[1].type.element if inst.op == glsl_std.Frexp else inst.type.members[1]
    if support.has(wanted.scalar):
        return None
    types = build.types
    type = types.literal_struct([x.type, types.shaped_like(x.type, types.i32)])
    both = build.emit(glsl_std.FrexpStruct, type, [x])
    exponent = _result(_operand(build, build.extract(both, 1), True), wanted)
    if inst.op == glsl_std.FrexpStruct:
        return build.construct(inst.type, [build.extract(both, 0), exponent])
    build.store(inst.args[1], exponent)
    return build.extract(both, 0)


def _dot(build: Formulas, support: Support, inst: Inst) -> Inst | None:
    """Only the last addition saturates: the result is undefined if any other overflows."""
    target, args, width = build.module.target, inst.args, inst.type.width
    signs = _DOT_SIGNS[inst.op]
    is_native = "SPV_KHR_integer_dot_product" in target.extensions and target.kind == "vulkan"
    if is_native and all(support.has(value.type) for value in [inst, *args]):
        return None
    is_packed = args[0].type.op != op.TypeVector
    is_of_words = is_packed or (args[0].type.element.width == 32 and args[0].type.count <= 4)
    if target.kind == "wgsl" and width == 32 and is_of_words:
        if len(args) == 2:
            return None
        plain = (op.SDot if signs[1] else op.SUDot) if signs[0] else op.UDot
        product = build.emit(plain, build.types.u32, args[:2], inst.literals)
        total = Number(build, product, signs[0])
    else:
        left, right = [_factors(_operand(build, args[at], signs[at]), width) for at in range(2)]
        total = left[0] * right[0]
        for x, y in zip(left[1:], right[1:], strict=True):
            total = total + x * y
    if len(args) == 3:
        total = integers.add_sat(total, _operand(build, args[2], signs[0]))
    return _result(total, inst.type)


def _factors(x: Number, width: int) -> list[Number]:
    if x.type.op != op.TypeVector:
        x = vector_of([x << 24 - shift >> 24 for shift in range(0, 32, 8)])
    return x.resize(width).lanes()
