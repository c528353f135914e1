; A sign is one bit, and a comparison is a call.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, double %x) {
  %negated = fneg double %x
  %differs = fcmp une double %negated, 1.5
  %word = zext i1 %differs to i32
  store i32 %word, ptr addrspace(1) %p
  ret void
}
