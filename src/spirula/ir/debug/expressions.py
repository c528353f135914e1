"""The operations of DWARF's stack machine that LLVM accepts, and how SPIR-V numbers them."""

from __future__ import annotations

from spirula.ir.debug.model import Expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

DEREFERENCE: Final = 0x06
CONSTANT: Final = 0x10
SWAP: Final = 0x16
DEREFERENCE_IN_SPACE: Final = 0x18
_ZERO: Final = 0x30
STACK_VALUE: Final = 0x9F
FRAGMENT: Final = 0x1000
CONVERT: Final = 0x1001
ARGUMENT: Final = 0x1005
# Higher numbers are llvm-spirv's own.
LAST_STANDARD_NUMBER: Final = 9

# By DWARF's opcode: its name, how many operands it has, and its number in SPIR-V.
# fmt: off
OPERATIONS: Final = {
    DEREFERENCE: ("deref", 0, 0), 0x22: ("plus", 0, 1), 0x1C: ("minus", 0, 2),
    0x23: ("plus_uconst", 1, 3), SWAP: ("swap", 0, 5), DEREFERENCE_IN_SPACE: ("xderef", 0, 6),
    STACK_VALUE: ("stack_value", 0, 7), CONSTANT: ("constu", 1, 8),
    FRAGMENT: ("LLVM_fragment", 2, 9), CONVERT: ("LLVM_convert", 2, 10), 0x11: ("consts", 1, 20),
    0x12: ("dup", 0, 21), 0x14: ("over", 0, 23), 0x1A: ("and", 0, 27), 0x1B: ("div", 0, 28),
    0x1D: ("mod", 0, 29), 0x1E: ("mul", 0, 30), 0x20: ("not", 0, 32), 0x21: ("or", 0, 33),
    0x24: ("shl", 0, 34), 0x25: ("shr", 0, 35), 0x26: ("shra", 0, 36), 0x27: ("xor", 0, 37),
    0x29: ("eq", 0, 39), 0x2A: ("ge", 0, 40), 0x2B: ("gt", 0, 41), 0x2C: ("le", 0, 42),
    0x2D: ("lt", 0, 43), 0x2E: ("ne", 0, 44), _ZERO: ("lit0", 0, 46), 0x90: ("regx", 1, 142),
    0x92: ("bregx", 2, 144), 0x94: ("deref_size", 1, 146), 0x97: ("push_object_address", 0, 149),
    ARGUMENT: ("LLVM_arg", 1, 165),
}
# fmt: on


def split(numbers: list[int]) -> Expression | None:
    """The operations that a row of opcodes and operands spells; None unless they make sense."""
    operations: list[tuple[int, ...]] = []
    at = 0
    while at < len(numbers):
        if numbers[at] not in OPERATIONS:
            return None
        end = at + 1 + OPERATIONS[numbers[at]][1]
        if end > len(numbers) or min(numbers[at:end]) < 0:
            return None
        operations.append((CONSTANT, 0) if numbers[at] == _ZERO else tuple(numbers[at:end]))
        at = end
    if operations[:1] == [(ARGUMENT, 0)]:
        del operations[0]  # The value is on the stack anyway.
    opcodes = [operation[0] for operation in operations]
    for ending in (FRAGMENT, STACK_VALUE):
        if opcodes[-1:] == [ending]:
            opcodes.pop()
    is_misplaced = FRAGMENT in opcodes or STACK_VALUE in opcodes or opcodes[:1] == [SWAP]
    return None if is_misplaced or ARGUMENT in opcodes else tuple(operations)


def without_truncation(expression: Expression) -> Expression:
    """A debugger takes only the low bits of a value anyway, and sums do not depend on the rest."""
    if len(expression) < 2 or expression[0][0] != CONVERT or expression[1][0] != CONVERT:
        return expression
    rest = expression[2:]
    is_plain = all(0 < OPERATIONS[step[0]][2] <= LAST_STANDARD_NUMBER for step in rest)
    return rest if is_plain and expression[1][1] <= expression[0][1] else expression


def fragment(expression: Expression) -> Expression:
    """The last operation, if that says which part of the variable is meant."""
    return expression[-1:] if expression and expression[-1][0] == FRAGMENT else ()


def dereferenced(expression: Expression) -> Expression:
    """For the value at the address that `expression` gives."""
    part = fragment(expression)
    steps = list(expression[: len(expression) - len(part)])
    if steps[-1:] == [(STACK_VALUE,)]:
        return expression
    return (*steps, (DEREFERENCE,), *part)
