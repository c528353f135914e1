// The softmax of each row of a matrix. A block takes one row, and has a float of shared memory for
// each of its warps.
#include <cassert>

template <class Combine> __device__ float reduce_block(float value, Combine combine) {
    extern __shared__ float of_warp[];
    for (int distance = 16; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(~0u, value, distance));
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warp[0];
    for (int warp = 1; warp < blockDim.x / 32; warp++) value = combine(value, of_warp[warp]);
    __syncthreads();
    return value;
}

__global__ void softmax(float *out, const float *in, int width) {
    assert(blockDim.x % 32 == 0);
    in += blockIdx.x * width;
    out += blockIdx.x * width;
    float most = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) most = fmaxf(most, in[i]);
    most = reduce_block(most, [](float a, float b) { return fmaxf(a, b); });
    for (int i = threadIdx.x; i < width; i += blockDim.x) sum += expf(in[i] - most);
    sum = reduce_block(sum, [](float a, float b) { return a + b; });
    for (int i = threadIdx.x; i < width; i += blockDim.x) out[i] = expf(in[i] - most) / sum;
}
