"""What is shown of each function, whatever the form of the output."""

from __future__ import annotations

from spirula.analysis.dominators import Dominators
from spirula.analysis.order import Flow
from spirula.drawing.regions import declared_regions, inferred_regions
from spirula.errors import Diagnostic
from spirula.ir.faults import Fault
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.printer import Printer, block_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Faults whose first two blocks are the ends of the offending edge.
_EDGE_RULES: Final = ("back-edge", "construct-entry", "construct-exit", "entry-block")


class Picture:
    """`key` is unique on the page, and starts the id of each block."""

    def __init__(self, module: Module, function: Function, name: str, key: str) -> None:
        self.module = module
        self.function = function
        self.name = name
        self.key = key
        self.flow = Flow(function.blocks)
        self.dominators = Dominators(self.flow.successors, self.flow.predecessors)
        if module.is_structured:
            self.regions = declared_regions(self.flow)
        else:
            self.regions = inferred_regions(self.flow, self.dominators)
        self.faults: dict[Block, list[Diagnostic]] = {}
        self.faulty_edges: set[tuple[Block, Block]] = set()
        # Why a translation added or moved a block.
        self.reasons: dict[Block, list[str]] = {}
        self._by_name = {block_name(block): block for block in function.blocks}
        self._printer = Printer()

    def id_of(self, block: Block) -> str:
        return f"{self.key}b{block.index}"

    def mark_fault(self, fault: Fault) -> None:
        self.faults.setdefault(fault.blocks[0], []).append(fault.diagnostic(self.module))
        if fault.rule in _EDGE_RULES and len(fault.blocks) > 1:
            self.faulty_edges.add((fault.blocks[0], fault.blocks[1]))
        elif fault.rule in ("shared-merge", "merge-dominance"):
            for header in fault.blocks[:-1]:
                self.faulty_edges.add((header, fault.blocks[-1]))

    def mark_note(self, note: Diagnostic) -> None:
        if note.blocks and note.blocks[0] in self._by_name:
            self.reasons.setdefault(self._by_name[note.blocks[0]], []).append(note.message)

    def listing(self, block: Block) -> str:
        """The block's lines of a text input, or else its instructions."""
        instructions = [*block.phis, *block.body, block.terminator]
        source = self.module.source
        positions = [inst.source_pos for inst in instructions if inst.source_pos]
        if source.is_text and positions:
            start = source.data.rfind(b"\n", 0, min(positions)) + 1
            end = source.data.find(b"\n", max(positions)) % (len(source.data) + 1)
            if source.data[start:end].rstrip().endswith(b"["):  # LLVM's switch goes on.
                end = source.data.find(b"]", end) + 1
            return source.data[start:end].decode(errors="replace")
        lines = [self._printer.instruction(inst) for inst in instructions]
        if block.targets:
            lines[-1] += " -> " + ", ".join([block_name(target) for target in block.targets])
        merge = block.merge
        if merge is not None and merge.continue_target is None:
            lines.insert(-1, f"SelectionMerge {block_name(merge.block)}")
        elif merge is not None and merge.continue_target is not None:
            lines.insert(
                -1, f"LoopMerge {block_name(merge.block)}, {block_name(merge.continue_target)}"
            )
        return "\n".join(lines)


def function_name(module: Module, function: Function) -> str:
    """A function with no name of its own goes by that of its entry point, or by its id."""
    if function.name:
        return function.name
    names = [entry.name for entry in module.entry_points if entry.function is function]
    return names[0] if names else f"%{function.id}"
