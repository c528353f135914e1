"""Expansion of the bitcasts of vectors that the target lacks, to shifts and bitcasts of scalars."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.formulas import Formulas, Number, vector_of
from spirula.passes.numbers.support import Support, lowered_functions


def split_bitcasts(module: Module, native: set[Function]) -> None:
    support = Support(module.target.features)
    build = Formulas(module)
    for function in lowered_functions(module, native):
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if inst.op == op.Bitcast and _must_split(inst, support):
                    build.replacing(inst)
                    inst.forward = _regrouped(Number(build, inst.args[0].resolved()), inst.type)
                else:
                    build.out.append(inst)
            block.body = build.out
        function.follow_forwards()


def _must_split(bitcast: Inst, support: Support) -> bool:
    result, source = bitcast.type, bitcast.args[0].type
    is_by_lane = result.lanes == 1 or result.scalar.op == source.scalar.op
    is_plain = is_by_lane and result.lanes == source.lanes and result is not source
    return not is_plain and not (support.has(result) and support.has(source))


def _regrouped(source: Number, type: Type) -> Inst:
    width = type.scalar.width
    pieces = [lane.bits() for lane in source.lanes()]
    lanes: list[Number] = []
    if width <= source.width:
        for piece in pieces:
            lanes += [(piece >> shift).resize(width) for shift in range(0, source.width, width)]
    else:
        for position, piece in enumerate(pieces):
            shift = position * source.width % width
            placed = piece.resize(width) << shift
            lanes.append(lanes.pop() | placed if shift else placed)
    return vector_of([x.sibling(x.build.bitcast(x.inst, type.scalar)) for x in lanes]).inst
