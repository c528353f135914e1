"""Scalar replacement of the values that stand in for wider ones, whose dead parts then go.

This is what narrows 64-bit arithmetic: the upper half of an index is built, and then found dead.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module, follow_forwards
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.support import lowered_functions
from spirula.passes.simplify.sweep import simplify_function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MOST_PARTS: Final = 16


def keep_needed_parts(module: Module, native: set[Function]) -> None:
    build = Builder(module)
    for function in lowered_functions(module, native):
        _split_phis(build, function)
        for block in function.blocks:
            _split_inserts(build, block)
        simplify_function(module, function)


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


def _split_inserts(build: Builder, block: Block) -> None:
    build.out = []
    for inst in block.body:
        is_array = inst.op == op.CompositeInsert and inst.type.op == op.TypeArray
        if is_array and len(inst.literals) == 1 and _is_split(inst.type):
            follow_forwards(inst)
            build.replacing(inst)
            parts = [build.extract(inst.args[1], index) for index in range(inst.type.count)]
            parts[inst.literals[0]] = inst.args[0]
            inst.become(op.CompositeConstruct, parts)
        build.out.append(inst)
    block.body = build.out
