"""The tests of the Khronos translator: bitcode to Kernel SPIR-V, by each file's flags, and back."""

import re

import spirula
from corpora import OneWay, Unjudged
from referees import tools
from referees.outcomes import Failure, Rejected, Wrong
from spirula.cli.llvm_spirv import main as llvm_spirv

TIERS = ("core", "khr", "vendor", "debug")
# What it says of Intel's global variables and explicit SIMD code, whoever writes them.
BEYOND_SPIRV_VAL = (
    "Internal error: Unhandled operand type|Invalid capability operand: 6146"
    "|FunctionRoundingModeINTEL multiple times"
)


def counts(row):
    return row["runs_spirv_val"] == "yes" or "valid" in (row["llvm_spirv_19"], row["llc_22"])


def flags(row):
    names = row["extensions"].replace(",", " ").split()
    return row["flags"].split() + [f"--spirv-ext=+{name}" for name in names]


def _describes_a_unit(path):
    return re.search(rb"^!llvm\.dbg\.cu = !\{ *!", path.read_bytes(), re.M) is not None


def judge(path, row):
    """The module must be valid, have its debug information, and give IR that LLVM verifies."""
    module = llvm_spirv.translate(flags(row), tools.llvm_as(path.read_bytes()))
    try:
        tools.spirv_val(module)
    except Rejected as rejected:
        if re.search(BEYOND_SPIRV_VAL, str(rejected)):
            raise Unjudged(str(rejected)) from None
        if b"SPV_INTEL_vector_compute" in module and "number of components" in str(rejected):
            raise Unjudged(str(rejected)) from None
        raise
    has_debug = row["tier"] == "debug" and _describes_a_unit(path)
    if has_debug and b"DebugInfo.100" not in module:
        raise Wrong("its debug information is missing")
    try:
        # LLVM discards debug information that it finds fault with, and only warns.
        command = [tools.program("llvm22", "opt-22"), "-passes=verify", "-S", "-"]
        verified = tools.run(command, llvm_spirv.translate(["-r"], module))
        if has_debug and b"!DICompileUnit" not in verified:
            raise Wrong("its debug information does not come back")
    except (spirula.Error, Failure) as error:
        raise OneWay(str(error)) from None
