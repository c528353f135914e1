// The vector types, with CUDA's alignments.
#pragma once

#define __VECTORS(_Name, _T) \
  struct _Name##1 { _T x; }; \
  struct __align__(2 * sizeof(_T)) _Name##2 { _T x, y; }; \
  struct _Name##3 { _T x, y, z; }; \
  struct __align__(sizeof(_T) < 4 ? 4 * sizeof(_T) : 16) _Name##4 { _T x, y, z, w; }; \
  __ANYWHERE constexpr _Name##1 make_##_Name##1(_T __x) { return {__x}; } \
  __ANYWHERE constexpr _Name##2 make_##_Name##2(_T __x, _T __y) { return {__x, __y}; } \
  __ANYWHERE constexpr _Name##3 make_##_Name##3(_T __x, _T __y, _T __z) { \
    return {__x, __y, __z}; \
  } \
  __ANYWHERE constexpr _Name##4 make_##_Name##4(_T __x, _T __y, _T __z, _T __w) { \
    return {__x, __y, __z, __w}; \
  }
#define __EACH_VECTOR(_Do) \
  _Do(char, signed char) _Do(uchar, unsigned char) _Do(short, short) _Do(ushort, unsigned short) \
  _Do(int, int) _Do(uint, unsigned) _Do(long, long) _Do(ulong, unsigned long) \
  _Do(longlong, long long) _Do(ulonglong, unsigned long long) _Do(float, float) _Do(double, double)
__EACH_VECTOR(__VECTORS)
#undef __VECTORS

struct dim3 {
  unsigned x, y, z;
  __ANYWHERE constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
      : x(__x), y(__y), z(__z) {}
  __ANYWHERE constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __ANYWHERE constexpr operator uint3() const { return {x, y, z}; }
};
