// CUDA's qualifiers, and what the other headers are built with.
#pragma once

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
// An overloadable function has its parameters' types in its symbol, even if it is `extern "C"`.
#define __global__ __attribute__((global, overloadable))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(n)

// With no debug information of its own, a function counts as the line that calls it.
#define __DEVICE inline __attribute__((device, always_inline, nodebug))
#define __ANYWHERE inline __attribute__((host, device, always_inline, nodebug))
#define __LIBDEVICE extern "C" __attribute__((device, const))

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;

namespace __spirula {
typedef unsigned long long __u64;

template <bool, class _T = void> struct __enable_if {};
template <class _T> struct __enable_if<true, _T> { typedef _T __type; };
template <bool _Is, class _T> using __if = typename __enable_if<_Is, _T>::__type;
// A parameter of this type takes no part in deducing `_T`.
template <class _T> using __as = __if<true, _T>;

template <class _To, class _From> __ANYWHERE _To __bits(_From __x) {
  return __builtin_bit_cast(_To, __x);
}
}  // namespace __spirula
