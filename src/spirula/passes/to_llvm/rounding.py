"""LLVM's arithmetic rounds to nearest, whatever mode the metadata beside it names."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, FPRoundingMode
from spirula.ir.module import Module
from spirula.ir.opcodes import is_opencl_std
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DIRECTED: Final = (
    ExecutionMode.RoundingModeRTZ,
    ExecutionMode.RoundingModeRTPINTEL,
    ExecutionMode.RoundingModeRTNINTEL,
)


def check_rounding_modes(module: Module) -> None:
    modes = [mode for entry in module.entry_points for mode in entry.modes]
    widths = {mode.literals[0] for mode in modes if mode.kind in _DIRECTED}
    for function in module.functions:
        for note in function.decorations or []:
            is_mode = note.kind == Decoration.FunctionRoundingModeINTEL
            if is_mode and note.literals[1] != FPRoundingMode.RTE:
                widths.add(note.literals[0])
    for function in module.functions if widths else []:
        for inst in function.instructions():
            scalar = inst.type.scalar
            if scalar.op == op.TypeFloat and scalar.width in widths and _may_round(inst):
                message = "this has a directed rounding mode, but in LLVM IR it rounds to nearest"
                module.lose(inst, "rounding-mode", message, "remove the mode")


def _may_round(inst: Inst) -> bool:
    if op.ConvertSToF <= inst.op <= op.FConvert:
        return inst.decoration(Decoration.FPRoundingMode) is None
    is_library = is_opencl_std(inst.op) or inst.op == op.FmaKHR
    return is_library or op.FAdd <= inst.op <= op.Dot
