// A thread's place in the grid, and barriers and fences. clang has `__syncthreads` itself.
#pragma once

// These are objects and not macros, since host code may use their names for its own variables.
#define __AXIS(_Register, _Axis) \
  __declspec(property(get = __get_##_Axis)) unsigned _Axis; \
  static __DEVICE unsigned __get_##_Axis() { return __nvvm_read_ptx_sreg_##_Register##_##_Axis(); }
#define __REGISTER(_Name, _Register) \
  struct __spirula_##_Name { \
    __AXIS(_Register, x) __AXIS(_Register, y) __AXIS(_Register, z) \
    __DEVICE operator uint3() const { return {__get_x(), __get_y(), __get_z()}; } \
    __DEVICE operator dim3() const { return {__get_x(), __get_y(), __get_z()}; } \
  }; \
  extern const __device__ __attribute__((weak)) __spirula_##_Name _Name;
__REGISTER(threadIdx, tid)
__REGISTER(blockIdx, ctaid)
__REGISTER(blockDim, ntid)
__REGISTER(gridDim, nctaid)
#undef __REGISTER
#undef __AXIS

constexpr int warpSize = 32;

__DEVICE int __syncthreads_count(int __is) { return __nvvm_bar0_popc(__is); }
__DEVICE int __syncthreads_and(int __is) { return __nvvm_bar0_and(__is); }
__DEVICE int __syncthreads_or(int __is) { return __nvvm_bar0_or(__is); }
__DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__DEVICE void __threadfence() { __nvvm_membar_gl(); }
__DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
// CUDA allows any sleep from none to twice what is asked.
__DEVICE void __nanosleep(unsigned) {}
