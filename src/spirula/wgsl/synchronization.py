"""Atomic operations and barriers."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import ExecutionModel, MemorySemantics, Scope
from spirula.ir.atomic import is_atomic
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type
from spirula.wgsl.body import ORDER, SHARED, Body
from spirula.wgsl.memory import assign, atomic_call, pinned, reference, spell_load
from spirula.wgsl.terms import RUNTIME, SIMPLE, UNARY, Binary, Term, call, member

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_UPDATES: Final = {
    op.AtomicExchange: "atomicExchange", op.AtomicIAdd: "atomicAdd", op.AtomicISub: "atomicSub",
    op.AtomicIIncrement: "atomicAdd", op.AtomicIDecrement: "atomicSub", op.AtomicAnd: "atomicAnd",
    op.AtomicOr: "atomicOr", op.AtomicXor: "atomicXor", op.AtomicSMin: "atomicMin",
    op.AtomicUMin: "atomicMin", op.AtomicSMax: "atomicMax", op.AtomicUMax: "atomicMax",
}  # fmt: skip
_BARRIERS: Final = (
    (MemorySemantics.WorkgroupMemory, "workgroupBarrier();"),
    (MemorySemantics.UniformMemory | MemorySemantics.CrossWorkgroupMemory, "storageBarrier();"),
    (MemorySemantics.ImageMemory, "textureBarrier();"),
)
# A helper invocation's exchange may never succeed, so a fragment shader gives up after so many
# failures that had no reason.
_MOST_SPURIOUS_FAILURES: Final = 256


def spell_atomic(body: Body, inst: Inst) -> Term | None:
    """None if the operation is written already, and has no result or none that is used."""
    opcode = inst.op
    args = inst.args
    if opcode == op.AtomicLoad:
        return spell_load(body, args[0], inst.type)
    if opcode == op.AtomicStore:
        assign(body, args[0], body.take_whole(args[3]))
        return None
    target = reference(body, args[0])
    if not is_atomic(target.type):
        help = "use 32-bit atomics in a storage buffer or in workgroup memory"
        return body.unit.refuse(inst, "an atomic operation on this memory", help)
    if opcode == op.AtomicCompareExchange or opcode == op.AtomicCompareExchangeWeak:
        return _compare_exchange(body, inst, target)
    operand = body.take(args[3]) if len(args) > 3 else body.unit.number(inst.type, 1)
    body.touch(SHARED, SHARED | ORDER)
    is_signed = opcode == op.AtomicSMin or opcode == op.AtomicSMax
    is_extreme = is_signed or opcode == op.AtomicUMin or opcode == op.AtomicUMax
    if opcode not in _UPDATES or (is_extreme and is_signed != target.type.signed):
        return _update_in_loop(body, inst, target, body.with_sign(operand, is_signed))
    result = atomic_call(body, _UPDATES[opcode], target, [operand])
    if body.usage.value(inst).uses == 0:
        body.line(result.text + ";")
        return None
    return body.reinterpret(result, inst.type)


def _compare_exchange(body: Body, inst: Inst, target: Term) -> Term | None:
    """WGSL's exchange may fail for no reason and SPIR-V's may not, so that is tried again."""
    type = body.types.integer(32, target.type.signed)
    target = pinned(body, target)
    new = _evaluated_once(body, inst.args[4], type)
    expected = _evaluated_once(body, inst.args[5], type)
    body.touch(SHARED, SHARED | ORDER)
    old = body.var(expected)
    _retry(body, target, old, new, f" || {old.text} != {expected.within(UNARY)}")
    return _result(body, inst, old)


def _evaluated_once(body: Body, operand: Inst, type: Type) -> Term:
    body.reads = 0
    return body.share(body.reinterpret(body.take(operand), type))


def _result(body: Body, inst: Inst, old: Term) -> Term | None:
    """The variable no longer changes, so it can stand for the result."""
    body.begin(inst)
    body.stage = RUNTIME
    return body.reinterpret(old, inst.type) if body.usage.value(inst).uses > 0 else None


def _update_in_loop(body: Body, inst: Inst, target: Term, operand: Term) -> Term | None:
    target = pinned(body, target)
    operand = body.share(operand)
    old = body.var(atomic_call(body, "atomicLoad", target, []))
    current = body.reinterpret(old, operand.type)
    new: Term
    if inst.op == op.AtomicFAddEXT:
        new = Binary(current, "+", operand, operand.type)
    else:
        is_minimum = inst.op in (op.AtomicSMin, op.AtomicUMin, op.AtomicFMinEXT)
        new = call("min" if is_minimum else "max", [current, operand], operand.type)
    _retry(body, target, old, new, "")
    return _result(body, inst, old)


def _retry(body: Body, target: Term, old: Term, new: Term, or_else: str) -> None:
    """Exchange until it succeeds, or `or_else` holds, keeping in `old` what was there."""
    failures: Term | None = None
    if any(each.model == ExecutionModel.Fragment for each in body.unit.module.entry_points):
        failures = body.var(Term("0u", SIMPLE, body.types.u32), "spurious")
        or_else += f" || {failures.text} == {_MOST_SPURIOUS_FAILURES}u"
    outer = body.open()
    attempt = body.let(
        atomic_call(body, "atomicCompareExchangeWeak", target, [old, new]), "attempt"
    )
    found = member(attempt, "old_value", old.type)
    if failures is not None:
        body.line(f"{failures.text} += u32({found.text} == {old.text});")
    body.line(f"{old.text} = {found.text};")
    inner = body.open()
    body.line("break;")
    body.close(f"if {attempt.text}.exchanged{or_else}", inner)
    body.close("loop", outer)


def write_barrier(body: Body, inst: Inst) -> None:
    """WGSL has no fence without a barrier, so each barrier also does the work of all fences."""
    if known_bits(inst.args[0]) != Scope.Workgroup:
        help = "use a workgroup barrier, or exchange the values by subgroup operations"
        body.unit.refuse(inst, "a barrier for anything but a workgroup", help)
        return
    semantics = known_bits(inst.args[2])
    memory = (-1 if semantics is None else semantics) | body.unit.fenced
    body.touch(SHARED, SHARED | ORDER)
    statements = [statement for mask, statement in _BARRIERS if memory & mask]
    if memory & MemorySemantics.ImageMemory:
        body.unit.note_call("textureBarrier")
    for statement in statements or ["workgroupBarrier();"]:
        if not _was_just_written(body, statement):
            body.line(statement)


def _was_just_written(body: Body, barrier: str) -> bool:
    """Whether only other barriers have come since the same one."""
    for statement in reversed(body.statements):
        if statement.text == barrier:
            return True
        if all(statement.text != other for _, other in _BARRIERS):
            break
    return False
