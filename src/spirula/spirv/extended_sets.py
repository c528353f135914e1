"""The instruction sets that stay `OpExtInst` in the IR. Few modules have one: import this late."""

from __future__ import annotations

from spirula.grammar.extended import EXTENDED_SETS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.grammar.table import Row


def is_known_set(name: str) -> bool:
    """The families are those whose operands are all ids."""
    families = ("NonSemantic.", "SPV_AMD_", "TOSA.", "Arm.")
    return name in EXTENDED_SETS or name == "SPIRV.debug" or name.startswith(families)


def operand_row(set_name: str, number: int, words: int = 0) -> Row | None:
    """A row that tells ids from literals, or None if every operand is an id.

    A reader gives the number of `words`, and may then be told to pass over one as `Padding`.
    """
    if set_name == "SPIRV.debug":  # llvm-spirv's older name for it.
        set_name = "OpenCL.DebugInfo.100"
    row = EXTENDED_SETS[set_name].get(number) if set_name in EXTENDED_SETS else None
    if row is None or set_name.startswith("NonSemantic."):
        return None
    kinds = []
    for kind in row[1].split():
        if kind.startswith(("Id", "Pair", "Literal")):
            kinds.append(kind)
        else:
            kinds.append("LiteralInteger" + kind[len(kind.rstrip("?*")) :])
    if row[0] == "DebugImportedEntity" and words == len(kinds) + 1:
        kinds.insert(2, "Padding")  # llvm-spirv writes a word too many, after the tag.
    return (row[0], " ".join(kinds), row[2], row[3], row[4])
