"""Proves that a function does what it did before a pass, whichever way each branch goes.

    before = Snapshot(module, function, "close_loops")
    ...
    prove(before)

`snapshot` records the old blocks, and `shapes` reads the new function into a `layout`. `glue`
explains what the pass has added, and `walk` follows each old edge through it, with what `flags`
knows. `meeting` covers the one part of a barrier loop that takes all invocations, and `loops` the
merges of hinted loops. The way back from a tree is simpler: see `flattening`. A failure is an
`AssertionError`, being spirula's own fault. docs/structurizer.md says what is and is not proved.
"""

from __future__ import annotations

from spirula.ir import form
from spirula.ir.graph import Block
from spirula.ir.printer import describe
from spirula.proof.layout import Layout
from spirula.proof.shapes import read_graph, read_tree
from spirula.proof.snapshot import Snapshot
from spirula.proof.walk import Walker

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
    layout = Layout(before)
    root = before.function.tree
    if root is None:
        stand_ins = _stand_ins(before)
        _check_graph(before, may_be_unordered)
        read_graph(layout, before.function.blocks, stand_ins)
    else:
        read_tree(layout, root)
    Walker(layout).run()
    layout.release()


def _stand_ins(before: Snapshot) -> dict[Block, Block]:
    if before.stops is None:
        return {}
    from spirula.proof.meeting import meeting_stand_ins

    return meeting_stand_ins(before)


def _check_graph(before: Snapshot, may_be_unordered: bool) -> None:
    from spirula.verify.graphs import check_graph
    from spirula.verify.report import Report

    report = Report(_ANY_BODY | (form.UNORDERED_BLOCKS if may_be_unordered else 0))
    check_graph(before.function, report)
    if report.violations:
        violation = report.violations[0]
        raise before.fault(f"{violation.message}, at '{describe(violation.at)}'")
