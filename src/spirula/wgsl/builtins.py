"""The instructions that become calls of WGSL's numeric builtins, `GLSL.std.450` among them."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.ir import opcodes
from spirula.ir.values import Inst
from spirula.wgsl.body import DERIVATIVES, Body
from spirula.wgsl.literals import is_between, lane_values
from spirula.wgsl.memory import assign
from spirula.wgsl.operators import AS_GIVEN, SIGNED, UNSIGNED
from spirula.wgsl.terms import RUNTIME, Term, call, member, unsplatted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_CALLS: Final = {
    op.Dot: ("dot", AS_GIVEN), op.Any: ("any", AS_GIVEN), op.All: ("all", AS_GIVEN),
    op.BitReverse: ("reverseBits", AS_GIVEN), op.BitCount: ("countOneBits", AS_GIVEN),
    op.QuantizeToF16: ("quantizeToF16", AS_GIVEN), op.FmaKHR: ("fma", AS_GIVEN),
    glsl_std.Round: ("round", AS_GIVEN), glsl_std.RoundEven: ("round", AS_GIVEN),
    glsl_std.Trunc: ("trunc", AS_GIVEN), glsl_std.Floor: ("floor", AS_GIVEN),
    glsl_std.Ceil: ("ceil", AS_GIVEN), glsl_std.Fract: ("fract", AS_GIVEN),
    glsl_std.FAbs: ("abs", AS_GIVEN), glsl_std.SAbs: ("abs", SIGNED),
    glsl_std.FSign: ("sign", AS_GIVEN), glsl_std.SSign: ("sign", SIGNED),
    glsl_std.Radians: ("radians", AS_GIVEN), glsl_std.Degrees: ("degrees", AS_GIVEN),
    glsl_std.Sin: ("sin", AS_GIVEN), glsl_std.Cos: ("cos", AS_GIVEN),
    glsl_std.Tan: ("tan", AS_GIVEN), glsl_std.Asin: ("asin", AS_GIVEN),
    glsl_std.Acos: ("acos", AS_GIVEN), glsl_std.Atan: ("atan", AS_GIVEN),
    glsl_std.Sinh: ("sinh", AS_GIVEN), glsl_std.Cosh: ("cosh", AS_GIVEN),
    glsl_std.Tanh: ("tanh", AS_GIVEN), glsl_std.Asinh: ("asinh", AS_GIVEN),
    glsl_std.Acosh: ("acosh", AS_GIVEN), glsl_std.Atanh: ("atanh", AS_GIVEN),
    glsl_std.Atan2: ("atan2", AS_GIVEN), glsl_std.Pow: ("pow", AS_GIVEN),
    glsl_std.Exp: ("exp", AS_GIVEN), glsl_std.Log: ("log", AS_GIVEN),
    glsl_std.Exp2: ("exp2", AS_GIVEN), glsl_std.Log2: ("log2", AS_GIVEN),
    glsl_std.Sqrt: ("sqrt", AS_GIVEN), glsl_std.InverseSqrt: ("inverseSqrt", AS_GIVEN),
    glsl_std.Determinant: ("determinant", AS_GIVEN),
    glsl_std.FMin: ("min", AS_GIVEN),
    glsl_std.UMin: ("min", UNSIGNED), glsl_std.SMin: ("min", SIGNED),
    glsl_std.FMax: ("max", AS_GIVEN),
    glsl_std.UMax: ("max", UNSIGNED), glsl_std.SMax: ("max", SIGNED),
    glsl_std.FClamp: ("clamp", AS_GIVEN),
    glsl_std.UClamp: ("clamp", UNSIGNED), glsl_std.SClamp: ("clamp", SIGNED),
    glsl_std.FMix: ("mix", AS_GIVEN), glsl_std.Step: ("step", AS_GIVEN),
    glsl_std.SmoothStep: ("smoothstep", AS_GIVEN), glsl_std.Fma: ("fma", AS_GIVEN),
    glsl_std.Ldexp: ("ldexp", SIGNED),
    glsl_std.PackSnorm4x8: ("pack4x8snorm", AS_GIVEN),
    glsl_std.PackUnorm4x8: ("pack4x8unorm", AS_GIVEN),
    glsl_std.PackSnorm2x16: ("pack2x16snorm", AS_GIVEN),
    glsl_std.PackUnorm2x16: ("pack2x16unorm", AS_GIVEN),
    glsl_std.PackHalf2x16: ("pack2x16float", AS_GIVEN),
    glsl_std.UnpackSnorm4x8: ("unpack4x8snorm", UNSIGNED),
    glsl_std.UnpackUnorm4x8: ("unpack4x8unorm", UNSIGNED),
    glsl_std.UnpackSnorm2x16: ("unpack2x16snorm", UNSIGNED),
    glsl_std.UnpackUnorm2x16: ("unpack2x16unorm", UNSIGNED),
    glsl_std.UnpackHalf2x16: ("unpack2x16float", UNSIGNED),
    glsl_std.Length: ("length", AS_GIVEN), glsl_std.Distance: ("distance", AS_GIVEN),
    glsl_std.Cross: ("cross", AS_GIVEN), glsl_std.Normalize: ("normalize", AS_GIVEN),
    glsl_std.FaceForward: ("faceForward", AS_GIVEN), glsl_std.Reflect: ("reflect", AS_GIVEN),
    glsl_std.Refract: ("refract", AS_GIVEN), glsl_std.FindILsb: ("firstTrailingBit", AS_GIVEN),
    glsl_std.FindSMsb: ("firstLeadingBit", SIGNED),
    glsl_std.FindUMsb: ("firstLeadingBit", UNSIGNED),
}  # fmt: skip
_HELPERS: Final = {
    op.FMod: "mod", op.IsNan: "is_nan", op.IsInf: "is_inf", glsl_std.NMin: "min_number",
    glsl_std.NMax: "max_number",
}  # fmt: skip
_LARGEST: Final = {16: 65504.0, 32: 3.4028234663852886e38}
# From `op.DPdx` on.
_DERIVATIVES: Final = (
    "dpdx", "dpdy", "fwidth", "dpdxFine", "dpdyFine", "fwidthFine", "dpdxCoarse", "dpdyCoarse",
    "fwidthCoarse",
)  # fmt: skip


def spell_builtin(body: Body, inst: Inst) -> Term | None:
    """None if the instruction is not one of these."""
    opcode = inst.op
    if opcode == op.QuantizeToF16 and not body.in_function:
        return body.call_helper("quantize", [body.take(inst.args[0])], inst.type)
    row = _CALLS.get(opcode)
    if row is not None:
        return _call(body, inst, row[0], row[1])
    if opcode in _HELPERS:
        return body.call_helper(_HELPERS[opcode], [body.take(a) for a in inst.args], inst.type)
    if opcode == glsl_std.NClamp:
        value, low, high = [body.take(arg) for arg in inst.args]
        value = body.call_helper("max_number", [value, low], inst.type)
        return body.call_helper("min_number", [value, high], inst.type)
    if opcodes.is_derivative(opcode):
        operand = body.take(inst.args[0])
        body.cooperate(DERIVATIVES)
        return call(_DERIVATIVES[opcode - op.DPdx], [operand], inst.type)
    if opcode == glsl_std.MatrixInverse:
        return body.call_helper(f"inverse{inst.type.count}", [body.take(inst.args[0])], inst.type)
    if opcode in (glsl_std.Modf, glsl_std.ModfStruct, glsl_std.Frexp, glsl_std.FrexpStruct):
        return _split(body, inst)
    if opcode in (op.SDot, op.UDot, op.SUDot):
        return _integer_dot(body, inst)
    if opcode == op.ExpectKHR:
        return body.take(inst.args[0])
    return None


def _call(body: Body, inst: Inst, name: str, wanted: i64) -> Term:
    opcode = inst.op
    operands = [body.take(arg) for arg in inst.args]
    if wanted != AS_GIVEN:
        operands = [body.with_sign(operand, wanted == SIGNED) for operand in operands]
    type = inst.type
    if name == "clamp" and not _may_be_bounds(operands[1], operands[2], False):
        return body.reinterpret(_clamp_by_steps(operands), type)
    if opcode == glsl_std.SmoothStep and not _may_be_bounds(operands[0], operands[1], True):
        operands[0] = body.hide(operands[0])
    elif opcode == glsl_std.FMix:
        operands[2] = unsplatted(operands[2])
    elif opcode == glsl_std.Ldexp and not is_between(operands[1].constant, -14.0, 15.0):
        operands[1] = body.hide(operands[1])
    elif (
        opcode in (glsl_std.Normalize, glsl_std.FaceForward, glsl_std.Reflect, glsl_std.Refract)
        and type.op != op.TypeVector
    ):
        return _on_scalars(body, inst, name, operands)
    if type.scalar.op != op.TypeInt:
        return call(name, operands, type)
    natural = operands[0].type if operands[0].type.scalar.op == op.TypeInt else body.types.u32
    return body.reinterpret(call(name, operands, natural), type)


def _may_be_bounds(low: Term, high: Term, are_edges: bool) -> bool:
    """Bounds in the wrong order are an error when the compiler can see both.

    So are edges whose distance is zero or overflows.
    """
    if low.stage == RUNTIME or high.stage == RUNTIME:
        return True
    lows = lane_values(low.constant)
    highs = lane_values(high.constant)
    if not lows or not highs:
        return False
    distances = [b - a for a, b in zip(lows, highs, strict=True)]
    if are_edges:
        return all(0 < each <= _LARGEST[low.type.scalar.width] for each in distances)
    return all(each >= 0 for each in distances)


def _clamp_by_steps(operands: list[Term]) -> Term:
    type = operands[0].type
    return call("min", [call("max", operands[:2], type), operands[2]], type)


def _on_scalars(body: Body, inst: Inst, name: str, operands: list[Term]) -> Term:
    """WGSL has the geometric functions only for vectors, so these go along the x axis."""
    if inst.op == glsl_std.Normalize:
        return call("sign", operands, inst.type)
    pair = body.types.vector(inst.type, 2)
    zero = body.unit.number(inst.type, 0)
    for position in range(3 if inst.op == glsl_std.FaceForward else 2):
        operands[position] = body.construct(pair, [operands[position], zero])
    return member(call(name, operands, pair), "x", inst.type)


def _split(body: Body, inst: Inst) -> Term:
    """`modf` and `frexp`, whose second result goes in a struct or through a pointer."""
    operand = body.hide(body.take(inst.args[0]))
    type = operand.type
    if inst.op == glsl_std.Modf or inst.op == glsl_std.ModfStruct:
        both = body.let(call("modf", [operand], inst.type))
        second = member(both, "whole", type)
    else:
        # naga gives the exponent of an f16 a type that it then refuses.
        operand = body.as_float(operand, 32)
        both = body.let(call("frexp", [operand], inst.type))
        second = member(both, "exp", body.types.shaped_like(type, body.types.i32))
    fraction = body.as_float(member(both, "fract", operand.type), type.scalar.width)
    if len(inst.args) == 1:
        names = {0: "fraction", 1: "whole" if inst.op == glsl_std.ModfStruct else "exponent"}
        inst.type.member_names = inst.type.member_names or names
        return body.construct(inst.type, [fraction, body.reinterpret(second, inst.type.members[1])])
    assign(body, inst.args[1], body.reinterpret(second, inst.args[1].type.element))
    body.begin(inst)
    body.stage = RUNTIME
    return fraction


def _integer_dot(body: Body, inst: Inst) -> Term:
    is_packed = inst.args[0].type.op != op.TypeVector
    signed = inst.op != op.UDot
    natural = body.types.integer(32, signed)
    left = body.take_as(inst.args[0], signed and not is_packed)
    right = body.take_as(inst.args[1], signed and not is_packed)
    if not is_packed:
        product = call("dot", [left, right], natural)
    elif inst.op != op.SUDot:
        name = "dot4I8Packed" if signed else "dot4U8Packed"
        body.unit.note_call(name)
        product = call(name, [left, right], natural)
    else:
        body.unit.note_call("unpack4xU8")
        lanes = body.types.vector(natural, 4)
        unsigned = body.construct(lanes, [call("unpack4xU8", [right], lanes)])
        product = call("dot", [call("unpack4xI8", [left], lanes), unsigned], natural)
    return body.reinterpret(product, inst.type)
