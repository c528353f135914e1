"""Finds the global variables that each entry point uses, through all that it calls."""

from __future__ import annotations

from spirula.grammar.enums import StorageClass
from spirula.ir.module import EntryPoint
from spirula.ir.values import Inst
from spirula.spirv.write.encoder import is_global_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A summary this short is copied into its callers, so that no entry point walks a shared chain.
_SHORT: Final = 16


class Interfaces:
    """`mentions` has the functions, variables and constants that each of those mentions."""

    def __init__(self, mentions: dict[Inst, list[Inst]], version: int) -> None:
        self._mentions = mentions
        self._lists_all = version >= 0x10400
        # For each node, the variables that it leads to and the nodes that lead to any others.
        self._summaries: dict[Inst, list[Inst]] = {}
        self._entered: set[Inst] = set()

    def of(self, entry: EntryPoint) -> list[Inst]:
        """What the entry point listed, and then the rest in order of first use."""
        self._summarize(entry.function)
        found = dict.fromkeys([variable for variable in entry.interface if self._counts(variable)])
        queue: list[Inst] = [entry.function]
        visited = set(queue)
        for node in queue:
            if self._counts(node):
                found[node] = None
            for following in self._summaries.get(node, []):
                if following not in visited:
                    visited.add(following)
                    queue.append(following)
        return list(found)

    def _counts(self, node: Inst) -> bool:
        if not is_global_variable(node):
            return False
        return self._lists_all or node.type.space in (StorageClass.Input, StorageClass.Output)

    def _summarize(self, root: Inst) -> None:
        stack = [(root, False)]
        while stack:
            node, is_expanded = stack.pop()
            if is_expanded:
                self._summaries[node] = self._summary(node)
            elif node not in self._entered:
                self._entered.add(node)
                stack.append((node, True))
                for child in dict.fromkeys(self._mentions.get(node, [])):
                    stack.append((child, False))

    def _summary(self, node: Inst) -> list[Inst]:
        merged: list[Inst] = []
        for child in dict.fromkeys(self._mentions.get(node, [])):
            # A child has no summary yet if the call is recursive.
            summary = self._summaries.get(child)
            if summary is None or len(summary) > _SHORT or self._counts(child):
                merged.append(child)
            else:
                merged.extend(summary)
        return list(dict.fromkeys(merged))
