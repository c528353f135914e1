"""Turn each kernel into a compute entry point whose arguments are bound, in the promised order."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, ExecutionModel, StorageClass
from spirula.ir.types import round_up
from spirula.ir.values import Annotation, Inst
from spirula.passes.editing import new_variable, retype, set_result
from spirula.passes.logical.interface.kernels import (
    BUFFER,
    LOCAL,
    LOCAL_BYTES,
    VALUE,
    Argument,
    Interface,
    Kernel,
)
from spirula.passes.logical.interface.sampling import ADDRESSING, LINEAR, NORMALIZED
from spirula.passes.logical.interface.values import gather_values
from spirula.passes.shader.resources import Resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ADDRESSING_MODES: Final = ("none", "clamp-to-edge", "clamp", "repeat", "mirrored-repeat")


def bind_arguments(interface: Interface, variables: dict[Inst, Inst]) -> None:
    """`variables` has the variable that each pointer parameter has become."""
    module = interface.module
    for kernel in interface.kernels:
        for argument in kernel.arguments:
            if argument.kind in (BUFFER, LOCAL):
                argument.variable = variables[argument.parameter]
            if argument.variable is not None:
                _bind_argument(interface, kernel, argument, argument.variable)
        _bind_values(interface, kernel)
        _bind_constant_samplers(interface, kernel)
        entry = kernel.entry
        entry.model = ExecutionModel.GLCompute
        entry.modes = [Annotation(ExecutionMode.LocalSizeId, (), tuple(kernel.size))]
        entry.interface = []
        entry.function.parameters = []
        set_result(module, entry.function, module.types.void)
    module.globals = interface.overrides + module.globals


def _bind_argument(
    interface: Interface, kernel: Kernel, argument: Argument, variable: Inst
) -> None:
    variable.name = argument.name
    if argument.kind == LOCAL:
        _size_local(interface, argument, variable)
    else:
        details: dict[str, object] = {"name": argument.source_name, "argument": argument.position}
        argument.binding = _bind(interface, kernel, variable, "argument", details)


def _bind_values(interface: Interface, kernel: Kernel) -> None:
    values = [argument for argument in kernel.arguments if argument.kind == VALUE]
    if values:
        buffer = gather_values(interface.module, kernel)
        interface.module.globals.append(buffer)
        size = round_up(max(values[-1].offset + values[-1].size, 1), 16)
        binding = _bind(interface, kernel, buffer, "values", {"size": size})
        for argument in values:
            argument.binding = binding


def _bind_constant_samplers(interface: Interface, kernel: Kernel) -> None:
    module = interface.module
    type = module.types.get(op.TypeSampler, [])
    for flags in sorted(kernel.constant_samplers):
        space, function = StorageClass.UniformConstant, kernel.entry.function
        variable = new_variable(module, space, type, "constant_sampler", function)
        module.globals.append(variable)
        details: dict[str, object] = {
            "normalized": bool(flags & NORMALIZED),
            "addressing": _ADDRESSING_MODES[(flags & ADDRESSING) >> 1],
            "filter": "linear" if flags & LINEAR else "nearest",
        }
        _bind(interface, kernel, variable, "constant-sampler", details)


def _bind(
    interface: Interface, kernel: Kernel, variable: Inst, kind: str, details: dict[str, object]
) -> int:
    """Give it the kernel's next binding, and return that."""
    binding = len(kernel.entry.bound)
    kernel.entry.bound.append(variable)
    variable.decorate(Decoration.DescriptorSet, (0,))
    variable.decorate(Decoration.Binding, (binding,))
    interface.resources[variable] = Resource(kind, variable.name)
    interface.resources[variable].details = details
    return binding


def _size_local(interface: Interface, argument: Argument, variable: Inst) -> None:
    """The host counts bytes, as in OpenCL, and need not know what the array is made of."""
    module, types = interface.module, interface.module.types
    element = variable.type.element.element
    size = types.size(element)
    length = argument.override
    assert length is not None
    for opcode, operand, stem in ((op.IAdd, size - 1, "padded"), (op.UDiv, size, "length")):
        args = [length, module.constants.number(types.u32, operand)]
        length = Inst(op.SpecConstantOp, types.u32, args, (opcode,))
        length.name = f"{argument.name}_{stem}"
        interface.overrides.append(length)
    array = types.get(op.TypeArray, [element], (), [length], LOCAL_BYTES // size)
    retype(module, variable, StorageClass.Workgroup, array)
