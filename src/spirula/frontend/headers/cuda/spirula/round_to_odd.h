// A float that is rounded to odd can be rounded again, to 16 bits, as if for the first time.
#pragma once

namespace __spirula {
// `__error` has the sign of the exact value less `__nearest`.
template <class _T> __ANYWHERE float __make_odd(float __nearest, _T __error) {
  unsigned __word = __bits<unsigned>(__nearest);
  bool __is_inexact = __error < 0 || __error > 0;
  __word -= __is_inexact && (__error < 0) != __word >> 31;
  return __bits<float>(__word | __is_inexact);
}
__ANYWHERE float __to_odd(double __d) { return __make_odd((float)__d, __d - (float)__d); }
// Knuth's two-sum gives what the sum lost.
__ANYWHERE float __sum_to_odd(float __a, float __b) {
#pragma clang fp contract(off)
  float __sum = __a + __b, __part = __sum - __a;
  return __make_odd(__sum, (__a - (__sum - __part)) + (__b - __part));
}
// It keeps 24 bits. In two's complement that is the same for either sign.
template <class _T> __ANYWHERE float __integer_to_odd(_T __n) {
  __type_pack_element<(sizeof(_T) > 4), unsigned, __u64> __digits = __n < 0 ? ~__n : __n;
  int __excess = (int)sizeof(__n) * 8 - 24 - __builtin_clzg(__digits | 1);
  _T __last = (_T)1 << (__excess < 0 ? 0 : __excess);
  return (__n & -__last) | (__n & (__last - 1) ? __last : 0);
}
}  // namespace __spirula
