"""Building, shuffling and taking apart composites. LLVM treats vectors apart from the rest."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.opcodes import EXTRACT_ELEMENT, EXTRACT_VALUE, INSERT_ELEMENT, INSERT_VALUE, SHUFFLE
from spirula.ir.values import Inst, Type
from spirula.llvm.write.export.emitter import Emitter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ANY_LANE: Final = 0xFFFFFFFF


def export(emitter: Emitter, inst: Inst) -> None:
    if inst.op == op.VectorShuffle:
        _shuffle(emitter, inst)
    elif inst.op == op.CompositeConstruct:
        construct(emitter, inst, inst.args)
    elif not len(inst.literals):
        inst.forward = inst.args[0]
    elif inst.op == op.CompositeExtract:
        _extract(emitter, inst)
    else:
        _insert(emitter, inst)


def _container(emitter: Emitter, inst: Inst, whole: Type) -> Type:
    """The type that the last index of `inst` selects from."""
    type = whole
    for index in inst.literals:
        whole = type
        if whole.op != op.TypeStruct and not index < whole.count:
            raise emitter.refusal(inst, " on this type")
        type = whole.member(index)
    return whole


def extracted(emitter: Emitter, inst: Inst, whole: Inst, type: Type, path: tuple[int, ...]) -> Inst:
    part = emitter.step(inst, EXTRACT_VALUE, type, [whole])
    part.literals = path
    return part


def _extract(emitter: Emitter, inst: Inst) -> None:
    whole, path = inst.args[0], inst.literals
    container = _container(emitter, inst, whole.type)
    if container.op != op.TypeVector:
        emitter.put(inst, EXTRACT_VALUE)
        return
    if len(path) > 1:
        whole = extracted(emitter, inst, whole, container, path[:-1])
    inst.literals = ()
    emitter.finish(inst, EXTRACT_ELEMENT, [whole, emitter.u32(path[-1])])


def _insert(emitter: Emitter, inst: Inst) -> None:
    part, whole, path = inst.args[0], inst.args[1], inst.literals
    container = _container(emitter, inst, whole.type)
    if container.op == op.TypeVector:
        lane = emitter.u32(path[-1])
        inst.literals = path[:-1]
        if len(path) == 1:
            emitter.finish(inst, INSERT_ELEMENT, [whole, part, lane])
            return
        vector = extracted(emitter, inst, whole, container, inst.literals)
        part = emitter.step(inst, INSERT_ELEMENT, container, [vector, part, lane])
    emitter.finish(inst, INSERT_VALUE, [whole, part])


def construct(emitter: Emitter, inst: Inst, parts: list[Inst]) -> None:
    type = inst.type
    if type.op == op.TypeVector:
        parts = [lane for part in parts for lane in _lanes(emitter, inst, part)]
    if len(parts) != type.part_count:
        raise emitter.refusal(inst, " on this type")
    whole = emitter.module.constants.undefined(type)
    if not parts:
        inst.forward = whole
    for index, part in enumerate(parts):
        following = inst if index == len(parts) - 1 else emitter.beside(inst, type, [])
        if type.op == op.TypeVector:
            emitter.finish(following, INSERT_ELEMENT, [whole, part, emitter.u32(index)])
        else:
            following.literals = (index,)
            emitter.finish(following, INSERT_VALUE, [whole, part])
        whole = following


def _lanes(emitter: Emitter, inst: Inst, part: Inst) -> list[Inst]:
    if part.type.op != op.TypeVector:
        return [part]
    return [
        emitter.step(inst, EXTRACT_ELEMENT, part.type.element, [part, emitter.u32(lane)])
        for lane in range(part.type.count)
    ]


def _shuffle(emitter: Emitter, inst: Inst) -> None:
    first, second = inst.args[0], inst.args[1]
    if first.type.op != op.TypeVector:
        raise emitter.refusal(inst, " on this type")
    count = first.type.count
    lanes = list(inst.literals)
    inst.literals = ()
    if count < second.type.count:
        first = _lengthened(emitter, inst, first, second.type)
        gap = second.type.count - count
        lanes = [lane + gap if count <= lane < _ANY_LANE else lane for lane in lanes]
    elif count > second.type.count:
        second = _lengthened(emitter, inst, second, first.type)
    emitter.finish(inst, SHUFFLE, [first, second, mask(emitter, lanes)])


def _lengthened(emitter: Emitter, inst: Inst, vector: Inst, type: Type) -> Inst:
    count = vector.type.count
    lanes = [*range(count), *[_ANY_LANE] * (type.count - count)]
    return emitter.step(inst, SHUFFLE, type, [vector, vector, mask(emitter, lanes)])


def mask(emitter: Emitter, lanes: list[int]) -> Inst:
    """LLVM makes poison of a lane that is left open, which is worse than SPIR-V's undefined."""
    types, constants = emitter.module.types, emitter.module.constants
    parts = [constants.number(types.u32, 0 if lane == _ANY_LANE else lane) for lane in lanes]
    return constants.composite(types.vector(types.u32, len(lanes)), parts)
