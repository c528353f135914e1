"""Reading, writing and measuring images, and samplers that are constants."""

from __future__ import annotations

from spirula.builtins.rows import FLOAT, INTEGER, by_name
from spirula.builtins.runtime import IMAGE_QUERIES, IMAGE_SIZES
from spirula.grammar import op
from spirula.grammar.enums import Dim, ImageOperands, SamplerAddressingMode
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_QUERIES: Final = by_name(IMAGE_QUERIES)
_SIZES: Final = by_name(IMAGE_SIZES)
# By a function's suffix: its texels, and the operand that says how they are extended.
_TEXELS: Final = {
    "f": (FLOAT, 0),
    "h": (FLOAT, 0),
    "i": (INTEGER, ImageOperands.SignExtend),
    "ui": (INTEGER, ImageOperands.ZeroExtend),
}
# Positions among the literals of an image type.
_DIMENSION: Final = 0
_ARRAYED: Final = 2
_MULTISAMPLED: Final = 3


def classify_image(callee: Callee) -> bool:
    name = callee.name
    if name == "__translate_sampler_initializer":
        return callee.accept("S:i", _sampler)
    if name == "get_image_dim":
        return callee.accept("T:M", _dimensions, INTEGER) and callee.result.lanes in (2, 4)
    action, _, suffix = name.partition("_image")
    if action not in ("read", "write") or suffix not in _TEXELS:
        is_query = callee.accept_row(_QUERIES.get(name), _query)
        return is_query or callee.accept_row(_SIZES.get(name), _size)
    kind, extension = _TEXELS[suffix]
    if action == "write":
        shapes, lower = ["v:M.T", "v:M.iT"], _write
    elif _has_sampler(callee):
        shapes, lower = ["T:MS.", "T:MS..", "T:MS..."], _sample
    else:
        shapes, lower = ["T:M.", "T:M.i"], _read
    if not any(callee.accept(shape, lower, kind, 0, extension) for shape in shapes):
        return False
    coordinate = callee.types[3 if "S" in callee.shape else 2]
    return coordinate.scalar.width == 32


def _has_sampler(callee: Callee) -> bool:
    if len(callee.mangled) > 1 and callee.mangled[1] == ("11ocl_sampler",):
        return True
    return len(callee.types) > 3 and not callee.types[2].scalar.width


def constant_sampler(module: Module, bits: int) -> Inst:
    """The sampler that OpenCL's `CLK_` flags describe."""
    addressing = min(bits >> 1 & 7, SamplerAddressingMode.RepeatMirrored)
    is_normalized, is_linear = bits & 1, bits >> 5 & 1
    type = module.types.get(op.TypeSampler, [])
    return module.constants.get(
        op.ConstantSampler, type, [], (addressing, is_normalized, is_linear)
    )


def _sampler(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return constant_sampler(b.module, b.literal(args[0], "the argument"))


def with_sign(b: Lowering, mask: int, sign: int) -> tuple[int, ...]:
    """The image operands, with the texel's sign unless the version allowed cannot say it."""
    can_say = b.module.target.max_version >= 0x10400 or b.module.target.runs_shaders
    if can_say and not mask & ImageOperands.SignExtend:
        mask |= sign
    return (mask,) if mask else ()


def _refuse_multisampled(module: Module, sampling: Inst, image: Inst) -> None:
    if image.type.op == op.TypeImage and image.type.literals[_MULTISAMPLED]:
        message = "a multisampled image cannot be read through a sampler"
        raise module.unsupported(sampling, message, "read one of its samples by number")


def _sample(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    image = args[0]
    _refuse_multisampled(b.module, b.call, image)
    sampled = b.emit(op.SampledImage, b.types.get(op.TypeSampledImage, [image.type]), args[:2])
    level = args[3:] or [b.constants.zero(b.types.f32)]
    if len(level) == 2 and level[0].type.lanes == 4:
        # OpenCL pads the gradients of a volume to four lanes.
        three = b.types.vector(level[0].type.scalar, 3)
        level = [b.emit(op.VectorShuffle, three, [slope, slope], (0, 1, 2)) for slope in level]
    mask = ImageOperands.Grad if len(level) == 2 else ImageOperands.Lod
    literals = with_sign(b, mask, callee.variant)
    type = b.types.vector(callee.result.scalar, 4)
    texel = b.emit(op.ImageSampleExplicitLod, type, [sampled, args[2], *level], literals)
    return texel if callee.result is type else b.extract(texel, 0)


def _read(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    mask = ImageOperands.Sample if len(args) > 2 else 0
    return b.emit(op.ImageRead, callee.result, args, with_sign(b, mask, callee.variant))


def _write(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if any(known_bits(level) != 0 for level in args[2:-1]):
        message = "valid SPIR-V cannot write to a mipmap level other than 0"
        raise b.refuse(message, "pass that level as an image of its own")
    return b.perform(op.ImageWrite, [*args[:2], args[-1]], with_sign(b, 0, callee.variant))


def _query(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    return b.binary_by(op.IAdd, b.emit(callee.opcode, callee.result, args), callee.variant)


def image_sizes(b: Lowering, image: Inst) -> Inst:
    """The size in each dimension, and then the number of layers if it has any."""
    form = image.type.literals
    count = {Dim.Dim1D: 1, Dim.Buffer: 1, Dim.Dim3D: 3}.get(form[_DIMENSION], 2) + form[_ARRAYED]
    type = b.types.vector(b.types.u32, count) if count > 1 else b.types.u32
    if form[_DIMENSION] == Dim.Buffer or form[_MULTISAMPLED]:
        return b.emit(op.ImageQuerySize, type, [image])
    return b.emit(op.ImageQuerySizeLod, type, [image, b.u32(0)])


def _size(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    size = image_sizes(b, args[0])
    lanes: int = size.type.lanes
    if callee.variant >= lanes:
        raise b.module.invalid(b.call, f"'{callee.name}' is given an image with no such dimension")
    return b.resize(b.extract(size, callee.variant % lanes) if lanes > 1 else size, callee.result)


def _dimensions(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    sizes = image_sizes(b, args[0])
    if sizes.type is callee.result:
        return sizes
    count = sizes.type.lanes - args[0].type.literals[_ARRAYED]
    parts = [b.extract(sizes, lane) for lane in range(count)] if sizes.type.lanes > 1 else [sizes]
    lanes = callee.result.lanes
    result = b.construct(b.types.vector(b.types.u32, lanes), (parts + [b.u32(0)] * 3)[:lanes])
    return b.resize(result, callee.result)


def place_sampled_images(b: Lowering, function: Function) -> None:
    """The result of `OpSampledImage` is only for the image instructions of its own block."""
    for block in function.blocks:
        b.out = []
        here: set[Inst] = set()
        for inst in [*block.phis, *block.body, block.terminator]:
            if inst.op == op.SampledImage:
                here.add(inst)
            for position, value in enumerate(inst.args):
                if value.op != op.SampledImage:
                    continue
                if not op.ImageSampleImplicitLod <= inst.op <= op.ImageQuerySamples:
                    message = "SPIR-V cannot keep or pass on an image joined with its sampler"
                    raise b.module.unsupported(inst, message, "optimize, or pass the two apart")
                if opcodes.is_image_sample(inst.op):
                    _refuse_multisampled(b.module, inst, value.args[0])
                if value not in here:
                    b.replacing(inst)
                    inst.args[position] = b.emit(value.op, value.type, list(value.args))
            if inst.op != op.Phi and inst is not block.terminator:
                b.out.append(inst)
        block.body = b.out
