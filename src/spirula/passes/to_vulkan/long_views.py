"""A buffer of words gets a second variable at its binding, for its atomics on 64 bits.

Until now those went through the first, so that every analysis saw one memory.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.common.editing import new_variable


def add_long_views(module: Module) -> None:
    build, types = Builder(module), module.types
    pointer = types.pointer(StorageClass.StorageBuffer, types.u64)
    views: dict[Inst, Inst] = {}
    for function in module.functions:
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if inst.op == op.AccessChain and inst.type is pointer and _has_words(inst.args[0]):
                    buffer, member, word = inst.args
                    if buffer not in views:
                        views[buffer] = _view_of(module, buffer)
                    build.replacing(inst)
                    index = build.binary_by(op.ShiftRightLogical, word, 1)
                    inst.args = [views[buffer], member, index]
                build.out.append(inst)
            block.body = build.out
    module.globals += views.values()


def _has_words(buffer: Inst) -> bool:
    return buffer.type.element.members[0].element.width == 32


def _view_of(module: Module, buffer: Inst) -> Inst:
    types = module.types
    block = types.with_members(buffer.type.element, [types.runtime_array(types.u64, 8)])
    view = new_variable(module, StorageClass.StorageBuffer, block, buffer.name, buffer)
    buffer.undecorate(Decoration.Aliased)
    buffer.decorate(Decoration.Aliased)
    view.decorations = list(buffer.decorations or [])
    return view
