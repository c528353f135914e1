"""The form of the table of builtins."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.passes.common.formulas import Formula

# The widths of float that a row takes as they are. It takes other halves as floats.
ALL: Final = (16, 32, 64)
WIDE: Final = (32, 64)


class Accuracy:
    """How far a float may be from the true result. The manual and the tests both read this.

    The error is at most `ulps` units in the last place of the result, plus `absolute`. The `rule`
    names what else holds, and the manual explains each.
    """

    def __init__(self, ulps: int, absolute: float = 0.0, rule: str = "") -> None:
        self.ulps = ulps
        self.absolute = absolute
        self.rule = rule


EXACT: Final = Accuracy(0)


class Row:
    """`how` is an opcode that means the same, or a formula of the operands.

    `stores` is the formula of what goes through the pointer operand. A shared formula is written
    for scalars, and becomes a function.
    """

    def __init__(
        self,
        how: int | Formula,
        accuracy: Accuracy = EXACT,
        widths: tuple[int, ...] = ALL,
        *,
        signed: bool = False,
        is_shared: bool = False,
        stores: Formula | None = None,
    ) -> None:
        self.how = how
        self.accuracy = accuracy
        self.widths = widths
        self.signed = signed
        self.is_shared = is_shared
        self.stores = stores
