"""OpenCL's functions that read, write and measure images."""

from __future__ import annotations

from spirula.builtins.runtime import IMAGE_QUERIES
from spirula.grammar import op
from spirula.grammar.enums import Dim, ImageOperands
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.names import image_name
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_QUERIES: Final = {row.opcode: row for row in IMAGE_QUERIES}
_SIGNS: Final = ImageOperands.SignExtend | ImageOperands.ZeroExtend
# The name of the function says the sign, and the other is only a hint.
_UNSPOKEN: Final = _SIGNS | ImageOperands.Nontemporal
# Positions among the literals of an image type.
_DIMENSION: Final = 0
_DEPTH: Final = 1
_ARRAYED: Final = 2


def spell_image(b: Speller, inst: Inst) -> Inst | None:
    opcode, args = inst.op, inst.args
    if args[0].op == op.SampledImage:
        if opcode == op.Image:
            return args[0].args[0]
        args = args[0].args + args[1:]
    if args[0].type.op != op.TypeImage or not image_name(args[0].type):
        return None
    if opcode in _QUERIES:
        row = _QUERIES[opcode]
        answer = b.binary_by(op.ISub, b.call(row.name, b.types.u32, args), row.variant)
        return b.resize(answer, inst.type)
    if opcode == op.ImageQuerySize or (opcode == op.ImageQuerySizeLod and known_bits(args[1]) == 0):
        return _sizes(b, args[0], inst.type)
    mask = inst.literals[0] & ~_UNSPOKEN if inst.literals else 0
    if opcode == op.ImageSampleExplicitLod and mask in (ImageOperands.Lod, ImageOperands.Grad):
        is_first_level = mask == ImageOperands.Lod and known_bits(args[3]) == 0
        return _read(b, inst, args[:3] if is_first_level else args)
    if opcode == op.ImageRead and mask in (0, ImageOperands.Sample):
        return _read(b, inst, args)
    if opcode == op.ImageWrite and mask in (0, ImageOperands.Lod):
        return _write(b, inst)
    return None


def is_unsigned_texel(access: Inst) -> bool:
    return bool(access.literals) and bool(access.literals[0] & ImageOperands.ZeroExtend)


def _suffix(access: Inst, texel: Type) -> str:
    """The end of the function's name; nothing if OpenCL has no such texel, or its sign is open."""
    scalar = texel.scalar
    if scalar.op == op.TypeFloat:
        return "f" if scalar.width == 32 else "h" if scalar.literals == (16,) else ""
    if scalar.width != 32 or not access.literals or not access.literals[0] & _SIGNS:
        return ""
    return "ui" if is_unsigned_texel(access) else "i"


def _read(b: Speller, inst: Inst, args: list[Inst]) -> Inst | None:
    type = inst.type
    suffix = _suffix(inst, type)
    if not suffix or type.lanes not in (1, 4):
        return None
    is_depth = args[0].type.literals[_DEPTH] == 1
    result = type.scalar if is_depth else b.types.vector(type.scalar, 4)
    texel = b.call(f"read_image{suffix}", result, [_padded(b, value) for value in args])
    return (
        b.splat(texel, type.lanes) if is_depth else texel if result is type else b.extract(texel, 0)
    )


def _write(b: Speller, inst: Inst) -> Inst | None:
    image, place, texel = inst.args[:3]
    suffix = _suffix(inst, texel.type)
    if not suffix or texel.type.lanes != (1 if image.type.literals[_DEPTH] == 1 else 4):
        return None
    operands = [image, _padded(b, place), *inst.args[3:], texel]
    letters = "s" * (len(operands) - 1) + ("u" if suffix == "ui" else "s")
    return b.call(f"write_image{suffix}", b.types.void, operands, letters)


def _padded(b: Speller, value: Inst) -> Inst:
    """OpenCL has coordinates and gradients of four lanes, where SPIR-V may have three."""
    if value.type.lanes != 3:
        return value
    four = b.types.vector(value.type.scalar, 4)
    return b.emit(op.VectorShuffle, four, [value, b.constants.zero(value.type)], (0, 1, 2, 3))


def _sizes(b: Speller, image: Inst, type: Type) -> Inst:
    """The size in each dimension, and then the number of layers if it has any."""
    form = image.type.literals
    if form[_DIMENSION] in (Dim.Dim1D, Dim.Buffer):
        sizes = [b.call("get_image_width", b.types.u32, [image])]
    else:
        count = 3 if form[_DIMENSION] == Dim.Dim3D else 2
        whole = b.call(
            "get_image_dim", b.types.vector(b.types.u32, 4 if count == 3 else 2), [image]
        )
        if whole.type is type and not form[_ARRAYED]:
            return whole
        sizes = [b.extract(whole, lane) for lane in range(count)]
    if form[_ARRAYED]:
        sizes.append(b.call("get_image_array_size", b.types.size_t, [image]))
    if len(sizes) != type.lanes:
        raise b.module.invalid(b.inst, f"the image has {len(sizes)} sizes, not {type.lanes}")
    parts = [b.resize(size, type.scalar) for size in sizes]
    return b.construct(type, parts) if len(parts) > 1 else parts[0]
