"""Choosing one of a module's entry points."""

from __future__ import annotations

from spirula.ir.module import Module


def keep_entry_point(module: Module, name: str | None) -> None:
    """Keep only the entry points called `name`, or all of them if it is None."""
    if name is None:
        return
    kept = [entry for entry in module.entry_points if entry.name == name]
    if not kept:
        names = ", ".join([entry.name for entry in module.entry_points]) or "none"
        raise module.source.unsupported(0, f"there is no entry point '{name}'", f"it has: {names}")
    module.entry_points = kept
