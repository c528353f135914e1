"""Repairing a SPIR-V module's control flow. Sound functions keep their words."""

from __future__ import annotations

from spirula.analysis.control_flow_rules.merges import merge_faults
from spirula.errors import Unsupported
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.input import formats
from spirula.ir.faults import Fault
from spirula.ir.module import Function, Module
from spirula.passes.repair.closing import close_loops
from spirula.passes.repair.declarations import (
    declarations,
    drop_conflicting_controls,
    explain_changes,
)
from spirula.passes.repair.kernel_merges import repair_kernel_merges
from spirula.passes.repair.layout import can_declare, repair_layout
from spirula.passes.repair.search import search_merges
from spirula.passes.repair.shared_merges import separate_shared_merges
from spirula.passes.structurize.flatten import flatten_function
from spirula.passes.structurize.structurizer import structurize_functions
from spirula.proof.prove import prove
from spirula.proof.snapshot import Snapshot
from spirula.routes.check import check
from spirula.spirv.splice import read_for_repair

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.routes.dispatch import Outcome


def repair(name: str, data: bytes, lcssa: bool) -> Outcome:
    source, format = formats.identify(name, data)
    if format not in (formats.SPIRV_BINARY, formats.SPIRV_ASSEMBLY):
        raise source.unsupported(0, "repair takes SPIR-V, not LLVM IR", "use 'spirula translate'")
    original = read_for_repair(source)
    original.check_conformance()
    module = original.module
    layout_faults: dict[Function, list[Fault]] = {}
    for fault in original.faults:
        layout_faults.setdefault(fault.function, []).append(fault)
    changed: dict[Function, None] = {}
    shapeless: list[Function] = []
    for function in module.functions:
        if function in layout_faults:
            before = Snapshot(module, function, "repair_layout")
            repair_layout(module, function, layout_faults[function])
            prove(before)
        faults = merge_faults(module, function)
        if function in layout_faults or faults:
            changed[function] = None
            if not _repair_merges(module, function, faults):
                shapeless.append(function)
    _structure_anew(module, shapeless)
    for function in close_loops(module) if lcssa else []:
        changed[function] = None
    if not changed and not source.is_text:
        return data, tuple(original.excess), None, None
    output = original.rewritten(list(changed))
    remaining = check(name, output, lcssa)
    if remaining:
        refusal = source.diagnostic(
            "error", 0, "the module cannot be repaired; these faults remain"
        )
        raise Unsupported(refusal, *remaining)
    for change in module.diagnostics:
        change.severity = "warning"
    return output, tuple(module.diagnostics), None, None


def _repair_merges(module: Module, function: Function, faults: list[Fault]) -> bool:
    """Whether declarations alone, or a few new merge blocks, were enough."""
    drop_conflicting_controls(module, faults)
    before = declarations(function)
    if not module.is_structured:
        repair_kernel_merges(module, function, faults)
    elif not _repair_shader_merges(module, function, faults):
        return False
    explain_changes(module, function, before)
    return True


def _repair_shader_merges(module: Module, function: Function, faults: list[Fault]) -> bool:
    before = Snapshot(module, function, "repair_merges")
    is_repaired = search_merges(module, function, merge_faults) or (
        separate_shared_merges(module, function, faults)
        and search_merges(module, function, merge_faults)
    )
    prove(before)
    return is_repaired


def _structure_anew(module: Module, functions: list[Function]) -> None:
    """Forget the declarations that faults name; the others still say where invocations meet."""
    if not functions:
        return
    for function in functions:
        for inst in function.instructions():
            if inst.op not in INSTRUCTIONS:
                message = "this function must be structured anew, and has an unknown instruction"
                raise module.unsupported(
                    inst, message, "correct its merges as 'spirula check' says"
                )
        named = {block for fault in merge_faults(module, function) for block in fault.blocks}
        for block in function.blocks:
            if block in named or not can_declare(block):
                block.merge = None
        module.explain(
            function,
            "structured the function anew, as no merges fit its blocks; "
            "where invocations reconverge is inferred",
        )
    structurize_functions(module, functions)
    for function in functions:
        flatten_function(module, function)
