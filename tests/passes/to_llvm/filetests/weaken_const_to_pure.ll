; Some producers swap the two, so only the weaker promise is kept.
; to: llvm
; through: opencl
target triple = "spir64"

declare i32 @f() memory(none)

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = call i32 @f()
  store i32 %x, ptr addrspace(1) %p
  ret void
}
