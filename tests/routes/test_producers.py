"""What real compilers write: each file of cases/producers, and others of their kinds."""

import re

import pytest

import spirula
from referees import libllvm, opencl, tools
from routes.test_defaults import FOLDER, Case, outcomes
from snippets import kernel
from spirula.cli.llvm_spirv import main as llvm_spirv

PRODUCERS = FOLDER.with_name("producers")
TARGETS = ("opencl", "vulkan", "wgsl")


@pytest.mark.executes
@pytest.mark.parametrize(
    ("name", "route"),
    [
        (path.name, route)
        for path in sorted(PRODUCERS.iterdir())
        for route in Case(path).words("route")
    ],
)
def test_case(name, route):
    case = Case(PRODUCERS / name)
    found = outcomes(case, route)
    assert found and found == [list(map(int, case.words("expect")))] * len(found)


def both_forms(text):
    return [text, libllvm.rewrite(text)[1]]


def run(text, words):
    """On one work-item, from text and from LLVM 23's text and bitcode."""
    modules = [spirula.translate(form).data for form in [*libllvm.rewrite(text), text]]
    assert modules[0] == modules[1]
    for module in modules[1:]:
        tools.spirv_val(module)
    answers = [opencl.run_words(module, words, group=1) for module in dict.fromkeys(modules)]
    assert answers == answers[:1] * len(answers)
    return answers[0]


# Each defines `@odd`, which cannot be translated. A kernel reaches it by storing its address.
UNTRANSLATABLE = {
    "an intrinsic": "define LINK i32 @odd() {\n%n = call i32 @llvm.vscale.i32()\nret i32 %n\n}",
    "an instruction": "define LINK i32 @odd(ptr %p) {\n%n = va_arg ptr %p, i32\nret i32 %n\n}",
    "a type in a body": "define LINK void @odd(ptr %p) {\nstore fp128 0.0, ptr %p\nret void\n}",
    "a type in a signature": "define LINK fp128 @odd(fp128 %x) {\nret fp128 %x\n}",
    "an indirect call": "define LINK void @odd(ptr %p) {\ncall void %p()\nret void\n}",
    "assembly": 'define LINK void @odd() {\ncall void asm "nop", ""()\nret void\n}',
    "exceptions": """declare i32 @personality(...)
        define LINK void @odd() personality ptr @personality {
          invoke void @odd() to label %good unwind label %bad
        good:
          ret void
        bad:
          %caught = landingpad i32 cleanup
          resume i32 %caught
        }""",
    "a variable's type": "%T = type { x86_fp80 }\n@odd = LINK global %T zeroinitializer",
    "a variable's value": "@odd = LINK constant ptr no_cfi @main_kernel",
    "an address space": "@far = internal addrspace(11) global i32 0\n"
    "define LINK i32 @odd() {\n%n = load i32, ptr addrspace(11) @far\nret i32 %n\n}",
    "a thread's variable": "@odd = LINK thread_local global i32 0",
}
PLAIN = "store i32 7, ptr addrspace(1) %data"


@pytest.mark.parametrize("kind", UNTRANSLATABLE)
def test_what_nothing_reaches_stops_nothing(kind):
    def module(linkage, body=PLAIN):
        return both_forms(kernel(body, UNTRANSLATABLE[kind].replace("LINK", linkage)))

    for hidden, exported, reached in zip(
        module("internal"),
        module("weak"),
        module("internal", "store ptr @odd, ptr addrspace(1) %data"),
        strict=True,
    ):
        assert spirula.translate(hidden).text == spirula.translate(kernel(PLAIN)).text
        assert (
            spirula.translate(exported, "wgsl").text
            == spirula.translate(kernel(PLAIN), "wgsl").text
        )
        for refused in (exported, reached):
            with pytest.raises(spirula.Unsupported):
                spirula.translate(refused)


def test_a_kernel_that_is_not_chosen_stops_nothing():
    other = "define spir_kernel void @other(ptr %p) {\n%n = va_arg ptr %p, i32\nret void\n}"
    for form in both_forms(kernel(PLAIN, other)):
        for target in TARGETS:
            spirula.translate(form, target, entry="main_kernel")
            with pytest.raises(spirula.Unsupported, match="va_arg"):
                spirula.translate(form, target)


def test_a_kernel_alone_shares_a_variable_of_address_space_0():
    before = "@g = internal global i32 5\n"
    before += "define spir_kernel void @other(i32 %x) {\nstore i32 %x, ptr @g\nret void\n}"
    text = kernel("%x = load i32, ptr @g\nstore i32 %x, ptr addrspace(1) %data", before)
    bindings = spirula.translate(text, "wgsl", entry="main_kernel").reflection["bindings"]
    assert "globals" in [each["source"]["kind"] for each in bindings]


CONSTRUCTOR = """define internal void @init() {
      ret void
    }
    @llvm.global_ctors = appending global [1 x {i32, ptr, ptr}]
      [{i32, ptr, ptr} {i32 1, ptr @init, ptr null}]"""


def test_a_chosen_kernel_keeps_its_constructors():
    text = kernel(PLAIN, CONSTRUCTOR)
    whole = spirula.translate(text).data
    assert spirula.translate(text, entry="main_kernel").data == whole
    assert "@llvm.global_ctors" in spirula.translate(whole, "llvm", entry="main_kernel").text


@pytest.mark.parametrize(
    "listed",
    [
        CONSTRUCTOR.replace("ptr @init", "ptr no_cfi @init"),
        "@llvm.used = appending global [1 x ptr] [ptr FAR]",
    ],
)
def test_a_list_that_is_refused_is_not_taken_for_an_empty_one(listed):
    before = "@far = internal addrspace(11) global i32 0\n"
    before += listed.replace("FAR", "addrspacecast (ptr addrspace(11) @far to ptr)")
    for form in both_forms(kernel(PLAIN, before)):
        with pytest.raises(spirula.Unsupported, match=r"no_cfi|address space 11"):
            spirula.translate(form)


def test_a_call_is_refused_for_its_callees_reason():
    callee = "define internal i32 @f() prefix i32 1 {\nret i32 1\n}"
    with pytest.raises(spirula.Unsupported, match="'prefix'"):
        spirula.translate(kernel("%x = call i32 @f()", callee))


def test_debug_information_outlives_what_is_dropped():
    source = """constant int table[2] = {1, 2};
        static __attribute__((used)) int kept(int x) { return x; }
        int helper(int x) { return table[x]; }
        void helper_in_assembly(int x) { __asm__("nop"); }
        kernel void k(global int *p) { *p = 1; }"""
    text = tools.clang(22, source, ["-O0", "-g"])
    text = re.sub(r"dso_local (.*@helper|addrspace\(2\) constant)", r"internal \1", text)
    for form in both_forms(text):
        result = spirula.translate(form, debug_format="opencl")
        tools.spirv_val(result.data)
        assert "OpName %kept" in result.text and "OpName %helper" not in result.text


@pytest.mark.parametrize("text", ["; ModuleID = 'empty'\n", 'target triple = "spir64"\n'])
def test_a_module_with_nothing_in_it(text):
    for form in both_forms(text):
        tools.spirv_val(spirula.translate(form).data)


@pytest.mark.executes
@pytest.mark.parametrize("layout", ["e-i64:64", "e-i64:64-A4"])
def test_an_alloca_in_the_generic_space(layout):
    body = """%room = alloca i32, addrspace(4)
        store volatile i32 7, ptr addrspace(4) %room
        %x = load volatile i32, ptr addrspace(4) %room
        store i32 %x, ptr addrspace(1) %data"""
    assert run(kernel(body, f'target datalayout = "{layout}"'), [0]) == [7]


@pytest.mark.executes
def test_private_constants_in_a_ring_that_a_function_hands_back():
    before = """@a = private constant { ptr, i32 } { ptr @b, i32 1 }
        @b = private constant { ptr, i32 } { ptr @a, i32 2 }
        @start = private constant ptr @a
        define internal ptr @first() noinline {
          %p = load ptr, ptr @start
          ret ptr %p
        }"""
    body = """%p = call ptr @first()
        %q = load ptr, ptr %p
        %at = getelementptr { ptr, i32 }, ptr %q, i32 0, i32 1
        %x = load i32, ptr %at
        %back = load ptr, ptr %q
        %same = icmp eq ptr %back, @a
        %y = select i1 %same, i32 %x, i32 0
        store i32 %y, ptr addrspace(1) %data"""
    assert run(kernel(body, before), [0]) == [2]


@pytest.mark.parametrize("type", ["half", "bfloat", "float", "double"])
def test_floats_are_read_as_llvm_23_reads_them(type):
    literals = """0.1 -1. +1.5 6.0e-8 65504.0 0x1.8p3 -0x1.ffffffp-3 0x1.0000011p+0 +inf -inf +qnan
        -qnan +nan(0x1) -snan(0x3) +snan(0x0) -0.0 1.00048828125 1.000488281250000000000001
        1.000000059604644775390625 1.000000059604644775390625000001 1.00390625000000000000001"""
    values = ", ".join(f"{type} {literal}" for literal in literals.split())
    text = f"@all = addrspace(1) global [{len(literals.split())} x {type}] [{values}]"
    forms = [text, *libllvm.rewrite(text)]
    assert len({spirula.translate(f, extensions=["SPV_KHR_bfloat16"]).data for f in forms}) == 1


@pytest.mark.executes
def test_bytes_and_atomics_of_llvm_23():
    body = """%second = getelementptr i32, ptr addrspace(1) %data, i32 2
        %third = getelementptr i32, ptr addrspace(1) %data, i32 4
        %fourth = getelementptr i32, ptr addrspace(1) %data, i32 5
        %bytes = bitcast ptr addrspace(1) %data to b64
        %split = bitcast b64 %bytes to <8 x b8>
        %again = bitcast <8 x b8> %split to ptr addrspace(1)
        store b32 -2, ptr addrspace(1) %again
        %one = atomicrmw elementwise add ptr addrspace(1) %data,
          <2 x i32> <i32 5, i32 u0x10> monotonic
        %two = atomicrmw add ptr addrspace(1) %second, <2 x i32> <i32 -1, i32 2> monotonic
        %three = atomicrmw fmaximumnum ptr addrspace(1) %third, float f0x3F800000 monotonic
        %four = load atomic <2 x i16>, ptr addrspace(1) %data monotonic, align 4
        store atomic <2 x i16> %four, ptr addrspace(1) %fourth monotonic, align 4"""
    text = kernel(body, 'target datalayout = "e-i64:64"')
    assert run(text, [0, 1, 2, 3, 0x7FC00000, 0]) == [3, 17, 1, 5, 0x3F800000, 3]


def test_a_device_global_as_dpcpp_asks_for_it():
    flags = ["--spirv-ext=-all,+SPV_INTEL_global_variable_decorations"]
    module = llvm_spirv.translate(flags, (PRODUCERS / "sycl_device_global.ll").read_bytes())
    assert b"SPV_INTEL_global_variable_decorations" in module and b"host_access" not in module
    assert "@counter" in tools.llvm_dis(tools.llvm_spirv(module, ["-r"]))
    assert '!{i32 6147, i32 2, !"counter"}' in spirula.translate(module, "llvm").text
