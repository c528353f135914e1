// The runtime's API, so that the host's code in a file parses. That code is never built, so the
// functions take any arguments, and most constants have no particular value.
#pragma once

// Other projects' helpers ask for these.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12000
#define CUDARTAPI
#define CUDART_CB

enum cudaError { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation,
    cudaErrorInitializationError, cudaErrorCudartUnloading, cudaErrorInvalidConfiguration,
    cudaErrorInvalidPitchValue, cudaErrorInvalidSymbol, cudaErrorInvalidHostPointer,
    cudaErrorInvalidDevicePointer, cudaErrorInvalidTexture, cudaErrorInvalidMemcpyDirection,
    cudaErrorInsufficientDriver, cudaErrorDevicesUnavailable, cudaErrorInvalidDeviceFunction,
    cudaErrorNoDevice, cudaErrorInvalidDevice, cudaErrorNoKernelImageForDevice,
    cudaErrorUnsupportedLimit, cudaErrorInvalidResourceHandle, cudaErrorNotReady,
    cudaErrorIllegalAddress, cudaErrorLaunchOutOfResources, cudaErrorLaunchTimeout,
    cudaErrorPeerAccessAlreadyEnabled, cudaErrorPeerAccessNotEnabled, cudaErrorSetOnActiveProcess,
    cudaErrorAssert, cudaErrorMisalignedAddress, cudaErrorLaunchFailure, cudaErrorNotPermitted,
    cudaErrorNotSupported, cudaErrorUnknown };
typedef cudaError cudaError_t;
typedef cudaError_t __cuda_call(...);
const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);
__cuda_call cudaGetLastError, cudaPeekAtLastError, cudaDriverGetVersion, cudaRuntimeGetVersion,
    cudaProfilerStart, cudaProfilerStop;

// Devices.
struct cudaUUID_t { char bytes[16]; };
struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
      sharedMemPerMultiprocessor, reservedSharedMemPerBlock, memPitch, textureAlignment,
      texturePitchAlignment, surfaceAlignment;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor,
      maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3],
      maxGridSize[3], clockRate, memoryClockRate, memoryBusWidth, l2CacheSize,
      persistingL2CacheMaxSize, accessPolicyMaxWindowSize, computeMode, deviceOverlap,
      asyncEngineCount, concurrentKernels, kernelExecTimeoutEnabled, integrated, canMapHostMemory,
      unifiedAddressing, managedMemory, concurrentManagedAccess, pageableMemoryAccess,
      memoryPoolsSupported, cooperativeLaunch, streamPrioritiesSupported,
      computePreemptionSupported, isMultiGpuBoard, ECCEnabled, tccDriver, pciBusID, pciDeviceID,
      pciDomainID, maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture3D[3],
      maxTexture1DLayered[2], maxTexture2DLayered[3];
};
enum cudaDeviceAttr { cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor,
    cudaDevAttrMultiProcessorCount, cudaDevAttrWarpSize, cudaDevAttrMaxThreadsPerBlock,
    cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY,
    cudaDevAttrMaxBlockDimZ, cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ,
    cudaDevAttrMaxRegistersPerBlock, cudaDevAttrMaxSharedMemoryPerBlock,
    cudaDevAttrMaxSharedMemoryPerBlockOptin, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
    cudaDevAttrTotalConstantMemory, cudaDevAttrL2CacheSize, cudaDevAttrClockRate,
    cudaDevAttrMemoryClockRate, cudaDevAttrGlobalMemoryBusWidth, cudaDevAttrComputeMode,
    cudaDevAttrGpuOverlap, cudaDevAttrIntegrated, cudaDevAttrKernelExecTimeout,
    cudaDevAttrManagedMemory, cudaDevAttrConcurrentManagedAccess, cudaDevAttrCooperativeLaunch,
    cudaDevAttrHostNativeAtomicSupported, cudaDevAttrMemoryPoolsSupported,
    cudaDevAttrMemoryPoolSupportedHandleTypes };
enum cudaDeviceP2PAttr { cudaDevP2PAttrPerformanceRank, cudaDevP2PAttrAccessSupported,
    cudaDevP2PAttrNativeAtomicSupported };
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess };
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize,
    cudaLimitDevRuntimeSyncDepth, cudaLimitDevRuntimePendingLaunchCount,
    cudaLimitPersistingL2CacheSize };
enum { cudaDeviceScheduleAuto, cudaDeviceScheduleSpin, cudaDeviceScheduleYield,
    cudaDeviceScheduleBlockingSync, cudaDeviceBlockingSync, cudaDeviceMapHost, cudaCpuDeviceId,
    cudaInvalidDeviceId };
__cuda_call cudaChooseDevice, cudaGetDevice, cudaGetDeviceCount, cudaGetDeviceFlags,
    cudaGetDeviceProperties, cudaSetDevice, cudaSetDeviceFlags, cudaThreadExit,
    cudaThreadSynchronize, cudaCtxResetPersistingL2Cache;
__cuda_call cudaDeviceSynchronize, cudaDeviceReset, cudaDeviceGetAttribute, cudaDeviceGetLimit,
    cudaDeviceSetLimit, cudaDeviceSetCacheConfig, cudaDeviceSetSharedMemConfig,
    cudaDeviceGetStreamPriorityRange, cudaDeviceCanAccessPeer, cudaDeviceEnablePeerAccess,
    cudaDeviceDisablePeerAccess, cudaDeviceGetP2PAttribute, cudaDeviceGetDefaultMemPool,
    cudaDeviceGraphMemTrim, cudaDeviceGetGraphMemAttribute;

// Streams and events.
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef void (*cudaHostFn_t)(void *);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void *);
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
enum { cudaStreamDefault, cudaStreamNonBlocking, cudaEventDefault, cudaEventBlockingSync,
    cudaEventDisableTiming, cudaEventInterprocess };
enum cudaAccessProperty { cudaAccessPropertyNormal, cudaAccessPropertyStreaming,
    cudaAccessPropertyPersisting };
enum cudaStreamAttrID { cudaStreamAttributeAccessPolicyWindow };
struct cudaAccessPolicyWindow {
  void *base_ptr;
  size_t num_bytes;
  float hitRatio;
  cudaAccessProperty hitProp, missProp;
};
union cudaStreamAttrValue { cudaAccessPolicyWindow accessPolicyWindow; };
__cuda_call cudaStreamCreate, cudaStreamCreateWithFlags, cudaStreamCreateWithPriority,
    cudaStreamDestroy, cudaStreamSynchronize, cudaStreamQuery, cudaStreamWaitEvent,
    cudaStreamAddCallback, cudaStreamAttachMemAsync, cudaStreamSetAttribute;
__cuda_call cudaEventCreate, cudaEventCreateWithFlags, cudaEventDestroy, cudaEventRecord,
    cudaEventQuery, cudaEventSynchronize, cudaEventElapsedTime;

// Memory.
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };
struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };
cudaExtent make_cudaExtent(size_t, size_t, size_t);
cudaPos make_cudaPos(size_t, size_t, size_t);
cudaPitchedPtr make_cudaPitchedPtr(void *, size_t, size_t, size_t);
typedef struct cudaArray *cudaArray_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice,
    cudaMemoryTypeManaged };
enum cudaMemoryAdvise { cudaMemAdviseSetReadMostly, cudaMemAdviseUnsetReadMostly,
    cudaMemAdviseSetPreferredLocation, cudaMemAdviseUnsetPreferredLocation,
    cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy };
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice,
    cudaMemLocationTypeHost };
enum cudaMemAllocationType { cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned };
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold };
enum { cudaHostAllocDefault, cudaHostAllocPortable, cudaHostAllocMapped, cudaHostAllocWriteCombined,
    cudaHostRegisterDefault, cudaHostRegisterPortable, cudaHostRegisterMapped, cudaMemAttachGlobal,
    cudaMemAttachHost, cudaMemAttachSingle, cudaIpcMemLazyEnablePeerAccess };
struct cudaMemLocation { cudaMemLocationType type; int id; };
enum cudaMemAllocationHandleType { cudaMemHandleTypeNone, cudaMemHandleTypePosixFileDescriptor,
    cudaMemHandleTypeWin32 };
enum cudaMemAccessFlags { cudaMemAccessFlagsProtNone, cudaMemAccessFlagsProtRead,
    cudaMemAccessFlagsProtReadWrite };
struct cudaMemAccessDesc { cudaMemLocation location; cudaMemAccessFlags flags; };
struct cudaMemPoolProps {
  cudaMemAllocationType allocType;
  cudaMemAllocationHandleType handleTypes;
  cudaMemLocation location;
};
struct cudaMemPoolPtrExportData { char reserved[64]; };
struct cudaPointerAttributes { cudaMemoryType type; int device; void *devicePointer, *hostPointer; };
struct cudaIpcMemHandle_t { char reserved[64]; };
struct cudaIpcEventHandle_t { char reserved[64]; };
struct cudaMemcpy3DParms {
  cudaArray_t srcArray, dstArray;
  cudaPos srcPos, dstPos;
  cudaPitchedPtr srcPtr, dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};
__cuda_call cudaMalloc, cudaMallocAsync, cudaMallocHost, cudaMallocManaged, cudaMallocPitch,
    cudaMalloc3D, cudaFree, cudaFreeAsync, cudaFreeHost, cudaHostAlloc, cudaHostGetDevicePointer,
    cudaHostRegister, cudaHostUnregister, cudaGetSymbolAddress, cudaGetSymbolSize,
    cudaPointerGetAttributes;
__cuda_call cudaMemcpy, cudaMemcpyAsync, cudaMemcpy2D, cudaMemcpy2DAsync, cudaMemcpy3D,
    cudaMemcpy3DAsync, cudaMemcpyPeer, cudaMemcpyPeerAsync, cudaMemcpyToSymbol,
    cudaMemcpyToSymbolAsync, cudaMemcpyFromSymbol, cudaMemcpyFromSymbolAsync, cudaMemset,
    cudaMemsetAsync, cudaMemset2D, cudaMemset2DAsync, cudaMemset3D, cudaMemGetInfo, cudaMemAdvise,
    cudaMemPrefetchAsync;
__cuda_call cudaMallocFromPoolAsync, cudaMemPoolCreate, cudaMemPoolDestroy, cudaMemPoolSetAttribute,
    cudaMemPoolGetAccess, cudaMemPoolSetAccess, cudaMemPoolExportPointer, cudaMemPoolImportPointer,
    cudaMemPoolExportToShareableHandle, cudaMemPoolImportFromShareableHandle;
__cuda_call cudaIpcGetMemHandle, cudaIpcOpenMemHandle, cudaIpcCloseMemHandle, cudaIpcGetEventHandle,
    cudaIpcOpenEventHandle;

// Launches. clang turns `<<<...>>>` into a call of one of the first two.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, maxDynamicSharedSizeBytes, numRegs, ptxVersion, binaryVersion;
};
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize,
    cudaFuncAttributePreferredSharedMemoryCarveout };
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual };
enum cudaSharedMemConfig { cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte };
enum cudaSharedCarveout { cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxShared,
    cudaSharedmemCarveoutMaxL1 };
__cuda_call cudaLaunchKernel, cudaLaunchCooperativeKernel, cudaLaunchHostFunc,
    cudaFuncGetAttributes, cudaFuncSetAttribute, cudaFuncSetCacheConfig,
    cudaOccupancyMaxActiveBlocksPerMultiprocessor, cudaOccupancyMaxPotentialBlockSize,
    cudaOccupancyMaxPotentialBlockSizeVariableSMem;

// Graphs.
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
struct cudaMemsetParams { void *dst; size_t pitch, width, height; unsigned value, elementSize; };
struct cudaHostNodeParams { cudaHostFn_t fn; void *userData; };
struct cudaMemAllocNodeParams {
  cudaMemPoolProps poolProps;
  size_t bytesize;
  void *dptr;
};
enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive,
    cudaStreamCaptureStatusInvalidated };
enum cudaGraphExecUpdateResult { cudaGraphExecUpdateSuccess, cudaGraphExecUpdateError };
enum cudaGraphMemAttributeType { cudaGraphMemAttrUsedMemCurrent, cudaGraphMemAttrUsedMemHigh,
    cudaGraphMemAttrReservedMemCurrent, cudaGraphMemAttrReservedMemHigh };
__cuda_call cudaStreamBeginCapture, cudaStreamEndCapture, cudaStreamIsCapturing,
    cudaStreamGetCaptureInfo;
__cuda_call cudaGraphCreate, cudaGraphClone, cudaGraphDestroy, cudaGraphGetNodes,
    cudaGraphInstantiate, cudaGraphInstantiateWithFlags, cudaGraphUpload, cudaGraphLaunch,
    cudaGraphExecDestroy, cudaGraphExecUpdate, cudaGraphExecKernelNodeSetParams,
    cudaGraphAddDependencies, cudaGraphAddEmptyNode, cudaGraphAddHostNode, cudaGraphAddKernelNode,
    cudaGraphAddMemcpyNode, cudaGraphAddMemcpyNode1D, cudaGraphAddMemsetNode,
    cudaGraphAddMemAllocNode, cudaGraphAddMemFreeNode;

// Arrays, textures and surfaces.
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
enum cudaChannelFormatKind { cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat, cudaChannelFormatKindNone };
enum cudaResourceType { cudaResourceTypeArray, cudaResourceTypeMipmappedArray,
    cudaResourceTypeLinear, cudaResourceTypePitch2D };
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror,
    cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum { cudaArrayDefault, cudaArrayLayered, cudaArraySurfaceLoadStore, cudaArrayCubemap,
    cudaArrayTextureGather };
struct cudaChannelFormatDesc { int x, y, z, w; cudaChannelFormatKind f; };
template <class = void> cudaChannelFormatDesc cudaCreateChannelDesc(...);
struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct { cudaArray_t array; } array;
    struct { cudaMipmappedArray_t mipmap; } mipmap;
    struct { void *devPtr; cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
    struct { void *devPtr; cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
  } res;
};
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode, mipmapFilterMode;
  cudaTextureReadMode readMode;
  int normalizedCoords, sRGB;
  unsigned maxAnisotropy;
  float borderColor[4], mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
__cuda_call cudaMallocArray, cudaMalloc3DArray, cudaMallocMipmappedArray, cudaFreeArray,
    cudaFreeMipmappedArray, cudaArrayGetInfo, cudaGetChannelDesc, cudaGetMipmappedArrayLevel,
    cudaMemcpyToArray, cudaMemcpyFromArray, cudaMemcpy2DToArray, cudaMemcpy2DFromArray,
    cudaMemcpy2DArrayToArray, cudaCreateTextureObject, cudaDestroyTextureObject,
    cudaCreateSurfaceObject, cudaDestroySurfaceObject;

// Resources that are shared with a graphics API.
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
enum { cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard,
    cudaGraphicsRegisterFlagsNone, cudaGraphicsRegisterFlagsWriteDiscard };
__cuda_call cudaGraphicsGLRegisterBuffer, cudaGraphicsGLRegisterImage,
    cudaGraphicsUnregisterResource, cudaGraphicsMapResources, cudaGraphicsUnmapResources,
    cudaGraphicsResourceSetMapFlags, cudaGraphicsResourceGetMappedPointer,
    cudaGraphicsSubResourceGetMappedArray;
