"""The order of a module's functions by who calls whom."""

from __future__ import annotations

from spirula.analysis.order import DepthFirst
from spirula.grammar import op
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def callees_first(module: Module) -> list[Function]:
    return in_order_of_calls(module.functions)


def in_order_of_calls(functions: list[Function]) -> list[Function]:
    """Callees first, of functions that call only one another."""
    numbers: dict[Inst, int] = {function: n for n, function in enumerate(functions)}
    calls = [
        [numbers[inst.args[0]] for inst in function.instructions() if inst.op == op.FunctionCall]
        for function in functions
    ]
    search = DepthFirst([*calls, list(range(len(calls)))], len(calls))
    return [functions[number] for number in search.postorder[:-1]]


def reach_functions(
    module: Module,
    calls_of: Callable[[Module, Function], list[Inst]],
    callee_of: Callable[[Module, Inst], Function],
) -> tuple[list[Function], Inst | None]:
    """What the entry points reach, callees first, or else the first call that is recursive.

    `calls_of` is asked once for each function, and its calls are followed from the last.
    """
    ordered: list[Function] = []
    # False while a function is on the path of calls being walked, and True after.
    is_finished: dict[Function, bool] = {}
    for entry in module.entry_points:
        if entry.function in is_finished:
            continue
        is_finished[entry.function] = False
        path = [(entry.function, calls_of(module, entry.function))]
        while path:
            function, calls = path[-1]
            if not calls:
                is_finished[function] = True
                ordered.append(path.pop()[0])
                continue
            call = calls.pop()
            callee = callee_of(module, call)
            if callee not in is_finished:
                is_finished[callee] = False
                path.append((callee, calls_of(module, callee)))
            elif not is_finished[callee]:
                return [], call
    return ordered, None
