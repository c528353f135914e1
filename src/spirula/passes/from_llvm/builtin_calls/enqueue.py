"""Device-side enqueue: ranges, and the calls that take a block."""

from __future__ import annotations

from spirula.builtins.rows import by_name
from spirula.builtins.runtime import BLOCK_CALLS
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.addresses import operation, origin
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_BLOCK_CALLS: Final = by_name(BLOCK_CALLS)
_RANGES: Final = {"ndrange_1D": 1, "ndrange_2D": 2, "ndrange_3D": 3}
_MAX_LOCAL_SIZES: Final = 255


def classify_enqueue(callee: Callee) -> bool:
    dimensions = _RANGES.get(callee.name)
    if dimensions is None:
        return callee.accept_row(_BLOCK_CALLS.get(callee.name), _block_call)
    size = "z" if dimensions == 1 else "*"
    return any(
        callee.accept("v:*" + size * count, _range, variant=dimensions) for count in (1, 2, 3)
    )


def _range_type(b: Lowering, pointer: Inst) -> Type:
    """`ndrange_t`: the module's own if `pointer` shows it."""
    sizes = b.types.array(b.types.size_t, 3)
    members = [b.types.u32, sizes, sizes, sizes]
    declared = _declared_type(pointer)
    if declared is not None and declared.op == op.TypeStruct and declared.members == members:
        return declared
    return b.types.literal_struct(members)


def _declared_type(pointer: Inst) -> Type | None:
    root = origin(pointer)
    has_type = root.op in (op.UntypedVariableKHR, op.FunctionParameter) and bool(root.args)
    return root.args[0].type if has_type else None


def _range(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    size_t = b.types.size_t
    if callee.variant == 1:
        sizes = [b.resize(value, size_t) for value in args[1:]]
    else:
        sizes = [b.emit(op.Load, b.types.array(size_t, callee.variant), [at]) for at in args[1:]]
    # OpenCL puts the offset first when there is one; SPIR-V puts it last.
    zero = b.constants.zero(sizes[0].type)
    operands = [*sizes[1:], sizes[0]] if len(sizes) == 3 else [*sizes, zero, zero][:3]
    return b.store(args[0], b.emit(op.BuildNDRange, _range_type(b, args[0]), operands))


def _block_call(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    at = callee.variant
    operands = args[:at]
    if operands:
        position = 2 if callee.opcode == op.EnqueueKernel else 0
        operands[position] = b.emit(op.Load, _range_type(b, args[position]), [args[position]])
    if len(operands) == 3:
        no_events = b.constants.zero(b.types.untyped_pointer(StorageClass.Generic))
        operands += [b.u32(0), no_events, no_events]
    literal = args[at + 1]
    operands += [args[at], literal, *_literal_layout(b, literal)]
    if len(args) > at + 2:
        operands += _local_sizes(b, args[-2], args[-1])
    return b.emit(callee.opcode, callee.result, block_operands(b, callee, operands))


def _literal_layout(b: Lowering, literal: Inst) -> list[Inst]:
    """The size and the alignment of a block's captured values."""
    declared = _declared_type(literal)
    if declared is not None and declared.op == op.TypeStruct:
        # Clang packs the struct, so its true alignment is that of its members.
        alignment = max([1] + [b.types.alignment(member) for member in declared.members])
        return [b.u32(b.types.size(declared)), b.u32(alignment)]
    # Every literal begins with them.
    return [b.emit(op.Load, b.types.u32, [b.byte_at(literal, b.u32(at))]) for at in (0, 4)]


def _local_sizes(b: Lowering, count: Inst, sizes: Inst) -> list[Inst]:
    known = b.literal(count, "the number of local sizes")
    if known > _MAX_LOCAL_SIZES:
        raise b.refuse(f"a block with {known} parameters", f"pass at most {_MAX_LOCAL_SIZES}")
    size_t = b.types.size_t
    found: list[Inst] = []
    for index in range(known):
        offset = b.constants.number(size_t, index * b.types.size(size_t))
        found.append(b.resize(b.emit(op.Load, size_t, [b.byte_at(sizes, offset)]), b.types.u32))
    return found


def block_operands(b: Lowering, callee: Callee, operands: list[Inst]) -> list[Inst]:
    """An instruction's operands, with its block's function in place of that function's address."""
    pointee = b.types.get(op.TypeDeviceEvent, []) if callee.opcode == op.EnqueueKernel else None
    typed: list[Inst] = []
    has_function = False
    for value in operands:
        address = origin(value)
        function = address.args[0] if address.op == op.ConstantFunctionPointerINTEL else None
        if isinstance(function, Function) and not has_function:
            has_function, pointee, value = True, b.types.u8, function
            b.invoked.append(function)
        elif value.type.is_pointer and pointee is not None:
            value = b.pointing_at(value, pointee)
        typed.append(value)
    if not has_function:
        raise b.refuse("the block to run is not known here", "name the block in the call itself")
    return typed


def finish_blocks(b: Lowering) -> None:
    """Type the functions of enqueued blocks, and forget the addresses kept in block literals.

    OpenCL allows no call through such an address: clang always calls a block's function by name.
    """
    for function in dict.fromkeys(b.invoked):
        _take_bytes(b, function)
    if b.allows("SPV_INTEL_function_pointers"):
        return
    forgotten: set[Inst] = set()
    for constant in b.constants.all_interned():
        if constant.op == op.ConstantFunctionPointerINTEL:
            is_address = "_block_invoke" in constant.args[0].name
        else:
            is_cast = operation(constant) in (op.PtrCastToGeneric, op.GenericCastToPtr, op.Bitcast)
            is_address = is_cast and constant.args[0] in forgotten
        if is_address:
            forgotten.add(constant)
            constant.become(op.ConstantNull, [])


def _take_bytes(b: Lowering, function: Function) -> None:
    """SPIR-V wants each parameter to point at bytes."""
    casts: list[Inst] = []
    for position, old in enumerate(function.parameters):
        if old.type.op == op.TypeUntypedPointerKHR:
            new = Inst(op.FunctionParameter, b.types.pointer(old.type.space, b.types.u8), [])
            new.name, new.decorations = old.name, old.decorations
            old.name, old.decorations = "", None
            old.become(op.Bitcast, [new])
            function.parameters[position] = new
            casts.append(old)
    function.type = b.types.function(function.result_type, [p.type for p in function.parameters])
    if function.blocks:
        function.blocks[0].body[0:0] = casts
