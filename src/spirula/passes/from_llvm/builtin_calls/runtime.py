"""Pipes, events, asynchronous copies, address-space functions and printf."""

from __future__ import annotations

from spirula.builtins.mangling import Layers
from spirula.builtins.rows import by_name
from spirula.builtins.runtime import EXPLICIT_CASTS, RUNTIME
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import AccessQualifier, Decoration, StorageClass
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.ir import opcodes
from spirula.ir.addresses import origin
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_RUNTIME: Final = by_name(RUNTIME)
_INTEGER_WIDTHS: Final = {
    "c": 8, "a": 8, "h": 8, "s": 16, "t": 16, "i": 32, "j": 32, "l": 64, "m": 64, "x": 64, "y": 64,
}  # fmt: skip
_FLOAT_WIDTHS: Final = {"Dh": 16, "DF16_": 16, "f": 32, "d": 64}
_LOCAL_AND_GLOBAL: Final = [StorageClass.Workgroup, StorageClass.CrossWorkgroup]
_ANY_FORMAT_SPACE: Final = "SPV_EXT_relaxed_printf_string_address_space"
# The instructions whose pointer operands `typed_operands` knows.
POINTER_USERS: Final = [row.opcode for row in RUNTIME] + [op.GenericPtrMemSemantics]


def classify_runtime(callee: Callee) -> bool:
    name = callee.name
    if name == "printf":
        return callee.accept("i:*+", lower_printf)
    if name == "get_fence":
        return callee.accept("i:*", _get_fence)
    if name in EXPLICIT_CASTS:
        return (
            callee.accept("*:*", lower_explicit_cast)
            and callee.result.space == EXPLICIT_CASTS[name]
        )
    return callee.accept_row(_RUNTIME.get(name), _lower)


def _lower(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    if callee.name == "async_work_group_copy":
        args.insert(3, b.like(args[2], 1))
    if callee.variant:
        args.insert(0, b.u32(callee.variant))
    return b.emit(callee.opcode, callee.result, typed_operands(b, callee, args))


def typed_operands(b: Lowering, callee: Callee, operands: list[Inst]) -> list[Inst]:
    """The operands of one of `POINTER_USERS`, with the types that the instruction wants."""
    opcode = callee.opcode
    pointee = b.types.u8
    _check_pipe_access(b, opcode, operands)
    if opcodes.is_pipe_transfer(opcode):
        operands[-3] = b.generic(operands[-3])
    elif opcode == op.GroupWaitEvents:
        pointee = b.types.get(op.TypeEvent, [])
    elif opcode == op.EnqueueMarker:
        pointee = b.types.get(op.TypeDeviceEvent, [])
    elif opcode in (op.GroupAsyncCopy, opencl_std.prefetch):
        pointee = _element_type(b, callee)
        spaces = sorted([value.type.space for value in operands[1:3]])
        if opcode == op.GroupAsyncCopy and spaces != _LOCAL_AND_GLOBAL:
            raise b.module.invalid(
                b.call, "an asynchronous copy needs a local and a global pointer"
            )
        for position in (3, 4) if opcode == op.GroupAsyncCopy else (1,):
            operands[position] = b.resize(operands[position], b.types.size_t)
    return [b.pointing_at(value, pointee) if value.type.is_pointer else value for value in operands]


def _check_pipe_access(b: Lowering, opcode: int, operands: list[Inst]) -> None:
    for operand in operands:
        if operand.type.op == op.TypePipe:
            name, access = INSTRUCTIONS[opcode][0], operand.type.literals[0]
            if "ReadPipe" in name and access != AccessQualifier.ReadOnly:
                raise b.module.invalid(b.call, "only a read-only pipe can be read")
            if "WritePipe" in name and access != AccessQualifier.WriteOnly:
                raise b.module.invalid(b.call, "only a write-only pipe can be written")


def mangled_pointee(b: Lowering, callee: Callee) -> Type | None:
    """What the first pointer parameter points at, which only the mangled name tells."""
    for layers in callee.mangled:
        element = _number_type(b, layers) if layers[0] == "P" else None
        if element is not None:
            return element
    return None


def _element_type(b: Lowering, callee: Callee) -> Type:
    element = mangled_pointee(b, callee)
    if element is not None:
        return element
    message = f"the name '{callee.function.name}' does not say what its pointers point at"
    raise b.refuse(message, "mangle it as clang does, with a pointer to a scalar or a vector")


def _number_type(b: Lowering, layers: Layers) -> Type | None:
    if layers[-1] in _INTEGER_WIDTHS:
        scalar = b.types.integer(_INTEGER_WIDTHS[layers[-1]])
    elif layers[-1] in _FLOAT_WIDTHS:
        scalar = b.types.floating(_FLOAT_WIDTHS[layers[-1]])
    else:
        return None
    lanes = layers[-2].removeprefix("Dv").removesuffix("_")
    return b.types.vector(scalar, int(lanes)) if lanes in ("2", "3", "4", "8", "16") else scalar


def lower_explicit_cast(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    space = callee.result.space
    pointer = b.pointing_at(b.generic(args[0]), b.types.u8)
    type = b.types.pointer(space, b.types.u8)
    return b.bitcast(b.emit(op.GenericCastToPtrExplicit, type, [pointer], (space,)), callee.result)


def _get_fence(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    pointer = b.pointing_at(b.generic(args[0]), b.types.u8)
    semantics = b.emit(op.GenericPtrMemSemantics, b.types.u32, [pointer])
    return b.binary_by(op.BitwiseAnd, b.binary_by(op.ShiftRightLogical, semantics, 8), 3)


def lower_printf(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    is_for_shader = b.module.target.kind in ("vulkan", "wgsl")
    if args[0].type.space != StorageClass.UniformConstant and not is_for_shader:
        args[0] = _usable_format(b, args[0])
    operands = [
        b.pointing_at(value, b.types.u8) if value.type.is_pointer else value for value in args
    ]
    return b.emit(opencl_std.printf, callee.result, operands)


def _usable_format(b: Lowering, format: Inst) -> Inst:
    """A format that is not in constant memory: allowed as it is, or else copied there."""
    if b.allows(_ANY_FORMAT_SPACE):
        b.use_extension(_ANY_FORMAT_SPACE)
        return format
    text = origin(format)
    is_known = text.op == op.UntypedVariableKHR and len(text.args) == 2
    if not is_known or text.decoration(Decoration.Constant) is None:
        help = f"pass a string literal, or --extension {_ANY_FORMAT_SPACE}"
        raise b.refuse("the format of printf is not in constant memory", help)
    if text not in b.formats:
        space = StorageClass.UniformConstant
        b.formats[text] = b.global_variable(
            "spirula.format", space, text.args[0].type, text.args[1]
        )
    return b.formats[text]
