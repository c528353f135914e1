"""Metadata, decoded only when asked for."""

from __future__ import annotations

from spirula.ir.constants import known_bits
from spirula.ir.values import Inst


class Node:
    """A metadata node. Each reader has a subclass that knows where it lies in the input."""

    def __init__(self) -> None:
        self._operands: list[Node | Inst | str | None] | None = None

    def decode(self) -> list[Node | Inst | str | None]:
        """The operands of a tuple. A specialized node, such as `!DILocation`, gives none."""
        raise NotImplementedError

    def operands(self) -> list[Node | Inst | str | None]:
        if self._operands is None:
            self._operands = self.decode()
        return self._operands

    def nodes(self) -> list[Node]:
        return [operand for operand in self.operands() if isinstance(operand, Node)]

    def strings(self) -> list[str]:
        return [operand for operand in self.operands() if isinstance(operand, str)]

    def values(self) -> list[Inst]:
        return [operand for operand in self.operands() if isinstance(operand, Inst)]

    def words(self) -> list[int]:
        """The low 32 bits of each operand that is a number."""
        numbers = [known_bits(value) for value in self.values()]
        return [number & 0xFFFFFFFF for number in numbers if number is not None]
