"""Lays statements out as lines, in the shapes that a person would write: `else if`, `while`, `for`.

This comes last, since a `let` that stands in the way of a shape may be added up to the end.
"""

from __future__ import annotations

from spirula.wgsl.names import mentions
from spirula.wgsl.syntax import (
    ASSIGNMENT,
    COMPOUND,
    DECLARATION,
    Branch,
    Compound,
    Repetition,
    Statement,
)
from spirula.wgsl.terms import negated
from spirula.wgsl.wrapping import LINE_WIDTH, wrapped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# How many statements the start or the step of a `for` may pass, and how many may lose their guard.
_MOST_PASSED: Final = 12
_MOST_UNGUARDED: Final = 6


def lay_out(statements: list[Statement], lines: list[str]) -> None:
    _print(_shaped(statements), "  ", lines)


def _shaped(statements: list[Statement]) -> list[Statement]:
    if len(statements) == 0:
        return statements
    shaped: list[Statement] = []
    for statement in statements:
        if statement.kind == COMPOUND and isinstance(statement, Compound):
            _add_compound(statement, shaped)
        elif len(statement.text) > 0:
            shaped.append(statement)
        if statement.copies is not None:
            shaped.extend(statement.copies)
    return shaped


def _add_compound(statement: Compound, shaped: list[Statement]) -> None:
    statement.inner = _shaped(statement.inner)
    if isinstance(statement, Repetition):
        _find_test(statement)
    elif isinstance(statement, Branch):
        _order_arms(statement)
        if _is_needless_guard(statement):
            shaped.extend(statement.inner)
            return
    shaped.append(statement)


def _order_arms(branch: Branch) -> None:
    branch.otherwise = _shaped(branch.otherwise)
    if len(branch.inner) == 0 and len(branch.otherwise) > 0:
        branch.inner, branch.otherwise = branch.otherwise, branch.inner
        branch.condition = negated(branch.condition)


def _is_needless_guard(branch: Branch) -> bool:
    inner = branch.inner
    if len(branch.otherwise) > 0 or not 0 < len(inner) <= _MOST_UNGUARDED + 1:
        return False
    loop = inner[-1]
    if not isinstance(loop, Repetition) or not loop.repeats_guard:
        return False
    if any(statement.kind != DECLARATION for statement in inner[:-1]):
        return False
    loop.repeats_guard = False  # An `if` further out says something else.
    return True


def _find_test(loop: Repetition) -> None:
    """A loop that starts with an `if` that only breaks is a `while`, if a `for` can do the rest."""
    loop.continuing = _shaped(loop.continuing)
    first = loop.inner[0] if len(loop.inner) > 0 else None
    if loop.condition is not None or not isinstance(first, Branch) or len(first.otherwise) > 0:
        return
    if len(first.inner) != 1 or first.inner[0].text != "break;":
        return
    steps = loop.continuing
    if len(steps) == 0 or (len(steps) == 1 and _can_be_step(steps[0], loop)):
        loop.condition = negated(first.condition)
        del loop.inner[0]


def _can_be_step(step: Statement, loop: Repetition) -> bool:
    if isinstance(step, Compound) or step.text.startswith(("let ", "var ", "break", "discard")):
        return False
    for statement in loop.inner:
        is_declaration = statement.name and statement.text.startswith(("let ", "var "))
        if is_declaration and mentions(step.text, statement.name):
            return False
    return not step.text.startswith("return")


def _print(statements: list[Statement], indent: str, lines: list[str]) -> None:
    for index in range(len(statements)):
        loop = statements[index]
        if isinstance(loop, Repetition) and loop.condition is not None:
            _choose_head(loop, loop.condition.text, statements, index)
    for statement in statements:
        if not isinstance(statement, Compound):
            if len(indent) + len(statement.text) > LINE_WIDTH:
                lines.append(wrapped(statement.text, indent))
            elif statement.text:
                lines.append(indent + statement.text)
            continue
        if isinstance(statement, Branch):
            _print_branch(statement, indent, lines)
        else:
            lines.append(f"{indent}{statement.text} {{")
            if isinstance(statement, Repetition) and len(statement.continuing) > 0:
                statement.inner.append(Compound("continuing", statement.continuing))
            _print(statement.inner, indent + "  ", lines)
        lines.append(indent + "}")


def _print_branch(branch: Branch, indent: str, lines: list[str]) -> None:
    deeper = indent + "  "
    lines.append(f"{indent}if {branch.condition.text} {{")
    _print(branch.inner, deeper, lines)
    while len(branch.otherwise) > 0:
        chained = branch.otherwise[0]
        if len(branch.otherwise) > 1 or not isinstance(chained, Branch):
            lines.append(indent + "} else {")
            _print(branch.otherwise, deeper, lines)
            return
        branch = chained
        lines.append(f"{indent}}} else if {branch.condition.text} {{")
        _print(branch.inner, deeper, lines)


def _choose_head(loop: Repetition, condition: str, siblings: list[Statement], index: i64) -> None:
    """It is a `for` if it has a `continuing`, or a counter that nothing else uses."""
    at = -1 if loop.has_continue or len(loop.continuing) > 0 else _find_step(loop, condition)
    step = loop.continuing[0] if len(loop.continuing) > 0 else loop.inner[at] if at >= 0 else None
    start = None if step is None else _find_start(loop, step.name, siblings, index)
    if step is None or (start is None and at >= 0):
        loop.text = "while " + condition
        return
    loop.text = f"for ({';' if start is None else start.text} {condition}; {step.text[:-1]})"
    loop.continuing = []
    if at >= 0:
        del loop.inner[at]
    if start is not None:
        start.text = ""


def _find_step(loop: Repetition, condition: str) -> int:
    """An assignment to a variable of the condition, which may as well end the body."""
    body = loop.inner
    for at in range(len(body) - 1, max(len(body) - _MOST_PASSED, 0) - 1, -1):
        step = body[at]
        if step.kind != ASSIGNMENT:
            break
        if mentions(condition, step.name) and _can_pass(step, body[at + 1 :]):
            return at if _can_be_step(step, loop) else -1
    return -1


def _find_start(
    loop: Repetition, name: str, siblings: list[Statement], index: int
) -> Statement | None:
    """The declaration of the counter, if it may as well come last before the loop."""
    for at in range(index - 1, max(index - _MOST_PASSED, 0) - 1, -1):
        start = siblings[at]
        if start.kind != DECLARATION and start.kind != ASSIGNMENT:
            break
        if start.name == name:
            is_own = start.kind == DECLARATION and start.last_use > loop.end
            return start if is_own and _can_pass(start, siblings[at + 1 : index]) else None
    return None


def _can_pass(statement: Statement, others: list[Statement]) -> bool:
    for other in others:
        if mentions(other.text, statement.name) or mentions(statement.text, other.name):
            return False
    return True
