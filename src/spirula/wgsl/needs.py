"""What a WGSL text needs of its compiler and its device, beyond what all of them have."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.analysis.wgsl_layout import Sizes
from spirula.ir.module import Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The least that WGSL promises of each. Tint and naga take more, but WebKit does not.
PRIVATE_BYTES: Final = ("bytes of private variables in a shader", 8192)
FUNCTION_BYTES: Final = ("bytes of variables in a function", 8192)
MEMBERS: Final = ("members in a struct", 1023)
NESTING: Final = ("levels of nesting in a type", 15)
CASES: Final = ("cases in a switch", 1023)
ELEMENTS: Final = ("elements in an array's constructor", 2047)


class Needs:
    """The writer fills it in."""

    def __init__(self) -> None:
        # The words of the `enable` directives.
        self.extensions: set[str] = set()
        self.language_features: set[str] = set()
        # The uniformity rules that are switched off.
        self.silenced: set[str] = set()
        # For each promise that is too small, the largest need and what has it.
        self._beyond: dict[tuple[str, int], tuple[int, Inst]] = {}

    def note(self, at: Inst, promise: tuple[str, int], amount: int) -> None:
        if amount > self._beyond.get(promise, (promise[1], at))[0]:
            self._beyond[promise] = (amount, at)

    def note_private(self, module: Module, declared: list[Inst], own_bytes: int) -> None:
        """`own_bytes` are those of the variables that the writer has added."""
        if size_of(declared) + own_bytes > PRIVATE_BYTES[1]:
            usage, private = Usage(module), set(declared)
            for entry in module.entry_points:
                used = [each for each in usage.reached_variables(entry.function) if each in private]
                self.note(entry.function, PRIVATE_BYTES, size_of(used) + own_bytes)

    def warn(self, module: Module) -> None:
        for (what, promised), (amount, at) in self._beyond.items():
            message = f"WGSL promises only {promised} {what}, and this has {amount}"
            module.warn(at, message, "some browsers refuse it: split it, or move data to a buffer")


def size_of(variables: list[Inst]) -> int:
    sizes = Sizes()
    return sum([sizes.size(each.type.element) for each in variables])
