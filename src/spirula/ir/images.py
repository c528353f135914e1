"""Images and samplers: the fields of an image type, and the operations on handles."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Dim, ImageOperands
from spirula.ir import opcodes
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Positions in the literals of an image type.
DIM: Final = 0
DEPTH: Final = 1
ARRAYED: Final = 2
MULTISAMPLED: Final = 3
SAMPLED: Final = 4
FORMAT: Final = 5
ACCESS: Final = 6

# What the field `SAMPLED` says.
WITH_SAMPLER: Final = 1
AS_STORAGE: Final = 2

DEPTH_COMPARISONS: Final = (
    op.ImageSampleDrefImplicitLod, op.ImageSampleDrefExplicitLod, op.ImageDrefGather,
    op.ImageSampleProjDrefImplicitLod, op.ImageSampleProjDrefExplicitLod,
)  # fmt: skip
# The image operands that have arguments, in order. Grad has two.
_WITH_ARGUMENTS: Final = (
    ImageOperands.Bias, ImageOperands.Lod, ImageOperands.Grad, ImageOperands.ConstOffset,
    ImageOperands.Offset, ImageOperands.ConstOffsets, ImageOperands.Sample, ImageOperands.MinLod,
    ImageOperands.MakeTexelAvailable, ImageOperands.MakeTexelVisible, ImageOperands.Offsets,
)  # fmt: skip


def image_in(type: Type) -> Type:
    """That of a sampled image; any other type itself."""
    return type.element if type.op == op.TypeSampledImage else type


def image_operands(inst: Inst) -> dict[int, list[Inst]]:
    """The arguments of each optional operand that has any, by its bit."""
    operands: dict[int, list[Inst]] = {}
    has_third = inst.op in DEPTH_COMPARISONS or inst.op in (op.ImageGather, op.ImageWrite)
    rest = inst.args[3 if has_third else 2 :]
    for bit in _WITH_ARGUMENTS:
        if inst.literals and inst.literals[0] & bit:
            count = 2 if bit == ImageOperands.Grad else 1
            operands[bit], rest = rest[:count], rest[count:]
    return operands


def set_image_operands(inst: Inst, operands: dict[int, list[Inst]]) -> None:
    """Of an instruction that has none yet."""
    inst.args += [arg for bit in sorted(operands) for arg in operands[bit]]
    inst.literals = (sum(operands),) if operands else ()


def count_axes(image: Type) -> int:
    """The coordinates of a point in it, without the layer."""
    dim = image.literals[DIM]
    return 1 if dim in (Dim.Dim1D, Dim.Buffer) else 3 if dim in (Dim.Dim3D, Dim.Cube) else 2


def is_handle(type: Type) -> bool:
    """Whether it is an image, a sampler, or the two together."""
    return opcodes.is_image_or_sampler_type(type.op)


def is_reference(type: Type) -> bool:
    """Whether it is a pointer or a handle, which no variable of a shader can hold."""
    return type.space >= 0 or is_handle(type)


def is_image_operation(inst: Inst) -> bool:
    """Whether it works on an image, and does not merely pass one along."""
    return bool(inst.args) and is_handle(inst.args[0].type) and not is_handle(inst.type)
