// Stencils, pictures and particles.
__constant__ float taps[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
__device__ unsigned escaped = 7;

namespace filters {
__global__ void blur_rows(float *out, const float *x, int width) {
  extern __shared__ float line[];
  int start = blockIdx.x * blockDim.x, row = blockIdx.y * width;
  for (int i = threadIdx.x; i < blockDim.x + 4; i += blockDim.x)
    line[i] = x[row + min(max(start + i - 2, 0), width - 1)];
  __syncthreads();
  if (start + threadIdx.x >= width) return;
  float sum = 0;
  for (int i = 0; i < 5; i++) sum += taps[i] * line[threadIdx.x + i];
  out[row + start + threadIdx.x] = sum;
}

__global__ void sobel(unsigned char *edges, const uchar4 *picture, int2 size) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= size.x - 1 || y >= size.y - 1) return;
  auto gray = [=](int dx, int dy) {
    uchar4 p = picture[(y + dy) * size.x + x + dx];
    return (p.x * 77 + p.y * 150 + p.z * 29) >> 8;
  };
  int across = 0, down = 0;
  for (int i = -1; i <= 1; i++) {
    across += (2 - abs(i)) * (gray(1, i) - gray(-1, i));
    down += (2 - abs(i)) * (gray(i, 1) - gray(i, -1));
  }
  edges[y * size.x + x] = min(abs(across) + abs(down), 255);
}
}  // namespace filters

// Threads outside the plate leave before the barriers.
__global__ void heat(float *plate, int width, int height, int steps) {
  __shared__ float cells[2][12][12];
  int x = threadIdx.x, y = threadIdx.y;
  if (x >= width || y >= height) return;
  cells[0][y][x] = plate[y * width + x];
  for (int step = 0; step < steps; step++) {
    __syncthreads();
    float(*old)[12] = cells[step % 2];
    float around = old[y][max(x - 1, 0)] + old[y][min(x + 1, width - 1)] + old[max(y - 1, 0)][x] +
                   old[min(y + 1, height - 1)][x];
    cells[1 - step % 2][y][x] = old[y][x] + 0.2f * (around - 4 * old[y][x]);
  }
  plate[y * width + x] = cells[steps % 2][y][x];
}

__global__ void laplacian(float *out, const float *u) {
  int nx = gridDim.x * blockDim.x, ny = gridDim.y * blockDim.y, nz = gridDim.z * blockDim.z;
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z, i = (z * ny + y) * nx + x;
  bool is_inside = x && y && z && x < nx - 1 && y < ny - 1 && z < nz - 1;
  if (is_inside)
    out[i] = u[i - 1] + u[i + 1] + u[i - nx] + u[i + nx] + u[i - nx * ny] + u[i + nx * ny] - 6 * u[i];
}

__global__ void transpose(short *out, const short *x, int width, int height) {
  __shared__ short tile[16][17];
  for (int j = threadIdx.y; j < 16; j += blockDim.y)
    tile[j][threadIdx.x] = x[(blockIdx.y * 16 + j) * width + blockIdx.x * 16 + threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.y; j < 16; j += blockDim.y)
    out[(blockIdx.x * 16 + j) * height + blockIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][j];
}

__device__ __noinline__ float3 pull(float3 sum, float4 own, float4 other) {
  float3 d = make_float3(other.x - own.x, other.y - own.y, other.z - own.z);
  float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 0.1f);
  float scale = other.w * inverse * inverse * inverse;
  return make_float3(sum.x + d.x * scale, sum.y + d.y * scale, sum.z + d.z * scale);
}

__global__ void gravity(float3 *forces, const float4 *bodies, int n) {
  extern __shared__ float4 nearby[];
  float4 own = bodies[blockIdx.x * blockDim.x + threadIdx.x];
  float3 sum = {0, 0, 0};
  for (int start = 0; start < n; start += blockDim.x) {
    nearby[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; j++) sum = pull(sum, own, nearby[j]);
    __syncthreads();
  }
  forces[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Random walks. One block counts those that get away, from the variable's first value.
__global__ void walk(unsigned *count, unsigned long long seed, int steps) {
  unsigned long long state = seed + threadIdx.x * 0x9e3779b97f4a7c15ull;
  int place = 0;
  while (steps-- && abs(place) < 6) {
    state = state * 6364136223846793005ull + 1;
    place += __popcll(state) % 2 ? 1 : -1;
  }
  if (abs(place) == 6) atomicInc(&escaped, ~0u);
  __syncthreads();
  if (threadIdx.x == 0) *count = atomicAdd(&escaped, 0);
}
