; A vector of bools is packed by shifts.
; to: opencl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load <2 x i32>, ptr addrspace(1) %p
  %b = icmp eq <2 x i32> %x, zeroinitializer
  %y = bitcast <2 x i1> %b to i2
  %z = zext i2 %y to i32
  store i32 %z, ptr addrspace(1) %p
  ret void
}
