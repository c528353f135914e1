"""Every row of the builtin tables goes to SPIR-V and back, in each spelling.

clang says which symbols OpenCL C has, llvm-spirv which ones its consumers expect, and PoCL what
the calls compute.
"""

import functools
import re
from pathlib import Path

import numpy as np
import pytest

from referees import opencl, tools
from referees.launch import Buffer, Launch, compare
from routes.llvm.support import SPELLINGS, UNOPTIMIZED, back, declared, imported, run_onward, there
from spirula.builtins import execution, groups, runtime, vendor
from spirula.builtins.arithmetic import ARITHMETIC, RELATIONAL
from spirula.builtins.suffixes import ROUNDINGS, SCALARS
from spirula.grammar.instructions import INSTRUCTIONS

EXTENSIONS = [
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_bfloat16_conversion",
    "SPV_INTEL_split_barrier",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
]
ENVIRONMENTS = {"cl1.2": "CL1.2", "cl2.0": "CL2.0", "spirv": "SPV-IR"}
SCALARS_OF = {"s": ["int"], "u": ["uint"], "i": ["int", "uint"], "f": ["float"], "": ["int"]}
# Only work-groups have these, in an extension that clang's header lacks.
FURTHER = re.compile(r"(reduce|scan_\w+sive)_(mul|and|x?or|logical_\w+)")
DECLARATIONS = [
    *[
        (scalar, f"work_group_{row.name}({scalar})")
        for row in groups.COLLECTIVES
        if FURTHER.fullmatch(row.name)
        for scalar in SCALARS_OF[row.kind]
    ],
    ("ushort", "intel_convert_bfloat16_as_ushort(float)"),
    ("ushort2", "intel_convert_bfloat162_as_ushort2(float2)"),
    ("float", "intel_convert_as_bfloat16_float(ushort)"),
    *[
        ("void", f"intel_work_group_barrier_{half}(uint{more})")
        for half in ("arrive", "wait")
        for more in ("", ", memory_scope")
    ],
    *[
        ("float", f"atomic_{name}(volatile global float *, float)")
        for name in ("add", "min", "max")
    ],
]
HEADER = "".join(
    f"{result} __attribute__((overloadable, convergent)) {rest};\n" for result, rest in DECLARATIONS
)
FLAGS = ["-cl-std=CL2.0", "-O1", "-cl-no-stdinc", "-Xclang", "-finclude-default-header"]
# For these, llvm-spirv 19 has a symbol that OpenCL C lacks, one that means something else, or
# a longer form of the call.
DEPARTURES = re.compile(
    r"_Z3(max|min)(ff|Dv4_f)|work_group_\w+_(and|x?or)i|_Z\d+dot(_|Dv4_c)|read_image.*S1_S1_"
    r"|_packets_ro|_Z17sub_group_barrierj$|__spirv_ocl_printf|as_bfloat16_floatt"
    r"|__enqueue_kernel_(basic|varargs)$"
)
# Instructions that only carry values to and from a builtin.
GLUE = re.compile(
    "Op(Load|Store|Variable|Bitcast|Select|INotEqual|SLessThan|IAdd|ISub|IMul|[SU]Convert|Shift.*"
    "|Bitwise.*|Composite.*|Vector.*|.*AccessChain|PtrCastToGeneric|Lifetime.*|IEqual|CopyObject)"
)


def argument(letter, scalar, lanes, position):
    if letter in "pq":
        return f"(global {scalar if letter == 'p' else 'int'}{lanes} *)next"
    if letter in "iz":
        return "2"
    type = {"j": f"int{lanes}", "U": f"uint{lanes}", "4": "uint4"}.get(letter, scalar + lanes)
    return f"((global {type} *){'reals' if 'float' in type else 'words'})[{position}]"


def call(name, row, scalar, lanes=""):
    arguments = [argument(letter, scalar, lanes, at) for at, letter in enumerate(row.shape[2:])]
    if row.name == "upsample":
        arguments[1] = argument("U", scalar, lanes, 1)
    return f"{name}({', '.join(arguments)})"


def arithmetic_calls():
    for row in ARITHMETIC + RELATIONAL:
        for scalar in SCALARS_OF[row.kind][: 1 if row.name in ("any", "all") else 2]:
            yield call(row.name, row, scalar, "4")
            if row in RELATIONAL:
                yield call(row.name, row, scalar)


def conversion_calls():
    scalars = [name for name in SCALARS if name != "half"]
    for at, (source, target) in enumerate((one, other) for one in scalars for other in scalars):
        saturation = "" if target in ("float", "double") else "_sat"
        value = (
            f"({source})reals[{at % 16}]" if SCALARS[source][0] == "f" else f"({source})words[1]"
        )
        yield f"convert_{target}{saturation}_{ROUNDINGS[at % 4]}({value})"
    for lanes in (2, 3, 16):
        yield f"(vstore{lanes}(vload{lanes}(1, words), 0, (global int *)next), 0)"
    for store in ("_half", "_half_rtp", "_half3", "_half4_rtz", "a_half3", "a_half2_rtn"):
        load = store.partition("_rt")[0]
        value = f"vload{load}(1, (global half *)reals)"
        yield f"(vstore{store}({value}, 1, (global half *)next), 0)"


def work_item_calls():
    return [call(row.name, row, "") for row in execution.WORK_ITEMS]


def group_calls():
    for row in groups.COLLECTIVES + groups.SUB_GROUP_ONLY:
        scalar = SCALARS_OF[row.kind][0]
        if row in groups.COLLECTIVES:
            yield call(f"work_group_{row.name}", row, scalar)
        if not FURTHER.fullmatch(row.name) and "zz" not in row.shape:
            yield call(f"sub_group_{row.name}", row, scalar)


def atomic_calls():
    for row in execution.OLD_ATOMICS + execution.ATOMICS:
        for scalar in SCALARS_OF[row.kind]:
            type = scalar if row in execution.OLD_ATOMICS else f"atomic_{scalar}"
            pointers = [f"(global {'atomic_flag' if 'flag' in row.name else type} *)next"]
            pointers += [f"&({scalar}){{0}}"] * (row.shape.count("*") - 1)
            values = [argument("T", scalar, "", at) for at in range(row.shape[2:].count("T"))]
            expression = f"{row.name}({', '.join(pointers + values)})"
            yield f"({expression}, 0)" if row.shape[0] == "v" else expression
    for row in execution.BARRIERS:
        yield f"({call(row.name, row, '')}, 0)"


def kernel_of(calls):
    """Each call may write 128 bytes at `next`, and its result takes as many."""
    lines = [
        f"{{ global long16 *next = out + {2 * at}; "
        f"*(global __typeof__({each}) *)(next + 1) = {each}; }}"
        for at, each in enumerate(calls)
    ]
    header = "kernel void k(global float *reals, global int *words, global long16 *out) {"
    return "\n".join([header, *lines, "}"])


GENERATED = {
    "arithmetic": arithmetic_calls,
    "conversions": conversion_calls,
    "work_items": work_item_calls,
    "atomics": atomic_calls,
    "groups": group_calls,
}
# These are written by hand, in files beside this one.
WRITTEN = ["images", "runtime", "enqueue", "extensions"]
FAMILIES = [*GENERATED, *WRITTEN]
# The two versions of OpenCL differ only in their atomics and barriers.
CASES = [
    (family, spelling)
    for family in FAMILIES
    for spelling in SPELLINGS
    if spelling != "cl1.2" or family in ("atomics", "extensions")
]


def source_of(family):
    if family in GENERATED:
        return kernel_of(GENERATED[family]())
    return Path(__file__).with_name(f"{family}.cl").read_text()


@functools.cache
def compiled(family):
    return tools.clang(19, HEADER + source_of(family), FLAGS)


@functools.cache
def module_of(family):
    return there(compiled(family), EXTENSIONS)


@functools.cache
def result_of(family, spelling):
    return back(module_of(family), spelling)


def operations(module):
    """The builtin instructions of a module, in order."""
    text = tools.spirv_dis(module)
    bodies = "".join(re.findall(r"OpLabel\n(.*?)OpFunctionEnd", text, re.DOTALL))
    found = re.findall(r"(?:OpExtInst \S+ \S+ )(\w+)|(Op\w+)", bodies)
    return [name or opcode for name, opcode in found if not GLUE.fullmatch(opcode)]


def test_the_families_hold_every_row():
    rows = ARITHMETIC + RELATIONAL + groups.COLLECTIVES + groups.SUB_GROUP_ONLY
    rows += execution.OLD_ATOMICS + execution.ATOMICS + execution.BARRIERS + execution.WORK_ITEMS
    rows += runtime.RUNTIME + runtime.BLOCK_CALLS + runtime.IMAGE_QUERIES + runtime.IMAGE_SIZES
    rows += {row.opcode: row for row in reversed(vendor.VENDOR)}.values()
    rows += vendor.SPLIT_BARRIERS
    symbols = " ".join(symbol for family in FAMILIES for symbol in declared(compiled(family)))
    assert [row.name for row in rows if row.name not in symbols] == []
    # spirv-dis may know an instruction by another vendor's suffix.
    met = " ".join(name for family in FAMILIES for name in operations(module_of(family)))
    names = {INSTRUCTIONS[row.opcode][0].removesuffix("INTEL") for row in rows}
    missing = {name for name in names if not re.search(rf"\b(Op)?{name}(EXT|INTEL)?\b", met)}
    assert missing == {"Load", "Store"}


@pytest.mark.parametrize(("family", "spelling"), CASES)
def test_the_way_there_reads_what_comes_back(family, spelling):
    module = module_of(family)
    again = there(result_of(family, spelling).data, EXTENSIONS)
    assert imported(again) == imported(module) == []
    before, after = operations(module), operations(again)
    if family == "atomics" and spelling != "spirv":
        # Each version of OpenCL lacks some atomics, and says them with others.
        before, after = (sum("Atomic" in name for name in each) for each in (before, after))
    elif family == "images" and spelling != "spirv":
        # OpenCL asks for the layers of an image apart from its sizes.
        before, after = ([name for name in each if "Size" not in name] for each in (before, after))
    elif family == "enqueue":
        # The functions of blocks are inlined in their kernels, and by now nothing names them.
        before, after = ([name for name in each if name != "OpReturn"] for each in (before, after))
    assert after == before


@pytest.mark.parametrize(("family", "spelling"), CASES)
def test_llvm_spirv_has_the_same_symbols(family, spelling):
    flags = ["-r", f"--spirv-target-env={ENVIRONMENTS[spelling]}"]
    theirs = declared(tools.llvm_dis(tools.llvm_spirv(module_of(family), flags), 19))
    ours = declared(result_of(family, spelling).text)
    if (family, spelling) == ("atomics", "cl1.2"):  # Orders that it lacks take the next version.
        ours -= declared(result_of(family, "cl2.0").text)
    assert [symbol for symbol in sorted(ours - theirs) if not DEPARTURES.search(symbol)] == []


def test_opencl_c_has_every_symbol():
    tree = tools.clang(19, HEADER, [*FLAGS, "-Xclang", "-ast-dump=json"])
    known = set(re.findall(r'"mangledName": "(\w+)"', tree))
    ours = {name for family in FAMILIES for name in declared(result_of(family, "cl2.0").text)}
    # clang makes the calls of the functions whose names are not mangled.
    known |= {
        name for family in FAMILIES for name in declared(compiled(family)) if name[:2] == "__"
    }
    assert sorted(ours - known) == []


@pytest.mark.executes
def test_the_calls_compute_the_same(long_run):
    calls = [*arithmetic_calls(), *conversion_calls()][:: 1 if long_run else 12]
    random = np.random.default_rng(1)
    reals = np.append(random.uniform(-2, 2, 56), [300.5, -7e4, 3e9, 0.5] * 2).astype("f4")
    words = random.integers(-(2**31), 2**31, 64, dtype="i4")
    out = np.zeros(64 * len(calls), "u4")
    launch = Launch("k", (1,), (1,), [Buffer(reals), Buffer(words), Buffer(out)])
    module = there(tools.clang(19, kernel_of(calls), FLAGS))
    expected = opencl.run(module, launch, UNOPTIMIZED)
    for spelling in ("cl2.0", "spirv"):
        compare(run_onward(back(module, spelling), launch), expected, 0)
