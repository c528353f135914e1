"""Reading a compiled source, so that each diagnostic points into that source."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property

from spirula.errors import Diagnostic, Error
from spirula.frontend.compiler import Compiled
from spirula.frontend.cuda import INSTANCE
from spirula.frontend.places import Places, is_ours
from spirula.input import formats
from spirula.input.source import Source
from spirula.ir.module import Module
from spirula.ir.values import Location
from spirula.llvm.read.symbols import function_at
from spirula.options import Options
from spirula.routes.reading import read_module


def read_compiled(name: str, compiled: Compiled, target: str, options: Options) -> Module:
    source = Source(name, compiled.bitcode, False)
    source.locate = _Lines(name, compiled).locate
    keeps_debug = target in ("", "opencl") and "debug_format" in options.given
    module = read_module(source, formats.LLVM_BITCODE, options if keeps_debug else None, True)
    module.diagnostics[:0] = compiled.warnings
    if compiled.instances:
        _name_instances(module, compiled.instances)
    return module


def _name_instances(module: Module, instances: list[str]) -> None:
    """An instance goes by the name that it was asked for by, however C++ would spell it."""
    variables = {variable.name: variable for variable in module.globals}
    entries = {entry.function: entry for entry in module.entry_points}
    for number, instance in enumerate(instances):
        function = function_at(variables[f"{INSTANCE}{number}"].args[-1])
        if function is None or function not in entries:
            help = "name a __global__ function"
            raise module.source.unsupported(0, f"'{instance}' is not a kernel", help)
        entries[function].name = function.name = instance


class _Lines:
    """The table of lines is read only for a diagnostic, so most translations never pay for it."""

    def __init__(self, name: str, compiled: Compiled) -> None:
        self._bitcode = compiled.bitcode
        self._places = Places(name, compiled.text)

    def locate(self, diagnostic: Diagnostic, source_pos: int) -> None:
        """What clang gave no line, such as a phi, takes that of the instruction before it."""
        positions, locations = self._table
        before = bisect_right(positions, source_pos)
        location = locations[before - 1] if before else None
        if location is not None:
            self._places.point(diagnostic, location.file, location.line, location.column)

    @cached_property
    def _table(self) -> tuple[list[int], list[Location | None]]:
        try:
            module = read_module(Source("", self._bitcode, False), formats.LLVM_BITCODE, Options())
        except Error:  # The diagnostic is the reader's own.
            return [], []
        table: dict[int, Location | None] = {value.source_pos: None for value in module.globals}
        for function in module.functions:
            entity = None if module.debug is None else module.debug.functions.get(function)
            start = None if entity is None else _in_source(Location(entity.file, entity.line, 0))
            table.setdefault(function.source_pos, start)  # One that a call implies stands at it.
            body = function.instructions()
            if body:
                table[min(inst.source_pos for inst in body)] = start
            for inst in body:
                location = _in_source(inst.location)
                if location is not None:
                    table[inst.source_pos] = location
        positions = sorted(table)
        return positions, [table[position] for position in positions]


def _in_source(location: Location | None) -> Location | None:
    """Code that comes from our headers counts as the call that brought it."""
    while location is not None and (not location.line or is_ours(location.file)):
        location = location.inlined_at
    return location
