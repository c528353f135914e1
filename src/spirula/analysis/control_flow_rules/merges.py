"""SPIR-V's rules of control flow that go beyond what its reader has to know.

The reader reports placement, phis, block order and dominance. docs/checking.md lists every rule.
"""

from __future__ import annotations

from spirula.analysis.constructs import Constructs
from spirula.analysis.control_flow_rules.declarations import declaration_faults
from spirula.analysis.control_flow_rules.structure import structure_faults
from spirula.analysis.order import Flow
from spirula.ir.faults import Fault
from spirula.ir.module import Function, Module


def merge_faults(module: Module, function: Function) -> list[Fault]:
    """What is wrong with the merges that a function declares, or leaves out."""
    if not function.blocks:
        return []
    flow = Flow(function.blocks)
    faults = declaration_faults(function)
    if module.is_structured:
        faults += structure_faults(function, Constructs(flow))
    return faults
