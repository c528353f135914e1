; An i128 is two limbs, with a carry.
; to: opencl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i128, ptr addrspace(1) %p
  %y = add i128 %x, 1
  store i128 %y, ptr addrspace(1) %p
  ret void
}
