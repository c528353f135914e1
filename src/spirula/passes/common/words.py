"""Values to and from the 32-bit words that they occupy in OpenCL's layout."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.types import Types
from spirula.ir.values import Inst, Type
from spirula.passes.common.chains import is_composite
from spirula.passes.common.growth import Growth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

WHOLE_WORD: Final = 0xFFFFFFFF
# A struct or an array that is a value is written out a part at a time. One may have this many
# parts; all together the base, and so many more for each instruction.
_MAX_PARTS: Final = 1 << 14
_BASE_PARTS: Final = 100_000
_PARTS_PER_INSTRUCTION: Final = 16


def count_parts(type: Type, limit: int) -> int:
    """How many values taking one apart would make. The count stops once it is past `limit`."""
    pending = [(type, 1)]
    total = 0
    while pending and total <= limit:
        part, copies = pending.pop()
        total += copies
        if is_composite(part):
            pending.extend([(member, copies * max(part.count, 1)) for member in part.members])
    return total


class PartBudget:
    """Refuses a module whose structs and arrays, taken apart, would outgrow it."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._growth = Growth(module, _BASE_PARTS, _PARTS_PER_INSTRUCTION)

    def take_apart(self, type: Type, at: Inst) -> None:
        if type.op != op.TypeStruct and type.op != op.TypeArray:
            return
        count = count_parts(type, _MAX_PARTS + 1) - 1  # The whole is no part.
        if count > _MAX_PARTS:
            message = f"this moves more than {_MAX_PARTS} parts as one value"
        elif not self._growth.allows(count):
            message = f"structs and arrays are moved as values with over {self._growth.limit} parts"
        else:
            return
        raise self._module.unsupported(at, message, "copy them with memcpy or a loop")


def part_offsets(types: Types, type: Type) -> list[int]:
    """Where each member, element or lane starts."""
    if type.op == op.TypeStruct:
        return types.offsets(type)[:-1]
    size = types.size(type.element)
    return [index * size for index in range(type.count)]


def covered_bits(types: Types, type: Type, at: int = 0) -> dict[int, int]:
    """For each word that a value reaches, the mask of the bits that are not padding."""
    masks: dict[int, int] = {}
    _cover(types, type, at, masks)
    return masks


def _cover(types: Types, type: Type, at: int, masks: dict[int, int]) -> None:
    if is_composite(type):
        for index, offset in enumerate(part_offsets(types, type)):
            _cover(types, type.member(index), at + offset, masks)
    elif type.width == 32 and at % 4 == 0:
        masks[at >> 2] = WHOLE_WORD
    else:
        for byte in range(at, at + types.size(type)):
            masks[byte >> 2] = masks.get(byte >> 2, 0) | 0xFF << 8 * (byte & 3)


def to_words(build: Builder, value: Inst, at: int, words: dict[int, Inst]) -> None:
    """Add a value that starts at byte `at`. A float that fills a word stays a float."""
    types = build.types
    type = value.type
    if is_composite(type):
        for index, offset in enumerate(part_offsets(types, type)):
            to_words(build, build.extract(value, index), at + offset, words)
    elif type.width == 64:
        to_words(build, _halves(build, value), at, words)
    elif type.width == 32 and at % 4 == 0:
        words[at >> 2] = value
    else:
        if type.op == op.TypeBool:
            bits = build.select(value, build.u32(1), build.u32(0))
        else:
            bits = build.resize(build.bitcast(value, types.integer(type.width)), types.u32)
        shift = 8 * (at & 3)
        _merge(build, words, at >> 2, build.binary_by(op.ShiftLeftLogical, bits, shift))
        if shift + type.width > 32:
            rest = build.binary_by(op.ShiftRightLogical, bits, 32 - shift)
            _merge(build, words, (at >> 2) + 1, rest)


def _halves(build: Builder, value: Inst) -> Inst:
    pair = build.types.vector(build.types.u32, 2)
    if value.op != op.Constant:
        return build.bitcast(value, pair)
    bits = value.literals[0]
    return build.construct(pair, [build.u32(bits), build.u32(bits >> 32)])


def _merge(build: Builder, words: dict[int, Inst], index: int, bits: Inst) -> None:
    words[index] = build.binary(op.BitwiseOr, words[index], bits) if index in words else bits


def from_words(build: Builder, type: Type, at: int, words: dict[int, Inst]) -> Inst:
    types = build.types
    if is_composite(type):
        parts = [
            from_words(build, type.member(index), at + offset, words)
            for index, offset in enumerate(part_offsets(types, type))
        ]
        return build.construct(type, parts)
    if type.width == 64:
        return build.bitcast(from_words(build, types.vector(types.u32, 2), at, words), type)
    shift = 8 * (at & 3)
    bits = build.binary_by(op.ShiftRightLogical, words[at >> 2], shift) if shift else words[at >> 2]
    if shift + type.width > 32:
        rest = build.binary_by(op.ShiftLeftLogical, words[(at >> 2) + 1], 32 - shift)
        bits = build.binary(op.BitwiseOr, bits, rest)
    if type.op == op.TypeBool:
        return build.compare(op.INotEqual, build.binary_by(op.BitwiseAnd, bits, 1), build.u32(0))
    if type.width < 32:
        bits = build.resize(bits, types.integer(type.width))
    return build.bitcast(bits, type)
