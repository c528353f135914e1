"""Facts about SPIR-V. The stubs and the tables are written by `scripts/generate_grammar.py`.

Opcodes and enumerants are declared in stubs (`op.pyi`, `enums.pyi`), whose values the compiler puts
in place. Making thousands of constants that compiled code never reads would slow start-up, so at
run time each is looked up in the tables when interpreted code first asks for it.
"""

from __future__ import annotations

_SET_SIZE = 0x10000


class Opcodes:
    """The opcodes of one instruction set, as attributes."""

    def __init__(self, set_name: str, first: int) -> None:
        self.SET_NAME = set_name
        self.FIRST = first

    def __getattr__(self, name: str) -> int:
        from spirula.grammar.instructions import INSTRUCTIONS

        opcode = INSTRUCTIONS.number_of(name, self.FIRST)
        if not self.FIRST <= opcode < self.FIRST + _SET_SIZE:
            raise AttributeError(name)
        setattr(self, name, opcode)
        return opcode


TYPE_CHECKING = False
if not TYPE_CHECKING:
    op = Opcodes("", 0)
    opencl_std = Opcodes("OpenCL.std", 0x10000)
    glsl_std = Opcodes("GLSL.std.450", 0x20000)
