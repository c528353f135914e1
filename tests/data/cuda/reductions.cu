#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

template <class T> __device__ T warp_sum(T x) {
  for (int step = 16; step; step /= 2) x += __shfl_down_sync(~0u, x, step);
  return x;
}

// A tree in shared memory, which its last warp finishes.
template <class T, int Block> __global__ void reduce(T *sums, const T *x, int n) {
  __shared__ T partial[Block];
  T sum = 0;
  for (int i = blockIdx.x * Block + threadIdx.x; i < n; i += gridDim.x * Block) sum += x[i];
  partial[threadIdx.x] = sum;
  for (int half = Block / 2; half >= 32; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x >= 32) return;
  sum = warp_sum(partial[threadIdx.x]);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
template __global__ void reduce<float, 128>(float *, const float *, int);

__global__ void dot(float *total, const float4 *__restrict__ a, const float4 *__restrict__ b, int n) {
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 p = a[i], q = __ldg(b + i);
    sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
  }
  sum = cg::reduce(warp, sum, cg::plus<float>());
  if (warp.thread_rank() == 0) atomicAdd(total, sum);
}

// A warp for each row, and some warps have none.
__global__ void argmax(int *best, const float *x, int rows, int columns) {
  int row = blockIdx.x * blockDim.y + threadIdx.y, at = -1;
  if (row >= rows) return;
  float most = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += warpSize)
    if (x[row * columns + i] > most) most = x[row * columns + i], at = i;
  for (int step = 1; step < warpSize; step *= 2) {
    float other = __shfl_xor_sync(~0u, most, step);
    int other_at = __shfl_xor_sync(~0u, at, step);
    if (other > most || (other == most && other_at < at)) most = other, at = other_at;
  }
  if (threadIdx.x == 0) best[row] = at;
}

__global__ void sum_doubles(double *sums, const double *x) {
  extern __shared__ double room[];
  room[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned half = blockDim.x / 2; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) room[threadIdx.x] += room[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = room[0];
}

// Sparse rows, with eight lanes for each.
__global__ void spmv(float *y, const int *starts, const int *columns, const float *values,
                     const float *x, int rows) {
  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(cg::this_thread_block());
  int row = blockIdx.x * tile.meta_group_size() + tile.meta_group_rank();
  if (row >= rows) return;
  float sum = 0;
  for (int i = starts[row] + tile.thread_rank(); i < starts[row + 1]; i += tile.size())
    sum += values[i] * x[columns[i]];
  for (int step = 4; step; step /= 2) sum += tile.shfl_down(sum, step);
  if (tile.thread_rank() == 0) y[row] = sum;
}

__global__ void histogram(unsigned *bins, const unsigned char *bytes, int n) {
  __shared__ unsigned own[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) own[i] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&own[bytes[i]], 1u);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    if (own[i]) atomicAdd(&bins[i], own[i]);
}

// The lanes that have one key add to its bin once.
__global__ void histogram_by_match(unsigned *bins, const unsigned *keys, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned present = __ballot_sync(~0u, i < n);
  if (i >= n) return;
  unsigned alike = __match_any_sync(present, keys[i]);
  if (threadIdx.x % 32 == __ffs(alike) - 1) atomicAdd(&bins[keys[i]], __popc(alike));
}

__global__ void extremes(int *range, float *most, const int *x) {
  int value = x[blockIdx.x * blockDim.x + threadIdx.x];
  int low = __reduce_min_sync(~0u, value), high = __reduce_max_sync(~0u, value);
  if (threadIdx.x % 32) return;
  atomicMin(range, low), atomicMax(range + 1, high);
  int seen = __float_as_int(0), expected;
  do {
    expected = seen;
    seen = atomicCAS((int *)most, expected, __float_as_int(fmaxf(__int_as_float(expected), high)));
  } while (seen != expected);
}
