"""What `Inst.flags` permits of floats, where the input says it in another way."""

from __future__ import annotations

from spirula.grammar.enums import Decoration, ExecutionMode, FPFastMathMode
from spirula.ir.module import Module
from spirula.ir.values import APPROXIMATE, FAST_MATH, Annotation, decoration_value, find_annotation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_REARRANGING: Final = (
    FPFastMathMode.Fast | FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc
    | FPFastMathMode.AllowTransform | FPFastMathMode.AllowRecip
)  # fmt: skip
_FAST: Final = (
    FPFastMathMode.NotNaN | FPFastMathMode.NotInf | FPFastMathMode.NSZ | FPFastMathMode.AllowRecip
    | FPFastMathMode.Fast | FPFastMathMode.AllowContract | FPFastMathMode.AllowReassoc | APPROXIMATE
)  # fmt: skip


def read_fast_math(module: Module) -> None:
    """SPIR-V has a decoration for the flags. `Fast` stands for all that LLVM's `fast` does."""
    for function in module.functions:
        for block in function.blocks:
            for inst in block.body:
                if inst.decorations is not None:
                    mask = decoration_value(inst.decorations, Decoration.FPFastMathMode, 0)
                    inst.flags |= _FAST if mask & FPFastMathMode.Fast else mask & FAST_MATH


def forbid_rearranging(module: Module) -> None:
    """Stands in for arithmetic fences. Inlining can bring any operation next to one."""
    for function in module.functions:
        for inst in function.instructions():
            inst.flags &= ~_REARRANGING
            inst.undecorate(Decoration.FPFastMathMode)
    for entry in module.entry_points:
        if find_annotation(entry.modes, ExecutionMode.ContractionOff) is None:
            entry.modes.append(Annotation(ExecutionMode.ContractionOff))
