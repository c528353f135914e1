"""Subgroup and quad operations. WGSL has them only for numbers, so truth values travel as u32."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import GroupOperation
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.wgsl.body import SUBGROUP_LANE, SUBGROUP_SIZE, SUBGROUPS, Body
from spirula.wgsl.helpers import SUBGROUP_FOLD
from spirula.wgsl.literals import is_between
from spirula.wgsl.terms import CONSTANT, SIMPLE, Binary, Term, call, unary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The extension's instructions, which are the core ones without a scope.
_UNSCOPED: Final = {
    op.SubgroupBallotKHR: op.GroupNonUniformBallot,
    op.SubgroupFirstInvocationKHR: op.GroupNonUniformBroadcastFirst,
    op.SubgroupAllKHR: op.GroupNonUniformAll,
    op.SubgroupAnyKHR: op.GroupNonUniformAny,
    op.SubgroupAllEqualKHR: op.GroupNonUniformAllEqual,
    op.SubgroupReadInvocationKHR: op.GroupNonUniformShuffle,
}
_MOVES: Final = {
    op.GroupNonUniformBroadcast: "subgroupBroadcast",
    op.GroupNonUniformBroadcastFirst: "subgroupBroadcastFirst",
    op.GroupNonUniformShuffle: "subgroupShuffle",
    op.GroupNonUniformShuffleXor: "subgroupShuffleXor",
    op.GroupNonUniformShuffleUp: "subgroupShuffleUp",
    op.GroupNonUniformShuffleDown: "subgroupShuffleDown",
}
# WGSL's own forms of these are indeterminate unless all lanes give the same mask or distance.
_RELATIVE: Final = {
    op.GroupNonUniformShuffleXor: "^",
    op.GroupNonUniformShuffleUp: "-",
    op.GroupNonUniformShuffleDown: "+",
}
_SWAPS: Final = ("quadSwapX", "quadSwapY", "quadSwapDiagonal")
# The reduction's name, and the bits of its identity (for a float, as an f32).
_REDUCTIONS: Final = {
    op.GroupNonUniformIAdd: ("Add", 0), op.GroupNonUniformFAdd: ("Add", 0),
    op.GroupNonUniformIMul: ("Mul", 1), op.GroupNonUniformFMul: ("Mul", 0x3F800000),
    op.GroupNonUniformSMin: ("Min", 0x7FFFFFFF), op.GroupNonUniformSMax: ("Max", 0x80000000),
    op.GroupNonUniformUMin: ("Min", 0xFFFFFFFF), op.GroupNonUniformUMax: ("Max", 0),
    op.GroupNonUniformFMin: ("Min", 0x7F800000), op.GroupNonUniformFMax: ("Max", 0xFF800000),
    op.GroupNonUniformBitwiseAnd: ("And", 0xFFFFFFFF), op.GroupNonUniformLogicalAnd: ("And", 1),
    op.GroupNonUniformBitwiseOr: ("Or", 0), op.GroupNonUniformLogicalOr: ("Or", 0),
    op.GroupNonUniformBitwiseXor: ("Xor", 0), op.GroupNonUniformLogicalXor: ("Xor", 0),
}  # fmt: skip
_COMBINATIONS: Final = {
    "Add": "total + other", "Mul": "total * other", "Min": "min(total, other)",
    "Max": "max(total, other)", "And": "total & other", "Or": "total | other",
    "Xor": "total ^ other",
}  # fmt: skip
_MOST_LANES: Final = 128


def spell_subgroup(body: Body, inst: Inst) -> Term:
    opcode = _UNSCOPED.get(inst.op, inst.op)
    if opcode == op.GroupNonUniformQuadAllKHR or opcode == op.GroupNonUniformQuadAnyKHR:
        return body.unit.refuse(inst, "a vote within a quad", "combine the results of quad swaps")
    operands = [body.take(arg) for arg in (inst.args if inst.op in _UNSCOPED else inst.args[1:])]
    body.unit.enable("subgroups")
    body.cooperate(SUBGROUPS)
    types = body.types
    if opcode == op.GroupNonUniformElect:
        # naga has no `subgroupElect`.
        rank = call("subgroupExclusiveAdd", [_count(body, 1)], types.u32)
        return Binary(rank, "==", _count(body, 0), inst.type)
    if opcode == op.GroupNonUniformAll or opcode == op.GroupNonUniformAny:
        name = "subgroupAll" if opcode == op.GroupNonUniformAll else "subgroupAny"
        return call(name, operands, inst.type)
    if opcodes.is_ballot(opcode):
        return body.reinterpret(_ballot(body, inst, opcode, operands), inst.type)
    value = operands[0]
    if value.type.scalar.op == op.TypeBool:
        value = body.construct(types.shaped_like(value.type, types.u32), [value])
    if opcode == op.GroupNonUniformAllEqual:
        value = body.share(value)
        first = call("subgroupBroadcastFirst", [value], value.type)
        same: Term = Binary(value, "==", first, types.shaped_like(value.type, types.boolean))
        same = same if value.type.lanes == 1 else call("all", [same], inst.type)
        return call("subgroupAll", [same], inst.type)
    if opcode in _REDUCTIONS:
        result = _reduce(body, inst, value, operands[1:])
    else:
        result = _move(body, opcode, value, operands[1:])
    if inst.type.scalar.op == op.TypeBool:
        return body.construct(inst.type, [result])
    return body.reinterpret(result, inst.type)


def _count(body: Body, number: int) -> Term:
    return body.unit.number(body.types.u32, number)


def _lane(body: Body) -> Term:
    body.cooperate(SUBGROUP_LANE)
    return Term(body.unit.variable("subgroup_lane", "u32"), SIMPLE, body.types.u32)


def _size(body: Body) -> Term:
    body.cooperate(SUBGROUP_SIZE)
    return Term(body.unit.variable("subgroup_lanes", "u32"), SIMPLE, body.types.u32)


def _move(body: Body, opcode: int, value: Term, rest: list[Term]) -> Term:
    if not rest:
        return call(_MOVES[opcode], [value], value.type)
    lane = body.with_sign(rest[0], False)
    is_fixed = lane.stage == CONSTANT and is_between(lane.constant, 0.0, _MOST_LANES - 1.0)
    if opcode == op.GroupNonUniformRotateKHR:
        size = body.with_sign(rest[1], False) if len(rest) > 1 else _size(body)
        mask = body.let(Binary(size, "-", _count(body, 1), lane.type))
        moved = Binary(Binary(_lane(body), "+", lane, lane.type), "&", mask, lane.type)
        cluster = Binary(_lane(body), "&", unary("~", mask), lane.type)
        return call("subgroupShuffle", [value, Binary(cluster, "|", moved, lane.type)], value.type)
    if opcode == op.GroupNonUniformQuadSwap:
        if is_fixed and lane.constant is not None:
            return call(_SWAPS[(known_bits(lane.constant) or 0) % 3], [value], value.type)
        mask = Binary(body.hide(lane), "+", _count(body, 1), lane.type)
        return call(
            "subgroupShuffle", [value, Binary(_lane(body), "^", mask, lane.type)], value.type
        )
    if opcode == op.GroupNonUniformQuadBroadcast:
        if is_fixed and is_between(lane.constant, 0.0, 3.0):
            return call("quadBroadcast", [value, lane], value.type)
        quad = Binary(_lane(body), "&", _count(body, _MOST_LANES - 4), lane.type)
        return call("subgroupShuffle", [value, Binary(quad, "|", lane, lane.type)], value.type)
    if is_fixed:
        return call(_MOVES[opcode], [value, lane], value.type)
    lane = body.hide(lane)
    if opcode in _RELATIVE:
        lane = Binary(_lane(body), _RELATIVE[opcode], lane, lane.type)
    return call("subgroupShuffle", [value, lane], value.type)


def _ballot(body: Body, inst: Inst, opcode: int, operands: list[Term]) -> Term:
    u32 = body.types.u32
    if opcode == op.GroupNonUniformBallot:
        return call("subgroupBallot", operands, body.types.vector(u32, 4))
    ballot = body.with_sign(operands[0], False)
    if opcode == op.GroupNonUniformInverseBallot:
        return body.call_helper("ballot_bit", [ballot, _lane(body)], inst.type)
    if opcode == op.GroupNonUniformBallotBitExtract:
        lane = body.with_sign(operands[1], False)
        return body.call_helper("ballot_bit", [ballot, lane], inst.type)
    if opcode == op.GroupNonUniformBallotBitCount:
        return body.call_helper("ballot_count", [ballot, _end(body, inst.literals[0])], u32)
    if opcode == op.GroupNonUniformBallotFindLSB:
        return body.call_helper("ballot_first", [ballot], u32)
    return body.call_helper("ballot_last", [ballot, _size(body)], u32)


def _end(body: Body, operation: int) -> Term:
    """One more than the last lane that a reduction or a scan takes in."""
    if operation == GroupOperation.ExclusiveScan:
        return _lane(body)
    if operation == GroupOperation.InclusiveScan:
        return Binary(_lane(body), "+", _count(body, 1), body.types.u32)
    return _size(body)


def _reduce(body: Body, inst: Inst, value: Term, rest: list[Term]) -> Term:
    name, identity = _REDUCTIONS[inst.op]
    if name == "Min" or name == "Max":
        value = body.with_sign(value, inst.op in (op.GroupNonUniformSMin, op.GroupNonUniformSMax))
    type = value.type
    operation = inst.literals[0]
    if operation == GroupOperation.Reduce:
        return call("subgroup" + name, [value], type)
    if operation > GroupOperation.ClusteredReduce:
        return body.unit.refuse(inst, "a partitioned subgroup operation", "loop over the parts")
    u32 = body.types.u32
    if operation == GroupOperation.ClusteredReduce:
        size = body.with_sign(rest[0], False)
        first = body.let(Binary(Binary(_lane(body), "/", size, u32), "*", size, u32))
        lanes = [first, Binary(first, "+", size, u32)]
    elif name == "Add" or name == "Mul":
        kind = "Inclusive" if operation == GroupOperation.InclusiveScan else "Exclusive"
        return call(f"subgroup{kind}{name}", [value], type)
    else:
        lanes = [_count(body, 0), _end(body, operation)]
    body.unit.silenced.add("subgroup_uniformity")
    template = SUBGROUP_FOLD.replace("$COMBINE", _COMBINATIONS[name])
    helper = body.unit.helper("subgroup_" + name.lower(), type, template)
    return call(helper, [value, _identity(body, type, identity), *lanes], type)


def _identity(body: Body, type: Type, bits: int) -> Term:
    if type.scalar.width == 32:
        return body.unit.number(type, bits)
    return body.construct(
        type, [body.unit.number(body.types.shaped_like(type, body.types.f32), bits)]
    )
