// Cooperative groups: the grid, the block, and the groups within one warp.
#pragma once

// It has no body, and a kernel that calls it is refused.
extern "C" __device__ void cudaCGSynchronizeGrid();

namespace cooperative_groups {
__DEVICE unsigned __rank_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__DEVICE unsigned __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__DEVICE unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }
// The lanes of this thread's tile.
__DEVICE unsigned __tile_mask(unsigned __size) {
  return __size >= 32 ? ~0u : ((1u << __size) - 1) << (__lane() & -__size);
}

// Any group but the grid. The others derive from it, and know more when they are compiled.
class thread_group {
 public:
  // No lanes stand for the whole block.
  unsigned __mask;
  __DEVICE explicit thread_group(unsigned __lanes) : __mask(__lanes) {}
  __DEVICE void sync() const { __mask ? __syncwarp(__mask) : __syncthreads(); }
  __DEVICE unsigned num_threads() const { return __mask ? __popc(__mask) : __block_size(); }
  __DEVICE unsigned size() const { return num_threads(); }
  __DEVICE unsigned thread_rank() const {
    return __mask ? __popc(__mask & ((1u << __lane()) - 1)) : __rank_in_block();
  }
};

class thread_block : public thread_group {
 public:
  __DEVICE thread_block() : thread_group(0) {}
  static __DEVICE void sync() { __syncthreads(); }
  static __DEVICE unsigned thread_rank() { return __rank_in_block(); }
  static __DEVICE unsigned num_threads() { return __block_size(); }
  static __DEVICE unsigned size() { return __block_size(); }
  static __DEVICE dim3 group_index() { return blockIdx; }
  static __DEVICE dim3 thread_index() { return threadIdx; }
  static __DEVICE dim3 dim_threads() { return blockDim; }
  static __DEVICE dim3 group_dim() { return blockDim; }
};

class grid_group {
  typedef unsigned long long _Count;

 public:
  static __DEVICE void sync() { cudaCGSynchronizeGrid(); }
  static __DEVICE bool is_valid() { return false; }
  static __DEVICE _Count num_blocks() { return (_Count)gridDim.x * (gridDim.y * gridDim.z); }
  static __DEVICE _Count block_rank() {
    return blockIdx.x + (_Count)gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  }
  static __DEVICE _Count thread_rank() { return block_rank() * __block_size() + __rank_in_block(); }
  static __DEVICE _Count num_threads() { return num_blocks() * __block_size(); }
  static __DEVICE _Count size() { return num_threads(); }
  static __DEVICE dim3 block_index() { return blockIdx; }
  static __DEVICE dim3 dim_blocks() { return gridDim; }
  static __DEVICE dim3 group_dim() { return gridDim; }
};

// A group within one warp. `_Group` has `__lanes`, and `__ranks` to turn lanes' bits into ranks'.
template <class _Group> class __in_warp : public thread_group {
  __DEVICE const _Group &__self() const { return *static_cast<const _Group *>(this); }
  unsigned __meta_rank, __meta_size;

 public:
  __DEVICE __in_warp(unsigned __lanes, unsigned __rank, unsigned __count)
      : thread_group(__lanes), __meta_rank(__rank), __meta_size(__count) {}
  __DEVICE unsigned meta_group_rank() const { return __meta_rank; }
  __DEVICE unsigned meta_group_size() const { return __meta_size; }
  __DEVICE void sync() const { __syncwarp(__self().__lanes()); }
  __DEVICE int any(int __is) const { return __any_sync(__self().__lanes(), __is); }
  __DEVICE int all(int __is) const { return __all_sync(__self().__lanes(), __is); }
  __DEVICE unsigned ballot(int __is) const {
    return __self().__ranks(__ballot_sync(__self().__lanes(), __is));
  }
  template <class _T> __DEVICE unsigned match_any(_T __x) const {
    return __self().__ranks(__match_any_sync(__self().__lanes(), __x));
  }
  template <class _T> __DEVICE unsigned match_all(_T __x, int &__is) const {
    return __self().__ranks(__match_all_sync(__self().__lanes(), __x, &__is));
  }
};

// Any of a warp's lanes.
class coalesced_group : public __in_warp<coalesced_group> {
 public:
  __DEVICE explicit coalesced_group(unsigned __lanes, unsigned __rank = 0, unsigned __count = 1)
      : __in_warp(__lanes, __rank, __count) {}
  __DEVICE unsigned __lanes() const { return __mask; }
  __DEVICE unsigned __ranks(unsigned __set) const {
    unsigned __result = 0, __bit = 1;
    for (unsigned __rest = __mask; __rest; __rest &= __rest - 1, __bit <<= 1)
      __result |= __set & __rest & -__rest ? __bit : 0;
    return __result;
  }
  template <class _T> __DEVICE _T shfl(_T __x, unsigned __rank) const {
    unsigned __rest = __mask;
    for (__rank %= size(); __rank; --__rank) __rest &= __rest - 1;
    return __spirula::__by_words(
        __x, [&](int __word) { return __shfl_sync(__mask, __word, __ffs(__rest) - 1); });
  }
  template <class _T> __DEVICE _T shfl_up(_T __x, unsigned __n) const {
    return shfl(__x, thread_rank() - (__n <= thread_rank() ? __n : 0));
  }
  template <class _T> __DEVICE _T shfl_down(_T __x, unsigned __n) const {
    return shfl(__x, thread_rank() + (__n < size() - thread_rank() ? __n : 0));
  }
};

#define __TILE_SHUFFLE(_Name) \
  template <class _T> __DEVICE _T _Name(_T __x, unsigned __n) const { \
    return __spirula::__by_words(__x, [=](int __word) __attribute__((always_inline, nodebug)) { \
      return __##_Name##_sync(__lanes(), __word, __n, _Size); \
    }); \
  }
template <unsigned _Size> class __tile : public __in_warp<__tile<_Size>> {
  static_assert(_Size && !(_Size & (_Size - 1)), "the size of a tile is a power of two");

 public:
  __DEVICE __tile(unsigned __rank, unsigned __count) : __in_warp<__tile>(__lanes(), __rank, __count) {}
  // Several warps would need a barrier of their own, so a kernel with such a tile is refused.
  static __DEVICE unsigned __lanes() {
    if (_Size > 32) asm volatile("bar.sync 1, %0;" : : "n"(_Size));
    return __tile_mask(_Size);
  }
  static __DEVICE unsigned __ranks(unsigned __set) { return (__set & __lanes()) >> (__lane() & -_Size); }
  static __DEVICE unsigned thread_rank() { return __lane() % _Size; }
  static __DEVICE constexpr unsigned num_threads() { return _Size; }
  static __DEVICE constexpr unsigned size() { return _Size; }
  __TILE_SHUFFLE(shfl) __TILE_SHUFFLE(shfl_up) __TILE_SHUFFLE(shfl_down) __TILE_SHUFFLE(shfl_xor)
};
// The parent's type is taken and ignored, since a tile holds its place in the parent.
template <unsigned _Size, class = void> using thread_block_tile = __tile<_Size>;
template <unsigned = 1024> struct block_tile_memory {};

__DEVICE grid_group this_grid() { return {}; }
__DEVICE thread_block this_thread_block() { return {}; }
template <unsigned _Size> __DEVICE thread_block this_thread_block(block_tile_memory<_Size> &) { return {}; }
__DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
__DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
template <class _Group> __DEVICE void sync(const _Group &__group) { __group.sync(); }
template <class _Group> __DEVICE void synchronize(const _Group &__group) { __group.sync(); }
template <class _Group> __DEVICE auto thread_rank(const _Group &__g) -> decltype(__g.size()) {
  return __g.thread_rank();
}
template <class _Group> __DEVICE auto group_size(const _Group &__g) -> decltype(__g.size()) {
  return __g.size();
}

template <unsigned _Size, class _Parent>
__DEVICE thread_block_tile<_Size> tiled_partition(const _Parent &__parent) {
  return {__parent.thread_rank() / _Size, (__parent.size() + _Size - 1) / _Size};
}
template <class _Group, class _Label>
__DEVICE coalesced_group labeled_partition(const __in_warp<_Group> &__parent, _Label __label) {
  unsigned __lanes = __match_any_sync(__parent.__mask, __label), __first = __ffs(__lanes) - 1;
  unsigned __leaders = __ballot_sync(__parent.__mask, __lane() == __first);
  return coalesced_group(__lanes, __popc(__leaders & ((1u << __first) - 1)), __popc(__leaders));
}
template <class _Group>
__DEVICE coalesced_group binary_partition(const __in_warp<_Group> &__parent, bool __is) {
  unsigned __chosen = __ballot_sync(__parent.__mask, __is);
  return coalesced_group(__is ? __chosen : __parent.__mask ^ __chosen, __is, 2);
}
__DEVICE thread_group tiled_partition(const thread_group &__parent, unsigned __size) {
  if (!__parent.__mask) return thread_group(__tile_mask(__size));
  return thread_group(__match_any_sync(__parent.__mask, __parent.thread_rank() / __size));
}
__DEVICE coalesced_group tiled_partition(const coalesced_group &__parent, unsigned __size) {
  unsigned __rank = __parent.thread_rank() / __size, __count = (__parent.size() + __size - 1) / __size;
  return coalesced_group(__match_any_sync(__parent.__mask, __rank), __rank, __count);
}
}  // namespace cooperative_groups
