"""Rules for the instructions that build composites and take them apart.

Each gives the simpler value or None, and may change the instruction in place.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_UNDEFINED_LANE: Final = 0xFFFFFFFF
# An insertion into a composite with more parts stays one.
_MOST_PARTS: Final = 16


def simplify_composite(build: Builder, inst: Inst) -> Inst | None:
    opcode = inst.op
    if opcode == op.CompositeExtract:
        return _extract(build, inst)
    if opcode == op.CompositeInsert:
        return _insert(build, inst)
    if opcode == op.CompositeConstruct:
        return _construct(build, inst)
    if opcode == op.VectorShuffle:
        return _shuffle(build, inst)
    return inst.args[0] if opcode == op.CopyObject and inst.decorations is None else None


def _is_listed(whole: Inst) -> bool:
    """Whether each of its parts is a value already."""
    if whole.op == op.CompositeConstruct:
        return len(whole.args) == whole.type.part_count and not _is_matrix_sum(whole)
    return whole.op in (op.ConstantComposite, op.ConstantNull, op.Undef)


def _is_matrix_sum(whole: Inst) -> bool:
    """SPIR-V adds matrices by columns. The sum stays whole, so that WGSL can write `a + b + c`."""
    if whole.type.op != op.TypeMatrix:
        return False
    return whole.args[0].op == op.FAdd or whole.args[0].op == op.FSub


def _extract(build: Builder, inst: Inst) -> Inst | None:
    whole, path = inst.args[0], inst.literals
    while path and _is_listed(whole):
        whole, path = build.extract(whole, path[0]), path[1:]
    if not path:
        return whole
    if whole.op == op.VectorShuffle and whole.literals[path[0]] != _UNDEFINED_LANE:
        whole, lane = _source(whole, whole.literals[path[0]])
        if _is_listed(whole):
            return build.extract(whole, lane)
        path = (lane,)
    if whole is not inst.args[0]:
        inst.become(op.CompositeExtract, [whole], path)
    return None


def _source(shuffle: Inst, index: int) -> tuple[Inst, int]:
    """The operand that a shuffle's index is in, and the lane there."""
    count = shuffle.args[0].type.count
    return (shuffle.args[0], index) if index < count else (shuffle.args[1], index - count)


def _insert(build: Builder, inst: Inst) -> Inst | None:
    """A constructor is an expression, whereas an insertion takes a variable."""
    new, whole, type = inst.args[0], inst.args[1], inst.type
    count = type.part_count
    is_short = type.op == op.TypeVector and count <= 4
    if len(inst.literals) != 1 or not 0 < count <= _MOST_PARTS or type.args:
        return None
    if not is_short and not _is_listed(whole):
        return None
    changed = inst.literals[0]
    parts = [new if at == changed else build.extract(whole, at) for at in range(count)]
    inst.become(op.CompositeConstruct, parts)
    return _construct(build, inst)


def _shuffle(build: Builder, inst: Inst) -> Inst | None:
    """Lanes that are all values already are put together anew, which is how a splat shows."""
    parts: list[Inst] = []
    for index in inst.literals:
        if index == _UNDEFINED_LANE:
            parts.append(build.constants.undefined(inst.type.element))
            continue
        whole, lane = _source(inst, index)
        if not _is_listed(whole):
            return None
        parts.append(build.extract(whole, lane))
    inst.become(op.CompositeConstruct, parts)
    return _construct(build, inst)


def _construct(build: Builder, inst: Inst) -> Inst | None:
    parts = inst.args
    if not parts or len(parts) != inst.type.part_count or inst.type.args:
        return None
    if parts[0].op == op.CompositeExtract:
        return _whole_of(parts)
    for part in parts:
        if not opcodes.is_fixed_constant(part.op):
            return None
    # WGSL declares an array of constants apart from where it is used.
    return build.constants.composite(inst.type, parts) if inst.type.op == op.TypeVector else None


def _whole_of(parts: list[Inst]) -> Inst | None:
    """The composite that they were all taken from, if they are in its order."""
    whole = parts[0].args[0]
    for at, part in enumerate(parts):
        if part.op != op.CompositeExtract or part.args[0] is not whole or part.literals != (at,):
            return None
    return whole
