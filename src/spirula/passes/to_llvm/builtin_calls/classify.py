"""Hands an instruction to its family, by opcode. Most families are imported only when met.

A family gives the value that stands for the instruction. Where OpenCL C has no function for the
case in hand, it emits nothing and gives None.
"""

from __future__ import annotations

from spirula.builtins.execution import FLAG_OPERATIONS
from spirula.grammar import op, opencl_std
from spirula.ir import opcodes
from spirula.ir.values import Inst
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_EXPANDED: Final = (
    op.Transpose, op.BitReverse, op.AssumeTrueKHR, op.ExpectKHR, op.ArithmeticFenceEXT,
    op.MaskedGatherINTEL, op.MaskedScatterINTEL,
)  # fmt: skip
_ON_NUMBERS: Final = (
    op.Dot, op.Any, op.All, op.IsNan, op.IsInf, op.IsFinite, op.IsNormal, op.SignBitSet,
    op.BitCount,
)  # fmt: skip
_BARRIERS: Final = (
    op.ControlBarrier, op.MemoryBarrier, op.ControlBarrierArriveINTEL, op.ControlBarrierWaitINTEL,
)  # fmt: skip


def spell(b: Speller, inst: Inst) -> Inst:
    result = _in_any_spelling(b, inst)
    if result is None and b.is_opencl:
        result = _in_opencl(b, inst)
    if result is not None:
        return result
    from spirula.passes.to_llvm.builtin_calls.spirv_names import spell_spirv_name

    return spell_spirv_name(b, inst)


def _in_any_spelling(b: Speller, inst: Inst) -> Inst | None:
    opcode = inst.op
    if opcode >= opencl_std.FIRST:
        return None
    if opcode in _EXPANDED or op.FMod <= opcode <= op.SMulExtended:
        from spirula.passes.to_llvm.builtin_calls.expansions import expand

        return expand(b, inst)
    if opcode == op.FConvert:
        from spirula.passes.to_llvm.builtin_calls.conversions import spell_float8

        return spell_float8(b, inst)
    is_query = op.EnqueueKernel < opcode <= op.GetKernelPreferredWorkGroupSizeMultiple
    if is_query or (opcode == op.EnqueueKernel and b.is_opencl):
        from spirula.passes.to_llvm.builtin_calls.enqueue import spell_block_call

        return spell_block_call(b, inst)
    return None


def _in_opencl(b: Speller, inst: Inst) -> Inst | None:
    opcode = inst.op
    if opcodes.is_vector_transfer(opcode):
        from spirula.passes.to_llvm.builtin_calls.conversions import spell_access

        return spell_access(b, inst)
    is_runtime = opcode in (opencl_std.printf, opencl_std.prefetch)
    if (opcode >= opencl_std.FIRST and not is_runtime) or opcode in _ON_NUMBERS:
        from spirula.passes.to_llvm.builtin_calls.arithmetic import spell_arithmetic

        return spell_arithmetic(b, inst)
    if opcode in _BARRIERS:
        from spirula.passes.to_llvm.builtin_calls.atomics import spell_barrier

        return spell_barrier(b, inst)
    if opcodes.is_atomic(opcode) or opcode in FLAG_OPERATIONS:
        from spirula.passes.to_llvm.builtin_calls.atomics import spell_atomic

        return spell_atomic(b, inst)
    if opcodes.is_numeric_conversion(opcode):
        from spirula.passes.to_llvm.builtin_calls.conversions import spell_conversion

        return spell_conversion(b, inst)
    if op.ImageSampleImplicitLod <= opcode <= op.ImageQuerySamples:
        from spirula.passes.to_llvm.builtin_calls.images import spell_image

        return spell_image(b, inst)
    return _rare_in_opencl(b, inst)


def _rare_in_opencl(b: Speller, inst: Inst) -> Inst | None:
    if inst.op == op.BuildNDRange:
        from spirula.passes.to_llvm.builtin_calls.enqueue import spell_range

        return spell_range(b, inst)
    if inst.op == op.FmaKHR or opcodes.is_integer_dot(inst.op):
        from spirula.passes.to_llvm.builtin_calls.arithmetic import spell_product

        return spell_product(b, inst)
    from spirula.passes.to_llvm.builtin_calls.groups import spell_group
    from spirula.passes.to_llvm.builtin_calls.runtime import spell_runtime
    from spirula.passes.to_llvm.builtin_calls.vendor import spell_vendor

    return spell_runtime(b, inst) or spell_group(b, inst) or spell_vendor(b, inst)
