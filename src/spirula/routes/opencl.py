"""LLVM IR to Kernel SPIR-V, block for block."""

from __future__ import annotations

from spirula.ir.form import UNTYPED_POINTERS
from spirula.ir.target import Target
from spirula.options import Options
from spirula.passes.common.block_order import order_blocks
from spirula.passes.common.constant_expressions import lower_constant_expressions
from spirula.passes.from_llvm.symbols import assign_linkage
from spirula.passes.from_llvm.variables import place_variables
from spirula.passes.to_opencl.loop_hints.declare import declare_hinted_loops
from spirula.passes.to_opencl.pointees.assign import type_pointers
from spirula.routes.builtin_calls import run_builtin_calls
from spirula.routes.numbers import run_type_legalization
from spirula.routes.pipeline import Pipeline
from spirula.routes.reachable import run_reachability
from spirula.spirv.write.writer import write_binary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ALIASING: Final = "SPV_INTEL_memory_access_aliasing"


def translate(pipeline: Pipeline, options: Options) -> bytes:
    module = pipeline.module
    module.target = Target("opencl", options.max_version, options.extensions)
    extensions = module.target.extensions
    pipeline.run(order_blocks, module, module.functions)
    run_reachability(pipeline, options)
    if "SPV_INTEL_cache_controls" in extensions:
        from spirula.passes.to_opencl.hints import place_cache_controls

        pipeline.run(place_cache_controls, module)
    if _ALIASING in extensions:
        from spirula.passes.to_opencl.hints import drop_repeated_scopes

        pipeline.run(drop_repeated_scopes, module)
    run_builtin_calls(pipeline, options)
    if "SPV_INTEL_function_pointers" in extensions:
        from spirula.passes.to_opencl.code_space import refuse_builtins_on_code

        pipeline.run(refuse_builtins_on_code, module)
    pipeline.run(assign_linkage, module, options)
    if module.is_cuda:
        from spirula.passes.from_llvm.cuda.halves import widen_half_functions
        from spirula.passes.from_llvm.cuda.variables import add_variable_kernels

        pipeline.run(widen_half_functions, module)
        pipeline.run(add_variable_kernels, module)
    pipeline.run(lower_constant_expressions, module)
    pipeline.run(place_variables, module)
    if module.has_warps:  # An OpenCL device has its own sub-groups, but need not have CUDA's.
        from spirula.passes.common.adaptations import Adaptations
        from spirula.routes.subgroups import run_subgroups

        run_subgroups(pipeline, Adaptations(), {})
    run_type_legalization(pipeline, extensions)
    untyped = UNTYPED_POINTERS if "SPV_KHR_untyped_pointers" in extensions else 0
    pipeline.run(type_pointers, module, keeps=untyped)
    if _ALIASING in extensions:
        from spirula.passes.to_opencl.hints import place_alias_scopes

        pipeline.run(place_alias_scopes, module)
    pipeline.run(declare_hinted_loops, module)
    if module.debug is not None:
        from spirula.spirv.debug.write_bodies import write_debug

        pipeline.run(write_debug, module.debug, options)
    if module.auxiliary:
        from spirula.passes.to_opencl.auxiliary import place_auxiliary

        pipeline.run(place_auxiliary, module)
    return pipeline.write(write_binary, module, module.target)
