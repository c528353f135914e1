"""The tests of the Khronos translator, from Kernel SPIR-V to LLVM IR."""

import spirula
from referees import tools

TIERS = ("core", "khr")
SPELLINGS = {"": "cl1.2", "--spirv-target-env=CL2.0": "cl2.0", "--spirv-target-env=SPV-IR": "spirv"}


def counts(row):
    return True


def judge(path, row):
    """With the file's own flags, LLVM 19 and 22 must verify both the text and the bitcode."""
    module = tools.spirv_as(path.read_bytes(), row["target_env"])
    result = spirula.translate(module, to="llvm", builtins=SPELLINGS[row["flags"]])
    for version in (19, 22):
        tools.opt_verify(result.text, version)
        tools.opt_verify(result.data, version)
