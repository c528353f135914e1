"""The record, for the reflection, of changes that leave no trace in the bindings or the ports."""

from __future__ import annotations


class Adaptations:
    def __init__(self) -> None:
        self.entries: list[dict[str, object]] = []
        self._seen: set[str] = set()

    def add(self, kind: str, details: dict[str, object]) -> None:
        """docs/reflection.md lists the kinds, and the details of each."""
        entry: dict[str, object] = {"kind": kind, **details}
        if repr(entry) not in self._seen:
            self._seen.add(repr(entry))
            self.entries.append(entry)
