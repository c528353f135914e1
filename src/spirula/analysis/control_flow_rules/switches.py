"""The rules for the cases of a structured switch."""

from __future__ import annotations

from spirula.analysis.constructs import SWITCH, Constructs
from spirula.analysis.order import DepthFirst
from spirula.ir.faults import Fault
from spirula.ir.graph import Block
from spirula.ir.module import Function


def switch_faults(function: Function, constructs: Constructs) -> list[Fault]:
    switches = {
        construct.header: _Switch(function, construct.header)
        for construct in constructs.all
        if construct.kind == SWITCH
    }
    if not switches:
        return []
    blocks, dominators = function.blocks, constructs.dominators
    # For each block that lies directly in a switch, the block that starts its case.
    cases: dict[Block, Block] = {}
    for node in dominators.search.preorder:
        around = constructs.outer[node]
        if around.kind == SWITCH:
            above = blocks[dominators.immediate[node]]
            cases[blocks[node]] = blocks[node] if above is around.header else cases[above]
    edges = [
        (block, case, target)
        for block, case in cases.items()
        for target in block.targets
        if cases.get(target, case) is not case
        and constructs.outer[target.index] is constructs.outer[block.index]
    ]
    # An edge counts only if real edges lead to it from the start of its case.
    live = DepthFirst(constructs.flow.successors).number
    reached = _reached(constructs, {case for block, case, _ in edges if live[block.index] < 0})
    for block, case, target in edges:
        if live[block.index] >= 0 or block in reached[case]:
            switches[constructs.outer[block.index].header].add_edge(block, case, target)
    faults: list[Fault] = []
    for switch in switches.values():
        switch.check_cases(constructs)
        faults += switch.faults
    return faults


def _reached(constructs: Constructs, cases: set[Block]) -> dict[Block, set[Block]]:
    """What each case leads to. Inner ones are searched first, so that outer ones can skip them."""
    dominators = constructs.dominators
    reached: dict[Block, set[Block]] = {}
    ways_out: dict[Block, list[Block]] = {}
    for case in sorted(cases, key=lambda block: -dominators.first[block.index]):
        seen = reached[case] = {case}
        pending = [case]
        leaving: list[Block] = []
        while pending:
            block = pending.pop()
            for target in ways_out.get(block, block.targets):
                if target not in seen:
                    seen.add(target)
                    is_inside = dominators.dominates(case.index, target.index)
                    (pending if is_inside else leaving).append(target)
        ways_out[case] = leaving
    return reached


class _Switch:
    def __init__(self, function: Function, header: Block) -> None:
        assert header.merge is not None
        self.function = function
        self.header = header
        self.merge = header.merge.block
        self.cases = dict.fromkeys([case for case in header.targets if case is not self.merge])
        self.falls_into: dict[Block, Block] = {}
        self.fallen_into_by: dict[Block, Block] = {}
        self.faults: list[Fault] = []

    def fault(self, rule: str, blocks: list[Block], message: str, help: str) -> None:
        self.faults.append(Fault(self.function, rule, blocks, message, help))

    def add_edge(self, source: Block, case: Block, target: Block) -> None:
        """An edge from one case to elsewhere in the switch."""
        header = self.header
        if target not in self.cases:
            message = (
                "the edge {0} -> {1} leaves a case of the switch {2}, and not for another case"
            )
            help = "cases meet only at the merge block"
            self.fault("construct-exit", [source, target, header], message, help)
        elif self.falls_into.setdefault(case, target) is not target:
            message = "the case {1} of the switch {0} falls through to both {2} and {3}"
            blocks = [header, case, self.falls_into[case], target]
            self.fault("switch-case", blocks, message, "a case may fall through to one other only")
        elif self.fallen_into_by.setdefault(target, case) is not case:
            message = "the cases {1} and {2} of the switch {0} both fall through to {3}"
            blocks = [header, self.fallen_into_by[target], case, target]
            self.fault("switch-case", blocks, message, "only one case may fall through to another")

    def check_cases(self, constructs: Constructs) -> None:
        header = self.header
        for case in self.cases:
            if not constructs.dominators.dominates(header.index, case.index):
                message = "the switch {0} does not dominate its case {1}"
                help = "give the case a block of its own, which branches to {1}"
                self.fault("switch-case", [header, case], message, help)
        default, *listed = header.targets
        default_is_listed = default in listed
        for position, case in enumerate(listed):
            following = listed[position + 1] if position + 1 < len(listed) else None
            into = self.falls_into.get(case)
            if into is default and not default_is_listed:
                into = self.falls_into.get(default)
            if into is not None and following is not case and following is not into:
                message = "the case {1} of the switch {0} falls through to {2}, which is not next"
                help = "list {2} directly after {1} in the OpSwitch"
                self.fault("switch-order", [header, case, into], message, help)
