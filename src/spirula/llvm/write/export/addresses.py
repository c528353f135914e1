"""Access chains and pointer casts, as instructions and as constant expressions alike."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import Inst, Type
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.program import Program
from spirula.llvm.write.types import LlvmType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def is_in_bounds(opcode: i64) -> bool:
    return opcode in (
        op.InBoundsPtrAccessChain,
        op.InBoundsAccessChain,
        op.UntypedInBoundsAccessChainKHR,
        op.UntypedInBoundsPtrAccessChainKHR,
    )


def is_pointer_cast(opcode: i64) -> bool:
    return opcode in (
        op.PtrCastToGeneric,
        op.GenericCastToPtr,
        op.PtrCastToCrossWorkgroupALTERA,
        op.CrossWorkgroupCastToPtrALTERA,
    )


def complete_chain(program: Program, at: Inst, opcode: i64, args: list[Inst]) -> None:
    """Turn a chain's arguments into a getelementptr's: a type, a base, an element, and indices."""
    module = program.module
    if opcodes.is_typed_chain(opcode):
        if args[0].type.op != op.TypePointer:
            raise module.invalid(at, "the base of an access chain is no typed pointer")
        args.insert(0, module.types.operand(args[0].type.element))
    elif args[0].op != TYPE_OPERAND or not args[1].type.scalar.is_pointer:
        raise module.invalid(at, "an untyped access chain needs a type and a pointer")
    if not opcodes.is_pointer_chain(opcode):
        args.insert(2, module.constants.number(module.types.u32, 0))
    elif args[1].type.decorations is not None:
        program.types.check_stride(args[1].type, args[0].type)
    type = args[0].type
    if not program.types.of(type).is_sized:
        raise module.invalid(at, "an access chain steps over a type that has no size")
    for position in range(2, len(args)):
        if args[position].type.scalar.op != op.TypeInt:
            raise module.invalid(at, "an index of an access chain is no integer")
        if position > 2:
            type = _step(program, at, type, args, position)


def _step(program: Program, at: Inst, type: Type, args: list[Inst], position: i64) -> Type:
    module = program.module
    if type.op == op.TypeStruct:
        index = known_bits(args[position].resolved())
        if index is None or index >= len(type.members):
            raise module.invalid(at, "an index into a struct is no constant that names a member")
        args[position] = module.constants.number(module.types.u32, index)
        return type.members[index]
    if type.op not in (op.TypeArray, op.TypeVector, op.TypeRuntimeArray, op.TypeMatrix):
        message = "an access chain into this type cannot be written as LLVM IR"
        raise module.unsupported(at, message, "index only arrays, vectors and structs")
    if type.op == op.TypeVector and 0 < type.element.width < 8 * module.types.size(type.element):
        message = "LLVM packs the lanes of this vector, so that one of them has no address"
        raise module.unsupported(at, message, "load and store the whole vector")
    return type.element


def reinterpretation(source: LlvmType, result: LlvmType) -> i64:
    """The cast that an OpBitcast is, given that an integer beside a pointer has its shape."""
    if _is_pointer(source):
        return llvm.ADDRSPACECAST if _is_pointer(result) else llvm.PTRTOINT
    return llvm.INTTOPTR if _is_pointer(result) else llvm.BITCAST


def _is_pointer(type: LlvmType) -> bool:
    return (type.members[0] if type.kind == llvm.TYPE_VECTOR else type).kind == llvm.TYPE_POINTER
