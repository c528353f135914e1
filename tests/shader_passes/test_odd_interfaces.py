"""Interfaces that no compiler writes are refused, and never passed on as invalid WGSL."""

import pytest

import spirula
from referees import webgpu

FRAGMENT = """
    OpCapability Shader
    OpCapability ImageQuery
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" {interface}
    OpExecutionMode %main OriginUpperLeft
    {decorations}
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %int = OpTypeInt 32 1
    %image = OpTypeImage %float 2D 0 0 1 1 Unknown
    %action = OpTypeFunction %void
    %pointer = OpTypePointer {space} {type}
    %it = OpVariable %pointer {space}
    %result = OpTypePointer Output %int
    %out = OpVariable %result Output
    %main = OpFunction %void None %action
    %entry = OpLabel
    %value = OpLoad {type} %it
    {use}
    OpStore %out %number
    OpReturn
    OpFunctionEnd
"""


def fragment(space, *decorations):
    is_image = space == "UniformConstant"
    lines = ["OpDecorate %out Location 0", *(f"OpDecorate %it {each}" for each in decorations)]
    return FRAGMENT.format(
        interface="%out %it" if space == "Input" else "%out",
        decorations="\n".join(lines),
        space=space,
        type="%image" if is_image else "%float",
        use=f"%number = {'OpImageQueryLevels' if is_image else 'OpConvertFToS'} %int %value",
    )


REFUSALS = {
    "no location 2147483648": fragment("Input", "Location 2147483648"),
    "no group 2147483648": fragment("UniformConstant", "DescriptorSet 2147483648", "Binding 0"),
    "FragCoord cannot have the type": fragment("Input", "BuiltIn FragCoord"),
    "uses workgroup memory": fragment("Workgroup"),
    "are one function": """
        OpCapability Addresses
        OpCapability Kernel
        OpMemoryModel Physical32 OpenCL
        OpEntryPoint Kernel %main "first"
        OpEntryPoint Kernel %main "second"
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %main = OpFunction %void None %action
        %entry = OpLabel
        OpReturn
        OpFunctionEnd
    """,
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(message):
    with pytest.raises(spirula.Error, match=message):
        spirula.translate(REFUSALS[message], to="wgsl")


def test_a_multisampled_image_has_one_level():
    source = fragment("UniformConstant", "DescriptorSet 0", "Binding 0")
    webgpu.validate(spirula.translate(source, to="wgsl").text)
