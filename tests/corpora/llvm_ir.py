"""The tests of the Khronos translator, from LLVM IR to Kernel SPIR-V."""

import re

import spirula
from referees import tools
from referees.outcomes import Wrong

TIERS = ("core",)


def counts(row):
    return row["runs_spirv_val"] == "yes" or "valid" in (row["llvm_spirv_19"], row["llc_22"])


def judge(path, row):
    """The text must give a valid module, and its bitcode the same one."""
    cap = re.search(r"--spirv-max-version=(\S+)", row["flags"])
    options = {
        "to": "opencl",
        "spirv_version": cap and cap[1],
        "extensions": re.findall(r"\w+", row["extensions"]),
    }
    module = spirula.translate(path, check=True, **options).data
    tools.spirv_val(module)
    try:
        from_bitcode = spirula.translate(tools.llvm_as(path.read_bytes()), **options).data
    except spirula.Error as error:
        raise Wrong(f"only its bitcode is refused: {error.diagnostics[0].message}") from None
    if from_bitcode != module:
        raise Wrong("its text and its bitcode give different modules")
