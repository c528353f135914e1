"""What an instruction's fast-math flags permit."""

from __future__ import annotations

from spirula.grammar.enums import Decoration, FPFastMathMode
from spirula.ir.values import Inst, decoration_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

CONTRACTING: Final = FPFastMathMode.AllowContract
REORDERING: Final = FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc
# All that a driver does to real numbers, which have no infinity, no NaN and one zero.
RELAXED: Final = (
    FPFastMathMode.NotNaN | FPFastMathMode.NotInf | FPFastMathMode.NSZ | FPFastMathMode.AllowReassoc
)


def is_precise(inst: Inst) -> bool:
    return inst.decorations is not None and inst.decoration(Decoration.NoContraction) is not None


def permits(inst: Inst, wanted: int) -> bool:
    mode = inst.flags | decoration_value(inst.decorations, Decoration.FPFastMathMode, 0)
    return mode & wanted == wanted or mode & FPFastMathMode.Fast != 0


def may_reorder(inst: Inst) -> bool:
    """Whether a driver may split, fuse and reorder it, as it does without `NoContraction`."""
    return permits(inst, REORDERING) or permits(inst, RELAXED)
