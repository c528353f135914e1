"""The meeting of a barrier loop, which no walk can decide alone, since all invocations take part.

    head:     round = phi(constant, round + 1); switch phi(constant, stop), by default to meeting
    meeting:  stop = phi(0 from head, ...); if stop != 0 { atomic busy = round }
    wait:     barrier; if local index == 0 { verdict = atomic busy }
    hear:     barrier; if verdict == round { go to head } else { return }

The barriers part each store from the loads before and after it. So all read one verdict, and it is
`round` if any has stopped at a barrier. Such an invocation therefore comes to `head`. One that is
done has no case there, and does nothing more until all return. This file checks that the blocks are
just these, and gives blocks that say what one invocation sees of them.

Emulated sub-groups add rules for who must wait another round. That is after the proof.
"""

from __future__ import annotations

from spirula.analysis.subgroups import is_workgroup_barrier
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, MemorySemantics, Scope, StorageClass
from spirula.ir import tree
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.values import Inst, decoration_value, is_variable
from spirula.proof.snapshot import Snapshot, control_flow_fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_FENCE: Final = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory


def meeting_stand_ins(before: Snapshot) -> dict[Block, Block]:
    try:
        return _match(before)
    except (LookupError, ValueError):  # From unpacking something of another shape, or `_require`.
        raise before.fault("the meeting of the barrier loop is not as it must be") from None


def prove_all_meet(function: Function) -> None:
    """That once the barrier loop is a tree, each of its iterations takes everybody to the barriers.

    They must stand in the outermost loop's own body, behind nothing that jumps.
    """
    root = function.tree or []
    behaviors = tree.behaviors(root)
    loops = [inst for inst in root if isinstance(inst, tree.Loop)]
    body = loops[0].body if len(loops) == 1 else []
    barriers = [at for at, inst in enumerate(body) if is_workgroup_barrier(inst)]
    if len(barriers) != 2 or tree.sequence_behavior(body[: barriers[1]], behaviors) != tree.GOES_ON:
        message = "an iteration of the barrier loop may miss the meeting"
        raise control_flow_fault("structurize", function, message)


def _match(before: Snapshot) -> dict[Block, Block]:
    (head,) = before.function.blocks[0].targets
    meeting = head.targets[0]
    report, wait = meeting.targets
    judge, hear = wait.targets
    again, end = hear.targets
    _require(again is head and report.targets == [wait] and judge.targets == [hear])
    _require(not any(block.phis for block in (report, wait, judge, hear, end)))

    (round, resume), (stop,) = head.phis, meeting.phis
    _require(not head.body and _is(head.terminator, op.Switch, [resume]))
    _require(0 not in head.terminator.literals and _incoming(resume, hear) is stop)
    _require(known_bits(_incoming(stop, head)) == 0)

    (is_busy,), (reporting,) = meeting.body, report.body
    busy = reporting.args[0]
    _require(_branches_on(meeting, is_busy) and _with_constant(is_busy, op.INotEqual, stop, 0))
    _require(_is_atomic(reporting, op.AtomicStore, busy) and reporting.args[3] is round)

    barrier, is_first = wait.body[0], wait.body[-1]
    index = is_first.args[0]
    whole = index.args[0] if index.op == op.UConvert else index  # A kernel's is a `size_t`.
    _require(all(inst in (whole, index) for inst in wait.body[1:-1]) and _is_local_index(whole))
    _require(_branches_on(wait, is_first) and _with_constant(is_first, op.IEqual, index, 0))
    _require(_covers(barrier, Scope.Workgroup, _FENCE))
    for old in before.stops or ():
        scope, semantics = known_bits(old.args[1]), known_bits(old.args[2])
        _require(_covers(barrier, scope or Scope.Device, semantics or 0))

    reading, telling = judge.body
    verdict = telling.args[0]
    _require(_is_atomic(reading, op.AtomicLoad, busy))
    _require(_is(telling, op.Store, [verdict, reading]))

    second_barrier, following, heard, goes_on = hear.body
    _require(_covers(second_barrier, Scope.Workgroup, _FENCE) and _is(heard, op.Load, [verdict]))
    _require(_branches_on(hear, goes_on) and _is(goes_on, op.IEqual, [heard, round]))
    _require(_incoming(round, hear) is following)
    _require(_with_constant(following, op.IAdd, round, 1) and len(round.args) == 2)
    _require(known_bits(_incoming(round, before.function.blocks[0])) is not None)

    for marker in before.markers:  # Whoever waited at one of those would miss the meeting.
        _require(not any(is_workgroup_barrier(inst) for inst in marker.code))
    _require(busy is not verdict)
    for variable in (busy, verdict):
        _require(is_variable(variable) and variable.type.space == StorageClass.Workgroup)
        _require(variable not in before.operands)

    void = barrier.type
    seen = {block: Block("", Inst(op.Unreachable, void, [])) for block in (report, wait, judge)}
    seen[meeting] = Block("", Inst(op.Switch, void, [stop], (0,)))
    seen[meeting].phis, seen[meeting].body, seen[meeting].targets = [stop], [barrier], [hear, end]
    seen[hear] = Block("", Inst(op.Branch, void, []))
    seen[hear].targets = [head]
    _require(not end.body and end.terminator.op == op.Return)
    return seen


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _incoming(phi: Phi, source: Block) -> Inst:
    return phi.args[phi.sources.index(source)]


def _is(inst: Inst, opcode: int, args: list[Inst]) -> bool:
    return inst.op == opcode and inst.args == args


def _with_constant(inst: Inst, opcode: int, left: Inst, right: int) -> bool:
    return inst.op == opcode and inst.args[0] is left and known_bits(inst.args[1]) == right


def _branches_on(block: Block, condition: Inst) -> bool:
    return _is(block.terminator, op.BranchConditional, [condition])


def _is_atomic(inst: Inst, opcode: int, variable: Inst) -> bool:
    """A relaxed one, within the workgroup."""
    given = [known_bits(arg) for arg in inst.args[1:3]]
    return inst.op == opcode and inst.args[0] is variable and given == [Scope.Workgroup, 0]


def _covers(barrier: Inst, scope: int, semantics: int) -> bool:
    """Whether the workgroup waits at it, and it orders that much. Wider scopes number lower."""
    if barrier.op != op.ControlBarrier:
        return False
    execution, memory, given = [known_bits(arg) for arg in barrier.args]
    is_wide = execution == Scope.Workgroup and memory is not None and memory <= scope
    return is_wide and given is not None and given & semantics == semantics


def _is_local_index(value: Inst) -> bool:
    decorations = value.decorations
    if value.op == op.Load:
        decorations = value.args[0].decorations
    elif value.op == op.CompositeExtract:
        decorations = value.args[0].type.member_decorations.get(value.literals[0])
    return decoration_value(decorations, Decoration.BuiltIn) == BuiltIn.LocalInvocationIndex
