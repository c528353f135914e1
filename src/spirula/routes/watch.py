"""`--print-after`, `--time-passes` and `--verify-each`, which all report to standard error."""

from __future__ import annotations

import sys
from time import perf_counter

from spirula.ir.module import Module
from spirula.routes.forms import PASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MAX_VIOLATIONS: Final = 10


class Watch:
    """Make it just before the input is read, and `finish` it when the route is done or refuses.

    A pass's time runs from the end of the one before it, so that its late imports count and nothing
    goes missing. The time of printing and of verifying is left out.
    """

    def __init__(self, print_after: list[str], times_passes: bool, verifies_each: bool) -> None:
        self._print_after = print_after
        self._times_passes = times_passes
        self._verifies_each = verifies_each
        self._passes: dict[str, None] = {}
        self._seconds: list[tuple[str, float]] = []
        self._start = perf_counter()

    def after_pass(self, name: str, module: Module) -> None:
        self._seconds.append((name, perf_counter() - self._start))
        self._passes[name] = None
        if name in self._print_after or "all" in self._print_after:
            from spirula.ir.module_printer import print_module

            sys.stderr.write(f"; after {name}\n{print_module(module)}\n")
        if self._verifies_each:
            _verify(name, module)
        self._start = perf_counter()

    def after_writer(self, name: str) -> None:
        self._seconds.append((name, perf_counter() - self._start))
        self._start = perf_counter()

    def unknown_name(self) -> str:
        """The complaint about a name after `--print-after` that no pass has, if there is one."""
        for name in self._print_after:
            if name not in PASSES and name not in ("all", "read"):
                return f"there is no pass '{name}'; this route has: {', '.join(self._passes)}"
        return ""

    def finish(self) -> None:
        for name in self._print_after:
            if name in PASSES and name not in self._passes:
                sys.stderr.write(f"; no pass '{name}' ran, only: {', '.join(self._passes)}\n")
        if self._times_passes:
            total = sum([seconds for _, seconds in self._seconds], 0.0)
            for name, seconds in [*self._seconds, ("total", total)]:
                sys.stderr.write(f"{seconds * 1000:10.3f} ms  {name}\n")


def _verify(name: str, module: Module) -> None:
    from spirula.verify.module import verify

    violations = verify(module, module.form)
    if violations:
        lines = [str(violation) for violation in violations[:_MAX_VIOLATIONS]]
        if len(violations) > len(lines):
            lines.append(f"and {len(violations) - len(lines)} more")
        raise AssertionError("\n".join([f"the IR is broken after {name}:", *lines]))
