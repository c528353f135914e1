"""Device-side enqueue: ranges, and the calls that take a block, as clang makes them."""

from __future__ import annotations

from spirula.builtins.runtime import BLOCK_CALLS
from spirula.grammar import op
from spirula.grammar.enums import FunctionParameterAttribute, StorageClass
from spirula.ir.constants import known_bits
from spirula.ir.module import Function
from spirula.ir.values import Inst
from spirula.passes.to_llvm.builtin_calls.built_in_pointers import steps_to
from spirula.passes.to_llvm.builtin_calls.speller import Speller, mark_pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_QUERIES: Final = {row.opcode: row for row in BLOCK_CALLS}


def spell_range(b: Speller, inst: Inst) -> Inst:
    # SPIR-V has the offset last, and OpenCL first.
    sizes = [inst.args[2], inst.args[0], inst.args[1]]
    if any(value.type is not sizes[0].type for value in sizes) or inst.type.op != op.TypeStruct:
        raise b.module.invalid(inst, "OpBuildNDRange needs three sizes of one type, and a struct")
    dimensions = sizes[0].type.count or 1
    if dimensions > 1:
        sizes = [_first_of(b, b.in_memory(value)) for value in sizes]
    return b.call_into(f"ndrange_{dimensions}D", inst.type, sizes, "k")


def _first_of(b: Speller, array: Inst) -> Inst:
    element = b.types.pointer(array.type.space, array.type.element.element)
    return b.emit(op.InBoundsAccessChain, element, [array, b.u32(0)])


def spell_block_call(b: Speller, inst: Inst) -> Inst:
    args = inst.args
    if inst.op != op.EnqueueKernel:
        row = _QUERIES[inst.op]
        ranges = [_range_pointer(b, value) for value in args[: row.variant]]
        return b.call_symbol(row.name, inst.type, ranges + _block(b, args[row.variant :]))
    operands = [args[0], args[1], _range_pointer(b, args[2])]
    has_events = known_bits(args[3]) != 0 or steps_to(args[5])[-1].op != op.ConstantNull
    if has_events:
        operands += [args[3], b.generic(args[4]), b.generic(args[5])]
    operands += _block(b, args[6:])
    sizes = [_local_size(b, value) for value in args[10:]]
    if sizes:
        array = b.construct(b.types.array(b.types.size_t, len(sizes)), sizes)
        operands += [b.u32(len(sizes)), _first_of(b, b.in_memory(array))]
    row = BLOCK_CALLS[(2 if has_events else 0) + (1 if sizes else 0)]
    call = b.call_symbol(row.name, inst.type, operands)
    callee = call.args[0]
    if isinstance(callee, Function) and not has_events and not sizes and operands[2].type.members:
        pointee = operands[2].type.element
        mark_pointer(b, callee.parameters[2], FunctionParameterAttribute.ByVal, pointee)
    return call


def _range_pointer(b: Speller, value: Inst) -> Inst:
    """llvm-spirv passes a pointer to the range, where the specification has the range."""
    return value if value.type.is_pointer else b.in_memory(value)


def _local_size(b: Speller, value: Inst) -> Inst:
    """llvm-spirv passes a pointer here too."""
    return b.resize(b.load(value) if value.type.op == op.TypePointer else value, b.types.size_t)


def _block(b: Speller, operands: list[Inst]) -> list[Inst]:
    """The function and its literal. The literal begins with its own size and alignment."""
    function = operands[0]
    code = b.types.pointer(StorageClass.Function, function.type)
    address = b.constants.get(op.ConstantFunctionPointerINTEL, code, [function], ())
    generic = b.types.pointer(StorageClass.Generic, function.type)
    cast = b.constants.expression(op.PtrCastToGeneric, generic, [address], ())
    return [cast, b.generic(operands[1])]
