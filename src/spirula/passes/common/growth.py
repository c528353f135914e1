"""An allowance for work or output that could otherwise grow faster than the input."""

from __future__ import annotations

from spirula.ir.module import Module


class Growth:
    """It allows `base` units, and `rate` more for each instruction that the module now has."""

    def __init__(self, module: Module, base: int, rate: int) -> None:
        size = 0
        for function in module.functions:
            for block in function.blocks:
                size += len(block.phis) + len(block.body) + 1
        self.limit = base + rate * size
        self._used = 0

    def allows(self, count: int) -> bool:
        """Uses up `count` units. Once it has said no, it always does."""
        self._used += count
        return self._used <= self.limit
