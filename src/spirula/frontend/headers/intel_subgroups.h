// The functions of cl_intel_subgroups, and of its _char, _short and _long companions, which
// clang does not declare. A source gets them with -D cl_intel_subgroups.
#pragma clang system_header

#define __SPIRULA_TOGETHER __attribute__((overloadable, convergent))
#define __SPIRULA_SHUFFLES(T) \
  T __SPIRULA_TOGETHER intel_sub_group_shuffle(T, uint); \
  T __SPIRULA_TOGETHER intel_sub_group_shuffle_xor(T, uint); \
  T __SPIRULA_TOGETHER intel_sub_group_shuffle_down(T, T, uint); \
  T __SPIRULA_TOGETHER intel_sub_group_shuffle_up(T, T, uint);
#define __SPIRULA_ALL_SHUFFLES(T) \
  __SPIRULA_SHUFFLES(T) __SPIRULA_SHUFFLES(T##2) __SPIRULA_SHUFFLES(T##3) \
  __SPIRULA_SHUFFLES(T##4) __SPIRULA_SHUFFLES(T##8) __SPIRULA_SHUFFLES(T##16)
__SPIRULA_ALL_SHUFFLES(char)
__SPIRULA_ALL_SHUFFLES(uchar)
__SPIRULA_ALL_SHUFFLES(short)
__SPIRULA_ALL_SHUFFLES(ushort)
__SPIRULA_ALL_SHUFFLES(int)
__SPIRULA_ALL_SHUFFLES(uint)
__SPIRULA_ALL_SHUFFLES(long)
__SPIRULA_ALL_SHUFFLES(ulong)
__SPIRULA_ALL_SHUFFLES(float)
__SPIRULA_SHUFFLES(half)
__SPIRULA_SHUFFLES(double)

#define __SPIRULA_BLOCK(T, SUFFIX, N) \
  T##N __SPIRULA_TOGETHER intel_sub_group_block_read##SUFFIX##N(const __global T *); \
  void __SPIRULA_TOGETHER intel_sub_group_block_write##SUFFIX##N(__global T *, T##N); \
  T##N __SPIRULA_TOGETHER intel_sub_group_block_read##SUFFIX##N(__read_only image2d_t, int2); \
  void __SPIRULA_TOGETHER intel_sub_group_block_write##SUFFIX##N(__write_only image2d_t, int2, T##N);
#define __SPIRULA_BLOCKS(T, SUFFIX) \
  __SPIRULA_BLOCK(T, SUFFIX, ) __SPIRULA_BLOCK(T, SUFFIX, 2) __SPIRULA_BLOCK(T, SUFFIX, 4) \
  __SPIRULA_BLOCK(T, SUFFIX, 8) __SPIRULA_BLOCK(T, SUFFIX, 16)
__SPIRULA_BLOCKS(uint, )
__SPIRULA_BLOCKS(uchar, _uc)
__SPIRULA_BLOCKS(ushort, _us)
__SPIRULA_BLOCKS(uint, _ui)
__SPIRULA_BLOCKS(ulong, _ul)
