"""OpenCL C and C++ for OpenCL as input."""

import re

import pytest

import spirula
from clangs import clang_at
from hosts import kernel_host
from kernels import KERNELS
from referees import tools
from referees.launch import compare
from spirula.frontend.clang import HEADERS
from spirula.frontend.compiler import compile_source
from spirula.options import make_options
from spirula.result import Request

pytestmark = pytest.mark.usefixtures("clang")
every_clang = pytest.mark.parametrize("version", [14, 19, 22, "zig"])

SAXPY = """
kernel void saxpy(global float *y, global const float *x, float factor) {
    size_t i = get_global_id(0);
    y[i] += factor * x[i];
}
"""
RECURSIVE = "int fib(int n) {\n\treturn n < 2 ? n : /* é */ fib(n - 1) * fib(n - 2);\n}\n"
CALLS_FIB = "kernel void k(global int *p) { *p = fib(*p); }\n"


def storing(value, before=""):
    return f"{before}\nkernel void main_kernel(global uint *p) {{ *p = {value}; }}\n"


def stored(source, **options):
    """The constant that a kernel of `storing` writes."""
    text = spirula.translate(source, "llvm", **options).text
    return int(re.search(r"store i32 (-?\d+)", text)[1])


def refusal(source, kind=spirula.Unsupported, **options):
    with pytest.raises(kind) as caught:
        spirula.translate(source, "wgsl", **options)
    return caught.value.diagnostics


@pytest.mark.executes
@every_clang
def test_realistic_kernels_give_pocls_results_with_no_flags(version, long_run):
    for name in KERNELS if long_run else ["hash_set", "dual_numbers"]:
        kernel = KERNELS[name]
        found = kernel_host.run(kernel.source, kernel.launch, "dawn", clang=clang_at(version))
        compare(found, kernel.expected, kernel.launch.tolerance)


@every_clang
def test_a_variable_that_one_work_item_has_set_may_be_broadcast(version):
    source = """kernel void k(global int *p) {
        int first;
        if (get_local_id(0) == 0) first = atomic_inc(p);
        p[get_global_id(0) + 1] = work_group_broadcast(first, 0);
    }"""
    text = spirula.translate(source, "llvm", std="CL2.0", clang=clang_at(version)).text
    assert "br i1" in text


def test_every_target():
    tools.spirv_val_opencl(spirula.translate(SAXPY).data)
    tools.spirv_val(spirula.translate(SAXPY, "vulkan").data, "vulkan1.1")
    tools.opt_verify(spirula.translate(SAXPY, "llvm").data)
    assert "BuiltInGlobalInvocationId" in spirula.translate(SAXPY, "llvm", builtins="spirv").text
    assert "saxpy" in spirula.translate(SAXPY, "tree").text


@every_clang
def test_arguments_keep_their_names_and_types(version):
    result = spirula.translate(SAXPY, "wgsl", clang=clang_at(version))
    (entry,) = result.reflection["entryPoints"]
    assert [each["source"]["name"] for each in entry["arguments"]] == ["y", "x", "factor"]
    assert '!"float*", !"float*", !"float"' in spirula.translate(SAXPY, "llvm").text
    assert not result.warnings


def test_debug_information_is_written_only_on_request():
    assert "OpLine" not in spirula.translate(SAXPY).text
    assert "DebugLocalVariable" in spirula.translate(SAXPY, debug_format="opencl").text


@every_clang
def test_an_inline_helper_has_a_body(version):
    helper = "__attribute__((noinline)) inline uint twice(uint x) { return 2 * x; }"
    result = spirula.translate(storing("twice(*p)", helper), "wgsl", clang=clang_at(version))
    assert "fn twice(" in result.text


@every_clang
def test_each_family_of_builtins_is_declared(version):
    old = "vload4(0, p).y + atomic_inc(p) + fract(1.5f, (global float *)p)"
    old += " + vload_half(0, (global half *)p)"
    spirula.translate(storing(old), std="CL1.2", clang=clang_at(version))
    new = "get_sub_group_id() + sub_group_shuffle(*p, 1) + work_group_any(*p) + ctz(*p)"
    new += " + atomic_load((global atomic_uint *)p) + vload2(0, p).x"
    for std in ("CL2.0", "CL3.0", "CLC++2021"):
        spirula.translate(storing(new), std=std, clang=clang_at(version))


def test_the_headers_constants_are_those_of_clangs_own():
    with open(f"{HEADERS}/opencl.h") as header:
        names = re.findall(r"(?m)^#define ([A-Z]\w+) |^  (memory_\w+) =", header.read())
    names = [macro or enumerator for macro, enumerator in names]
    # A NaN may have any payload, and clang's header lacks the last.
    names = [n for n in names if not re.match("NAN|NULL|CLK_NULL_|CLK_UNORM_INT_101010_2", n)]
    source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    source += "".join(f"constant __typeof__({name}) is_{name} = {name};\n" for name in names)
    ours = compile_source("a.cl", source.encode(), "opencl", make_options(std="CL3.0")).bitcode
    texts = tools.llvm_dis(ours), tools.clang(22, source, ["-cl-std=CL3.0"])
    found, wanted = (re.findall(r"@(is_\w+) = .* constant (.*?),", text) for text in texts)
    assert found == wanted and len(found) == len(names) > 150


def test_no_vendors_extension_is_claimed():
    chooses = "#if defined(cl_intel_subgroups) || defined(cl_amd_media_ops)\n#error\n#endif"
    assert stored(storing("cl_khr_fp16", chooses), std="CL3.0") == 1


def test_the_standard():
    assert stored(storing("__OPENCL_C_VERSION__", "typedef int pipe;")) == 120
    assert stored(storing("__OPENCL_C_VERSION__ + 0 * memory_order_relaxed")) == 300
    assert stored(storing("__OPENCL_C_VERSION__"), std="cl2.0") == 200
    assert "CL1.2, CL2.0" in refusal(SAXPY, std="c99")[0].help


def test_the_language_comes_from_the_caller_the_suffix_or_the_text(tmp_path):
    assert stored(storing("id<7>", "template <int N> constexpr int id = N;")) == 7
    (path := tmp_path / "k.CLCPP").write_text(storing("sizeof('a')"))
    assert stored(path) == 1
    assert stored(path, language="opencl") == 4
    # As everywhere, a module is known by its content.
    (path := tmp_path / "k.cl").write_text(tools.clang(22, storing(5)))
    assert "main_kernel" in spirula.translate(path).text


@every_clang
def test_a_refusal_points_into_the_source(version, tmp_path):
    (path := tmp_path / "k.cl").write_text(RECURSIVE + CALLS_FIB)
    (found,) = refusal(path, clang=clang_at(version))
    assert str(found).splitlines()[:3] == [
        f"{path}:2:29: error: this call of 'fib' is recursive, and shaders have no stack",
        " return n < 2 ? n : /* é */ fib(n - 1) * fib(n - 2);",
        "                            ^",
    ]


def test_a_refusal_points_into_a_header(tmp_path):
    (tmp_path / "fib.h").write_text(RECURSIVE)
    (path := tmp_path / "k.cl").write_text(f'#include "fib.h"\n{CALLS_FIB}')
    for source, options in (path, {}), (path.read_text(), {"include_dirs": tmp_path}):
        (found,) = refusal(source, **options)
        assert (found.file, found.line) == (str(tmp_path / "fib.h"), 2)
        assert "fib(n - 1)" in found.excerpt


def test_what_was_compiled_can_be_translated_again_with_no_clang():
    data = (RECURSIVE + CALLS_FIB).encode()
    compiled = compile_source("k.cl", data, "wgsl", make_options())
    with pytest.raises(spirula.Unsupported, match=r"k\.cl:2:29: .*recursive"):
        Request("k.cl", data, "wgsl", {"clang": "no-such-clang"}, compiled).result()


def test_clangs_errors_are_diagnostics():
    source = 'void f(int);\nvoid f(float);\nkernel void k() { sin(1, 2); }\n#include "a: error: b"'
    found = refusal(source, spirula.InvalidInput)
    assert [(each.severity, each.file, each.line, each.column) for each in found] == [
        ("error", "<input>", 2, 6),
        ("note", "<input>", 1, 6),
        ("error", "<input>", 3, 19),
        ("error", "<input>", 4, 10),
    ]
    assert found[0].excerpt == "void f(float);"
    assert (found[3].message, found[3].help) == (
        "'a: error: b' file not found",
        "give its folder with -I",
    )


def test_clangs_warnings_are_passed_on():
    (warning,) = spirula.translate(storing("(uchar)1 + 1.5f; p[1] == 2"), "wgsl").warnings[-1:]
    assert "unused" in warning.message and warning.line == 2


def test_macros_stay_text():
    assert stored(storing("N + FLAG + ON"), defines={"N": 40, "FLAG": None, "ON": True}) == 42
    assert stored(storing("F(3)"), defines="F(x)=x * 2") == 6
    for text in "a b", "it's", '\\"', "-o x", "@file", "$HOME `id`", "é":
        length = len(text.replace('\\"', '"').encode())
        assert stored(storing("sizeof(S) - 1"), defines={"S": f'"{text}"'}) == length
    assert stored(storing("N"), defines=["N=-3"]) == -3


@pytest.mark.parametrize("macro", ["@flags", "-fsyntax-only", "", "=1", "A B", "A=1\nB"])
def test_what_is_no_macro_is_an_error(macro):
    with pytest.raises(ValueError, match="a macro is NAME or NAME=VALUE"):
        spirula.translate(SAXPY, defines=[macro])


def test_more_flags_go_to_clang():
    assert stored(storing("sizeof(0.5)"), clang_flags="-cl-single-precision-constant") == 4
    (found,) = refusal(SAXPY, spirula.InvalidInput, clang_flags=["-fno-such-flag"])
    assert "-fno-such-flag" in found.message and "--clang-flag" in found.help


def test_options_for_a_source_warn_on_other_input():
    (warning,) = spirula.translate(tools.clang(22, SAXPY), defines=["N"]).warnings
    assert warning.message == "-D has no effect on LLVM IR that goes to opencl"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_source_as_an_editor_saves_it(encoding, end):
    source = storing("N", "// Größe\n#define N \\\n 7")
    assert stored(source.replace("\n", end).encode(encoding)) == 7
