"""Binding remapping: the address space, access and binding number of each resource.

A number that must be invented follows from the resource's own set and binding alone wherever it
can, so that stages translated apart agree on it. docs/porting-shaders.md promises these numbers.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, Decoration, ExecutionModel, StorageClass
from spirula.ir.images import ACCESS, is_handle
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.common.editing import quoted_name, retype, retype_chains
from spirula.passes.common.resources import DESCRIPTOR, PUSH_CONSTANTS, SAMPLER_STATE, Resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# WebGPU's default limit.
_MAX_BINDINGS: Final = 1000

_PUSH_CONSTANTS: Final = 999
_DRAW_PARAMETERS: Final = 998
_FIRST_SPARE: Final = 997
_FIRST_ELEMENT: Final = 100
_ELEMENTS_PER_BINDING: Final = 16
_SAMPLER_SHIFT: Final = 500
_STATE_SHIFT: Final = 900
# Takes 1000, 2000 and 3000, where HLSL's register classes are often put, to 101, 202 and 303.
_WRAP: Final = 899


def assign_buffer_access(module: Module, resources: dict[Inst, Resource], usage: Usage) -> None:
    """Drop the unused resources, and make each buffer uniform, storage or read-only storage."""
    users = usage.users()
    module.globals = [each for each in module.globals if each in users or each not in resources]
    for variable, resource in list(resources.items()):
        if variable not in users:
            del resources[variable]
        elif resource.type == "storage-buffer" or "texels" in resource.details:
            retype(module, variable, StorageClass.StorageBuffer, variable.type.element)
            variable.undecorate(Decoration.NonWritable)
            if variable not in usage.written:
                variable.decorate(Decoration.NonWritable)
        elif resource.kind == PUSH_CONSTANTS:
            retype(module, variable, StorageClass.Uniform, variable.type.element)
    retype_chains(module)
    _refuse_writes_from_vertices(module, usage)


def _is_writable(variable: Inst) -> bool:
    if variable.type.space == StorageClass.StorageBuffer:
        return variable.decoration(Decoration.NonWritable) is None
    type = variable.type.element
    is_storage_texture = is_handle(type) and len(type.literals) > ACCESS
    return is_storage_texture and type.literals[ACCESS] != AccessQualifier.ReadOnly


def _refuse_writes_from_vertices(module: Module, usage: Usage) -> None:
    refusals = [
        module.diagnostic(
            "error",
            variable,
            f"{quoted_name(variable)} is writable, which WebGPU forbids in a vertex shader",
            "write it from another stage, and translate each entry point apart with --entry",
        )
        for entry in module.entry_points
        if entry.model == ExecutionModel.Vertex
        for variable in usage.reached_variables(entry.function)
        if _is_writable(variable)
    ]
    if refusals:
        raise Unsupported(*refusals)


def assign_bindings(module: Module, resources: dict[Inst, Resource]) -> None:
    """Also forgets the resources whose variables are gone."""
    variables = [each for each in module.globals if each in resources]
    for gone in resources.keys() - set(variables):
        del resources[gone]
    ordered = sorted(variables, key=_precedence)
    taken: set[tuple[int, int]] = set()
    placed: set[Inst] = set()
    # All that can keep their numbers do so before any takes the one that it prefers instead.
    for attempt in range(2):
        for variable in ordered:
            if variable in placed:
                continue
            resource = resources[variable]
            group = max(resource.set, 0)
            for binding in _candidates(variable, resource, attempt):
                if (group, binding) not in taken:
                    taken.add((group, binding))
                    placed.add(variable)
                    _bind(module, variable, resource, group, binding)
                    break
    _bind_spares(module, resources, [each for each in ordered if each not in placed], taken)
    _find_writable_aliases(module, resources, variables)


def yield_bindings(
    module: Module,
    resources: dict[Inst, Resource],
    clashing: list[Inst],
    written: list[Inst],
    taken: set[tuple[int, int]],
) -> None:
    """Make room for a fragment shader, which also writes what `written` stand for.

    `taken` are the numbers of both stages.
    """
    _bind_spares(module, resources, clashing, taken)
    for variable in written:
        message = (
            f"the fragment shader writes {quoted_name(variable)}, and WebGPU forbids binding it "
            "for the vertex shader of the same draw"
        )
        module.lose(variable, "aliased-buffers", message, "give the vertex shader a copy")


def _bind_spares(
    module: Module, resources: dict[Inst, Resource], rest: list[Inst], taken: set[tuple[int, int]]
) -> None:
    """Each takes the highest binding of its group that is still free."""
    spares: dict[int, int] = {}
    for variable in rest:
        group = max(resources[variable].set, 0)
        binding = spares.get(group, _FIRST_SPARE)
        while (group, binding) in taken:
            binding -= 1
        if binding < 0:
            message = f"a set has more than WebGPU's {_MAX_BINDINGS} bindings"
            raise module.unsupported(variable, message, "spread them over several sets")
        spares[group] = binding - 1
        _bind(module, variable, resources[variable], group, binding)


def _precedence(variable: Inst) -> int:
    """Who keeps a shared binding: uniform buffers, which stages share most, and last samplers."""
    if variable.type.space == StorageClass.Uniform:
        return 0
    return 2 if variable.type.element.op == op.TypeSampler else 1


def _candidates(variable: Inst, resource: Resource, attempt: int) -> list[int]:
    if resource.kind == SAMPLER_STATE:
        shifted = resource.binding + _STATE_SHIFT
        return [shifted] if attempt and resource.element <= 0 and shifted <= _FIRST_SPARE else []
    if resource.kind != DESCRIPTOR:
        reserved = _PUSH_CONSTANTS if resource.kind == PUSH_CONSTANTS else _DRAW_PARAMETERS
        return [reserved] if attempt else []
    is_sampler = variable.type.element.op == op.TypeSampler
    is_half = is_sampler and resource.type != "sampler"
    binding = resource.binding
    if attempt == 0:
        return (
            [binding] if resource.element <= 0 and not is_half and binding < _MAX_BINDINGS else []
        )
    if binding >= _MAX_BINDINGS:
        binding %= _WRAP
    if resource.element > 0:
        binding = _FIRST_ELEMENT + _ELEMENTS_PER_BINDING * binding + resource.element
    choices = [binding] * (not is_half) + [binding + _SAMPLER_SHIFT] * is_sampler
    return [choice for choice in choices if choice <= _FIRST_SPARE]


def _bind(module: Module, variable: Inst, resource: Resource, group: int, binding: int) -> None:
    variable.undecorate(Decoration.DescriptorSet)
    variable.undecorate(Decoration.Binding)
    variable.decorate(Decoration.DescriptorSet, (group,))
    variable.decorate(Decoration.Binding, (binding,))
    if binding != resource.binding:
        module.explain(variable, f"{quoted_name(variable)} is at group {group}, binding {binding}")


def _find_writable_aliases(
    module: Module, resources: dict[Inst, Resource], variables: list[Inst]
) -> None:
    """Views of one descriptor that are still apart, and that one dispatch or draw may bind."""
    descriptors = {each: resources[each].descriptor for each in variables}
    if len(set(descriptors.values())) == len(variables):
        return
    usage = Usage(module)
    drawing: list[Inst] = []
    pipelines = [drawing]
    for entry in module.entry_points:
        reached = usage.reached_variables(entry.function)
        if entry.model == ExecutionModel.GLCompute:
            pipelines.append(reached)
        else:
            drawing += reached
    for bound in pipelines:
        first: dict[tuple[int, int, int, str], Inst] = {}
        for variable in [each for each in bound if each in descriptors]:
            other = first.setdefault(descriptors[variable], variable)
            if other is not variable and (_is_writable(variable) or _is_writable(other)):
                message = (
                    f"{quoted_name(variable)} and {quoted_name(other)} share a binding, and WebGPU "
                    "forbids binding what is written twice in one dispatch or draw"
                )
                help = "declare the resource once, or give each a binding of its own"
                module.lose(variable, "aliased-buffers", message, help)
