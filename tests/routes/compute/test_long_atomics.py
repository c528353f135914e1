"""Atomics on 64 bits, which Vulkan has with `--feature int64`."""

import numpy as np
import pytest

import spirula
from hosts import kernel_host
from referees import opencl, tools
from referees.launch import Buffer, Launch

PRELUDE = """#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
"""
SOURCE = """
kernel void k(global ulong *whole, global uint *mixed) {
    local ulong sums[2];
    uint id = get_global_id(0);
    ulong x = (id + 1) * 0x9E3779B97F4A7C15ul;
    if (get_local_id(0) < 2) sums[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_add(&sums[id & 1], x);
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_xor(whole, x); atom_sub(whole + 1, sums[id & 1]); atom_max(whole + 2, x);
    atom_min((global long *)whole + 3, (long)x); atom_inc(whole + 4);
    atom_xchg(whole + 5, 1ul << 40);
    ulong seen = 0, guess;
    do {
        guess = seen;
        seen = atom_cmpxchg(whole + 6, guess, as_ulong(as_double(guess) + (id + 0.5)));
    } while (seen != guess);
    atom_add((global ulong *)mixed + (id & 1), x);
    atomic_add(mixed + 4, (uint)x);
    mixed[5 + id] = id;
}"""


def translate(source, level="-O2"):
    module = tools.clang(19, PRELUDE + source, [level])
    return kernel_host.translate(module, "vulkan", features=["int64"])


@pytest.mark.executes
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_each_operation(level):
    whole = np.array([0, 0, 0, 0, 0xFFFFFFFE, 0, 0], "u8")
    launch = Launch("k", (64,), (16,), [Buffer(whole), Buffer(np.zeros(69, "u4"))])
    result = translate(SOURCE, level)
    got = kernel_host.execute(result, launch, "vulkan")
    wanted = opencl.run(PRELUDE + SOURCE, launch)
    assert [each.tolist() for each in got] == [each.tolist() for each in wanted]
    assert len(result.reflection["bindings"]) == 2
    features = ["shaderBufferInt64Atomics", "shaderInt64", "shaderSharedInt64Atomics"]
    assert result.reflection["features"] == features


@pytest.mark.executes
def test_a_private_one_needs_no_feature():
    text = """target triple = "spir64"
    define spir_kernel void @main_kernel(ptr addrspace(1) %data) {
      %own = alloca i64
      store i64 4294967295, ptr %own
      %old = atomicrmw add ptr %own, i64 3 monotonic
      %new = load i64, ptr %own
      store i64 %new, ptr addrspace(1) %data
      ret void
    }"""
    assert kernel_host.run_words(text, [0, 0], "wgpu") == [2, 1]


def test_both_views_of_a_buffer_are_aliased():
    source = "kernel void k(global uint *restrict p) { atom_add((global ulong *)p, p[2]); }"
    result = translate(source)
    assert tools.spirv_dis(result.data).count(" Aliased") == 2
    assert result.reflection["features"] == ["shaderBufferInt64Atomics", "shaderInt64"]


def test_local_memory_has_one_view():
    source = """kernel void k(global uint *out, local uint *p) {
        atom_add((local ulong *)p, 1); *out = p[*out];
    }"""
    with pytest.raises(spirula.Unsupported, match="other widths"):
        translate(source)
