"""The values that leave their loops without a phi."""

from __future__ import annotations

from spirula.analysis.lcssa import Escapes
from spirula.ir.faults import Fault, verbatim
from spirula.ir.module import Function
from spirula.ir.printer import Printer


def lcssa_faults(function: Function) -> list[Fault]:
    if not function.blocks:
        return []
    escapes = Escapes(function)
    faults = []
    for value, uses in escapes.uses.items():
        name = verbatim(Printer().value(value)) if value.name or value.id else "this value"
        message = f"{name} is defined in the loop {{1}} and used outside it, in {{2}}"
        blocks = [escapes.homes[value], function.blocks[escapes.loop_of(value)], uses[0].block]
        help = "pass it through a phi in each exit block of the loop"
        faults.append(Fault(function, "lcssa", blocks, message, help, value))
    return faults
