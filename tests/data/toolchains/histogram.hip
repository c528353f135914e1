// HIP with no library: the attributes alone, and OpenCL's builtins as chipStar declares them.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
__device__ unsigned long get_local_id(unsigned);
__device__ void barrier(unsigned);

__constant__ const unsigned weights[2] = {1, 100};

template <class T> struct Span {
    T *first;
    __device__ T &operator[](unsigned long i) const { return first[i]; }
};

extern "C" __global__ void main_kernel(unsigned *data)
{
    __shared__ unsigned bins[4];
    Span<unsigned> words{data}, counts{bins};
    unsigned long id = get_local_id(0);
    counts[id] = 0;
    barrier(1);
    __atomic_fetch_add(&counts[words[id] % 4], weights[id % 2], __ATOMIC_RELAXED);
    barrier(1);
    words[id] = counts[id];
}
