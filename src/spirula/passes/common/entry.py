"""Choosing one of a module's entry points."""

from __future__ import annotations

from spirula.grammar.enums import ExecutionMode
from spirula.ir.module import EntryPoint, Module


def keep_entry_point(module: Module, name: str | None) -> None:
    """Keep only the entry points called `name`, or all of them if it is None."""
    if name is None:
        return
    if not any(entry.name == name for entry in module.entry_points):
        names = ", ".join([entry.name for entry in module.entry_points]) or "none"
        raise module.source.unsupported(0, f"there is no entry point '{name}'", f"it has: {names}")
    module.entry_points = [
        entry for entry in module.entry_points if entry.name == name or _runs_unasked(module, entry)
    ]


def _runs_unasked(module: Module, entry: EntryPoint) -> bool:
    """OpenCL runs global constructors and destructors around whichever kernel is chosen."""
    kinds = (ExecutionMode.Initializer, ExecutionMode.Finalizer)
    return not module.target.runs_shaders and any(mode.kind in kinds for mode in entry.modes)
