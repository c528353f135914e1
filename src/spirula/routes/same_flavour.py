"""SPIR-V to SPIR-V: a change of form or of version, or less debug information."""

from __future__ import annotations

from spirula.grammar.enums import StorageClass
from spirula.ir.module import Module
from spirula.options import Options
from spirula.source import Source
from spirula.spirv.binary import to_bytes, to_words


def translate(module: Module, options: Options) -> bytes:
    data = _binary(module, options)
    if not options.strip_debug:
        return data
    from spirula.spirv.strip import strip_debug

    return to_bytes(strip_debug(to_words(Source(module.source.name, data, False))))


def _binary(module: Module, options: Options) -> bytes:
    if module.version <= options.max_version and options.entry is None:
        return _input_words(module)
    from spirula.passes.entry import keep_entry_point
    from spirula.spirv.writer import write_binary

    keep_entry_point(module, options.entry)
    if module.version > options.max_version:
        module.version = 0
        for entry in module.entry_points:
            # Before 1.4 nothing else may be listed; from 1.4 on, the writer lists the rest.
            entry.interface = [
                variable
                for variable in entry.interface
                if variable.type.space in (StorageClass.Input, StorageClass.Output)
            ]
    return write_binary(module, options)


def _input_words(module: Module) -> bytes:
    """The input itself, which the reader has checked, as a little-endian binary."""
    if module.source.is_text:
        from spirula.spirv.assembler import assemble

        return assemble(module.source)
    return to_bytes(to_words(module.source))
