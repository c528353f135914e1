"""Instructions that LLVM lacks become calls of builtins: the inverse of `lower_calls`.

`options.builtins` chooses among the names of OpenCL 1.2, those of OpenCL 2.0 and `__spirv_*`.
Whatever OpenCL C cannot say is a `__spirv_*` call in all three. No block is added.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.types import is_tiny_float
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.common.volatile import mark_volatile_accesses
from spirula.passes.to_llvm.builtin_calls.classify import spell
from spirula.passes.to_llvm.builtin_calls.speller import Speller
from spirula.passes.to_llvm.builtin_calls.work_items import spell_work_items
from spirula.passes.to_llvm.rounding import check_rounding_modes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# What the writers take besides the ranges in `_is_plain`.
_PLAIN: Final = (
    op.LifetimeStart, op.LifetimeStop, op.SizeOf, op.CopyLogical, op.PtrEqual,
    op.PtrNotEqual, op.PtrDiff, op.UntypedVariableKHR, op.UntypedAccessChainKHR,
    op.UntypedInBoundsAccessChainKHR, op.UntypedPtrAccessChainKHR,
    op.UntypedInBoundsPtrAccessChainKHR, op.FunctionPointerCallINTEL, op.AsmCallINTEL,
    op.VariableLengthArrayINTEL, op.UntypedVariableLengthArrayINTEL, op.SaveMemoryINTEL,
    op.RestoreMemoryINTEL, op.LoopControlINTEL, op.PoisonKHR, op.FreezeKHR,
    op.ExtInstWithForwardRefsKHR, op.CompositeConstructReplicateEXT,
    op.CrossWorkgroupCastToPtrALTERA, op.PtrCastToCrossWorkgroupALTERA,
)  # fmt: skip


def spell_builtins(module: Module, options: Options) -> None:
    check_rounding_modes(module)
    mark_volatile_accesses(module)
    b = Speller(module, options)
    if any(symbol.startswith("llvm.") for symbol in b.symbols):
        from spirula.passes.to_llvm.builtin_calls.intrinsics import check_intrinsics

        check_intrinsics(module, options.allow_unknown_intrinsics)
    if b.is_opencl or not options.builtin_variables:
        spell_work_items(b)
    kinds = {type.op for type in module.types.all_interned()}
    has_objects = op.TypeSampler in kinds or op.TypeCooperativeMatrixKHR in kinds
    for function in module.functions:
        if has_objects:
            from spirula.passes.to_llvm.builtin_calls.objects import spell_objects

            spell_objects(b, function)
        _spell_function(b, function)
        if op.TypeSampledImage in kinds:
            from spirula.passes.to_llvm.builtin_calls.objects import drop_unused_sampled_images

            drop_unused_sampled_images(b, function)
    module.functions.extend(b.declared)


def _spell_function(b: Speller, function: Function) -> None:
    for block in function.blocks:
        _spell_block(b, block)
    if b.temporaries:
        function.blocks[0].body[0:0] = b.temporaries
        b.temporaries = []


def _spell_block(b: Speller, block: Block) -> None:
    body = block.body
    # What stands before this position is in `b.out`. Most blocks keep their list.
    copied: i64 = 0
    position: i64 = 0
    for inst in body:
        position += 1
        if _is_plain(inst):
            continue
        if copied == 0:
            b.out = []
        b.out.extend(body[copied : position - 1])
        copied = position
        b.replacing(inst)
        start: i64 = len(b.out)
        b.finish(inst, spell(b, inst), start)
    if copied:
        b.out.extend(body[copied:])
        block.body = b.out


def _is_plain(inst: Inst) -> bool:
    """Whether LLVM has an instruction for it."""
    opcode = inst.op
    if opcode >= op.Bitcast:
        if opcode <= op.VectorTimesScalar:
            return opcode != op.FMod
        return op.LessOrGreater <= opcode <= op.Not or opcode in _PLAIN
    if opcode >= op.ConvertFToU:
        if opcode <= op.FConvert:
            return _is_plain_conversion(inst)
        return opcode == op.ConvertPtrToU or op.ConvertUToPtr <= opcode <= op.GenericCastToPtr
    if opcode >= op.AccessChain:
        # A sampled image waits until its uses are known.
        is_composite = op.InBoundsPtrAccessChain <= opcode <= op.CopyObject
        return opcode <= op.PtrAccessChain or is_composite or opcode == op.SampledImage
    return opcode != op.ImageTexelPointer


def _is_plain_conversion(inst: Inst) -> bool:
    if is_tiny_float(inst.type.scalar) or is_tiny_float(inst.args[0].type.scalar):
        return False
    return inst.decorations is None or (
        inst.decoration(Decoration.FPRoundingMode) is None
        and inst.decoration(Decoration.SaturatedConversion) is None
    )
