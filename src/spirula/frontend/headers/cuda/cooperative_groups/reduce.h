// Reductions and scans over a group within one warp.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {
#define __COMBINER(_Name, _Value) \
  template <class _T> struct _Name { \
    __DEVICE _T operator()(_T __x, _T __y) const { return _Value; } \
  };
__COMBINER(plus, __x + __y) __COMBINER(less, __y < __x ? __y : __x)
__COMBINER(greater, __x < __y ? __y : __x) __COMBINER(bit_and, __x & __y)
__COMBINER(bit_or, __x | __y) __COMBINER(bit_xor, __x ^ __y)

template <class _Group, class _T, class _Op = plus<_T>>
__DEVICE _T inclusive_scan(const _Group &__group, _T __x, _Op __op = {}) {
  for (unsigned __n = 1; __n < __group.size(); __n *= 2) {
    _T __before = __group.shfl_up(__x, __n);
    if (__n <= __group.thread_rank()) __x = __op(__before, __x);
  }
  return __x;
}
template <class _Group, class _T, class _Op = plus<_T>>
__DEVICE _T exclusive_scan(const _Group &__group, _T __x, _Op __op = {}) {
  __x = __group.shfl_up(inclusive_scan(__group, __x, __op), 1);
  return __group.thread_rank() ? __x : _T();
}
template <unsigned _Size, class _T, class _Op>
__DEVICE _T reduce(const __tile<_Size> &__group, _T __x, _Op __op) {
#pragma unroll
  for (unsigned __n = _Size / 2; __n; __n /= 2) __x = __op(__x, __group.shfl_xor(__x, __n));
  return __x;
}
template <class _T, class _Op> __DEVICE _T reduce(const coalesced_group &__group, _T __x, _Op __op) {
  return __group.shfl(inclusive_scan(__group, __x, __op), __group.size() - 1);
}
}  // namespace cooperative_groups
