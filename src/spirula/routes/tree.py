"""To the structured IR, as text."""

from __future__ import annotations

from spirula.ir.body_printer import print_tree
from spirula.options import Options
from spirula.passes.common.entry import keep_entry_point
from spirula.passes.structurize.structurizer import structurize
from spirula.routes.pipeline import Pipeline


def translate(pipeline: Pipeline, options: Options, is_llvm: bool) -> str:
    """LLVM IR shows the shader that Vulkan would get."""
    module = pipeline.module
    if is_llvm:
        from spirula.routes import kernels, vulkan

        module.target = vulkan.make_target(options)
        vulkan.structure(pipeline, options, kernels.to_compute_shader(pipeline, options))
    else:
        pipeline.run(keep_entry_point, module, options.entry)
        pipeline.run(structurize, module)
    return pipeline.write(print_tree, module)
