"""SPIR-V to SPIR-V: a change of form or of version, or less debug information."""

from __future__ import annotations

from spirula.analysis.control_flow_rules.merges import merge_faults
from spirula.errors import InvalidInput
from spirula.grammar.enums import StorageClass
from spirula.ir.module import Module
from spirula.options import Options
from spirula.spirv.binary import to_bytes, unpack_words
from spirula.spirv.splice import Original, read_for_repair


def translate(module: Module, options: Options, for_vulkan: bool = False) -> bytes:
    """`for_vulkan` holds a shader to Vulkan's rules too, and not only to SPIR-V's."""
    original = _valid_original(module, for_vulkan)
    if module.version > options.max_version or options.entry is not None:
        data = _rewritten(module, options)
    else:
        data = original.rewritten([])
        # The writer would have given its own warnings of what is past a universal limit.
        module.diagnostics += original.excess
    if not options.strip_debug:
        return data
    from spirula.spirv.strip import strip_debug

    return to_bytes(strip_debug(unpack_words(data)))


def _rewritten(module: Module, options: Options) -> bytes:
    from spirula.passes.common.entry import keep_entry_point
    from spirula.spirv.write.writer import write_binary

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


def _valid_original(module: Module, for_vulkan: bool) -> Original:
    """The input with its words. No pass will mend it, so it must be valid throughout."""
    faults = [fault for function in module.functions for fault in merge_faults(module, function)]
    if faults:
        help = module.source.diagnostic("note", 0, "'spirula repair' mends faults of this kind")
        raise InvalidInput(*[fault.diagnostic(module) for fault in faults], help)
    original = read_for_repair(module.source)
    original.check_conformance(for_vulkan)
    return original
