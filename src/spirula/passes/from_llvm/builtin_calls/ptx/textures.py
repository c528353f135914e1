"""PTX's accesses to textures and surfaces, as OpenCL's to images."""

from __future__ import annotations

import re

from spirula.grammar import op, opencl_std
from spirula.grammar.enums import AccessQualifier, Dim, ImageFormat, ImageOperands
from spirula.ir.addresses import origin
from spirula.ir.images import ACCESS, ARRAYED, count_axes
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import add_parameter, set_result
from spirula.passes.from_llvm.builtin_calls.images import image_sizes, with_sign
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
from spirula.passes.from_llvm.builtin_calls.ptx.statements import Statement, width_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

# The dimension, and whether it has layers. A cube is its six faces.
_SHAPES: Final = {
    "1d": (Dim.Dim1D, 0), "2d": (Dim.Dim2D, 0), "3d": (Dim.Dim3D, 0), "a1d": (Dim.Dim1D, 1),
    "a2d": (Dim.Dim2D, 1), "cube": (Dim.Dim2D, 1),
}  # fmt: skip
_SIGNS: Final = {"f32": 0, "s32": ImageOperands.SignExtend, "u32": ImageOperands.ZeroExtend}
# A surface's texels are raw bits: by their lanes, and the bits of each.
_FORMATS: Final = {
    (1, 8): ImageFormat.R8ui, (2, 8): ImageFormat.Rg8ui, (4, 8): ImageFormat.Rgba8ui,
    (1, 16): ImageFormat.R16ui, (2, 16): ImageFormat.Rg16ui, (4, 16): ImageFormat.Rgba16ui,
    (1, 32): ImageFormat.R32ui, (2, 32): ImageFormat.Rg32ui, (4, 32): ImageFormat.Rgba32ui,
}  # fmt: skip


def _registers(s: Statement, least: int) -> list[str]:
    """All its operands in a row, whatever brackets they stand in."""
    text = ",".join([s.operand(at) for at in range(s.count)])
    names: list[str] = re.findall(r"[^\s,{}\[\]]+", text)
    if len(names) < least or "|" in text:
        raise s.unsupported()
    return names


def _handles(s: Statement, name: str, form: tuple[int, ...], access: int) -> list[Inst]:
    """The kernel's new parameters for an object: an image, and its sampler if it has one yet."""
    b, number = s.b, s.register(name)
    if number.op == op.Load and origin(number.args[0]) in b.module.globals:
        number = origin(number.args[0])
    is_kernel = any(entry.function is b.function for entry in b.module.entry_points)
    if not is_kernel or number.op not in (op.FunctionParameter, op.UntypedVariableKHR):
        help = "pass it as an argument of its own, and only to __forceinline__ functions"
        raise b.refuse("this texture or surface is not one of the kernel's arguments", help)
    type = b.types.get(op.TypeImage, [b.types.void], (*form, access))
    handles = b.handles.setdefault(b.function, {})
    if number not in handles:
        handles[number] = [add_parameter(b.module, b.function, type, number.name)]
    image = handles[number][0]
    if image.type.literals[:ACCESS] != form:
        message = f"'{number.name}' is accessed in two shapes, or with two sizes of texel"
        raise b.refuse(message, "pass an argument for each")
    if image.type is not type:
        image.type = b.types.get(op.TypeImage, [b.types.void], (*form, AccessQualifier.ReadWrite))
        set_result(b.module, b.function, b.types.void)
        writer = b.helpers.get(_writer_name(b, image))
        if writer is not None:
            writer.parameters[0].type = image.type
            set_result(b.module, writer, b.types.void)
    return handles[number]


def _vector(b: Lowering, parts: list[Inst]) -> Inst:
    """OpenCL has four lanes for three."""
    if len(parts) == 3:
        parts = [*parts, b.like(parts[0], 0)]
    return b.construct(b.types.vector(parts[0].type, len(parts)), parts) if parts[1:] else parts[0]


def _fetch(s: Statement) -> None:
    b, shape = s.b, s.need(*_SHAPES)
    s.need("v4")
    has_level = s.take("base", "level") == "level"
    is_linear_memory = s.types[1:] == ["s32"] and shape == "1d"
    if s.type not in _SIGNS or (s.types[1:] != ["f32"] and not is_linear_memory):
        raise s.unsupported()
    dim, layers = (Dim.Buffer, 0) if is_linear_memory else _SHAPES[shape]
    names = _registers(s, 6)
    handles = _handles(s, names[4], (dim, 0, layers, 0, 0, 0), AccessQualifier.ReadOnly)
    image, type = handles[0], b.types.vector(s.held(s.type), 4)
    if is_linear_memory:
        texel = _read(b, image, [s.value(names[5], "s32")], type, _SIGNS[s.type], False)
    else:
        if len(handles) == 1:
            sampler = b.types.get(op.TypeSampler, [])
            handles.append(add_parameter(b.module, b.function, sampler, f"{image.name}_sampler"))
        level = s.value(names[-1], "f32") if has_level else b.constants.zero(b.types.f32)
        sampled = b.emit(
            op.SampledImage, b.types.get(op.TypeSampledImage, [image.type]), handles[:]
        )
        operands = [sampled, _vector(b, _point(s, shape, image.type)), level]
        literals = with_sign(b, ImageOperands.Lod, _SIGNS[s.type])
        texel = b.emit(op.ImageSampleExplicitLod, type, operands, literals)
    for lane in range(4):
        s.write(b.extract(texel, lane), names[lane])


def _point(s: Statement, shape: str, image: Type) -> list[Inst]:
    """PTX has the layer first, and OpenCL last."""
    b, count = s.b, count_axes(image) + image.literals[ARRAYED]
    names = _registers(s, 5 + count)[5 : 5 + count]
    if shape.startswith("a"):
        layer = b.emit(op.ConvertSToF, b.types.f32, [s.value(names[0], "s32")])
        return [*[s.value(name, "f32") for name in names[1:]], layer]
    point = [s.value(name, "f32") for name in names]
    return _on_cube(b, point) if shape == "cube" else point


def _on_cube(b: Lowering, direction: list[Inst]) -> list[Inst]:
    """The normalized coordinates on the face that a direction points at, and that face."""
    x, y, z = direction
    sizes = [b.unary(opencl_std.fabs, each) for each in direction]
    is_x = b.compare(op.FOrdGreaterThan, sizes[0], b.binary(opencl_std.fmax, sizes[1], sizes[2]))
    is_y = b.compare(op.FOrdGreaterThan, sizes[1], sizes[2])

    def by_axis(if_x: Inst, if_y: Inst, if_z: Inst) -> Inst:
        return b.select(is_x, if_x, b.select(is_y, if_y, if_z))

    def real(value: float) -> Inst:
        return b.constants.real(b.types.f32, value)

    def coordinate(part: Inst, whole: Inst) -> Inst:
        ratio = b.binary(op.FAdd, b.binary(op.FDiv, part, whole), real(1))
        return b.binary(op.FMul, ratio, real(0.5))

    major, down = by_axis(x, y, z), b.unary(op.FNegate, y)
    across = coordinate(by_axis(b.unary(op.FNegate, z), x, x), by_axis(x, sizes[1], z))
    downwards = coordinate(by_axis(down, z, down), by_axis(sizes[0], y, sizes[2]))
    is_negative = b.select(b.compare(op.FOrdLessThan, major, real(0)), real(1), real(0))
    return [across, downwards, b.binary(op.FAdd, by_axis(real(0), real(2), real(4)), is_negative)]


def _clamped(b: Lowering, image: Inst, point: list[Inst]) -> tuple[Inst, Inst]:
    """The nearest texel's coordinates, and whether they are the ones that were given."""
    sizes = image_sizes(b, image)
    is_inside = b.constants.number(b.types.boolean, 1)
    nearest: list[Inst] = []
    for axis, given in enumerate(point):
        last = b.binary_by(op.ISub, b.extract(sizes, axis) if point[1:] else sizes, 1)
        nearest.append(b.emit(opencl_std.s_clamp, given.type, [given, b.u32(0), last]))
        is_same = b.compare(op.IEqual, nearest[-1], given)
        is_inside = b.compare(op.LogicalAnd, is_inside, is_same) if axis else is_same
    return _vector(b, nearest), is_inside


def _read(b: Lowering, image: Inst, point: list[Inst], type: Type, sign: int, clamps: bool) -> Inst:
    nearest, is_inside = _clamped(b, image, point)
    texel = b.emit(op.ImageRead, type, [image, nearest], with_sign(b, 0, sign))
    return texel if clamps else b.select(is_inside, texel, b.constants.zero(type))


def _surface(s: Statement) -> None:
    """Where CUDA would trap, outside the surface, this reads zero or writes nothing."""
    b, is_load = s.b, s.opcode == "suld"
    s.need("b")
    s.take("ca", "cg", "cs", "cv", "wb", "wt")
    dim, layers = _SHAPES[s.need("1d", "2d", "3d", "a1d", "a2d")]
    clamps = s.need("trap", "clamp", "zero") == "clamp"
    lanes, width = int(s.take("v2", "v4")[1:] or "1"), width_of(s.type)
    if (lanes, width) not in _FORMATS:
        raise s.unsupported()
    count = {Dim.Dim1D: 1, Dim.Dim2D: 2}.get(dim, 3) + layers
    names = _registers(s, lanes + 1 + count)
    data, place = (names[:lanes], names[lanes:]) if is_load else (names[-lanes:], names[:-lanes])
    format = _FORMATS[lanes, width] if b.module.target.runs_shaders else ImageFormat.Unknown
    access = AccessQualifier.ReadOnly if is_load else AccessQualifier.WriteOnly
    image = _handles(s, place[0], (dim, 0, layers, 0, 0, format), access)[0]
    point = [s.value(name, "s32") for name in place[1 : 1 + count]]
    point = point[layers:] + point[:layers]
    point[0] = b.binary_by(op.ShiftRightArithmetic, point[0], (lanes * width // 16).bit_length())
    if is_load:
        type = b.types.vector(b.types.u32, 4)
        texel = _read(b, image, point, type, ImageOperands.ZeroExtend, clamps)
        for lane, name in enumerate(data):
            s.write(b.extract(texel, lane), name)
        return
    values = [b.resize(s.value(name, s.type), b.types.u32) for name in data]
    nearest, is_inside = _clamped(b, image, point)
    operands = [image, nearest, _vector(b, (values + [b.u32(0)] * 3)[:4])]
    if clamps:
        b.perform(op.ImageWrite, operands, with_sign(b, 0, ImageOperands.ZeroExtend))
    else:
        b.perform(op.FunctionCall, [_write_if(b, [*operands, is_inside]), *operands, is_inside])


def _writer_name(b: Lowering, image: Inst) -> str:
    return f"spirula.write_if.{b.function.name}.{b.function.parameters.index(image)}"


def _write_if(b: Lowering, arguments: list[Inst]) -> Function:
    """A helper that takes a surface, a point, a texel and a condition."""
    name = _writer_name(b, arguments[0])
    if name in b.helpers:
        return b.helpers[name]
    out, helper = b.out, b.new_helper(name, b.types.void, arguments)
    entry, write = b.enter(helper, "entry"), b.enter(helper, "write")
    b.perform(op.ImageWrite, helper.parameters[:3], with_sign(b, 0, ImageOperands.ZeroExtend))
    done = b.enter(helper, "done")
    done.terminator = b.make(op.Return, b.types.void, [])
    b.branch_if(entry, helper.parameters[3], write, done)
    b.branch(write, done)
    b.out = out
    return helper


TEXTURES: Final[dict[str, Callable[[Statement], None]]] = {
    "tex": _fetch, "suld": _surface, "sust": _surface,
}  # fmt: skip
