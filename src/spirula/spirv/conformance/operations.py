"""The finer rules for single instructions: signs, storage classes, scopes and alignments."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.grammar.enums import (
    AddressingModel,
    Capability,
    MemoryAccess,
    MemorySemantics,
    Scope,
    StorageClass,
)
from spirula.ir.constants import is_constant
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst, Type
from spirula.spirv.conformance.listing import Listing
from spirula.spirv.shapes import FIRST_VENDOR_OPCODE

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


def check_operations(listing: Listing) -> None:
    for function in listing.module.functions:
        for inst in function.instructions():
            wanted = _wanted(listing, inst)
            if wanted:
                prefix = "" if inst.op > 0xFFFF else "Op"
                raise listing.invalid_at(inst, f"{prefix}{opcode_name(inst.op)} needs {wanted}")


def _wanted(listing: Listing, inst: Inst) -> str:
    opcode = inst.op
    if opcode == op.Load or opcode == op.Store:
        return _access(inst)
    if op.AccessChain <= opcode <= op.InBoundsAccessChain:
        return _indices(listing, inst)
    if opcode in _UNSIGNED and inst.type.scalar.signed:
        return "an unsigned result"
    if opcode in (op.UDiv, op.UMod, op.BitReverse):
        return "" if all(arg.type is inst.type for arg in inst.args) else "operands of its type"
    if op.UConvert <= opcode <= op.Bitcast:
        return _conversion(listing, inst)
    if opcode == op.Select or opcode == op.Phi:
        return _choice(listing, inst)
    if opcode == op.CompositeConstruct and inst.type.op == op.TypeVector and len(inst.args) < 2:
        return "two parts or more"
    if opcode == op.CompositeExtract or opcode == op.CompositeInsert:
        return "" if inst.literals else "an index"
    if opencl_std.vloadn <= opcode <= opencl_std.vstorea_halfn_r:
        is_size = inst.args[-2].type.width == listing.module.types.pointer_width
        return "" if is_size else "an offset as wide as a pointer"
    if op.ControlBarrier <= opcode <= op.GroupNonUniformQuadSwap:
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
    if result.op >= FIRST_VENDOR_OPCODE or operand.op >= FIRST_VENDOR_OPCODE:
        return ""
    if opcode <= op.FConvert:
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
        if result.is_pointer and operand.is_pointer:
            return "" if result.space == operand.space else "pointers of one storage class"
        return "" if op.TypeInt in (result.op, operand.op) else "a pointer and an integer"
    return ""


def _generic_cast(generic: Type, named: Type) -> str:
    is_named = named.space in _BEHIND_GENERIC or named.space >= FIRST_VENDOR_OPCODE
    if generic.space != StorageClass.Generic or not is_named:
        return "a Generic pointer, and one to Workgroup, CrossWorkgroup or Function storage"
    return "" if generic.members == named.members else "pointers to one type"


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
    for kind, arg in zip(kinds, inst.args, strict=False):
        if kind != "IdScope" and kind != "IdMemorySemantics":
            continue
        if arg.type.op != op.TypeInt or arg.type.width != 32:
            return "32-bit integers as its scopes and memory semantics"
        if not is_constant(arg) and listing.has(Capability.Shader):
            return "constants as its scopes and memory semantics"
        value = arg.literals[0] if arg.op == op.Constant else 0
        if (
            kind == "IdMemorySemantics"
            and value & MemorySemantics.UniformMemory
            and not listing.has(Capability.Shader)
        ):
            return "the capability Shader for the semantics UniformMemory"
        if kind == "IdScope" and value > Scope.ShaderCallKHR:
            return f"a scope, which {value} is not"
        if kind == "IdScope" and inst.op >= op.GroupNonUniformElect and arg.op == op.Constant:
            return "" if value in (Scope.Workgroup, Scope.Subgroup) else "a workgroup or subgroup"
    if inst.op == op.GroupAsyncCopy:
        target, source = inst.args[1].type, inst.args[2].type
        spaces = sorted([target.space, source.space])
        if spaces != [StorageClass.Workgroup, StorageClass.CrossWorkgroup]:
            return "one pointer to Workgroup and one to CrossWorkgroup storage"
        if target.members != source.members or (target.members and not target.element.scalar.width):
            return "pointers to numbers of one type"
    elif op.AtomicExchange < inst.op <= op.AtomicXor and inst.type.op != op.TypeInt:
        return "an integer"
    return ""
