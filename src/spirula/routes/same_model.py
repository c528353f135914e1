"""SPIR-V to SPIR-V: a change of form or of version, or less debug information."""

from __future__ import annotations

from spirula.analysis.control_flow_rules.merges import merge_faults
from spirula.errors import InvalidInput
from spirula.grammar.enums import StorageClass
from spirula.ir.module import Module
from spirula.ir.target import Target
from spirula.options import Options
from spirula.routes.pipeline import Pipeline
from spirula.spirv.binary import to_bytes, unpack_words
from spirula.spirv.splice import Original, read_for_repair


def translate(pipeline: Pipeline, options: Options, for_vulkan: bool) -> bytes:
    """`for_vulkan` holds a shader to Vulkan's rules too, and not only to SPIR-V's."""
    module = pipeline.module
    module.target = Target("spirv", options.max_version, options.extensions)
    original = pipeline.run(check_input, module, for_vulkan)
    is_too_new = module.version > module.target.max_version
    if is_too_new or options.entry is not None:
        from spirula.passes.common.entry import keep_entry_point
        from spirula.spirv.write.writer import write_binary

        pipeline.run(keep_entry_point, module, options.entry)
        if is_too_new:
            pipeline.run(lower_version, module)
        data = pipeline.write(write_binary, module, module.target)
    else:
        data = pipeline.write(write_original, module, original)
    if not options.strip_debug:
        return data
    from spirula.spirv.strip import strip_debug

    return to_bytes(pipeline.write(strip_debug, unpack_words(data)))


def check_input(module: Module, for_vulkan: bool) -> Original:
    """The input with its words. No pass will repair it, so it must be valid throughout."""
    faults = [fault for function in module.functions for fault in merge_faults(module, function)]
    if faults:
        help = module.source.diagnostic("note", 0, "'spirula repair' corrects faults of this kind")
        raise InvalidInput(*[fault.diagnostic(module) for fault in faults], help)
    original = read_for_repair(module.source)
    original.check_conformance(for_vulkan)
    return original


def lower_version(module: Module) -> None:
    """Leave the version to the writer, which takes the oldest that will do."""
    module.version = 0
    for entry in module.entry_points:
        # Before 1.4 nothing else may be listed; from 1.4 on, the writer lists the rest.
        entry.interface = [
            variable
            for variable in entry.interface
            if variable.type.space in (StorageClass.Input, StorageClass.Output)
        ]


def write_original(module: Module, original: Original) -> bytes:
    data = original.rewritten([])
    # The writer would have given its own warnings of what is past a universal limit.
    module.diagnostics += original.excess
    return data
