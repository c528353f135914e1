; An i5 lives in a byte, and is cut after a sum.
; to: opencl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i8, ptr addrspace(1) %p
  %n = trunc i8 %x to i5
  %y = add i5 %n, 3
  %z = zext i5 %y to i8
  store i8 %z, ptr addrspace(1) %p
  ret void
}
