; A long is two words, with a carry.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i64, ptr addrspace(1) %p
  %y = add i64 %x, 1
  store i64 %y, ptr addrspace(1) %p
  ret void
}
