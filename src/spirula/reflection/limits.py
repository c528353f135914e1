"""What each entry point needs of a device's limits, and how that grows with the overrides.

Limits that only the host's own choices can exceed, such as the size of a texture, are left to it.
"""

from __future__ import annotations

from spirula.analysis.wgsl_layout import Sizes
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass
from spirula.ir.images import ACCESS
from spirula.ir.module import EntryPoint
from spirula.ir.values import Annotation, Inst, Type, decoration_value, find_annotation
from spirula.reflection.formulas import Formula, Formulas, fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# For each need, WebGPU's limit with its default, and Vulkan's with the least that 1.1 allows.
_WEBGPU: Final = {
    "groups": [("maxBindGroups", 4)],
    "bindings": [("maxBindingsPerBindGroup", 1000)],
    "uniform buffers": [("maxUniformBuffersPerShaderStage", 12)],
    "storage buffers": [("maxStorageBuffersPerShaderStage", 8)],
    "samplers": [("maxSamplersPerShaderStage", 16)],
    "textures": [("maxSampledTexturesPerShaderStage", 16)],
    "storage textures": [("maxStorageTexturesPerShaderStage", 4)],
    "uniform bytes": [("maxUniformBufferBindingSize", 1 << 16), ("maxBufferSize", 1 << 28)],
    "storage bytes": [("maxStorageBufferBindingSize", 1 << 27), ("maxBufferSize", 1 << 28)],
    "workgroup bytes": [("maxComputeWorkgroupStorageSize", 1 << 14)],
    "invocations": [("maxComputeInvocationsPerWorkgroup", 256)],
    "x": [("maxComputeWorkgroupSizeX", 256)],
    "y": [("maxComputeWorkgroupSizeY", 256)],
    "z": [("maxComputeWorkgroupSizeZ", 64)],
    "immediate bytes": [("maxImmediateSize", 64)],
    "attributes": [("maxVertexAttributes", 16)],
    "varyings": [("maxInterStageShaderVariables", 16)],
    "colors": [("maxColorAttachments", 8)],
}
_VULKAN: Final = {
    "uniform buffers": [("maxPerStageDescriptorUniformBuffers", 12)],
    "storage buffers": [
        ("maxPerStageDescriptorStorageBuffers", 4), ("maxDescriptorSetStorageBuffers", 24),
    ],
    "samplers": [("maxPerStageDescriptorSamplers", 16), ("maxDescriptorSetSamplers", 96)],
    "textures": [("maxPerStageDescriptorSampledImages", 16), ("maxDescriptorSetSampledImages", 96)],
    "storage textures": [
        ("maxPerStageDescriptorStorageImages", 4), ("maxDescriptorSetStorageImages", 24),
    ],
    "bindings": [("maxPerStageResources", 128)],
    "uniform bytes": [("maxUniformBufferRange", 1 << 14)],
    "storage bytes": [("maxStorageBufferRange", 1 << 27)],
    "workgroup bytes": [("maxComputeSharedMemorySize", 1 << 14)],
    "invocations": [("maxComputeWorkGroupInvocations", 128)],
    "x": [("maxComputeWorkGroupSize[0]", 128)],
    "y": [("maxComputeWorkGroupSize[1]", 128)],
    "z": [("maxComputeWorkGroupSize[2]", 64)],
}  # fmt: skip
# WebGPU counts each workgroup variable in whole blocks of this many bytes.
_WORKGROUP_BLOCK: Final = 16


class Excess:
    def __init__(self, limit: str, needed: int, promised: int) -> None:
        self.limit = limit
        self.needed = needed
        self.promised = promised


class Demand:
    """That of one entry point. `variables` are those it uses, and all that its stage can see."""

    def __init__(
        self, formulas: Formulas, entry: EntryPoint, variables: list[Inst], is_vulkan: bool
    ) -> None:
        self._formulas = formulas
        self._is_vulkan = is_vulkan
        self._table = _VULKAN if is_vulkan else _WEBGPU
        self._sizes = Sizes()
        self._needs: dict[str, Formula] = {}
        shared = [each for each in variables if each.type.space == StorageClass.Workgroup]
        # Those of a fixed size come first, and so add up to one number.
        for variable in sorted(shared, key=lambda each: len(each.type.element.args)):
            self._add("workgroup bytes", self._workgroup_bytes(variable.type.element))
        for variable in variables:
            if variable.decoration(Decoration.Binding) is not None:
                self._bind(variable)
            elif variable.type.space == StorageClass.PushConstant:
                self._at_least("immediate bytes", self._sizes.size(variable.type.element))
        if entry.model == ExecutionModel.GLCompute:
            x, y, z = _workgroup_size(formulas, entry)
            self._needs.update({"x": x, "y": y, "z": z, "invocations": x.times(y).times(z)})
        elif entry.model == ExecutionModel.Vertex:
            self._vertex_ports(entry)
        else:
            self._fragment_ports(entry)

    def excesses(self) -> list[Excess]:
        """The limits that are too low on some devices, with each override at its default."""
        return [
            Excess(limit, self._needs[need].default, promised)
            for need, limits in self._table.items()
            for limit, promised in limits
            if need in self._needs and self._needs[need].default > promised
        ]

    def formulas(self) -> dict[str, object]:
        """The needs that depend on overrides, by the limit's name."""
        return {
            self._table[need][0][0]: formula.json
            for need, formula in self._needs.items()
            if not formula.is_fixed
        }

    def _add(self, need: str, amount: Formula) -> None:
        self._needs[need] = self._needs.get(need, fixed(0)).plus(amount)

    def _at_least(self, need: str, amount: int) -> None:
        self._needs[need] = fixed(max(self._needs.get(need, fixed(0)).default, amount))

    def _workgroup_bytes(self, type: Type) -> Formula:
        """Only the outermost length can depend on overrides."""
        length = fixed(1)
        if type.op == op.TypeArray:
            length = self._formulas.of(type.args[0]) if type.args else fixed(type.count)
            type = type.element
        # Vulkan has numbers of every width, and takes no more room for them than OpenCL does.
        stride = (
            self._formulas.module.types.size(type) if self._is_vulkan else self._sizes.stride(type)
        )
        return length.times(fixed(stride)).rounded_up(_WORKGROUP_BLOCK)

    def _bind(self, variable: Inst) -> None:
        type, decorations = variable.type.element, variable.decorations
        self._at_least("groups", decoration_value(decorations, Decoration.DescriptorSet) + 1)
        self._at_least("bindings", decoration_value(decorations, Decoration.Binding) + 1)
        if type.op == op.TypeSampler:
            self._add("samplers", fixed(1))
        elif type.op == op.TypeImage:
            self._add("storage textures" if len(type.literals) > ACCESS else "textures", fixed(1))
        else:
            kind = "uniform" if variable.type.space == StorageClass.Uniform else "storage"
            self._add(f"{kind} buffers", fixed(1))
            self._at_least(f"{kind} bytes", self._sizes.size(type))

    def _vertex_ports(self, entry: EntryPoint) -> None:
        """Each four clip distances take the place of the last location."""
        self._at_least("attributes", _locations(_inputs(entry)))
        result = entry.function.result_type
        distances = 0
        for at, decorations in result.member_decorations.items():
            if decoration_value(decorations, Decoration.BuiltIn) == BuiltIn.ClipDistance:
                distances = result.members[at].count
        self._at_least("varyings", _locations(_outputs(entry)) + (distances + 3) // 4)

    def _fragment_ports(self, entry: EntryPoint) -> None:
        """Each input but the position counts, also one that has no location."""
        inputs = _inputs(entry)
        builtins = [decoration_value(each, Decoration.BuiltIn) for each in inputs]
        self._at_least("varyings", len(builtins) - builtins.count(BuiltIn.FragCoord))
        self._at_least("varyings", _locations(inputs))
        self._at_least("colors", _locations(_outputs(entry)))


def _workgroup_size(formulas: Formulas, entry: EntryPoint) -> list[Formula]:
    mode = find_annotation(entry.modes, ExecutionMode.LocalSizeId)
    if mode is not None:
        return [formulas.of(size) for size in mode.args]
    mode = find_annotation(entry.modes, ExecutionMode.LocalSize)
    assert mode is not None
    return [fixed(size) for size in mode.literals]


def _inputs(entry: EntryPoint) -> list[list[Annotation]]:
    return [parameter.decorations or [] for parameter in entry.function.parameters]


def _outputs(entry: EntryPoint) -> list[list[Annotation]]:
    return list(entry.function.result_type.member_decorations.values())


def _locations(ports: list[list[Annotation]]) -> int:
    """One more than the highest."""
    return max([decoration_value(each, Decoration.Location) for each in ports], default=-1) + 1
