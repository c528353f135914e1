"""Memory that a kernel only reads, and that the host or another argument changes."""

import pytest

import spirula
from referees import tools

READER = """target triple = "spirv64"
@w = addrspace({space}) {words} [2 x i32] {value}
define spir_kernel void @main_kernel(ptr addrspace(1) %d) {{
  %x = load i32, ptr addrspace({space}) @w
  store i32 %x, ptr addrspace(1) %d
  ret void
}}"""


def variables(module):
    sources = [
        each["source"] for each in spirula.translate(module, to="wgsl").reflection["bindings"]
    ]
    return [source for source in sources if source["kind"] == "variable"]


@pytest.mark.parametrize("space", [1, 2])
@pytest.mark.parametrize("words", ["constant", "global"])
@pytest.mark.parametrize("value", ["zeroinitializer", "[i32 7, i32 8]"])
def test_what_the_host_fills_stays_bound_through_kernel_spirv(space, words, value):
    words = f"externally_initialized {words}"
    source = READER.format(space=space, words=words, value=value).encode()
    kernel = spirula.translate(source, to="opencl").data
    tools.spirv_val(kernel, "opencl2.2")
    assert len(variables(source)) == 1
    assert variables(kernel) == variables(source)


@pytest.mark.parametrize(("space", "words"), [(1, "constant"), (1, "global"), (2, "global")])
def test_an_exported_table_takes_no_binding(space, words):
    source = READER.format(space=space, words=words, value="[i32 7, i32 8]").encode()
    assert not variables(spirula.translate(source, to="opencl").data)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("type", "read", "kept"),
    [
        ("uint", "*flag", " Volatile"),
        ("uchar", "*flag", " Volatile"),
        ("atomic_uint", "atomic_load_explicit(flag, memory_order_relaxed)", "OpAtomicLoad"),
    ],
)
def test_a_word_that_may_be_written_through_another_argument_is_read_anew(type, read, kept, level):
    source = f"""kernel void k(volatile global {type} *flag, global uint *b) {{
        if (get_group_id(0) == 0) atomic_xchg(b, 1); else while ({read} == 0) {{}}
    }}"""
    module = tools.clang(22, source, [level, "-cl-std=CL2.0"])
    result = spirula.translate(module, to="vulkan")
    tools.spirv_val(result.data, "vulkan1.1")
    assert kept in result.text
    # WebGPU lets no buffer be bound twice if it is written.
    assert "var<storage> flag" in spirula.translate(module, to="wgsl").text
