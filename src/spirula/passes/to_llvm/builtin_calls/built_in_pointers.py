"""Loads through casts and offsets of a built-in variable become loads of the variable itself."""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.ir.addresses import MAX_CASTS, byte_offset, operation
from spirula.ir.constants import known_bits
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_CASTS: Final = (op.Bitcast, op.PtrCastToGeneric, op.GenericCastToPtr, op.CopyObject)
_INWARD: Final = (
    op.AccessChain, op.InBoundsAccessChain, op.UntypedAccessChainKHR,
    op.UntypedInBoundsAccessChainKHR,
)  # fmt: skip
_STEPPING: Final = (
    op.PtrAccessChain, op.InBoundsPtrAccessChain, op.UntypedPtrAccessChainKHR,
    op.UntypedInBoundsPtrAccessChainKHR,
)  # fmt: skip


def steps_to(pointer: Inst) -> list[Inst]:
    """The casts and access chains that lead to a pointer, ending with what they start from."""
    steps = [pointer]
    while len(steps) < MAX_CASTS and (_is_cast(pointer) or _is_chain(pointer)):
        pointer = pointer.args[_base_position(pointer)]
        steps.append(pointer)
    return steps


def _is_cast(value: Inst) -> bool:
    return operation(value) in _CASTS and value.type.is_pointer and value.args[0].type.is_pointer


def _is_chain(value: Inst) -> bool:
    return operation(value) in _INWARD or operation(value) in _STEPPING


def _base_position(step: Inst) -> int:
    return 1 if operation(step) >= op.UntypedAccessChainKHR else 0


def load_directly(b: Speller, function: Function, variables: dict[Inst, int]) -> None:
    for block in function.blocks:
        b.out = []
        for inst in block.body:
            steps = steps_to(inst.args[0] if inst.op == op.Load else inst)
            if steps[-1] not in variables:
                b.out.append(inst)
            elif inst.op == op.Load:
                b.replacing(inst)
                start = len(b.out)
                b.finish(inst, _load(b, inst.type, steps), start)
        block.body = b.out
    for inst in function.instructions():
        if inst.op != op.Load:
            _refuse_uses(b, inst, variables)


def drop_addresses(b: Speller, variables: dict[Inst, int]) -> None:
    """Remove the constant expressions that `load_directly` has looked through."""
    module = b.module
    module.globals = [value for value in module.globals if steps_to(value)[-1] not in variables]
    for value in module.globals:
        _refuse_uses(b, value, variables)


def _refuse_uses(b: Speller, user: Inst, variables: dict[Inst, int]) -> None:
    for value in user.args:
        if steps_to(value)[-1] in variables:
            b.replacing(user)
            raise _refusal(b)


def _refusal(b: Speller) -> Unsupported:
    message = "a built-in variable is used other than by loading it or one of its components"
    return b.refuse(message, "pass --spirv-target-env=SPV-IR --spirv-builtin-format=global")


def _load(b: Speller, wanted: Type, steps: list[Inst]) -> Inst:
    variable = steps[-1]
    if variable.op != op.Variable and not variable.args:
        raise _refusal(b)
    type = variable.type.element if variable.op == op.Variable else variable.args[0].type
    offset = b.u32(0)
    for step in steps:
        if _is_chain(step):
            offset = b.binary(op.IAdd, offset, _offset(b, step))
    whole = b.emit(op.Load, type, [variable])
    known = known_bits(offset)
    if wanted is type and known == 0:
        return whole
    is_integer = wanted.scalar.op == op.TypeInt and type.scalar.op == op.TypeInt
    if not is_integer or wanted.scalar.width > type.scalar.width:
        raise _refusal(b)
    if wanted.op != op.TypeVector:
        return _part(b, whole, offset, wanted)
    if known is None:
        raise _refusal(b)
    # A vector of three is often loaded as one of four, whose last lane is padding.
    size = b.types.size(wanted.scalar)
    places = range(known, b.types.size(type.scalar) * type.lanes, size)
    lanes = [_part(b, whole, b.u32(at), wanted.scalar) for at in places[: wanted.count]]
    padding = [b.constants.zero(wanted.scalar)] * (wanted.count - len(lanes))
    return b.construct(wanted, lanes + padding)


def _part(b: Speller, whole: Inst, offset: Inst, wanted: Type) -> Inst:
    """The integer that lies `offset` bytes into a scalar or a vector."""
    lane = whole
    size = b.types.size(whole.type.scalar)
    if whole.type.op == op.TypeVector:
        index = b.binary_by(op.ShiftRightLogical, offset, size.bit_length() - 1)
        lane = b.emit(op.VectorExtractDynamic, whole.type.scalar, [whole, index])
    if wanted.width < lane.type.width:
        shift = b.binary_by(op.IMul, b.binary_by(op.BitwiseAnd, offset, size - 1), 8)
        lane = b.binary(op.ShiftRightLogical, lane, b.resize(shift, lane.type))
    return b.resize(lane, wanted)


def _offset(b: Speller, chain: Inst) -> Inst:
    base = _base_position(chain)
    start = chain.args[0].type if base else chain.args[0].type.element
    first = [b.u32(0)] if operation(chain) in _INWARD else []
    return byte_offset(b, start, first + chain.args[base + 1 :], b.types.u32)
