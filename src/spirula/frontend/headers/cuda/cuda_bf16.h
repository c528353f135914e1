// bfloat16, as the upper half of a float. Few devices have it, so no instruction here is on it.
#pragma once
#define __CUDA_BF16_H__
// NVIDIA's brings halves too.
#include "cuda_fp16.h"

namespace __spirula {
struct __brain16 {
  typedef unsigned short _Bits;
  static __ANYWHERE float __widen(_Bits __h) { return __bits<float>((unsigned)__h << 16); }
  static __ANYWHERE _Bits __narrow(float __f) {
    unsigned __word = __bits<unsigned>(__f);
    bool __is_nan = (__word & 0x7fffffff) > 0x7f800000;
    return __is_nan ? 0x7fff : (__word + 0x7fff + (__word >> 16 & 1)) >> 16;
  }
  // A float has over twice the digits, so one operation may be rounded twice with no harm.
  static __ANYWHERE float __number(_Bits __h) { return __widen(__h); }
  static __ANYWHERE _Bits __round(float __f) { return __narrow(__f); }
};
}  // namespace __spirula

#define __ONE16 __nv_bfloat16
#define __PAIR16 __nv_bfloat162
#define __RAW16 __nv_bfloat16_raw
#define __RAW_PAIR16 __nv_bfloat162_raw
#define __NAMED(_Before, _After) _Before##bfloat16##_After
#define __SPLAT16 __bfloat162bfloat162
#define __FORMAT16 __spirula::__brain16
#include "spirula/narrow.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
