"""IR that LLVM accepts, and that a careless translation would make invalid or wrong."""

import re

import pytest

import spirula
from referees import tools
from snippets import kernel, valid

GLOBAL = "ptr addrspace(1)"
DATA = f"{GLOBAL} %data"
MATRIX = 'target("spirv.CooperativeMatrixKHR", i16, 3, 8, 16, 0)'
EXTENSIONS = ["SPV_KHR_cooperative_matrix", "SPV_INTEL_cache_controls", "SPV_INTEL_subgroups"]


def call(result, name, *arguments):
    types = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
    body = f"call {result} @{name}({', '.join(arguments)})"
    return kernel(body, f"declare {result} @{name}({types})")


def under(layout, type):
    body = f"%at = getelementptr {type}, {DATA}, i32 1"
    return f'target datalayout = "{layout}"\n' + kernel(body)


CONSTANT = "@c = addrspace(2) global i32 1\n@g = addrspace(1) global i32 1"
AS_GENERIC = "addrspacecast (ptr addrspace(2) @c to ptr addrspace(4))"
TABLE = "@t = private constant [2 x i32] [i32 1, i32 2]"
REFUSED = [
    (call("i32", "__spirv_IAdd", "float 1.0", "i32 1"), "OpIAdd needs integer operands"),
    (call("i32", "__spirv_AtomicLoad", "i32 1", "i32 1", "i32 0"), "needs a pointer"),
    (call("float", "__spirv_GroupIAdd", "i32 2", "i32 0", "float 1.0"), "one integer type"),
    (call("void", "__spirv_MemoryBarrier", "float 1.0", "i32 0"), "Scope operand"),
    (call("i1", "__spirv_PtrEqual", "i32 1", "i32 1"), "needs pointers"),
    (call("i64", "__spirv_PtrDiff", DATA, DATA), "does not say what its pointers point at"),
    (call(GLOBAL, "__spirv_AccessChain", DATA, "i32 1"), "what kind of cooperative matrix"),
    (call("void", "__spirv_CopyMemory", DATA, DATA), "OpCopyMemory cannot be a call"),
    (call(GLOBAL, "__spirv_GenericCastToPtr", DATA), "needs a Generic pointer"),
    (call("i32", "__spirv_Load", DATA, "i32 2", "i32 0"), "alignment 0"),
    (call(MATRIX, "__spirv_CompositeConstruct", "float 1.0"), "OpCompositeConstruct needs"),
    (kernel(f"alloca {MATRIX.replace('3', '0')}"), "with these parameters"),
    (kernel(f"alloca {MATRIX.replace('3', '2')}"), "fixed group size"),
    (under("e-i64:32", "{ i32, i64 }"), "the data layout gives '{ i32, i64 }'"),
    (under("e-i64:64-i128:128", "[2 x { i128, i8 }]"), "the data layout gives"),
    (under("e-p:32:32-i64:64", "ptr"), "the data layout gives 'ptr'"),
    (
        kernel("%pair = alloca { i32, i64 }\n%second = getelementptr i8, ptr %pair, i64 4"),
        "no data layout is stated",
    ),
    (
        kernel(
            "call void @__cxa_atexit(ptr @end)",
            "declare void @end()\ndeclare void @__cxa_atexit(ptr)",
        ),
        "has a destructor",
    ),
    (
        kernel("", f"{CONSTANT}\n@p = addrspace(1) global ptr addrspace(4) {AS_GENERIC}"),
        "cast between constant memory and another",
    ),
    (under("E-i64:64", "i32"), "big-endian"),
    (kernel("store i32 2, ptr addrspace(2) @c", CONSTANT), "writes to constant memory"),
    (
        kernel("addrspacecast ptr addrspace(2) @c to ptr addrspace(4)", CONSTANT),
        "cast between constant memory",
    ),
    (
        kernel("", f"{CONSTANT}\n@b = addrspace(1) global i1 ptrtoint ({GLOBAL} @g to i1)"),
        "is an expression",
    ),
    (kernel(f"getelementptr <8 x i4>, {DATA}, i32 1"), "cannot be kept"),
    (kernel("", "@bits = addrspace(1) global <32 x i1> splat (i1 true)"), "cannot be kept"),
    (
        kernel("", f"{TABLE}\ndefine void @get(ptr %out) {{\nstore ptr @t, ptr %out\nret void\n}}"),
        "a private global, is passed on",
    ),
]


@pytest.mark.parametrize(("text", "reason"), REFUSED, ids=[reason for _, reason in REFUSED])
def test_refused(text, reason):
    with pytest.raises(spirula.Error, match=re.escape(reason)):
        spirula.translate(text, extensions=EXTENSIONS)


def test_the_layout_of_bitcode_is_checked_too():
    with pytest.raises(spirula.Unsupported, match="the data layout gives"):
        spirula.translate(tools.llvm_as(under("e-i64:32", "{ i32, i64 }")))


def test_another_layout_will_do_where_it_agrees():
    valid(under("e-i64:32-i128:128", "{ i64, i32, i32 }"))


def test_a_conversion_to_the_same_type_is_its_operand():
    assert "OpUConvert" not in valid(call("i32", "__spirv_UConvert", "i32 1")).text


@pytest.mark.parametrize(
    ("text", "pointee"),
    [
        (call(MATRIX, "__spirv_CooperativeMatrixLoadKHR", DATA, "i32 0", "i32 16"), "ushort"),
        (call("<2 x i32>", "__spirv_SubgroupBlockReadINTEL", DATA), "uint"),
        (call("i64", "_Z15__spirv_PtrDiffPU3AS1fS0_", DATA, DATA), "float"),
    ],
    ids=["matrix", "block", "difference"],
)
def test_a_pointer_points_at_what_its_instruction_counts(text, pointee):
    output = valid(text, extensions=EXTENSIONS).text
    assert f"OpFunctionParameter %_ptr_CrossWorkgroup_{pointee}\n" in output


def test_a_private_global_can_be_read_atomically():
    valid(kernel("load atomic i32, ptr @t monotonic, align 4", TABLE))


@pytest.mark.parametrize(
    ("there", "type", "back"),
    [("addrspacecast", "ptr addrspace(4)", "addrspacecast"), ("ptrtoint", "i64", "inttoptr")],
)
def test_an_address_that_becomes_private_again_stays_in_private_memory(there, type, back):
    body = f"%away = {there} ptr @t to {type}\n%back = {back} {type} %away to ptr"
    assert re.search(r"%t = OpVariable \S+ Function", valid(kernel(body, TABLE)).text)


def test_a_second_cache_control_is_dropped_with_a_warning():
    text = kernel(f"%at = getelementptr i32, {DATA}, i32 1, !spirv.Decorations !0")
    text += "!0 = !{!1, !2}\n!1 = !{i32 6442, i32 0, i32 1}\n!2 = !{i32 6442, i32 1, i32 1}\n"
    result = valid(text, extensions=EXTENSIONS)
    assert result.text.count("CacheControlLoadINTEL") == 1
    assert "level 1 is dropped" in result.warnings[0].message
