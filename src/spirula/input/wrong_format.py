"""Naming a file that spirula does not read, and the way to one that it does."""

from __future__ import annotations

import re

from spirula.errors import InvalidInput
from spirula.input.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_COMPILE_KERNEL: Final = "compile it first: spirula translate FILE --language opencl -o OUT.spv"
_GIVE_A_MODULE: Final = (
    "give LLVM IR (.ll or .bc) or SPIR-V (.spv or .spvasm); to translate a source whose suffix"
    " does not tell its language, pass --language"
)
_SEARCHED_BYTES: Final = 1 << 16

# The first pattern that is found decides.
_WRONG_FORMATS: Final = [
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
    (
        rb"\A(\x03\x02#\x07|BC[^ -~])",
        "a binary that was saved as text",
        "write it with -o, since a shell's > may change its bytes",
    ),
    (rb"\A(\x1f\x8b|PK\x03\x04|\x28\xb5\x2f\xfd|\xfd7zXZ)", "compressed", "unpack it first"),
    (
        rb"\A(__CLANG_OFFLOAD_BUNDLE__|\x10\xff\x10\xad|CCOB)",
        "an offload bundle",
        "take its device code out first, with clang-offload-bundler or llvm-offload-binary",
    ),
    (rb"\ADXBC", "DirectX bytecode", "compile its source with dxc -spirv"),
    (rb"\x1b\[[\d;]*m", "text with a terminal's colour codes", "write it again with --no-color"),
    (
        rb"0x0?7230203\b",
        "SPIR-V as a list of hexadecimal numbers",
        "write it as a binary: leave out glslang's -x and --vn, or glslc's -mfmt",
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


def refuse_wrong_format(source: Source) -> InvalidInput:
    for pattern, what, help in _WRONG_FORMATS:
        if re.search(pattern, source.data[:_SEARCHED_BYTES]):
            return source.invalid(0, f"this file is {what}", help)
    return source.invalid(0, "this file is neither LLVM IR nor SPIR-V", _GIVE_A_MODULE)
