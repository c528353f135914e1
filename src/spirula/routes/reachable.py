"""The first passes on LLVM IR, for OpenCL and for shaders alike."""

from __future__ import annotations

from spirula.options import Options
from spirula.passes.from_llvm.local_addresses import local_address_holders, store_local_addresses
from spirula.passes.from_llvm.unreached import drop_unreached
from spirula.routes.pipeline import Pipeline


def run_reachability(pipeline: Pipeline, options: Options) -> None:
    module = pipeline.module
    holders = local_address_holders(module)
    if holders:
        pipeline.run(store_local_addresses, module, holders)
    if not module.is_cuda:  # CUDA's own passes do this, once they have seen every kernel.
        pipeline.run(drop_unreached, module, options.entry)
