// As much of CUDA's library as the tests use, each part written from its definition.
#include <assert.h>
#include <math.h>

#include "threads.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))

#define VECTORS(name, T) \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  static name##2 make_##name##2(T x, T y) { return {x, y}; } \
  static name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
VECTORS(char, signed char) VECTORS(uchar, unsigned char) VECTORS(short, short)
VECTORS(ushort, unsigned short) VECTORS(int, int) VECTORS(uint, unsigned) VECTORS(float, float)
VECTORS(double, double)
#undef VECTORS
struct int3 { int x, y, z; };
struct float3 { float x, y, z; };
static float3 make_float3(float x, float y, float z) { return {x, y, z}; }

template <class A, class B> auto min(A a, B b) { return b < a || a != a ? b : a; }
template <class A, class B> auto max(A a, B b) { return b > a || a != a ? b : a; }
template <class T> T __ldg(const T *place) { return *place; }
template <class T> T __ldcs(const T *place) { return *place; }
template <class T> void __stcs(T *place, T value) { *place = value; }
static void __threadfence() {}
static void __threadfence_block() {}

// No other thread runs in between.
#define ATOMIC(name, updated) \
  template <class T, class V> T atomic##name(T *place, V given) { \
    T old = *place, value = given; \
    return *place = updated, old; \
  }
ATOMIC(Add, old + value) ATOMIC(Sub, old - value) ATOMIC(Exch, value) ATOMIC(Min, min(old, value))
ATOMIC(Max, max(old, value)) ATOMIC(And, old & value) ATOMIC(Or, old | value)
ATOMIC(Xor, old ^ value) ATOMIC(Inc, old >= value ? 0 : old + 1)
ATOMIC(Dec, old == 0 || old > value ? value : old - 1)
#undef ATOMIC
template <class T, class U, class V> T atomicCAS(T *place, U expected, V value) {
  return atomicExch(place, *place == (T)expected ? (T)value : *place);
}

static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
static int __ffs(int x) { return __builtin_ffs(x); }
static int __clz(int x) { return x ? __builtin_clz(x) : 32; }
static unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int at = 0; at < 32; at++) reversed |= (x >> at & 1) << (31 - at);
  return reversed;
}
static unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
static int __float_as_int(float x) { return host::bits<int>(x); }
static unsigned __float_as_uint(float x) { return host::bits<unsigned>(x); }
static float __int_as_float(int x) { return host::bits<float>(x); }
static float __uint_as_float(unsigned x) { return host::bits<float>(x); }
static int __float2int_rn(float x) { return rintf(x); }
static float rsqrtf(float x) { return 1 / sqrt((double)x); }
static double rsqrt(double x) { return 1 / sqrt(x); }
static float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
static float __fdividef(float x, float y) { return x / y; }
#define __expf expf
#define __logf logf
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __sincosf sincosf

// A float of 16 bits is the nearest to what doubles give.
template <int Digits, int LeastExponent> struct Narrow {
  unsigned short bits;
  Narrow() = default;
  Narrow(double value) {
    int exponent = value && isfinite(value) ? max(ilogb(value), LeastExponent) : LeastExponent;
    float nearest = ldexp(rint(ldexp(value, Digits - 1 - exponent)), exponent + 1 - Digits);
    bits = Digits == 8 ? __float_as_uint(nearest) >> 16 : host::bits<short>((_Float16)nearest);
  }
  operator float() const {
    return Digits == 8 ? __uint_as_float(bits << 16) : (float)host::bits<_Float16>(bits);
  }
};
typedef Narrow<11, -14> __half, half;
typedef Narrow<8, -126> __nv_bfloat16;
typedef struct alignas(4) { half x, y; } __half2, half2;
static half __float2half(float x) { return x; }
static float __half2float(half x) { return x; }
static __nv_bfloat16 __float2bfloat16(float x) { return x; }
static float __bfloat162float(__nv_bfloat16 x) { return x; }
static half2 __floats2half2_rn(float x, float y) { return {x, y}; }
static half2 __float2half2_rn(float x) { return {x, x}; }
static float __low2float(half2 pair) { return pair.x; }
static float __high2float(half2 pair) { return pair.y; }
template <class T> T __hadd(T x, T y) { return (double)x + (double)y; }
template <class T> T __hmul(T x, T y) { return (double)x * (double)y; }
template <class T> T __hfma(T x, T y, T z) { return (double)x * (double)y + (double)z; }
static half2 __hadd2(half2 p, half2 q) { return {__hadd(p.x, q.x), __hadd(p.y, q.y)}; }
static half2 __hmul2(half2 p, half2 q) { return {__hmul(p.x, q.x), __hmul(p.y, q.y)}; }
static half2 __hfma2(half2 p, half2 q, half2 r) {
  return {__hfma(p.x, q.x, r.x), __hfma(p.y, q.y, r.y)};
}

namespace cooperative_groups {
struct thread_block {
  void sync() const { __syncthreads(); }
  unsigned size() const { return host::count; }
  unsigned thread_rank() const { return host::self - host::threads; }
};
template <unsigned Size> struct thread_block_tile {
  unsigned mask() const { return ((1ull << Size) - 1) << host::lane() / Size * Size; }
  void sync() const { __syncwarp(mask()); }
  unsigned size() const { return Size; }
  unsigned thread_rank() const { return host::lane() % Size; }
  unsigned meta_group_rank() const { return thread_block().thread_rank() / Size; }
  unsigned meta_group_size() const { return (host::count + Size - 1) / Size; }
  unsigned ballot(int is) const { return __ballot_sync(mask(), is) >> host::lane() / Size * Size; }
  template <class T> T shfl(T x, unsigned n) const { return __shfl_sync(mask(), x, n, Size); }
  template <class T> T shfl_up(T x, unsigned n) const { return __shfl_up_sync(mask(), x, n, Size); }
  template <class T> T shfl_xor(T x, unsigned n) const { return __shfl_xor_sync(mask(), x, n); }
  template <class T> T shfl_down(T x, unsigned n) const {
    return __shfl_down_sync(mask(), x, n, Size);
  }
};
static thread_block this_thread_block() { return {}; }
template <unsigned Size> thread_block_tile<Size> tiled_partition(thread_block) { return {}; }
template <class Group> void sync(Group group) { group.sync(); }
template <class T> struct plus { T operator()(T a, T b) const { return a + b; } };
template <class T> struct greater { T operator()(T a, T b) const { return max(a, b); } };
template <class Tile, class T, class Combine> T reduce(Tile tile, T x, Combine combine) {
  T result = tile.shfl(x, 0);
  for (unsigned at = 1; at < tile.size(); at++) result = combine(result, tile.shfl(x, at));
  return result;
}
}  // namespace cooperative_groups
