"""The passes by which calls of builtins become instructions, for OpenCL and for shaders alike."""

from __future__ import annotations

from spirula.grammar.enums import Capability
from spirula.options import Options
from spirula.passes.from_llvm.builtin_calls.lower import lower_calls
from spirula.routes.pipeline import Pipeline


def run_builtin_calls(pipeline: Pipeline, options: Options) -> None:
    module = pipeline.module
    if module.is_cuda:
        from spirula.routes.cuda import run_cuda

        run_cuda(pipeline, options)
    freezes = None
    if Capability.PoisonFreezeKHR in module.capabilities:
        from spirula.passes.from_llvm.freeze import remove_freezes

        freezes = pipeline.run(remove_freezes, module)
    lowering = pipeline.run(lower_calls, module, options)
    if lowering.handles:
        from spirula.passes.from_llvm.cuda.textures import pass_textures

        pipeline.run(pass_textures, module, lowering.handles)
    if lowering.has_bfloats:
        from spirula.passes.from_llvm.builtin_calls.bfloats import widen_bfloat_arithmetic

        pipeline.run(widen_bfloat_arithmetic, module)
    if lowering.subword_spaces and not module.target.runs_shaders:
        from spirula.passes.from_llvm.builtin_calls.subwords import pad_variables

        pipeline.run(pad_variables, lowering)
    if lowering.drops_fences:
        from spirula.passes.from_llvm.fast_math import forbid_rearranging

        pipeline.run(forbid_rearranging, module)
    if lowering.traps:
        from spirula.passes.from_llvm.traps import lower_traps

        pipeline.run(lower_traps, module, options, lowering.traps)
    if freezes is not None:
        from spirula.passes.from_llvm.freeze import define_frozen_values

        pipeline.run(define_frozen_values, freezes)
