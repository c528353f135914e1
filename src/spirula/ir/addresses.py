"""Where a pointer comes from, and what an access chain selects, as a type and in bytes."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

POINTER_CASTS: Final = (op.PtrCastToGeneric, op.GenericCastToPtr, op.Bitcast)
CHAINS: Final = (op.UntypedPtrAccessChainKHR, op.UntypedInBoundsPtrAccessChainKHR)
# Unreachable code may hold a cycle of casts.
MAX_CASTS: Final = 32


def operation(value: Inst) -> i64:
    """The opcode of an instruction or of a constant expression."""
    return value.literals[0] if value.op == op.SpecConstantOp else value.op


def origin(pointer: Inst) -> Inst:
    """The same address, before casts and offsets of zero."""
    for _ in range(MAX_CASTS):
        opcode = operation(pointer)
        if opcode in POINTER_CASTS and pointer.args[0].type.is_pointer:
            pointer = pointer.args[0].resolved()
        elif opcode in CHAINS and all(known_bits(index) == 0 for index in pointer.args[2:]):
            pointer = pointer.args[1].resolved()
        else:
            break
    return pointer


def selected_type(start: Type, indices: list[Inst]) -> Type:
    """The type that `indices` lead to, inside `start`."""
    type = start
    for index in indices:
        type = type.members[index.literals[0] if type.op == op.TypeStruct else 0]
    return type


def byte_offset(build: Builder, start: Type, indices: list[Inst], result: Type) -> Inst:
    """The offset in OpenCL's layout. The first index steps over whole values of `start`."""
    offset = build.constants.zero(result)
    type = start
    for position, index in enumerate(indices):
        if position and type.op == op.TypeStruct:
            step = build.constants.number(result, build.types.offsets(type)[index.literals[0]])
            type = type.members[index.literals[0]]
        else:
            type = type.element if position else type
            count = build.resize(index, result, signed=True)
            step = build.binary_by(op.IMul, count, build.types.size(type))
        offset = build.binary(op.IAdd, offset, step)
    return offset


def add_bytes(build: Builder, pointer: Inst, offset: Inst) -> Inst:
    """An untyped pointer, moved by `offset` bytes."""
    if offset.op == op.Constant and offset.literals[0] == 0:
        return pointer
    args = [build.types.operand(build.types.u8), pointer, offset]
    return build.emit(op.UntypedPtrAccessChainKHR, pointer.type, args)


def cast_pointer(build: Builder, pointer: Inst, type: Type) -> Inst:
    """Between two storage classes of which neither is generic, only an integer can carry it."""
    if pointer.type is type:
        return pointer
    if pointer.type.space == type.space:
        return build.emit(op.CopyObject, type, [pointer])
    if type.space == StorageClass.Generic:
        return build.emit(op.PtrCastToGeneric, type, [pointer])
    if pointer.type.space == StorageClass.Generic:
        return build.emit(op.GenericCastToPtr, type, [pointer])
    address = build.emit(op.ConvertPtrToU, build.types.size_t, [pointer])
    return build.emit(op.ConvertUToPtr, type, [address])
