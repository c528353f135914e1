#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Add { __device__ float operator()(float a, float b) const { return a + b; } };
struct Max { __device__ float operator()(float a, float b) const { return fmaxf(a, b); } };

template <class Combine> __device__ float over_warp(float x, Combine combine) {
  for (int step = 16; step; step /= 2) x = combine(x, __shfl_xor_sync(~0u, x, step));
  return x;
}

template <class Combine> __device__ float over_block(float x, Combine combine, float neutral) {
  __shared__ float of_warp[32];
  x = over_warp(x, combine);
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
  __syncthreads();
  return over_warp(threadIdx.x % 32 < blockDim.x / 32 ? of_warp[threadIdx.x % 32] : neutral, combine);
}

__global__ void softmax(float *out, const float *x, int n) {
  x += blockIdx.x * n, out += blockIdx.x * n;
  float most = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) most = fmaxf(most, x[i]);
  most = over_block(most, Max(), -INFINITY);
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += out[i] = expf(x[i] - most);
  sum = over_block(sum, Add(), 0);
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] /= sum;
}

__global__ void layer_norm(float *out, const float *x, const float *weight, const float *bias,
                           int rows, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  x += row * n;
  float mean = 0, variance = 0;
  for (int i = lane; i < n; i += 32) mean += x[i];
  mean = over_warp(mean, Add()) / n;
  for (int i = lane; i < n; i += 32) variance += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrtf(over_warp(variance, Add()) / n + 1e-5f);
  for (int i = lane; i < n; i += 32)
    __stcs(out + row * n + i, (__ldcs(x + i) - mean) * scale * weight[i] + bias[i]);
}

__global__ void rms_norm(float *out, const __nv_bfloat16 *x, int n) {
  float squares = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    float value = __bfloat162float(x[blockIdx.x * n + i]);
    squares += value * value;
  }
  float scale = rsqrtf(over_block(squares, Add(), 0) / n);
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[blockIdx.x * n + i] = __bfloat162float(x[blockIdx.x * n + i]) * scale;
}

// Causal, with a running softmax over tiles of keys. A thread has a query.
template <int Width>
__global__ void attention(float *out, const float *queries, const float *keys, const float *values) {
  __shared__ float key[16][Width], value[16][Width];
  int row = blockIdx.x * 16 + threadIdx.x;
  float query[Width], mixed[Width] = {}, most = -1e30f, sum = 0;
  for (int d = 0; d < Width; d++) query[d] = queries[row * Width + d] / sqrtf(Width);
  for (int start = 0; start <= blockIdx.x * 16; start += 16) {
    __syncthreads();
    for (int i = threadIdx.x; i < 16 * Width; i += 16) {
      key[i / Width][i % Width] = keys[start * Width + i];
      value[i / Width][i % Width] = values[start * Width + i];
    }
    __syncthreads();
    for (int j = 0; j < 16 && start + j <= row; j++) {
      float score = 0;
      for (int d = 0; d < Width; d++) score += query[d] * key[j][d];
      float next = fmaxf(most, score), fade = __expf(most - next), weight = __expf(score - next);
      for (int d = 0; d < Width; d++) mixed[d] = mixed[d] * fade + weight * value[j][d];
      sum = sum * fade + weight, most = next;
    }
  }
  for (int d = 0; d < Width; d++) out[row * Width + d] = mixed[d] / sum;
}
template __global__ void attention<8>(float *, const float *, const float *, const float *);

__global__ void matmul(float *c, const float *a, const float *b, int m, int n, int k) {
  __shared__ float left[8][8], right[8][8];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 8 + y, column = blockIdx.x * 8 + x;
  float sum = 0;
  for (int start = 0; start < k; start += 8) {
    left[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    right[y][x] = column < n && start + y < k ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < 8; i++) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

__global__ void gelu(float *x, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float v = x[i];
  x[i] = i % 2 ? v / 2 * (1 + erff(v * 0.70710678f))
               : v / 2 * (1 + tanhf(0.79788456f * (v + 0.044715f * v * v * v)));
}

struct Adam { float rate, beta1, beta2; short step; bool decays; };
__global__ void adam(float *weights, float2 *moments, const float *gradients, Adam settings) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float g = gradients[i];
  float2 m = make_float2(settings.beta1 * moments[i].x + (1 - settings.beta1) * g,
                         settings.beta2 * moments[i].y + (1 - settings.beta2) * g * g);
  float mean = m.x / (1 - powf(settings.beta1, settings.step));
  float spread = sqrtf(m.y / (1 - powf(settings.beta2, settings.step)));
  weights[i] -= settings.rate * (mean / (spread + 1e-8f) + (settings.decays ? weights[i] / 100 : 0));
  moments[i] = m;
}

__global__ void axpy_halves(half2 *y, __nv_bfloat16 *rounded, const half2 *x, float a) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = __hfma2(__float2half2_rn(a), x[i], y[i]);
  __nv_bfloat16 low = __float2bfloat16(__low2float(y[i]));
  rounded[i] = __hfma(low, low, __float2bfloat16(__high2float(y[i])));
}
