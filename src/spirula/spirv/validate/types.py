"""The rules for declaring types and constants."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Capability, Dim, ImageFormat
from spirula.input.limits import ALWAYS_FITS
from spirula.ir import opcodes
from spirula.ir.constants import is_constant
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE
from spirula.ir.printer import enumerant_name, type_name
from spirula.ir.values import Inst, Type
from spirula.spirv.validate.listing import Listing, Statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_STORES_HALVES: Final[tuple[int, ...]] = (
    Capability.StorageBuffer16BitAccess, Capability.StoragePushConstant16,
    Capability.StorageInputOutput16, Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
)  # fmt: skip
_ANY_WIDTH: Final = Capability.ArbitraryPrecisionIntegersALTERA
_INTEGERS: Final[dict[int, tuple[int, ...]]] = {
    4: (Capability.Int4TypeINTEL, _ANY_WIDTH),
    8: (
        Capability.Int8,
        Capability.StorageBuffer8BitAccess,
        Capability.StoragePushConstant8,
        Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
    ),
    16: (Capability.Int16, *_STORES_HALVES),
    64: (Capability.Int64,),
}
_FLOATS: Final[dict[int, tuple[int, ...]]] = {
    16: (Capability.Float16, Capability.Float16Buffer, *_STORES_HALVES),
    64: (Capability.Float64,),
}
# DebugTypeComposite, DebugTypeInheritance and DebugFunction.
_MAY_REFER_AHEAD: Final = (10, 12, 20)
_ANY_LENGTH: Final[tuple[int, ...]] = (Capability.VectorAnyINTEL, Capability.LongVectorEXT)
_MAY_REPEAT: Final[tuple[int, ...]] = (
    op.TypeArray,
    op.TypeRuntimeArray,
    op.TypeStruct,
    op.TypePointer,
)
# What OpSpecConstantOp may wrap outside a kernel, beside integer and logical operations.
_SHADER_OPERATIONS: Final[tuple[int, ...]] = (
    op.SConvert, op.UConvert, op.FConvert, op.QuantizeToF16, op.VectorShuffle, op.CompositeExtract,
    op.CompositeInsert,
)  # fmt: skip


def check_type_declarations(listing: Listing) -> None:
    declared: set[tuple[int, ...]] = set()
    for statement in listing.statements:
        opcode = statement.op
        fault = ""
        if opcode == op.Function:
            break
        if opcodes.is_core_type(opcode):
            type = listing.decoder.meaning(statement.words[0])
            assert isinstance(type, Type)
            key = (opcode, *statement.words[1:])
            if key in declared and opcode not in _MAY_REPEAT:
                raise listing.invalid(statement, f"the type {type_name(type)} is declared twice")
            declared.add(key)
            fault = _type_fault(listing, type)
            if len(type.members) > ALWAYS_FITS or type.depth > ALWAYS_FITS:
                _warn_of_excess(listing, statement, type)
        elif opcode == op.TypeForwardPointer:
            pointer = listing.decoder.meaning(statement.words[0])
            if not isinstance(pointer, Type) or [pointer.space] != statement.words[1:]:
                fault = "OpTypeForwardPointer needs a pointer type of its storage class"
        elif op.Constant <= opcode <= op.SpecConstantOp:
            fault = _constant_fault(listing, statement)
        if fault:
            raise listing.invalid(statement, fault)
    for inst in listing.module.globals:
        if inst.op == op.ExtInst and _refers_ahead(listing, inst):
            raise listing.invalid_at(inst, "an operand is used before it is defined")


def _warn_of_excess(listing: Listing, statement: Statement, type: Type) -> None:
    from spirula.spirv.universal_limits import Judge

    types = listing.module.types
    at = Inst(type.op, types.void, [types.operand(type)])
    at.source_pos = statement.source_pos
    Judge(listing.module, refuses=False).check_type(at, type)


def _refers_ahead(listing: Listing, inst: Inst) -> bool:
    """OpenCL's debug information lets a few instructions do so. Other sets have another opcode."""
    name = listing.decoder.text_of(inst.args[0])
    if not name.startswith("NonSemantic.") and inst.literals[0] in _MAY_REFER_AHEAD:
        return False
    return any(arg.source_pos >= inst.source_pos for arg in inst.args)


def _type_fault(listing: Listing, type: Type) -> str:
    needed: tuple[int, ...] = ()
    if type.op == op.TypeInt:
        if type.signed and listing.has(Capability.Kernel):
            return "a kernel's integer types have no sign"
        needed = () if type.width == 32 else _INTEGERS.get(type.width, (_ANY_WIDTH,))
    elif type.op == op.TypeFloat and len(type.literals) == 1:
        needed = _FLOATS.get(type.width, ())
    elif type.op == op.TypeVector:
        if type.element.is_pointer:
            needed = (Capability.MaskedGatherScatterINTEL,)
        elif type.count > 4:
            needed = (Capability.Vector16, *_ANY_LENGTH) if type.count in (8, 16) else _ANY_LENGTH
    elif type.op == op.TypeImage:
        dim, _, _, _, sampled, format = type.literals[:6]
        if dim == Dim.SubpassData and (sampled != 2 or format != ImageFormat.Unknown):
            return "a subpass input has Sampled 2 and no format"
    elif type.op == op.TypeSampledImage and type.element.literals[4] == 2:
        return "a storage image cannot be sampled"
    if needed and listing.capabilities.isdisjoint(needed):
        if type.width == 16 and _has_amd_types(listing):
            return ""
        return f"{type_name(type)} needs the capability {enumerant_name('Capability', needed[0])}"
    return ""


def _has_amd_types(listing: Listing) -> bool:
    """These extensions give 16-bit numbers with no capability."""
    return any(name.startswith("SPV_AMD_gpu_shader_") for name in listing.module.extensions)


def _constant_fault(listing: Listing, statement: Statement) -> str:
    opcode, words = statement.op, statement.words
    constant = listing.decoder.meaning(words[1])
    if not isinstance(constant, Inst):
        return ""
    type = constant.type
    if opcode in (op.Constant, op.SpecConstant) and 0 < type.width < 32:
        full = (_INTEGERS if type.op == op.TypeInt else _FLOATS).get(type.width, ())[:1]
        is_plain = type.width >= 8 and len(type.literals) == (2 if type.op == op.TypeInt else 1)
        if (
            full
            and is_plain
            and listing.has(Capability.Shader)
            and not listing.has(*full)
            and not _has_amd_types(listing)
        ):
            return f"a constant needs the capability {enumerant_name('Capability', full[0])}"
        is_negative = type.signed and words[2] >> (type.width - 1) & 1
        if words[2] >> type.width != (0xFFFFFFFF >> type.width if is_negative else 0):
            return f"the number does not fit {type_name(type)}"
    elif opcode == op.ConstantNull:
        if opcodes.is_image_or_sampler_type(type.op) or type.op == op.TypeRuntimeArray:
            return f"{type_name(type)} has no null value"
    elif opcode == op.SpecConstantOp and not listing.has(Capability.Kernel):
        wrapped = words[2]
        is_integral = op.SNegate <= wrapped <= op.Not and type.scalar.op != op.TypeFloat
        if not (is_integral or wrapped in _SHADER_OPERATIONS or wrapped >= FIRST_VENDOR_OPCODE):
            return "a shader's OpSpecConstantOp cannot wrap this operation"
    elif opcode in (op.ConstantComposite, op.SpecConstantComposite):
        for part in constant.args:
            if not (is_constant(part) or part.type.is_pointer or part.op >= FIRST_VENDOR_OPCODE):
                return "the parts of a constant must be constants"
    return ""
