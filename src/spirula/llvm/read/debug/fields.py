"""A specialized node, as text and bitcode both give it."""

from __future__ import annotations

from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.values import Inst
from spirula.llvm.debug_schema import word_for
from spirula.llvm.read.metadata import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Two such strings, as a directory and a file, still fit in one instruction of SPIR-V.
_LONGEST_STRING: Final = 32000

Field = Node | Inst | str | int | None


class Fields:
    """A field that is missing, or of another form than is asked for, reads as empty."""

    def __init__(self, kind: str) -> None:
        # "DIFile" and so on; empty for a tuple, and "?" for a kind that is not known.
        self.kind = kind
        self.named: dict[str, Field] = {}
        # The operands of a tuple, an expression or a list of arguments.
        self.listed: list[Field] = []

    def node(self, name: str) -> Node | None:
        field = self.named.get(name)
        return field if isinstance(field, Node) else None

    def value(self, name: str) -> Inst | None:
        field = self.named.get(name)
        return field if isinstance(field, Inst) else None

    def string(self, name: str) -> str:
        field = self.named.get(name)
        return field.partition("\0")[0][:_LONGEST_STRING] if isinstance(field, str) else ""

    def signed(self, name: str) -> int | None:
        field = self.named.get(name)
        if isinstance(field, Inst):
            bits = known_bits(field) if field.type.width else None
            return None if bits is None else sign_extended(bits, field.type.width)
        return field if isinstance(field, int) else None

    def number(self, name: str) -> int:
        return max(self.signed(name) or 0, 0)

    def word(self, name: str, prefix: str) -> str:
        return word_for(prefix, self.number(name))


class Decoder:
    """What the importer needs of a reader."""

    def fields(self, node: Node) -> Fields:
        """Raises `spirula.Error` if the node cannot be read."""
        raise NotImplementedError
