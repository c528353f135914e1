"""CUDA's kernels are launched in CUDA's words, from Python and from a page."""

import contextlib
import io
import re

import numpy as np
import pytest

import spirula
from hosts import page_host
from hosts.program_host import in_worker

SOURCE = r"""
#include <cassert>
#include <cstdio>
#include <cuda_fp16.h>
__constant__ float weights[2] = {1, 2};
namespace stats { __device__ unsigned calls; }
static __device__ int hidden = 40;
__device__ int next() { static int count = 7; return count++; }

template <class T, int N> __global__ void fill(T *out) {
    out[blockIdx.y * blockDim.x + threadIdx.x] = N * weights[1];
    atomicAdd(&stats::calls, 1);
}
__global__ void scale(float *p) { *p *= weights[0]; }
__global__ void scale(int *p) { *p = ++hidden + 100 * next(); }
namespace ns {
__global__ void types(float3 *out, const unsigned long long *in, float3 v, __half h, bool b) {
    out[1] = make_float3(v.z + *in, __half2float(h), b + hidden + 100 * next());
}
}
__global__ void checked(int *p, int lines) {
    for (int i = 0; i < lines; i++) printf("%d:%.1f ", threadIdx.x, 0.5f * i);
    assert(p[threadIdx.x] % 2 == 0);
    p[threadIdx.x] /= 2;
}
"""
FAILED = r"<input>:23: .*checked.*thread: \[2,0,0\] Assertion `p\[threadIdx.x\] % 2 == 0` failed"


@in_worker
def test_names_types_and_variables():
    program = spirula.Program(SOURCE)
    assert list(program) == ["scale(float*)", "scale(int*)", "ns::types", "checked"]
    fill = program["fill<int,5>"]
    program.variable("weights", "f4").write([3, 4])
    floats, ints = np.ones(1, "f4"), np.zeros(7, "i4")
    program["scale(float*)"](floats, grid=1, block=1)
    fill(ints, grid=(1, 2), block=3)
    assert (floats.tolist(), ints.tolist()) == ([3], [20] * 6 + [0])
    assert program.variable("stats::calls", "u4").numpy().tolist() == [6]

    out, types = np.zeros((2, 3), "f4"), program["ns::types"]
    program["scale(int*)"](ints, grid=1, block=1)
    types(out, np.uint64([10]), (1, 2, 3), 0.25, True, grid=1, block=1)
    assert (ints[0], out[1].tolist()) == (741, [13, 0.25, 842])
    with pytest.raises(TypeError, match=r"'in'.*uint64, and got an array of int32"):
        types(out, ints, (1, 2, 3), 0.25, True, grid=1, block=1)
    with pytest.raises(KeyError, match="a template needs its arguments"):
        program["fill"]
    with pytest.raises(spirula.Unsupported, match=r"static variables.*\n.*instances="):
        program["fill<int, 6>"]


@in_worker
def test_instances_are_compiled_as_they_are_asked_for():
    source = "__device__ int sum; template <int N> __global__ void add(int *p) { *p = sum += N; }"
    program, out = spirula.Program(source), np.zeros(1, "i4")
    for name in ("add<1>", "add<20>", "add<1>"):
        program[name](out, grid=1, block=1)
    assert (out[0], sorted(program)) == (22, ["add<1>", "add<20>"])
    with pytest.raises(spirula.InvalidInput, match="undeclared identifier 'sub'"):
        program["sub<5>"]


@in_worker
def test_types_that_the_accesses_do_not_tell():
    source = """template <class T> struct Pair { T a, b; };
    struct Twice { __device__ int operator()(int x) const { return 2 * x; } };
    extern "C" __global__ void k(float *sum, bool *is, Pair<int> *pairs, Twice twice) {
        atomicAdd(sum, *is ? twice(pairs[threadIdx.x].b) : 0);
    }"""
    kernel = spirula.Program(source)["k"]
    right = {"sum": np.zeros(1, "f4"), "is": np.ones(1, bool), "pairs": np.int32([1, 2])}
    for name in right:
        with pytest.raises(TypeError, match=f"'{name}'.*float64"):
            kernel(*(right | {name: np.ones(2)}).values(), (), grid=1, block=1)
    kernel(*right.values(), (), grid=1, block=1)
    assert right["sum"][0] == 4


@in_worker
def test_a_failed_assertion_raises():
    checked, printed = spirula.Program(SOURCE)["checked"], io.StringIO()
    data = np.int32([2, 4, 5])
    with contextlib.redirect_stdout(printed):
        with pytest.raises(spirula.KernelError, match=FAILED + r"\. \(1 in all"):
            checked(data, 1, grid=1, block=3)
        assert data.tolist() == [1, 2, 5]
        checked(data[1:], 2, grid=1, block=1)
        *unordered, first, second = printed.getvalue().split()
        assert (sorted(unordered), first, second) == (["0:0.0", "1:0.0", "2:0.0"], "0:0.0", "0:0.5")
        with pytest.raises(spirula.KernelError, match="would have been lost"):
            checked(data, 90_000, grid=1, block=1)


@pytest.mark.executes
def test_in_a_page(page):
    script = """
    const ints = new Int32Array(3), printed = [], failure = call => call.then(() => "ran", String);
    await m.writeVariable("weights", Float32Array.of(3, 4));
    await m.kernels["fill<int, 5>"](ints, {grid: [1, 2], block: 1});
    const [calls] = await m.readVariable("stats::calls", new Uint32Array(1));
    ints[2] = 5;
    const print = text => printed.push(text);
    const failed = await failure(m.checked(ints, 1, {grid: 1, block: 3, print}));
    const lost = await failure(m.checked(ints.slice(2), 90000, {grid: 1, block: 1, print}));
    return [[...ints], calls, printed[0].split(" ").sort(), printed[1].slice(-27), failed, lost];"""
    *answers, failed, lost = page.evaluate(SOURCE, script, instances=["fill<int, 5>"])
    lines = ["", "0:0.0", "1:0.0", "2:0.0"]
    assert answers == [[10, 10, 5], 2, lines, "[printf buffer overflowed]\n"]
    assert re.match(f"KernelError: {FAILED}", failed)
    assert "would have been lost" in lost


@pytest.mark.executes
def test_a_page_must_size_shared_memory(page):
    source = """struct Empty {};
    __global__ void k(int *p, Empty) { extern __shared__ int s[]; s[*p] = 5; *p = s[2]; }"""
    script = """const p = Int32Array.of(2), range = {grid: 1, block: 1};
    const message = await m.k(p, [], range).catch(String);
    await m.k(p, [], {...range, shared: 12});
    return [p[0], message];"""
    number, message = page.evaluate(source, script)
    assert number == 5
    assert "needs its bytes as shared" in message


def test_a_module_of_templates_needs_an_instance():
    with pytest.raises(spirula.Unsupported, match="--instance"):
        page_host.module("template <int N> __global__ void k(int *p) { *p = N; }")


IMAGES = """texture<float> table;
__global__ void k(cudaSurfaceObject_t to, cudaSurfaceObject_t from, cudaTextureObject_t picture) {
    int x = threadIdx.x;
    float sum = surf2Dread<uchar4>(from, 4 * x, 0).y + tex2D<float>(picture, x + 1, 0.5f);
    surf2Dwrite(sum + tex1Dfetch(table, x), to, 4 * x, 0);
}"""


@in_worker
def test_textures_and_surfaces():
    kernel, out = spirula.Program(IMAGES)["k"], np.zeros((1, 2), "f4")
    colours = np.arange(8, dtype="u1").reshape(1, 2, 4)
    others = np.float32([[10, 20]]), np.float32([100, 200]), spirula.Sampler(filter="linear")
    kernel(out, colours, *others, grid=1, block=2)
    assert out.tolist() == [[116, 225]]
    with pytest.raises(TypeError, match=r"'from'.*texels of 4 bytes"):
        kernel(out, colours.astype("u4"), *others, grid=1, block=2)


@pytest.mark.executes
def test_textures_and_surfaces_in_a_page(page):
    script = """
    const row = data => ({data, width: 2}), out = new Float32Array(2), range = {grid: 1, block: 2};
    const floats = (...all) => row(Float32Array.from(all));
    const others = [floats(10, 20), floats(100, 200), {filter: "linear"}];
    await m.k(row(out), row(Uint8Array.of(0, 1, 2, 3, 4, 5, 6, 7)), ...others, range);
    const wrong = m.k(row(out), row(new Uint32Array(8)), ...others, range);
    return [[...out], await wrong.catch(String)];"""
    out, message = page.evaluate(IMAGES, script, image_formats={"table": "r32float"})
    assert out == [116, 225]
    assert "texels of 4 bytes" in message
