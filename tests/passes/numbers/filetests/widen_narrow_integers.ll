; A byte lives in a word.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %b = trunc i32 %n to i8
  %c = add i8 %b, 1
  %y = sext i8 %c to i32
  store i32 %y, ptr addrspace(1) %p
  ret void
}
