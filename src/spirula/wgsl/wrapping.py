"""Breaks the lines that are too long to read, between the arguments of a call."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

LINE_WIDTH: Final = 100


def wrapped(statement: str, indent: str) -> str:
    """Only one whose whole value is a call: a sum that is broken inside one term reads worse."""
    head, _, rest = statement.partition("(")
    name = head.removeprefix("return ").rpartition("= ")[2]
    is_call = name.isidentifier() and rest.endswith(");")
    # The comma in the name of an array's type parts no arguments.
    arguments = _arguments(rest[:-2]) if is_call and "array<" not in rest else []
    if len(arguments) < 2:
        return indent + statement
    return f"{indent}{head}(\n{rows(arguments, indent + '  ')}\n{indent});"


def rows(parts: list[str], indent: str) -> str:
    """A list, with as many parts on each line as fit."""
    lines: list[str] = []
    for part in parts:
        if lines and len(lines[-1]) + len(part) + 2 <= LINE_WIDTH:
            lines[-1] += f" {part},"
        else:
            lines.append(f"{indent}{part},")
    return "\n".join(lines)


def _arguments(text: str) -> list[str]:
    """There are none if the text closes the parenthesis before it, as in `f(a) + g(b)`."""
    arguments = []
    depth: i64 = 0
    start: i64 = 0
    for at in range(len(text)):
        character = text[at]
        if character == "(":
            depth += 1
        elif character == ")":
            if depth == 0:
                return []
            depth -= 1
        elif character == "," and depth == 0:
            arguments.append(text[start:at])
            start = at + 2
    return [*arguments, text[start:]]
