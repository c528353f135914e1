"""What the reflection of a kernel says beyond that of a shader."""

from __future__ import annotations

from spirula.analysis.spec_values import spec_id
from spirula.grammar import op
from spirula.grammar.enums import Capability, StorageClass
from spirula.ir.module import Module
from spirula.ir.opcodes import is_atomic
from spirula.passes.to_compute.interface.kernels import VALUE, Argument, Interface
from spirula.passes.to_compute.interface.work_items import is_sub_group_operation
from spirula.reflection.describe import Reflector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Final

    from spirula.reflection import schema

# What a device must have for each capability that Vulkan 1.1 leaves optional.
_DEVICE_FEATURES: Final = {
    Capability.Int8: "shaderInt8",
    Capability.Int16: "shaderInt16",
    Capability.Int64: "shaderInt64",
    Capability.Float16: "shaderFloat16",
    Capability.Float64: "shaderFloat64",
    Capability.StorageImageExtendedFormats: "shaderStorageImageExtendedFormats",
    Capability.StorageImageReadWithoutFormat: "shaderStorageImageReadWithoutFormat",
    Capability.StorageImageWriteWithoutFormat: "shaderStorageImageWriteWithoutFormat",
    Capability.DotProduct: "shaderIntegerDotProduct",
    Capability.StorageBuffer8BitAccess: "storageBuffer8BitAccess",
    Capability.StorageBuffer16BitAccess: "storageBuffer16BitAccess",
    Capability.GroupNonUniformRotateKHR: "shaderSubgroupRotate",
    Capability.GroupNonUniformQuad: "VK_SUBGROUP_FEATURE_QUAD_BIT",
    Capability.GroupNonUniformVote: "VK_SUBGROUP_FEATURE_VOTE_BIT",
    Capability.GroupNonUniformArithmetic: "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
    Capability.GroupNonUniformBallot: "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    Capability.GroupNonUniformShuffle: "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
    Capability.GroupNonUniformShuffleRelative: "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
    Capability.GroupNonUniformClustered: "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
}


def reflect_kernels(interface: Interface) -> Reflector:
    reflector = Reflector(interface.module, interface.resources, interface.adaptations)
    for kernel in interface.kernels:
        entry = reflector.entries[kernel.entry]
        entry["arguments"] = [_argument(each) for each in kernel.arguments]
        if spec_id(interface.work_dim) >= 0:
            entry["workDimOverride"] = spec_id(interface.work_dim)
        if spec_id(kernel.shared_bytes) >= 0:
            entry["dynamicSharedOverride"] = spec_id(kernel.shared_bytes)
        if kernel.sub_group_size:
            entry["subgroupSize"] = kernel.sub_group_size
        if interface.launch is not None:
            entry["usesGroups"] = kernel.uses_groups
    return reflector


def _argument(argument: Argument) -> schema.Argument:
    found: schema.ArgumentAttributes = {"kind": argument.kind}
    if argument.binding >= 0:
        found["binding"] = argument.binding
    if argument.offset >= 0:
        found["offset"] = argument.offset
    if argument.size >= 0:
        found["size"] = argument.size
    if spec_id(argument.override) >= 0:
        found["override"] = spec_id(argument.override)
    if argument.start >= 0:
        found["startOffset"] = argument.start
    if argument.type is not None and argument.kind == VALUE:
        found["type"] = argument.type
    elif argument.type is not None:
        found["elementType"] = argument.type
    overrides = argument.format_overrides
    ids: Any = {key: spec_id(each) for key, each in overrides.items() if spec_id(each) >= 0}
    found.update(ids)
    return {**found, "source": {"name": argument.source_name, "type": argument.type_name}}


def device_features(data: bytes, module: Module) -> list[str]:
    """The writer alone knows the capabilities, and lists them right after the header."""
    features = _sub_group_features(module)
    at = 20
    while int.from_bytes(data[at : at + 2], "little") == op.Capability:
        capability = int.from_bytes(data[at + 4 : at + 8], "little")
        if capability in _DEVICE_FEATURES:
            features.add(_DEVICE_FEATURES[capability])
        elif capability == Capability.Int64Atomics:
            features |= _long_atomic_features(module)
        at += 8
    return sorted(features)


def _long_atomic_features(module: Module) -> set[str]:
    """One capability stands for both."""
    return {
        "shaderSharedInt64Atomics"
        if inst.args[0].type.space == StorageClass.Workgroup
        else "shaderBufferInt64Atomics"
        for function in module.functions
        for inst in function.instructions()
        if is_atomic(inst.op) and inst.args[0].type.element.width == 64
    }


def _sub_group_features(module: Module) -> set[str]:
    """Those that no capability stands for."""
    features: set[str] = set()
    for function in module.functions:
        for inst in filter(is_sub_group_operation, function.instructions()):
            for value in [inst, *inst.args[1:2]]:
                scalar = value.type.scalar
                if scalar.width in (8, 16) or (scalar.op == op.TypeInt and scalar.width == 64):
                    features.add("shaderSubgroupExtendedTypes")
            if inst.op == op.GroupNonUniformRotateKHR and len(inst.args) > 3:
                features.add("shaderSubgroupRotateClustered")
    return features
