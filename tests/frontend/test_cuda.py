"""CUDA and HIP as input: whole files, the names of kernels, and what is refused."""

import numpy as np
import pytest

import spirula
from clangs import clang_at
from hosts import cuda_host
from referees import opencl
from referees.launch import Buffer, Value

WHOLE_FILE = """
#include <cstdio>
#include <vector>
#include <cuda_runtime.h>

namespace ns {
template <class T, int N> __global__ void fill(T *out) { out[threadIdx.x] = N; }
}
__global__ void scale(float *x) { x[threadIdx.x] *= 2; }
__global__ void scale(int *x, int by) { x[threadIdx.x] *= by; }

int main() {
  std::vector<float> host(4);
  float *device;
  if (cudaMalloc(&device, 16) != cudaSuccess) puts(cudaGetErrorString(cudaGetLastError()));
  ns::fill<float, 3><<<1, dim3(4), 0, cudaStreamPerThread>>>(device);
  scale << <1, 4>> > (device);
  return cudaMemcpy(host.data(), device, 16, cudaMemcpyDeviceToHost);
}
"""
HIP = """
#include <hip/hip_runtime.h>
__global__ void ids(unsigned *out) { out[hipThreadIdx_x] = __shfl_xor(threadIdx.x, 1); }
int main() {
  unsigned *out;
  hipMalloc(&out, 16);
  hipLaunchKernelGGL(ids, dim3(1), dim3(4), 0, 0, out);
  return hipDeviceSynchronize() != hipSuccess;
}
"""
REFUSED = """#include <cooperative_groups.h>
#include <mma.h>
using namespace nvcuda::wmma;
namespace cg = cooperative_groups;
__device__ int elsewhere(int);
#define K(name) __global__ void name(float *p, float (*f)(float4))
K(tensor) { fragment<accumulator, 16, 16, 16, float> c; load_matrix_sync(c, p, 16); }
K(grid) { cg::this_grid().sync(); }
K(tile) { cg::tiled_partition<64>(cg::this_thread_block()).sync(); }
K(heap) { *(float **)p = new float[4]; }
K(pointer) { *p = f({}); }
K(missing) { *p = elsewhere(1); }
K(bessel) { *p = j0f(*p); }
K(ptx) { asm volatile("cp.async.wait_all;"); }
K(modifier) { asm("add.cc.u32 %0, %0, 1;" : "+r"(*(int *)p)); }
K(operand) { asm("mov.u32 %0, %%smid;" : "=r"(*(int *)p)); }
K(rounding) { *p = __fadd_rd(*p, 1); }
K(timing) { *p = clock64(); }
K(format) { printf((char *)p); }
K(fine) { *p = 1; }
"""
REASONS = {
    "tensor": "'wmma.load.sync' is for tensor cores",
    "grid": "a sync of the whole grid",
    "tile": "a barrier for some of a block's threads",
    "heap": "allocating memory",
    "pointer": "a function pointer",
    "missing": "'elsewhere' is declared but not defined",
    "bessel": "'j0f' of CUDA's math library",
    "ptx": "'cp.async.wait_all'",
    "modifier": "'add.cc.u32'",
    "operand": "'%smid'",
    "rounding": "rounds arithmetic to nearest",
    "timing": "no clock",
    "format": "the format of printf",
}
PRINTING = r"""
__global__ void k(float *x) {
  printf("%d%% %.1f %lld %s %c\n", 5, x[0], -(1ll << 40), x[0] < 0 ? "low" : "high", 'a');
}
"""


def names(result):
    return [entry["source"]["name"] for entry in result.reflection["entryPoints"]]


@pytest.mark.parametrize("clang", [19, 22, "zig"])
def test_a_whole_file_parses_and_its_kernels_have_their_names(clang):
    result = spirula.translate(WHOLE_FILE, "wgsl", clang=clang_at(clang))
    assert sorted(names(result)) == ["ns::fill<float, 3>", "scale(float*)", "scale(int*, int)"]


@pytest.mark.executes
def test_an_instance_has_the_name_that_it_is_asked_for_by(clang):
    launch = cuda_host.launch("ns::fill<short,2+5>", 1, 2, Buffer(np.zeros(2, "i2")))
    module = spirula.translate(WHOLE_FILE, entry=launch.entry).data
    assert opencl.run(module, launch)[0].tolist() == [7, 7]


def test_an_instance_that_cannot_be_made_is_refused(clang):
    with pytest.raises(spirula.InvalidInput, match="undeclared identifier 'other'"):
        spirula.translate("__global__ void k() {}", instances=["other<int>"])


@pytest.mark.executes
def test_hip(clang):
    launch = cuda_host.launch("ids", 1, 4, Buffer(np.zeros(4, "u4")))
    assert opencl.run(spirula.translate(HIP).data, launch)[0].tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("kernel", REASONS)
def test_a_refusal_has_the_line_and_the_reason(kernel):
    with pytest.raises(spirula.Unsupported) as refusal:
        cuda_host.translate(REFUSED, "dawn", kernel)
    (diagnostic,) = refusal.value.diagnostics
    assert diagnostic.excerpt.startswith(f"K({kernel})") and REASONS[kernel] in diagnostic.message


def test_a_refused_kernel_spoils_no_other():
    assert names(cuda_host.translate(REFUSED, "dawn", "fine")) == ["fine"]


def test_a_launch_from_the_device_is_refused(clang):
    source = "__global__ void inner() {}\n__global__ void outer() { inner<<<1, 1>>>(); }"
    with pytest.raises(spirula.Error, match=r"(?s):2:.*a launch from the device"):
        spirula.translate(source)


def test_printf_takes_c_s_lengths_and_keeps_a_float_a_float():
    bindings = cuda_host.translate(PRINTING, "dawn").reflection["bindings"]
    (format,) = bindings[-1]["source"]["formats"]
    assert format["text"] == "%d%% %.1f %ld %s %c\n"
    assert [each["type"] for each in format["arguments"]] == ["u32", "f32", "u64", "string", "u32"]
    cuda_host.translate(PRINTING, "opencl")


@pytest.mark.executes
def test_an_opencl_host_reaches_variables_through_kernels():
    source = "__constant__ int by[2]; __device__ int sum = 5; "
    source += "__global__ void add(int at) { sum += by[at]; }"
    launches = [
        cuda_host.launch("write.by", 1, 1, Buffer(np.int32([10, 20]))),
        cuda_host.launch("add", 1, 1, Value(np.int32(1))),
        cuda_host.launch("read.sum", 1, 1, Buffer(np.int32([0]))),
    ]
    answers = opencl.run_all(cuda_host.translate(source, "opencl").data, launches)
    assert answers[2][0].tolist() == [25]


def test_what_clang_makes_of_nvidias_headers():
    """Its atomics claim an order, and cooperative groups leave a register's read that is unused."""
    text = """target triple = "nvptx64-nvidia-cuda"
    define ptx_kernel void @k(ptr %p, ptr %data) {
      %unused = call i32 asm "mov.u32 $0, %reserved_smem_offset_1;", "=r"()
      store i32 1, ptr %data
      %swap = cmpxchg ptr %p, i32 0, i32 1 ORDER
      %found = extractvalue { i32, i1 } %swap, 0
      %place = getelementptr i32, ptr %data, i32 %found
      %seen = load i32, ptr %place
      store i32 %seen, ptr %data
      ret void
    }"""
    assert spirula.translate(text.replace("ORDER", "seq_cst seq_cst"), "wgsl").text
    with pytest.raises(spirula.Unsupported, match="relaxed"):
        spirula.translate(text.replace("ORDER", "acq_rel acquire"), "wgsl")
