"""Describe a module that is about to be written, in the format of docs/reflection.md."""

from __future__ import annotations

from spirula.analysis.spec_values import default_value, dependencies, is_override, spec_id
from spirula.analysis.usage import Usage
from spirula.analysis.wgsl_layout import Sizes
from spirula.builtins.webgpu import BUILTIN_VALUES, FORMATS, STORAGE_TEXTURES, TIER_1
from spirula.grammar import op
from spirula.grammar.enums import (
    AccessQualifier,
    Decoration,
    ExecutionMode,
    ExecutionModel,
    StorageClass,
)
from spirula.ir.constants import known_bits
from spirula.ir.images import ACCESS, DEPTH, FORMAT, MULTISAMPLED
from spirula.ir.module import EntryPoint, Module
from spirula.ir.values import Annotation, Inst, Type, decoration_value, find_annotation
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.resources import Resource, view_dimension
from spirula.passes.to_wgsl.textures import (
    can_filter,
    image_operations,
    image_root,
    is_sampling,
    sampler_root,
)
from spirula.reflection.formulas import Formulas
from spirula.reflection.limits import Demand, Excess
from spirula.reflection.overrides import describe_override
from spirula.reflection.types import spelled
from spirula.wgsl.needs import Needs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Final

    from spirula.reflection import schema

VERSION: Final = 1
LIMITS_HELP: Final = "ask for the reflection's limits"

# The name of each stage, and its bit of GPUShaderStage.
_STAGES: Final = {
    ExecutionModel.Vertex: ("vertex", 1),
    ExecutionModel.Fragment: ("fragment", 2),
    ExecutionModel.GLCompute: ("compute", 4),
}
_DRAW: Final = 1 | 2
_ACCESS: Final = {
    AccessQualifier.ReadOnly: "read-only",
    AccessQualifier.WriteOnly: "write-only",
    AccessQualifier.ReadWrite: "read-write",
}
# The feature that each `enable` directive needs, where it is not the same word with hyphens.
_ENABLES: Final = {"f16": "shader-f16"}


class Reflector:
    """Made before the writer runs, which renames things, and finished after it fills `needs`."""

    def __init__(
        self, module: Module, resources: dict[Inst, Resource], adaptations: Adaptations
    ) -> None:
        self._module = module
        self._adaptations = adaptations
        self._resources = resources
        self.needs = Needs()
        self._features: set[str] = set()
        # The descriptions that are waiting for a name.
        self.entries: dict[EntryPoint, schema.EntryPoint] = {}
        self._filtered: set[Inst] = set()
        self._unfiltered: set[Inst] = set()
        self._find_filtering()

        usage = Usage(module)
        self._variables = sorted(resources, key=_slot)
        self._visibility = dict.fromkeys(self._variables, 0)
        self._reached: dict[EntryPoint, list[Inst]] = {}
        positions = {variable: at for at, variable in enumerate(self._variables)}
        for entry in module.entry_points:
            reached = list(dict.fromkeys(usage.reached_variables(entry.function) + entry.bound))
            self._reached[entry] = reached
            used = sorted([positions[variable] for variable in reached if variable in positions])
            self.entries[entry] = self._entry_point(entry, used)
            for variable in reached:
                if variable.type.space == StorageClass.PushConstant:
                    self.entries[entry]["immediateSize"] = Sizes().size(variable.type.element)
            for position in used:
                self._visibility[self._variables[position]] |= _STAGES[entry.model][1]
        self.bindings = {
            each: self._binding(each, self._visibility[each]) for each in self._variables
        }
        overrides = sorted([each for each in module.globals if is_override(each)], key=spec_id)
        self._overrides = {each: describe_override(each) for each in overrides}

    def for_webgpu(self) -> schema.Reflection:
        for rule in sorted(self.needs.silenced):
            self._adaptations.add("diagnostic-off", {"rule": rule})
        has_uniforms = any(each.type.space == StorageClass.Uniform for each in self._variables)
        if has_uniforms and "uniform-layout" in self._module.target.features:
            self.needs.language_features.add("uniform_buffer_standard_layout")
        enabled = {_ENABLES.get(each, each.replace("_", "-")) for each in self.needs.extensions}
        excesses = self._find_excesses(False)
        for entry, excess in excesses:
            message = (
                f"'{entry.name}' needs a {excess.limit} of {excess.needed}, "
                f"and a default device has {excess.promised}"
            )
            self._module.warn(entry.function, message, LIMITS_HELP)
        features = (self._features | enabled) - {""}
        return self._whole(features, self.needs.language_features, excesses)

    def for_vulkan(self) -> schema.Reflection:
        """Its `features` are left to whoever has the module's capabilities."""
        return self._whole(set(), set(), self._find_excesses(True))

    def _whole(
        self, features: set[str], language: set[str], excesses: list[tuple[EntryPoint, Excess]]
    ) -> schema.Reflection:
        for entry, description in self.entries.items():
            description["name"] = entry.name
        for variable, binding in self.bindings.items():
            binding["name"] = variable.name
        for constant, override in self._overrides.items():
            override["name"] = constant.name
        adaptations: Any = self._adaptations.entries  # Passes know nothing of the schema.
        return {
            "version": VERSION,
            "features": sorted(features),
            "languageFeatures": sorted(language),
            "limits": {excess.limit: excess.needed for _, excess in excesses},
            "entryPoints": list(self.entries.values()),
            "overrides": list(self._overrides.values()),
            "bindings": list(self.bindings.values()),
            "adaptations": adaptations,
        }

    def _find_excesses(self, is_vulkan: bool) -> list[tuple[EntryPoint, Excess]]:
        """The greatest of each limit, by name. Also gives each entry point its formulas."""
        # A layout shows these to both stages, whichever of the two entry points uses them.
        shared = [each for each, stages in self._visibility.items() if stages & _DRAW == _DRAW]
        formulas = Formulas(self._module)
        greatest: dict[str, tuple[EntryPoint, Excess]] = {}
        for entry, variables in self._reached.items():
            if entry.model != ExecutionModel.GLCompute:
                variables = list(dict.fromkeys(variables + shared))
            demand = Demand(formulas, entry, variables, is_vulkan)
            growing = demand.formulas()
            if growing:
                self.entries[entry]["limitFormulas"] = growing
            for excess in demand.excesses():
                if excess.limit not in greatest or excess.needed > greatest[excess.limit][1].needed:
                    greatest[excess.limit] = (entry, excess)
        return [greatest[limit] for limit in sorted(greatest)]

    def _find_filtering(self) -> None:
        if not any(each.type.element.op == op.TypeSampler for each in self._resources):
            return
        for inst in image_operations(self._module):
            if is_sampling(inst):
                texture, sampler = image_root(inst.args[0]), sampler_root(inst.args[0])
                if can_filter(texture, self._resources[texture]):
                    self._filtered.update((texture, sampler))
                else:
                    self._unfiltered.add(sampler)

    def _entry_point(self, entry: EntryPoint, bindings: list[int]) -> schema.EntryPoint:
        workgroup: schema.EntryPointDetails = {}
        if entry.model == ExecutionModel.GLCompute:
            workgroup = self._workgroup_size(entry)
        parameters, result = entry.function.parameters, entry.function.result_type
        return {
            "name": "",
            "source": {"name": entry.name},
            "stage": _STAGES[entry.model][0],
            **workgroup,
            "inputs": [self._port(each.name, each.type, each.decorations) for each in parameters],
            "outputs": [
                self._port(result.member_names[at], type, result.member_decorations[at])
                for at, type in enumerate(result.members)
            ],
            "bindings": bindings,
        }

    def _workgroup_size(self, entry: EntryPoint) -> schema.EntryPointDetails:
        mode = find_annotation(entry.modes, ExecutionMode.LocalSizeId)
        if mode is None:
            mode = find_annotation(entry.modes, ExecutionMode.LocalSize)
            assert mode is not None
            return {"workgroupSize": list(mode.literals)}
        defaults = [default_value(self._module, size) for size in mode.args]
        found: schema.EntryPointDetails = {
            "workgroupSize": [(size and known_bits(size)) or 0 for size in defaults]
        }
        ids = [
            sorted([spec_id(each) for each in dependencies(size) if is_override(each)])
            for size in mode.args
        ]
        if any(ids):
            found["workgroupSizeOverrides"] = ids
        return found

    def _port(self, name: str, type: Type, decorations: list[Annotation] | None) -> schema.Port:
        port: schema.PortAttributes = {"type": spelled(type)}
        kinds = [each.kind for each in decorations or []]
        if Decoration.BuiltIn in kinds:
            port["builtin"] = BUILTIN_VALUES[decoration_value(decorations, Decoration.BuiltIn)][0]
            if port["builtin"] in ("subgroup_id", "num_subgroups"):
                self.needs.language_features.add("subgroup_id")
        else:
            port["location"] = decoration_value(decorations, Decoration.Location)
        interpolation = _interpolation(kinds)
        if interpolation != {"type": "perspective", "sampling": "center"}:
            port["interpolation"] = interpolation
        if Decoration.Index in kinds:
            port["blendSrc"] = decoration_value(decorations, Decoration.Index)
        if Decoration.Invariant in kinds:
            port["invariant"] = True
        return {**port, "source": {"name": name}}

    def _binding(self, variable: Inst, visibility: int) -> schema.Binding:
        group, binding = _slot(variable)
        type = variable.type.element
        layout: schema.Layout = {"binding": binding, "visibility": visibility}
        if type.op == op.TypeSampler:
            filtering = "non-filtering" if variable in self._unfiltered else "filtering"
            layout["sampler"] = {"type": "comparison" if type.literals else filtering}
        elif type.op != op.TypeImage:
            layout["buffer"] = {
                "type": _buffer_type(variable),
                "minBindingSize": Sizes().size(type),
            }
        elif len(type.literals) > ACCESS:
            layout["storageTexture"] = self._storage_texture(type)
        else:
            layout["texture"] = {
                "sampleType": self._sample_type(variable),
                "viewDimension": view_dimension(type),
                "multisampled": bool(type.literals[MULTISAMPLED]),
            }
        source: Any = self._resources[variable].describe()
        return {"name": "", "group": group, "binding": binding, "layout": layout, "source": source}

    def _storage_texture(self, image: Type) -> schema.StorageTextureLayout:
        format, feature, feature_for_both = FORMATS[image.literals[FORMAT]]
        access = image.literals[ACCESS]
        self._features.add(feature)
        if feature == TIER_1:
            self.needs.language_features.add("texture_formats_tier1")
        if access == AccessQualifier.ReadWrite and feature_for_both is not None:
            self._features.add(feature_for_both)
        if access != AccessQualifier.WriteOnly:
            self.needs.language_features.add(STORAGE_TEXTURES)
        return {
            "access": _ACCESS[access],
            "format": format,
            "viewDimension": view_dimension(image),
        }

    def _sample_type(self, variable: Inst) -> str:
        image = variable.type.element
        if image.literals[DEPTH] == 1:
            return "depth"
        if image.element.op == op.TypeInt:
            return "sint" if image.element.signed else "uint"
        return "float" if variable in self._filtered else "unfilterable-float"


def _slot(variable: Inst) -> tuple[int, int]:
    group = decoration_value(variable.decorations, Decoration.DescriptorSet)
    return group, decoration_value(variable.decorations, Decoration.Binding)


def _interpolation(kinds: list[int]) -> schema.Interpolation:
    if Decoration.Flat in kinds:
        return {"type": "flat", "sampling": "first"}
    sampling = "centroid" if Decoration.Centroid in kinds else "center"
    return {
        "type": "linear" if Decoration.NoPerspective in kinds else "perspective",
        "sampling": "sample" if Decoration.Sample in kinds else sampling,
    }


def _buffer_type(variable: Inst) -> str:
    if variable.type.space == StorageClass.Uniform:
        return "uniform"
    return "read-only-storage" if variable.decoration(Decoration.NonWritable) else "storage"
