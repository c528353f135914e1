"""Lists what `--spirv-preserve-auxdata` kept of the symbols that are left, among the globals."""

from __future__ import annotations

from spirula.ir.module import Module
from spirula.ir.values import Inst


def place_auxiliary(module: Module) -> None:
    """To ask for it is to allow its extension."""
    symbols: set[Inst] = {*module.globals, *module.functions}
    for inst in module.auxiliary:
        inst.args[1] = inst.args[1].resolved()
        if inst.args[1] in symbols:
            module.globals.append(inst)
    module.extensions.append("SPV_KHR_non_semantic_info")
