"""Which entry points get the barrier loop, and which are refused for skipping a barrier."""

from __future__ import annotations

from spirula.analysis.trial import value_at
from spirula.analysis.usage import Usage
from spirula.grammar.enums import (
    BuiltIn,
    ExecutionMode,
)
from spirula.ir.constants import known_bits
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.tree import If
from spirula.ir.values import (
    Inst,
    find_annotation,
)
from spirula.passes.barriers.divergence import Barriers, shown_branch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# How many invocations along x are tried on a condition, if the host chooses the size, and at most.
_LIKELY_SIZE: Final = 32
_LARGEST_SIZE: Final = 1024
_IDS: Final = (BuiltIn.LocalInvocationId, BuiltIn.GlobalInvocationId, BuiltIn.LocalInvocationIndex)
_HELP: Final = "let all invocations reach the barrier, and make only the work conditional"


def choose_barrier_loops(module: Module, barriers: Barriers, was_kernel: bool) -> list[Function]:
    """The functions of the entry points that reach a disputed branch.

    All must come to the same barriers, but programs lean on `if (id >= count) return;`. So only a
    kernel that is seen to break the rule with any data is refused.
    """
    disputed = barriers.disputed
    if was_kernel:
        for entry in module.entry_points:
            for inst in entry.function.tree or []:
                if inst in disputed and isinstance(inst, If):
                    _refuse_if_seen_to_differ(module, entry, inst)
    usage = Usage(module)
    holders = {each for each in module.functions if not disputed.isdisjoint(each.instructions())}
    entries = [entry.function for entry in module.entry_points]
    return [each for each in entries if not holders.isdisjoint(usage.reached_functions(each))]


def _refuse_if_seen_to_differ(module: Module, entry: EntryPoint, branch: Inst) -> None:
    width = _workgroup_width(entry)
    count = min(width or _LIKELY_SIZE, _LARGEST_SIZE)
    outcomes = {value_at(module, branch.args[0], _IDS, x) for x in range(count)}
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
