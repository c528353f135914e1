// A group's copy is made at once, so waiting for it is a barrier.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {
template <class _Group, class _T>
__DEVICE void memcpy_async(const _Group &__group, _T *__to, const _T *__from, size_t __bytes) {
  size_t __count = __bytes / sizeof(_T), __rest = __bytes % sizeof(_T);
  for (size_t __i = __group.thread_rank(); __i < __count; __i += __group.size()) __to[__i] = __from[__i];
  if (__rest && __group.thread_rank() == 0) memcpy(__to + __count, __from + __count, __rest);
}
template <class _Group, class _T>
__DEVICE void memcpy_async(const _Group &__group, _T *__to, size_t __room, const _T *__from, size_t __n) {
  memcpy_async(__group, __to, __from, min(__room, __n) * sizeof(_T));
}
template <class _Group> __DEVICE void wait(const _Group &__group) { __group.sync(); }
template <unsigned, class _Group> __DEVICE void wait_prior(const _Group &__group) { __group.sync(); }
}  // namespace cooperative_groups
