; A half lives in a float, and is rounded.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
  %h = fptrunc float %x to half
  %y = fpext half %h to float
  store float %y, ptr addrspace(1) %p
  ret void
}
