; A variable moves to the entry block.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  br label %next
next:
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  ret void
}
