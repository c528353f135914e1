"""Push constants become immediate data, WebGPU's own form of them, where their type allows."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.module import Module
from spirula.ir.types import nested_types
from spirula.ir.values import Inst
from spirula.passes.common.editing import is_array, retype, retype_chains
from spirula.passes.common.resources import PUSH_CONSTANTS, Resource


def use_immediates(module: Module, resources: dict[Inst, Resource]) -> None:
    """They are uniform buffers by now, and so have the types that put each byte in its place."""
    for variable, resource in list(resources.items()):
        if resource.kind != PUSH_CONSTANTS:
            continue
        parts = nested_types(variable.type.element)
        if any(is_array(part) or (part.op == op.TypeFloat and part.width == 16) for part in parts):
            message = (
                f"the push constants '{resource.name}' stay in a uniform buffer: "
                "their layout needs an array or a half, which immediate data cannot hold"
            )
            module.warn(variable, message, "use scalars, vectors and matrices of 32 bits")
            continue
        del resources[variable]
        variable.undecorate(Decoration.DescriptorSet)
        variable.undecorate(Decoration.Binding)
        retype(module, variable, StorageClass.PushConstant, variable.type.element)
    retype_chains(module)
