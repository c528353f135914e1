"""Sizes and alignments by WGSL's rules, for types as the WGSL writer will declare them.

An Offset beyond the natural one pads the member before, an Alignment on a member replaces its own,
and an ArrayStride on a struct pads its last member. A runtime array counts as one element.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.types import round_up
from spirula.ir.values import Type, decoration_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Tint takes no longer array outside a storage buffer.
MAX_ELEMENTS: Final = 65535


class Sizes:
    def __init__(self) -> None:
        self._structs: dict[Type, tuple[int, int]] = {}
        self._longest: dict[Type, int] = {}
        self._bare_alignments: dict[Type, int] = {}

    def size(self, type: Type) -> int:
        return self._measure(type)[0]

    def alignment(self, type: Type) -> int:
        return self._measure(type)[1]

    def stride(self, element: Type) -> int:
        size, alignment = self._measure(element)
        return round_up(size, alignment)

    def longest_array(self, type: Type) -> int:
        """The most elements that it, or any part of it, has."""
        if type.is_pointer:
            return 0
        if type not in self._longest:
            self._longest[type] = max([type.count, *[self.longest_array(m) for m in type.members]])
        return self._longest[type]

    def stated_alignment(self, struct: Type, index: int) -> int:
        """The `@align` of a member that needs one; else 0.

        naga does not see an `@align` from outside its struct, so each level repeats it.
        """
        member, decorations = struct.members[index], struct.member_decorations.get(index)
        alignment = decoration_value(decorations, Decoration.Alignment, 0) or self.alignment(member)
        return alignment if alignment != self._bare_alignment(member) else 0

    def _bare_alignment(self, type: Type) -> int:
        """What it would be with no `@align` anywhere."""
        if type.op not in (op.TypeStruct, op.TypeArray, op.TypeRuntimeArray):
            return self.alignment(type)
        if type not in self._bare_alignments:
            self._bare_alignments[type] = max(map(self._bare_alignment, type.members), default=1)
        return self._bare_alignments[type]

    def padded_sizes(self, struct: Type) -> list[int]:
        """The `@size` of each member that needs one to put the next at its offset; else 0."""
        sizes = [0] * len(struct.members)
        start = end = 0
        widest = 1
        for index, member in enumerate(struct.members):
            decorations = struct.member_decorations.get(index)
            size, alignment = self._measure(member)
            alignment = decoration_value(decorations, Decoration.Alignment, 0) or alignment
            widest = max(widest, alignment)
            offset = round_up(end, alignment)
            given = decoration_value(decorations, Decoration.Offset)
            if index > 0 and given > offset:
                offset = given
                sizes[index - 1] = offset - start
            start, end = offset, offset + size
        total = decoration_value(struct.decorations, Decoration.ArrayStride)
        if sizes and total > round_up(end, widest):
            end = total
            sizes[-1] = end - start
        self._structs[struct] = (round_up(end, widest), widest)
        return sizes

    def _measure(self, type: Type) -> tuple[int, int]:
        if type.op == op.TypeStruct:
            if type not in self._structs:
                self.padded_sizes(type)
            return self._structs[type]
        if type.op in (op.TypeMatrix, op.TypeArray, op.TypeRuntimeArray):
            size, alignment = self._measure(type.element)
            return round_up(size, alignment) * max(type.count, 1), alignment
        number = type.scalar  # One that WGSL lacks will be one word, or two.
        is_half = number.op == op.TypeFloat and number.literals == (16,)
        scalar = 2 if is_half else max(4, number.width // 8)
        return scalar * type.lanes, scalar * (4 if type.lanes == 3 else type.lanes)
