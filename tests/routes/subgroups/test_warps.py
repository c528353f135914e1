"""CUDA's warps on every target, held against the referee that runs CUDA on the host."""

import numpy as np
import pytest

import spirula
from generators.warps import Program, source_of
from hosts import cuda_host, kernel_host
from referees import cuda, opencl, tools, webgpu
from referees.launch import Buffer
from spirula.result import Request


def pytest_generate_tests(metafunc):
    if "seeds" in metafunc.fixturenames:
        count, batch = (500, 10) if metafunc.config.getoption("--long") else (2, 2)
        metafunc.parametrize("seeds", [range(at, at + batch) for at in range(0, count, batch)])


def run_all(source, launches, runtime):
    result = cuda_host.translate(source, runtime)
    if runtime == "opencl":
        return opencl.run_all(result.data, launches)
    return [kernel_host.execute(result, launch, runtime) for launch in launches]


def check(source, launches, runtimes):
    expected = cuda.run_all(source, launches)
    for runtime in runtimes:
        answers = run_all(source, launches, runtime)
        for launch, found, wanted in zip(launches, answers, expected, strict=True):
            assert found[0].tolist() == wanted[0].tolist(), (launch.entry, runtime)
    return expected


@pytest.mark.executes
def test_generated(seeds):
    programs = list(map(Program, seeds))
    launches = [cuda_host.launch(p.name, 2, p.block, Buffer(p.words)) for p in programs]
    runtimes = ["opencl", kernel_host.RUNTIMES[seeds[0] // len(seeds) % 3]]
    check(source_of(programs), launches, runtimes)


SOURCE = """
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__device__ __attribute__((noinline)) unsigned warp_sum(unsigned x) {
    for (int step = warpSize / 2; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
    return x;
}
#define KERNEL(name, ...) extern "C" __global__ void name(unsigned *data) { \\
    __shared__ unsigned part[32]; \\
    unsigned id = threadIdx.x, x = data[id]; __VA_ARGS__; data[id] = x; }
KERNEL(plain, x = warp_sum(x) + __syncthreads_count(x & 1) + __reduce_max_sync(~0u, x);
    __syncwarp())
KERNEL(tiles, auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    x = tile.shfl_xor(x, 3) + tile.ballot(x & 1))
KERNEL(guarded, if (id / 32 == 1) return; x = warp_sum(x))
KERNEL(two_stages, x = warp_sum(x); part[id / 32] = x; __syncthreads();
    if (id < 32) x = __shfl_sync(~0u, id < 3 ? part[id] : 0, 2); __syncthreads(); x = warp_sum(x))
KERNEL(chosen, unsigned mask = __ballot_sync(~0u, x & 1);
    if (x & 1) x = __shfl_sync(mask, x, __ffs(mask) - 1) + __activemask())
KERNEL(two_places, if (x & 1) x = warp_sum(x) + 1; else x = 2 * warp_sum(x * 3))
KERNEL(by_turns, for (int n = 3 * gridDim.x; n; n--)
    if ((id / 32 + n) % 2) x += __shfl_xor_sync(~0u, x, n))
KERNEL(leaving, if (id >= 70) return; x = __ballot_sync(~0u, x & 2) + __syncthreads_count(1))
"""
# Whether each is emulated with plain barriers, and whether it runs on a device's 32 lanes.
FORMS = {
    "plain": (True, True),
    "tiles": (True, True),
    "guarded": (False, True),
    "two_stages": (False, True),
    "chosen": (False, True),
    "two_places": (False, False),
    "by_turns": (False, False),
    "leaving": (False, False),
}
WORDS = np.random.RandomState(0).randint(0, 1000, 96).astype("u4")


@pytest.mark.executes
def test_common_patterns():
    """lavapipe has no 32 lanes, so the native shader gets them by being emulated in its turn."""
    launches = [cuda_host.launch(name, 1, 96, Buffer(WORDS)) for name in FORMS]
    expected = check(SOURCE, launches, ["opencl"])
    made = cuda_host.compiled(SOURCE)
    for name, (wanted,) in zip(FORMS, expected, strict=True):
        settings = {"entry": name, "local_size": [96], "sub_group_size": 32}
        emulated, native = [
            Request("k.cu", SOURCE.encode(), "vulkan", settings | more, made).result()
            for more in ({}, {"features": ["subgroups"]})
        ]
        is_in_step = {"kind": "barrier-made-uniform"} not in emulated.reflection["adaptations"]
        is_native = native.reflection["entryPoints"][0].get("subgroupSize") == 32
        assert (is_in_step, is_native) == FORMS[name], name
        tools.spirv_val(native.data, "vulkan1.1")
        text = spirula.translate(native.data, "wgsl", sub_group_size=32).text
        assert webgpu.run_words("dawn", text, WORDS.tolist(), name) == wanted.tolist(), name


def test_each_thread_has_its_own_copy_of_an_argument():
    source = """struct Pair { int n[2]; };
        __global__ void k(Pair p) { p.n[threadIdx.x & 1] = 0; if (p.n[0]) __syncwarp(); }"""
    assert "resume_at" in cuda_host.translate(source, "opencl").text


def test_a_recursive_function_cannot_wait():
    source = """__device__ int f(int n) { __syncthreads(); return n < 2 ? n : f(n - 1) * f(n - 2); }
        __global__ void k(int *p) { *p = f(*p); }"""
    with pytest.raises(spirula.Unsupported, match="recursive, and waits for others"):
        cuda_host.translate(source, "opencl")
