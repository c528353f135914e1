"""The arguments of a `__spirv_Name` call, as the grammar's kinds of operand."""

from __future__ import annotations

from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS, MASK_KINDS


def operand_kinds(opcode: int) -> list[str]:
    return [kind for kind in INSTRUCTIONS[opcode][1].split() if not kind.startswith("IdResult")]


def parameter_kinds(kind: str, value: int) -> list[str] | None:
    """The operands that follow an enumerant, or the bits of a mask. None for an unknown one."""
    if kind not in ENUMERANTS:
        return []
    bits = [1 << bit for bit in range(value.bit_length()) if value >> bit & 1]
    kinds: list[str] = []
    for enumerant in bits if kind in MASK_KINDS else [value]:
        if enumerant not in ENUMERANTS[kind]:
            return None
        kinds += ENUMERANTS[kind][enumerant][1].split()
    return kinds
