"""From a kernel, in LLVM IR or SPIR-V, to a compute shader and its reflection."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.input import formats
from spirula.ir.module import Module
from spirula.options import Options
from spirula.passes.barriers.barrier_loop import find_kernels_for_barrier_loop, run_in_barrier_loop
from spirula.passes.barriers.broadcast import make_barriers_uniform
from spirula.passes.common.overrides import resolve_overrides
from spirula.passes.floats.kernels import forbid_reordering, guard_floats
from spirula.passes.floats.modes import check_float_modes
from spirula.passes.numbers.lower import lower_numbers
from spirula.passes.structurize.strictness import find_meeting_points
from spirula.passes.structurize.structurizer import structurize
from spirula.passes.to_compute.builtins import expand_builtins
from spirula.passes.to_compute.execution_model import become_shader
from spirula.passes.to_compute.global_ids import narrow_global_ids
from spirula.passes.to_compute.interface.bindings import bind_arguments
from spirula.passes.to_compute.interface.groups import lower_groups
from spirula.passes.to_compute.interface.images import lower_images
from spirula.passes.to_compute.interface.kernels import Interface
from spirula.passes.to_compute.interface.synchronization import lower_synchronization
from spirula.passes.to_compute.interface.values import place_values
from spirula.passes.to_compute.interface.work_items import lower_work_items
from spirula.passes.to_compute.memory.lower import inline_and_promote, loosen, lower_memory
from spirula.passes.to_vulkan.adapt import adapt_to_vulkan, share_workgroup_size
from spirula.passes.to_vulkan.aliases import declare_aliases
from spirula.reflection.kernels import device_features, reflect_kernels
from spirula.routes.dispatch import read_module
from spirula.routes.lowered_calls import check_lowered, unchecked_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WGSL_FEATURES: Final = ("float16", "subgroups")
# The newest SPIR-V that Vulkan 1.1 takes.
_VULKAN_1_1: Final = 0x10300


def translate(
    module: Module, target: str, options: Options
) -> tuple[bytes | str, dict[str, object] | None]:
    """The target "tree" shows the shader that Vulkan would get."""
    options.target = "wgsl" if target == "wgsl" else "vulkan"
    if target == "wgsl":
        options.features = {each for each in options.features if each in _WGSL_FEATURES}
    interface = _structure(module, options, [])
    in_rounds = find_kernels_for_barrier_loop(interface)
    if in_rounds:
        # Only the tree shows this, and only the graph can be mended, so the work starts again.
        source = module.source
        again = read_module(*formats.identify(source.name, source.data))
        interface = _structure(again, options, in_rounds)
        module.diagnostics = again.diagnostics
    if target == "tree":
        from spirula.ir.body_printer import print_tree

        return print_tree(interface.module), None
    return _write_wgsl(interface) if target == "wgsl" else _write_vulkan(interface)


def _structure(module: Module, options: Options, in_rounds: list[int]) -> Interface:
    """`in_rounds` are the positions of the kernels whose barriers are to be gathered."""
    positions = unchecked_calls(module)
    loosen(module, options)
    check_lowered(module, positions)
    check_float_modes(module)
    interface = Interface(module, options)
    place_values(interface)
    lower_groups(interface)
    expand_builtins(module, options)
    inline_and_promote(module, set(find_meeting_points(module)) if in_rounds else set())
    narrow_global_ids(module)
    lower_work_items(interface)
    variables = lower_memory(module)
    lower_numbers(module, options)
    if "fast-math" not in options.accept:
        guard_floats(module)
        if options.target == "vulkan":
            forbid_reordering(module)
    lower_images(interface)
    lower_synchronization(interface)
    bind_arguments(interface, variables)
    become_shader(module)
    resolve_overrides(module, options, interface.adaptations)
    for position in in_rounds:
        run_in_barrier_loop(module, module.entry_points[position].function)
        interface.adaptations.add("barrier-made-uniform", {})
    if options.target == "wgsl":
        from spirula.passes.to_wgsl.atomics import retype_atomics
        from spirula.passes.to_wgsl.stage_io import lower_stage_io
        from spirula.passes.to_wgsl.tables import fit_tables

        fit_tables(module)
        lower_stage_io(module, interface.resources, Usage(module), False)
        retype_atomics(module)
    structurize(module)
    return interface


def _write_wgsl(interface: Interface) -> tuple[str, dict[str, object]]:
    from spirula.passes.to_wgsl.ordering import check_ordering
    from spirula.wgsl.writer import write_wgsl

    check_ordering(interface.module)
    if make_barriers_uniform(interface.module):
        interface.adaptations.add("barrier-made-uniform", {})
    reflection = reflect_kernels(interface)
    text = write_wgsl(interface.module, reflection.needs)
    return text, reflection.for_webgpu()


def _write_vulkan(interface: Interface) -> tuple[bytes, dict[str, object]]:
    from spirula.passes.structurize.flatten import flatten
    from spirula.spirv.write.writer import write_binary

    module, options = interface.module, interface.options
    share_workgroup_size(interface)
    reflection = reflect_kernels(interface).for_vulkan()
    declare_aliases(interface)
    adapt_to_vulkan(interface)
    flatten(module)
    module.version = options.max_version = min(options.max_version, _VULKAN_1_1)
    options.extensions.add("SPV_KHR_storage_buffer_storage_class")
    data = write_binary(module, options, refuses_excess=True)
    reflection["features"] = device_features(data, module)
    return data, reflection
