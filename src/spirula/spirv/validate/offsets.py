"""Whether a buffer is laid out explicitly, by the laxest rules that Vulkan has: scalar layout."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.values import Type


class _Wrong(Exception):
    pass


class Offsets:
    def __init__(self) -> None:
        # The size and the alignment of each struct that has been found sound.
        self._structs: dict[Type, tuple[int, int]] = {}

    def fault(self, block: Type) -> str:
        try:
            self._struct(block)
        except _Wrong as wrong:
            return str(wrong)
        return ""

    def _struct(self, struct: Type) -> tuple[int, int]:
        if struct in self._structs:
            return self._structs[struct]
        extents = []
        alignment = 1
        for index, member in enumerate(struct.members):
            offset = struct.member_decoration(index, Decoration.Offset)
            if offset is None:
                raise _Wrong("each member of a buffer needs an Offset")
            if member.op == op.TypeRuntimeArray and index < len(struct.members) - 1:
                raise _Wrong("only the last member of a buffer is a run-time array")
            size, unit = self._measure(member, struct, index)
            if offset.literals[0] % unit:
                raise _Wrong(f"the Offset {offset.literals[0]} must be a multiple of {unit}")
            extents.append((offset.literals[0], size))
            alignment = max(alignment, unit)
        end = 0
        for start, size in sorted(extents):
            if start < end:
                raise _Wrong(f"members of a buffer cannot overlap, as they do at Offset {start}")
            end = start + size
        self._structs[struct] = (end, alignment)
        return end, alignment

    def _measure(self, type: Type, struct: Type, index: int) -> tuple[int, int]:
        """The size and the alignment of what the member `index` of `struct` is, or holds."""
        if type.op == op.TypeStruct:
            return self._struct(type)
        if type.op == op.TypeArray or type.op == op.TypeRuntimeArray:
            stride = type.decoration(Decoration.ArrayStride)
            if stride is None:
                raise _Wrong("an array in a buffer needs an ArrayStride")
            size, unit = self._measure(type.element, struct, index)
            count = 1 if type.args else type.count
            return _repeated(size, unit, stride.literals[0], count), unit
        if type.op == op.TypeMatrix:
            stride = struct.member_decoration(index, Decoration.MatrixStride)
            by_rows = struct.member_decoration(index, Decoration.RowMajor) is not None
            if stride is None or not (
                by_rows or struct.member_decoration(index, Decoration.ColMajor)
            ):
                raise _Wrong("a matrix in a buffer needs a MatrixStride, and RowMajor or ColMajor")
            unit, rows = type.element.element.width // 8, type.element.count
            length, count = (type.count, rows) if by_rows else (rows, type.count)
            return _repeated(unit * length, unit, stride.literals[0], count), unit
        if type.scalar.op == op.TypeBool:
            raise _Wrong("a buffer cannot hold a bool")
        unit = 8 if type.is_pointer else max(type.scalar.width // 8, 1)
        return unit * type.lanes, unit


def _repeated(size: int, unit: int, stride: int, count: int) -> int:
    if stride < size or stride % unit:
        raise _Wrong(f"the stride {stride} must be a multiple of {unit}, and at least {size}")
    return stride * (count - 1) + size if count else 0
