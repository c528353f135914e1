"""Small LLVM kernels and SPIR-V shaders, written in place in a test."""

import spirula
from referees import opencl, tools


def kernel(body, before=""):
    """A module whose `main_kernel` has the buffer `%data`, and runs `body` from block `%entry`."""
    return (
        f'target triple = "spir64-unknown-unknown"\n{before}\n'
        "define spir_kernel void @main_kernel(ptr addrspace(1) %data) {\n"
        f"entry:\n{body}\n  ret void\n}}\n"
    )


def valid(text, **options):
    """Translate text that LLVM accepts, to a module that spirv-val accepts."""
    tools.opt_verify(text)
    result = spirula.translate(text, check=True, **options)
    tools.spirv_val(result.data)
    return result


def run(text, words):
    """The words that one work item leaves in the buffer."""
    return opencl.run_words(valid(text).data, words, group=1)


def shader(body, before=""):
    """The assembly of a compute shader that runs `body` from block `%entry`, and then returns."""
    return f"""\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%yes = OpConstantTrue %bool
%action = OpTypeFunction %void
{before}
%main = OpFunction %void None %action
%entry = OpLabel
{body}
OpReturn
OpFunctionEnd
"""


def kernel_assembly(body, before="", needs=""):
    """The assembly of a kernel that has the buffer `%data`, and runs `body`."""
    return f"""\
OpCapability Addresses
OpCapability Kernel
{needs}
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main_kernel"
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%buffer = OpTypePointer CrossWorkgroup %uint
%action = OpTypeFunction %void %buffer
{before}
%main = OpFunction %void None %action
%data = OpFunctionParameter %buffer
%entry = OpLabel
{body}
OpReturn
OpFunctionEnd
"""
