"""In a Kernel module merges are only hints, so the faulty ones are dropped and chosen anew."""

from __future__ import annotations

from spirula.analysis.loops import NO_LOOP
from spirula.ir.faults import Fault
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.passes.common.loop_merges import Shape, declare_merges
from spirula.passes.repair.layout import can_declare


def repair_kernel_merges(module: Module, function: Function, faults: list[Fault]) -> None:
    shape = Shape(function)
    faulty = {block for block in function.blocks if not can_declare(block)}
    for fault in faults:
        if fault.rule == "merge-target":
            faulty.add(fault.blocks[0])
        elif fault.rule == "shared-merge":
            faulty.update(_losers(fault.blocks[0], fault.blocks[1]))
    hints: dict[Block, tuple[int, ...]] = {}
    for block in function.blocks:
        merge = block.merge
        if merge is not None and block in faulty:
            block.merge = None
            # Producers have been known to declare a loop in a block other than its header.
            loop = shape.loops.innermost[block.index]
            if merge.continue_target is not None and loop != NO_LOOP:
                hints.setdefault(function.blocks[loop], merge.control)
    outermost_first = [function.blocks[loop] for loop in reversed(shape.loops.headers)]
    controls = {
        header: hints[header] for header in outermost_first if header in hints and not header.merge
    }
    declare_merges(module, function, shape, controls)


def _losers(later: Block, earlier: Block) -> list[Block]:
    """Two loops are both matched again; a selection gives way to what else claims its merge."""
    loops = [h for h in (earlier, later) if h.merge is not None and h.merge.continue_target]
    if len(loops) == 1:
        return [earlier if loops[0] is later else later]
    return loops or [later]
