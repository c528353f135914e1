// Atomics. CUDA's are relaxed, and their scope is in their name.
#pragma once

#define __UPDATE(_Name, _Scope, _Builtin, _T) \
  __DEVICE _T _Name(_T *__p, _T __x) { \
    return __scoped_atomic_##_Builtin(__p, __x, __ATOMIC_RELAXED, _Scope); \
  }
#define __ON_INTEGERS(_Name, _Scope, _Builtin) \
  __UPDATE(_Name, _Scope, _Builtin, int) __UPDATE(_Name, _Scope, _Builtin, unsigned) \
  __UPDATE(_Name, _Scope, _Builtin, long long) __UPDATE(_Name, _Scope, _Builtin, unsigned long long)
#define __COMPARE_AND_SWAP(_Name, _Scope, _T) \
  __DEVICE _T _Name(_T *__p, _T __old, _T __new) { \
    __scoped_atomic_compare_exchange_n(__p, &__old, __new, false, __ATOMIC_RELAXED, \
                                       __ATOMIC_RELAXED, _Scope); \
    return __old; \
  }
#if __has_builtin(__scoped_atomic_uinc_wrap)
#define __WRAPPING(_Name, _Scope, _Way) __UPDATE(_Name, _Scope, u##_Way##_wrap, unsigned)
#else
#define __WRAPPING(_Name, _Scope, _Way) \
  __DEVICE unsigned _Name(unsigned *__p, unsigned __x) { return __nvvm_atom_##_Way##_gen_ui(__p, __x); }
#endif
#define __ATOMICS(_Suffix, _Scope) \
  __ON_INTEGERS(atomicAdd##_Suffix, _Scope, fetch_add) \
  __ON_INTEGERS(atomicSub##_Suffix, _Scope, fetch_sub) \
  __ON_INTEGERS(atomicMin##_Suffix, _Scope, fetch_min) \
  __ON_INTEGERS(atomicMax##_Suffix, _Scope, fetch_max) \
  __ON_INTEGERS(atomicAnd##_Suffix, _Scope, fetch_and) \
  __ON_INTEGERS(atomicOr##_Suffix, _Scope, fetch_or) \
  __ON_INTEGERS(atomicXor##_Suffix, _Scope, fetch_xor) \
  __ON_INTEGERS(atomicExch##_Suffix, _Scope, exchange_n) \
  __UPDATE(atomicAdd##_Suffix, _Scope, fetch_add, float) \
  __UPDATE(atomicAdd##_Suffix, _Scope, fetch_add, double) \
  __DEVICE float atomicExch##_Suffix(float *__p, float __x) { \
    return __int_as_float(atomicExch##_Suffix((int *)__p, __float_as_int(__x))); \
  } \
  __WRAPPING(atomicInc##_Suffix, _Scope, inc) __WRAPPING(atomicDec##_Suffix, _Scope, dec) \
  __COMPARE_AND_SWAP(atomicCAS##_Suffix, _Scope, int) \
  __COMPARE_AND_SWAP(atomicCAS##_Suffix, _Scope, unsigned) \
  __COMPARE_AND_SWAP(atomicCAS##_Suffix, _Scope, unsigned short) \
  __COMPARE_AND_SWAP(atomicCAS##_Suffix, _Scope, unsigned long long)
__ATOMICS(, __MEMORY_SCOPE_DEVICE)
__ATOMICS(_block, __MEMORY_SCOPE_WRKGRP)
__ATOMICS(_system, __MEMORY_SCOPE_SYSTEM)

namespace __spirula {
// Any other update, as a loop on the bits.
template <class _Word, class _T, class _Change> __DEVICE _T __update(_T *__p, _Change __change) {
  _Word __old, __seen = __scoped_atomic_load_n((_Word *)__p, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  do {
    __old = __seen;
    __seen = atomicCAS((_Word *)__p, __old, __bits<_Word>(__change(__bits<_T>(__old))));
  } while (__seen != __old);
  return __bits<_T>(__old);
}
}  // namespace __spirula
