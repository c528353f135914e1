"""The kinds of value and instruction that the memory passes tell apart, and what a chain adds."""

from __future__ import annotations

from spirula.analysis.trailing_zeros import TrailingZeros, is_plain_resize
from spirula.grammar import op
from spirula.grammar.enums import Decoration, FunctionParameterAttribute, MemoryAccess, StorageClass
from spirula.ir.addresses import CHAINS
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.types import Types
from spirula.ir.values import NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# From a pointer to a pointer, these change nothing: a root knows its own address space.
CASTS: Final = (op.Bitcast, op.CopyObject, op.PtrCastToGeneric, op.GenericCastToPtr)
_LONGEST_TRACE: Final = 16
_LONGEST_ACCESS: Final = 128
_DEEPEST_TERM: Final = 6


def is_address(type: Type) -> bool:
    """Whether it is one of C's pointers, and not a built-in variable or a logical pointer."""
    return type.op == op.TypeUntypedPointerKHR and type.space != StorageClass.Input


def is_composite(type: Type) -> bool:
    return type.op in (op.TypeVector, op.TypeStruct, op.TypeArray, op.TypeMatrix)


def is_plain_data(type: Type) -> bool:
    """Whether it is made of numbers only, with no pointer, image, sampler or event."""
    if type.scalar.width:
        return True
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


def may_alias(parameter: Inst) -> bool:
    """Whether another argument may write its buffer. What is `constant` must not change."""
    for each in parameter.decorations or []:
        if each.kind == Decoration.Restrict or (
            each.kind == Decoration.FuncParamAttr
            and each.literals[0] == FunctionParameterAttribute.NoAlias
        ):
            return False
    return parameter.type.space != StorageClass.UniformConstant


def accessed_type(inst: Inst) -> Type:
    return inst.args[1].type if inst.op == op.Store else inst.type


def stated_alignment(access: Inst, default: int) -> int:
    literals = access.literals
    return literals[1] if literals and literals[0] & MemoryAccess.Aligned else default


class Step:
    """The bytes that an access chain adds: `constant`, and each of `terms` times its scale.

    Only the low 32 bits of a term count. With `zeros`, a term that does not step over whole words
    is searched for the byte of a word that it leads to.
    """

    def __init__(self, types: Types, chain: Inst, zeros: TrailingZeros | None = None) -> None:
        self.constant = 0
        self.terms: list[tuple[Inst, int]] = []
        # Its lowest bit divides the sum of the terms. It is 0 if there are none.
        self.divisor = 0
        # The alignment, up to 4, of the structs and arrays that a term steps over.
        self.record_alignment = 4
        args = chain.args
        type = args[0].type
        for position in range(2, len(args)):
            index = args[position]
            known = known_bits(index)
            if position > 2 and type.op == op.TypeStruct:
                self.constant += types.offsets(type)[known or 0]
                type = type.members[known or 0]
                continue
            type = type.element if position > 2 else type
            size = types.size(type)
            if known is not None:
                self.constant += sign_extended(known, index.type.width) * size
            elif size:
                self._add_term(index, size, zeros)
                if type.op == op.TypeStruct or type.op == op.TypeArray:
                    self.record_alignment = min(self.record_alignment, size & -size)

    def _add_term(self, index: Inst, scale: int, zeros: TrailingZeros | None) -> None:
        """A count of bytes often shows that it is one of words.

        A factor joins the scale only if nothing wraps: `x << 2` may be meant to drop two bits.
        """
        promise, is_exact = NO_SIGNED_WRAP, True
        for _ in range(_DEEPEST_TERM):
            args, width = index.args, index.type.width
            if not args or min(width, args[0].type.width) < 32:
                break
            if is_plain_resize(index):
                promise = NO_SIGNED_WRAP if index.op == op.SConvert else NO_UNSIGNED_WRAP
                is_exact = is_exact and width == 64
            elif scale % 4 == 0:
                break
            else:
                cannot_wrap = width == 64 or index.flags & promise != 0
                factor, addend = _factor(index), None if zeros is None else _addend(index, zeros)
                if factor and is_exact and cannot_wrap:
                    scale *= factor
                elif addend is not None:
                    self.constant += addend * scale
                    is_signed = addend < 0 or index.op == op.ISub
                    if is_signed and promise != NO_SIGNED_WRAP:
                        cannot_wrap = False
                    is_exact = is_exact and (cannot_wrap or index.op == op.BitwiseOr)
                else:
                    break
            index = args[0]
        self.terms.append((index, scale))
        self.divisor |= scale << zeros.of(index) if zeros is not None and scale % 4 else scale


def _factor(inst: Inst) -> int:
    """The small constant by which it multiplies its first operand, or 0."""
    known = (known_bits(inst.args[-1]) or 0) if len(inst.args) == 2 else 0
    if inst.op == op.ShiftLeftLogical:
        return 1 << known if 0 < known < 16 else 0
    return known if inst.op == op.IMul and known < 1 << 16 else 0


def _addend(inst: Inst, zeros: TrailingZeros) -> int | None:
    """The small constant that it adds to its first operand."""
    known = known_bits(inst.args[-1])
    if known is None:
        return None
    if inst.op == op.BitwiseOr:
        return known if known < 1 << min(zeros.of(inst.args[0]), 16) else None
    addend = sign_extended(known, inst.type.width)
    if abs(addend) >= 1 << 16 or (inst.op != op.IAdd and inst.op != op.ISub):
        return None
    return addend if inst.op == op.IAdd else -addend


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
