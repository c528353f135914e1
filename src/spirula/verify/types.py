"""Checks the operand and result types of the instructions whose types passes rely on.

Each rule returns what it wanted and did not find, or nothing. This is not a whole validator.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import opcodes
from spirula.ir.form import BUILTIN_CALLS
from spirula.ir.module import Module
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE, RAW, TYPE_OPERAND, is_extended
from spirula.ir.printer import opcode_name
from spirula.ir.types import is_alike, is_vendor_composite
from spirula.ir.values import Inst, Type, is_non_semantic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_SCALAR_NAMES: Final = {op.TypeInt: "integer", op.TypeFloat: "floating-point", op.TypeBool: "bool"}
_INDICES: Final = "integer indices into composites, and a member's constant number for a struct"
# Elsewhere the memory is the host's, so a variable need not say what it holds.
_OWN_STORAGE: Final = (StorageClass.Function, StorageClass.Private, StorageClass.Workgroup)
_GENERIC_PARTS: Final = (StorageClass.Function, StorageClass.Workgroup, StorageClass.CrossWorkgroup)


def check_types(module: Module, inst: Inst) -> None:
    """Refuse an instruction of the input that breaks a rule."""
    wanted = type_fault(module, inst)
    if wanted:
        opcode = inst.literals[0] if inst.op == op.SpecConstantOp else inst.op
        prefix = "" if is_extended(opcode) else "Op"
        raise module.invalid(inst, f"{prefix}{opcode_name(opcode)} needs {wanted}")


def type_fault(module: Module, inst: Inst) -> str:
    opcode = inst.op
    wanted = _check_classes(inst)
    if not wanted and opcode == op.SpecConstantOp:
        opcode = inst.literals[0]
        if opcodes.is_typed_chain(opcode):
            # Producers give a constant address any pointer type, and spirv-val lets them.
            wanted = "" if inst.type.is_pointer and inst.args[0].type.is_pointer else "pointers"
        else:
            wanted = _rule(module, Inst(opcode, inst.type, inst.args, inst.literals[1:]))
    elif not wanted:
        wanted = _rule(module, inst)
    return "" if wanted and has_unknown_type(inst) else wanted


def has_unknown_type(inst: Inst) -> bool:
    """No rule can judge such an instruction."""
    for type in [inst.type, *[arg.type for arg in inst.args]]:
        if (type.element if type.op == op.TypePointer else type).op >= RAW:
            return True
    return False


def _check_classes(inst: Inst) -> str:
    """Only a few instructions take a type, a function, a string or debug information."""
    opcode = inst.op
    if opcode == op.ConstantFunctionPointerINTEL and inst.args[0].op != op.Function:
        return "a function as its operand"
    for arg in inst.args:
        if arg.op == op.Function:
            if (
                opcode == op.FunctionCall
                or op.EnqueueKernel <= opcode <= op.GetKernelMaxNumSubgroups
            ):
                continue
        elif arg.op == op.ExtInst:
            if arg.type.op != op.TypeVoid and not is_non_semantic(arg):
                continue
        elif arg.op != TYPE_OPERAND and arg.type.op != op.TypeVoid:
            continue
        is_access = opcodes.is_memory_access(opcode) and arg.op >= FIRST_VENDOR_OPCODE
        is_moved = arg is inst.args[0] or (opcode != op.Load and is_access and arg is inst.args[1])
        if is_access and arg.op != TYPE_OPERAND and not is_moved:
            continue  # A list of alias scopes.
        if opcode == op.SpecConstantOp:
            opcode = inst.literals[0]
        if opcode not in (op.ExtInst, op.SizeOf) and not opcodes.is_vendor(opcode):
            return "values as its operands"
    return ""


def _rule(module: Module, inst: Inst) -> str:
    opcode = inst.op
    if opcode == op.FunctionCall:
        return _call(module, inst)
    if opcode < op.VectorExtractDynamic:
        return _constant(inst) if opcode < op.Function else _memory(inst)
    if opcode <= op.Transpose:
        return _composite(inst)
    if opcode < op.ConvertFToU:
        from spirula.verify.images import image_fault

        return image_fault(inst, module.is_kernel)
    if opcode == op.Bitcast and module.is_kernel and _resizes_pointer(module, inst):
        return "an integer with as many bits in all as the pointer"
    if opcode <= op.Bitcast:
        return _conversion(inst)
    if opcode <= op.SMulExtended:
        return _arithmetic(inst)
    if opcode <= op.FUnordGreaterThanEqual:
        return _relation(inst)
    if opcode <= op.FwidthCoarse:
        return _bits(inst)
    if op.AtomicLoad <= opcode <= op.AtomicXor:
        return _atomic(inst)
    if opcode == op.BranchConditional:
        return "" if inst.args[0].type.op == op.TypeBool else "a bool as its condition"
    if opcode == op.Switch:
        return "" if inst.args[0].type.op == op.TypeInt else "an integer as its selector"
    if op.Phi <= opcode <= op.Unreachable:
        return ""
    if opcode == op.UntypedVariableKHR:
        return _untyped_variable(inst)
    if opcodes.is_untyped_chain(opcode):
        return _untyped_chain(inst, 3 if opcodes.is_pointer_chain(opcode) else 2)
    if opcode == op.CompositeConstructReplicateEXT:
        members = inst.type.members if _is_composite(inst.type) else []
        is_right = bool(members) and all(member is inst.args[0].type for member in members)
        return "" if is_right else "a composite of its operand's type"
    if opcode == op.FunctionPointerCallINTEL:
        return "" if inst.args and inst.args[0].type.is_pointer else "a pointer to a function"
    if opcode == op.SizeOf:
        return "" if inst.type.op == op.TypeInt else "an integer as its result"
    if opcode == op.FreezeKHR:
        return "" if inst.args[0].type is inst.type else "an operand of its result type"
    if opcode == op.CopyLogical:
        return "" if _match_logically(inst.type, inst.args[0].type) else "a value of the same shape"
    if inst.type.is_pointer and not module.is_kernel and not _makes_pointers(opcode):
        return "a result that is not a pointer"
    from spirula.verify.signatures import signature_fault

    return signature_fault(inst)


def _resizes_pointer(module: Module, cast: Inst) -> bool:
    pointer, number = cast.type, cast.args[0].type
    if number.scalar.is_pointer:
        pointer, number = number, pointer
    if not pointer.scalar.is_pointer or number.scalar.op != op.TypeInt:
        return False
    return number.lanes * number.scalar.width != pointer.lanes * module.types.pointer_width


def _makes_pointers(opcode: i64) -> bool:
    """Whether an instruction that has no rule here may give a shader a pointer."""
    name = opcode_name(opcode) if opcode < RAW else "Pointer"
    return "Pointer" in name or "AccessChain" in name or "Payload" in name


def _lanewise(inst: Inst, result: i64, operands: i64) -> str:
    """The result and every operand have as many lanes, of these two kinds of scalar."""
    type = inst.type
    if type.scalar.op != result:
        return f"a result of {_SCALAR_NAMES[result]} type"
    for arg in inst.args:
        if arg.type.scalar.op != operands or arg.type.lanes != type.lanes:
            return f"{_SCALAR_NAMES[operands]} operands with as many components as its result"
    return ""


def _uniform(inst: Inst, scalar: i64) -> str:
    """The result and every operand are alike but for their sign."""
    type = inst.type
    is_exact = type.scalar.op == scalar
    for arg in inst.args:
        is_exact = is_exact and arg.type is type
    if is_exact:
        return ""
    for arg in inst.args:
        if arg.type.scalar.width != type.scalar.width:
            return "operands as wide as its result"
    return _lanewise(inst, scalar, scalar)


def _constant(inst: Inst) -> str:
    opcode = inst.op
    if opcode in (op.ConstantTrue, op.ConstantFalse, op.SpecConstantTrue, op.SpecConstantFalse):
        return "" if inst.type.op == op.TypeBool else "the type bool"
    if opcode in (op.ConstantComposite, op.SpecConstantComposite):
        for arg in inst.args:
            if opcode == op.ConstantComposite and arg.op == op.ExtInst:
                return "constants as its parts"
        return _parts(inst)
    if opcode in (op.ConstantNull, op.Undef) and inst.type.op in (op.TypeVoid, op.TypeFunction):
        return "a type that holds data"
    return ""


def _points_at(pointer: Type, pointee: Type) -> bool:
    if pointer.op == op.TypePointer:
        return pointer.element is pointee
    return pointer.op == op.TypeUntypedPointerKHR


def _memory(inst: Inst) -> str:
    opcode = inst.op
    args = inst.args
    if opcode == op.Load:
        if inst.type.op == op.TypeVoid:
            return "a result type that holds data"
        return "" if _points_at(args[0].type, inst.type) else "a pointer to its result type"
    if opcode == op.Store:
        return "" if _points_at(args[0].type, args[1].type) else "a pointer to its object's type"
    if opcode == op.AccessChain or opcode == op.InBoundsAccessChain:
        return _access_chain(inst, 1)
    if opcode == op.PtrAccessChain or opcode == op.InBoundsPtrAccessChain:
        return _access_chain(inst, 2) if args[1].type.op == op.TypeInt else "an integer element"
    if opcode == op.Variable:
        if inst.type.op != op.TypePointer or inst.type.element.op in (op.TypeVoid, op.TypeFunction):
            return "a pointer to data as its type"
        return _variable(inst)
    if not args[0].type.is_pointer:
        return "a pointer as its first operand"
    if opcode in (op.CopyMemory, op.CopyMemorySized) and not args[1].type.is_pointer:
        return "a pointer as its source"
    if opcode == op.CopyMemory and args[0].type.members and args[1].type.members:
        return "" if args[0].type.element is args[1].type.element else "pointers to one type"
    if opcode == op.CopyMemorySized and args[2].type.op != op.TypeInt:
        return "an integer size"
    if opcode == op.ImageTexelPointer:
        is_image = args[0].type.op == op.TypePointer and args[0].type.element.op == op.TypeImage
        is_right = is_image and inst.type.is_pointer and args[1].type.scalar.op == op.TypeInt
        return "" if is_right else "a pointer to an image, and an integer coordinate"
    if opcode == op.ArrayLength:
        if inst.type.op != op.TypeInt:
            return "an integer result"
        members = args[0].type.element.members if args[0].type.members else []
        if inst.literals[0] != len(members) - 1 or members[-1].op != op.TypeRuntimeArray:
            return "the run-time array that ends a struct"
    return ""


def _variable(inst: Inst) -> str:
    if inst.type.space != inst.literals[0]:
        return "a pointer type of its own storage class"
    if inst.op == op.Variable and inst.args and inst.args[0].type is not inst.type.element:
        return "an initializer of the type that it holds"
    return ""


def _untyped_variable(inst: Inst) -> str:
    needs_type = bool(inst.args) or inst.type.space in _OWN_STORAGE
    if needs_type and not (inst.args and inst.args[0].op == TYPE_OPERAND):
        return "the type that it holds as its first operand"
    if len(inst.args) > 1 and (
        inst.args[1].type is not inst.args[0].type or inst.args[1].op == TYPE_OPERAND
    ):
        return "an initializer of the type that it holds"
    return _variable(inst)


def _call(module: Module, inst: Inst) -> str:
    callee = inst.args[0]
    if callee.op != op.Function:
        return "a function to call"
    signature = callee.type.members
    if signature[0] is not inst.type or len(signature) != len(inst.args):
        return "the result type and the number of arguments of its function"
    for position in range(1, len(signature)):
        given, wanted = inst.args[position].type, signature[position]
        # A builtin has one declaration, as in LLVM, whatever its pointers point at.
        if given is not wanted and not (module.form & BUILTIN_CALLS and is_alike(given, wanted)):
            return f"argument {position} to have the type of its parameter"
    return ""


def _is_composite(type: Type) -> bool:
    opcode = type.op
    if opcode == op.TypeVector or opcode == op.TypeMatrix:
        return True
    return opcodes.is_aggregate_type(opcode) or is_vendor_composite(type)


def _access_chain(inst: Inst, first_index: i64) -> str:
    base = inst.args[0].type
    if base.op != op.TypePointer or inst.type.op != op.TypePointer or base.space != inst.type.space:
        return "a base and a result that are pointers of one storage class"
    reached = _indexed(inst, base.element, first_index)
    if reached is None:
        return _INDICES
    return "" if reached is inst.type.element else "a result that points at what its indices select"


def _untyped_chain(inst: Inst, first_index: i64) -> str:
    args = inst.args
    for position in range(1, len(args)):
        if args[position].op == TYPE_OPERAND:
            return "values after its type"
    if args[0].op != TYPE_OPERAND or not args[1].type.is_pointer:
        return "a type, and then a pointer"
    if inst.type.space != args[1].type.space:
        return "a base and a result that are pointers of one storage class"
    if first_index == 3 and args[2].type.op != op.TypeInt:
        return "an integer element"
    return _INDICES if _indexed(inst, args[0].type, first_index) is None else ""


def _indexed(inst: Inst, type: Type, first_index: i64) -> Type | None:
    for position in range(first_index, len(inst.args)):
        index = inst.args[position]
        if index.type.op != op.TypeInt or not _is_composite(type):
            return None
        if type.op != op.TypeStruct:
            type = type.element
        elif index.op == op.Constant and index.literals[0] < len(type.members):
            type = type.members[index.literals[0]]
        else:
            return None
    return type


def _match_logically(one: Type, other: Type) -> bool:
    pending = [(one, other)]
    seen = set(pending)
    while pending:
        one, other = pending.pop()
        if one is other:
            continue
        if one.op != other.op or one.op not in (op.TypeArray, op.TypeStruct):
            return False
        if one.count != other.count or len(one.members) != len(other.members):
            return False
        for pair in zip(one.members, other.members, strict=True):
            if pair not in seen:
                seen.add(pair)
                pending.append(pair)
    return True


def _size(composite: Type) -> int:
    """How many parts it has, or -1 if that is not fixed."""
    if composite.op == op.TypeStruct:
        return len(composite.members)
    return -1 if composite.args or composite.count == 0 else composite.count


def _selected(type: Type, indices: tuple[int, ...]) -> Type | None:
    for index in indices:
        if not _is_composite(type) or 0 <= _size(type) <= index:
            return None
        type = type.member(index)
    return type


def _parts(inst: Inst) -> str:
    type = inst.type
    if not _is_composite(type):
        return "a composite type"
    if _size(type) not in (-1, len(inst.args)):
        return f"{_size(type)} parts"
    for position, part in enumerate(inst.args):
        if part.type is not type.member(position):
            return f"part {position} to have the type of that member"
    return ""


def _composite(inst: Inst) -> str:
    opcode = inst.op
    args = inst.args
    type = inst.type
    if (opcode == op.CompositeExtract or opcode == op.CompositeInsert) and not inst.literals:
        return "an index"
    if opcode == op.CompositeExtract:
        return (
            "" if _selected(args[0].type, inst.literals) is type else "indices of its result type"
        )
    if opcode == op.CompositeInsert:
        is_right = args[1].type is type and _selected(type, inst.literals) is args[0].type
        return (
            "" if is_right else "a composite of its result type, and indices of its object's type"
        )
    if opcode == op.CompositeConstruct:
        return _vector_parts(inst) if type.op == op.TypeVector else _parts(inst)
    if opcode == op.CopyObject:
        return "" if args[0].type is type else "an operand of its result type"
    if opcode == op.Transpose:
        matrix = args[0].type
        if not matrix.op == type.op == op.TypeMatrix:
            return "matrices"
        is_right = matrix.count == type.element.count and type.count == matrix.element.count
        return "" if is_right and matrix.element.scalar is type.element.scalar else "its transpose"
    if is_vendor_composite(args[0].type):
        return ""
    if opcode == op.VectorShuffle:
        return _shuffle(inst)
    vector = args[0].type
    element = type if opcode == op.VectorExtractDynamic else args[1].type
    if (
        vector.op != op.TypeVector
        or vector.element is not element
        or args[-1].type.op != op.TypeInt
    ):
        return "a vector, a component of it and an integer index"
    return "" if opcode == op.VectorExtractDynamic or type is vector else "a vector as its result"


def _vector_parts(inst: Inst) -> str:
    lanes: i64 = 0
    for arg in inst.args:
        if arg.type.scalar is not inst.type.element:
            return "parts with the component type of its result"
        lanes += arg.type.lanes
    return "" if lanes == inst.type.count else f"{inst.type.count} components"


def _shuffle(inst: Inst) -> str:
    type, first, second = inst.type, inst.args[0].type, inst.args[1].type
    for vector in [type, first, second]:
        if vector.op != op.TypeVector or vector.element is not type.element:
            return "vectors of one component type"
    for lane in inst.literals:
        if lane >= first.count + second.count and lane != 0xFFFFFFFF:
            return "components that its operands have"
    return "" if len(inst.literals) == type.count else f"{type.count} components"


def _conversion(inst: Inst) -> str:
    opcode = inst.op
    result, operand = inst.type.scalar, inst.args[0].type.scalar
    if opcode <= op.ConvertFToS:
        return _converts(inst, op.TypeInt, op.TypeFloat)
    if opcode <= op.ConvertUToF:
        return _converts(inst, op.TypeFloat, op.TypeInt)
    if opcode in (op.UConvert, op.SConvert, op.SatConvertSToU, op.SatConvertUToS):
        return _converts(inst, op.TypeInt, op.TypeInt)
    if opcode <= op.QuantizeToF16:
        return _converts(inst, op.TypeFloat, op.TypeFloat)
    if opcode != op.Bitcast and inst.type.lanes != inst.args[0].type.lanes:
        return "an operand with as many components as its result"
    if opcode == op.ConvertPtrToU:
        return "" if operand.is_pointer and result.op == op.TypeInt else "a pointer and an integer"
    if opcode == op.ConvertUToPtr:
        return "" if result.is_pointer and operand.op == op.TypeInt else "an integer and a pointer"
    if opcode == op.GenericCastToPtrExplicit and (
        result.space not in _GENERIC_PARTS or inst.literals != (result.space,)
    ):
        return "its result's storage class, which is Function, Workgroup or CrossWorkgroup"
    if opcode != op.Bitcast:
        generic = result if opcode == op.PtrCastToGeneric else operand
        is_right = (
            result.is_pointer and operand.is_pointer and generic.space == StorageClass.Generic
        )
        return "" if is_right else "a Generic pointer and another"
    if is_vendor_composite(result):
        return ""
    if result.is_pointer or operand.is_pointer:
        other = operand if result.is_pointer else result
        return "" if other.is_pointer or other.op == op.TypeInt else "pointers or integers"
    bits = result.width * inst.type.lanes
    is_right = result.width > 1 and bits == operand.width * inst.args[0].type.lanes
    return "" if is_right else "numbers with as many bits in all as its result"


def _converts(inst: Inst, result: i64, operand: i64) -> str:
    source = inst.args[0].type
    if is_vendor_composite(inst.type) and is_vendor_composite(source):
        is_right = inst.type.element.op == result and source.element.op == operand
        return (
            ""
            if is_right
            else f"to make {_SCALAR_NAMES[result]} from {_SCALAR_NAMES[operand]} parts"
        )
    return _lanewise(inst, result, operand)


def _arithmetic(inst: Inst) -> str:
    opcode = inst.op
    if is_vendor_composite(inst.type):
        matrices = inst.args[:1] if opcode >= op.VectorTimesScalar else inst.args
        is_right = all(arg.type.op == inst.type.op for arg in matrices)
        return "" if is_right else "operands of its result type"
    if opcode in (op.FNegate, op.FAdd, op.FSub, op.FMul, op.FDiv, op.FRem, op.FMod):
        return _uniform(inst, op.TypeFloat)
    if opcode < op.VectorTimesScalar:
        return _uniform(inst, op.TypeInt)
    type, left, right = inst.type, inst.args[0].type, inst.args[1].type
    if opcode >= op.IAddCarry:
        is_pair = type.op == op.TypeStruct and type.members == [left, right]
        return "" if is_pair and left.scalar.op == op.TypeInt else "a struct of its two integers"
    return "" if _is_product(opcode, type, left, right) else "factors that give its result type"


def _is_product(opcode: i64, type: Type, left: Type, right: Type) -> bool:
    if right.scalar.op != op.TypeFloat and right.op != op.TypeMatrix:
        return False
    if opcode == op.VectorTimesScalar:
        return type is left and left.op == op.TypeVector and left.element is right
    if opcode == op.MatrixTimesScalar:
        return type is left and left.op == op.TypeMatrix and left.element.element is right
    if opcode == op.Dot:
        return left is right and left.scalar is not left and left.element is type
    if opcode == op.VectorTimesMatrix:
        return (
            right.op == op.TypeMatrix
            and right.element is left
            and type.lanes == right.count
            and type.scalar is left.scalar
        )
    if opcode == op.MatrixTimesVector:
        return (
            left.op == op.TypeMatrix
            and left.element is type
            and right.lanes == left.count
            and right.scalar is type.scalar
        )
    if type.op != op.TypeMatrix or type.count != right.count:
        return False
    if opcode == op.OuterProduct:
        return type.element is left and right.op == op.TypeVector
    is_square = left.op == right.op == op.TypeMatrix and right.element.count == left.count
    return is_square and type.element is left.element


def _relation(inst: Inst) -> str:
    opcode = inst.op
    first = inst.args[0].type
    if opcode <= op.All:
        is_right = first.op == op.TypeVector and first.element is inst.type
        return "" if is_right and inst.type.op == op.TypeBool else "a vector of bools"
    if opcode == op.Select:
        if first.scalar.op != op.TypeBool or first.lanes not in (1, inst.type.lanes):
            return "a bool, or one for each component, as its condition"
        is_right = inst.args[1].type is inst.type and inst.args[2].type is inst.type
        return "" if is_right else "objects of its result type"
    if first.scalar.width != inst.args[-1].type.scalar.width:
        return "operands of one width"
    if opcodes.is_logical(opcode):
        return _lanewise(inst, op.TypeBool, op.TypeBool)
    is_integer = opcodes.is_integer_compare(opcode)
    return _lanewise(inst, op.TypeBool, op.TypeInt if is_integer else op.TypeFloat)


def _bits(inst: Inst) -> str:
    opcode = inst.op
    if opcode >= op.DPdx:
        return _uniform(inst, op.TypeFloat)
    if opcode == op.BitCount:
        return _lanewise(inst, op.TypeInt, op.TypeInt)
    if opcode <= op.ShiftLeftLogical:
        if inst.args[0].type.scalar.width != inst.type.scalar.width:
            return "a base as wide as its result"
        return _lanewise(inst, op.TypeInt, op.TypeInt)
    if opcodes.is_bit_field(opcode):
        is_right = (
            inst.args[-1].type.op == inst.args[-2].type.op == inst.type.scalar.op == op.TypeInt
        )
        is_right = is_right and inst.args[0].type is inst.type is inst.args[-3].type
        return "" if is_right else "a base of its result type, and an integer offset and count"
    return _uniform(inst, op.TypeInt)


def _atomic(inst: Inst) -> str:
    args = inst.args
    value = args[-1].type if inst.op == op.AtomicStore else inst.type
    if not _points_at(args[0].type, value) or (len(args) > 3 and args[-1].type is not value):
        return "a pointer to the type of its value"
    if value.scalar.width <= 1 and not value.is_pointer:
        return "a number as its value"
    if len(args) == 6 and (args[4].type is not value or args[3].type.op != op.TypeInt):
        return "integer memory semantics, and two values of its result type"
    is_right = args[1].type.op == args[2].type.op == op.TypeInt
    return "" if is_right else "an integer scope and memory semantics"
