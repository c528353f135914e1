"""Naming a file that spirula does not read, and the way to one that it does."""

from __future__ import annotations

import re

from spirula.errors import InvalidInput
from spirula.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_COMPILE_KERNEL: Final = "compile it first: clang -target spir64 -O2 -emit-llvm -c FILE"
_GIVE_A_MODULE: Final = "give LLVM IR (.ll or .bc) or SPIR-V (.spv or .spvasm)"
_SEARCHED_BYTES: Final = 1 << 16

# The first pattern that is found decides.
_NEAR_MISSES: Final = [
    (rb"\A\s*\Z", "empty", "check the step that wrote it"),
    (
        rb"\A(\x7fELF|\xcf\xfa\xed\xfe|MZ|\x64\x86|!<arch>)",
        "an object file",
        "pass -target spir64 -emit-llvm to clang, so that it writes LLVM IR",
    ),
    (
        rb"\A\s*119734787\s",
        "llvm-spirv's own text form",
        "convert it first: llvm-spirv -to-binary FILE",
    ),
    (rb"#\s*version\s+\d", "GLSL source", "compile it first: glslang -V FILE"),
    (
        rb"@(vertex|fragment|compute|group)\b|\bfn\s+\w+\s*\(",
        "WGSL source",
        "spirula writes WGSL and does not read it; compile it to SPIR-V with Tint or naga",
    ),
    (rb"\b(__)?kernel\b|\b__global\b|\bget_global_id\b", "OpenCL C source", _COMPILE_KERNEL),
    (
        rb"\bSV_\w+|\[numthreads\b",
        "HLSL or Slang source",
        "compile it to SPIR-V first, with dxc -spirv, glslang -D -V or slangc",
    ),
]


def refuse_near_miss(source: Source) -> InvalidInput:
    for pattern, what, way_out in _NEAR_MISSES:
        if re.search(pattern, source.data[:_SEARCHED_BYTES]):
            return source.invalid(0, f"this file is {what}", way_out)
    return source.invalid(0, "this file is neither LLVM IR nor SPIR-V", _GIVE_A_MODULE)
