"""Finding every fault of control flow in a module."""

from __future__ import annotations

from spirula.analysis.control_flow_rules.merges import merge_faults
from spirula.errors import Diagnostic, InvalidInput
from spirula.input import formats
from spirula.input.source import Source
from spirula.ir.faults import Fault
from spirula.ir.module import Module
from spirula.routes.reading import read_module


def check(name: str, data: bytes, lcssa: bool) -> list[Diagnostic]:
    """What makes a module unreadable is a fault too, though it hides the rest."""
    try:
        module, faults = read_and_check(*formats.identify(name, data), lcssa)
    except InvalidInput as error:
        return list(error.diagnostics)
    return [fault.diagnostic(module) for fault in faults]


def read_and_check(source: Source, format: int, lcssa: bool) -> tuple[Module, list[Fault]]:
    """The module with its blocks as the input has them, and its faults in the input's order."""
    if format in (formats.LLVM_TEXT, formats.LLVM_BITCODE):
        from spirula.passes.common.block_order import check_uses

        module = read_module(source, format)
        check_uses(module)
        faults: list[Fault] = []
    else:
        from spirula.spirv.splice import read_for_repair

        original = read_for_repair(source)
        module, faults = original.module, list(original.faults)
        for function in module.functions:
            faults += merge_faults(module, function)
    if lcssa:
        from spirula.analysis.control_flow_rules.lcssa import lcssa_faults

        for function in module.functions:
            faults += lcssa_faults(function)
    return module, sorted(faults, key=lambda fault: fault.at.source_pos)
