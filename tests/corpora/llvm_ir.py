"""The tests of the Khronos translator: bitcode to Kernel SPIR-V, by each file's flags, and back."""

import spirula
from corpora import OneWay
from referees import tools
from referees.outcomes import Failure, Wrong
from spirula.cli import llvm_spirv

TIERS = ("core", "khr", "vendor", "debug")


def counts(row):
    return row["runs_spirv_val"] == "yes" or "valid" in (row["llvm_spirv_19"], row["llc_22"])


def flags(row):
    names = row["extensions"].replace(",", " ").split()
    return row["flags"].split() + [f"--spirv-ext=+{name}" for name in names]


def judge(path, row):
    """The module must be valid, have its debug information, and give IR that LLVM verifies."""
    module = llvm_spirv.translate(flags(row), tools.llvm_as(path.read_bytes()))
    tools.spirv_val(module)
    if row["tier"] == "debug" and b"DebugInfo.100" not in module:
        raise Wrong("its debug information is missing")
    try:
        tools.opt_verify(llvm_spirv.translate(["-r"], module))
    except (spirula.Error, Failure) as error:
        raise OneWay(str(error)) from None
