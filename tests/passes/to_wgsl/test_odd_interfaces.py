"""Interfaces that no compiler writes are refused, and never passed on as invalid WGSL."""

import pytest

import spirula
from referees import webgpu
from snippets import shader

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


def kernel(entries="", decorations="", types="", body=""):
    return f"""
        OpCapability Addresses
        OpCapability Kernel
        OpCapability UntypedPointersKHR
        OpCapability SplitBarrierINTEL
        OpExtension "SPV_KHR_untyped_pointers"
        OpExtension "SPV_INTEL_split_barrier"
        OpMemoryModel Physical32 OpenCL
        OpEntryPoint Kernel %main "first"
        {entries}
        {decorations}
        %void = OpTypeVoid
        %uint = OpTypeInt 32 0
        %two = OpConstant %uint 2
        %pointer = OpTypeUntypedPointerKHR CrossWorkgroup
        {types}
        %action = OpTypeFunction %void %pointer
        %main = OpFunction %void None %action
        %given = OpFunctionParameter %pointer
        %entry = OpLabel
        {body}
        OpReturn
        OpFunctionEnd
    """


HUGE_BUFFER = (
    shader(
        "%value = OpLoad %block %buffer",
        """%block = OpTypeStruct %uint %uint
    %pointer = OpTypePointer StorageBuffer %block
    %buffer = OpVariable %pointer StorageBuffer""",
    )
    .replace(
        "%void =",
        """OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpMemberDecorate %block 1 Offset 2147483648
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    %void =""",
    )
    .replace('"main"', '"main" %buffer')
)
SHORT_TEXEL = """
    target triple = "spir64-unknown-unknown"
    %image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
    declare spir_func i32 @_Z22__spirv_ImageRead_Rint14ocl_image2d_roDv2_i(%image, <2 x i32>)
    define spir_kernel void @first(%image %given, ptr addrspace(1) %out) {
      %texel = call spir_func i32 @_Z22__spirv_ImageRead_Rint14ocl_image2d_roDv2_i(
        %image %given, <2 x i32> zeroinitializer)
      store i32 %texel, ptr addrspace(1) %out
      ret void
    }"""
REFUSALS = {
    "2 GiB or more": HUGE_BUFFER,
    "not a vector of 4": SHORT_TEXEL,
    "signed integer type": kernel(
        types="%int = OpTypeInt 32 1", body="%same = OpBitcast %int %two"
    ),
    "no location 2147483648": fragment("Input", "Location 2147483648"),
    "no group 2147483648": fragment("UniformConstant", "DescriptorSet 2147483648", "Binding 0"),
    "FragCoord cannot have the type": fragment("Input", "BuiltIn FragCoord"),
    "uses workgroup memory": fragment("Workgroup"),
    "invocations or more": shader("").replace("LocalSize 1 1 1", "LocalSize 65536 65536 1"),
    "are one function": kernel(entries='OpEntryPoint Kernel %main "second"'),
    "is ByVal": kernel(decorations="OpDecorate %given FuncParamAttr ByVal"),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(message):
    with pytest.raises(spirula.Error, match=message):
        spirula.translate(REFUSALS[message], to="wgsl")


def test_a_multisampled_image_has_one_level():
    source = fragment("UniformConstant", "DescriptorSet 0", "Binding 0")
    webgpu.validate(spirula.translate(source, to="wgsl").text)


def test_a_vendors_instruction_does_not_pass_into_vulkan():
    source = kernel(body="OpControlBarrierArriveINTEL %two %two %two")
    with pytest.raises(spirula.Unsupported, match="not in core Vulkan"):
        spirula.translate(source, to="vulkan", extensions="SPV_INTEL_split_barrier")


def test_an_instruction_of_kernels_alone_does_not_pass_into_vulkan():
    source = """
        target triple = "spir64-unknown-unknown"
        declare spir_func i32 @_Z14__spirv_SizeOfi(i32)
        define spir_kernel void @first(ptr addrspace(1) %out) {
          %size = call spir_func i32 @_Z14__spirv_SizeOfi(i32 1)
          store i32 %size, ptr addrspace(1) %out
          ret void
        }"""
    with pytest.raises(spirula.Unsupported, match="OpSizeOf is not in core Vulkan"):
        spirula.translate(source, to="vulkan")
