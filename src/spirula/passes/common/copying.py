"""Copies of instructions and of whole bodies, for inlining and specializing."""

from __future__ import annotations

from spirula.ir.clone import copy_details
from spirula.ir.graph import Block, Merge, Phi
from spirula.ir.values import Inst


def copy_instruction(inst: Inst, keeps_ids: bool) -> Inst:
    """Ids are worth keeping for names, but only where no SPIR-V will be written."""
    twin = Inst(inst.op, inst.type, list(inst.args), inst.literals)
    copy_details(inst, twin, keeps_ids)
    return twin


def copy_blocks(blocks: list[Block], values: dict[Inst, Inst], keeps_ids: bool) -> list[Block]:
    """`values` has what stands for each parameter, and gets the copy of each instruction."""
    copies = {old: Block(old.name, copy_instruction(old.terminator, keeps_ids)) for old in blocks}
    for old, new in copies.items():
        new.id = old.id if keeps_ids else 0
        new.targets = [copies[target] for target in old.targets]
        merge = old.merge
        if merge is not None:
            again = None if merge.continue_target is None else copies[merge.continue_target]
            new.merge = Merge(copies[merge.block], again, merge.control)
        for phi in old.phis:
            new.phis.append(Phi(phi.type, phi.args, [copies[source] for source in phi.sources]))
            copy_details(phi, new.phis[-1], keeps_ids)
            values[phi] = new.phis[-1]
        for inst in old.body:
            new.body.append(copy_instruction(inst, keeps_ids))
            values[inst] = new.body[-1]
    for new in copies.values():
        for twin in [*new.phis, *new.body, new.terminator]:
            twin.args = [values.get(arg, arg) for arg in twin.args]
    return list(copies.values())
