"""Which entry points get the barrier loop, and which are refused for skipping a barrier."""

from __future__ import annotations

from spirula.analysis.uniformity.certainty import Certainty
from spirula.analysis.uniformity.facts import INDIVIDUAL
from spirula.analysis.usage import Usage
from spirula.errors import Diagnostic, Unsupported
from spirula.grammar import op
from spirula.grammar.enums import (
    BuiltIn,
    Decoration,
    ExecutionMode,
)
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.fold import fold
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.tree import If
from spirula.ir.values import (
    Inst,
    decoration_value,
    find_annotation,
)
from spirula.passes.barriers.divergence import Barriers, shown_branch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# How many invocations along x are tried on a condition, if the host chooses the size, and at most.
_LIKELY_SIZE: Final = 32
_LARGEST_SIZE: Final = 1024
_DEEPEST_CONDITION: Final = 6
_IDS: Final = (BuiltIn.LocalInvocationId, BuiltIn.GlobalInvocationId, BuiltIn.LocalInvocationIndex)
_HELP: Final = "let all invocations reach the barrier, and make only the work conditional"


def choose_barrier_loops(module: Module, barriers: Barriers, was_kernel: bool) -> list[Function]:
    """The functions of the entry points that reach a disputed branch.

    OpenCL promises that all come to the same barriers, so a kernel is refused only on evidence.
    """
    disputed = set(barriers.disputed)
    if was_kernel:
        for entry in module.entry_points:
            for inst in entry.function.tree or []:
                if inst in disputed and isinstance(inst, If):
                    _refuse_if_seen_to_differ(module, entry, inst)
    else:
        _refuse_parting(module, barriers.disputed)
    usage = Usage(module)
    holders = {each for each in module.functions if not disputed.isdisjoint(each.instructions())}
    entries = [entry.function for entry in module.entry_points]
    return [each for each in entries if not holders.isdisjoint(usage.reached_functions(each))]


def _refuse_parting(module: Module, grades: dict[Inst, int]) -> None:
    """Refuse the branches by which some invocations plainly skip a barrier, which is undefined."""
    certainty = Certainty(module)
    refusals: list[Diagnostic] = []
    for branch, grade in grades.items():
        # Programs lean on `if (id >= count) return;` before a barrier, although it is undefined.
        is_promised = grade != INDIVIDUAL and certainty.is_decided_by_barriers(branch)
        if not is_promised and branch not in certainty.loop_exits:
            message = "a barrier depends on this branch, on which the invocations may differ"
            refusals.append(module.diagnostic("error", shown_branch(branch), message, _HELP))
    if refusals:
        raise Unsupported(*refusals)


def _refuse_if_seen_to_differ(module: Module, entry: EntryPoint, branch: Inst) -> None:
    width = _workgroup_width(entry)
    count = min(width or _LIKELY_SIZE, _LARGEST_SIZE)
    outcomes = {_evaluate(module, branch.args[0], x, _DEEPEST_CONDITION) for x in range(count)}
    if None not in outcomes and len(outcomes) > 1:
        message = "a barrier depends on this branch, on which the invocations differ"
        help = _HELP if width else f"{_HELP}; or pass a --local-size for which they agree"
        raise module.unsupported(shown_branch(branch), message, help)


def _workgroup_width(entry: EntryPoint) -> int | None:
    """None if the host chooses it."""
    mode = find_annotation(entry.modes, ExecutionMode.LocalSizeId)
    if mode is not None:
        return known_bits(mode.args[0])
    mode = find_annotation(entry.modes, ExecutionMode.LocalSize)
    return None if mode is None else mode.literals[0]


def _evaluate(module: Module, value: Inst, x: int, depth: int) -> Inst | None:
    """The value in the first workgroup's invocation (x, 0, 0), if it depends on nothing else."""
    if decoration_value(value.decorations, Decoration.BuiltIn) in _IDS:
        lanes = [module.constants.number(module.types.u32, each) for each in (x, 0, 0)]
        return module.constants.composite(value.type, lanes) if value.type.members else lanes[0]
    if is_constant(value):
        return None if known_bits(value) is None else value
    if depth == 0 or not value.args or value.op in (op.Load, op.FunctionCall):
        return None
    known = [_evaluate(module, arg, x, depth - 1) for arg in value.args[:3]]
    operands = [each for each in known if each is not None]
    operation = Inst(op.SpecConstantOp, value.type, operands, (value.op, *value.literals))
    return fold(module, operation, operands) if len(operands) == len(value.args) else None
