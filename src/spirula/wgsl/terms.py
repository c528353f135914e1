"""Expressions as text, put together with only the parentheses that WGSL needs."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# How tightly a term holds together. A SIMPLE one is a name, a literal or a fixed part of one, and
# costs nothing to repeat. WGSL gives the levels from SHIFT on almost no order among themselves.
SIMPLE: Final = 0
PRIMARY: Final = 1
UNARY: Final = 2
PRODUCT: Final = 3
SUM: Final = 4
SHIFT: Final = 5
COMPARISON: Final = 6
BITWISE: Final = 7
LOGICAL: Final = 8

# When WGSL evaluates a term. What is evaluated before run time is held to stricter rules.
RUNTIME: Final = 0
OVERRIDE: Final = 1
CONSTANT: Final = 2

LANES: Final = "xyzw"

_LEVELS: Final = {
    "*": PRODUCT, "/": PRODUCT, "%": PRODUCT, "+": SUM, "-": SUM, "<<": SHIFT, ">>": SHIFT,
    "==": COMPARISON, "!=": COMPARISON, "<": COMPARISON, ">": COMPARISON, "<=": COMPARISON,
    ">=": COMPARISON, "&": BITWISE, "|": BITWISE, "^": BITWISE, "&&": LOGICAL, "||": LOGICAL,
}  # fmt: skip
_OPPOSITES: Final = {
    "==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "&&": "||", "||": "&&",
}  # fmt: skip


class Term:
    def __init__(self, text: str, level: i64, type: Type) -> None:
        self.text = text
        self.level = level
        self.type = type
        self.stage: i64 = RUNTIME
        # The constant that it is known to equal, even if a `let` hides that from the compiler.
        self.constant: Inst | None = None

    def within(self, level: i64) -> str:
        """The text, for an operand that must bind as tightly as `level`."""
        return self.text if self.level <= level else f"({self.text})"


class Binary(Term):
    def __init__(self, left: Term, operator: str, right: Term, type: Type) -> None:
        level: i64 = _LEVELS[operator]
        tighter: i64 = PRODUCT if level == SUM else UNARY
        if level == COMPARISON:
            tighter = SUM  # `a < b >> c` would be read as a template.
        elif level == LOGICAL:
            tighter = COMPARISON
        chains = left.level == level and (
            level <= SUM
            or (level >= BITWISE and isinstance(left, Binary) and left.operator == operator)
        )
        first = left.text if chains else left.within(tighter)
        super().__init__(f"{first} {operator} {right.within(tighter)}", level, type)
        self.left = left
        self.operator: str = operator
        self.right = right

    def commutes(self) -> bool:
        if self.operator == "*":
            return self.left.type.op != op.TypeMatrix and self.right.type.op != op.TypeMatrix
        return self.operator == "+" or self.level == BITWISE


class Negation(Term):
    def __init__(self, operand: Term) -> None:
        super().__init__("!" + operand.within(PRIMARY), UNARY, operand.type)
        self.operand = operand


class Reinterpretation(Term):
    """An integer as one of the other signedness."""

    def __init__(self, type_name: str, operand: Term, type: Type) -> None:
        super().__init__(f"{type_name}({operand.text})", PRIMARY, type)
        self.operand = operand
        self.stage = operand.stage


class Transposition(Term):
    def __init__(self, operand: Term, type: Type) -> None:
        super().__init__(f"transpose({operand.text})", PRIMARY, type)
        self.operand = operand


class Swizzle(Term):
    def __init__(self, vector: Term, lanes: str, type: Type) -> None:
        if isinstance(vector, Swizzle):
            lanes = "".join([vector.lanes[LANES.index(lane)] for lane in lanes])
            vector = vector.vector
        super().__init__(f"{vector.within(PRIMARY)}.{lanes}", min(vector.level, PRIMARY), type)
        self.vector: Term = vector
        self.lanes: str = lanes
        self.stage = vector.stage


class Column(Term):
    def __init__(self, matrix: Term, index: int) -> None:
        text = f"{matrix.within(PRIMARY)}[{index}]"
        super().__init__(text, min(matrix.level, PRIMARY), matrix.type.element)
        self.matrix = matrix


class Construction(Term):
    def __init__(self, type_name: str, parts: list[Term], type: Type) -> None:
        super().__init__(_call_text(type_name, parts), PRIMARY, type)
        self.parts = parts
        self.stage = CONSTANT
        for part in parts:
            if part.stage < self.stage:
                self.stage = part.stage

    def run(self, first: int, count: int) -> list[Term]:
        """The parts of a vector that make up exactly these lanes, if there are such."""
        found = []
        lane: int = 0
        for part in self.parts:
            if part.type.scalar is not self.type.scalar:
                return []
            if lane >= first and lane + part.type.lanes <= first + count:
                found.append(part)
            lane += part.type.lanes
        return found if sum([part.type.lanes for part in found]) == count else []


def unsplatted(term: Term) -> Term:
    """The scalar that a vector repeats, for the places that take either; else the term itself."""
    if isinstance(term, Construction) and len(term.parts) == 1 and term.type.op == op.TypeVector:
        return term.parts[0] if term.parts[0].type is term.type.element else term
    return term


def transposed(matrix: Term, type: Type) -> Term:
    return matrix.operand if isinstance(matrix, Transposition) else Transposition(matrix, type)


def unary(operator: str, operand: Term) -> Term:
    return Term(operator + operand.within(PRIMARY), UNARY, operand.type)


def negated(condition: Term) -> Term:
    if isinstance(condition, Negation):
        return condition.operand
    if not isinstance(condition, Binary) or not _has_opposite(condition):
        return Negation(condition)
    left, right = condition.left, condition.right
    if condition.level == LOGICAL:
        left, right = negated(left), negated(right)
    return Binary(left, _OPPOSITES[condition.operator], right, condition.type)


def _has_opposite(condition: Term) -> bool:
    """Whether it can be negated without a `!`. A comparison of floats cannot, because of NaN."""
    if not isinstance(condition, Binary):
        return isinstance(condition, Negation)
    if condition.level == LOGICAL:
        return _has_opposite(condition.left) and _has_opposite(condition.right)
    return condition.level == COMPARISON and condition.left.type.scalar.op != op.TypeFloat


def member(base: Term, name: str, type: Type) -> Term:
    return Term(f"{base.within(PRIMARY)}.{name}", min(base.level, PRIMARY), type)


def element(base: Term, index: str, is_fixed: bool, type: Type) -> Term:
    level = SIMPLE if is_fixed and base.level == SIMPLE else PRIMARY
    return Term(f"{base.within(PRIMARY)}[{index}]", level, type)


def address(reference: Term) -> Term:
    text = reference.text
    return Term(text[1:] if reference.level == UNARY else "&" + text, UNARY, reference.type)


def call(name: str, arguments: list[Term], type: Type) -> Term:
    return Term(_call_text(name, arguments), PRIMARY, type)


def _call_text(name: str, arguments: list[Term]) -> str:
    if len(arguments) == 1:
        return f"{name}({arguments[0].text})"
    if len(arguments) == 2 and arguments[0].level < COMPARISON:
        return f"{name}({arguments[0].text}, {arguments[1].text})"
    texts = [argument.text for argument in arguments]
    for position in range(len(arguments) - 1):
        # `f(a < b, c > d)` would be read as a template.
        if arguments[position].level >= COMPARISON and " < " in texts[position]:
            texts[position] = f"({texts[position]})"
    return f"{name}({', '.join(texts)})"
