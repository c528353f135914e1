"""What each sub-group operation and built-in variable is, on emulated lanes."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, GroupOperation
from spirula.ir import opcodes
from spirula.ir.values import Inst, Type
from spirula.passes.common.formulas import Number, vector_of
from spirula.passes.common.reductions import AMONG_ACTIVE, COMBINERS, identity
from spirula.passes.subgroups.lanes import MOST_BYTES, Lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

_SAME_AS: Final[dict[int, int]] = {
    **AMONG_ACTIVE,
    op.GroupNonUniformBroadcast: op.GroupNonUniformShuffle,
    op.SubgroupBallotKHR: op.GroupNonUniformBallot,
    op.SubgroupFirstInvocationKHR: op.GroupNonUniformBroadcastFirst,
    op.SubgroupAllKHR: op.GroupNonUniformAll,
    op.SubgroupAnyKHR: op.GroupNonUniformAny,
    op.SubgroupAllEqualKHR: op.GroupNonUniformAllEqual,
    op.SubgroupReadInvocationKHR: op.GroupNonUniformShuffle,
    op.GroupNonUniformQuadAllKHR: op.GroupNonUniformAll,
    op.GroupNonUniformQuadAnyKHR: op.GroupNonUniformAny,
    opcodes.WARP_SHUFFLE: op.GroupNonUniformShuffle,
    opcodes.WARP_BALLOT: op.GroupNonUniformBallot,
    opcodes.WARP_MATCH: op.GroupNonUniformPartitionEXT,
}
_QUAD_VOTES: Final = (op.GroupNonUniformQuadAllKHR, op.GroupNonUniformQuadAnyKHR)
# These have no scope or mask before their operands.
_UNSCOPED: Final = (
    op.SubgroupBallotKHR, op.SubgroupFirstInvocationKHR, op.SubgroupAllKHR, op.SubgroupAnyKHR,
    op.SubgroupAllEqualKHR, op.SubgroupReadInvocationKHR, op.GroupNonUniformPartitionEXT,
    *_QUAD_VOTES,
)  # fmt: skip
# The lane that a value comes from, given the own lane and the operand.
_SOURCES: Final[dict[int, Callable[[Number, Number], Number]]] = {
    op.GroupNonUniformShuffle: lambda own, given: given,
    op.GroupNonUniformShuffleXor: lambda own, given: own ^ given,
    op.GroupNonUniformShuffleUp: lambda own, given: own - given,
    op.GroupNonUniformShuffleDown: lambda own, given: own + given,
    op.GroupNonUniformRotateKHR: lambda own, given: own + given,
    op.GroupNonUniformQuadBroadcast: lambda own, given: own & ~3 | given,
    op.GroupNonUniformQuadSwap: lambda own, given: own ^ given + 1,
}
_BALLOT_WORDS: Final = 4


def is_local(opcode: int) -> bool:
    """Whether it only reads a ballot, which takes no other lane."""
    return opcodes.is_ballot(opcode) and opcode != op.GroupNonUniformBallot


def input_value(lanes: Lanes, builtin: int) -> Number:
    shift = lanes.size.bit_length() - 1
    if builtin == BuiltIn.SubgroupLocalInvocationId:
        return lanes.lane
    if builtin == BuiltIn.SubgroupId:
        return lanes.start >> shift
    if builtin == BuiltIn.SubgroupSize and lanes.module.is_kernel:
        return lanes.count
    if builtin in (BuiltIn.SubgroupSize, BuiltIn.SubgroupMaxSize):
        return lanes.word(lanes.size)
    if builtin in (BuiltIn.NumSubgroups, BuiltIn.NumEnqueuedSubgroups):
        return (lanes.invocations + (lanes.size - 1)) >> shift
    own, following, size = lanes.lane, lanes.lane + 1, lanes.word(lanes.size)
    first, end = {
        BuiltIn.SubgroupEqMask: (own, following),
        BuiltIn.SubgroupGeMask: (own, size),
        BuiltIn.SubgroupGtMask: (following, size),
        BuiltIn.SubgroupLeMask: (lanes.word(0), following),
        BuiltIn.SubgroupLtMask: (lanes.word(0), own),
    }[builtin]
    return vector_of([_below(end, at) ^ _below(first, at) for at in range(_BALLOT_WORDS)])


def emulate(lanes: Lanes, inst: Inst) -> Number:
    """The result may differ from the instruction's type in its sign."""
    opcode = inst.literals[0] if inst.op == opcodes.WARP_REDUCE else _SAME_AS.get(inst.op, inst.op)
    operands = [Number(lanes, arg) for arg in inst.args[0 if inst.op in _UNSCOPED else 1 :]]
    if is_local(opcode):
        return _read_ballot(lanes, inst, operands)
    if opcode == op.GroupNonUniformElect:
        lanes.meet(None)
        return _first_lane(lanes).equals(lanes.lane)
    value = operands[0]
    is_large = lanes.types.size(value.type) > MOST_BYTES
    results: list[Number] = []
    for part in value.lanes() if is_large else [value]:
        lanes.meet(part)
        results.append(_among_lanes(lanes, inst, opcode, part, operands[1:]))
        lanes.part()
    if opcode not in (op.GroupNonUniformAllEqual, op.GroupNonUniformPartitionEXT):
        return vector_of(results)
    for result in results[1:]:
        results[0] = results[0] & result
    return results[0]


def _among_lanes(
    lanes: Lanes, inst: Inst, opcode: int, value: Number, rest: list[Number]
) -> Number:
    type = value.type
    if opcode in _SOURCES:
        source = _SOURCES[opcode](lanes.lane, _as_word(rest[0].lane(0)))
        if len(rest) > 1:
            within = _as_word(rest[1]) - 1
            source = lanes.lane & ~within | source & within
        return lanes.take(type, source & lanes.size - 1)
    if opcode == op.GroupNonUniformBroadcastFirst:
        return lanes.take(type, _first_lane(lanes))
    if opcode == op.GroupNonUniformBallot:
        return _ballot(lanes, inst.type, lambda lane: lanes.take(type, lane))
    if opcode == op.GroupNonUniformPartitionEXT:
        return _ballot(lanes, inst.type, lambda lane: _is_same(lanes.take(type, lane), value))
    if opcode == op.GroupNonUniformAllEqual:
        always = Number(lanes, lanes.constants.number(lanes.types.boolean, 1))
        return lanes.fold(
            lanes.word(0),
            lanes.count,
            always,
            lambda holds, lane: holds & _is_same(lanes.take(type, lane), value),
        )
    if inst.op in _QUAD_VOTES:
        return _reduce(lanes, opcode, GroupOperation.ClusteredReduce, type, [lanes.word(4)])
    is_stated = bool(inst.literals) and inst.op != opcodes.WARP_REDUCE
    operation = inst.literals[0] if is_stated else GroupOperation.Reduce
    return _reduce(lanes, opcode, operation, type, rest)


def _reduce(lanes: Lanes, opcode: int, operation: int, type: Type, rest: list[Number]) -> Number:
    """Lanes are combined in their order."""
    is_partitioned = operation >= GroupOperation.PartitionedReduceEXT
    if is_partitioned:
        operation -= GroupOperation.PartitionedReduceEXT
    first, end = lanes.word(0), _end(lanes, operation, lanes.count)
    if operation == GroupOperation.ClusteredReduce:
        size = _as_word(rest[0])
        first = lanes.lane & -size
        end = _least(first + size, end)

    def step(total: Number, lane: Number) -> Number:
        other, combiner = lanes.take(type, lane), COMBINERS[opcode]
        if opcodes.is_compare(combiner):
            wins = Number(lanes, lanes.compare(combiner, other.inst, total.inst))
            combined = wins.pick(other, total)
        else:
            combined = total.apply(combiner, [other])
        return _has_bit(rest[0], lane).pick(combined, total) if is_partitioned else combined

    start = lanes.constants.number(type, identity(opcode, type.scalar.width))
    return lanes.fold(first, end, Number(lanes, start), step)


def _end(lanes: Lanes, operation: int, count: Number) -> Number:
    """One more than the last lane that a reduction or a scan takes in."""
    if operation == GroupOperation.ExclusiveScan:
        return lanes.lane
    return lanes.lane + 1 if operation == GroupOperation.InclusiveScan else count


def _first_lane(lanes: Lanes) -> Number:
    if lanes.are_all_active():
        return lanes.word(0)
    return lanes.fold(lanes.word(0), lanes.lane, lanes.lane, _least)


def _ballot(lanes: Lanes, type: Type, votes: Callable[[Number], Number]) -> Number:
    def step(bits: Number, lane: Number) -> Number:
        return bits | votes(lane).pick(1, 0) << (lane & 31)

    words = [lanes.word(0)] * type.lanes
    for at in range((lanes.size + 31) // 32):
        end = lanes.count if lanes.size <= 32 * at + 32 else _least(lanes.count, 32 * at + 32)
        words[at] = lanes.fold(lanes.word(32 * at), end, words[at], step)
    return vector_of(words)


def _read_ballot(lanes: Lanes, inst: Inst, operands: list[Number]) -> Number:
    ballot = operands[0].bits()
    if inst.op == op.GroupNonUniformInverseBallot:
        return _has_bit(ballot, lanes.lane)
    if inst.op == op.GroupNonUniformBallotBitExtract:
        return _has_bit(ballot, _as_word(operands[1]))
    operation = inst.literals[0] if inst.literals else GroupOperation.Reduce
    end = _end(lanes, operation, input_value(lanes, BuiltIn.SubgroupSize))
    words = [ballot.lane(at) & _below(end, at) for at in range((lanes.size + 31) // 32)]
    result = lanes.word(0)
    if inst.op == op.GroupNonUniformBallotBitCount:
        for word in words:
            result = result + word.apply(op.BitCount)
        return result
    numbered = list(enumerate(words))
    wants_lowest = inst.op == op.GroupNonUniformBallotFindLSB
    result = lanes.word(-1)
    for at, word in numbered[::-1] if wants_lowest else numbered:
        found = (word & -word if wants_lowest else word).bit_length() + (32 * at - 1)
        result = word.differs(0).pick(found, result)
    return result


def _has_bit(ballot: Number, position: Number) -> Number:
    words = ballot.bits().lanes()
    word = words[0]
    for at in range(1, len(words)):
        word = (position >= 32 * at).pick(words[at], word)
    return (word >> (position & 31) & 1).differs(0)


def _below(end: Number, at: int) -> Number:
    """Word `at` of the mask of the lanes before `end`."""
    partial = (end >= 32 * at).pick((end.like(1) << (end & 31)) - 1, 0)
    return (end >= 32 * at + 32).pick(-1, partial)


def _is_same(left: Number, right: Number) -> Number:
    equal = left.equals(right).lanes()
    for each in equal[1:]:
        equal[0] = equal[0] & each
    return equal[0]


def _least(left: Number, right: Number | int) -> Number:
    return (left < right).pick(left, right)


def _as_word(number: Number) -> Number:
    return number.bits().resize(32)
