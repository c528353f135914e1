"""The rules for merge instructions in any module, Kernel ones too."""

from __future__ import annotations

from spirula.analysis.controls import loop_controls_conflict, selection_controls_conflict
from spirula.ir.faults import Fault
from spirula.ir.graph import Block, Merge
from spirula.ir.module import Function


def declaration_faults(function: Function) -> list[Fault]:
    faults = []
    claimed_by: dict[Block, Block] = {}
    for header in function.blocks:
        merge = header.merge
        if merge is None:
            continue
        first = claimed_by.setdefault(merge.block, header)
        if first is not header:
            message = "{2} is the merge block of both {1} and {0}"
            help = (
                "give {0} a merge block of its own: another exit, or a new block that goes to {2}"
            )
            faults.append(
                Fault(function, "shared-merge", [header, first, merge.block], message, help)
            )
        if merge.continue_target is not None and merge.block is header:
            message = "the loop header {0} is its own merge block"
            help = "name a block that follows the loop"
            faults.append(Fault(function, "merge-target", [header], message, help))
        elif merge.block is merge.continue_target:
            message = "{1} is both the merge block and the continue target of the loop {0}"
            help = "the merge block follows the loop, and the continue target leads back to {0}"
            faults.append(Fault(function, "merge-target", [header, merge.block], message, help))
        if has_conflicting_controls(merge):
            message = "the controls of the merge instruction in {0} contradict each other"
            faults.append(Fault(function, "merge-control", [header], message, "keep one of them"))
    return faults


def has_conflicting_controls(merge: Merge) -> bool:
    mask = merge.control[0] if merge.control else 0
    if merge.continue_target is None:
        return selection_controls_conflict(mask)
    return loop_controls_conflict(mask)
