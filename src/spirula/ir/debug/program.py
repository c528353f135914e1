"""A module's debug information as a whole, and where its variables' values are."""

from __future__ import annotations

from spirula.ir.debug.model import Entity, Expression
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# How each message about what is left out begins.
LOSS: Final = "the debug information leaves out"


class Record:
    """Says that from `source_pos` on, a variable has a value. With no `value`, it has been lost."""

    def __init__(
        self, variable: Entity, value: Inst | None, expression: Expression, location: Location
    ) -> None:
        self.variable = variable
        self.value = value
        self.expression = expression
        self.location = location
        # Whether `value` is instead the address at which the variable always lies.
        self.is_address = False
        # It precedes the instructions of its block that have this position or a later one.
        self.source_pos = 0


class Program:
    """All the debug information of a module."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.entities: list[Entity] = []
        self.functions: dict[Function, Entity] = {}
        self.records: dict[Block, list[Record]] = {}
        self.dwarf_version = 4
        # Whether only lines are known, and nothing of types and variables.
        self.has_only_lines = False
        self._losses: set[str] = set()

    def add(self, kind: int, name: str = "") -> Entity:
        entity = Entity(kind, name)
        self.entities.append(entity)
        return entity

    def note_loss(self, what: str) -> None:
        """For what everyday kernels have, and no user can avoid: only `--explain` shows it."""
        self.lose(what, "", "note")

    def lose(self, what: str, help: str = "", severity: str = "warning") -> None:
        """Say, once for each kind of thing, that it is left out."""
        if what not in self._losses:
            self._losses.add(what)
            message = f"{LOSS} {what}"
            self.module.diagnostics.append(
                self.module.source.diagnostic(severity, 0, message, help)
            )
