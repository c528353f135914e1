"""What the caller asked for, in the form that passes and writers read."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Versions are as the SPIR-V header has them: 0x10400 is 1.4.
OLDEST_VERSION: Final = 0x10000
NEWEST_VERSION: Final = 0x10600


def version_name(version: int) -> str:
    return f"{version >> 16}.{version >> 8 & 0xFF}"


class Options:
    def __init__(self) -> None:
        self.max_version = NEWEST_VERSION
        # The SPIR-V extensions that the output may use.
        self.extensions: set[str] = set()
        # The only entry point to keep.
        self.entry: str | None = None
        # Values for specialization constants, by their SpecId.
        self.spec: dict[int, bool | int | float] = {}
        self.flip_y = False
        # For a kernel that becomes a shader: "vulkan" or "wgsl". Empty on every other route.
        self.target = ""
        # What that target may do natively, and the workgroup size of kernels that require none.
        self.features: set[str] = set()
        self.local_size: tuple[int, int, int] | None = None
        # WebGPU's name for the format of written images, by the argument's name or position.
        self.image_formats: dict[str, str] = {}
        # Whether to check the control flow of the SPIR-V that is written.
        self.check = False
        # Whether SPIR-V or LLVM IR is wanted in its text form, where the writer has two.
        self.as_text = False
        # How LLVM output spells builtins: "cl1.2", "cl2.0" or "spirv".
        self.builtins = "cl1.2"
        # The debug information of OpenCL SPIR-V: "opencl" or "nonsemantic".
        self.debug_format = "opencl"
        self.strip_debug = False
        # The rest is set only by llvm-spirv's flags, which have the same names.
        self.allow_extra_diexpressions = False
        # Intrinsics with one of these prefixes stay calls if they are not known.
        self.allow_unknown_intrinsics: list[str] = []
        # "on" follows the input, "off" forbids contraction, and "fast" allows it.
        self.fp_contract = "on"
        self.replace_fmuladd_with_mad = True
        self.kernel_arg_name_md = False
        self.kernel_arg_types_as_strings = False
        self.preserve_auxdata = False
