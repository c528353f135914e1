"""The literals of an instruction, a type or a decoration, in the grammar's words."""

from __future__ import annotations

from spirula.grammar.operands import ENUMERANTS, MASK_KINDS
from spirula.ir.printer import opcode_name
from spirula.ir.values import split_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spirula.grammar.table import Row


def spell_literals(kinds: str, words: tuple[int, ...]) -> list[str]:
    """`kinds` are the operands in a row of the grammar. What they do not cover stays a number.

    An enumerant and its parameters make one item, as in "Aligned 4".
    """
    spelled: list[str] = []
    for operand in _literal_kinds(kinds):
        parts: list[str] = []
        pending = [operand]
        while words and pending:
            kind = pending.pop()
            if kind == "LiteralString":
                text, words = split_string(words)
                parts.append(repr(text))
                continue
            word, words = words[0], words[1:]
            if kind in ENUMERANTS:
                rows = _enumerants(kind, word)
                parts.append("|".join([row[0] for row in rows]))
                pending += _literal_kinds(" ".join([row[1] for row in rows]))[::-1]
            else:
                is_opcode = kind == "LiteralSpecConstantOpInteger"
                parts.append(opcode_name(word) if is_opcode else str(word))
        if parts:
            spelled.append(" ".join(parts))
    return spelled + [str(word) for word in words]


def _literal_kinds(kinds: str) -> list[str]:
    return [kind.rstrip("?*") for kind in kinds.split() if not kind.startswith("Id")]


def _enumerants(kind: str, word: int) -> list[Row]:
    """One for each bit of a mask."""
    bits = [1 << bit for bit in range(word.bit_length()) if word >> bit & 1]
    values = bits if bits and kind in MASK_KINDS else [word]
    return [ENUMERANTS[kind].get(value) or (str(value), "", 0, (), ()) for value in values]
