"""The kinds of value and instruction that the memory passes tell apart, and what a chain adds."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, FunctionParameterAttribute, MemoryAccess, StorageClass
from spirula.ir.addresses import CHAINS
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.types import Types
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# From a pointer to a pointer, these change nothing: a root knows its own address space.
CASTS: Final = (op.Bitcast, op.CopyObject, op.PtrCastToGeneric, op.GenericCastToPtr)
_LONGEST_TRACE: Final = 16
_LONGEST_ACCESS: Final = 128


def is_address(type: Type) -> bool:
    """Whether it is one of C's pointers, and not a built-in variable or a logical pointer."""
    return type.op == op.TypeUntypedPointerKHR and type.space != StorageClass.Input


def is_composite(type: Type) -> bool:
    return type.op in (op.TypeVector, op.TypeStruct, op.TypeArray, op.TypeMatrix)


def is_plain_data(type: Type) -> bool:
    """Whether it is made of numbers only, with no pointer, image, sampler or event."""
    pending = [type]
    seen = {type}
    while pending:
        part = pending.pop()
        if is_composite(part):
            pending.extend([member for member in part.members if member not in seen])
            seen.update(part.members)
        elif part.width == 0 and part.op != op.TypeVoid:
            return False
    return True


def is_by_value(parameter: Inst) -> bool:
    return any(
        each.kind == Decoration.FuncParamAttr
        and each.literals[0] == FunctionParameterAttribute.ByVal
        for each in parameter.decorations or []
    )


def accessed_type(inst: Inst) -> Type:
    return inst.args[1].type if inst.op == op.Store else inst.type


def stated_alignment(access: Inst, default: int) -> int:
    literals = access.literals
    return literals[1] if literals and literals[0] & MemoryAccess.Aligned else default


class Step:
    """The bytes that an access chain adds: `constant`, and each of `terms` times its scale."""

    def __init__(self, types: Types, chain: Inst) -> None:
        self.constant = 0
        self.terms: list[tuple[Inst, int]] = []
        # The alignment, up to 4, of the structs and arrays that a term steps over.
        self.record_alignment = 4
        type = chain.args[0].type
        for position, index in enumerate(chain.args[2:]):
            known = known_bits(index)
            if position and type.op == op.TypeStruct:
                self.constant += types.offsets(type)[known or 0]
                type = type.members[known or 0]
                continue
            type = type.element if position else type
            size = types.size(type)
            if known is not None:
                self.constant += sign_extended(known, index.type.width) * size
            elif size:
                self.terms.append(_factored(index, size))
                if type.op == op.TypeStruct or type.op == op.TypeArray:
                    self.record_alignment = min(self.record_alignment, size & -size)


class Place:
    """Where a pointer is seen to point in a variable, and what the variable's type has there."""

    def __init__(self, types: Types, pointer: Inst) -> None:
        self._types = types
        self._offset = 0
        # The bytes by which each index that is not known moves it.
        self._scales: list[int] = []
        for _ in range(_LONGEST_TRACE):
            if pointer.op in CHAINS:
                step = Step(types, pointer)
                self._offset += step.constant
                self._scales.extend([scale for _, scale in step.terms])
                pointer = pointer.args[1]
            elif pointer.op in CASTS:
                pointer = pointer.args[0]
        self._whole = pointer.args[0].type if pointer.op == op.UntypedVariableKHR else None

    def is_known(self) -> bool:
        return self._whole is not None

    def is_pointer(self) -> bool:
        """An index that is not known is taken to stay in its array. A union may hold anything."""
        path = self._path(self._offset)
        return bool(path) and path[-1].is_pointer

    def is_apart_from_pointers(self, size: int) -> bool:
        """Whether so many bytes here lie outside all that is declared as a pointer."""
        arrays = [type for type in self._path(self._offset) if type.op == op.TypeArray]
        strides = [self._types.size(type.element) for type in arrays]
        for scale in self._scales:
            # An index that steps over no array's elements may lead anywhere, as in a copy's loop.
            if scale < size or all(scale % stride for stride in strides):
                return False
        if size > _LONGEST_ACCESS:
            return False
        paths = [self._path(self._offset + at) for at in range(0, size, 4)]
        return all(path and not path[-1].is_pointer for path in paths)

    def _path(self, offset: int) -> list[Type]:
        """The types around an offset, from the variable's inwards. Padding ends in its struct."""
        type, types = self._whole, self._types
        path: list[Type] = []
        while type is not None and 0 <= offset < types.size(type):
            path.append(type)
            if type.op == op.TypeArray:
                type = type.element
                offset %= types.size(type)
            elif type.op == op.TypeStruct and not is_union(type):
                starts = types.offsets(type)[: len(type.members)]
                member = max([n for n, start in enumerate(starts) if start <= offset])
                type, offset = type.members[member], offset - starts[member]
            else:
                break
        return path


def is_union(type: Type) -> bool:
    """Only the name that clang gives it tells."""
    return type.name.startswith("union.")


def _factored(index: Inst, scale: int) -> tuple[Inst, int]:
    """Only the low 32 bits count. A count of bytes often shows that it is one of words."""
    for _ in range(4):
        if not index.args or min(index.type.width, index.args[0].type.width) < 32:
            break
        if index.op == op.ShiftLeftLogical or index.op == op.IMul:
            factor = known_bits(index.args[1]) or 0
            if index.op == op.ShiftLeftLogical:
                factor = 1 << factor if factor < 16 else 0
            if scale % 4 == 0 or not 0 < factor < 1 << 16:
                break
            scale *= factor
        elif index.op not in (op.SConvert, op.UConvert) or index.decorations is not None:
            break  # A decorated conversion may saturate.
        index = index.args[0]
    return index, scale
