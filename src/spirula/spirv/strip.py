"""Taking lines, source text and debug information out of a sound binary. Names stay."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.values import unpack_string
from spirula.spirv.binary import HEADER_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DEBUG_SETS: Final = (
    "DebugInfo", "OpenCL.DebugInfo.", "SPIRV.debug", "NonSemantic.Shader.DebugInfo.",
)  # fmt: skip
_EXTENDED: Final = (op.ExtInst, op.ExtInstWithForwardRefsKHR)


def strip_debug(words: list[int]) -> list[int]:
    dropped: set[int] = set()
    # A string goes if only debug information uses it. One that nothing uses may have a meaning.
    debug_uses: set[int] = set()
    other_uses: set[int] = set()
    kept: list[list[int]] = []
    for inst in _instructions(words):
        opcode = inst[0] & 0xFFFF
        if opcode == op.ExtInstImport and unpack_string(tuple(inst[2:])).startswith(_DEBUG_SETS):
            dropped.add(inst[1])
        elif opcode in _EXTENDED and inst[3] in dropped:
            dropped.add(inst[2])
            debug_uses.update(inst[5:])
        elif opcode in (op.Line, op.NoLine):
            debug_uses.update(inst[1:2])
        elif opcode == op.Source:
            debug_uses.update(inst[3:4])
            kept.append([3 << 16 | op.Source, inst[1], inst[2]])
        elif opcode != op.SourceContinued:
            if opcode in _EXTENDED:
                other_uses.update(inst[5:])
            kept.append(inst)
    strings = {inst[1] for inst in kept if inst[0] & 0xFFFF == op.String}
    dropped |= (strings & debug_uses) - other_uses
    stripped = words[:HEADER_WORDS]
    for inst in kept:
        if inst[0] & 0xFFFF not in (op.String, op.Name) or inst[1] not in dropped:
            stripped += inst
    return stripped


def _instructions(words: list[int]) -> list[list[int]]:
    instructions = []
    start = HEADER_WORDS
    while start < len(words):
        instructions.append(words[start : start + (words[start] >> 16)])
        start += words[start] >> 16
    return instructions
