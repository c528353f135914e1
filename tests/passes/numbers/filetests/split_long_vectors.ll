; A shader has no vector of eight.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %v = insertelement <8 x i32> zeroinitializer, i32 %n, i32 1
  %w = add <8 x i32> %v, %v
  %y = extractelement <8 x i32> %w, i32 1
  store i32 %y, ptr addrspace(1) %p
  ret void
}
