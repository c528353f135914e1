// Halves, which are LLVM's own.
#pragma once
#define __CUDA_FP16_H__

namespace __spirula {
struct __binary16 {
  typedef unsigned short _Bits;
  static __ANYWHERE _Float16 __number(_Bits __h) { return __bits<_Float16>(__h); }
  static __ANYWHERE _Bits __round(_Float16 __x) { return __bits<_Bits>(__x); }
  static __ANYWHERE float __widen(_Bits __h) { return __number(__h); }
  static __ANYWHERE _Bits __narrow(float __f) { return __round(__f); }
};
}  // namespace __spirula

#define __ONE16 __half
#define __PAIR16 __half2
#define __RAW16 __half_raw
#define __RAW_PAIR16 __half2_raw
#define __NAMED(_Before, _After) _Before##half##_After
#define __SPLAT16 __half2half2
#define __FORMAT16 __spirula::__binary16
#include "spirula/narrow.h"

typedef __half half, __nv_half;
typedef __half2 half2, __nv_half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
