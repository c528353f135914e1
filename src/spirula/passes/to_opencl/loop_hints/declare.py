"""Loop hints become `OpLoopMerge`, with as few new blocks as SPIR-V allows.

docs/control-flow.md states the rules. A function with no hint is left as it is.
"""

from __future__ import annotations

from spirula.ir.module import Module


def declare_hinted_loops(module: Module) -> None:
    for function in module.functions:
        if any(block.loop_hint for block in function.blocks):
            from spirula.passes.common.loop_merges import Shape, declare_merges
            from spirula.passes.to_opencl.loop_hints.controls import header_controls

            shape = Shape(function)
            controls = header_controls(module, function.blocks, shape.loops)
            if "SPV_INTEL_unstructured_loop_controls" in module.target.extensions:
                from spirula.passes.to_opencl.loop_hints.unstructured import control_on_latches

                controls = control_on_latches(module, shape, controls)
            declare_merges(module, function, shape, controls)
