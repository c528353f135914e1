// What the lanes of a warp do together.
#pragma once

__DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__DEVICE void __syncwarp(unsigned __mask = ~0u) { __nvvm_bar_warp_sync(__mask); }
__DEVICE int __all_sync(unsigned __mask, int __is) { return __nvvm_vote_all_sync(__mask, __is); }
__DEVICE int __any_sync(unsigned __mask, int __is) { return __nvvm_vote_any_sync(__mask, __is); }
__DEVICE int __uni_sync(unsigned __mask, int __is) { return __nvvm_vote_uni_sync(__mask, __is); }
__DEVICE unsigned __ballot_sync(unsigned __mask, int __is) {
  return __nvvm_vote_ballot_sync(__mask, __is);
}

namespace __spirula {
// Applies a function of words to a value of any size.
template <class _T, class _Move> __DEVICE _T __by_words(_T __x, _Move __move) {
  int __words[(sizeof(_T) + 3) / 4] = {};
  __builtin_memcpy(__words, &__x, sizeof(_T));
#pragma unroll
  for (int &__word : __words) __word = __move(__word);
  __builtin_memcpy(&__x, __words, sizeof(_T));
  return __x;
}
}  // namespace __spirula

// PTX's last operand holds the bits that number a lane's segment, and the last lane to read from.
// The forms with no mask are HIP's, and were CUDA's.
#define __SHUFFLE(_Name, _Mode, _Last, _T) \
  __DEVICE _T _Name##_sync(unsigned __mask, _T __x, int __lane, int __width = 32) { \
    return __spirula::__by_words(__x, [=](int __word) __attribute__((always_inline, nodebug)) { \
      return __nvvm_shfl_sync_##_Mode##_i32(__mask, __word, __lane, (32 - __width) << 8 | _Last); \
    }); \
  } \
  __DEVICE _T _Name(_T __x, int __lane, int __width = 32) { \
    return _Name##_sync(__activemask(), __x, __lane, __width); \
  }
#define __SHUFFLES(_T) \
  __SHUFFLE(__shfl, idx, 31, _T) __SHUFFLE(__shfl_up, up, 0, _T) \
  __SHUFFLE(__shfl_down, down, 31, _T) __SHUFFLE(__shfl_xor, bfly, 31, _T)
#define __EXCHANGES(_T) \
  __SHUFFLES(_T) \
  __DEVICE unsigned __match_any_sync(unsigned __mask, _T __x) { \
    long long __key = 0; \
    __builtin_memcpy(&__key, &__x, sizeof(_T)); \
    return sizeof(_T) == 4 ? __nvvm_match_any_sync_i32(__mask, __key) \
                           : __nvvm_match_any_sync_i64(__mask, __key); \
  } \
  __DEVICE unsigned __match_all_sync(unsigned __mask, _T __x, int *__is) { \
    *__is = __match_any_sync(__mask, __x) == __ballot_sync(__mask, true); \
    return *__is ? __mask : 0; \
  }
__EXCHANGES(int) __EXCHANGES(unsigned) __EXCHANGES(long) __EXCHANGES(unsigned long)
__EXCHANGES(long long) __EXCHANGES(unsigned long long) __EXCHANGES(float) __EXCHANGES(double)

__DEVICE int __all(int __is) { return __all_sync(__activemask(), __is); }
__DEVICE int __any(int __is) { return __any_sync(__activemask(), __is); }
#ifdef __HIPCC__
__DEVICE unsigned long long __ballot(int __is) { return __ballot_sync(__activemask(), __is); }
#else
__DEVICE unsigned __ballot(int __is) { return __ballot_sync(__activemask(), __is); }
#endif

#define __REDUCTION(_Name, _T) \
  __DEVICE _T __reduce_##_Name##_sync(unsigned __mask, _T __x) { \
    return __nvvm_redux_sync_##_Name(__x, __mask); \
  }
__REDUCTION(add, int) __REDUCTION(min, int) __REDUCTION(max, int) __REDUCTION(add, unsigned)
__REDUCTION(and, unsigned) __REDUCTION(or, unsigned) __REDUCTION(xor, unsigned)
__DEVICE unsigned __reduce_min_sync(unsigned __mask, unsigned __x) {
  return __nvvm_redux_sync_umin(__x, __mask);
}
__DEVICE unsigned __reduce_max_sync(unsigned __mask, unsigned __x) {
  return __nvvm_redux_sync_umax(__x, __mask);
}
