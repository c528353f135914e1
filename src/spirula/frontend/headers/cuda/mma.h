// Tensor cores. A kernel that uses them is refused at that line, by the PTX that stands here for
// each operation; the file's other kernels can still be translated.
#pragma once
#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision { typedef float tf32; }

template <class _Use, int _M, int _N, int _K, class _T, class = void> struct fragment {
  enum { num_elements = _M * _N / 32 };
  _T x[num_elements];
};

#define __TENSOR_CORE(_Name, _Mnemonic) \
  template <class... _A> __DEVICE void _Name(_A &&...) { asm volatile(_Mnemonic ";"); }
__TENSOR_CORE(load_matrix_sync, "wmma.load.sync")
__TENSOR_CORE(store_matrix_sync, "wmma.store.sync")
__TENSOR_CORE(mma_sync, "wmma.mma.sync")
template <class _Fragment, class _T> __DEVICE void fill_fragment(_Fragment &__fragment, _T __x) {
  for (auto &__element : __fragment.x) __element = __x;
}
__DEVICE float __float_to_tf32(float __x) {
  return __uint_as_float((__float_as_uint(__x) + 0x1000) & 0xffffe000);
}
}  // namespace wmma
}  // namespace nvcuda
