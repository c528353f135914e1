; A freeze gives way to its operand.
; to: opencl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %s = shl nuw i32 1, %x
  %y = freeze i32 %s
  store i32 %y, ptr addrspace(1) %p
  ret void
}
