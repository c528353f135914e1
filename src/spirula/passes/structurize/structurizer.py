"""Control-flow structuring: turns a function's graph into a tree, in which every block stands once.

One algorithm serves every graph. Declared merges only steer it: the tree is right without them.
Each step has a file, and `docs/structurizer.md` explains the whole.
"""

from __future__ import annotations

from spirula.ir.module import Function, Module
from spirula.passes.structurize.emission import emit
from spirula.passes.structurize.flags import assign_flags
from spirula.passes.structurize.guards import plan_guards
from spirula.passes.structurize.loops import find_loops
from spirula.passes.structurize.merges import declare_merges
from spirula.passes.structurize.nodes import Graph
from spirula.passes.structurize.placement import NESTING_BUDGET, place
from spirula.passes.structurize.strictness import find_meeting_points
from spirula.passes.structurize.variables import Variables
from spirula.proof.prove import prove_structured
from spirula.proof.snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.ir.graph import Block


def structurize(module: Module) -> None:
    """Give every function that has a graph a tree instead."""
    structurize_functions(module, module.functions)


def structurize_functions(module: Module, functions: list[Function]) -> None:
    """The same for some functions only. It looks at the whole module, so ask for all at once."""
    meeting_points = find_meeting_points(module)
    for function in functions:
        if function.blocks:
            before = Snapshot(module, function, "structurize")
            _structurize(module, function, meeting_points.get(function, []))
            prove_structured(before)


def _structurize(module: Module, function: Function, meeting_points: list[Block]) -> None:
    graph = Graph(module, function, meeting_points)
    variables = Variables(module, function)
    variables.replace_phis(graph)
    declare_merges(graph)
    find_loops(graph)
    place(graph, spread=False)
    if plan_guards(graph) > NESTING_BUDGET:
        place(graph, spread=True)
        plan_guards(graph)
    assign_flags(graph)
    function.tree = variables.finish(emit(graph, variables))
    function.blocks = []
    graph.release()
