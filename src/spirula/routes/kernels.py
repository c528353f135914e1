"""From a kernel, in LLVM IR or SPIR-V, to a compute shader and its reflection."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Capability, Decoration
from spirula.ir.module import Module
from spirula.options import Options
from spirula.passes.logical.builtins import expand_builtins
from spirula.passes.logical.interface.bindings import bind_arguments
from spirula.passes.logical.interface.flavour import become_shader
from spirula.passes.logical.interface.groups import lower_groups
from spirula.passes.logical.interface.images import lower_images
from spirula.passes.logical.interface.kernels import Interface
from spirula.passes.logical.interface.synchronization import lower_synchronization
from spirula.passes.logical.interface.values import place_values
from spirula.passes.logical.interface.vulkan import adapt_to_vulkan, share_workgroup_size
from spirula.passes.logical.interface.work_items import lower_work_items
from spirula.passes.logical.memory import inline_and_promote, loosen, lower_memory
from spirula.passes.logical.numbers import lower_numbers
from spirula.passes.shader.adaptations import Adaptations
from spirula.passes.shader.editing import decoration_value
from spirula.passes.shader.overrides import settle_overrides
from spirula.passes.structurize import structurize
from spirula.reflection import Reflection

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
    adaptations = Adaptations()
    interface = _lower(module, options)
    settle_overrides(module, options, adaptations)
    if target == "wgsl":
        return _to_wgsl(interface, adaptations)
    if target == "vulkan":
        return _to_vulkan(interface, adaptations)
    from spirula.ir.tree_printer import print_tree

    structurize(module)
    return print_tree(module), None


def _lower(module: Module, options: Options) -> Interface:
    loosen(module, options)
    interface = Interface(module, options)
    place_values(interface)
    lower_groups(interface)
    expand_builtins(module, options)
    inline_and_promote(module)
    lower_work_items(interface)
    variables = lower_memory(module)
    lower_numbers(module, options)
    lower_images(interface)
    lower_synchronization(interface)
    bind_arguments(interface, variables)
    become_shader(module)
    return interface


def _to_wgsl(interface: Interface, adaptations: Adaptations) -> tuple[str, dict[str, object]]:
    from spirula.passes.shader.atomics import retype_atomics
    from spirula.passes.shader.broadcast import make_barriers_uniform
    from spirula.passes.shader.stage_io import lower_stage_io
    from spirula.wgsl.writer import write_wgsl

    module = interface.module
    lower_stage_io(module, interface.resources, Usage(module), False)
    retype_atomics(module)
    structurize(module)
    if make_barriers_uniform(module):
        adaptations.add("barrier-made-uniform", {})
    reflection = _reflect(interface, adaptations)
    text = write_wgsl(module)
    return text, reflection.finish(text)


def _to_vulkan(interface: Interface, adaptations: Adaptations) -> tuple[bytes, dict[str, object]]:
    from spirula.passes.structurize.flatten import flatten
    from spirula.spirv.writer import write_binary

    module, options = interface.module, interface.options
    share_workgroup_size(interface)
    reflection = _reflect(interface, adaptations).finish("")
    adapt_to_vulkan(interface)
    structurize(module)
    flatten(module)
    module.version = options.max_version = min(options.max_version, _VULKAN_1_1)
    options.extensions.add("SPV_KHR_storage_buffer_storage_class")
    data = write_binary(module, options)
    reflection.update({"features": _device_features(data), "languageFeatures": []})
    return data, reflection


def _reflect(interface: Interface, adaptations: Adaptations) -> Reflection:
    reflection = Reflection(interface.module, interface.resources, adaptations)
    for kernel in interface.kernels:
        details: dict[str, object] = {"arguments": [each.describe() for each in kernel.arguments]}
        if interface.work_dim is not None and interface.work_dim.op == op.SpecConstant:
            spec_id = decoration_value(interface.work_dim.decorations, Decoration.SpecId)
            details["workDimOverride"] = spec_id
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
