"""From the hints on latches to one loop control for each header."""

from __future__ import annotations

from spirula.analysis.controls import loop_controls_conflict
from spirula.analysis.loops import Loops
from spirula.grammar.operands import ENUMERANTS
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.printer import block_name
from spirula.ir.values import Inst
from spirula.options import version_name


def header_controls(
    module: Module, blocks: list[Block], loops: Loops
) -> dict[Block, tuple[int, ...]]:
    """The control of each loop that keeps one. This takes the hints off the blocks."""
    controls: dict[Block, tuple[int, ...]] = {}
    latches: set[int] = set()
    for loop in reversed(loops.headers):
        latches.update(loops.latches[loop])
        hinted = [blocks[latch] for latch in loops.latches[loop] if blocks[latch].loop_hint]
        if not hinted:
            continue
        hint, branch = hinted[0].loop_hint, hinted[0].terminator
        if loop_controls_conflict(hint[0]) or any(latch.loop_hint != hint for latch in hinted):
            message = f"dropped the hints of loop {block_name(blocks[loop])}: they conflict"
            module.warn(branch, message, "give every back edge of the loop one and the same hint")
            continue
        control = _expressible(module, hint, branch)
        if control[0]:
            controls[blocks[loop]] = control
    for block in blocks:
        if block.loop_hint and block.index not in latches:
            module.warn(
                block.terminator,
                "dropped a loop hint: its cycle is irreducible, or this is no back edge",
                "a hint needs a loop with one entry, and stands on the branch back to it",
            )
        block.loop_hint = ()
    return controls


def _expressible(module: Module, hint: tuple[int, ...], branch: Inst) -> tuple[int, ...]:
    """`hint` without the controls that the allowed version and extensions lack."""
    target = module.target
    mask = 0
    kept: list[int] = []
    position = 1
    for bit, (name, shape, version, _, extensions) in sorted(ENUMERANTS["LoopControl"].items()):
        if not hint[0] & bit:
            continue
        parameters = hint[position : position + len(shape.split())]
        position += len(parameters)
        if 0 < version <= target.max_version or target.extensions.intersection(extensions):
            mask |= bit
            kept += parameters
        elif version:
            message = f"dropped the loop hint {name}: it needs SPIR-V {version_name(version)}"
            module.warn(branch, message, "raise --spirv-version")
        else:
            message = f"dropped the loop hint {name}: it needs an extension"
            module.warn(
                branch, message, f"allow {' or '.join(extensions) or 'it'} with --extension"
            )
    return (mask, *kept)
