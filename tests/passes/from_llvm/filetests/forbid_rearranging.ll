; With no instruction for the fence, nothing may be reordered.
; to: opencl
target triple = "spir64"

declare float @llvm.arithmetic.fence.f32(float)

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %y = fadd fast float %x, 1.0
  %z = call float @llvm.arithmetic.fence.f32(float %y)
  store float %z, ptr addrspace(1) %p
  ret void
}
