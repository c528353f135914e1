"""What the verifier finds. A violation is spirula's own fault, and never the input's."""

from __future__ import annotations

from spirula.ir.form import form_name
from spirula.ir.module import Function
from spirula.ir.printer import describe, opcode_name
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Violation:
    """A broken `rule`. Outside functions, `function` is None."""

    def __init__(self, rule: str, function: Function | None, at: Inst, message: str) -> None:
        self.rule = rule
        self.function = function
        self.at = at
        self.message = message

    def __str__(self) -> str:
        where = "outside functions" if self.function is None else f"in '{self.function.name}'"
        return f"{where}: {self.message} [{self.rule}]\n  {describe(self.at)}"


class Report:
    def __init__(self, form: i64) -> None:
        self.form = form
        self.violations: list[Violation] = []
        # The function being checked.
        self.function: Function | None = None
        # The flags of the things that were met, whether the form has them or not.
        self.found: i64 = 0

    def add(self, rule: str, at: Inst, message: str) -> None:
        self.violations.append(Violation(rule, self.function, at, message))

    def add_unless(self, flag: i64, rule: str, at: Inst, message: str) -> None:
        """For a rule that `flag` suspends."""
        if self.form & flag:
            self.found |= flag
        else:
            self.add(rule, at, message)

    def note(self, flags: i64, at: Inst) -> None:
        """`at` takes these flags. Of those that the form lacks, each is reported once."""
        missing = flags & ~self.form & ~self.found
        self.found |= flags
        if missing:
            self.add("form", at, f"the form excludes {form_name(missing)}")


def operand_name(value: Inst) -> str:
    """For a message: most values have no name."""
    return f"the operand %{value.name}" if value.name else f"an operand ({opcode_name(value.op)})"
