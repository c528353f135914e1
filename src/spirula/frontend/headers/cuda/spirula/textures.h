// Texture and surface objects. Each access is the PTX that NVIDIA's headers give for it.
#pragma once

namespace __spirula {
// A fetch gives four lanes of 32 bits, of which a texel takes the first.
template <class _T, class = void> struct __texel {
  typedef _T __lane;
  template <class _V> static __DEVICE _T __from(_V __v) { return __v.x; }
};
template <class _T> struct __texel<_T, decltype((void)_T::x)> {
  typedef decltype(_T::x) __lane;
  template <class _V> static __DEVICE _T __from(_V __v) {
    __lane __lanes[] = {(__lane)__v.x, (__lane)__v.y, (__lane)__v.z, (__lane)__v.w};
    _T __result;
    __builtin_memcpy(&__result, __lanes, sizeof(_T));
    return __result;
  }
};
}  // namespace __spirula

#define __LIST(...) __VA_ARGS__
#define __FETCH_AS(_V, _Register, _Text, ...) \
  { \
    _V __v; \
    asm(_Text : _Register(__v.x), _Register(__v.y), _Register(__v.z), _Register(__v.w) \
        : "l"(__texture), __VA_ARGS__); \
    return __spirula::__texel<_T>::__from(__v); \
  }
// `_Form` and `_Rest` are the instruction's text before and after the type of its result.
#define __FETCH(_Name, _Parameters, _Form, _Rest, ...) \
  template <class _T> __DEVICE _T _Name(cudaTextureObject_t __texture, __LIST _Parameters) { \
    typedef typename __spirula::__texel<_T>::__lane _Lane; \
    if (__is_same(_Lane, float)) __FETCH_AS(float4, "=f", _Form ".v4.f32" _Rest, __VA_ARGS__) \
    if (_Lane(-1) < 0) __FETCH_AS(int4, "=r", _Form ".v4.s32" _Rest, __VA_ARGS__) \
    __FETCH_AS(uint4, "=r", _Form ".v4.u32" _Rest, __VA_ARGS__) \
  } \
  template <class _T, class... _A> \
  __DEVICE void _Name(_T *__result, cudaTextureObject_t __texture, _A... __at) { \
    *__result = _Name<_T>(__texture, __at...); \
  }
#define __AT(_Coordinates) " {%0, %1, %2, %3}, [%4, {" _Coordinates "}]"
#define __XY (float __x, float __y)
#define __XYZ (float __x, float __y, float __z)
__FETCH(tex1Dfetch, (int __x), "tex.1d", ".s32" __AT("%5") ";", "r"(__x))
__FETCH(tex1D, (float __x), "tex.1d", ".f32" __AT("%5") ";", "f"(__x))
__FETCH(tex2D, __XY, "tex.2d", ".f32" __AT("%5, %6") ";", "f"(__x), "f"(__y))
__FETCH(tex3D, __XYZ, "tex.3d", ".f32" __AT("%5, %6, %7, %7") ";", "f"(__x), "f"(__y), "f"(__z))
__FETCH(texCubemap, __XYZ, "tex.cube", ".f32" __AT("%5, %6, %7, %7") ";", "f"(__x), "f"(__y), "f"(__z))
__FETCH(tex1DLayered, (float __x, int __layer), "tex.a1d", ".f32" __AT("%5, %6") ";", "r"(__layer),
        "f"(__x))
__FETCH(tex2DLayered, (float __x, float __y, int __layer), "tex.a2d",
        ".f32" __AT("%5, %6, %7, %7") ";", "r"(__layer), "f"(__x), "f"(__y))
__FETCH(tex2DLod, __XYZ, "tex.level.2d", ".f32" __AT("%5, %6") ", %7;", "f"(__x), "f"(__y), "f"(__z))
__FETCH(tex2DGrad, (float __x, float __y, float2 __dx, float2 __dy), "tex.grad.2d",
        ".f32" __AT("%5, %6") ", {%7, %8}, {%9, %10};", "f"(__x), "f"(__y), "f"(__dx.x), "f"(__dx.y),
        "f"(__dy.x), "f"(__dy.y))
#define __GATHER(_Channel) \
  __FETCH(__gather_##_Channel, __XY, "tld4." #_Channel ".2d", ".f32" __AT("%5, %6") ";", "f"(__x), \
          "f"(__y))
__GATHER(r) __GATHER(g) __GATHER(b) __GATHER(a)
template <class _T>
__DEVICE _T tex2Dgather(cudaTextureObject_t __texture, float __x, float __y, int __channel = 0) {
  if (__channel == 0) return __gather_r<_T>(__texture, __x, __y);
  if (__channel == 1) return __gather_g<_T>(__texture, __x, __y);
  return __channel == 2 ? __gather_b<_T>(__texture, __x, __y) : __gather_a<_T>(__texture, __x, __y);
}

// A texture reference, which CUDA had until 12, is a variable that holds an object.
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };
struct textureReference {
  cudaTextureObject_t __object;
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};
template <class _T, int = cudaTextureType1D, cudaTextureReadMode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};
namespace __spirula {
template <class _T, cudaTextureReadMode _Mode>
using __fetched = __type_pack_element<
    _Mode == cudaReadModeElementType ? 3 : sizeof(_T) / sizeof(typename __texel<_T>::__lane) / 2,
    float, float2, float4, _T>;
}
#define __BY_REFERENCE(_Name) \
  template <class _T, int _Shape, cudaTextureReadMode _Mode, class... _A> \
  __DEVICE __spirula::__fetched<_T, _Mode> _Name(texture<_T, _Shape, _Mode> __bound, _A... __at) { \
    return _Name<__spirula::__fetched<_T, _Mode>>(__bound.__object, __at...); \
  }
__BY_REFERENCE(tex1Dfetch) __BY_REFERENCE(tex1D) __BY_REFERENCE(tex2D) __BY_REFERENCE(tex3D)
__cuda_call cudaBindTexture, cudaBindTexture2D, cudaBindTextureToArray, cudaUnbindTexture;

// A surface is read and written as raw bits, and x counts bytes. `_Access` is told the lanes as
// PTX names them, and their registers.
#define __BY_MODE(_Access, ...) \
  { \
    if (__mode == cudaBoundaryModeZero) _Access(".zero", __VA_ARGS__); \
    else if (__mode == cudaBoundaryModeClamp) _Access(".clamp", __VA_ARGS__); \
    else _Access(".trap", __VA_ARGS__); \
  }
#define __LANE(_Name, _Constraint, _Member) [_Name] _Constraint(__bits._Member)
#define __BY_SIZE(_Access, _Sign, ...) \
  static_assert(sizeof(_T) <= 16 && !(sizeof(_T) & sizeof(_T) - 1), "no surface has such texels"); \
  if (sizeof(_T) == 1) \
    __BY_MODE(_Access, ".b8", "%[__a]", (__LANE(__a, _Sign "h", __short)), __VA_ARGS__) \
  if (sizeof(_T) == 2) \
    __BY_MODE(_Access, ".b16", "%[__a]", (__LANE(__a, _Sign "h", __short)), __VA_ARGS__) \
  if (sizeof(_T) == 4) \
    __BY_MODE(_Access, ".b32", "%[__a]", (__LANE(__a, _Sign "r", __v.x)), __VA_ARGS__) \
  if (sizeof(_T) == 8) \
    __BY_MODE(_Access, ".v2.b32", "%[__a], %[__b]", \
              (__LANE(__a, _Sign "r", __v.x), __LANE(__b, _Sign "r", __v.y)), __VA_ARGS__) \
  if (sizeof(_T) == 16) \
    __BY_MODE(_Access, ".v4.b32", "%[__a], %[__b], %[__c], %[__d]", \
              (__LANE(__a, _Sign "r", __v.x), __LANE(__b, _Sign "r", __v.y), \
               __LANE(__c, _Sign "r", __v.z), __LANE(__d, _Sign "r", __v.w)), __VA_ARGS__)
#define __LOAD(_Mode, _Lanes, _Text, _Registers, _Shape, _At, ...) \
  asm volatile("suld.b." _Shape _Lanes _Mode " {" _Text "}, [%[__s], {" _At "}];" \
               : __LIST _Registers : [__s] "l"(__surface), __VA_ARGS__)
#define __STORE(_Mode, _Lanes, _Text, _Registers, _Shape, _At, ...) \
  asm volatile("sust.b." _Shape _Lanes _Mode " [%[__s], {" _At "}], {" _Text "};" \
               : : [__s] "l"(__surface), __VA_ARGS__, __LIST _Registers)
#define __SURFACE(_Name, _Parameters, ...) \
  template <class _T> \
  __DEVICE _T _Name##read(cudaSurfaceObject_t __surface, __LIST _Parameters, \
                          cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) { \
    union { unsigned short __short; uint4 __v; } __bits; \
    __BY_SIZE(__LOAD, "=", __VA_ARGS__) \
    _T __texel; \
    __builtin_memcpy(&__texel, &__bits, sizeof(_T)); \
    return __texel; \
  } \
  template <class _T, class... _A> \
  __DEVICE void _Name##read(_T *__result, cudaSurfaceObject_t __surface, _A... __at) { \
    *__result = _Name##read<_T>(__surface, __at...); \
  } \
  template <class _T> \
  __DEVICE void _Name##write(_T __texel, cudaSurfaceObject_t __surface, __LIST _Parameters, \
                             cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) { \
    union { uint4 __v; unsigned short __short; } __bits = {}; \
    __builtin_memcpy(&__bits, &__texel, sizeof(_T)); \
    __BY_SIZE(__STORE, "", __VA_ARGS__) \
  }
__SURFACE(surf1D, (int __x), "1d", "%[__x]", [__x] "r"(__x))
__SURFACE(surf2D, (int __x, int __y), "2d", "%[__x], %[__y]", [__x] "r"(__x), [__y] "r"(__y))
__SURFACE(surf3D, (int __x, int __y, int __z), "3d", "%[__x], %[__y], %[__z], %[__z]", [__x] "r"(__x),
          [__y] "r"(__y), [__z] "r"(__z))
__SURFACE(surf2DLayered, (int __x, int __y, int __z), "a2d", "%[__z], %[__x], %[__y], %[__y]", [__z] "r"(__z),
          [__x] "r"(__x), [__y] "r"(__y))
