// The math library, for the device. What LLVM has an exact operation for is that operation, and the
// rest calls libdevice by its names. This comes before the host's <cmath>, whose `constexpr`
// overloads would otherwise count for the device too.
#pragma once

// A function on doubles, its form on floats that ends in f, and the overload on floats.
// `_R` and `_Parameters` are macros that take the type of number.
#define __FAMILY(_R, _Name, _Prefix, _Parameters, _Arguments) \
  __DEVICE _R(double) _Name _Parameters(double) { return _Prefix##_Name _Arguments; } \
  __DEVICE _R(float) _Name##f _Parameters(float) { return _Prefix##_Name##f _Arguments; } \
  __DEVICE _R(float) _Name _Parameters(float) { return _Prefix##_Name##f _Arguments; } \
  namespace std { using ::_Name; using ::_Name##f; }
#define __CALLED(_R, _Name, _Attribute, _Parameters, _Arguments) \
  extern "C" __attribute__((device, _Attribute)) _R(double) __nv_##_Name _Parameters(double); \
  extern "C" __attribute__((device, _Attribute)) _R(float) __nv_##_Name##f _Parameters(float); \
  __FAMILY(_R, _Name, __nv_, _Parameters, _Arguments)
#define __SAME(_T) _T
#define __INT(_T) int
#define __ONE(_T) (_T __x)
#define __TWO(_T) (_T __x, _T __y)
#define __THREE(_T) (_T __x, _T __y, _T __z)
#define __AND_INT(_T) (_T __x, int __y)
#define __INT_AND(_T) (int __x, _T __y)
#define __AND_INT_OUT(_T) (_T __x, int *__y)
#define __AND_OUT(_T) (_T __x, _T *__y)
#define __TWO_AND_INT_OUT(_T) (_T __x, _T __y, int *__z)

// Integers, and mixed types, count as doubles.
namespace __spirula {
template <class _T> using __promoted = __if<__is_arithmetic(_T), double>;
}
#define __PROMOTES_1(_Name) \
  template <class _T> __DEVICE __spirula::__if<__is_integral(_T), double> _Name(_T __x) { \
    return _Name((double)__x); \
  } \
  namespace std { using ::_Name; }
#define __PROMOTES_2(_Name) \
  template <class _T, class _U, class = __spirula::__promoted<_T>> \
  __DEVICE __spirula::__promoted<_U> _Name(_T __x, _U __y) { return _Name((double)__x, (double)__y); } \
  namespace std { using ::_Name; }
#define __EXACT_1(_Name) __FAMILY(__SAME, _Name, __builtin_, __ONE, (__x)) __PROMOTES_1(_Name)
#define __EXACT_2(_Name) __FAMILY(__SAME, _Name, __builtin_, __TWO, (__x, __y)) __PROMOTES_2(_Name)
#define __CALLED_1(_Name) __CALLED(__SAME, _Name, const, __ONE, (__x)) __PROMOTES_1(_Name)
#define __CALLED_2(_Name) __CALLED(__SAME, _Name, const, __TWO, (__x, __y)) __PROMOTES_2(_Name)

__EXACT_1(ceil) __EXACT_1(fabs) __EXACT_1(floor) __EXACT_1(nearbyint) __EXACT_1(rint)
__EXACT_1(round) __EXACT_1(sqrt) __EXACT_1(trunc)
__EXACT_2(copysign) __EXACT_2(fmax) __EXACT_2(fmin)
__FAMILY(__SAME, fma, __builtin_, __THREE, (__x, __y, __z))

__CALLED_1(acos) __CALLED_1(acosh) __CALLED_1(asin) __CALLED_1(asinh) __CALLED_1(atan)
__CALLED_1(atanh) __CALLED_1(cbrt) __CALLED_1(cos) __CALLED_1(cosh) __CALLED_1(cospi)
__CALLED_1(erf) __CALLED_1(erfc) __CALLED_1(exp) __CALLED_1(exp10) __CALLED_1(exp2)
__CALLED_1(expm1) __CALLED_1(lgamma) __CALLED_1(log) __CALLED_1(log10) __CALLED_1(log1p)
__CALLED_1(log2) __CALLED_1(logb) __CALLED_1(rsqrt) __CALLED_1(sin) __CALLED_1(sinh)
__CALLED_1(sinpi) __CALLED_1(tan) __CALLED_1(tanh) __CALLED_1(tgamma)
__CALLED_1(erfinv) __CALLED_1(erfcinv) __CALLED_1(normcdfinv) __CALLED_1(erfcx)
__CALLED_1(cyl_bessel_i0) __CALLED_1(cyl_bessel_i1) __CALLED_1(j0) __CALLED_1(j1) __CALLED_1(y0)
__CALLED_1(y1)
__CALLED_2(atan2) __CALLED_2(fdim) __CALLED_2(fmod) __CALLED_2(hypot) __CALLED_2(nextafter)
__CALLED_2(pow) __CALLED_2(remainder)
__CALLED(__INT, ilogb, const, __ONE, (__x))
__CALLED(__SAME, ldexp, const, __AND_INT, (__x, __y))
__CALLED(__SAME, jn, const, __INT_AND, (__x, __y))
__CALLED(__SAME, yn, const, __INT_AND, (__x, __y))
__CALLED(__SAME, frexp, nothrow, __AND_INT_OUT, (__x, __y))
__CALLED(__SAME, modf, nothrow, __AND_OUT, (__x, __y))
__CALLED(__SAME, remquo, nothrow, __TWO_AND_INT_OUT, (__x, __y, __z))
// CUDA keeps this one in floats.
__DEVICE float pow(float __x, int __y) { return powf(__x, (float)__y); }

// Those that are formulas of the others.
#define __FORMULA(_R, _Name, _Parameters, ...) \
  __DEVICE _R(double) _Name _Parameters(double) { __VA_ARGS__; } \
  __DEVICE _R(float) _Name##f _Parameters(float) { __VA_ARGS__; } \
  __DEVICE _R(float) _Name _Parameters(float) { __VA_ARGS__; } \
  namespace std { using ::_Name; using ::_Name##f; }
#define __VOID(_T) void
#define __LONG(_T) long
#define __LONG_LONG(_T) long long
#define __FOUR(_T) (_T __x, _T __y, _T __z, _T __w)
#define __AND_TWO_OUT(_T) (_T __x, _T *__y, _T *__z)
__FORMULA(__VOID, sincos, __AND_TWO_OUT, *__y = sin(__x), *__z = cos(__x))
__FORMULA(__VOID, sincospi, __AND_TWO_OUT, *__y = sinpi(__x), *__z = cospi(__x))
__FORMULA(__SAME, scalbn, __AND_INT, return ldexp(__x, __y))
__FORMULA(__SAME, rcbrt, __ONE, return 1 / cbrt(__x))
__FORMULA(__SAME, rhypot, __TWO, return 1 / hypot(__x, __y))
__FORMULA(__SAME, norm3d, __THREE, return hypot(hypot(__x, __y), __z))
__FORMULA(__SAME, norm4d, __FOUR, return hypot(hypot(__x, __y), hypot(__z, __w)))
__FORMULA(__SAME, rnorm3d, __THREE, return 1 / norm3d(__x, __y, __z))
__FORMULA(__SAME, rnorm4d, __FOUR, return 1 / norm4d(__x, __y, __z, __w))
__FORMULA(__SAME, normcdf, __ONE, return erfc(__x * decltype(__x)(-0.70710678118654752440)) / 2)
__FORMULA(__SAME, fdivide, __TWO, return __x / __y)
__FORMULA(__LONG, lrint, __ONE, return rint(__x))
__FORMULA(__LONG, lround, __ONE, return round(__x))
__FORMULA(__LONG_LONG, llrint, __ONE, return rint(__x))
__FORMULA(__LONG_LONG, llround, __ONE, return round(__x))
__DEVICE double nan(const char *) { return __builtin_nan(""); }
__DEVICE float nanf(const char *) { return __builtin_nanf(""); }

#define __CLASS(_Name) \
  __DEVICE bool _Name(float __x) { return __builtin_##_Name(__x); } \
  __DEVICE bool _Name(double __x) { return __builtin_##_Name(__x); } \
  namespace std { using ::_Name; }
__CLASS(isfinite) __CLASS(isinf) __CLASS(isnan) __CLASS(isnormal) __CLASS(signbit)

__DEVICE int abs(int __x) { return __x < 0 ? -(unsigned)__x : __x; }
__DEVICE long abs(long __x) { return __x < 0 ? -(unsigned long)__x : __x; }
__DEVICE long long abs(long long __x) { return __x < 0 ? -(unsigned long long)__x : __x; }
__DEVICE float abs(float __x) { return fabsf(__x); }
__DEVICE double abs(double __x) { return fabs(__x); }
__DEVICE long labs(long __x) { return abs(__x); }
__DEVICE long long llabs(long long __x) { return abs(__x); }
namespace std { using ::abs; using ::labs; using ::llabs; }

// The host has these too. A signed and an unsigned operand are compared as unsigned.
#define __ORDERED(_Prefix, _R, _T, _U) \
  __ANYWHERE _R _Prefix##min(_T __x, _U __y) { return (_R)__y < (_R)__x ? __y : __x; } \
  __ANYWHERE _R _Prefix##max(_T __x, _U __y) { return (_R)__x < (_R)__y ? __y : __x; }
#define __ORDERED_INTEGERS(_T) \
  __ORDERED(, _T, _T, _T) __ORDERED(, unsigned _T, unsigned _T, unsigned _T) \
  __ORDERED(, unsigned _T, _T, unsigned _T) __ORDERED(, unsigned _T, unsigned _T, _T)
#define __ORDERED_FLOATS(_R, _T, _U, _Suffix) \
  __ANYWHERE _R min(_T __x, _U __y) { return __builtin_fmin##_Suffix(__x, __y); } \
  __ANYWHERE _R max(_T __x, _U __y) { return __builtin_fmax##_Suffix(__x, __y); }
__ORDERED_INTEGERS(int) __ORDERED_INTEGERS(long) __ORDERED_INTEGERS(long long)
__ORDERED(u, unsigned, unsigned, unsigned)
__ORDERED(ll, long long, long long, long long)
__ORDERED(ull, __spirula::__u64, __spirula::__u64, __spirula::__u64)
__ORDERED_FLOATS(float, float, float, f) __ORDERED_FLOATS(double, double, double, )
__ORDERED_FLOATS(double, float, double, ) __ORDERED_FLOATS(double, double, float, )
