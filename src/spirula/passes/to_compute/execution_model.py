"""Rid the module of what only a Kernel module may say, or only SPIR-V after 1.3."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import AddressingModel, Decoration, MemoryAccess, MemoryModel
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.words import PartBudget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_KEPT_DECORATIONS: Final = (
    Decoration.DescriptorSet, Decoration.Binding, Decoration.BuiltIn, Decoration.SpecId,
    Decoration.NonWritable, Decoration.Coherent, Decoration.NoContraction,
)  # fmt: skip


def become_shader(module: Module) -> None:
    module.addressing = AddressingModel.Logical
    module.memory_model = MemoryModel.GLSL450
    module.version = 0
    module.capabilities = []
    module.extensions = []
    module.source_notes = []
    used: set[Inst] = set()
    parts = PartBudget(module)
    unpacked: set[Type] = set()
    for function in module.functions:
        _lower_function(module, function, parts)
        for inst in [function, *function.parameters, *function.instructions()]:
            _clean(inst, unpacked)
            for arg in inst.args:
                if arg.op == op.Variable:
                    used.add(arg)
    for entry in module.entry_points:
        used.update(entry.bound)
    module.globals = [each for each in module.globals if each in used or each.op != op.Variable]
    for inst in module.globals:
        _clean(inst, unpacked)


def _lower_function(module: Module, function: Function, parts: PartBudget) -> None:
    function.control = 0
    for block in function.blocks:
        block.merge = None
        block.loop_hint = ()
        if any(_is_too_new(inst) for inst in block.body):
            _work_by_members(module, block, parts)
    function.follow_forwards()
    remove_dead_code(function)
    for parameter in function.parameters:
        parameter.args = []


def _clean(inst: Inst, unpacked: set[Type]) -> None:
    if inst.decorations is not None:
        kept = [each for each in inst.decorations if each.kind in _KEPT_DECORATIONS]
        inst.decorations = kept or None
    if inst.literals and inst.op in (op.Load, op.Store):
        inst.literals = (MemoryAccess.Volatile,) if inst.literals[0] & MemoryAccess.Volatile else ()
    if inst.type.op in (op.TypeStruct, op.TypeArray):
        _unpack(inst.type, unpacked)


def _unpack(type: Type, done: set[Type]) -> None:
    """No struct is in memory any more, so its layout means nothing."""
    if type in done:
        return
    done.add(type)
    if type.decoration(Decoration.CPacked) is not None:
        type.decorations = None
    for member in type.members:
        _unpack(member, done)


def _is_too_new(inst: Inst) -> bool:
    if inst.op == op.CopyLogical:
        return True
    return inst.op == op.Select and bool(inst.type.members) and inst.args[0].type.lanes == 1


def _work_by_members(module: Module, block: Block, parts: PartBudget) -> None:
    builder = Builder(module)
    for inst in block.body:
        if _is_too_new(inst):
            parts.take_apart(inst.type, inst)
    for inst in block.body:
        builder.replacing(inst)
        if inst.op == op.CopyLogical:
            inst.forward = _copy(builder, inst.args[0], inst.type)
        elif _is_too_new(inst):
            inst.forward = _select(builder, inst.args[0], inst.args[1], inst.args[2])
        else:
            builder.out.append(inst)
    block.body = builder.out


def _copy(builder: Builder, value: Inst, type: Type) -> Inst:
    if value.type is type:
        return value
    positions = range(type.part_count)
    parts = [_copy(builder, builder.extract(value, at), type.member(at)) for at in positions]
    return builder.construct(type, parts)


def _select(builder: Builder, condition: Inst, if_true: Inst, if_false: Inst) -> Inst:
    type = if_true.type
    if type.scalar.width:
        return builder.select(condition, if_true, if_false)
    parts = [
        _select(builder, condition, builder.extract(if_true, at), builder.extract(if_false, at))
        for at in range(type.part_count)
    ]
    return builder.construct(type, parts)
