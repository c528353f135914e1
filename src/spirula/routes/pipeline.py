"""What a route runs its passes through. It keeps `Module.form`, and can be watched.

A pass is a function, which goes by its own name and has a row in `forms.py`.
"""

from __future__ import annotations

from spirula.ir.form import form_name
from spirula.ir.module import Function, Module
from spirula.routes.forms import PASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar, TypeVarTuple

    from spirula.routes.watch import Watch

    Arguments = TypeVarTuple("Arguments")
    Result = TypeVar("Result")


class Pipeline:
    """Takes over from the reader, which a `watch` sees as a pass named "read"."""

    def __init__(self, module: Module, watch: Watch | None = None) -> None:
        self.module = module
        self._watch = watch
        if watch is not None:
            watch.after_pass("read", module)

    def run(
        self, step: Callable[[*Arguments], Result], *arguments: *Arguments, keeps: int = 0
    ) -> Result:
        """Call a pass. `keeps` are the flags that it would clear, but for what the target has."""
        name = self._begin(step)
        result = step(*arguments)
        self._end(name, keeps)
        return result

    def run_on_functions(self, step: Callable[[Module, Function], None]) -> None:
        """Call a pass on each function that has a body."""
        name = self._begin(step)
        for function in self.module.functions:
            if not function.is_declaration:
                step(self.module, function)
        self._end(name, 0)

    def write(self, writer: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Call a writer, after which the module is of no use: it is not printed or verified."""
        name = self._begin(writer)
        result = writer(*arguments)
        if self._watch is not None:
            self._watch.after_writer(name)
        return result

    def _begin(self, step: object) -> str:
        name = str(getattr(step, "__name__", step))
        if name not in PASSES:
            raise AssertionError(f"{name} has no row in routes/forms.py")
        unfit = self.module.form & PASSES[name].needs_no
        if unfit:
            raise AssertionError(f"{name} cannot take {form_name(unfit)}")
        return name

    def _end(self, name: str, keeps: int) -> None:
        module, row = self.module, PASSES[name]
        module.form = module.form & ~(row.clears & ~keeps) | row.sets
        if self._watch is not None:
            self._watch.after_pass(name, module)
