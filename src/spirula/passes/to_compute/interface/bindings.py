"""Turn each kernel into a compute entry point whose arguments are bound, in the promised order."""

from __future__ import annotations

from spirula.analysis.spec_values import is_specializable
from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, ExecutionModel, StorageClass
from spirula.ir.types import round_up
from spirula.ir.values import Annotation, Inst, decoration_value
from spirula.passes.common.editing import new_variable, retype, set_result
from spirula.passes.common.resources import GLOBALS, PRINTF, TABLES, VARIABLE, Resource
from spirula.passes.to_compute.interface.kernels import (
    BUFFER,
    LOCAL,
    VALUE,
    Argument,
    Interface,
    Kernel,
)
from spirula.passes.to_compute.interface.modes import check_modes
from spirula.passes.to_compute.interface.sampling import ADDRESSING, LINEAR, NORMALIZED
from spirula.passes.to_compute.interface.values import gather_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ADDRESSING_MODES: Final = ("none", "clamp-to-edge", "clamp", "repeat", "mirrored-repeat")
_SHARED_KINDS: Final = (VARIABLE, GLOBALS, TABLES, PRINTF)


def bind_arguments(interface: Interface, variables: dict[Inst, Inst]) -> None:
    """`variables` has what each pointer parameter, or global that the host sizes, has become."""
    module = interface.module
    check_modes(interface)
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
    _size_shared_arrays(interface, variables)
    _bind_globals(interface)
    if interface.launch is not None:
        for kernel in interface.kernels:
            kernel.entry.bound.append(interface.launch)
    own = [each for each in module.globals if is_specializable(each)]
    module.globals = list(dict.fromkeys(own + interface.overrides + module.globals))


def _bind_argument(
    interface: Interface, kernel: Kernel, argument: Argument, variable: Inst
) -> None:
    if variable in interface.resources:  # It is joined with an earlier buffer.
        argument.binding = decoration_value(variable.decorations, Decoration.Binding)
        return
    variable.name = argument.name
    if argument.kind == LOCAL:
        assert argument.override is not None
        _size_local(interface, variable, argument.override, 1)
    else:
        details: dict[str, object] = {"name": argument.source_name, "argument": argument.position}
        details.update(argument.details)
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


def _size_shared_arrays(interface: Interface, variables: dict[Inst, Inst]) -> None:
    for origin, variable in variables.items():
        if origin.op != op.FunctionParameter:
            type = origin.args[0].type
            unit = interface.module.types.size(type.element)
            _size_local(interface, variable, type.args[0], unit)


def _bind_globals(interface: Interface) -> None:
    """Kernels may share these, so their bindings come after those of them all."""
    binding = max([len(kernel.entry.bound) for kernel in interface.kernels])
    bound: set[Inst] = set()
    for kind in _SHARED_KINDS:
        for variable, resource in interface.resources.items():
            if resource.kind == kind:
                _decorate(variable, binding + len(bound))
                bound.add(variable)
    if bound:
        usage = Usage(interface.module)
        for kernel in interface.kernels:
            reached = usage.reached_variables(kernel.entry.function)
            kernel.entry.bound += [each for each in reached if each in bound]


def _bind(
    interface: Interface, kernel: Kernel, variable: Inst, kind: str, details: dict[str, object]
) -> int:
    """Give it the kernel's next binding, and return that."""
    binding = len(kernel.entry.bound)
    kernel.entry.bound.append(variable)
    _decorate(variable, binding)
    interface.resources[variable] = Resource(kind, variable.name)
    interface.resources[variable].details = details
    return binding


def _decorate(variable: Inst, binding: int) -> None:
    variable.decorate(Decoration.DescriptorSet, (0,))
    variable.decorate(Decoration.Binding, (binding,))


def _size_local(interface: Interface, variable: Inst, count: Inst, unit: int) -> None:
    """Make room for `count` times `unit` bytes. A host need not know what the array is made of."""
    module, types = interface.module, interface.module.types
    element = variable.type.element.element
    size = types.size(element)
    if unit % size == 0:
        unit, size = unit // size, 1
    steps = ((op.IMul, unit, "size"), (op.IAdd, size - 1, "padded"), (op.UDiv, size, "length"))
    for opcode, operand, stem in steps:
        number = module.constants.number(types.u32, operand)
        count = interface.derive(opcode, count, number, f"{variable.name}_{stem}")
    retype(module, variable, StorageClass.Workgroup, interface.sized_array(element, count))
