"""What a route runs its passes through. It keeps track of the module's form, and can be watched.

A route is then one list, in which each pass says what it cannot take and what it changes:

    run(order_blocks, module, module.functions, clears=UNCHECKED_USES | UNORDERED_BLOCKS)
    run(structurize, module, needs_no=UNCHECKED_USES, sets=TREES, clears=GRAPHS)
"""

from __future__ import annotations

from spirula.ir.form import form_name
from spirula.ir.module import Module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar, TypeVarTuple

    from spirula.routes.watch import Watch

    Arguments = TypeVarTuple("Arguments")
    Result = TypeVar("Result")


class Pipeline:
    """Takes over from the reader, which a `watch` sees as a pass named "read"."""

    def __init__(self, module: Module, form: int, watch: Watch | None = None) -> None:
        self.module = module
        self.form = form
        self._watch = watch
        if watch is not None:
            watch.after_pass("read", module, form)

    def run(
        self,
        step: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        needs_no: int = 0,
        sets: int = 0,
        clears: int = 0,
    ) -> Result:
        """Call a pass. A flag that it both sets and clears is left set."""
        self._begin(step, needs_no)
        result = step(*arguments)
        self.form = self.form & ~clears | sets
        if self._watch is not None:
            self._watch.after_pass(_name(step), self.module, self.form)
        return result

    def write(
        self, writer: Callable[[*Arguments], Result], *arguments: *Arguments, needs_no: int = 0
    ) -> Result:
        """Call a writer, after which the module is of no use: it is not printed or verified."""
        self._begin(writer, needs_no)
        result = writer(*arguments)
        if self._watch is not None:
            self._watch.after_writer(_name(writer))
        return result

    def _begin(self, step: object, needs_no: int) -> None:
        if self.form & needs_no:
            raise AssertionError(f"{_name(step)} cannot take {form_name(self.form & needs_no)}")


def _name(step: object) -> str:
    return str(getattr(step, "__name__", step))
