"""Invalid SPIR-V is refused and not passed on. spirv-val confirms that each case is invalid."""

import pytest

import spirula
from referees import tools
from referees.outcomes import Rejected

SHADER = """; Version: 1.3
OpCapability Shader / OpCapability ImageQuery / OpCapability GroupNonUniformArithmetic
%std = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %in %out
OpExecutionMode %main OriginUpperLeft
OpName %main "main"
OpDecorate %in Location 0 / OpDecorate %out Location 0
OpDecorate %texture DescriptorSet 0 / OpDecorate %texture Binding 0
OpDecorate %buffer DescriptorSet 0 / OpDecorate %buffer Binding 1 / OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0 / OpMemberDecorate %block 1 Offset 8
%void = OpTypeVoid / %bool = OpTypeBool / %uint = OpTypeInt 32 0 / %float = OpTypeFloat 32
%v2 = OpTypeVector %float 2 / %v4 = OpTypeVector %float 4 / %u2 = OpTypeVector %uint 2
%image = OpTypeImage %float 2D 0 0 0 1 Unknown / %sampled = OpTypeSampledImage %image
%block = OpTypeStruct %v2 %uint
%pi = OpTypePointer Input %v2 / %po = OpTypePointer Output %v4 / %pf = OpTypePointer Function %uint
%pt = OpTypePointer UniformConstant %sampled / %pb = OpTypePointer Uniform %block
%action = OpTypeFunction %void
%three = OpConstant %uint 3 / %half = OpConstant %float 0.5
%in = OpVariable %pi Input / %out = OpVariable %po Output
%texture = OpVariable %pt UniformConstant / %buffer = OpVariable %pb Uniform
%main = OpFunction %void None %action / %entry = OpLabel
%local = OpVariable %pf Function
%at = OpLoad %v2 %in / %t = OpLoad %sampled %texture / %all = OpLoad %block %buffer
%color = OpImageSampleExplicitLod %v4 %t %at Lod %half
%plain = OpImage %image %t / %size = OpImageQuerySizeLod %u2 %plain %three
%length = OpExtInst %float %std Length %at / %least = OpExtInst %v2 %std FMin %at %at
%sum = OpGroupNonUniformFAdd %float %three Reduce %half
OpStore %out %color / OpReturn / OpFunctionEnd
""".replace(" / ", "\n")

KERNEL = """; Version: 1.0
OpCapability Addresses / OpCapability Kernel / OpCapability Int64 / OpCapability Groups
OpCapability Pipes / OpCapability GenericPointer
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL / OpEntryPoint Kernel %main "main"
%void = OpTypeVoid / %uint = OpTypeInt 32 0 / %ulong = OpTypeInt 64 0 / %float = OpTypeFloat 32
%v4 = OpTypeVector %float 4 / %pipe = OpTypePipe ReadOnly
%global = OpTypePointer CrossWorkgroup %float / %generic = OpTypePointer Generic %float
%action = OpTypeFunction %void %global %pipe / %both = OpConstant %uint 6
%two = OpConstant %uint 2 / %four = OpConstant %uint 4 / %zero = OpConstant %ulong 0
%main = OpFunction %void None %action
%p = OpFunctionParameter %global / %in = OpFunctionParameter %pipe / %entry = OpLabel
%x = OpLoad %float %p Aligned 4 / %g = OpPtrCastToGeneric %generic %p
%v = OpExtInst %v4 %std vloadn %zero %p 4 / %f = OpExtInst %float %std fract %x %p
%sum = OpGroupFAdd %float %two Reduce %x / %status = OpReadPipe %uint %in %g %four %four
%wide = OpUConvert %ulong %two
OpReturn / OpFunctionEnd
""".replace(" / ", "\n")

# The module, a text in it, what that becomes, and a part of the message.
TYPES = [
    (SHADER, "FMin %at %at", "FMin %at %half", "FMin needs operand 2"),
    (SHADER, "%float %std Length", "%v2 %std Length", "Length needs its result"),
    (SHADER, "%std Length %at", "%std Determinant %at", "Determinant needs"),
    (SHADER, "%std Length %at", "%std PackHalf2x16 %at", "PackHalf2x16 needs"),
    (SHADER, "Reduce %half", "Reduce %three", "OpGroupNonUniformFAdd needs"),
    (SHADER, "%t %at Lod", "%t %half Lod", "a coordinate of 2 floats"),
    (SHADER, "Lod %half", "Lod %three", "another type for its Lod"),
    (SHADER, "Lod %half", "Bias %half", "either Lod or Grad"),
    (SHADER, "Lod %half", "Lod|ConstOffset %half %at", "its ConstOffset"),
    (SHADER, "SizeLod %u2", "SizeLod %uint", "a result of 2 integers"),
    (SHADER, "2D 0 0 0", "2D 0 0 1", "not multisampled"),
    (SHADER, "GLSL.std.450", 'GLSL.std.450" / %other = OpExtInstImport !0x41 / ;', "not known"),
    (
        SHADER,
        "OpName %main",
        'OpName %main "a" / OpDecorate %entry BuiltIn Position / ;',
        "built-in",
    ),
    (KERNEL, "OpReturn", "%d = OpDPdx %float %x / OpReturn", "belongs in a shader"),
    (KERNEL, "%void = ", "OpExecutionMode %main LocalSize 1 0 1 / %void = ", "LocalSize of 0"),
    (KERNEL, "%void = ", 'OpEntryPoint Kernel %main "main" / %void = ', "declared twice"),
    (KERNEL, "OpReturn", "%same = OpCompositeExtract %v4 %v / OpReturn", "an index"),
    (KERNEL, "OpReturn", "%n = OpConvertPtrToU %v4 %p / OpReturn", "as many components"),
    (KERNEL, "%zero %p 4", "%zero %p 2", "2 components"),
    (KERNEL, "fract %x %p", "fract %x %x", "fract needs operand 2"),
    (KERNEL, "%std fract", "%std s_max", "s_max needs"),
    (KERNEL, "%in %g %four", "%g %g %four", "OpReadPipe needs operand 1"),
]
CONFORMANCE = [
    (SHADER, "OpCapability ImageQuery\n", "", "capability"),
    (SHADER, "1.3", "1.0", "needs SPIR-V 1.3"),
    (SHADER, "OpDecorate %in L", "OpCapability Int8 / OpDecorate %in L", "must stand before"),
    (SHADER, "%action =", "%long = OpTypeInt 64 0 / %action =", "Int64"),
    (SHADER, "%action =", "%again = OpTypeBool / %action =", "declared twice"),
    (SHADER, "%block Block", "%uint Block", "belongs on a struct"),
    (SHADER, "%block 1 Offset", "%block 0 Offset", "repeats"),
    (SHADER, '"main" %in %out', '"main" %in', "does not list it"),
    (SHADER, "%main OriginUpperLeft", "%main DepthLess", "OriginUpperLeft"),
    (SHADER, "OpStore %out %color", "OpStore %in %at", "can be written"),
    (SHADER, "%plain =", "%late = OpVariable %pf Function / %plain =", "a variable follows"),
    (KERNEL, "ReadOnly", "WriteOnly", "only read"),
    (KERNEL, "OpReturn", "OpMemoryBarrier %two %both / OpReturn", "one memory order"),
    (KERNEL, "Aligned 4", "Aligned 3", "power of two"),
    (KERNEL, "OpUConvert %ulong", "OpUConvert %uint", "another width"),
    (KERNEL, "%zero %p", "%two %p", "as wide as a pointer"),
    (KERNEL, "OpTypeInt 64 0", "OpTypeInt 64 1", "no sign"),
    (KERNEL, "Generic %float", "Generic %uint", "pointers to one type"),
]
VULKAN = [
    (SHADER, "OpDecorate %texture Binding 0", "", "a Binding"),
    (SHADER, "OpDecorate %out Location 0", "", "a Location"),
    (SHADER, "OpDecorate %block Block", "", "Block"),
    (SHADER, "Offset 8", "Offset 4", "overlap"),
    (SHADER, "%in Location 0", "%in BuiltIn FragCoord", "FragCoord is an Input"),
    (SHADER, "OriginUpperLeft", "OriginLowerLeft", "upper left"),
]


def changed(text, old, new, environment=None):
    assert old in text
    text = text.replace(old, new.replace(" / ", "\n"), 1)
    with pytest.raises(Rejected, match="spirv-val"):
        tools.spirv_val(tools.spirv_as(text, f"spv{text[11:14]}"), environment)
    return text


def cases(rows):
    names = [message for *_, message in rows]
    return pytest.mark.parametrize(("text", "old", "new", "message"), rows, ids=names)


def test_the_unchanged_modules_pass():
    tools.spirv_val(spirula.translate(SHADER, "vulkan").data, "vulkan1.1")
    tools.spirv_val(spirula.translate(KERNEL).data)


@cases(TYPES)
def test_no_route_takes_wrong_types(text, old, new, message):
    with pytest.raises(spirula.Error, match=message):
        spirula.translate(changed(text, old, new), "tree")


@cases(CONFORMANCE)
def test_what_is_handed_on_must_conform(text, old, new, message):
    text = changed(text, old, new)
    for action in (spirula.translate, spirula.repair):
        with pytest.raises(spirula.InvalidInput, match=message):
            action(text)


@cases(VULKAN)
def test_vulkans_rules_apply_only_when_it_is_named(text, old, new, message):
    text = changed(text, old, new, "vulkan1.1")
    assert spirula.translate(text).data
    with pytest.raises(spirula.InvalidInput, match=message):
        spirula.translate(text, "vulkan")


def test_valid_modules_of_other_projects_are_handed_on(samples):
    for sample in samples:
        is_for_vulkan = sample.environment.startswith("vulkan")
        result = spirula.translate(sample.binary, "vulkan" if is_for_vulkan else None)
        assert result.data == sample.binary, sample.name


def test_long_composites_are_joined():
    text = KERNEL.replace(
        "OpCapability Pipes", "OpCapability Pipes\nOpCapability LongCompositesINTEL"
    )
    text = text.replace("%std =", 'OpExtension "SPV_INTEL_long_composites"\n%std =')
    declarations = """%s = OpTypeStruct %uint / OpTypeStructContinuedINTEL %uint %ulong
        %c = OpConstantComposite %s %two / OpConstantCompositeContinuedINTEL %four %zero
        %main ="""
    body = """%r = OpCompositeConstruct %s %two
        OpCompositeConstructContinuedINTEL %status %wide
        %last = OpCompositeExtract %ulong %r 2 / %fixed = OpCompositeExtract %ulong %c 2
        OpReturn"""
    text = text.replace("%main =", declarations).replace("OpReturn", body).replace(" / ", "\n")
    rewritten = spirula.translate(text, entry="main")
    tools.spirv_val(rewritten.data)
    assert "Continued" not in rewritten.text
    assert "%uint %uint %ulong" in tools.spirv_dis(rewritten.data)
