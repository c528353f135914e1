"""Describing how a function's merge declarations have changed."""

from __future__ import annotations

from spirula.grammar.enums import LoopControl, SelectionControl
from spirula.ir.faults import Fault
from spirula.ir.graph import Block, Merge
from spirula.ir.module import Function, Module
from spirula.ir.printer import block_name


def declarations(function: Function) -> dict[Block, Merge | None]:
    return {block: block.merge for block in function.blocks}


def explain_changes(module: Module, function: Function, before: dict[Block, Merge | None]) -> None:
    for position, block in enumerate(function.blocks):
        block.index = position
    for block in function.blocks:
        old, new = _spelled(before.get(block)), _spelled(block.merge)
        if old != new:
            change = f"added {new}" if new else f"removed {old}"
            if old and new:
                change = f"changed {old} to {new}"
            module.explain(block.terminator, f"{change} in {block_name(block)}")


def drop_conflicting_controls(module: Module, faults: list[Fault]) -> None:
    for fault in faults:
        header = fault.blocks[0]
        merge = header.merge
        if fault.rule == "merge-control" and merge is not None:
            is_loop = merge.continue_target is not None
            mask = merge.control[0] & ~(
                LoopControl.DontUnroll if is_loop else SelectionControl.Flatten
            )
            header.merge = Merge(merge.block, merge.continue_target, (mask, *merge.control[1:]))
            dropped = "DontUnroll" if is_loop else "Flatten"
            message = f"dropped {dropped} from {block_name(header)}: another control contradicts it"
            module.explain(header.terminator, message)


def _spelled(merge: Merge | None) -> str:
    if merge is None:
        return ""
    if merge.continue_target is None:
        return f"OpSelectionMerge {block_name(merge.block)}"
    return f"OpLoopMerge {block_name(merge.block)} {block_name(merge.continue_target)}"
