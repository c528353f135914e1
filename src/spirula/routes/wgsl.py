"""From a Vulkan shader to WGSL and its reflection."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.errors import Unsupported
from spirula.grammar.enums import ExecutionModel
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.barriers.broadcast import make_barriers_uniform
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.entry import keep_entry_point
from spirula.passes.common.overrides import resolve_overrides
from spirula.passes.common.resources import Resource, find_resources
from spirula.passes.floats.modes import check_float_modes
from spirula.passes.floats.precise import guard_precise
from spirula.passes.structurize.structurizer import structurize
from spirula.passes.to_wgsl.aliases import find_written_aliases
from spirula.passes.to_wgsl.atomics import retype_atomics
from spirula.passes.to_wgsl.bindings import assign_bindings, assign_buffer_access
from spirula.passes.to_wgsl.builtin_blocks import split_builtin_blocks
from spirula.passes.to_wgsl.coherence import mark_coherent_accesses
from spirula.passes.to_wgsl.descriptor_arrays import split_descriptor_arrays
from spirula.passes.to_wgsl.layout import lay_out_buffers
from spirula.passes.to_wgsl.ordering import check_ordering
from spirula.passes.to_wgsl.pointers.specialize import specialize_pointers
from spirula.passes.to_wgsl.prune import prune
from spirula.passes.to_wgsl.stage_io import lower_stage_io
from spirula.passes.to_wgsl.support import check_support
from spirula.passes.to_wgsl.textures import type_textures
from spirula.reflection.describe import Reflection
from spirula.wgsl.refusals import find_refusals
from spirula.wgsl.writer import write_wgsl


def translate(module: Module, options: Options) -> tuple[str, dict[str, object]]:
    keep_entry_point(module, options.entry)
    prune(module)
    adaptations = Adaptations()
    try:
        resources = _lower_interface(module, options, adaptations)
    except Unsupported as refusal:
        # The writer will not run, so its refusals must join the report here.
        raise Unsupported(*refusal.diagnostics, *find_refusals(module)) from None
    retype_atomics(module)
    structurize(module)
    check_ordering(module)
    if make_barriers_uniform(module):
        adaptations.add("barrier-made-uniform", {})
    reflection = Reflection(module, resources, adaptations)
    text = write_wgsl(module, reflection.needs)
    return text, reflection.for_webgpu()


def _lower_interface(
    module: Module, options: Options, adaptations: Adaptations
) -> dict[Inst, Resource]:
    resolve_overrides(module, options, adaptations)
    split_builtin_blocks(module)
    check_float_modes(module)
    guard_precise(module, "fast-math" in options.accept)
    check_support(module, adaptations)
    specialize_pointers(module)
    resources = find_resources(module)
    split_descriptor_arrays(module, resources)
    type_textures(module, resources)
    usage = Usage(module)
    assign_buffer_access(module, resources, usage)
    lower_stage_io(module, resources, usage, options.flip_y)
    if options.flip_y and any(each.model == ExecutionModel.Vertex for each in module.entry_points):
        adaptations.add("y-flipped", {})
    mark_coherent_accesses(module)
    lay_out_buffers(module, find_written_aliases(module, resources, usage))
    assign_bindings(module, resources)
    return resources
