; The function is computed on floats.
; to: opencl
target triple = "nvptx64-nvidia-cuda"

declare half @llvm.maxnum.f16(half, half)

define ptx_kernel void @k(ptr %out, half %x, half %y) {
  %most = call half @llvm.maxnum.f16(half %x, half %y)
  store half %most, ptr %out
  ret void
}
