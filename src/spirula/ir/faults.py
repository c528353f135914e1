"""Faults of control flow, which `check` reports, `repair` fixes and `view` marks."""

from __future__ import annotations

from spirula.errors import Diagnostic
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.printer import block_name
from spirula.ir.values import Inst


class Fault:
    """A broken `rule`, as docs/checking.md names them.

    `message` and `help` name `blocks` by their positions, as in `{0}`, so that making a fault costs
    little: a repair makes many while it tries things out. `at` is by default the terminator of the
    first block.
    """

    def __init__(
        self,
        function: Function,
        rule: str,
        blocks: list[Block],
        message: str,
        help: str,
        at: Inst | None = None,
    ) -> None:
        self.function = function
        self.rule = rule
        self.blocks = blocks
        self.message = message
        self.help = help
        self.at = blocks[0].terminator if at is None else at

    def diagnostic(self, module: Module) -> Diagnostic:
        names = tuple([block_name(block) for block in self.blocks])
        message, help = self.message.format(*names), self.help.format(*names)
        diagnostic = module.diagnostic("error", self.at, message, help)
        diagnostic.rule = self.rule
        diagnostic.blocks = names
        return diagnostic


def verbatim(text: str) -> str:
    """Text from the input, made safe to stand in a fault's message."""
    return text.replace("{", "{{").replace("}", "}}")
