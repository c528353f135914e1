// Each half of a warp sums up a row of 256 numbers. So this is right on a device of 16 lanes too.
extern "C" __global__ void warp_reduction(const float *values, float *results, unsigned n)
{
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x, row = id / 16;
    float sum = 0;
    for (unsigned i = id % 16; i < 256; i += 16) sum += values[row * 256 + i];
    for (unsigned step = 8; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (id % 16 == 0 && row < n) results[row] = sum;
}
