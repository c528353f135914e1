"""The instruction sets that stay `OpExtInst` in the IR. Few modules have one: import this late."""

from __future__ import annotations

from spirula.grammar.extended import EXTENDED_SETS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.grammar import Row


def operand_row(set_name: str, number: int) -> Row | None:
    """A row that tells ids from literals, or None if every operand is an id."""
    row = EXTENDED_SETS[set_name].get(number) if set_name in EXTENDED_SETS else None
    if row is None or set_name.startswith("NonSemantic."):
        return None
    kinds = []
    for kind in row[1].split():
        if kind.startswith(("Id", "Pair", "Literal")):
            kinds.append(kind)
        else:
            kinds.append("LiteralInteger" + kind[len(kind.rstrip("?*")) :])
    return (row[0], " ".join(kinds), row[2], row[3], row[4])
