"""What only the host knows is asked of it, and what a kernel requires is not dropped."""

import re

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import pipelines, tools, vulkan, webgpu
from referees.launch import Buffer, Launch, Local, on_words
from referees.outcomes import Rejected


def compiled(source, level="-O2"):
    return tools.clang(22, source, [level, "-cl-std=CL2.0", "-cl-kernel-arg-info"])


# Required overrides

SEVERAL = """
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void reverse(global uint *data, local uint *scratch) {
    uint id = get_local_id(0);
    scratch[id] = data[id], scratch[4000 + id] = data[4 + id];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[id] = scratch[4003 - id], data[4 + id] = scratch[3 - id];
}
kernel void open(global uint *data) { data[get_global_id(0)] = 9; }
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void dimensions(global uint *data) { data[get_global_id(0)] = get_work_dim(); }"""


@pytest.mark.executes
@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_each_kernel_needs_its_own_overrides_and_no_others(stack):
    result = kernel_host.translate(compiled(SEVERAL), stack)
    assert [each["id"] for each in result.reflection["overrides"] if "required" in each] == [
        0,
        3,
        4,
    ]
    job = pipelines.on_words(range(8), 1)
    for entry, constants, expected in [
        ("reverse", {3: 16016}, [7, 6, 5, 4, 3, 2, 1, 0]),
        ("open", {0: 3}, [9, 9, 9, 3, 4, 5, 6, 7]),
        ("dimensions", {4: 1}, [1, 1, 1, 1, 4, 5, 6, 7]),
    ]:
        answer = webgpu.run(stack, [pipelines.Stage(result.text, entry, constants)], job)
        assert answer[0, 0].tolist() == expected
        with pytest.raises(Rejected, match="overridable constant"):
            webgpu.run(stack, [pipelines.Stage(result.text, entry)], job)


@pytest.mark.executes
def test_an_unset_local_size_is_large_enough_on_vulkan():
    result = kernel_host.translate(compiled(SEVERAL), "vulkan")
    answer = vulkan.run([pipelines.Stage(result.data, "reverse")], pipelines.on_words(range(8), 1))
    assert answer[0, 0].tolist() == [7, 6, 5, 4, 3, 2, 1, 0]


# HIP's variables

HIP = """
    target triple = "spirv64"
    {}
    declare spir_func i64 @_Z12get_local_idj(i32)
    declare spir_func void @_Z7barrierj(i32) convergent
    define spir_kernel void @other(ptr addrspace(1) %a, ptr addrspace(1) %b) {{ ret void }}
    define spir_kernel void @main_kernel(ptr addrspace(1) %data) {{
      %id = call spir_func i64 @_Z12get_local_idj(i32 0)
      %word = getelementptr i32, ptr addrspace(1) %data, i64 %id
      %value = load i32, ptr addrspace(1) %word, align 4
      {}
      store i32 %result, ptr addrspace(1) %word, align 4
      ret void
    }}"""


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
@pytest.mark.parametrize("through_spirv", [False, True])
def test_extern_shared_arrays_are_one_memory_that_the_host_sizes(through_spirv, runtime):
    externs = """
        @words = external addrspace(3) global [0 x i32], align 4
        @reals = external addrspace(3) global [0 x float], align 4"""
    body = """
        %mine = getelementptr [0 x i32], ptr addrspace(3) @words, i64 0, i64 %id
        store i32 %value, ptr addrspace(3) %mine, align 4
        call spir_func void @_Z7barrierj(i32 1)
        %other = sub i64 7, %id
        %theirs = getelementptr float, ptr addrspace(3) @reals, i64 %other
        %result = load i32, ptr addrspace(3) %theirs, align 4"""
    source = HIP.format(externs, body).encode()
    result = kernel_host.translate(
        spirula.translate(source).data if through_spirv else source, runtime
    )
    other, entry = result.reflection["entryPoints"]
    assert "dynamicSharedOverride" not in other
    launch, size = (
        on_words(range(8), "main_kernel", 8),
        {entry["dynamicSharedOverride"]: np.uint32(32)},
    )
    assert (
        kernel_host.execute(result, launch, runtime, constants=size)[0].tolist()
        == [*range(8)][::-1]
    )


WEIGHTED = """
    %from = getelementptr i32, ptr addrspace(1) @weights, i64 %id
    %weight = load i32, ptr addrspace(1) %from, align 4
    %result = mul i32 %value, %weight"""


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
@pytest.mark.parametrize("form", ["text", "bitcode", "spirv"])
def test_a_variable_that_the_host_fills_is_bound(form, runtime):
    variable = "@weights = addrspace(1) externally_initialized constant [2 x i32] zeroinitializer"
    source = HIP.format(variable, WEIGHTED).encode()
    if form != "text":
        source = tools.llvm_as(source) if form == "bitcode" else spirula.translate(source).data
    result = kernel_host.translate(source, runtime)
    other, entry = result.reflection["entryPoints"]
    binding = result.reflection["bindings"][entry["bindings"][-1]]
    assert binding["source"] == {"kind": "variable", "name": "weights", "size": 8}
    assert (binding["binding"], len(other["bindings"])) == (2, 2)
    launch, weights = on_words([2, 3], "main_kernel", 2), {"weights": np.uint32([10, 100])}
    assert kernel_host.execute(result, launch, runtime, variables=weights)[0].tolist() == [20, 300]


@pytest.mark.executes
def test_the_reflection_has_its_initializer():
    variable = "@weights = addrspace(1) externally_initialized global [2 x i32] [i32 5, i32 7]"
    assert kernel_host.run_words(HIP.format(variable, WEIGHTED).encode(), [2, 3], "dawn") == [
        10,
        21,
    ]


@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
def test_an_imported_variable_is_refused(target):
    source = HIP.format("@weights = external addrspace(1) constant [2 x i32]", WEIGHTED)
    with pytest.raises(spirula.Unsupported, match="'weights' is declared but not defined"):
        spirula.translate(source.encode(), to=target)


# Room for group functions

GROUPS = """
__attribute__((noinline)) uint total(uint x) { return work_group_reduce_add(x); }
kernel void open(global uint *data, local uint *bins) {
    uint id = get_local_linear_id();
    bins[id] = data[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[id] = total(bins[id ^ 1]);
}
__attribute__((reqd_work_group_size(8, 1, 1))) kernel void eight(global uint *data) {
    uint id = get_local_id(0);
    data[id] = total(data[id]) + (work_group_scan_inclusive_add((ulong)data[id] << 32) >> 32);
}"""


@pytest.mark.executes
@pytest.mark.parametrize("runtime", kernel_host.RUNTIMES)
def test_group_functions_take_one_slot_for_each_invocation(runtime):
    result = kernel_host.translate(compiled(GROUPS), runtime)
    # With the slots, this is all that WebGPU has by default.
    launch = Launch("open", (16, 4), (16, 4), [Buffer(np.ones(64, "u4")), Local(16384 - 256)])
    assert kernel_host.execute(result, launch, runtime)[0].tolist() == [64] * 64
    answer = kernel_host.execute(result, on_words([1] * 8, "eight", 8), runtime)
    assert answer[0].tolist() == list(range(9, 17))
    if runtime != "vulkan":
        assert "array<u32, 16>" in result.text


# Execution modes

SIZED = "__attribute__((intel_reqd_sub_group_size(16))) kernel void k(global uint *p) {{ {} }}"


@pytest.mark.parametrize("target", ["vulkan", "wgsl"])
@pytest.mark.parametrize("use", ["sub_group_reduce_add(*p)", "get_sub_group_local_id()"])
def test_a_required_sub_group_size_is_native_only_on_such_a_device(use, target):
    text = compiled(
        f"__attribute__((noinline)) uint f(global uint *p) {{ return {use}; }}"
        + SIZED.format("*p = f(p);")
    )
    for device, needed in [(None, None), (8, None), (16, 16)]:
        result = spirula.translate(text, to=target, features=["subgroups"], sub_group_size=device)
        assert result.reflection["entryPoints"][0].get("subgroupSize") == needed
        is_emulated = {"kind": "subgroups-emulated", "size": 16} in result.reflection["adaptations"]
        assert is_emulated == (needed is None)


def test_a_kernel_that_sees_no_sub_group_needs_no_size():
    other = "kernel void other(global uint *p) { *p = get_sub_group_local_id(); }"
    text = compiled(SIZED.format("*p = 1;") + other)
    reflection = spirula.translate(text, to="vulkan", features=["subgroups"]).reflection
    assert not reflection["adaptations"] and "subgroupSize" not in reflection["entryPoints"][0]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("i32 33", "when the program is loaded"), ("i32 5618, i32 64", "SharedLocalMemorySizeINTEL")],
)
def test_modes_that_mean_something_are_refused(mode, expected):
    source = f"""
        target triple = "spirv64"
        define spir_kernel void @k() {{ ret void }}
        !spirv.ExecutionMode = !{{!0}}
        !0 = !{{ptr @k, {mode}}}"""
    with pytest.raises(spirula.Unsupported, match=expected):
        spirula.translate(source.encode(), to="wgsl")


# Features and tables


@pytest.mark.parametrize(
    ("type", "is_needed"), [("ulong", True), ("uint", False), ("double", False)]
)
def test_wide_sub_group_operations_name_their_feature(type, is_needed):
    text = compiled(f"kernel void k(global {type} *p) {{ *p = sub_group_reduce_add(*p); }}")
    result = kernel_host.translate(text, "vulkan", features=["subgroups", "int64", "float64"])
    assert ("shaderSubgroupExtendedTypes" in result.reflection["features"]) == is_needed


def tables(count, length):
    numbers = ", ".join(map(str, range(length)))
    source = "".join(f"constant uint t{n}[] = {{{n}, {numbers}}};" for n in range(count))
    total = " + ".join(f"t{n}[*p]" for n in range(count))
    return compiled(source + f"kernel void main_kernel(global uint *p) {{ *p = {total}; }}")


@pytest.mark.executes
@pytest.mark.parametrize("stack", webgpu.STACKS)
def test_tables_stay_within_the_private_memory_that_wgsl_promises(stack):
    result = kernel_host.translate(tables(9, 255), stack)
    private = re.findall(r"var<private> \w+: array<u32, (\d+)>", result.text)
    assert (4 * sum(map(int, private)), result.warnings) == (7 * 1024, ())
    assert kernel_host.execute(result, on_words([11], "main_kernel", 1), stack)[0].tolist() == [90]


def test_no_constructor_is_longer_than_wgsl_promises():
    text = spirula.translate(tables(1, 2047), to="wgsl").text
    webgpu.validate(text)
    assert re.search(r"t0\[\w+ >> 8u?\]\[\w+ & 255u?\]", text)
    assert "2048>" not in text
