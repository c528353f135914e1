"""Diagnostics, and the exceptions that carry them."""

from __future__ import annotations

# A longer source line is cut around the caret.
_EXCERPT_WIDTH = 160
# A longer instruction loses its middle. Its end may name the line of the original source.
_INSTRUCTION_WIDTH = 400


class Diagnostic:
    """One message about an input. `str()` gives it in clang's style.

    Text inputs have `line`, `column` (both from 1) and `excerpt`, the source line. Binary ones have
    `instruction` instead. A fault of control flow also has the `rule` that it breaks and the
    `blocks` that it is about. `loss` is the word by which `--accept` allows what it describes.
    What is not known is 0 or empty.
    """

    __slots__ = (
        "blocks", "column", "excerpt", "file", "function", "help", "instruction", "line",
        "loss", "message", "rule", "severity",
    )  # fmt: skip

    def __init__(self, severity: str, message: str, help: str = "", file: str = "") -> None:
        self.severity = severity
        self.message = message
        self.help = help
        self.file = file
        self.line = 0
        self.column = 0
        self.excerpt = ""
        self.function = ""
        self.instruction = ""
        self.rule = ""
        self.loss = ""
        self.blocks: tuple[str, ...] = ()

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}:{self.column}" if self.line else self.file
        if self.function and (self.rule or not self.line):
            where += f": in function '{self.function}'"
        rule = f" [{self.rule}]" if self.rule else ""
        lines = [f"{where or 'spirula'}: {self.severity}: {self.message}{rule}"]
        if self.excerpt:
            start = max(0, self.column - _EXCERPT_WIDTH // 2) * (len(self.excerpt) > _EXCERPT_WIDTH)
            lines.append(self.excerpt[start : start + _EXCERPT_WIDTH].replace("\t", " "))
            lines.append(" " * (self.column - 1 - start) + "^")
        elif len(self.instruction) > _INSTRUCTION_WIDTH:
            kept = _EXCERPT_WIDTH
            lines.append(f"  {self.instruction[:kept]} ... {self.instruction[-kept:]}")
        elif self.instruction:
            lines.append(f"  {self.instruction}")
        if self.help:
            lines.append(f"  help: {self.help}")
        return "\n".join(printable(line) for line in lines)

    def __repr__(self) -> str:
        return f"<Diagnostic {self.severity}: {self.message!r}>"


def printable(line: str) -> str:
    """Escape what a terminal would act on, since names come from the input."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


class Error(Exception):
    """The input was refused, for the reasons in `diagnostics`."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(str(diagnostic) for diagnostic in self.diagnostics)


class InvalidInput(Error):
    """The input breaks the rules of its own format."""


class Unsupported(Error):
    """The input is valid, but uses something that the target or spirula cannot express."""


class DeviceError(Error):
    """There is no device to run on, or it lacks what a launch needs, or it is lost."""


class KernelError(Error):
    """An assertion failed in a kernel that ran."""
