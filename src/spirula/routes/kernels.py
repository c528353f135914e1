"""From a kernel, in LLVM IR or SPIR-V, to a compute shader and its reflection."""

from __future__ import annotations

from spirula import formats
from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Capability
from spirula.ir.module import Module
from spirula.options import Options
from spirula.passes.logical.builtins import expand_builtins
from spirula.passes.logical.interface.bindings import bind_arguments
from spirula.passes.logical.interface.flavour import become_shader
from spirula.passes.logical.interface.groups import lower_groups
from spirula.passes.logical.interface.images import lower_images
from spirula.passes.logical.interface.kernels import Interface, spec_id
from spirula.passes.logical.interface.rounds import find_kernels_for_rounds, run_in_rounds
from spirula.passes.logical.interface.synchronization import lower_synchronization
from spirula.passes.logical.interface.values import place_values
from spirula.passes.logical.interface.vulkan import adapt_to_vulkan, share_workgroup_size
from spirula.passes.logical.interface.work_items import lower_work_items
from spirula.passes.logical.memory import inline_and_promote, loosen, lower_memory
from spirula.passes.logical.numbers import lower_numbers
from spirula.passes.logical.numbers.global_ids import narrow_global_ids
from spirula.passes.shader.broadcast import make_barriers_uniform
from spirula.passes.shader.overrides import settle_overrides
from spirula.passes.structurize import structurize
from spirula.passes.structurize.strictness import find_meeting_points
from spirula.reflection import Reflection
from spirula.routes.dispatch import read_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_WGSL_FEATURES: Final = ("float16", "subgroups")
# The newest SPIR-V that Vulkan 1.1 takes.
_VULKAN_1_1: Final = 0x10300
# What a device must have for each capability that Vulkan 1.1 leaves optional.
_DEVICE_FEATURES: Final = {
    Capability.Int8: "shaderInt8",
    Capability.Int16: "shaderInt16",
    Capability.Int64: "shaderInt64",
    Capability.Float16: "shaderFloat16",
    Capability.Float64: "shaderFloat64",
    Capability.StorageImageExtendedFormats: "shaderStorageImageExtendedFormats",
    Capability.GroupNonUniformVote: "VK_SUBGROUP_FEATURE_VOTE_BIT",
    Capability.GroupNonUniformArithmetic: "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
    Capability.GroupNonUniformBallot: "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    Capability.GroupNonUniformShuffle: "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
    Capability.GroupNonUniformShuffleRelative: "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
    Capability.GroupNonUniformClustered: "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
}


def translate(
    module: Module, target: str, options: Options
) -> tuple[bytes | str, dict[str, object] | None]:
    """The target "tree" shows the shader that Vulkan would get."""
    options.target = "wgsl" if target == "wgsl" else "vulkan"
    if target == "wgsl":
        options.features = {each for each in options.features if each in _WGSL_FEATURES}
    interface = _structure(module, options, [])
    in_rounds = find_kernels_for_rounds(interface)
    if in_rounds:
        # Only the tree shows this, and only the graph can be mended, so the work starts again.
        source = module.source
        again = read_module(*formats.identify(source.name, source.data))
        interface = _structure(again, options, in_rounds)
        module.diagnostics = again.diagnostics
    if target == "tree":
        from spirula.ir.tree_printer import print_tree

        return print_tree(interface.module), None
    return _write_wgsl(interface) if target == "wgsl" else _write_vulkan(interface)


def _structure(module: Module, options: Options, in_rounds: list[int]) -> Interface:
    """`in_rounds` are the positions of the kernels whose barriers are to be gathered."""
    loosen(module, options)
    interface = Interface(module, options)
    place_values(interface)
    lower_groups(interface)
    expand_builtins(module, options)
    inline_and_promote(module, set(find_meeting_points(module)) if in_rounds else set())
    narrow_global_ids(module)
    lower_work_items(interface)
    variables = lower_memory(module)
    lower_numbers(module, options)
    lower_images(interface)
    lower_synchronization(interface)
    bind_arguments(interface, variables)
    become_shader(module)
    settle_overrides(module, options, interface.adaptations)
    for position in in_rounds:
        run_in_rounds(module, module.entry_points[position].function)
        interface.adaptations.add("barrier-made-uniform", {})
    if options.target == "wgsl":
        from spirula.passes.shader.atomics import retype_atomics
        from spirula.passes.shader.stage_io import lower_stage_io

        lower_stage_io(module, interface.resources, Usage(module), False)
        retype_atomics(module)
    structurize(module)
    return interface


def _write_wgsl(interface: Interface) -> tuple[str, dict[str, object]]:
    from spirula.wgsl.writer import write_wgsl

    if make_barriers_uniform(interface.module):
        interface.adaptations.add("barrier-made-uniform", {})
    reflection = _reflect(interface)
    text = write_wgsl(interface.module)
    return text, reflection.finish(text)


def _write_vulkan(interface: Interface) -> tuple[bytes, dict[str, object]]:
    from spirula.passes.structurize.flatten import flatten
    from spirula.spirv.writer import write_binary

    module, options = interface.module, interface.options
    share_workgroup_size(interface)
    reflection = _reflect(interface).finish("")
    adapt_to_vulkan(interface)
    flatten(module)
    module.version = options.max_version = min(options.max_version, _VULKAN_1_1)
    options.extensions.add("SPV_KHR_storage_buffer_storage_class")
    data = write_binary(module, options)
    reflection.update({"features": _device_features(data), "languageFeatures": []})
    return data, reflection


def _reflect(interface: Interface) -> Reflection:
    reflection = Reflection(interface.module, interface.resources, interface.adaptations)
    for kernel in interface.kernels:
        details: dict[str, object] = {"arguments": [each.describe() for each in kernel.arguments]}
        if spec_id(interface.work_dim) >= 0:
            details["workDimOverride"] = spec_id(interface.work_dim)
        reflection.add_to_entry(kernel.entry, details)
    return reflection


def _device_features(data: bytes) -> list[str]:
    """The writer alone knows the capabilities, and lists them right after the header."""
    features = []
    at = 20
    while int.from_bytes(data[at : at + 2], "little") == op.Capability:
        capability = int.from_bytes(data[at + 4 : at + 8], "little")
        if capability in _DEVICE_FEATURES:
            features.append(_DEVICE_FEATURES[capability])
        at += 8
    return sorted(features)
