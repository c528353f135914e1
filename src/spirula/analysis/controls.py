"""The loop and selection controls that exclude each other."""

from __future__ import annotations

from spirula.grammar.enums import LoopControl, SelectionControl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_UNROLLING: Final = LoopControl.Unroll | LoopControl.PartialCount | LoopControl.PeelCount


def loop_controls_conflict(mask: int) -> bool:
    return bool(mask & LoopControl.DontUnroll and mask & _UNROLLING)


def selection_controls_conflict(mask: int) -> bool:
    return bool(mask & SelectionControl.Flatten and mask & SelectionControl.DontFlatten)
