// Scans, sorts and searches.
__device__ unsigned warp_scan(unsigned x) {
  for (int step = 1; step < 32; step *= 2) {
    unsigned before = __shfl_up_sync(~0u, x, step);
    if (threadIdx.x % 32 >= step) x += before;
  }
  return x;
}

__device__ unsigned block_scan(unsigned x) {
  __shared__ unsigned totals[32];
  unsigned warp = threadIdx.x / 32, sum = warp_scan(x);
  __syncthreads();
  if (threadIdx.x % 32 == 31) totals[warp] = sum;
  __syncthreads();
  if (warp == 0) totals[threadIdx.x] = warp_scan(threadIdx.x < blockDim.x / 32 ? totals[threadIdx.x] : 0);
  __syncthreads();
  return sum + (warp ? totals[warp - 1] : 0);
}

__global__ void scan_by_warps(unsigned *x) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = block_scan(x[i]);
}

// Blelloch's exclusive scan, of two elements for each thread.
__global__ void scan_by_tree(int *x) {
  extern __shared__ int tree[];
  int t = threadIdx.x, n = 2 * blockDim.x;
  x += blockIdx.x * n;
  tree[2 * t] = x[2 * t], tree[2 * t + 1] = x[2 * t + 1];
  for (int step = 1; step < n; step *= 2) {
    __syncthreads();
    int right = (2 * t + 2) * step - 1;
    if (right < n) tree[right] += tree[right - step];
  }
  if (t == 0) tree[n - 1] = 0;
  for (int step = n / 2; step; step /= 2) {
    __syncthreads();
    int right = (2 * t + 2) * step - 1;
    if (right < n) {
      int left = tree[right - step];
      tree[right - step] = tree[right], tree[right] += left;
    }
  }
  __syncthreads();
  x[2 * t] = tree[2 * t], x[2 * t + 1] = tree[2 * t + 1];
}

__global__ void compact(int *kept, int *counts, const int *x) {
  __shared__ int of_warp[32];
  int value = x[blockIdx.x * blockDim.x + threadIdx.x], lane = threadIdx.x % 32;
  unsigned keepers = __ballot_sync(~0u, value > 0);
  if (lane == 0) of_warp[threadIdx.x / 32] = __popc(keepers);
  counts[blockIdx.x] = __syncthreads_count(value > 0);
  if (value <= 0) return;
  int at = __popc(keepers & ((1u << lane) - 1));
  for (int warp = 0; warp < threadIdx.x / 32; warp++) at += of_warp[warp];
  kept[blockIdx.x * blockDim.x + at] = value;
}

__global__ void bitonic_sort(float *x) {
  __shared__ float keys[128];
  unsigned t = threadIdx.x;
  keys[t] = x[blockIdx.x * 128 + t];
  for (unsigned run = 2; run <= 128; run *= 2)
    for (unsigned step = run / 2; step; step /= 2) {
      __syncthreads();
      unsigned other = t ^ step;
      if (other > t && (keys[t] > keys[other]) == !(t & run)) {
        float key = keys[t];
        keys[t] = keys[other], keys[other] = key;
      }
    }
  __syncthreads();
  x[blockIdx.x * 128 + t] = keys[t];
}

__global__ void warp_sort(long long *x) {
  long long key = x[threadIdx.x];
  for (unsigned run = 2; run <= 32; run *= 2)
    for (unsigned step = run / 2; step; step /= 2) {
      long long other = __shfl_xor_sync(~0u, key, step);
      bool wants_less = !(threadIdx.x & step) == !(threadIdx.x % 32 & run);
      key = wants_less ? min(key, other) : max(key, other);
    }
  x[threadIdx.x] = key;
}

__global__ void radix_sort(unsigned short *x, int bits) {
  __shared__ unsigned short keys[128];
  __shared__ unsigned zeros;
  unsigned key = x[threadIdx.x];
  for (int bit = 0; bit < bits; bit++) {
    unsigned is_zero = ~key >> bit & 1, rank = block_scan(is_zero);
    if (threadIdx.x == blockDim.x - 1) zeros = rank;
    __syncthreads();
    keys[is_zero ? rank - 1 : zeros + threadIdx.x - rank] = key;
    __syncthreads();
    key = keys[threadIdx.x];
  }
  x[threadIdx.x] = key;
}

// Each thread finds where its part of the merged sequence starts.
__global__ void merge(int *out, const int *a, int m, const int *b, int n) {
  int start = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  int low = max(0, start - n), high = min(start, m);
  while (low < high) {
    int middle = (low + high) / 2;
    if (a[middle] <= b[start - 1 - middle]) low = middle + 1;
    else high = middle;
  }
  const int *p = a + low, *q = b + start - low;
  for (int i = start; i < min(start + 4, m + n); i++)
    out[i] = q == b + n || (p < a + m && *p <= *q) ? *p++ : *q++;
}

// Shortest paths from the first node, until no thread has a change.
__global__ void relax(int *distances, const int2 *edges, int count) {
  __shared__ int best[64];
  best[threadIdx.x] = threadIdx.x ? 1000 : 0;
  __syncthreads();
  bool has_changed;
  do {
    has_changed = false;
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
      int through = atomicAdd(&best[edges[i].x], 0) + 1;
      has_changed |= atomicMin(&best[edges[i].y], through) > through;
    }
  } while (__syncthreads_or(has_changed));
  distances[threadIdx.x] = best[threadIdx.x];
}
