"""The execution modes that say how floats are computed."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, FPRoundingMode
from spirula.ir.module import Module
from spirula.ir.printer import enumerant_name
from spirula.ir.values import Inst, decoration_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DIRECTED: Final = (
    ExecutionMode.RoundingModeRTZ, ExecutionMode.RoundingModeRTPINTEL,
    ExecutionMode.RoundingModeRTNINTEL, ExecutionMode.FloatingPointModeALTINTEL,
)  # fmt: skip
_SUBNORMAL: Final = (ExecutionMode.DenormPreserve, ExecutionMode.DenormFlushToZero)


def check_float_modes(module: Module) -> None:
    """A mode for a width that the entry point does not compute in is no loss."""
    for entry in module.entry_points:
        modes = [mode for mode in entry.modes if mode.kind in _DIRECTED or mode.kind in _SUBNORMAL]
        functions = Usage(module).reached_functions(entry.function) if modes else []
        widths = {_width(inst) for function in functions for inst in function.instructions()}
        for mode in modes:
            if mode.literals[0] not in widths:
                continue
            name = enumerant_name("ExecutionMode", mode.kind)
            if mode.kind in _DIRECTED:
                message = f"the target rounds to nearest, and has no execution mode {name}"
                module.lose(entry.function, "rounding-mode", message, "round in the conversions")
            else:
                message = f"the device chooses whether to flush subnormals, and not {name}"
                module.lose(entry.function, "subnormals", message, "scale such numbers up")


def check_rounding(module: Module, inst: Inst) -> None:
    """For an instruction that has no lowering of its own for a rounding mode."""
    mode = decoration_value(inst.decorations, Decoration.FPRoundingMode, FPRoundingMode.RTE)
    if mode != FPRoundingMode.RTE:
        message = "the target rounds arithmetic to nearest, and has no other mode for it"
        module.lose(
            inst, "rounding-mode", message, "compute in a wider type, and round in the conversion"
        )


def _width(inst: Inst) -> int:
    is_float = inst.type.scalar.op == op.TypeFloat
    return inst.type.scalar.width if is_float and inst.op != op.Load else 0
