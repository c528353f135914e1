"""From the compute shader that a kernel has become to Vulkan's SPIR-V and its reflection.

A shader that was read is Vulkan's already, and keeps its words: see `same_model.py`.
"""

from __future__ import annotations

from spirula.ir.form import RETYPED_VARIABLES
from spirula.ir.target import Target
from spirula.options import Options
from spirula.passes.common.overrides import resolve_overrides
from spirula.passes.structurize.flatten import flatten
from spirula.passes.to_compute.interface.kernels import Interface
from spirula.passes.to_vulkan.adapt import adapt_to_vulkan, share_workgroup_size
from spirula.passes.to_vulkan.aliases import declare_aliases
from spirula.reflection.kernels import device_features, reflect_kernels
from spirula.routes.pipeline import Pipeline
from spirula.routes.structure import run_structuring
from spirula.spirv.write.writer import write_binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from spirula.reflection import schema

# The newest SPIR-V that Vulkan 1.1 takes.
_VULKAN_1_1: Final = 0x10300
_NARROW_STORAGE: Final = {
    "int8": "SPV_KHR_8bit_storage",
    "int16": "SPV_KHR_16bit_storage",
    "float16": "SPV_KHR_16bit_storage",
}


def make_target(options: Options) -> Target:
    extensions = options.extensions | {"SPV_KHR_storage_buffer_storage_class"}
    extensions |= {_NARROW_STORAGE[each] for each in options.features if each in _NARROW_STORAGE}
    version = min(options.max_version, _VULKAN_1_1)
    return Target("vulkan", version, extensions, options.features, options.sub_group_size)


def structure(pipeline: Pipeline, options: Options, kernels: Interface) -> None:
    """As far as `--to tree` goes."""
    pipeline.run(resolve_overrides, pipeline.module, options, kernels.adaptations)
    run_structuring(pipeline, kernels.adaptations, was_kernel=True)


def translate(
    pipeline: Pipeline, options: Options, kernels: Interface
) -> tuple[bytes, schema.Reflection]:
    module = pipeline.module
    structure(pipeline, options, kernels)
    pipeline.run(share_workgroup_size, kernels)
    reflection = reflect_kernels(kernels).for_vulkan()
    pipeline.run(declare_aliases, kernels)
    pipeline.run(adapt_to_vulkan, kernels)
    pipeline.run(flatten, module)
    if module.form & RETYPED_VARIABLES:
        from spirula.passes.to_vulkan.long_views import add_long_views

        pipeline.run(add_long_views, module)
    module.version = module.target.max_version
    data = pipeline.write(write_binary, module, module.target, True)
    reflection["features"] = device_features(data, module)
    return data, reflection
