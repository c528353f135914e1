"""The texture that a kernel's image has become.

It has the image's shape, except that a 1D array, which WebGPU lacks, is a 2D array of height 1.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Dim, ImageOperands
from spirula.ir.builder import Builder
from spirula.ir.images import ACCESS, ARRAYED, DIM, count_axes
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import with_lanes


def texture_shape(image: Type) -> tuple[int, ...]:
    """The first four literals of the texture's type. Depths are read as one channel of floats."""
    is_arrayed = image.literals[ARRAYED]
    return Dim.Dim2D if is_arrayed else image.literals[DIM], 0, is_arrayed, 0


class Texture:
    """A *position* has a lane for each of the image's axes. A layer goes beside it."""

    def __init__(self, variable: Inst, image: Type) -> None:
        self.variable = variable
        self.axes = count_axes(image)
        self.is_arrayed = image.literals[ARRAYED] != 0
        self.is_storage = len(variable.type.element.literals) > ACCESS
        self.scalar = variable.type.element.element

    def split(self, b: Builder, given: Inst) -> tuple[Inst, Inst | None]:
        """The position and the layer in OpenCL's coordinates, which may have a lane to spare."""
        return with_lanes(b, given, self.axes), (
            b.extract(given, self.axes) if self.is_arrayed else None
        )

    def size(self, b: Builder) -> tuple[Inst, Inst | None]:
        """In the form of a position and a layer."""
        lanes = 3 if self.is_arrayed else self.axes
        type = b.types.vector(b.types.u32, lanes) if lanes > 1 else b.types.u32
        if self.is_storage:
            size = b.emit(op.ImageQuerySize, type, [b.load(self.variable)])
        else:
            size = b.emit(op.ImageQuerySizeLod, type, [b.load(self.variable), b.u32(0)])
        return with_lanes(b, size, self.axes), b.extract(size, 2) if self.is_arrayed else None

    def read(self, b: Builder, position: Inst, layer: Inst | None) -> Inst:
        type, args = b.types.vector(self.scalar, 4), self._place(b, position, layer)
        if self.is_storage:
            return b.emit(op.ImageRead, type, args)
        return b.emit(op.ImageFetch, type, [*args, b.u32(0)], (ImageOperands.Lod,))

    def write(self, b: Builder, position: Inst, layer: Inst | None, texel: Inst) -> Inst:
        return b.emit(op.ImageWrite, b.types.void, [*self._place(b, position, layer), texel])

    def _place(self, b: Builder, position: Inst, layer: Inst | None) -> list[Inst]:
        if layer is not None:
            row = [b.like(layer, 0)] if self.axes == 1 else []
            position = b.construct(b.types.vector(layer.type, 3), [position, *row, layer])
        return [b.load(self.variable), position]
