"""The finer rules for single instructions: signs, storage classes, scopes and alignments."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.grammar.enums import (
    AccessQualifier,
    AddressingModel,
    Capability,
    MemoryAccess,
    MemorySemantics,
    Scope,
    StorageClass,
)
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.input.limits import ALWAYS_FITS, MAX_GLOBAL_VARIABLES
from spirula.ir import opcodes
from spirula.ir.constants import is_constant
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE, is_variable
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst, Type
from spirula.spirv.validate.listing import Listing
from spirula.verify.types import has_unknown_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# fmt: off
_READ_ONLY: Final[tuple[int, ...]] = (
    StorageClass.UniformConstant, StorageClass.Input, StorageClass.PushConstant,
)
_BEHIND_GENERIC: Final[tuple[int, ...]] = (
    StorageClass.Workgroup, StorageClass.CrossWorkgroup, StorageClass.Function,
)
_UNSIGNED: Final[tuple[int, ...]] = (op.UDiv, op.UMod, op.UConvert, op.ConvertFToU)
_VARIABLE_POINTERS: Final[tuple[int, ...]] = (
    Capability.VariablePointers, Capability.VariablePointersStorageBuffer,
)
# fmt: on
_RELEASE: Final = MemorySemantics.Release
_BOTH: Final = MemorySemantics.AcquireRelease
_ORDERS: Final = MemorySemantics.Acquire | _RELEASE | _BOTH | MemorySemantics.SequentiallyConsistent
# OutputMemory, MakeAvailable, MakeVisible and Volatile.
_VULKAN_SEMANTICS: Final = 0xF000


def check_operations(listing: Listing) -> None:
    for function in listing.module.functions:
        for inst in function.instructions():
            wanted = "" if has_unknown_type(inst) else _wanted(listing, inst)
            if wanted:
                prefix = "" if opcodes.is_extended(inst.op) else "Op"
                raise listing.invalid_at(inst, f"{prefix}{opcode_name(inst.op)} needs {wanted}")
            if len(inst.args) > ALWAYS_FITS or len(inst.literals) > ALWAYS_FITS:
                from spirula.spirv.universal_limits import Judge

                Judge(listing.module, refuses=False).check_instruction(inst)
    if len(listing.statements) > MAX_GLOBAL_VARIABLES:
        _warn_of_many_variables(listing)


def _warn_of_many_variables(listing: Listing) -> None:
    from spirula.spirv.universal_limits import Judge

    judge = Judge(listing.module, refuses=False)
    global_count = local_count = 0
    for statement in listing.statements:
        variable = (
            listing.decoder.meaning(statement.words[1]) if is_variable(statement.op) else None
        )
        if isinstance(variable, Inst):
            if variable.type.space == StorageClass.Function:
                local_count += 1
            else:
                global_count += 1
            judge.check_variables(variable, global_count, local_count)


def _wanted(listing: Listing, inst: Inst) -> str:
    opcode = inst.op
    if opcode == op.Load or opcode == op.Store:
        return _access(inst)
    if opcode in (op.AccessChain, op.InBoundsAccessChain):
        return _indices(listing, inst)
    if opcode in _UNSIGNED and inst.type.scalar.signed:
        return "an unsigned result"
    if opcode in (op.UDiv, op.UMod, op.BitReverse):
        return "" if all(arg.type is inst.type for arg in inst.args) else "operands of its type"
    if op.UConvert <= opcode <= op.Bitcast:
        return _conversion(listing, inst)
    if opcode == op.Select or opcode == op.Phi:
        return _choice(listing, inst)
    is_offset = opcode in (op.PtrAccessChain, op.InBoundsPtrAccessChain)
    if is_offset and listing.module.addressing == AddressingModel.Logical:
        is_allowed = listing.has(*_VARIABLE_POINTERS, Capability.PhysicalStorageBufferAddresses)
        return "" if is_allowed else "physical addressing or variable pointers"
    if opcode == op.Variable and inst.type.element.is_pointer:
        is_logical = listing.module.addressing == AddressingModel.Logical
        is_allowed = not is_logical or listing.has(*_VARIABLE_POINTERS)
        return "" if is_allowed else "physical addressing or variable pointers to hold a pointer"
    if opcode == op.CompositeConstruct and inst.type.op == op.TypeVector and len(inst.args) < 2:
        return "two parts or more"
    if opcodes.is_vector_transfer(opcode):
        is_size = inst.args[-2].type.width == listing.module.types.pointer_width
        return "" if is_size else "an offset as wide as a pointer"
    if opcode == opencl_std.printf and inst.args[0].type.members:
        format = inst.args[0].type.element
        is_text = (format.element if format.op == op.TypeArray else format).width == 8
        return "" if is_text else "a pointer to bytes as its format"
    if op.ControlBarrier <= opcode <= 0xFFFF and opcode in INSTRUCTIONS:
        return _synchronization(listing, inst)
    return ""


def _access(inst: Inst) -> str:
    if inst.op == op.Store and inst.args[0].type.space in _READ_ONLY:
        return "a pointer to storage that can be written"
    if inst.type.op == op.TypeRuntimeArray or inst.args[-1].type.op == op.TypeRuntimeArray:
        return "a value of fixed size"
    if len(inst.literals) > 1 and inst.literals[0] & MemoryAccess.Aligned:
        alignment = inst.literals[1]
        if alignment == 0 or alignment & (alignment - 1):
            return "a power of two as its alignment"
    return ""


def _indices(listing: Listing, inst: Inst) -> str:
    if listing.module.addressing == AddressingModel.Logical:
        for index in inst.args[1:]:
            is_signed = index.op == op.Constant and index.type.signed
            if is_signed and index.literals[0] >> (index.type.width - 1):
                return "indices that are not negative"
    return ""


def _conversion(listing: Listing, inst: Inst) -> str:
    opcode = inst.op
    result, operand = inst.type.scalar, inst.args[0].type.scalar
    if opcode <= op.FConvert and result.width:
        is_same = result.width == operand.width and result.literals[1:] == operand.literals[1:]
        is_same = is_same or (opcode != op.FConvert and result.width == operand.width)
        return "a result of another width" if is_same else ""
    if opcode == op.PtrCastToGeneric:
        return _generic_cast(result, operand)
    if opcode == op.GenericCastToPtr or opcode == op.GenericCastToPtrExplicit:
        if inst.literals and inst.literals[0] != result.space:
            return "a result in the storage class that it names"
        return _generic_cast(operand, result)
    if opcode == op.Bitcast and (result.is_pointer or operand.is_pointer):
        if (
            listing.module.addressing == AddressingModel.Logical
            and result.op == op.TypePointer
            and operand.op == op.TypePointer
        ):
            return "physical addressing to cast a pointer"
        if result.is_pointer and operand.is_pointer and result.space != operand.space:
            return "pointers of one storage class"
    return ""


def _generic_cast(generic: Type, named: Type) -> str:
    if named.space not in _BEHIND_GENERIC and named.space < FIRST_VENDOR_OPCODE:
        return "a pointer to Workgroup, CrossWorkgroup or Function storage"
    is_typed = generic.op == named.op == op.TypePointer
    return "pointers to one type" if is_typed and generic.element is not named.element else ""


def _choice(listing: Listing, inst: Inst) -> str:
    type = inst.type
    if type.is_pointer:
        is_logical = listing.module.addressing == AddressingModel.Logical
        if is_logical and listing.capabilities.isdisjoint(_VARIABLE_POINTERS):
            return "the capability VariablePointers to choose among pointers"
        return ""
    if inst.op == op.Phi or listing.module.version >= 0x10400 or type.op > op.TypePipe:
        return ""
    if not type.scalar.width or inst.args[0].type.lanes != type.lanes:
        return "SPIR-V 1.4 to choose among composites by one bool"
    return ""


def _synchronization(listing: Listing, inst: Inst) -> str:
    kinds = listing.decoder.shape(inst.op).kinds
    for position, (kind, arg) in enumerate(zip(kinds, inst.args, strict=False)):
        if kind != "IdScope" and kind != "IdMemorySemantics":
            continue
        if arg.type.op != op.TypeInt or arg.type.width != 32:
            return "32-bit integers as its scopes and memory semantics"
        if not is_constant(arg) and listing.has(Capability.Shader):
            return "constants as its scopes and memory semantics"
        if arg.op == op.Constant:
            value = arg.literals[0]
            is_scope = kind == "IdScope"
            wanted = _scope(inst, value) if is_scope else _semantics(listing, inst, position, value)
            if wanted:
                return wanted
    if inst.op == op.GroupAsyncCopy:
        return _async_copy(inst.args[1].type, inst.args[2].type)
    if opcodes.is_pipe_transfer(inst.op):
        is_read = inst.op in (op.ReadPipe, op.ReservedReadPipe)
        if inst.args[0].type.literals[0] != (
            AccessQualifier.ReadOnly if is_read else AccessQualifier.WriteOnly
        ):
            return f"a pipe that is only {'read' if is_read else 'written'}"
        return "" if inst.args[-3].type.space == StorageClass.Generic else "a Generic pointer"
    is_arithmetic = op.AtomicExchange < inst.op <= op.AtomicXor
    return "an integer" if is_arithmetic and inst.type.op != op.TypeInt else ""


def _scope(inst: Inst, scope: int) -> str:
    is_subgroup = opcodes.is_non_uniform_group(inst.op)
    if is_subgroup and scope not in (Scope.Workgroup, Scope.Subgroup):
        return "a workgroup or a subgroup as its scope"
    return f"a scope, which {scope} is not" if scope > Scope.ShaderCallKHR else ""


def _semantics(listing: Listing, inst: Inst, position: int, bits: int) -> str:
    order = bits & _ORDERS
    if order & (order - 1):
        return "at most one memory order"
    # The second semantics of a comparison are for the case in which it only loads.
    if (inst.op == op.AtomicLoad or (position == 3 and inst.op <= op.AtomicXor)) and order in (
        _RELEASE,
        _BOTH,
    ):
        return "an order that does not release, as it only loads"
    if inst.op == op.AtomicStore and order in (MemorySemantics.Acquire, _BOTH):
        return "an order that does not acquire, as it only stores"
    if bits & MemorySemantics.UniformMemory and not listing.has(Capability.Shader):
        return "the capability Shader for the semantics UniformMemory"
    if bits & _VULKAN_SEMANTICS and not listing.has(Capability.VulkanMemoryModel):
        return "the capability VulkanMemoryModel for these memory semantics"
    return ""


def _async_copy(target: Type, source: Type) -> str:
    if sorted([target.space, source.space]) != [
        StorageClass.Workgroup,
        StorageClass.CrossWorkgroup,
    ]:
        return "one pointer to Workgroup and one to CrossWorkgroup storage"
    if target.members != source.members or (target.members and not target.element.scalar.width):
        return "pointers to numbers of one type"
    return ""
