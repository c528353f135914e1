"""Values that LLVM cannot make or compute with: samplers, sampled images, cooperative matrices."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_CHAINS: Final = (op.AccessChain, op.InBoundsAccessChain)
_FILLED: Final = (
    op.ConstantComposite, op.SpecConstantComposite, op.ConstantCompositeReplicateEXT,
    op.SpecConstantCompositeReplicateEXT, op.ConstantNull,
)  # fmt: skip


def spell_objects(b: Speller, function: Function) -> None:
    """Constants of these types become calls at the top of the function."""
    made: dict[Inst, Inst] = {}
    calls: list[Inst] = []
    b.out = calls
    for inst in function.instructions():
        for position, value in enumerate(inst.args):
            if value.op == op.ConstantSampler or (value.op in _FILLED and _is_matrix(value.type)):
                if value not in made:
                    b.replacing(inst)
                    made[value] = _make(b, value)
                inst.args[position] = made[value]
    if calls:
        function.blocks[0].body[0:0] = calls
    for block in function.blocks:
        b.out = []
        for inst in block.body:
            if _computes_on_matrix(inst):
                _spell_by_name(b, inst)
            else:
                b.out.append(inst)
        block.body = b.out


def _make(b: Speller, constant: Inst) -> Inst:
    type = constant.type
    if constant.op != op.ConstantSampler:
        filling = constant.args or [b.constants.zero(type.element)]
        return _call_by_name(b, b.make(op.CompositeConstruct, type, filling))
    addressing, is_normalized, is_linear = constant.literals
    flags = is_normalized | addressing << 1 | 0x10 << is_linear
    return b.call_symbol("__translate_sampler_initializer", type, [b.u32(flags)])


def _is_matrix(type: Type) -> bool:
    return type.op == op.TypeCooperativeMatrixKHR


def _computes_on_matrix(inst: Inst) -> bool:
    if inst.op in _CHAINS:
        base = inst.args[0].type
        return bool(base.members) and _is_matrix(base.element)
    if inst.op == op.CompositeConstructReplicateEXT and _is_matrix(inst.type):
        inst.op = op.CompositeConstruct
    if inst.op in (op.CopyObject, op.Select) or not op.VectorExtractDynamic <= inst.op <= op.Not:
        return False
    is_extraction = inst.op in (op.CompositeExtract, op.VectorExtractDynamic)
    return _is_matrix(inst.args[0].type if is_extraction else inst.type)


def drop_unused_sampled_images(b: Speller, function: Function) -> None:
    """OpenCL's functions take the image and the sampler, which leaves most pairs unused."""
    used: set[Inst] = set()
    for inst in function.instructions():
        used.update([value for value in inst.args if value.op == op.SampledImage])
    for block in function.blocks:
        b.out = []
        for inst in block.body:
            if inst.op != op.SampledImage:
                b.out.append(inst)
            elif inst in used:
                _spell_by_name(b, inst)
        block.body = b.out


def _spell_by_name(b: Speller, inst: Inst) -> None:
    b.replacing(inst)
    start = len(b.out)
    b.finish(inst, _call_by_name(b, inst), start)


def _call_by_name(b: Speller, inst: Inst) -> Inst:
    from spirula.passes.to_llvm.builtin_calls.conversions import spell_float8
    from spirula.passes.to_llvm.builtin_calls.spirv_names import spell_spirv_name

    converted = spell_float8(b, inst) if inst.op == op.FConvert else None
    return converted or spell_spirv_name(b, inst)
