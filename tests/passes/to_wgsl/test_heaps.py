"""Descriptor heaps and untyped variables are refused by name, however they are reached."""

import pytest

import spirula
from referees import tools

MODULE = """
OpCapability Shader
OpCapability UntypedPointersKHR
OpCapability DescriptorHeapEXT
OpExtension "SPV_EXT_descriptor_heap"
OpExtension "SPV_KHR_untyped_pointers"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %resources %samplers %plain
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %resources BuiltIn ResourceHeapEXT
OpDecorate %samplers BuiltIn SamplerHeapEXT
OpDecorate %plain DescriptorSet 0
OpDecorate %plain Binding 0
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %Buffers ArrayStride 64
OpDecorate %Samplers ArrayStride 64
%void = OpTypeVoid
%Main = OpTypeFunction %void
%word = OpTypeInt 32 0
%zero = OpConstant %word 0
%Data = OpTypeStruct %word
%ToHeap = OpTypeUntypedPointerKHR UniformConstant
%ToBytes = OpTypeUntypedPointerKHR StorageBuffer
%ToData = OpTypePointer StorageBuffer %Data
%ToWord = OpTypePointer StorageBuffer %word
%Buffer = OpTypeBufferEXT StorageBuffer
%Buffers = OpTypeRuntimeArray %Buffer
%Sampler = OpTypeSampler
%Samplers = OpTypeRuntimeArray %Sampler
%resources = OpUntypedVariableKHR %ToHeap UniformConstant
%samplers = OpUntypedVariableKHR %ToHeap UniformConstant
%plain = OpUntypedVariableKHR %ToBytes StorageBuffer %Data
%main = OpFunction %void None %Main
%start = OpLabel
{}
OpReturn
OpFunctionEnd
"""
SLOT = "%slot = OpUntypedAccessChainKHR %ToHeap %Buffers %resources %zero\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            SLOT + "%data = OpBufferPointerEXT %ToData %slot\n"
            "%to = OpAccessChain %ToWord %data %zero\nOpStore %to %zero",
            "descriptor heaps",
        ),
        (
            SLOT + "%data = OpBufferPointerEXT %ToBytes %slot\nOpStore %data %zero",
            "descriptor heaps",
        ),
        (
            "%slot = OpUntypedAccessChainKHR %ToHeap %Samplers %samplers %zero\n"
            "%sampler = OpLoad %Sampler %slot",
            "descriptor heaps",
        ),
        ("OpStore %plain %zero", "untyped pointers"),
    ],
)
def test_refused(body, expected):
    with pytest.raises(spirula.Unsupported, match=expected):
        spirula.translate(tools.spirv_as(MODULE.format(body), "vulkan1.3"), to="wgsl")


def test_a_heap_that_nothing_uses_does_not_count():
    result = spirula.translate(tools.spirv_as(MODULE.format(""), "vulkan1.3"), to="wgsl")
    assert result.reflection["bindings"] == []
