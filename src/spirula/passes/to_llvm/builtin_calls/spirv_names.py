"""`__spirv_Name` and `__spirv_ocl_name`, which spell any instruction of the grammar as a call."""

from __future__ import annotations

from spirula.builtins.execution import FLAG_OPERATIONS
from spirula.builtins.operand_kinds import operand_kinds, parameter_kinds
from spirula.grammar import glsl_std, op, opencl_std
from spirula.grammar.enums import FunctionControl, StorageClass
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.ir import opcodes
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.names import source_name
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The operands that llvm-spirv takes as unsigned, by the instruction's name or a part of it.
_LETTERS: Final = [
    ("ocl_u_", "u"),
    ("ocl_s_upsample", "su"),
    ("AtomicUM", "ussu"),
    ("GroupUM", "ssu"),
    ("GroupNonUniformUM", "ssu"),
    ("GroupNonUniformInverseBallot", "su"),
    ("GroupNonUniformBallotBitCount", "ssu"),
    ("GroupNonUniformBallot", "su"),
    ("GroupNonUniformBroadcast", "ssu"),
    ("GroupNonUniformShuffle", "ssu"),
    ("GroupNonUniform", "sssu"),
    ("SubgroupShuffleDown", "ssu"),
    ("SubgroupShuffleUp", "ssu"),
    ("SubgroupShuffle", "su"),
    ("SubgroupBlockRead", "k"),
    ("SubgroupBlock", "u"),
    ("SubgroupImageBlockWrite", "ssu"),
    ("SubgroupImageMediaBlockWrite", "ssssu"),
    ("ConvertUToF", "u"),
    ("UConvert", "u"),
    ("SatConvertUToS", "u"),
    ("BitFieldInsert", "ssu"),
    ("BitFieldSExtract", "su"),
    ("BitFieldUExtract", "u"),
    ("UDot", "u"),
    ("SUDot", "sus"),
    ("EnqueueMarker", "sus"),
]
# The parameters of these do not tell the type of the result, so the name does.
_NAMING_RESULT: Final = (
    "ocl_vload", "ImageRead", "ImageSample", "ImageQuerySize", "SubgroupBlockRead", "ReadClock",
    "SubgroupImageBlockRead", "SubgroupImageMediaBlockRead", "CooperativeMatrixLoad", "SDot",
    "UDot", "SUDot", "ConvertHandle", "CreatePipeFromPipeStorage", "CompositeConstruct",
)  # fmt: skip
_CAST_SUFFIXES: Final = {
    StorageClass.CrossWorkgroup: "_ToGlobal",
    StorageClass.Workgroup: "_ToLocal",
    StorageClass.Function: "_ToPrivate",
}


def spell_spirv_name(b: Speller, inst: Inst) -> Inst:
    opcode = inst.op
    if opcode not in INSTRUCTIONS or opcode >= glsl_std.FIRST:
        raise b.refuse("the instruction has no spelling in LLVM IR", "use those of OpenCL.std")
    name = ("ocl_" if opcode >= opencl_std.FIRST else "") + INSTRUCTIONS[opcode][0]
    if opcode == opencl_std.printf:
        from spirula.passes.to_llvm.builtin_calls.runtime import call_printf

        symbol = b.mangled("__spirv_ocl_printf", [inst.args[0].type], "K", b.types.u8)
        return call_printf(b, symbol + "z", inst)
    args = _arguments(b, inst)
    if op.Any <= opcode <= op.SignBitSet:
        return _logical(b, f"__spirv_{name}", inst)
    letters = _letters(name, inst)
    symbol = f"__spirv_{name}{_suffix(name, inst)}"
    if inst.type.op == op.TypeStruct:
        return b.call_into(symbol, inst.type, args, letters)
    return b.call(symbol, inst.type, args, letters, _control(inst), _pointee(b, inst))


def _logical(b: Speller, symbol: str, inst: Inst) -> Inst:
    """C++ has no vectors of bools, so they go as vectors of bytes."""
    value = inst.args[0]
    if inst.op in (op.Any, op.All):
        value = b.as_integer(value, b.types.u8, -1)
    if inst.type.op != op.TypeVector:
        return b.call(symbol, inst.type, [value], "s", FunctionControl.Const)
    lanes = b.types.vector(b.types.u8, inst.type.count)
    return b.is_true(b.call(symbol, lanes, [value], "s", FunctionControl.Const))


def _letters(name: str, inst: Inst) -> str:
    if inst.op == op.ImageWrite and _is_unsigned(inst):
        return "ssus"
    for start, letters in _LETTERS:
        if name.startswith(start):
            return letters
    return "s"


def _is_unsigned(inst: Inst) -> bool:
    """Whether the result is, or the texel that is written."""
    if inst.op in (op.ImageRead, op.ImageWrite, op.ImageSampleExplicitLod):
        from spirula.passes.to_llvm.builtin_calls.images import is_unsigned_texel

        return is_unsigned_texel(inst)
    return inst.op in (op.UDot, op.UDotAccSat, op.ReadClockKHR)


def _suffix(name: str, inst: Inst) -> str:
    opcode = inst.op
    if opcodes.is_numeric_conversion(opcode):
        from spirula.passes.to_llvm.builtin_calls.conversions import TO_UNSIGNED, take_suffixes

        return f"_R{source_name(inst.type, opcode not in TO_UNSIGNED)}{take_suffixes(inst)}"
    if opcode == op.GenericCastToPtrExplicit:
        return _CAST_SUFFIXES.get(inst.literals[0], "")
    if opcode == op.BuildNDRange:
        return f"_{inst.args[0].type.count or 1}D"
    if not name.startswith(_NAMING_RESULT):
        return ""
    vendor = "KHR" if opcodes.is_integer_dot(opcode) else ""
    return f"{vendor}_R{source_name(inst.type, not _is_unsigned(inst))}"


def _control(inst: Inst) -> int:
    is_arithmetic = inst.op >= opencl_std.FIRST or opcodes.is_computation(inst.op)
    has_pointers = any(value.type.is_pointer for value in inst.args)
    return FunctionControl.Const if is_arithmetic and not has_pointers else 0


def _pointee(b: Speller, inst: Inst) -> Type | None:
    """What an untyped pointer among the operands points at, where the instruction tells."""
    opcode = inst.op
    if not any(value.type.op == op.TypeUntypedPointerKHR for value in inst.args):
        return None
    if opcodes.is_atomic(opcode) or opcode in FLAG_OPERATIONS:
        from spirula.passes.to_llvm.builtin_calls.atomics import atomic_data

        return atomic_data(b, inst)
    if opcodes.is_vector_transfer(opcode):
        from spirula.passes.to_llvm.builtin_calls.conversions import accessed_type

        return accessed_type(b, inst)
    if opcode in (opencl_std.frexp, opencl_std.lgamma_r, opencl_std.remquo):
        return b.types.shaped_like(inst.type, b.types.u32)
    if opcode in (opencl_std.fract, opencl_std.modf, opencl_std.sincos):
        return inst.type
    if opcode in (op.SubgroupBlockReadINTEL, op.SubgroupBlockWriteINTEL):
        return (inst.type if len(inst.args) == 1 else inst.args[1].type).scalar
    if opcode in (op.CooperativeMatrixLoadKHR, op.CooperativeMatrixStoreKHR):
        return (inst.type if inst.type.members else inst.args[1].type).element
    return b.types.get(op.TypeEvent, []) if opcode == op.GroupWaitEvents else None


def _arguments(b: Speller, inst: Inst) -> list[Inst]:
    """The ids and the literals, in the order of the grammar."""
    values = [_as_value(b, value) for value in inst.args]
    if not inst.literals:
        return values
    kinds = operand_kinds(inst.op)
    literals = list(inst.literals)
    found: list[Inst] = []
    while kinds and literals:
        kind = (kinds[0] if kinds[0].endswith("*") else kinds.pop(0)).rstrip("?*")
        if kind == "LiteralString" or kind.startswith("Pair"):
            raise b.refuse("a call cannot pass the operands of this instruction", "remove it")
        if not kind.startswith("Id"):
            found.append(b.u32(literals[0]))
            kinds[0:0] = parameter_kinds(kind, literals.pop(0)) or []
        elif values:
            found.append(values.pop(0))
        elif kinds[0].startswith("Id"):
            kinds.pop(0)
    return found + values


def _as_value(b: Speller, value: Inst) -> Inst:
    if value.op == op.Function:
        type = b.types.pointer(StorageClass.Function, value.type)
        return b.constants.get(op.ConstantFunctionPointerINTEL, type, [value], ())
    return b.constants.undefined(value.type) if value.op == TYPE_OPERAND else value
