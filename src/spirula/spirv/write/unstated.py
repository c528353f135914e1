"""What types and instructions need by the specification's text, though not by its grammar."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import (
    AccessQualifier,
    Capability,
    Dim,
    FPEncoding,
    GroupOperation,
    ImageFormat,
    ImageOperands,
)
from spirula.ir import opcodes
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.printer import opcode_name, type_name
from spirula.ir.values import Inst, Type, unpack_string
from spirula.spirv.write.requirements import Requirements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# A shader that only loads and stores narrow numbers declares one of these instead.
_STORAGE_8: Final[tuple[int, ...]] = (
    Capability.StorageBuffer8BitAccess,
    Capability.StoragePushConstant8,
    Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
)
_STORAGE_16: Final[tuple[int, ...]] = (
    Capability.StorageBuffer16BitAccess,
    Capability.StoragePushConstant16,
    Capability.StorageInputOutput16,
    Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
)
_STORAGE_IMAGES: Final = {
    Dim.Dim1D: Capability.Image1D,
    Dim.Rect: Capability.ImageRect,
    Dim.Buffer: Capability.ImageBuffer,
}
_FLOAT_ATOMIC_ADD: Final = {
    16: Capability.AtomicFloat16AddEXT,
    32: Capability.AtomicFloat32AddEXT,
    64: Capability.AtomicFloat64AddEXT,
}
_FLOAT_ATOMIC_MIN_MAX: Final = {
    16: Capability.AtomicFloat16MinMaxEXT,
    32: Capability.AtomicFloat32MinMaxEXT,
    64: Capability.AtomicFloat64MinMaxEXT,
}


def require_for_type(needs: Requirements, type: Type) -> None:
    if type.op == op.TypeInt:
        _integer(needs, type)
    elif type.op == op.TypeFloat:
        _floating(needs, type)
    elif type.op == op.TypeVector:
        _vector(needs, type)
    elif type.op == op.TypeImage:
        _image(needs, type)
    elif type.op == op.TypeCooperativeMatrixKHR:
        _matrix(needs, type.element)
    elif type.op == op.TypeArray and not type.count and not type.args:
        raise needs.refusal("SPIR-V has no array of length 0", "give the array an element")


def _declared(needs: Requirements, *capabilities: int) -> bool:
    for capability in capabilities:
        if capability in needs.module.capabilities:
            return True
    return False


def _integer(needs: Requirements, type: Type) -> None:
    what = f"an integer of {type.width} bits"
    if type.width == 8:
        needs.capability(what, Capability.Int8, *_STORAGE_8)
    elif type.width == 16:
        needs.capability(what, Capability.Int16, *_STORAGE_16)
    elif type.width == 64:
        needs.capability(what, Capability.Int64)
    elif type.width == 4 and (
        needs.allows("SPV_INTEL_int4") or _declared(needs, Capability.Int4TypeINTEL)
    ):
        needs.capability(what, Capability.Int4TypeINTEL)
    elif type.width != 32 and not _declared(needs, Capability.ArbitraryPrecisionIntegersALTERA):
        if not needs.allows("SPV_INTEL_arbitrary_precision_integers"):
            raise needs.refusal(f"SPIR-V does not have {what}", "use 8, 16, 32 or 64 bits")
        needs.capability(what, Capability.ArbitraryPrecisionIntegersALTERA)


def _matrix(needs: Requirements, element: Type) -> None:
    what = f"a cooperative matrix of {type_name(element)}"
    if element.op == op.TypeInt and element.width == 4:
        needs.capability(what, Capability.Int4CooperativeMatrixINTEL)
    elif element.op == op.TypeFloat and len(element.literals) > 1:
        if element.width == 8:
            needs.capability(what, Capability.Float8CooperativeMatrixEXT)
        else:
            needs.capability(what, Capability.BFloat16CooperativeMatrixKHR)


def _floating(needs: Requirements, type: Type) -> None:
    what = f"a float of {type.width} bits"
    if len(type.literals) > 1:
        if type.literals[1] == FPEncoding.BFloat16KHR:
            needs.capability("bfloat16", Capability.BFloat16TypeKHR)
    elif type.width == 16 and needs.module.is_kernel:
        needs.capability(what, Capability.Float16Buffer, Capability.Float16)
    elif type.width == 16:
        needs.capability(what, Capability.Float16, *_STORAGE_16)
    elif type.width == 64:
        needs.capability(what, Capability.Float64)
    elif type.width != 32:
        raise needs.refusal(f"SPIR-V does not have {what}", "use 16, 32 or 64 bits")


def is_half(type: Type) -> bool:
    return type.op == op.TypeFloat and type.width == 16 and len(type.literals) == 1


def require_half_values(needs: Requirements) -> None:
    """Float16Buffer lets a kernel point at halves, but not hold one."""
    needs.capability("a value of 16-bit floating point", Capability.Float16)


def _vector(needs: Requirements, type: Type) -> None:
    if type.element.is_pointer and needs.allows("SPV_INTEL_masked_gather_scatter"):
        needs.capability("a vector of pointers", Capability.MaskedGatherScatterINTEL)
    elif not type.element.width and not _declared(needs, Capability.MaskedGatherScatterINTEL):
        message = f"SPIR-V has no vector of {type_name(type.element)}"
        raise needs.refusal(message, "use an array, or a vector of integers")
    if 2 <= type.count <= 4 or _declared(
        needs, Capability.VectorAnyINTEL, Capability.LongVectorEXT
    ):
        return
    what = f"a vector of {type.count} components"
    if type.count in (8, 16):
        needs.capability(what, Capability.Vector16)
    elif needs.allows("SPV_EXT_long_vector"):
        needs.capability(what, Capability.LongVectorEXT)
    else:
        raise needs.refusal(f"SPIR-V has no {what[2:]}", "use 2, 3, 4, 8 or 16 components")


def _image(needs: Requirements, type: Type) -> None:
    dim, _, arrayed, multisampled, sampled = type.literals[:5]
    if needs.module.is_kernel:
        needs.capability("an image", Capability.ImageBasic)
        if type.literals[6:] == (AccessQualifier.ReadWrite,):
            needs.capability("a read-write image", Capability.ImageReadWrite)
        return
    is_storage = sampled == 2 and dim != Dim.SubpassData
    if type.element.op == op.TypeInt and type.element.width == 64:
        needs.capability("an image of 64-bit integers", Capability.Int64ImageEXT)
    if dim == Dim.Cube and arrayed:
        capability = Capability.ImageCubeArray if is_storage else Capability.SampledCubeArray
        needs.capability(f"the cube array {type_name(type)}", capability)
    if is_storage and dim in _STORAGE_IMAGES:
        needs.capability(f"the storage image {type_name(type)}", _STORAGE_IMAGES[dim])
    if is_storage and multisampled:
        needs.capability("a multisampled storage image", Capability.StorageImageMultisample)
        if arrayed:
            needs.capability("a multisampled storage image array", Capability.ImageMSArray)


def require_for_instruction(needs: Requirements, inst: Inst) -> None:
    """Runs on every instruction, so the common ones leave after a few comparisons."""
    opcode = inst.op
    if opcode < op.AtomicLoad:
        if opcode == op.Select:
            _select(needs, inst)
        elif op.ImageSampleExplicitLod <= opcode <= op.ImageQueryLevels:
            _image_operation(needs, inst)
        elif opcode == op.Bitcast:
            _bitcast(needs, inst)
        elif opcode == op.CopyMemory or opcode == op.CopyMemorySized:
            _copy(needs, inst)
        elif opcode == op.Dot and len(inst.type.literals) > 1:
            needs.capability("a dot product of bfloat16", Capability.BFloat16DotProductKHR)
        elif opcode == op.SpecConstantOp:
            _constant_operation(needs, inst)
        elif opcode == op.ExtInstImport:
            _instruction_set(needs, unpack_string(inst.literals))
    elif opcode <= op.AtomicXor:
        value = inst.args[-1].type if opcode == op.AtomicStore else inst.type
        if value.width == 64 and value.op == op.TypeInt:
            needs.capability("a 64-bit atomic operation", Capability.Int64Atomics)
    elif op.GroupNonUniformBroadcast <= opcode <= op.GroupNonUniformQuadBroadcast:
        _subgroup(needs, inst)
    elif opcodes.is_integer_dot(opcode):
        _dot_product(needs, inst)
    elif opcode in (op.AtomicFAddEXT, op.AtomicFMinEXT, op.AtomicFMaxEXT):
        _float_atomic(needs, inst)


def _select(needs: Requirements, inst: Inst) -> None:
    type = inst.type
    if type.width or type.is_pointer:
        return
    if type.op != op.TypeVector:
        needs.newer("OpSelect on a composite", 0x10400)
    elif inst.args[0].type.op != op.TypeVector:
        needs.newer("OpSelect of vectors by one bool", 0x10400)


def _bitcast(needs: Requirements, inst: Inst) -> None:
    result, operand = inst.type, inst.args[0].type
    if result.is_pointer != operand.is_pointer and result.lanes != operand.lanes:
        what = "OpBitcast between a pointer and a vector"
        needs.newer(what, 0x10500, "SPV_KHR_physical_storage_buffer")


def _copy(needs: Requirements, inst: Inst) -> None:
    # Of the parameters of the first mask, only an alignment is a literal.
    if inst.literals and len(inst.literals) > 1 + (inst.literals[0] >> 1 & 1):
        needs.newer("a copy with a memory access mask for each side", 0x10400)


def _constant_operation(needs: Requirements, inst: Inst) -> None:
    opcode: i64 = inst.literals[0]
    needs.opcode(opcode)
    if opcode == op.UConvert and not needs.module.is_kernel:
        needs.newer("a constant OpUConvert", 0x10400, "SPV_AMD_gpu_shader_int16")
    elif opcode == op.Select:
        _select(needs, inst)


def _instruction_set(needs: Requirements, name: str) -> None:
    if name.startswith("NonSemantic."):
        needs.newer(f"the instruction set {name}", 0x10600, "SPV_KHR_non_semantic_info")
    elif name.startswith("SPV_AMD_"):
        needs.newer(f"the instruction set {name}", 0, name)


def _image_operation(needs: Requirements, inst: Inst) -> None:
    opcode = inst.op
    if needs.module.is_kernel:
        has_level = bool(inst.literals) and known_bits(inst.args[-1]) != 0
        if opcode == op.ImageQueryLevels or (
            has_level and inst.literals[0] & (ImageOperands.Lod | ImageOperands.Grad)
        ):
            needs.capability("a level of detail", Capability.ImageMipmap)
    elif opcode == op.ImageRead or opcode == op.ImageWrite:
        image = inst.args[0].type.literals
        if image[5] == ImageFormat.Unknown and image[0] != Dim.SubpassData:
            capability = Capability.StorageImageWriteWithoutFormat
            if opcode == op.ImageRead:
                capability = Capability.StorageImageReadWithoutFormat
            needs.capability(f"Op{opcode_name(opcode)} with no image format", capability)


def _subgroup(needs: Requirements, inst: Inst) -> None:
    opcode = inst.op
    if opcode == op.GroupNonUniformBroadcast or opcode == op.GroupNonUniformQuadBroadcast:
        if not is_constant(inst.args[-1]):
            needs.newer("a broadcast from an invocation that is not constant", 0x10500)
    elif opcode >= op.GroupNonUniformIAdd and inst.literals[0] <= GroupOperation.ExclusiveScan:
        needs.capability("a subgroup reduction or scan", Capability.GroupNonUniformArithmetic)


def _dot_product(needs: Requirements, inst: Inst) -> None:
    type = inst.args[0].type
    if type.op != op.TypeVector:
        needs.capability("a packed dot product", Capability.DotProductInput4x8BitPacked)
    elif type.count == 4 and type.element.width == 8:
        alternatives = (Capability.DotProductInput4x8Bit, Capability.DotProductInputAll)
        needs.capability("a dot product of four bytes", *alternatives)
    else:
        needs.capability("an integer dot product", Capability.DotProductInputAll)


def _float_atomic(needs: Requirements, inst: Inst) -> None:
    by_width = _FLOAT_ATOMIC_ADD if inst.op == op.AtomicFAddEXT else _FLOAT_ATOMIC_MIN_MAX
    what = f"Op{opcode_name(inst.op)} on {type_name(inst.type)}"
    needs.capability(what, by_width.get(inst.type.width, Capability.AtomicFloat16VectorNV))
