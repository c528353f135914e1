// HIP is CUDA under its own names. A warp has 32 lanes.
#pragma once

#define hipLaunchKernelGGL(_Kernel, _Grid, _Block, _Shared, _Stream, ...) \
  _Kernel<<<(_Grid), (_Block), (_Shared), (_Stream)>>>(__VA_ARGS__)
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(_Symbol) _Symbol
#define HIP_DYNAMIC_SHARED(_T, _Name) extern __shared__ _T _Name[];
#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

__DEVICE unsigned __lane_id() { return __nvvm_read_ptx_sreg_laneid(); }
__DEVICE float unsafeAtomicAdd(float *__p, float __x) { return atomicAdd(__p, __x); }
__DEVICE double unsafeAtomicAdd(double *__p, double __x) { return atomicAdd(__p, __x); }
#define __FLOAT_ORDER(_Name, _Choose, _Word, _T) \
  __DEVICE _T _Name(_T *__p, _T __x) { \
    return __spirula::__update<_Word>(__p, [=](_T __old) { return _Choose(__old, __x); }); \
  }
__FLOAT_ORDER(atomicMin, min, unsigned, float) __FLOAT_ORDER(atomicMin, min, __spirula::__u64, double)
__FLOAT_ORDER(atomicMax, max, unsigned, float) __FLOAT_ORDER(atomicMax, max, __spirula::__u64, double)

// HIP's vectors have operators, which work lane by lane. A scalar stands for each lane.
namespace __spirula {
template <class> struct __lanes {};
#define __LANES(_Name, _T) \
  template <> struct __lanes<_Name##1> { typedef _T __type; }; \
  template <> struct __lanes<_Name##2> { typedef _T __type; }; \
  template <> struct __lanes<_Name##3> { typedef _T __type; }; \
  template <> struct __lanes<_Name##4> { typedef _T __type; };
__EACH_VECTOR(__LANES)
template <class _V> using __lane = typename __lanes<_V>::__type;
template <class _V> struct __array { __lane<_V> __at[sizeof(_V) / sizeof(__lane<_V>)]; };
template <class _V> __ANYWHERE _V __splat(__lane<_V> __x) {
  __array<_V> __all;
  for (auto &__one : __all.__at) __one = __x;
  return __bits<_V>(__all);
}
}  // namespace __spirula
#define __ON_VECTORS template <class _V, class _Lane = __spirula::__lane<_V>> __ANYWHERE
#define __VECTOR_OPERATOR(_Op) \
  __ON_VECTORS _V operator _Op(_V __x, _V __y) { \
    auto __a = __spirula::__bits<__spirula::__array<_V>>(__x); \
    auto __b = __spirula::__bits<__spirula::__array<_V>>(__y); \
    for (size_t __i = 0; __i < sizeof(_V) / sizeof(_Lane); ++__i) __a.__at[__i] _Op##= __b.__at[__i]; \
    return __spirula::__bits<_V>(__a); \
  } \
  __ON_VECTORS _V operator _Op(_V __x, __spirula::__lane<_V> __y) { \
    return __x _Op __spirula::__splat<_V>(__y); \
  } \
  __ON_VECTORS _V operator _Op(__spirula::__lane<_V> __x, _V __y) { \
    return __spirula::__splat<_V>(__x) _Op __y; \
  } \
  __ON_VECTORS _V &operator _Op##=(_V &__x, _V __y) { return __x = __x _Op __y; } \
  __ON_VECTORS _V &operator _Op##=(_V &__x, __spirula::__lane<_V> __y) { return __x = __x _Op __y; }
__VECTOR_OPERATOR(+) __VECTOR_OPERATOR(-) __VECTOR_OPERATOR(*) __VECTOR_OPERATOR(/)
__VECTOR_OPERATOR(%) __VECTOR_OPERATOR(&) __VECTOR_OPERATOR(|) __VECTOR_OPERATOR(^)
__VECTOR_OPERATOR(<<) __VECTOR_OPERATOR(>>)
__ON_VECTORS _V operator-(_V __x) { return __x * _Lane(-1); }

// The host's side, which only has to parse.
typedef cudaError_t hipError_t;
typedef cudaStream_t hipStream_t;
typedef cudaEvent_t hipEvent_t;
typedef cudaArray hipArray;
typedef cudaArray_t hipArray_t;
typedef cudaGraph_t hipGraph_t;
typedef cudaGraphExec_t hipGraphExec_t;
typedef cudaMemcpyKind hipMemcpyKind;
typedef cudaFuncAttributes hipFuncAttributes;
typedef cudaExtent hipExtent;
typedef cudaPitchedPtr hipPitchedPtr;
typedef cudaTextureObject_t hipTextureObject_t;
typedef cudaSurfaceObject_t hipSurfaceObject_t;
typedef cudaChannelFormatDesc hipChannelFormatDesc;
typedef cudaResourceDesc hipResourceDesc;
typedef cudaTextureDesc hipTextureDesc;
struct hipDeviceProp_t : cudaDeviceProp { char gcnArchName[256]; };
constexpr auto hipSuccess = cudaSuccess, hipErrorInvalidValue = cudaErrorInvalidValue,
    hipErrorNotReady = cudaErrorNotReady, hipErrorNoDevice = cudaErrorNoDevice,
    hipErrorUnknown = cudaErrorUnknown;
constexpr auto hipMemcpyHostToHost = cudaMemcpyHostToHost,
    hipMemcpyHostToDevice = cudaMemcpyHostToDevice, hipMemcpyDeviceToHost = cudaMemcpyDeviceToHost,
    hipMemcpyDeviceToDevice = cudaMemcpyDeviceToDevice, hipMemcpyDefault = cudaMemcpyDefault;
constexpr auto hipChannelFormatKindSigned = cudaChannelFormatKindSigned,
    hipChannelFormatKindUnsigned = cudaChannelFormatKindUnsigned,
    hipChannelFormatKindFloat = cudaChannelFormatKindFloat;
constexpr auto hipResourceTypeArray = cudaResourceTypeArray,
    hipResourceTypeLinear = cudaResourceTypeLinear,
    hipResourceTypePitch2D = cudaResourceTypePitch2D;
constexpr auto hipAddressModeWrap = cudaAddressModeWrap, hipAddressModeClamp = cudaAddressModeClamp,
    hipAddressModeMirror = cudaAddressModeMirror, hipAddressModeBorder = cudaAddressModeBorder;
constexpr auto hipFilterModePoint = cudaFilterModePoint, hipFilterModeLinear = cudaFilterModeLinear;
constexpr auto hipReadModeElementType = cudaReadModeElementType,
    hipReadModeNormalizedFloat = cudaReadModeNormalizedFloat;
enum hipDeviceAttribute_t { hipDeviceAttributeWarpSize, hipDeviceAttributeMultiprocessorCount,
    hipDeviceAttributeMaxThreadsPerBlock, hipDeviceAttributeMaxSharedMemoryPerBlock,
    hipDeviceAttributeClockRate };
enum { hipStreamDefault, hipStreamNonBlocking, hipEventDefault, hipEventBlockingSync,
    hipEventDisableTiming, hipHostMallocDefault, hipHostMallocPortable, hipHostMallocMapped,
    hipHostMallocWriteCombined, hipHostRegisterDefault, hipMemAttachGlobal,
    hipFuncAttributeMaxDynamicSharedMemorySize, hipStreamCaptureModeGlobal };
const char *hipGetErrorName(hipError_t), *hipGetErrorString(hipError_t);
template <class = void> hipChannelFormatDesc hipCreateChannelDesc(...);
__cuda_call hipInit, hipGetLastError, hipPeekAtLastError, hipDriverGetVersion, hipRuntimeGetVersion,
    hipGetDevice, hipGetDeviceCount, hipGetDeviceProperties, hipSetDevice, hipDeviceGetAttribute,
    hipDeviceReset, hipDeviceSetLimit, hipDeviceSynchronize, hipStreamCreate,
    hipStreamCreateWithFlags, hipStreamDestroy, hipStreamQuery, hipStreamSynchronize,
    hipStreamWaitEvent, hipStreamBeginCapture, hipStreamEndCapture, hipEventCreate,
    hipEventCreateWithFlags, hipEventDestroy, hipEventElapsedTime, hipEventQuery, hipEventRecord,
    hipEventSynchronize, hipMalloc, hipMallocAsync, hipMallocManaged, hipMallocPitch,
    hipMallocArray, hipHostMalloc, hipHostAlloc, hipHostFree, hipHostRegister, hipHostUnregister,
    hipHostGetDevicePointer, hipFree, hipFreeAsync, hipFreeArray, hipFreeHost, hipMemcpy,
    hipMemcpyAsync, hipMemcpyHtoD, hipMemcpyDtoH, hipMemcpyDtoD, hipMemcpy2D, hipMemcpy2DAsync,
    hipMemcpy2DToArray, hipMemcpyToSymbol, hipMemcpyToSymbolAsync, hipMemcpyFromSymbol,
    hipGetSymbolAddress, hipMemset, hipMemsetAsync, hipMemGetInfo, hipMemPrefetchAsync,
    hipLaunchKernel, hipFuncGetAttributes, hipFuncSetAttribute,
    hipOccupancyMaxActiveBlocksPerMultiprocessor, hipOccupancyMaxPotentialBlockSize,
    hipGraphInstantiate, hipGraphLaunch, hipGraphDestroy, hipGraphExecDestroy,
    hipCreateTextureObject, hipDestroyTextureObject, hipCreateSurfaceObject,
    hipDestroySurfaceObject;
