// Many files include the driver's API and use none of it. This has only its everyday part.
#pragma once

#define CUDA_VERSION 12000
enum CUresult { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY };
typedef int CUdevice;
typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef cudaStream_t CUstream;
typedef CUresult __driver_call(...);
__driver_call cuInit, cuGetErrorName, cuGetErrorString, cuDeviceGet, cuDeviceGetCount,
    cuDeviceGetName, cuCtxCreate, cuCtxDestroy, cuCtxSynchronize, cuMemAlloc, cuMemFree,
    cuMemGetInfo, cuMemcpyHtoD, cuMemcpyDtoH, cuModuleLoad, cuModuleLoadData, cuModuleGetFunction,
    cuLaunchKernel;
