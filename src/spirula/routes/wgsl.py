"""From a shader, which was read or was a kernel, to WGSL and its reflection."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.errors import Unsupported
from spirula.grammar.enums import Capability, ExecutionModel, StorageClass
from spirula.ir.module import Module
from spirula.ir.target import Target
from spirula.ir.values import Inst
from spirula.options import Options
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.editing import variables_in
from spirula.passes.common.overrides import resolve_overrides
from spirula.passes.common.resources import Resource, find_resources
from spirula.passes.numbers.support import declares_lacking_numbers
from spirula.passes.simplify.sweep import find_untidy_functions, simplify
from spirula.passes.to_wgsl.atomics import retype_atomics
from spirula.passes.to_wgsl.stage_io import lower_stage_io
from spirula.reflection.describe import Reflector
from spirula.routes.numbers import run_bfloat_lowering, run_double_narrowing, run_number_lowering
from spirula.routes.option_table import SHADER, usable_features
from spirula.routes.pipeline import Pipeline
from spirula.routes.structure import run_structuring
from spirula.routes.subgroups import run_subgroups
from spirula.wgsl.refusals import find_refusals
from spirula.wgsl.writer import write_wgsl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.passes.to_compute.interface.kernels import Interface
    from spirula.reflection import schema
    from spirula.routes.fragment import Fragment

_DOT_PRODUCTS: Final = (
    Capability.DotProduct,
    Capability.DotProductFloat16AccFloat32VALVE,
    Capability.DotProductFloat16AccFloat16VALVE,
)


def make_target(options: Options, kind: str) -> Target:
    features = options.features & usable_features(kind, "wgsl")
    return Target("wgsl", options.max_version, options.extensions, features, options.sub_group_size)


def translate(
    pipeline: Pipeline, options: Options, kernels: Interface | None
) -> tuple[str, schema.Reflection]:
    """`kernels` is None for a shader that was read. A kernel's resources suit WGSL as they are."""
    module = pipeline.module
    adaptations = Adaptations() if kernels is None else kernels.adaptations
    if kernels is None:
        _keep_what_is_used(pipeline, options)
    fragment = None if options.fragment is None else _translate_fragment(module, options)
    try:
        pipeline.run(resolve_overrides, module, options, adaptations)
        if kernels is None:
            resources = _split_resources(pipeline, options, adaptations)
            run_subgroups(pipeline, adaptations, {})
        else:
            from spirula.passes.to_wgsl.tables import fit_tables

            pipeline.run(fit_tables, module)
            resources = kernels.resources
        usage = Usage(module)
        if kernels is None:
            from spirula.passes.to_wgsl.bindings import assign_buffer_access

            pipeline.run(assign_buffer_access, module, resources, usage)
        pipeline.run(lower_stage_io, module, resources, usage, options.flip_y)
        if options.flip_y and any(e.model == ExecutionModel.Vertex for e in module.entry_points):
            adaptations.add("y-flipped", {})
        if kernels is None:
            _bind_resources(pipeline, resources, usage)
            _lower_numbers(pipeline, resources)
            _link(pipeline, fragment)
    except Unsupported as refusal:
        # The writer will not run, so its refusals must join the report here.
        raise Unsupported(*refusal.diagnostics, *find_refusals(module)) from None
    pipeline.run(retype_atomics, module)
    run_structuring(pipeline, adaptations, was_kernel=kernels is not None)
    if "immediates" in module.target.features:
        from spirula.passes.to_wgsl.immediates import use_immediates

        pipeline.run(use_immediates, module, resources)
    if fragment is not None:
        fragment.share_layout(pipeline, resources)
    if kernels is None:
        reflector = Reflector(module, resources, adaptations)
    else:
        from spirula.reflection.kernels import reflect_kernels

        reflector = reflect_kernels(kernels)
    text = pipeline.write(write_wgsl, module, reflector.needs, kernels is not None)
    return text, reflector.for_webgpu()


def _translate_fragment(vertex: Module, options: Options) -> Fragment:
    from spirula.routes.fragment import Fragment, fragment_options, read_fragment

    module = read_fragment(vertex, options)
    module.target = make_target(options, SHADER)
    return Fragment(module, translate(Pipeline(module), fragment_options(options), None)[1])


def _link(pipeline: Pipeline, fragment: Fragment | None) -> None:
    """With the fragment shader that the caller gave, or else the module's only one."""
    entries = pipeline.module.entry_points
    own = [entry.function for entry in entries if entry.model == ExecutionModel.Fragment]
    partners = own if fragment is None else [fragment.function]
    if len(partners) == 1 and any(entry.model == ExecutionModel.Vertex for entry in entries):
        from spirula.passes.to_wgsl.linking import link_stages

        pipeline.run(link_stages, pipeline.module, partners[0])


def _keep_what_is_used(pipeline: Pipeline, options: Options) -> None:
    from spirula.passes.common.entry import keep_entry_point
    from spirula.passes.to_wgsl.prune import prune

    pipeline.run(keep_entry_point, pipeline.module, options.entry)
    pipeline.run(prune, pipeline.module)


def _split_resources(
    pipeline: Pipeline, options: Options, adaptations: Adaptations
) -> dict[Inst, Resource]:
    """Afterwards each use of a resource names its variable, which has a type that WGSL has."""
    from spirula.passes.floats.modes import check_float_modes
    from spirula.passes.floats.precise import guard_precise
    from spirula.passes.to_wgsl.builtin_blocks import split_builtin_blocks
    from spirula.passes.to_wgsl.descriptor_arrays import split_descriptor_arrays
    from spirula.passes.to_wgsl.pointers.choices import may_have_variable_pointers
    from spirula.passes.to_wgsl.pointers.specialize import specialize_pointers
    from spirula.passes.to_wgsl.support import check_support
    from spirula.passes.to_wgsl.textures import type_textures

    module = pipeline.module
    if may_have_variable_pointers(module):
        from spirula.passes.to_wgsl.pointers.encoding import encode_pointers

        pipeline.run(encode_pointers, module)
    run_bfloat_lowering(pipeline)
    pipeline.run(split_builtin_blocks, module)
    pipeline.run(check_float_modes, module)
    run_double_narrowing(pipeline, options)
    pipeline.run(guard_precise, module, "fast-math" in options.accept)
    formats: dict[tuple[int, int], int] = {}
    if options.array_lengths or options.image_formats:
        from spirula.passes.to_wgsl.descriptor_options import apply_descriptor_options

        formats = pipeline.run(apply_descriptor_options, module, options)
    pipeline.run(check_support, module, adaptations)
    pipeline.run(specialize_pointers, module)
    resources = pipeline.run(find_resources, module, formats)
    pipeline.run(split_descriptor_arrays, module, resources)
    if variables_in(module, StorageClass.UniformConstant):
        from spirula.passes.to_wgsl.sampling import lower_sampling
        from spirula.passes.to_wgsl.texel_buffers import lower_texel_buffers

        pipeline.run(lower_texel_buffers, module, resources)
        pipeline.run(lower_sampling, module, resources)
    pipeline.run(type_textures, module, resources)
    return resources


def _lower_numbers(pipeline: Pipeline, resources: dict[Inst, Resource]) -> None:
    """Buffers hold them as words by now. Either way, the code is simplified."""
    module = pipeline.module
    has_dots = any(each in _DOT_PRODUCTS for each in module.capabilities)
    module.target.features.add("float16")  # A shader that has halves asks for them.
    lacks_numbers = has_dots or declares_lacking_numbers(module)
    untidy = find_untidy_functions(module)
    if lacks_numbers or untidy:
        # A host's bind groups must still fit if the last use of a resource turns out to be dead.
        usage = Usage(module)
        for entry in module.entry_points:
            entry.bound = [v for v in usage.reached_variables(entry.function) if v in resources]
    if lacks_numbers:
        from spirula.passes.to_wgsl.port_widths import widen_ports

        pipeline.run(widen_ports, module)
        run_number_lowering(pipeline)
    else:
        pipeline.run(simplify, module, untidy)


def _bind_resources(pipeline: Pipeline, resources: dict[Inst, Resource], usage: Usage) -> None:
    from spirula.passes.to_wgsl.aliases import find_aliases
    from spirula.passes.to_wgsl.bindings import assign_bindings
    from spirula.passes.to_wgsl.coherence import mark_coherent_accesses
    from spirula.passes.to_wgsl.layout import lay_out_buffers

    module = pipeline.module
    pipeline.run(mark_coherent_accesses, module)
    pipeline.run(lay_out_buffers, module, find_aliases(module, resources, usage))
    pipeline.run(assign_bindings, module, resources)
