"""`__spirv_Name` and `__spirv_ocl_name`, which spell any instruction of the grammar as a call."""

from __future__ import annotations

from spirula.builtins.arithmetic import ARITHMETIC
from spirula.builtins.execution import FLAG_OPERATIONS
from spirula.builtins.operand_kinds import operand_kinds, parameter_kinds
from spirula.builtins.suffixes import ROUNDINGS, VECTOR_ACCESSES
from spirula.grammar import op, opencl_std
from spirula.grammar.aliases import INSTRUCTION_ALIASES
from spirula.grammar.enums import Decoration, ImageOperands, MemoryAccess, Scope
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS
from spirula.ir import opcodes
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.arithmetic import refine_arithmetic
from spirula.passes.from_llvm.builtin_calls.atomic_updates import atomic_update
from spirula.passes.from_llvm.builtin_calls.atomics import FLOAT_UPDATES
from spirula.passes.from_llvm.builtin_calls.conversions import classify_access
from spirula.passes.from_llvm.builtin_calls.enqueue import block_operands
from spirula.passes.from_llvm.builtin_calls.images import with_sign
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.matrices import lower_component, matrix_memory
from spirula.passes.from_llvm.builtin_calls.operand_checks import check_operands
from spirula.passes.from_llvm.builtin_calls.runtime import (
    POINTER_USERS,
    lower_explicit_cast,
    lower_printf,
    mangled_pointee,
    typed_operands,
)
from spirula.passes.from_llvm.builtin_calls.work_items import lower_work_item, work_item_row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Declarations, annotations and control flow cannot be calls.
_STRUCTURAL: Final = (
    (op.Nop, op.Variable),
    (op.Decorate, op.GroupMemberDecorate),
    (op.Phi, op.Unreachable),
)
_STRUCTURAL_WORDS: Final = ("Type", "Constant", "Continued", "Decorate", "Variable", "Terminate")
_STRUCTURAL_KINDS: Final = ("LiteralString", "Pair", "ExecutionMode")
# The shapes of the atomic instructions whose lowering depends on them.
_ATOMICS: Final = {
    op.AtomicFAddEXT: "T:*iiT",
    op.AtomicFMinEXT: "T:*iiT",
    op.AtomicFMaxEXT: "T:*iiT",
    op.AtomicFlagTestAndSet: "b:*ii",
    op.AtomicFlagClear: "v:*ii",
}
# How many of the first operands are pointers.
_POINTER_OPERANDS: Final = {
    op.PtrEqual: 2,
    op.PtrNotEqual: 2,
    op.PtrDiff: 2,
    op.LifetimeStart: 1,
    op.LifetimeStop: 1,
    op.SubgroupBlockReadINTEL: 1,
    op.SubgroupBlockWriteINTEL: 1,
}
_COMPONENT_ACCESSES: Final = ("AccessChain", "InBoundsAccessChain", "UntypedAccessChainKHR")
# Acquire, Release, AcquireRelease and SequentiallyConsistent.
_ORDERS: Final = 0x1E
_TAKE_BLOCKS: Final = (
    op.EnqueueKernel,
    op.GetKernelNDrangeSubGroupCount,
    op.GetKernelNDrangeMaxSubGroupSize,
    op.GetKernelWorkGroupSize,
    op.GetKernelPreferredWorkGroupSizeMultiple,
    op.GetKernelLocalSizeForSubgroupCount,
    op.GetKernelMaxNumSubgroups,
)


def classify_spirv_name(callee: Callee) -> bool:
    name = callee.name.removeprefix("__spirv_")
    if name.startswith("ocl_"):
        return _classify_extended(callee, name[4:].partition("_R")[0].rstrip("_"))
    if name.startswith("BuiltIn"):
        built_in = built_in_named(name.removeprefix("BuiltIn"))
        row = None if built_in is None else work_item_row(built_in)
        shape = "z:" if row is None else row.shape
        return built_in is not None and callee.accept(shape, lower_work_item, variant=built_in)
    name = name.partition("_")[0]
    if name == "SpecConstant":
        return callee.accept(".:z.", _specialized) and callee.result.width > 0
    if name == "SpecConstantComposite":
        return callee.accept(".:.+", _instruction, opcode=op.SpecConstantComposite)
    if name == "ConstantSampler":
        return callee.accept("S:zzz", _sampler)
    if name == "GenericCastToPtrExplicit":
        return callee.accept("*:*+", lower_explicit_cast)
    if name == "GenericCastToPtr":
        return callee.accept("*:*+", None, opcode=op.GenericCastToPtr)
    if name in _COMPONENT_ACCESSES and callee.accept("*:*z", lower_component):
        return True
    opcode = INSTRUCTION_ALIASES.get(name, INSTRUCTIONS.number_of(name))
    if not 0 <= opcode < opencl_std.FIRST or not _is_callable(opcode):
        return False
    if opcode in _ATOMICS:
        return callee.accept(_ATOMICS[opcode], _instruction, opcode=opcode)
    return _has_operands(callee, opcode) and callee.accept(".:+", _instruction, opcode=opcode)


def built_in_named(name: str) -> int | None:
    built_ins = ENUMERANTS["BuiltIn"]
    found = max(built_ins.number_of(name), built_ins.number_of(name.removesuffix("KHR")))
    return found if found >= 0 else None


def _is_callable(opcode: int) -> bool:
    if any(first <= opcode <= last for first, last in _STRUCTURAL):
        return False
    name, kinds = INSTRUCTIONS[opcode][0], INSTRUCTIONS[opcode][1]
    if any(word in name for word in _STRUCTURAL_WORDS):
        return False
    return not any(kind in kinds for kind in _STRUCTURAL_KINDS) and kinds.split()[:1] != [
        "IdResult"
    ]


def _has_operands(callee: Callee, opcode: int) -> bool:
    """Whether the signature has the instruction's result and enough operands."""
    in_memory = callee.returned_in_memory() is not None
    has_result = in_memory or callee.result.op != op.TypeVoid
    required = [kind for kind in operand_kinds(opcode) if kind[-1] not in "?*"]
    count = len(callee.types) - (2 if in_memory else 1)
    return has_result == ("IdResult" in INSTRUCTIONS[opcode][1]) and count >= len(required)


def _classify_extended(callee: Callee, name: str) -> bool:
    if name == "printf":
        return callee.accept("i:*+", lower_printf)
    if name == "prefetch":
        return callee.accept("v:*z", _instruction, opcode=opencl_std.prefetch)
    if name in VECTOR_ACCESSES:
        return classify_access(callee, name, 0, "+")
    opcode = INSTRUCTIONS.number_of(name, opencl_std.FIRST)
    for row in ARITHMETIC:
        if row.opcode == opcode and callee.accept(row.shape, None, row.kind, row.opcode):
            return refine_arithmetic(callee)
    return False


def _instruction(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    in_memory = callee.returned_in_memory()
    if in_memory is None:
        return _value(b, callee, callee.result, args)
    return b.store(args[0], _value(b, callee, in_memory, args[1:]))


def _value(b: Lowering, callee: Callee, type: Type, args: list[Inst]) -> Inst:
    opcode = callee.opcode
    if opcode == op.SpecConstantComposite:
        return _specialized_composite(b, type, args)
    name = INSTRUCTIONS[opcode][0] if opcode in INSTRUCTIONS else ""
    if "AccessChain" in name or name.startswith("Untyped") or opcode == op.CopyMemory:
        message = f"Op{name} cannot be a call: the call does not say what its pointer points at"
        raise b.refuse(message, "use getelementptr, load, store or llvm.memcpy")
    operands, literals = _sort_operands(b, callee, args)
    check_operands(b, name, type, operands)
    for operand in operands[: _POINTER_OPERANDS.get(opcode, 0)]:
        if not operand.type.is_pointer or operand.type.space != operands[0].type.space:
            raise b.module.invalid(b.call, f"Op{name} needs pointers of one address space")
    if opcodes.is_integer_dot(opcode) and operands[0].type.lanes == 1 and not literals:
        raise b.module.invalid(b.call, f"Op{name} of two scalars needs their packed format")
    if opcodes.is_resize(opcode) and operands[0].type is type:
        return operands[0]  # A template may ask for this, and SPIR-V forbids it.
    if opcode in FLOAT_UPDATES:
        return atomic_update(b, FLOAT_UPDATES[opcode], operands)
    if opcode == op.AtomicCompareExchangeWeak:
        opcode = op.AtomicCompareExchange  # The same thing, and in every version.
    elif opcode in FLAG_OPERATIONS:
        operands[0] = b.pointing_at(operands[0], b.types.u32)
    elif opcode == op.CooperativeMatrixLengthKHR:
        operands = [b.types.operand(operands[0].type)]
    elif name.startswith(("CooperativeMatrixLoad", "CooperativeMatrixStore")):
        operands[0] = matrix_memory(b, callee, type, operands)
    elif opcode == op.SubgroupBlockReadINTEL:
        operands[0] = b.pointing_at(operands[0], type.scalar)
    elif opcode == op.SubgroupBlockWriteINTEL:
        operands[0] = b.pointing_at(operands[0], operands[1].type.scalar)
    elif opcode == op.PredicatedLoadINTEL:
        operands[0] = b.pointing_at(operands[0], type)
    elif opcode == op.PredicatedStoreINTEL:
        operands[0] = b.written_at(operands[0], operands[1].type)
    elif opcode == op.PtrDiff:
        operands[0] = _counted_pointer(b, callee, operands[0])
    elif opcode in POINTER_USERS:
        operands = typed_operands(b, callee, operands)
    elif opcode in _TAKE_BLOCKS:
        operands = block_operands(b, callee, operands)
    elif opcodes.is_relational(opcode):
        return _logical(b, opcode, type, operands)
    elif _has_unsigned_texel(callee):
        literals = with_sign(b, literals[0] if literals else 0, ImageOperands.ZeroExtend)
    result = b.emit(opcode, type, operands, literals)
    for suffix in callee.name.removeprefix("__spirv_").split("_")[1:]:
        if suffix == "sat" and opcode not in (op.SatConvertSToU, op.SatConvertUToS):
            result.decorate(Decoration.SaturatedConversion)
        elif suffix in ROUNDINGS:
            result.decorate(Decoration.FPRoundingMode, (ROUNDINGS.index(suffix),))
    return result


def _has_unsigned_texel(callee: Callee) -> bool:
    """Only the name says so. Its signed form is also written where the sign is not known."""
    if callee.opcode == op.ImageWrite:
        is_integer = callee.types[3].scalar.op == op.TypeInt
        return is_integer and len(callee.mangled) > 2 and not callee.is_signed(2)
    return callee.opcode in (op.ImageRead, op.ImageSampleExplicitLod) and "_Ru" in callee.name


def _counted_pointer(b: Lowering, callee: Callee, pointer: Inst) -> Inst:
    """The first operand of OpPtrDiff, whose result counts what that points at."""
    pointee = mangled_pointee(b, callee)
    if pointee is not None:
        return b.pointing_at(pointer, pointee)
    if pointer.op != op.UntypedVariableKHR:
        message = f"the name '{callee.function.name}' does not say what its pointers point at"
        raise b.refuse(message, "subtract the addresses as integers")
    return pointer


def _logical(b: Lowering, opcode: int, type: Type, operands: list[Inst]) -> Inst:
    """C++ has no vectors of bools, so these may be spelled with integers."""
    if opcode == op.Select:
        return b.select(b.is_true(operands[0]), operands[1], operands[2])
    if opcode in (op.Any, op.All) or opcodes.is_logical(opcode):
        operands = [b.is_true(value) for value in operands]
    return b.as_integer(b.emit(opcode, b.types.shaped_like(type, b.types.boolean), operands), type)


def _sort_operands(
    b: Lowering, callee: Callee, args: list[Inst]
) -> tuple[list[Inst], tuple[int, ...]]:
    """The arguments as ids and literals, by the grammar."""
    kinds = operand_kinds(callee.opcode)[::-1]
    operands: list[Inst] = []
    literals: list[int] = []
    is_alignment = False
    for value in args:
        if not kinds:
            raise b.module.invalid(b.call, f"'{callee.name}' is given too many arguments")
        kind = (kinds[-1] if kinds[-1].endswith("*") else kinds.pop()).rstrip("?*")
        if kind in ("IdScope", "IdMemorySemantics") and value.type is not b.types.u32:
            raise b.module.invalid(b.call, f"the {kind[2:]} operand of '{callee.name}' is no i32")
        if kind == "IdScope" and (known_bits(value) or 0) > Scope.Invocation:
            raise b.module.invalid(b.call, f"{known_bits(value)} is not a scope of kernels")
        if kind == "IdMemorySemantics" and ((known_bits(value) or 0) & _ORDERS).bit_count() > 1:
            raise b.module.invalid(b.call, "memory semantics may have only one order")
        if kind.startswith("Id"):
            operands.append(value)
        else:
            literals.append(b.literal(value, f"the {kind} operand"))
            if is_alignment and literals[-1].bit_count() != 1:
                raise b.module.invalid(b.call, f"the alignment {literals[-1]} is no power of two")
            is_alignment = kind == "MemoryAccess" and bool(literals[-1] & MemoryAccess.Aligned)
            following = parameter_kinds(kind, literals[-1])
            if following is None:
                raise b.module.invalid(b.call, f"{literals[-1]} is not a valid {kind}")
            kinds += following[::-1]
    if any(kind[-1] not in "?*" for kind in kinds):
        raise b.module.invalid(b.call, f"'{callee.name}' is given too few arguments")
    return operands, tuple(literals)


def _specialized(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    number, default = b.literal(args[0], "the id"), b.literal(args[1], "the default")
    type = callee.result
    by_default = b.specialized.setdefault(number, {})
    if by_default and next(iter(by_default.values())).type is not type:
        raise b.module.invalid(b.call, f"specialization constant {number} has two types")
    constant = by_default.get(default)
    if constant is None:
        if type.op == op.TypeBool:
            constant = Inst(op.SpecConstantTrue if default else op.SpecConstantFalse, type, [])
        else:
            constant = Inst(op.SpecConstant, type, [], b.constants.number(type, default).literals)
        constant.decorate(Decoration.SpecId, (number,))
        b.module.globals.append(constant)
        by_default[default] = constant
    return constant


def _specialized_composite(b: Lowering, type: Type, parts: list[Inst]) -> Inst:
    count = len(type.members) if type.op == op.TypeStruct else type.count
    if len(parts) != count or any(
        part.type is not type.member(at) for at, part in enumerate(parts)
    ):
        raise b.module.invalid(b.call, "the arguments are not the members of the result")
    if not all(is_constant(part) for part in parts):
        return b.construct(type, parts)
    constant = Inst(op.SpecConstantComposite, type, parts)
    b.module.globals.append(constant)
    return constant


def _sampler(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    literals = tuple([b.literal(value, "an argument") for value in args])
    return b.constants.get(op.ConstantSampler, callee.result, [], literals)
