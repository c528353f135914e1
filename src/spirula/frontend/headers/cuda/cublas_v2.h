// cuBLAS runs on the host's side, so this only lets a file that calls it parse.
#pragma once
#include "cuda_bf16.h"

typedef struct cublasContext *cublasHandle_t;
enum cudaDataType { CUDA_R_8I, CUDA_R_32I, CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F,
    CUDA_C_32F, CUDA_C_64F };
typedef cudaDataType cudaDataType_t, cublasDataType_t;
enum cublasStatus_t { CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED,
    CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_ARCH_MISMATCH,
    CUBLAS_STATUS_MAPPING_ERROR, CUBLAS_STATUS_EXECUTION_FAILED, CUBLAS_STATUS_INTERNAL_ERROR,
    CUBLAS_STATUS_NOT_SUPPORTED };
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_DEFAULT_TENSOR_OP };
enum cublasComputeType_t { CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_16F,
    CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_64F,
    CUBLAS_COMPUTE_32I };
typedef cublasStatus_t __cublas_call(...);
const char *cublasGetStatusString(cublasStatus_t);
__cublas_call cublasCreate, cublasDestroy, cublasSetStream, cublasSetMathMode, cublasSetPointerMode,
    cublasSetVector, cublasGetVector, cublasSetMatrix, cublasGetMatrix, cublasHgemm, cublasGemmEx,
    cublasGemmStridedBatchedEx;
__cublas_call cublasSaxpy, cublasScopy, cublasSdot, cublasSnrm2, cublasSscal, cublasSgemv,
    cublasSgeam, cublasSgemm, cublasSgemmBatched, cublasSgemmStridedBatched;
__cublas_call cublasDaxpy, cublasDcopy, cublasDdot, cublasDnrm2, cublasDscal, cublasDgemv,
    cublasDgeam, cublasDgemm, cublasDgemmBatched, cublasDgemmStridedBatched;
