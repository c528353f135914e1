"""The passes that NVPTX needs before its builtins are lowered, for any target."""

from __future__ import annotations

from spirula.options import Options
from spirula.passes.common.constant_expressions import lower_constant_expressions
from spirula.passes.from_llvm.cuda.address_spaces import infer_address_spaces
from spirula.passes.from_llvm.cuda.dynamic_shared import pass_dynamic_shared
from spirula.passes.from_llvm.cuda.lockstep import keep_lanes_in_step
from spirula.passes.from_llvm.cuda.reachable import keep_reachable
from spirula.passes.from_llvm.cuda.structs import split_pointer_structs
from spirula.routes.pipeline import Pipeline


def run_cuda(pipeline: Pipeline, options: Options) -> None:
    module = pipeline.module
    pipeline.run(keep_reachable, module, options.entry)
    pipeline.run(lower_constant_expressions, module)
    pipeline.run(split_pointer_structs, module)
    pipeline.run(infer_address_spaces, module)
    pipeline.run(keep_lanes_in_step, module)
    if not module.target.runs_shaders:
        pipeline.run(pass_dynamic_shared, module)
