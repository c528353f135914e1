// The intrinsics on floats and integers, conversions, and loads and stores with a hint.
#pragma once

// Fast and inexact.
#define __FAST(_Name) \
  __LIBDEVICE float __nv_fast_##_Name(float); \
  __DEVICE float __##_Name(float __x) { return __nv_fast_##_Name(__x); }
__FAST(cosf) __FAST(exp10f) __FAST(expf) __FAST(log10f) __FAST(log2f) __FAST(logf) __FAST(sinf)
__FAST(tanf)
__LIBDEVICE float __nv_fast_powf(float, float);
__LIBDEVICE float __nv_fast_fdividef(float, float);
__DEVICE float __powf(float __x, float __y) { return __nv_fast_powf(__x, __y); }
__DEVICE float __fdividef(float __x, float __y) { return __nv_fast_fdividef(__x, __y); }
__DEVICE float __tanhf(float __x) { return tanhf(__x); }
__DEVICE void __sincosf(float __x, float *__s, float *__c) { *__s = __sinf(__x), *__c = __cosf(__x); }
__DEVICE float __saturatef(float __x) { return fminf(fmaxf(__x, 0.0f), 1.0f); }

// Arithmetic in a stated rounding mode, which is never fused.
#define __IN_MODE(_T, _Name, _Parameters, _Arguments) \
  __LIBDEVICE _T __nv_##_Name _Parameters; \
  __DEVICE _T __##_Name _Parameters { return __nv_##_Name _Arguments; }
#define __DIRECTED(_T, _Name, _Parameters, _Arguments) \
  __IN_MODE(_T, _Name##_rz, _Parameters, _Arguments) \
  __IN_MODE(_T, _Name##_ru, _Parameters, _Arguments) \
  __IN_MODE(_T, _Name##_rd, _Parameters, _Arguments)
#define __ROUNDED(_T, _Name, _Parameters, _Arguments, _Nearest) \
  __DEVICE _T __##_Name##_rn _Parameters { _Pragma("clang fp contract(off)") return _Nearest; } \
  __DIRECTED(_T, _Name, _Parameters, _Arguments)
#define __ARITHMETIC(_T, _Letter, _Fma) \
  __ROUNDED(_T, _Letter##add, __TWO(_T), (__x, __y), __x + __y) \
  __ROUNDED(_T, _Letter##sub, __TWO(_T), (__x, __y), __x - __y) \
  __ROUNDED(_T, _Letter##mul, __TWO(_T), (__x, __y), __x * __y) \
  __ROUNDED(_T, _Letter##div, __TWO(_T), (__x, __y), __x / __y) \
  __ROUNDED(_T, _Letter##rcp, __ONE(_T), (__x), 1 / __x) \
  __ROUNDED(_T, _Letter##sqrt, __ONE(_T), (__x), sqrt(__x)) \
  __ROUNDED(_T, _Fma, __THREE(_T), (__x, __y, __z), fma(__x, __y, __z))
__ARITHMETIC(float, f, fmaf)
__ARITHMETIC(double, d, fma)
__DEVICE float __frsqrt_rn(float __x) { return rsqrtf(__x); }

// Conversions. Those to integers saturate.
#define __TO_FLOAT(_To, _Name, _From) __ROUNDED(_To, _Name, __ONE(_From), (__x), __x)
#define __TO_INTEGER(_To, _Name, _From) \
  __IN_MODE(_To, _Name##_rn, __ONE(_From), (__x)) __DIRECTED(_To, _Name, __ONE(_From), (__x))
#define __CONVERSIONS(_Name, _T) \
  __TO_INTEGER(_T, float2##_Name, float) __TO_INTEGER(_T, double2##_Name, double) \
  __TO_FLOAT(float, _Name##2float, _T) __TO_FLOAT(double, _Name##2double, _T)
__CONVERSIONS(int, int) __CONVERSIONS(uint, unsigned)
__CONVERSIONS(ll, long long) __CONVERSIONS(ull, unsigned long long)
__TO_FLOAT(float, double2float, double)

__DEVICE int __float_as_int(float __x) { return __spirula::__bits<int>(__x); }
__DEVICE unsigned __float_as_uint(float __x) { return __spirula::__bits<unsigned>(__x); }
__DEVICE float __int_as_float(int __x) { return __spirula::__bits<float>(__x); }
__DEVICE float __uint_as_float(unsigned __x) { return __spirula::__bits<float>(__x); }
__DEVICE long long __double_as_longlong(double __x) { return __spirula::__bits<long long>(__x); }
__DEVICE double __longlong_as_double(long long __x) { return __spirula::__bits<double>(__x); }
__DEVICE int __double2hiint(double __x) { return __double_as_longlong(__x) >> 32; }
__DEVICE int __double2loint(double __x) { return __double_as_longlong(__x); }
namespace __spirula {
__DEVICE __u64 __join(unsigned __high, unsigned __low) { return (__u64)__high << 32 | __low; }
}
__DEVICE double __hiloint2double(int __high, int __low) {
  return __longlong_as_double(__spirula::__join(__high, __low));
}

// Bits.
__DEVICE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__DEVICE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__DEVICE int __clz(int __x) { return __x ? __builtin_clz(__x) : 32; }
__DEVICE int __clzll(long long __x) { return __x ? __builtin_clzll(__x) : 64; }
__DEVICE int __ffs(int __x) { return __builtin_ffs(__x); }
__DEVICE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__DEVICE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__DEVICE unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }
__DEVICE unsigned __byte_perm(unsigned __x, unsigned __y, unsigned __choice) {
  unsigned __result = 0;
#pragma unroll
  for (int __i = 0; __i < 4; ++__i, __choice >>= 4)
    __result |= ((__choice & 4 ? __y : __x) >> 8 * (__choice & 3) & 0xff) << 8 * __i;
  return __result;
}
__DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __n) {
  return __spirula::__join(__high, __low) << min(__n, 32u) >> 32;
}
__DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __n) {
  return __spirula::__join(__high, __low) >> min(__n, 32u);
}
__DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __n) {
  return __funnelshift_lc(__low, __high, __n & 31);
}
__DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __n) {
  return __funnelshift_rc(__low, __high, __n & 31);
}

// Products, halved sums and differences.
__DEVICE unsigned __umul24(unsigned __x, unsigned __y) { return (__x & 0xffffff) * (__y & 0xffffff); }
__DEVICE int __mul24(int __x, int __y) {
  return (unsigned)((int)((unsigned)__x << 8) >> 8) * ((int)((unsigned)__y << 8) >> 8);
}
__DEVICE int __mulhi(int __x, int __y) { return (long long)__x * __y >> 32; }
__DEVICE unsigned __umulhi(unsigned __x, unsigned __y) { return (__spirula::__u64)__x * __y >> 32; }
__IN_MODE(long long, mul64hi, __TWO(long long), (__x, __y))
__IN_MODE(unsigned long long, umul64hi, __TWO(unsigned long long), (__x, __y))
#define __HALVED(_Prefix, _T) \
  __DEVICE _T __##_Prefix##hadd(_T __x, _T __y) { return (__x & __y) + ((__x ^ __y) >> 1); } \
  __DEVICE _T __##_Prefix##rhadd(_T __x, _T __y) { return (__x | __y) - ((__x ^ __y) >> 1); } \
  __DEVICE unsigned __##_Prefix##sad(_T __x, _T __y, unsigned __z) { \
    return (unsigned)max(__x, __y) - min(__x, __y) + __z; \
  }
__HALVED(, int) __HALVED(u, unsigned)

// Words that hold four bytes or two shorts. `_Lane` says how each pair is read.
#define __EACH_LANE(_Lane, _Step) \
  constexpr int __width = 8 * sizeof(_Lane); \
  _Pragma("unroll") for (int __at = 0; __at < 32; __at += __width) { \
    int __a = (_Lane)(__x >> __at), __b = (_Lane)(__y >> __at); \
    _Step; \
  }
#define __LANEWISE(_Name, _Lane, _Value) \
  __DEVICE unsigned __v##_Name(unsigned __x, unsigned __y) { \
    unsigned __word = 0; \
    __EACH_LANE(_Lane, __word |= ((_Value) & (1u << __width) - 1) << __at) \
    return __word; \
  }
#define __COMPARISON(_Name, _Lane, _Operator) \
  __LANEWISE(cmp##_Name, _Lane, -(__a _Operator __b)) __LANEWISE(set##_Name, _Lane, __a _Operator __b)
#define __WITH_SIGN(_Sign, _Saturating, _N, _Lane, _Least, _Most) \
  __LANEWISE(add##_Saturating##_N, _Lane, min(max(__a + __b, _Least), _Most)) \
  __LANEWISE(sub##_Saturating##_N, _Lane, min(max(__a - __b, _Least), _Most)) \
  __LANEWISE(absdiff##_Sign##_N, _Lane, abs(__a - __b)) \
  __LANEWISE(min##_Sign##_N, _Lane, min(__a, __b)) __LANEWISE(max##_Sign##_N, _Lane, max(__a, __b)) \
  __COMPARISON(lt##_Sign##_N, _Lane, <) __COMPARISON(le##_Sign##_N, _Lane, <=) \
  __COMPARISON(gt##_Sign##_N, _Lane, >) __COMPARISON(ge##_Sign##_N, _Lane, >=) \
  __DEVICE unsigned __vsad##_Sign##_N(unsigned __x, unsigned __y) { \
    unsigned __sum = 0; \
    __EACH_LANE(_Lane, __sum += abs(__a - __b)) \
    return __sum; \
  }
#define __PACKED(_N, _Lane, _Half) \
  __LANEWISE(add##_N, unsigned _Lane, __a + __b) __LANEWISE(sub##_N, unsigned _Lane, __a - __b) \
  __LANEWISE(avgu##_N, unsigned _Lane, (__a + __b + 1) >> 1) \
  __LANEWISE(haddu##_N, unsigned _Lane, (__a + __b) >> 1) \
  __COMPARISON(eq##_N, unsigned _Lane, ==) __COMPARISON(ne##_N, unsigned _Lane, !=) \
  __WITH_SIGN(s, ss, _N, signed _Lane, -_Half, _Half - 1) \
  __WITH_SIGN(u, us, _N, unsigned _Lane, 0, 2 * _Half - 1) \
  __DEVICE unsigned __vneg##_N(unsigned __x) { return __vsub##_N(0, __x); } \
  __DEVICE unsigned __vabs##_N(unsigned __x) { return __vabsdiffs##_N(__x, 0); }
__PACKED(4, char, 128) __PACKED(2, short, 32768)
#define __DOT(_T, _Lane, _Short, _Vector) \
  __DEVICE _T __dp2a_lo(_T __x, _T __y, _T __z) { \
    return (unsigned)__z + (_Short)__x * (_Lane)__y + (_Short)(__x >> 16) * (_Lane)(__y >> 8); \
  } \
  __DEVICE _T __dp2a_hi(_T __x, _T __y, _T __z) { return __dp2a_lo(__x, __y >> 16, __z); } \
  __DEVICE _T __dp4a(_T __x, _T __y, _T __z) { \
    unsigned __sum = __z; \
    __EACH_LANE(_Lane, __sum += __a * __b) \
    return __sum; \
  } \
  __DEVICE _T __dp4a(_Vector __x, _Vector __y, _T __z) { \
    return __dp4a(__spirula::__bits<_T>(__x), __spirula::__bits<_T>(__y), __z); \
  }
__DOT(int, signed char, short, char4) __DOT(unsigned, unsigned char, unsigned short, uchar4)

// Hints for the caches are dropped. The accesses that pass by the first cache are how blocks see
// each other's stores, so on numbers those stay volatile.
#define __HINTED(_Load, _Store, _Qualifier) \
  template <class _T> __DEVICE _T _Load(const _T *__p) { return *(const _Qualifier *)__p; } \
  template <class _T> __DEVICE void _Store(_T *__p, __spirula::__as<_T> __x) { \
    *(_Qualifier *)__p = __x; \
  }
namespace __spirula {
template <class _T, bool = __is_scalar(_T)> struct __uncached { typedef volatile _T __type; };
template <class _T> struct __uncached<_T, false> { typedef _T __type; };
}
__HINTED(__ldca, __stwb, _T) __HINTED(__ldcs, __stcs, _T)
__HINTED(__ldcg, __stcg, typename __spirula::__uncached<_T>::__type)
__HINTED(__ldcv, __stwt, typename __spirula::__uncached<_T>::__type)
template <class _T> __DEVICE _T __ldg(const _T *__p) { return *__p; }
template <class _T> __DEVICE _T __ldlu(const _T *__p) { return *__p; }
