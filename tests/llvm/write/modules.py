"""Small Kernel modules in assembly, and the judging of what the writers make of them."""

import difflib
import re

import spirula
from referees import tools

TYPES = """
%void = OpTypeVoid
%bool = OpTypeBool
%i8 = OpTypeInt 8 0
%i16 = OpTypeInt 16 0
%i32 = OpTypeInt 32 0
%i64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%v2 = OpTypeVector %i32 2
%v3 = OpTypeVector %i32 3
%vf = OpTypeVector %f32 2
%global = OpTypePointer CrossWorkgroup %i32
%private = OpTypePointer Function %i32
%main_type = OpTypeFunction %void %global
%true = OpConstantTrue %bool
""" + "".join(f"%c{n} = OpConstant %i32 {n}\n" for n in range(8))


def module(body="", declarations="", annotations="", functions="", head=""):
    """A kernel `main_kernel`, whose parameter is `%words`. `body` starts in the block `%entry`."""
    return f"""
OpCapability Addresses
OpCapability Linkage
OpCapability Kernel
{head}
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main_kernel"
{annotations}
{TYPES}
{declarations}
{functions}
%main = OpFunction %void None %main_type
%words = OpFunctionParameter %global
%entry = OpLabel
{body}
OpReturn
OpFunctionEnd
"""


def _listing(bitcode, version):
    """Without what tells only how it was read: the order of predecessors, and upgrades' litter."""
    listing = tools.llvm_dis(bitcode, version).split("\n", 2)[2]
    return re.sub(r" *; preds = .*|declare void @llvm.lifetime.\w+.i64.*\n\n", "", listing)


def agreed(result, versions=(19, 22)):
    """LLVM's listing of a result, once its text and its bitcode prove valid and alike."""
    listings = []
    for version in versions:
        listings.append(_listing(result.data, version))
        other = _listing(tools.llvm_as(result.text, version), version)
        differences = difflib.unified_diff(listings[-1].splitlines(), other.splitlines())
        assert listings[-1] == other, "\n".join(differences)
    return listings[0]


def written(source, **options):
    return agreed(spirula.translate(source, to="llvm", **options))


def inlined(listing):
    """`listing` with each reference to a plain tuple replaced by its text."""
    tuples = dict(re.findall(r"^(!\d+) = (!\{.*)$", listing, re.MULTILINE))
    for _ in range(4):
        listing = re.sub(r"!\d+\b(?! = )", lambda found: tuples.get(found[0], found[0]), listing)
    return listing


def assert_holds(listing, *pieces):
    missing = [piece for piece in pieces if piece not in listing]
    assert not missing, f"{missing} not in:\n{listing}"
