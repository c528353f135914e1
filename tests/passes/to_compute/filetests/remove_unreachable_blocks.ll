; A block that nothing reaches goes.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  ret void
dead:
  store i32 1, ptr addrspace(1) %p
  ret void
}
