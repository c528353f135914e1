; A vector of five lanes becomes its lanes.
; to: opencl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load <5 x i32>, ptr addrspace(1) %p
  %y = add <5 x i32> %x, %x
  store <5 x i32> %y, ptr addrspace(1) %p
  ret void
}
