"""Scalar replacement of builtin blocks such as `gl_PerVertex`, so that unused members can go."""

from __future__ import annotations

from spirula.analysis.usage import is_chain
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.common.editing import new_variable, replace_globals, variables_in


def split_builtin_blocks(module: Module) -> None:
    members = {
        variable: _members(module, variable)
        for variable in variables_in(module, StorageClass.Input, StorageClass.Output)
        if variable.type.element.member_decoration(0, Decoration.BuiltIn)
    }
    if not members:
        return
    replace_globals(module, members)
    for entry in module.entry_points:
        entry.interface = [new for old in entry.interface for new in members.get(old, [old])]
    builder = Builder(module)
    for function in module.functions:
        is_changed = False
        for block in function.blocks:
            builder.out = []
            for inst in block.body:
                if inst.args and inst.args[0].type.space >= 0 and inst.args[0] in members:
                    _rewrite(builder, inst, members)
                    is_changed = True
                else:
                    builder.out.append(inst)
            block.body = builder.out
        if is_changed:
            function.follow_forwards()


def _members(module: Module, block: Inst) -> list[Inst]:
    struct = block.type.element
    members: list[Inst] = []
    for index, type in enumerate(struct.members):
        name = struct.member_names.get(index, "")
        member = new_variable(module, block.type.space, type, name, block)
        member.decorations = struct.member_decorations.get(index, []) + (block.decorations or [])
        if block.args:
            member.args = [module.constants.part(block.args[0], index) or block.args[0].args[index]]
        members.append(member)
    return members


def _rewrite(builder: Builder, inst: Inst, members: dict[Inst, list[Inst]]) -> None:
    builder.replacing(inst)
    parts = members[inst.args[0]]
    if inst.op == op.Load:
        inst.forward = builder.construct(inst.type, [builder.load(part) for part in parts])
    elif inst.op == op.Store:
        for index, part in enumerate(parts):
            builder.store(part, builder.extract(inst.args[1], index))
    elif not is_chain(inst) and inst.op != op.CopyObject:
        raise builder.module.invalid(inst, "a block of builtins cannot be used in this way")
    elif len(inst.args) == 1:
        members[inst] = parts
    elif len(inst.args) == 2:
        inst.forward = parts[known_bits(inst.args[1]) or 0]
    else:
        inst.args = [parts[known_bits(inst.args[1]) or 0], *inst.args[2:]]
        builder.out.append(inst)
