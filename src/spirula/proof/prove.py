"""Proves that a function does what it did before a pass, whichever way each branch goes.

    before = Snapshot(module, function, "close_loops")
    ...
    prove(before)

`snapshot` records the old blocks and `layout` reads the new function. `glue` explains what the pass
has added, and `walk` follows each old edge through it, with what `flags` knows. `meeting` covers
the one part of a barrier loop that takes all invocations, and `loops` the merges of hinted loops.
The way back from a tree is simpler: see `flattening`. A failure is an `AssertionError`, being
spirula's own fault. docs/structurizer.md says what is proved and what is not.
"""

from __future__ import annotations

from spirula.ir import form
from spirula.ir.graph import Block
from spirula.ir.printer import describe
from spirula.proof.layout import Layout
from spirula.proof.snapshot import Snapshot
from spirula.proof.walk import Walker
from spirula.verify.report import Report
from spirula.verify.trees import check_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ANY_BODY: Final = form.UNKNOWN & ~form.UNCHECKED_USES & ~form.UNORDERED_BLOCKS


def prove_structured(before: Snapshot) -> None:
    if before.function.tree is None or before.function.blocks:
        raise before.fault("it is still a graph")
    prove(before)


def prove(before: Snapshot, may_be_unordered: bool = False) -> None:
    """The function must also obey the rules of its shape, which put each value in sight."""
    function = before.function
    stand_ins: dict[Block, Block] = {}
    if before.stops is not None:
        from spirula.proof.meeting import meeting_stand_ins

        stand_ins = meeting_stand_ins(before)
    report = Report(_ANY_BODY | (form.UNORDERED_BLOCKS if may_be_unordered else 0))
    if function.tree is None:
        from spirula.verify.graphs import check_graph

        check_graph(function, report)
    else:
        check_tree(function, function.tree, report)
    if report.violations:
        violation = report.violations[0]
        raise before.fault(f"{violation.message}, at '{describe(violation.at)}'")
    Walker(Layout(before, stand_ins)).run()
