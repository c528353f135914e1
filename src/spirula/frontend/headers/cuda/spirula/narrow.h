// A float of 16 bits, and a pair of them. cuda_fp16.h and cuda_bf16.h each include this, with:
//   __ONE16, __PAIR16        the types
//   __RAW16, __RAW_PAIR16    their bits
//   __NAMED(a, b)            the type's word between a and b, in the name of a conversion
//   __SPLAT16                the conversion that has that word twice
//   __FORMAT16               a class of functions on bits. `__widen` and `__narrow` go to and from
//                            a float, and `__number` and `__round` to and from what does arithmetic.
#include "round_to_odd.h"

struct __align__(2) __RAW16 { unsigned short x; };
struct __align__(4) __RAW_PAIR16 { unsigned short x, y; };

struct __align__(2) __ONE16 {
  unsigned short __x;
  __ONE16() = default;
  __ANYWHERE constexpr __ONE16(__RAW16 __raw) : __x(__raw.x) {}
  __ANYWHERE __ONE16(float __f) : __x(__FORMAT16::__narrow(__f)) {}
  __ANYWHERE __ONE16(double __d) : __ONE16(__spirula::__to_odd(__d)) {}
  template <class _T, class = __spirula::__if<__is_integral(_T) || __is_enum(_T), void>>
  __ANYWHERE __ONE16(_T __n) : __ONE16(__spirula::__integer_to_odd(+__n)) {}
  // As templates, these leave the plain copies trivial.
  template <class = void> __ANYWHERE __ONE16(const volatile __ONE16 &__h) : __x(__h.__x) {}
  template <class = void> __ANYWHERE void operator=(const volatile __ONE16 &__h) volatile { __x = __h.__x; }
  template <class = void> __ANYWHERE void operator=(__ONE16 &&__h) volatile { __x = __h.__x; }
  __ANYWHERE operator float() const { return __FORMAT16::__widen(__x); }
  __ANYWHERE operator float() const volatile { return __FORMAT16::__widen(__x); }
  __ANYWHERE operator __RAW16() const { return {__x}; }
};

struct __align__(4) __PAIR16 {
  __ONE16 x, y;
  __PAIR16() = default;
  __ANYWHERE constexpr __PAIR16(__ONE16 __x, __ONE16 __y) : x(__x), y(__y) {}
  __ANYWHERE constexpr __PAIR16(__RAW_PAIR16 __raw) : x(__RAW16{__raw.x}), y(__RAW16{__raw.y}) {}
  __ANYWHERE operator __RAW_PAIR16() const { return {x.__x, y.__x}; }
};

// Conversions.
__ANYWHERE float __NAMED(__, 2float)(__ONE16 __h) { return __h; }
__ANYWHERE __ONE16 __NAMED(__float2, )(float __f) { return __f; }
__ANYWHERE __ONE16 __NAMED(__float2, _rn)(float __f) { return __f; }
__ANYWHERE __ONE16 __NAMED(__double2, )(double __d) { return __d; }
__ANYWHERE __ONE16 __NAMED(__float2, _rz)(float __f) {
  __ONE16 __h = __f;
  __h.__x -= __builtin_fabsf(__h) > __builtin_fabsf(__f);
  return __h;
}
__ANYWHERE __ONE16 __NAMED(__float2, _ru)(float __f) {
  __ONE16 __h = __NAMED(__float2, _rz)(__f);
  __h.__x += (float)__h < __f;
  return __h;
}
__ANYWHERE __ONE16 __NAMED(__float2, _rd)(float __f) {
  __ONE16 __h = __NAMED(__float2, _rz)(__f);
  __h.__x += (float)__h > __f;
  return __h;
}
#define __IN_ONE_MODE(_Name, _T, _Mode, _Integer) \
  __DEVICE _T __NAMED(__, 2##_Name##_Mode)(__ONE16 __h) { return _Integer(_Name, _Mode); } \
  __ANYWHERE __ONE16 __NAMED(__##_Name##2, _Mode)(_T __n) { \
    return __NAMED(__float2, _Mode)(__spirula::__integer_to_odd(+__n)); \
  }
#define __IN_EACH_MODE(_Name, _T, _Integer) \
  __IN_ONE_MODE(_Name, _T, _rn, _Integer) __IN_ONE_MODE(_Name, _T, _rz, _Integer) \
  __IN_ONE_MODE(_Name, _T, _ru, _Integer) __IN_ONE_MODE(_Name, _T, _rd, _Integer)
#define __AS_WIDE(_Name, _Mode) __float2##_Name##_Mode(__h)
#define __AS_SHORT(_Name, _Mode) min(max(__float2int##_Mode(__h), -32768), 32767)
#define __AS_USHORT(_Name, _Mode) min(__float2uint##_Mode(__h), 65535u)
__IN_EACH_MODE(int, int, __AS_WIDE) __IN_EACH_MODE(uint, unsigned, __AS_WIDE)
__IN_EACH_MODE(ll, long long, __AS_WIDE) __IN_EACH_MODE(ull, unsigned long long, __AS_WIDE)
__IN_EACH_MODE(short, short, __AS_SHORT) __IN_EACH_MODE(ushort, unsigned short, __AS_USHORT)
__ANYWHERE short __NAMED(__, _as_short)(__ONE16 __h) { return __h.__x; }
__ANYWHERE unsigned short __NAMED(__, _as_ushort)(__ONE16 __h) { return __h.__x; }
__ANYWHERE __ONE16 __NAMED(__ushort_as_, )(unsigned short __n) { return __RAW16{__n}; }
__ANYWHERE __ONE16 __NAMED(__short_as_, )(short __n) { return __RAW16{(unsigned short)__n}; }

// Making pairs, and taking them apart.
__ANYWHERE __PAIR16 __NAMED(make_, 2)(__ONE16 __x, __ONE16 __y) { return {__x, __y}; }
__ANYWHERE __PAIR16 __NAMED(__halves2, 2)(__ONE16 __x, __ONE16 __y) { return {__x, __y}; }
__ANYWHERE __PAIR16 __SPLAT16(__ONE16 __h) { return {__h, __h}; }
__ANYWHERE __PAIR16 __NAMED(__float2, 2_rn)(float __f) { return {__f, __f}; }
__ANYWHERE __PAIR16 __NAMED(__floats2, 2_rn)(float __x, float __y) { return {__x, __y}; }
__ANYWHERE __PAIR16 __NAMED(__float22, 2_rn)(float2 __f) { return {__f.x, __f.y}; }
__ANYWHERE float2 __NAMED(__, 22float2)(__PAIR16 __p) { return {__p.x, __p.y}; }
__ANYWHERE float __low2float(__PAIR16 __p) { return __p.x; }
__ANYWHERE float __high2float(__PAIR16 __p) { return __p.y; }
__ANYWHERE __ONE16 __NAMED(__low2, )(__PAIR16 __p) { return __p.x; }
__ANYWHERE __ONE16 __NAMED(__high2, )(__PAIR16 __p) { return __p.y; }
__ANYWHERE __PAIR16 __NAMED(__low2, 2)(__PAIR16 __p) { return {__p.x, __p.x}; }
__ANYWHERE __PAIR16 __NAMED(__high2, 2)(__PAIR16 __p) { return {__p.y, __p.y}; }
__ANYWHERE __PAIR16 __NAMED(__lows2, 2)(__PAIR16 __p, __PAIR16 __q) { return {__p.x, __q.x}; }
__ANYWHERE __PAIR16 __NAMED(__highs2, 2)(__PAIR16 __p, __PAIR16 __q) { return {__p.y, __q.y}; }
__ANYWHERE __PAIR16 __lowhigh2highlow(__PAIR16 __p) { return {__p.y, __p.x}; }

// Each of these makes a function and its form on pairs.
#define __UNARY16(_Where, _Name, _PairName, _Value) \
  _Where __ONE16 _Name(__ONE16 __x) { return _Value; } \
  _Where __PAIR16 _PairName(__PAIR16 __p) { return {_Name(__p.x), _Name(__p.y)}; }
#define __BINARY16(_Name, _PairName, _Value) \
  __ANYWHERE __ONE16 _Name(__ONE16 __x, __ONE16 __y) { return _Value; } \
  __ANYWHERE __PAIR16 _PairName(__PAIR16 __p, __PAIR16 __q) { \
    return {_Name(__p.x, __q.x), _Name(__p.y, __q.y)}; \
  }
#define __TERNARY16(_Name, _PairName, _Value) \
  __DEVICE __ONE16 _Name(__ONE16 __x, __ONE16 __y, __ONE16 __z) { return _Value; } \
  __DEVICE __PAIR16 _PairName(__PAIR16 __p, __PAIR16 __q, __PAIR16 __r) { \
    return {_Name(__p.x, __q.x, __r.x), _Name(__p.y, __q.y, __r.y)}; \
  }
#define __SATURATED16(_X) __builtin_fminf(__builtin_fmaxf(_X, 0), 1)
#define __OPERATOR16(_T, _Op, _Name) \
  __ANYWHERE _T operator _Op(const _T &__x, const _T &__y) { return _Name(__x, __y); } \
  __ANYWHERE _T &operator _Op##=(_T &__x, const _T &__y) { return __x = _Name(__x, __y); }
#define __ARITHMETIC16(_Op, _Name, _PairName) \
  __ANYWHERE __ONE16 _Name##_rn(__ONE16 __x, __ONE16 __y) { \
    _Pragma("clang fp contract(off)") \
    return __RAW16{__FORMAT16::__round(__FORMAT16::__number(__x.__x) _Op __FORMAT16::__number(__y.__x))}; \
  } \
  __BINARY16(_Name, _PairName, _Name##_rn(__x, __y)) \
  __BINARY16(_Name##_sat, _PairName##_sat, __SATURATED16(_Name(__x, __y))) \
  __ANYWHERE __PAIR16 _PairName##_rn(__PAIR16 __p, __PAIR16 __q) { return _PairName(__p, __q); } \
  __OPERATOR16(__ONE16, _Op, _Name) __OPERATOR16(__PAIR16, _Op, _PairName)
__ARITHMETIC16(+, __hadd, __hadd2) __ARITHMETIC16(-, __hsub, __hsub2)
__ARITHMETIC16(*, __hmul, __hmul2) __ARITHMETIC16(/, __hdiv, __h2div)
__UNARY16(__ANYWHERE, __hneg, __hneg2, __RAW16{(unsigned short)(__x.__x ^ 0x8000)})
__UNARY16(__ANYWHERE, __habs, __habs2, __RAW16{(unsigned short)(__x.__x & 0x7fff)})
__UNARY16(__ANYWHERE, operator-, operator-, __hneg(__x))
__UNARY16(__ANYWHERE, operator+, operator+, __x)
__ANYWHERE __ONE16 &operator++(__ONE16 &__x) { return __x += __ONE16(1); }
__ANYWHERE __ONE16 &operator--(__ONE16 &__x) { return __x -= __ONE16(1); }
__BINARY16(__hmin, __hmin2, __builtin_fminf(__x, __y))
__BINARY16(__hmax, __hmax2, __builtin_fmaxf(__x, __y))
#define __OR_NAN16(_Value) __builtin_isunordered((float)__x, (float)__y) ? __ONE16(__RAW16{0x7fff}) : _Value
__BINARY16(__hmin_nan, __hmin2_nan, __OR_NAN16(__hmin(__x, __y)))
__BINARY16(__hmax_nan, __hmax2_nan, __OR_NAN16(__hmax(__x, __y)))
// The product is exact as a float.
__TERNARY16(__hfma, __hfma2, __spirula::__sum_to_odd((float)__x * (float)__y, __z))
__TERNARY16(__hfma_sat, __hfma2_sat, __SATURATED16(__hfma(__x, __y, __z)))
__TERNARY16(__hfma_relu, __hfma2_relu,
            (float)__hfma(__x, __y, __z) < 0 ? __ONE16(0) : __hfma(__x, __y, __z))

// A comparison whose name ends in u holds for a NaN too.
#define __TEST16(_Name, _Holds) \
  __ANYWHERE bool __h##_Name(__ONE16 __a, __ONE16 __b) { \
    float __x = __a, __y = __b; \
    return _Holds; \
  } \
  __ANYWHERE __PAIR16 __h##_Name##2(__PAIR16 __p, __PAIR16 __q) { \
    return {(float)__h##_Name(__p.x, __q.x), (float)__h##_Name(__p.y, __q.y)}; \
  } \
  __ANYWHERE bool __hb##_Name##2(__PAIR16 __p, __PAIR16 __q) { \
    return __h##_Name(__p.x, __q.x) && __h##_Name(__p.y, __q.y); \
  }
#define __COMPARISON16(_Name, _Op, _Holds, _AsOperator) \
  __TEST16(_Name, _Holds) __TEST16(_Name##u, (_Holds) || __builtin_isunordered(__x, __y)) \
  __ANYWHERE bool operator _Op(const __ONE16 &__x, const __ONE16 &__y) { \
    return __h##_AsOperator(__x, __y); \
  } \
  __ANYWHERE bool operator _Op(const __PAIR16 &__p, const __PAIR16 &__q) { \
    return __hb##_AsOperator##2(__p, __q); \
  }
__COMPARISON16(eq, ==, __x == __y, eq) __COMPARISON16(ne, !=, __x < __y || __x > __y, neu)
__COMPARISON16(lt, <, __x < __y, lt) __COMPARISON16(le, <=, __x <= __y, le)
__COMPARISON16(gt, >, __x > __y, gt) __COMPARISON16(ge, >=, __x >= __y, ge)
__ANYWHERE bool __hisnan(__ONE16 __x) { return __builtin_isnan((float)__x); }
__ANYWHERE __PAIR16 __hisnan2(__PAIR16 __p) { return __hneu2(__p, __p); }
__ANYWHERE int __hisinf(__ONE16 __x) { return __builtin_isinf_sign((float)__x); }

#define __MATH16(_Name) __UNARY16(__DEVICE, h##_Name, h2##_Name, _Name##f(__x))
__MATH16(ceil) __MATH16(cos) __MATH16(exp) __MATH16(exp10) __MATH16(exp2) __MATH16(floor)
__MATH16(log) __MATH16(log10) __MATH16(log2) __MATH16(rint) __MATH16(rsqrt) __MATH16(sin)
__MATH16(sqrt) __MATH16(tanh) __MATH16(trunc)
__UNARY16(__DEVICE, hrcp, h2rcp, 1 / (float)__x)

__SHUFFLES(__ONE16) __SHUFFLES(__PAIR16)
__DEVICE __ONE16 atomicAdd(__ONE16 *__p, __ONE16 __x) {
  return __spirula::__update<unsigned short>(__p, [=](__ONE16 __old) { return __old + __x; });
}
__DEVICE __PAIR16 atomicAdd(__PAIR16 *__p, __PAIR16 __x) {
  return __spirula::__update<unsigned>(__p, [=](__PAIR16 __old) { return __old + __x; });
}

#undef __ONE16
#undef __PAIR16
#undef __RAW16
#undef __RAW_PAIR16
#undef __SPLAT16
#undef __NAMED
#undef __FORMAT16
