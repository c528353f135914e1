"""Shaders for the writer's tests, and their comparison between Vulkan and both WebGPU stacks."""

import numpy as np

import spirula
from referees import tools, vulkan, webgpu

GLSL = """#version 450
{extensions}
layout(local_size_x = {size}) in;
layout(binding = 0) buffer Data {{ uint words[]; }};
"""
ASSEMBLY = """
OpCapability Shader
{capabilities}
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %data "data"
OpMemberName %Data 0 "words"
{annotations}
OpDecorate %words ArrayStride 4
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%procedure = OpTypeFunction %void
%b = OpTypeBool
%u = OpTypeInt 32 0
%i = OpTypeInt 32 1
%f = OpTypeFloat 32
%words = OpTypeRuntimeArray %u
%Data = OpTypeStruct %words
%pData = OpTypePointer StorageBuffer %Data
%pword = OpTypePointer StorageBuffer %u
%data = OpVariable %pData StorageBuffer
{numbers}
{declarations}
%main = OpFunction %void None %procedure
%start = OpLabel
{body}
OpReturn
OpFunctionEnd
"""


def glsl(text, extensions=(), size=1, flags=()):
    """Compile a compute shader that has the buffer `words`."""
    lines = "\n".join(f"#extension GL_{name} : require" for name in extensions)
    source = GLSL.format(extensions=lines, size=size) + text
    return tools.glslang(source, "comp", ["--target-env", "vulkan1.1", *flags])


def assembly(body, declarations="", annotations="", capabilities=(), flags=()):
    """Assemble and validate the body of a compute shader. `%u0` to `%u15` are constants."""
    text = ASSEMBLY.format(
        capabilities="\n".join(f"OpCapability {name}" for name in capabilities),
        annotations=annotations,
        numbers="\n".join(f"%u{n} = OpConstant %u {n}" for n in range(16)),
        declarations=declarations,
        body=body,
    )
    module = tools.spirv_as(text)
    tools.spirv_val(module, "vulkan1.1", flags)
    return module


def to_wgsl(module, **options):
    return spirula.translate(module, to="wgsl", **options).text


def run_everywhere(module, words):
    """Return the words that Vulkan leaves, having checked that both stacks leave the same."""
    expected = vulkan.run_words(module, words)
    assert expected != list(words), "the shader did nothing"
    text = to_wgsl(module)
    for stack in webgpu.STACKS:
        assert webgpu.run_words(stack, text, words) == expected, f"{stack} differs on\n{text}"
    return expected


def as_floats(words):
    return np.array(words, np.uint32).view(np.float32)
