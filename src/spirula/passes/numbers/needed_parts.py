"""Scalar replacement of the values that stand in for wider ones, whose dead parts then go.

This is what narrows 64-bit arithmetic: the upper half of an index is built, and then found dead.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module, follow_forwards
from spirula.ir.values import Inst, Type
from spirula.passes.common.dead_code import remove_dead_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MOST_PARTS: Final = 16


def keep_needed_parts(module: Module) -> None:
    build = Builder(module)
    for function in module.functions:
        _split_phis(build, function)
        for block in function.blocks:
            _fold_extracts(build, block)
        function.follow_forwards()
        remove_dead_code(function)


def _is_split(type: Type) -> bool:
    if type.op == op.TypeArray:
        return type.count <= _MOST_PARTS
    return type.op == op.TypeVector and type.count == 2 and type.element.op == op.TypeInt


def _split_phis(build: Builder, function: Function) -> None:
    incoming: list[tuple[Phi, Phi, int]] = []
    for block in function.blocks:
        kept: list[Phi] = []
        wholes: list[Inst] = []
        for phi in block.phis:
            if not _is_split(phi.type):
                kept.append(phi)
                continue
            build.replacing(phi)
            parts: list[Inst] = []
            for index in range(phi.type.count):
                part = Phi(phi.type.element, [], list(phi.sources))
                part.name, part.source_pos = phi.name, phi.source_pos
                incoming.append((part, phi, index))
                kept.append(part)
                parts.append(part)
            whole = phi.forward = build.make(op.CompositeConstruct, phi.type, parts)
            wholes.append(whole)
        block.phis = kept
        block.body = wholes + block.body
    for part, phi, index in incoming:
        build.replacing(phi)
        for value, source in zip(phi.args, phi.sources, strict=True):
            build.out = source.body
            part.args.append(build.extract(value.resolved(), index))


def _fold_extracts(build: Builder, block: Block) -> None:
    build.out = []
    for inst in block.body:
        follow_forwards(inst)
        if inst.op == op.CompositeExtract and len(inst.literals) == 1:
            inst.forward = _known_part(build, inst.args[0], inst.literals[0])
        elif inst.op == op.CompositeInsert and len(inst.literals) == 1:
            _insert_by_construct(build, inst)
        if inst.forward is None:
            build.out.append(inst)
    block.body = build.out


def _known_part(build: Builder, whole: Inst, index: int) -> Inst | None:
    if whole.op == op.CompositeConstruct and len(whole.args) == whole.type.part_count:
        return whole.args[index]
    return build.constants.part(whole, index)


def _insert_by_construct(build: Builder, insert: Inst) -> None:
    if insert.type.op == op.TypeArray and _is_split(insert.type):
        build.replacing(insert)
        parts = [build.extract(insert.args[1], index) for index in range(insert.type.count)]
        parts[insert.literals[0]] = insert.args[0]
        insert.become(op.CompositeConstruct, parts)
