"""Checks the operands of image instructions against their image's type.

Each rule returns what it wanted and did not find, or nothing.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Dim, ImageOperands
from spirula.ir import opcodes
from spirula.ir.constants import is_constant
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_AXES: Final[dict[int, int]] = {Dim.Dim1D: 1, Dim.Buffer: 1, Dim.Dim3D: 3, Dim.Cube: 3}
_COMPARISONS: Final[tuple[int, ...]] = (
    op.ImageSampleDrefImplicitLod, op.ImageSampleDrefExplicitLod,
    op.ImageSampleProjDrefImplicitLod, op.ImageSampleProjDrefExplicitLod, op.ImageDrefGather,
)  # fmt: skip
_OFFSETS: Final = ImageOperands.ConstOffset | ImageOperands.Offset | ImageOperands.ConstOffsets


class _Image:
    def __init__(self, type: Type) -> None:
        self.texel = type.element
        self.dim, _, self.arrayed, self.multisampled, self.sampled = type.literals[:5]
        self.axes = _AXES.get(self.dim, 2)
        # OpenCL's images state no texel type, and have a few rules less.
        self.is_typed = self.texel.op != op.TypeVoid


def image_fault(inst: Inst, is_kernel: bool) -> str:
    opcode = inst.op
    first = inst.args[0].type
    if opcode == op.SampledImage:
        if first.op != op.TypeImage or inst.args[1].type.op != op.TypeSampler:
            return "an image and a sampler"
        is_right = inst.type.op == op.TypeSampledImage and _are_alike(inst.type.element, first)
        return "" if is_right and _Image(first).sampled != 2 else "a result that samples its image"
    is_gather = opcode == op.ImageGather or opcode == op.ImageDrefGather
    if opcode < op.ImageFetch or is_gather or opcode in (op.Image, op.ImageQueryLod):
        if first.op != op.TypeSampledImage:
            return "a sampled image"
        first = first.element
    elif first.op != op.TypeImage:
        return "an image"
    if opcode == op.Image:
        return "" if inst.type is first else "its image's type as its result"
    image = _Image(first)
    if opcode > op.Image:
        return _query(inst, image)
    fixed = 3 if is_gather or opcode == op.ImageWrite or opcode in _COMPARISONS else 2
    return (
        _usage(opcode, image)
        or _texel(inst, image)
        or _coordinate(inst, image, is_kernel)
        or _options(inst, image, fixed)
    )


def _are_alike(one: Type, other: Type) -> bool:
    """Whether an image is a depth image is only a hint, and so is its access."""
    is_same_shape = (
        one.literals[0] == other.literals[0] and one.literals[2:5] == other.literals[2:5]
    )
    return is_same_shape and one.element is other.element


def _is(type: Type, scalar: i64, lanes: int) -> bool:
    return type.scalar.op == scalar and type.lanes == lanes


def _query(inst: Inst, image: _Image) -> str:
    opcode = inst.op
    if opcode == op.ImageQueryLod:
        coordinate = inst.args[1].type
        is_right = _is(inst.type, op.TypeFloat, 2) and coordinate.scalar.width > 1
        return "" if is_right and coordinate.lanes >= image.axes else "a coordinate, and two floats"
    lanes = 1
    if opcode == op.ImageQuerySize or opcode == op.ImageQuerySizeLod:
        lanes = (2 if image.dim == Dim.Cube else image.axes) + image.arrayed
    if not _is(inst.type, op.TypeInt, lanes):
        return f"a result of {lanes} integers"
    if opcode == op.ImageQuerySizeLod and inst.args[1].type.op != op.TypeInt:
        return "an integer level"
    if opcode == op.ImageQuerySamples and not image.multisampled:
        return "a multisampled image"
    if opcode == op.ImageQuerySizeLod and image.multisampled and image.is_typed:
        return "an image that is not multisampled"
    return ""


def _usage(opcode: i64, image: _Image) -> str:
    if opcode == op.ImageRead or opcode == op.ImageWrite:
        return "a storage image" if image.sampled == 1 else ""
    if opcode == op.ImageFetch:
        is_right = image.sampled == 1 and image.dim != Dim.Cube
        return "" if is_right else "an image for sampling that is not a cube"
    if image.multisampled and image.is_typed:
        return "an image that is not multisampled"
    if opcode >= op.ImageGather and image.dim not in (Dim.Dim2D, Dim.Cube, Dim.Rect):
        return "a 2D or cube image"
    if opcodes.is_projective_sample(opcode):
        return "an image that is no array or cube" if image.arrayed or image.dim == Dim.Cube else ""
    return ""


def _texel(inst: Inst, image: _Image) -> str:
    opcode = inst.op
    type = inst.args[2].type if opcode == op.ImageWrite else inst.type
    if type.scalar.width <= 1 or type.lanes > 4:
        return "a texel of up to four numbers"
    if not image.is_typed:
        return ""
    if type.scalar.op != image.texel.op:
        return "a texel of its image's sampled type"
    lanes = 1 if opcode in _COMPARISONS and opcode != op.ImageDrefGather else 4
    if opcode < op.ImageRead and type.lanes != lanes:
        return f"a result of {lanes} components"
    if opcode in _COMPARISONS and inst.args[2].type.op != op.TypeFloat:
        return "a floating-point depth to compare with"
    if opcode == op.ImageGather and inst.args[2].type.op != op.TypeInt:
        return "an integer that selects a component"
    return ""


def _coordinate(inst: Inst, image: _Image, is_kernel: bool) -> str:
    opcode = inst.op
    type = inst.args[1].type
    is_direct = opcode in (op.ImageFetch, op.ImageRead, op.ImageWrite)
    lanes = image.axes + (0 if is_direct and image.dim == Dim.Cube else image.arrayed)
    lanes += 1 if opcodes.is_projective_sample(opcode) else 0
    scalar: i64 = op.TypeInt if is_direct else op.TypeFloat
    takes_either = not image.is_typed or (is_kernel and opcode == op.ImageSampleExplicitLod)
    is_right = type.scalar.op == scalar or (takes_either and type.scalar.width > 1)
    if is_right and type.lanes >= lanes and (type.scalar.width == 32 or image.is_typed):
        return ""
    return f"a coordinate of {lanes} {'integers' if is_direct else 'floats'} of 32 bits"


def _options(inst: Inst, image: _Image, fixed: int) -> str:
    opcode = inst.op
    mask = inst.literals[0] if inst.literals else 0
    levels = mask & (ImageOperands.Bias | ImageOperands.Lod | ImageOperands.Grad)
    if opcode < op.ImageFetch:
        is_explicit = (opcode - op.ImageSampleImplicitLod) & 1 == 1
        if is_explicit and levels not in (ImageOperands.Lod, ImageOperands.Grad):
            return "either Lod or Grad"
        if not is_explicit and levels > ImageOperands.Bias:
            return "to have neither Lod nor Grad"
    elif levels not in (
        0,
        ImageOperands.Lod,
        ImageOperands.Bias if opcode == op.ImageGather else 0,
    ):
        return "to have neither Bias nor Grad"
    if bool(mask & ImageOperands.Sample) != bool(image.multisampled) and image.is_typed:
        return "a Sample if its image is multisampled, and only then"
    offsets = mask & _OFFSETS
    if offsets & (offsets - 1) or (offsets and image.dim == Dim.Cube):
        return "one offset at most, and none for a cube"
    values = inst.args[fixed:]
    bit = 1
    while values and bit <= ImageOperands.MinLod:
        for _ in range(0 if not mask & bit else 2 if bit == ImageOperands.Grad else 1):
            if not values or not _fits_option(opcode, image, bit, values.pop(0)):
                from spirula.ir.printer import enumerant_name

                return f"another type for its {enumerant_name('ImageOperands', bit)}"
        bit <<= 1
    return ""


def _fits_option(opcode: i64, image: _Image, bit: int, value: Inst) -> bool:
    type = value.type
    if bit == ImageOperands.Grad:
        return _is(type, op.TypeFloat, image.axes) or not image.is_typed
    if bit == ImageOperands.ConstOffsets:
        is_four = type.op == op.TypeArray and type.count == 4 and _is(type.element, op.TypeInt, 2)
        return is_four and is_constant(value) and opcode in (op.ImageGather, op.ImageDrefGather)
    if bit & _OFFSETS:
        is_known = bit == ImageOperands.Offset or is_constant(value)
        return is_known and _is(type, op.TypeInt, image.axes)
    if bit == ImageOperands.Sample:
        return type.op == op.TypeInt
    if not image.is_typed:
        return type.width > 1
    is_direct = opcode in (op.ImageFetch, op.ImageRead, op.ImageWrite)
    return type.op == (op.TypeInt if is_direct else op.TypeFloat)
